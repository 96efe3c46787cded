"""Default studies of large libraries: CPU time, peak memory and the error on new samples."""

import os
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.release import RELEASE, ROOT, last_release, started
from benchmarks.workload import workload

STUDY = """
import resource, sys, time, warnings, numpy as np, fsviz
warnings.simplefilter("ignore")
with np.load(sys.argv[1]) as file:
    X, y = file["X"], file["y"].astype(str)
n, given = 2 * len(X) // 3, {"axis": np.linspace(4000, 750, X.shape[1]), "unit": "cm-1"}
fsviz.run_study(X[:40], y[:40], repeats=1, shuffles=1, **given)  # compiles the kernels
began = time.process_time()
study = fsviz.run_study(X[:n], y[:n], workers=1, **given)
study.findings()
print(time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6)
print(np.mean(study.model().predict(X[n:]) != y[n:]))
"""


def library(folder: str, samples: int, features: int) -> Path:
    """With half as many again to test on."""
    X, y = workload(3 * samples // 2, features)
    order = np.random.default_rng(0).permutation(len(X))
    np.savez(file := Path(folder, f"{samples}.npz"), X=X[order], y=y[order])
    return file


def report(name: str, process) -> None:
    seconds, memory, error = map(float, process.communicate()[0].split())
    print(f"{name:28}{seconds:7.0f} s{memory:6.1f} GB{error:8.1%}", flush=True)


def main() -> None:
    """The release takes over twenty minutes; WITHOUT_RELEASE=1 leaves it out."""
    print("\nA default study: CPU time, peak memory, and the error on new samples")
    with tempfile.TemporaryDirectory() as folder, last_release() as release:
        file = library(folder, 1340, 1687)
        earlier = None if os.environ.get("WITHOUT_RELEASE") else started(release, STUDY, file)
        report("1,340 × 1,687", started(ROOT, STUDY, file))
        report("5,000 × 2,000", started(ROOT, STUDY, library(folder, 5000, 2000)))
        if earlier:
            report(f"1,340 × 1,687 at {RELEASE}", earlier)
