"""Each export of a study of the paper's size."""

import io

from benchmarks.workload import cpu_seconds, dataset, workload
from fsviz.analysis.study import Analysis
from fsviz.export.files import LABELS, Export
from fsviz.study.settings import Settings
from fsviz.study.stages import run_to_end
from fsviz.study.workers import Threads


def main() -> None:
    data, settings = dataset(*workload()), Settings(shuffles=2)
    analysis = Analysis(run_to_end(data, settings, Threads()))
    print("\nExports")
    for name in LABELS:
        stream = io.BytesIO()
        seconds, _ = cpu_seconds(Export("", analysis, analysis.view()).write, name, stream)
        print(f"{name:16}{seconds:5.1f} s {len(stream.getvalue()) / 1e6:5.1f} MB")
