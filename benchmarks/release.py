"""Whole default studies beside the last release, which git supplies, in the same run."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks import BRIEF, sized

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


@contextmanager
def last_release() -> Iterator[Path]:
    """RELEASE_FOLDER may name a copy, whose kernels then stay compiled."""
    if kept := os.environ.get("RELEASE_FOLDER"):
        yield Path(kept)
        return
    with tempfile.TemporaryDirectory() as folder:
        if not BRIEF:  # otherwise the installed fsviz stands in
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
        files = ("simulated_fat.csv", "class"), ("corn.csv", "Moisture")
        for name, target in sized(files, [("layouts/spectra_in_rows.csv", "class")]):
            compare(release, ROOT / "sample_data" / name, target)
