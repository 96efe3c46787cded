"""The field's selectors on corn beside their peers, and on tables ten times as large.

Each peer needs an environment of its own, whose Python is named by AUSWAHL_PYTHON (GitHub's
LSX-UniWue/auswahl, with scikit-learn 1.2 and NumPy 1) or NIRS4ALL_PYTHON (nirs4all-methods).
"""

import os
import subprocess
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import sized
from benchmarks.workload import cpu_seconds
from fsviz.bundled import bundled
from fsviz.selectors.catalogue import SELECTORS
from fsviz.selectors.training import TrainingSet

CASES = {
    "CARS": ("cars", {}),
    "MC-UVE": ("mcuve", {}),
    "SPA": ("spa", {}),
    "iPLS": ("ipls", {}),
    "iPLS, backward": ("ipls", {"backward": 1}),
    "Forward": ("forward", {}),
    "mRMR": ("mrmr", {}),
    "Stability": ("stability_selection", {}),
}
# For each peer, how many times as fast fsviz is meant to be.
TARGETS = {
    "auswahl": {"CARS": 3, "MC-UVE": 10, "SPA": 50, "iPLS": 100},
    "nirs4all": {"CARS": 1, "iPLS, backward": 1},
}
LARGER = sized([(720, 700), (72, 7000), (200, 50_000)], [(40, 100)])
PATIENCE = sized(0.5, 1e-6)  # seconds of runs, whose median is taken


def corn() -> tuple[np.ndarray, np.ndarray]:
    table = pd.read_csv(bundled("sample_data") / "corn.csv").head(72)
    return np.ascontiguousarray(table.loc[:, "1100.0":]), table["Moisture"].to_numpy()


def enlarged(X, y, samples: int, features: int) -> tuple[np.ndarray, np.ndarray]:
    """Mixtures of the spectra on a finer axis, with noise so that the rank grows too."""
    rng = np.random.default_rng(0)
    shares = rng.dirichlet(np.full(len(X), 0.05), samples)
    finer = np.linspace(0, X.shape[1] - 1, features)
    mixed = np.array([np.interp(finer, np.arange(X.shape[1]), row) for row in shares @ X])
    return mixed + rng.normal(0, 1e-5, mixed.shape), shares @ y


def run(case: str, X, y, seed: int = 0) -> None:
    name, options = CASES[case]
    axis = np.linspace(1100, 2498, X.shape[1])
    SELECTORS[name].select(TrainingSet(X, y, seed, axis=axis, scaling="none"), **options)


def seconds(case: str, X, y) -> float:
    times = []
    while sum(times) < PATIENCE:
        times.append(cpu_seconds(run, case, X, y, len(times))[0])
    return float(np.median(times))


def megabytes(case: str, X, y) -> float:
    """The peak of NumPy's arrays, with the table itself."""
    tracemalloc.start()
    run(case, X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak + X.nbytes) / 1e6


def beside(peer: str, X, y) -> None:
    variable = f"{peer.upper()}_PYTHON"
    if not (python := os.environ.get(variable)):
        print(f"{peer} is skipped: set {variable} to the Python of an environment that has it.")
        return
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    # Isolated, or benchmarks/selectors.py would stand in for the standard library's.
    driver = [python, "-I", Path(__file__).with_name("field_peers.py"), peer]
    with tempfile.TemporaryDirectory() as folder:
        np.savez(table := Path(folder) / "corn.npz", X=X, y=y)
        for case, target in TARGETS[peer].items():
            said = subprocess.check_output([*driver, CASES[case][0], table], env=one_core)
            ours, theirs = seconds(case, X, y), float(said.split()[-1])
            print(
                f"{case:16}{ours * 1e3:7.1f}  {peer:9}{theirs * 1e3:9.1f}{theirs / ours:7.0f} ×",
                f" (target {target} ×{', missed' * (theirs / ours < target)})",
                flush=True,
            )


def growth(X, y) -> None:
    tables = [enlarged(X, y, *size) for size in LARGER]
    print("\nMilliseconds on corn; then on larger tables, as times that and with peak memory.")
    print(" " * 23 + "".join(f"{f'{n} × {p:,}':>28}" for n, p in LARGER))
    for case in CASES:
        base = seconds(case, X, y)
        cells = [(seconds(case, *table), megabytes(case, *table)) for table in tables]
        row = "".join(f"{t * 1e3:11.0f}{t / base:7.1f} ×{size:5.0f} MB" for t, size in cells)
        print(f"{case:16}{base * 1e3:7.1f}{row}", flush=True)


def main() -> None:
    X, y = corn()
    with threadpool_limits(1):
        for case in CASES:  # compiles it
            run(case, X, y)
        print(f"\nCorn moisture, {len(X)} × {X.shape[1]}, one core. CPU milliseconds a run.")
        for peer in TARGETS:
            beside(peer, X, y)
        growth(X, y)


if __name__ == "__main__":
    main()
