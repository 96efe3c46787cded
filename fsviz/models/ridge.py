"""The fast linear default: ridge regression, and a discriminant built on it."""

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.models.declaration import Fold, Learner, Linear
from fsviz.numerics.cholesky import factorised, solve_lower, solve_upper
from fsviz.numerics.compiled import kernel

PENALTY = 0.1  # added to the diagonal of the standardised features' covariance


def _weights(fold: Fold, targets: Floats, ks: Ints, penalty: float) -> list[Floats]:
    """For centred targets: targets × k, at each k."""
    few, many = ks[ks <= fold.size], ks[ks > fold.size]
    padded = (
        _by_features(fold.values[: few[-1]], targets, few, penalty) if few.size else np.empty(0)
    )
    return [fit[:, :k] for fit, k in zip(padded, few, strict=True)] + [
        _by_samples(gram, targets, penalty) @ fold.values[:k].T
        for k, gram in zip(many, fold.grams(many), strict=True)
    ]


@kernel
def _by_features(values: Floats, targets: Floats, ks: Ints, penalty: float) -> Floats:
    """A Cholesky factor holds that of every shorter list, so one serves all k."""
    factor = factorised(values @ values.T, penalty * len(targets))
    loadings = (values @ targets).T.copy()
    weights = np.zeros((len(ks), len(loadings), len(values)))
    for output, loading in enumerate(loadings):
        solve_lower(factor, len(values), loading)
        for place, k in enumerate(ks):
            for j in range(k):  # assigning a slice takes seconds to compile
                weights[place, output, j] = loading[j]
            solve_upper(factor, k, weights[place, output])
    return weights


@kernel
def _by_samples(gram: Floats, targets: Floats, penalty: float) -> Floats:
    factor, solved = factorised(gram.copy(), penalty * len(gram)), targets.T.copy()
    for column in solved:
        solve_lower(factor, len(gram), column)
        solve_upper(factor, len(gram), column)
    return solved


def fit_ridge(fold: Fold, ks: Ints, penalty: float = PENALTY) -> list[Linear]:
    targets = fold.targets
    if fold.is_quantity:
        mean = targets.mean(axis=0)
        return [Linear(weights, mean) for weights in _weights(fold, targets - mean, ks, penalty)]
    # Fisher's discriminant. Woodbury's identity turns the total scatter into that within classes.
    sizes = targets.sum(axis=0)
    total = _weights(fold, targets / sizes - 1 / fold.size, ks, penalty)
    centroids = fold.values[: ks[-1]] @ (targets / sizes)
    between = np.array([weights @ centroids[: weights.shape[1]] for weights in total])
    to_within = np.linalg.inv(np.eye(len(sizes)) - between * sizes)
    intercepts = -(to_within @ between).diagonal(axis1=1, axis2=2) / 2
    return [Linear(t @ w, b) for t, w, b in zip(to_within, total, intercepts, strict=True)]


RIDGE = Learner(
    "ridge",
    "Linear (ridge LDA)",
    f"a ridge-penalised linear model (penalty {PENALTY}; for classes, a discriminant with "
    "equal priors)",
    "Hoerl AE, Kennard RW (1970). Ridge regression: biased estimation for nonorthogonal "
    "problems. Technometrics 12, 55–67.",
    fit_ridge,
    cost=lambda n, p, classes: 0.09 + 7e-7 * n * p + 7e-6 * min(n, p) ** 2,
    tasks=("classification", "regression"),
)
