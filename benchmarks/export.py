"""Each export of a study of the paper's size, and the workbook of a wide one."""

import io

from benchmarks.workload import cpu_seconds, dataset, workload
from fsviz.analysis.study import Analysis
from fsviz.execution.workers import Threads
from fsviz.export.files import LABELS, Export
from fsviz.planning.settings import Settings
from fsviz.study.stages import run_to_end


def main() -> None:
    data, settings = dataset(*workload()), Settings(shuffles=2)
    analysis = Analysis(run_to_end(data, settings, Threads()))
    print("\nExports")
    for name in LABELS:
        if name in ("formula.xlsx", "comparison.csv"):  # these need another study
            continue
        stream = io.BytesIO()
        seconds, _ = cpu_seconds(Export("", analysis, analysis.view()).write, name, stream)
        print(f"{name:16}{seconds:5.1f} s {len(stream.getvalue()) / 1e6:5.1f} MB")
    studied, results = cpu_seconds(run_to_end, dataset(*workload(100, 20_000)), settings, Threads())
    wide = Analysis(results)
    written, _ = cpu_seconds(Export("", wide, wide.view()).write, "tables.xlsx", io.BytesIO())
    print(f"At 100 × 20,000: the study {studied:.0f} s, and its workbook {written:.0f} s")
