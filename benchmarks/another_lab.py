"""What fsviz says of another study, against other studies: the forecast, pairs and replication."""

import warnings
from itertools import combinations

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import fsviz
from benchmarks import some, studies
from benchmarks.populations import POINTS, Rng, measured_tablets, simulated, tablets
from fsviz.measures import kuncheva

STUDIES = studies(40)
SELECTORS = "anova_f", "shrinkage_lda", "relieff", "chi2", "svm_rfe"
SIZE, KS = 60, (10, 20, 50)
QUICK = {"shuffles": 0, "repeats": 1, "folds": 3, "workers": 1, "groups": "none"}
AXIS = 600.0 + 4 * np.arange(POINTS)
PLAIN = {"preprocessing": "none", "classifier": "ridge", "axis": AXIS, "unit": "nm"}


def bands(*heights: float):
    shape = sum(
        h * np.exp(-np.square((np.arange(POINTS) - 30 - 45 * i) / 4)) for i, h in enumerate(heights)
    )

    def draw(count: int, rng: Rng) -> tuple[np.ndarray, np.ndarray]:
        y = np.arange(count) % 2
        return simulated(count, rng) + np.outer(y, shape), y

    return draw


POPULATIONS = {
    "Tablets, hard against soft": lambda count, rng: measured_tablets("hardness", count, rng),
    "Tablets, heavy against light": lambda count, rng: measured_tablets("weight", count, rng),
    "Simulated, two strong bands": bands(2, 1.5),
    "Simulated, five weak bands": bands(0.9, 0.8, 0.7, 0.6, 0.5),
    "Simulated, no band": bands(0),
}


def forecasts(name: str, seed: int) -> pd.DataFrame:
    """One study's forecasts, each beside the agreement of two fresh studies."""
    rng, draw = np.random.default_rng([5, seed]), POPULATIONS[name]
    X, y = draw(SIZE, rng)
    study = fsviz.run_study(X, y.astype(str), selectors=SELECTORS, seed=seed, **QUICK, **PLAIN)
    table = pd.concat(study.table("forecast", k=k) for k in KS).query(f"specimens <= {2 * SIZE}")
    ranks = {}
    for count in (SIZE, 2 * SIZE):
        fresh = list(zip(*(np.split(each, 2) for each in draw(2 * count, rng)), strict=True))
        for selector in SELECTORS:
            scores = [getattr(fsviz.selectors, selector)(*each) for each in fresh]
            orders = [np.lexsort((rng.random(POINTS), -each)) for each in scores]
            ranks[selector, count] = np.argsort(orders, axis=1) + 1
    actual = [kuncheva(ranks[row.selector, row.specimens], row.k) for row in table.itertuples()]
    return table.assign(population=name, actual=actual)


def false_pair(seed: int) -> bool:
    """Of four classes, one differs from the rest, which are alike."""
    y = np.arange(80) % 4
    X = tablets(80, np.random.default_rng([6, seed]))
    X[y == 3, 100:110] += 2
    study = fsviz.run_study(X, y.astype(str), selectors="anova_f", seed=seed, **QUICK, **PLAIN)
    pairs = study.table("pairs").query("confirmed")
    return any(
        pair in set(combinations("012", 2))
        for pair in zip(pairs["first"], pairs.second, strict=True)
    )


def replicates(seed: int) -> list[bool]:
    """Whether any band does in a population without them, and in the same population."""
    rng, draw = np.random.default_rng([7, seed]), bands(2, 1.5)
    X, y = draw(SIZE, rng)
    study = fsviz.run_study(X, y.astype(str), selectors="anova_f", seed=seed, **QUICK, **PLAIN)
    tests = [(rows, labels.astype(str)) for rows, labels in (bands(0)(40, rng), draw(40, rng))]
    return [bool(study.replicate(test).table("bands").replicated.any()) for test in tests]


def summary(table: pd.DataFrame) -> pd.Series:
    """The truth is the mean over all fresh pairs of studies."""
    return pd.Series(
        {
            "bias": (table.kuncheva - table.truth).mean(),
            "covered": ((table.low <= table.truth) & (table.truth <= table.high)).mean(),
            "width": (table.high - table.low).mean(),
        }
    )


def main() -> None:
    warnings.simplefilter("ignore")
    with Parallel(-1) as pool:
        table = pd.concat(
            pool(delayed(forecasts)(n, i) for n in some(POPULATIONS) for i in range(STUDIES))
        )
        cells = ["population", "selector", "k", "specimens"]
        table["truth"] = table.groupby(cells).actual.transform("mean").clip(lower=0)
        print(f"\nThe forecast from {SIZE} specimens, in {STUDIES} studies of each population")
        for by in (["specimens"], ["specimens", "selector"], ["specimens", "population"]):
            print(table.groupby(by).apply(summary).round(3).to_string())
        many = range(5 * STUDIES)
        print(f"Any false pair: {np.mean(pool(map(delayed(false_pair), many))):.1%} of {len(many)}")
        absent, present = np.mean(pool(map(delayed(replicates), many)), axis=0)
        print(
            f"Any band replicates: {absent:.1%} where they are absent, {present:.1%} where present"
        )
