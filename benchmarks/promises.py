"""Whether the corrected error is that of new samples."""

import numpy as np
from joblib import Parallel, delayed

import fsviz
from benchmarks import some, studies
from benchmarks.populations import MEASURED, POPULATIONS, Measured, Population

HEIGHT = 1.5
STUDIES = studies(40)
SETTINGS = {"repeats": 1, "workers": 1}


def errors(population: Population | Measured, seed: int) -> tuple[float, float, float, bool]:
    """Cross-validated, corrected and on new samples; and whether the interval covers the last."""
    drawn = population.draw(HEIGHT, np.random.default_rng([2, seed]))
    study = fsviz.run_study(drawn.data, seed=seed, shuffles=0, **SETTINGS)
    figures = study.table("metrics").groupby("set").first()
    predicted, truth = study.model().table("predictions", drawn.new).predicted, drawn.new_target
    if drawn.data.classes:
        scale, new = 1, np.mean([np.mean(predicted[truth == c] != c) for c in set(truth)])
    else:  # as a share of the quantity's standard deviation
        scale, new = 0.5, np.sqrt(np.mean(np.square(predicted - truth)))
    said = figures.loc["corrected"]
    values = np.array([figures.value["cross_validation"], said.value, new]) / scale
    return *values, said.low <= new <= said.high


def main() -> None:
    print(f"\n{STUDIES} studies a row, in percent")
    print(f"{'':36}" + "".join(f"{title:>10}" for title in ("CV", "corrected", "new", "covered")))
    with Parallel(-1) as pool:
        for place, population in enumerate(some(POPULATIONS + MEASURED)):
            found = pool(delayed(errors)(population, 10_000 * place + i) for i in range(STUDIES))
            row = 100 * np.mean(found, axis=0)
            print(f"{population.name:36}" + "".join(f"{value:10.1f}" for value in row), flush=True)
