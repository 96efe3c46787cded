"""The elastic net: a linear model whose penalty leaves most features out."""

import numpy as np

from fsviz.data import Floats
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector, indicators
from fsviz.selectors.training import TrainingSet

PENALTY = Option("penalty", "Penalty, as a share of the one that keeps nothing", 0.05, 0.001, 0.99)
L1_RATIO = Option("l1_ratio", "Share of the penalty that is lasso", 0.5, 0.01, 0.99)
ROUNDING = 1e-10
MOST_STEPS = 500


def _score(
    training: TrainingSet, penalty: float = PENALTY.default, l1_ratio: float = L1_RATIO.default
) -> Floats:
    X = training.standardised
    scores = np.zeros(X.shape[1])
    for y in training.targets.T:
        largest = np.abs(y @ X).max()
        if largest > ROUNDING * len(y):
            lasso = penalty * largest
            scores += np.abs(_solve(X, y, lasso, lasso * (1 - l1_ratio) / l1_ratio, penalty * y))
    return scores


def _solve(X: Floats, y: Floats, lasso: float, ridge: float, residual: Floats) -> Floats:
    """Minimise ½‖y − Xβ‖² + lasso·‖β‖₁ + ½·ridge·‖β‖², from a guess at the residual.

    This is Newton's method on the dual, which is quadratic while the signs of β hold. Coordinate
    descent crawls on collinear spectra, and where it stops short it favours the early columns.
    """

    def coefficients(residual: Floats) -> tuple[Floats, float]:
        pull = residual @ X
        beta = (pull - pull.clip(-lasso, lasso)) / ridge
        return beta, float(residual @ (residual / 2 - y) + ridge * beta @ beta / 2)

    beta, cost = coefficients(residual)
    for _ in range(MOST_STEPS):
        signs, active = np.sign(beta), X[:, beta != 0]
        gradient = residual - y + active @ beta[beta != 0]
        step = _newton_step(active, ridge, gradient)
        for size in 0.5 ** np.arange(40):
            beta, new_cost = coefficients(residual - size * step)
            if size == 1 and (np.sign(beta) == signs).all():
                return beta
            if new_cost < cost - 1e-4 * size * (gradient @ step):
                break
        else:  # Only rounding error is left.
            break
        residual, cost = residual - size * step, new_cost
    return beta


def _newton_step(A: Floats, ridge: float, gradient: Floats) -> Floats:
    """(I + AAᵀ / ridge)⁻¹ · gradient, through the smaller of AAᵀ and AᵀA."""
    n, active = A.shape
    if active < n:
        inner = np.linalg.solve(A.T @ A + ridge * np.eye(active), gradient @ A)
        return np.asarray(gradient - A @ inner)
    return np.asarray(np.linalg.solve(A @ A.T / ridge + np.eye(n), gradient))


def _cost(n: int, p: int, classes: int, **_: float) -> float:
    return indicators(classes) * (2.4 + 5e-5 * n * p)


ELASTIC_NET = Selector(
    name="elastic_net",
    label="Elastic net",
    explanation="A feature's weight in a linear model that is made to leave most features out.",
    citation="Zou H, Hastie T (2005). Regularization and variable selection via the elastic net. "
    "Journal of the Royal Statistical Society B 67, 301–320.",
    method=_score,
    options=(PENALTY, L1_RATIO),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
