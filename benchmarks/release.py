"""Whole default studies beside the last release, which git supplies, in the same run."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.workload import workload

ROOT = Path(__file__).parents[1]
RELEASE = "7fa8955"
TIMING = """
import io, sys, tempfile, time, warnings, fsviz
from fsviz.export.files import Export
warnings.simplefilter("ignore")
data = fsviz.read(sys.argv[1], target=sys.argv[2])
fsviz.run_study(data, repeats=1, shuffles=1).findings()  # compiles the kernels
began = time.process_time()
study = fsviz.run_study(data, workers=1)
study.findings()
studied = time.process_time()
Export("", study._analysis, study._analysis.view()).write("tables.xlsx", io.BytesIO())
print(studied - began, time.process_time() - studied)
"""
LARGE = """
import sys, time, warnings, fsviz
warnings.simplefilter("ignore")
large, small = (fsviz.read(file, target="class") for file in sys.argv[1:])
fsviz.run_study(small, repeats=1, shuffles=1)
began = time.process_time()
fsviz.run_study(large, workers=1).findings()
print(time.process_time() - began)
"""


@contextmanager
def last_release() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield Path(folder)


def started(source: Path, script: str, *arguments) -> subprocess.Popen:
    """The script, with the fsviz of that folder, on one core."""
    environment = os.environ | {"PYTHONPATH": str(source), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.Popen(command, cwd=source, env=environment, stdout=subprocess.PIPE)


def compare(release: Path, file: Path, target: str) -> None:
    both = [started(source, TIMING, file, target) for source in (ROOT, release)]
    now, then = (np.array(process.communicate()[0].split(), float) for process in both)
    for what, ours, theirs in zip(("study", "workbook"), now, then, strict=True):
        print(
            f"{file.name:20}{what:10}{ours:7.1f} s against {theirs:7.1f} s: {ours / theirs:.2f}",
            flush=True,
        )


def main() -> None:
    print(f"\nCPU time of a default study with its verdict, beside commit {RELEASE}")
    with last_release() as release:
        for name, target in (("simulated_fat.csv", "class"), ("corn.csv", "Moisture")):
            compare(release, ROOT / "sample_data" / name, target)


def large() -> None:
    print(f"\nThe same at ten times the samples, beside commit {RELEASE}")
    X, y = workload(1340)
    with last_release() as release:
        labels, axis = (
            pd.Index(np.array([*"AB"])[y], name="class"),
            np.linspace(4000, 750, X.shape[1]),
        )
        pd.DataFrame(X, labels, axis.round(4)).to_csv(release / "large.csv", float_format="%.6f")
        file, small = release / "large.csv", ROOT / "sample_data/coffee.csv"
        both = [started(source, LARGE, file, small) for source in (ROOT, release)]
        ours, theirs = (float(process.communicate()[0]) for process in both)
    print(f"{ours:.0f} s against {theirs:.0f} s: {ours / theirs:.2f}")
