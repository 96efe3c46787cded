"""Partial least squares, from the rows' inner products, so that its cost does not grow with k.

The inner folds that choose the number of components share those products with the fit itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.models.declaration import Fold, Learner, Linear
from fsviz.numerics.compiled import kernel_input
from fsviz.numerics.pls import components, importances

FURTHEST = 30  # components
EXHAUSTED = 1e-14  # of the first component's squared covariance


@dataclass(frozen=True, eq=False)
class Pls:
    """One fit, with the components that it keeps."""

    model: Linear
    inner_rmse: Floats | None  # with 1, 2, … components, if they were chosen by it
    directions: Floats  # components × rows: the weights, as mixtures of the rows
    loadings: Floats  # components × targets

    def vip(self, values: Floats) -> Floats:
        """Variable importance in the projection, from the features × rows that it was fitted on."""
        return importances(self.directions @ values.T, self.loadings)


def fits(fold: Fold, ks: Ints, going_on: bool = False) -> Iterator[Pls]:
    """With `going_on`, a fit passes the fold's limit of components while its error still falls."""
    n, mean = fold.size, fold.targets.mean(axis=0)
    two_classes = len(mean) == 2  # one's indicator says it all
    targets = kernel_input(fold.targets.T[two_classes:])
    trained, limit = np.ones((1, n)), n // 4
    if fold.inner is not None and fold.inner.any():
        trained = np.vstack([trained, fold.inner != np.unique(fold.inner)[:, None]])
        limit = int(trained.sum(axis=1).min()) - 1
    # Through a few features is quicker than through the inner products.
    grams = fold.grams(ks[2 * ks > n])
    for k in ks.tolist():
        table, features = (next(grams), 0) if 2 * k > n else (fold.values, k)
        table, tuned = kernel_input(table), len(trained) > 1
        for allowed in (fold.components, FURTHEST):
            most = max(1, min(allowed, limit, k))
            press, directions, mixtures, _, loadings = components(
                table, np.arange(features), targets, kernel_input(trained), most, 0.0, EXHAUSTED
            )
            kept = int(press.argmin()) + 1 if tuned else most
            if not (going_on and tuned and kept >= most - 1 and most < min(limit, k, FURTHEST)):
                break
        weights = loadings[:kept].T @ mixtures[:kept] @ fold.values[:k].T
        model = Linear(np.vstack([-weights, weights]) if two_classes else weights, mean)
        rmse = np.sqrt(press / targets.size) if tuned else None
        yield Pls(model, rmse, directions[:kept], loadings[:kept])


PLS = Learner(
    "pls",
    "PLS",
    "partial least squares",
    "Wold S, Sjöström M, Eriksson L (2001). PLS-regression: a basic tool of chemometrics. "
    "Chemometrics and Intelligent Laboratory Systems 58, 109–130.",
    lambda fold, ks: [fit.model for fit in fits(fold, ks)],
    cost=lambda n, p, classes: max(2, classes) * (0.18 + n * (3e-4 + 5.5e-6 * min(n, p))),
    tasks=("classification", "regression"),
    latent=True,
)
