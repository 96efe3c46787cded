"""Partial least squares, from the rows' inner products, so that its cost does not grow with k.

The inner folds that choose the number of components share those products with the fit itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.models.declaration import Fold, Linear, Model
from fsviz.selectors.kernel import kernel

EXHAUSTED = 1e-14  # of the first component's squared covariance


@kernel
def _components(
    factor: Floats, is_gram: bool, targets: Floats, trained: Floats, most: int
) -> tuple[Floats, Floats, Floats, Floats]:
    """A model for each row of `trained`, which is 1 at its training rows. The first has them all.

    Gives the others' summed squared error on the rest, by the number of components; and for each
    component of the first: its weights and its score as mixtures of the rows, and its loadings.
    """
    (fits, n), outputs = trained.shape, len(targets)
    sizes = trained.sum(axis=1)
    residual = np.empty((fits, outputs, n))  # on held-out rows too
    for f in range(fits):
        for c in range(outputs):
            residual[f, c] = targets[c] - _dot(targets[c], trained[f]) / sizes[f]
    scores, known = np.zeros((fits, most, n)), np.zeros((fits, most, n))
    weights, mixtures = np.zeros((most, n)), np.zeros((most, n))
    loadings, press, first = np.zeros((most, outputs)), np.zeros(most), np.zeros(fits)
    seen, direction = np.empty((fits * outputs, n)), np.ones(outputs)
    for a in range(most):
        for f in range(fits):
            for c in range(outputs):
                for i in range(n):
                    seen[f * outputs + c, i] = residual[f, c, i] * trained[f, i]
        spread = seen @ factor if is_gram else (seen @ factor.T) @ factor
        for f in range(fits):
            own, left = (
                spread[f * outputs : (f + 1) * outputs],
                seen[f * outputs : (f + 1) * outputs],
            )
            strength = _dot(own[0], left[0])
            if outputs > 1:
                strengths, directions = np.linalg.eigh(own @ left.T)
                strength = strengths[-1]
                direction[:] = directions[:, -1]
            first[f] = max(first[f], strength)
            if strength > EXHAUSTED * first[f]:  # or nothing is left to explain
                score = scores[f, a]
                for c in range(outputs):
                    _add(score, direction[c], own[c])
                    if f == 0:
                        _add(weights[a], direction[c], left[c])
                score -= _dot(score, trained[f]) / sizes[f]
                if f == 0:
                    mixtures[a] = weights[a]
                for earlier in range(a):
                    overlap = _dot(known[f, earlier], score)
                    _add(score, -overlap, scores[f, earlier])
                    if f == 0:
                        _add(mixtures[a], -overlap, mixtures[earlier])
                for i in range(n):
                    known[f, a, i] = score[i] * trained[f, i]
                shrink = 1 / (np.sqrt(_dot(known[f, a], score)) or np.inf)
                score *= shrink
                known[f, a] *= shrink
                if f == 0:
                    mixtures[a] *= shrink
                for c in range(outputs):
                    loading = _dot(known[f, a], residual[f, c])
                    _add(residual[f, c], -loading, score)
                    if f == 0:
                        loadings[a, c] = loading
            for c in range(outputs):
                for i in range(n):
                    press[a] += (1 - trained[f, i]) * residual[f, c, i] ** 2
    return press, weights, mixtures, loadings


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def _add(values: Floats, times: float, other: Floats) -> None:
    for i in range(len(values)):
        values[i] += times * other[i]


@dataclass(frozen=True, eq=False)
class Pls:
    """One fit, with the components that it keeps."""

    model: Linear
    inner_rmse: Floats | None  # with 1, 2, … components, if they were chosen by it
    directions: Floats  # components × rows: the weights, as mixtures of the rows
    loadings: Floats  # components × targets

    def vip(self, values: Floats) -> Floats:
        """Variable importance in the projection, from the features × rows that it was fitted on."""
        squares = np.square(self.directions @ values.T)
        shares = squares / np.maximum(squares.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        explained = np.square(self.loadings).sum(axis=1)
        return np.asarray(np.sqrt(len(values) * explained @ shares / (explained.sum() or 1)))


def fits(fold: Fold, ks: Ints) -> Iterator[Pls]:
    n, mean = fold.size, fold.targets.mean(axis=0)
    two_classes = len(mean) == 2  # one's indicator says it all
    targets = np.ascontiguousarray(fold.targets.T[two_classes:])
    trained, limit = np.ones((1, n)), n // 4
    if fold.inner is not None and fold.inner.any():
        trained = np.vstack([trained, fold.inner != np.unique(fold.inner)[:, None]])
        limit = int(trained.sum(axis=1).min()) - 1
    # Through a few features is quicker than through the inner products.
    grams = fold.grams(ks[2 * ks > n])
    for k in ks.tolist():
        factor = next(grams) if 2 * k > n else fold.values[:k]
        most = max(1, min(fold.components, limit, k))
        press, directions, mixtures, loadings = _components(
            factor, 2 * k > n, targets, trained, most
        )
        tuned = len(trained) > 1
        kept = int(press.argmin()) + 1 if tuned else most
        weights = loadings[:kept].T @ mixtures[:kept] @ fold.values[:k].T
        model = Linear(np.vstack([-weights, weights]) if two_classes else weights, mean)
        rmse = np.sqrt(press / targets.size) if tuned else None
        yield Pls(model, rmse, directions[:kept], loadings[:kept])


PLS = Model(
    "pls",
    "PLS",
    "partial least squares",
    "Wold S, Sjöström M, Eriksson L (2001). PLS-regression: a basic tool of chemometrics. "
    "Chemometrics and Intelligent Laboratory Systems 58, 109–130.",
    lambda fold, ks: [each.model for each in fits(fold, ks)],
    cost=lambda n, p, classes: max(2, classes) * (0.18 + n * (3e-4 + 5.5e-6 * min(n, p))),
    tasks=("classification", "regression"),
    latent=True,
)
