"""Reading a clean 100 MB CSV, beside pandas."""

import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

import fsviz
from benchmarks import sized


def main() -> None:
    print("\nReading a 100 MB CSV           fsviz   pandas   time ratio   peak memory / matrix")
    shapes = (3300, 3000, 7), (200, 50_000, 7), (1750, 3000, 16)
    for samples, features, digits in sized(shapes, [(200, 300, 7)]):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "spectra.csv"
            with path.open("w") as table:
                print(
                    "sample,class", *np.linspace(4000, 400, features).round(3), sep=",", file=table
                )
                line = ",".join([f"%.{digits}f"] * features)
                for i, row in enumerate(np.random.default_rng(0).random((samples, features))):
                    print(f"s{i},{'ab'[i % 2]}", line % tuple(row), sep=",", file=table)
            own, peer = (
                min(seconds(read, path) for _ in range(2)) for read in (fsviz.read, pd.read_csv)
            )
            tracemalloc.start()
            matrix = fsviz.read(path).values.nbytes
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        shape = f"{samples} × {features}, {digits} digits"
        print(f"{shape:29}{own:5.1f} s {peer:6.1f} s {own / peer:10.2f} {peak / matrix:16.1f}")


def seconds(read, path: Path) -> float:
    began = time.process_time()
    read(path)
    return time.process_time() - began
