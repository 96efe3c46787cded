"""Whether what fsviz says holds: false bands, found bands, verdicts on noise, and its error."""

import os

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

import fsviz
from benchmarks.populations import MEASURED, POPULATIONS, Measured, Population
from fsviz.design.specimens import design_of
from fsviz.inference.contrasts import Contrasts
from fsviz.inference.max_t import adjusted_p

HEIGHT = 1.5
STUDIES = int(os.environ.get("STUDIES", 40))
TESTS = 400  # the band test alone is quick
SETTINGS = {"repeats": 1, "workers": 1}


def band_test(population: Population, seed: int) -> tuple[bool, bool, bool]:
    """A false point on noise, a false one beside a band, and the band found."""
    rng = np.random.default_rng([0, seed])
    noise, planted = (population.draw(height, rng) for height in (0, HEIGHT))
    tests = [Contrasts.of(each.data.values, design_of(each.data)) for each in (noise, planted)]
    with threadpool_limits(1):
        false, found = (adjusted_p(contrasts, seed) <= 0.05 for contrasts in tests)
    return false.any(), found[~planted.band].any(), found[planted.band].any()


def noise_is_called_reliable(population: Population, seed: int) -> bool:
    data = population.draw(0, np.random.default_rng([1, seed])).data
    selectors = "anova_f,relieff"  # the verdict treats any number of selectors alike
    study = fsviz.run_study(data, seed=seed, selectors=selectors, folds=5, **SETTINGS)
    return study.table("findings").code[0] == "reliable"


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
    titles = "false", "beside", "found", "reliable", "CV", "corrected", "new", "covered"
    print(f"\n{TESTS} band tests and {STUDIES} studies a row, in percent")
    print(f"{'':36}" + "".join(f"{title:>10}" for title in titles))
    rows = []
    with Parallel(-1) as pool:
        for place, population in enumerate(POPULATIONS + MEASURED):
            parts = (band_test, TESTS), (noise_is_called_reliable, STUDIES), (errors, STUDIES)
            found = [
                np.mean(pool(delayed(f)(population, 10_000 * place + i) for i in range(n)), axis=0)
                for f, n in (parts[2:] if population in MEASURED else parts)
            ]
            rows.append(100 * np.hstack([[np.nan] * (4 if population in MEASURED else 0), *found]))
            print(f"{population.name:36}" + "".join(f"{v:10.1f}" for v in rows[-1]), flush=True)
    print(f"{'Mean':36}" + "".join(f"{value:10.1f}" for value in np.nanmean(rows, axis=0)))
