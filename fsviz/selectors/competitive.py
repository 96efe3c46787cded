"""CARS: features compete on their PLS coefficients, and fewer survive each step."""

import numpy as np
from numpy.random import Generator

from fsviz.data import Floats, Ints
from fsviz.design.splits import subsets
from fsviz.numerics.compiled import kernel, kernel_input
from fsviz.selection import ROUNDING
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector, indicators
from fsviz.selectors.pls_fit import FITTED_COMPONENTS, dual_weights, pls_table
from fsviz.selectors.training import TrainingSet

STEPS = Option("steps", "Steps", 50, 2, 500)
REPEATS = Option("repeats", "Repeats to average", 1, 1, 200)
FITTED = 0.8  # of the specimens, at each step


def _score(
    training: TrainingSet,
    components: int = int(FITTED_COMPONENTS.default),
    steps: int = int(STEPS.default),
    repeats: int = int(REPEATS.default),
) -> Floats:
    scores, p = np.zeros(training.X.shape[1]), len(training.varying)
    if not training.informative:
        return scores
    X, rng = pls_table(training), np.random.default_rng(training.seed)
    quotas = np.rint(p * (2 / p) ** np.linspace(0, 1, int(steps))).astype(np.intp)
    for _ in range(int(repeats)):
        fitted = kernel_input(subsets(training.design, int(steps), FITTED, rng), np.float64)
        found = np.zeros(p)
        _compete(X, training.by_target, fitted, quotas, int(components), rng, np.arange(p), found)
        scores[training.varying] += found / repeats
    return scores


@kernel
def _compete(
    X: Floats,
    Y: Floats,
    fitted: Floats,
    quotas: Ints,
    components: int,
    rng: Generator,
    alive: Ints,
    scores: Floats,
) -> None:
    """A feature scores the steps that it survived, plus its share of its last fit's largest |b|."""
    count, sizes = len(alive), np.empty(len(alive))
    for step in range(len(quotas)):
        dual = dual_weights(X, alive[:count], Y, fitted[step : step + 1], min(components, count))
        largest = 0.0
        for j in range(count):
            sizes[j] = 0.0
            for k in range(len(dual)):
                coefficient = 0.0
                for i in range(X.shape[1]):
                    coefficient += X[alive[j], i] * dual[k, i]
                sizes[j] += abs(coefficient)
            largest = max(largest, sizes[j])
        if largest == 0:  # These rows show nothing, so they judge nothing.
            continue
        for j in range(count):
            sizes[j] /= largest
            scores[alive[j]] = step + sizes[j]
        if count > quotas[step]:
            count = _keep_largest(alive, sizes[:count], quotas[step])
        count = _keep_drawn(alive, sizes[:count], len(X), rng)


@kernel
def _keep_largest(alive: Ints, sizes: Floats, quota: int) -> int:
    """Move the largest of `sizes`, which are at most 1, to the front. Of equals the first stay."""
    low, high, above = 0.0, 1.0, 0
    while above < quota and high - low > ROUNDING * high + ROUNDING**3:
        middle, count = (low + high) / 2, 0
        for j in range(len(sizes)):
            count += sizes[j] > middle
        if count > quota:
            low = middle
        else:
            high, above = middle, count
    kept = 0
    for j in range(len(sizes)):
        tied = low < sizes[j] <= high and above < quota
        if tied or sizes[j] > high:
            alive[kept], sizes[kept] = alive[j], sizes[j]
            kept, above = kept + 1, above + tied
    return kept


@kernel
def _keep_drawn(alive: Ints, sizes: Floats, draws: int, rng: Generator) -> int:
    """Move those met in weighted draws to the front. The draws stop once all have been met."""
    count, total = len(sizes), 0.0
    ends, met = np.empty(count), np.empty(count)
    for j in range(count):
        total += sizes[j]
        ends[j], met[j] = total, 0.0
    unmet = float(count)
    for _ in range(draws):
        point, j, span = rng.random() * total, 0, count
        while span > 1:  # a binary search with no branch to mispredict
            half = span >> 1
            j += half * (ends[j + half - 1] <= point)
            span -= half
        unmet -= 1 - met[j]
        met[j] = 1.0
        if unmet == 0:
            break
    kept = 0
    for j in range(count):
        if met[j]:
            alive[kept] = alive[j]
            kept += 1
    return kept


def _cost(
    n: int, p: int, classes: int, components: int, steps: int, repeats: int, **_: float
) -> float:
    fits = indicators(classes)
    return repeats * steps * (0.07 + 4.5e-5 * p + 1e-7 * n * p * components * (fits + 1))


CARS = Selector(
    name="cars",
    departure="it ranks by how long a feature survives, with no final choice of a subset by RMSECV",
    label="CARS",
    explanation="Whittles a spectrum down to the few points that a PLS calibration leans on most.",
    citation="Li H, Liang Y, Xu Q, Cao D (2009). Key wavelengths screening using competitive "
    "adaptive reweighted sampling method for multivariate calibration. Analytica Chimica Acta "
    "648, 77–84.",
    method=_score,
    options=(FITTED_COMPONENTS, STEPS, REPEATS),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
