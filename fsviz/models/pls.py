"""Partial least squares, from the rows' inner products, so that its cost does not grow with k."""

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.models.declaration import Fold, Linear, Model
from fsviz.selectors.kernel import kernel


@kernel
def _dual(gram: Floats, targets: Floats, components: int) -> Floats:
    """For centred targets, each one's coefficients as a mixture of the rows."""
    residual, fit = targets.copy(), np.zeros((targets.shape[1], len(gram)))
    scores, mixtures = np.zeros((components, len(gram))), np.zeros((components, len(gram)))
    first = 0.0
    for a in range(components):
        spread = residual.T @ gram
        strengths, directions = np.linalg.eigh(spread @ residual)
        first = max(first, strengths[-1])
        if strengths[-1] <= 1e-14 * first:  # nothing is left to explain
            break
        direction = directions[:, -1].copy()
        score, mixture = direction @ spread, residual @ direction
        for earlier in range(a):
            overlap = scores[earlier] @ score
            score -= overlap * scores[earlier]
            mixture -= overlap * mixtures[earlier]
        length = np.sqrt(score @ score)
        scores[a], mixtures[a] = score / length, mixture / length
        loading = scores[a] @ residual
        residual -= np.outer(scores[a], loading)
        fit += np.outer(loading, mixtures[a])
    return fit


def _fit(fold: Fold, ks: Ints) -> list[Linear]:
    mean = fold.targets.mean(axis=0)
    centred, most = fold.targets - mean, max(1, min(fold.components, fold.size // 4))
    return [
        Linear(_dual(gram, centred, min(most, k)) @ fold.values[:k].T, mean)
        for k, gram in zip(ks.tolist(), fold.grams(ks), strict=True)
    ]


PLS = Model(
    "pls",
    "PLS (PLS-DA for classes)",
    "partial least squares (at most {components} components, and one for every four samples)",
    "Wold S, Sjöström M, Eriksson L (2001). PLS-regression: a basic tool of chemometrics. "
    "Chemometrics and Intelligent Laboratory Systems 58, 109–130.",
    _fit,
    cost=0.2,
    tasks=("classification", "regression"),
)
