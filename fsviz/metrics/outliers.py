"""How far a spectrum lies from the training ones: T² within their PCA, and Q away from it."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import chdtri

from fsviz.data import Floats, Ints, written

EXPLAINED, FEWEST, MOST = 0.99, 2, 10  # of the variance, by so many components
LEVEL = 0.99  # that no ordinary sample of the whole set is flagged
MOST_FREEDOM = 250


@dataclass(frozen=True, eq=False)
class Pca:
    means: Floats
    factors: Floats  # each feature is scaled by
    axes: Floats  # components × features
    variances: Floats
    total: float  # variance

    @classmethod
    def of(cls, values: Floats, standardise: bool, count: int | None = None) -> "Pca":
        from sklearn.utils.extmath import randomized_svd  # slow to import

        means, spread = values.mean(axis=0), values.std(axis=0)
        factors = np.ones(len(means))
        if standardise:
            factors = 1 / np.where(np.ptp(values, axis=0) > 0, spread, np.inf)
        centred = (values - means) * factors
        most = max(1, min(count or MOST, len(values) - 2, len(means) - 1))
        _, lengths, axes = randomized_svd(centred, most, n_iter=4, random_state=0)
        total = float(np.square(spread * factors).sum()) or 1.0
        variances = np.maximum(np.square(lengths) / len(values), 1e-20 * total)
        kept = count or max(FEWEST, int((variances.cumsum() < EXPLAINED * total).sum()) + 1)
        return cls(means, factors, axes[:kept], variances[:kept], total)

    def project(self, values: Floats) -> tuple[Floats, Floats]:
        """Rows × components of scores, and rows × (T², Q)."""
        centred = (values - self.means) * self.factors
        scores = centred @ self.axes.T
        centred -= scores @ self.axes
        t2, q = np.square(scores) @ (1 / self.variances), np.einsum("ij,ij->i", centred, centred)
        return scores, np.column_stack([t2, q])


@dataclass(frozen=True, eq=False)
class Domain:
    """What ordinary spectra are like."""

    pca: Pca
    limits: Floats  # of T² and Q

    def reasons(self, distances: Floats) -> list[str]:
        words = (
            "far from the others in their usual ways of varying (T² is {} times its limit)",
            "of a shape unlike the others' (Q is {} times its limit)",
        )
        return [
            "; ".join(
                text.format(written(ratio, 3))
                for text, ratio in zip(words, row, strict=True)
                if ratio > 1
            )
            for row in (distances / self.limits).tolist()
        ]


def domain_of(values: Floats, fold: Ints, standardise: bool) -> tuple[Domain, Floats]:
    """Also each row's T² and Q from a PCA without its fold: fitted ones would be too small."""
    pca, distances = Pca.of(values, standardise), np.empty((len(values), 2))
    for held_out in (fold == each for each in np.unique(fold)):
        others = Pca.of(values[~held_out], standardise, len(pca.axes))
        distances[held_out] = others.project(values[held_out])[1]
    limits = [_limit(column, 1 - LEVEL ** (1 / len(values))) for column in distances.T]
    return Domain(pca, np.maximum(limits, [1e-9, 1e-18 * pca.total])), distances


def _limit(distances: Floats, tail: float) -> float:
    """Of a scaled χ² with the same median and interquartile range, which outliers hardly move."""
    low, middle, high = np.percentile(distances, [25, 50, 75])
    if not middle:
        return 0.0

    def excess(freedom: float) -> float:
        upper, median, lower = chdtri(freedom, [0.25, 0.5, 0.75])
        return float((upper - lower) / median - (high - low) / middle)

    freedom = 1.0 if excess(1) <= 0 else MOST_FREEDOM
    if excess(1) > 0 > excess(MOST_FREEDOM):
        freedom = brentq(excess, 1, MOST_FREEDOM)
    return float(middle * chdtri(freedom, tail) / chdtri(freedom, 0.5))
