"""Renews first_stage/, after a change to the samples or to how features are ranked."""

import lzma

import fsviz
from fsviz.bundled import bundled
from fsviz.data import Dataset
from fsviz.execution.workers import Threads, unwatched
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.storage.parts import pack
from fsviz.study.stages import stages
from fsviz.web.samples import SAMPLES, Sample


def computed(sample: Sample) -> dict:
    data = fsviz.read(bundled("sample_data") / sample.file, **sample.choices)
    if not isinstance(data, Dataset):
        return {}
    return next(stages(*prepared(data, Settings.checked(sample.settings)), Threads(), unwatched))


if __name__ == "__main__":
    for sample in SAMPLES:
        if parts := computed(sample):
            sample.first_stage_file.write_bytes(lzma.compress(pack(parts)))
