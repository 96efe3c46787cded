"""MC-UVE: how steady a feature's PLS coefficient is over random subsets of the samples."""

import numpy as np

from fsviz.data import Floats, column_blocks
from fsviz.design import splits
from fsviz.numerics.compiled import kernel_input
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector, indicators
from fsviz.selectors.pls_fit import FITTED_COMPONENTS, compressed, dual_weights, pls_table
from fsviz.selectors.training import TrainingSet

SUBSETS = Option("subsets", "Random subsets", 100, 2, 2000)
FITTED = 0.8  # of the specimens
STEADIEST = 1e8  # Coefficients that differ by rounding alone tie here.


def _score(
    training: TrainingSet,
    components: int = int(FITTED_COMPONENTS.default),
    subsets: int = int(SUBSETS.default),
) -> Floats:
    scores = np.zeros(training.X.shape[1])
    if not training.informative:
        return scores
    X, Y, rng = pls_table(training), training.by_target, np.random.default_rng(training.seed)
    fitted = kernel_input(splits.subsets(training.design, int(subsets), FITTED, rng), np.float64)
    # Compressing costs about as much as n components.
    small = compressed(X) if 2 * X.shape[1] < min(len(X), subsets * components) else X
    every = np.arange(len(small))
    duals = np.array(
        [dual_weights(small, every, Y, rows[None], int(components)) for rows in fitted]
    )
    for block in column_blocks(len(fitted) * len(Y), len(X)):
        coefficients = (duals.reshape(-1, X.shape[1]) @ X[block].T).reshape(len(fitted), len(Y), -1)
        mean = np.abs(coefficients.mean(axis=0))
        spread = np.maximum(coefficients.std(axis=0, ddof=1), mean / STEADIEST)
        scores[training.varying[block]] = (mean / np.where(spread > 0, spread, 1)).mean(axis=0)
    return scores


def _cost(n: int, p: int, classes: int, components: int, subsets: int, **_: float) -> float:
    per_fit = 0.05 + 6.4e-7 * n * min(n, p) * components + 1.6e-5 * p
    return subsets * indicators(classes) * per_fit + 1.1e-6 * n * p * min(
        n, p, subsets * components / 2
    )


MCUVE = Selector(
    name="mcuve",
    label="MC-UVE",
    explanation="Weeds out the parts of a spectrum whose PLS coefficients change with the samples.",
    citation="Cai W, Li Y, Shao X (2008). A variable selection method based on uninformative "
    "variable elimination for multivariate calibration of near-infrared spectra. Chemometrics "
    "and Intelligent Laboratory Systems 90, 188–194.",
    method=_score,
    options=(FITTED_COMPONENTS, SUBSETS),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
