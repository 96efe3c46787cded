"""Predicting many spectra with a saved model, beside reading them."""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import fsviz
from benchmarks import sized, some
from benchmarks.populations import tablets_table
from benchmarks.workload import cpu_seconds

COUNT = sized(10_000, 50)


def main() -> None:
    table = tablets_table().drop(columns=["SampleType", "weight", "hardness"])
    many = table.sample(COUNT, replace=True, random_state=0, ignore_index=True)
    many.loc[:, "600":] += np.random.default_rng(0).normal(0, 1e-3, (COUNT, table.shape[1] - 1))
    print(f"\nCPU time to read and predict {COUNT:,} tablets, over that of reading them")
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        file = Path(folder) / "new.csv"
        pd.DataFrame(many).to_csv(file, index=False, float_format="%.6f")
        for steps in some([(), ("snv", "savgol 11 2 1"), ("baseline",)]):
            study = fsviz.run_study(
                table[: sized(155, 30)], "assay", preprocessing=steps, repeats=1, shuffles=0
            )
            model = study.model()
            reading, both = (
                min(cpu_seconds(work, file)[0] for _ in range(2))
                for work in (fsviz.read, model.predict)
            )
            name = ", ".join(steps) or "the default"
            print(f"{name:24}{both:5.2f} s against {reading:4.2f} s: {both / reading:.2f}")
