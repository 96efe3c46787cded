"""Each export of a study of the paper's size."""

import io

from benchmarks.workload import cpu_seconds, dataset, workload
from fsviz.analysis.study import Analysis
from fsviz.export.files import LABELS, Export
from fsviz.study.results import Results
from fsviz.study.settings import Settings
from fsviz.study.stages import stages
from fsviz.study.workers import Threads, unwatched


def main() -> None:
    data, settings = dataset(*workload()), Settings(shuffles=2)
    analysis = Analysis(
        Results.of(data, settings, dict(stages(data, settings, Threads(), unwatched)))
    )
    print("\nExports")
    for name in LABELS:
        stream = io.BytesIO()
        seconds, _ = cpu_seconds(Export("", analysis, analysis.view()).write, name, stream)
        print(f"{name:16}{seconds:5.1f} s {len(stream.getvalue()) / 1e6:5.1f} MB")
