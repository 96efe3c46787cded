"""How far a spectrum lies from the training ones: T² within their PCA, and Q away from it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, stdtrit

from fsviz.data import Floats, Ints, Mask

EXPLAINED, FEWEST, MOST = 0.99, 2, 10  # of the variance, by so many components
LEVEL = 0.99  # that no ordinary sample of the whole set is flagged
ACCEPTED = 0.96  # of a class's own new samples
GROSS = 5  # times the usual distance from the median spectrum
MOST_ROTATED = 500  # rows, since the cost of turning them grows with their square
EFFICIENCY = 0.35  # a spread from quantiles is as sure as a deviation of this share of the values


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

    def ratios(self, values: Floats) -> Floats:
        """Rows × (T², Q), over their limits."""
        return self.pca.project(values)[1] / self.limits

    def admitting(self, values: Floats) -> "Domain":
        """With limits wide enough for rows like these few."""
        roots, count = np.cbrt(self.pca.project(values)[1]), len(values)
        reach = stdtrit(max(3, count - 1), 1 - (1 - LEVEL) / 2) * np.sqrt(1 + 1 / count)
        theirs = (roots.mean(axis=0) + reach * roots.std(axis=0, ddof=1)) ** 3
        return Domain(self.pca, np.maximum(self.limits, theirs))


@dataclass(frozen=True, eq=False)
class ClassDomain:
    """What the members of one class are like: one limit on T² and Q together, as in DD-SIMCA."""

    pca: Pca
    weights: Floats  # of T² and Q, so that their sum is 1 at the limit

    def ratios(self, values: Floats) -> Floats:
        return self.pca.project(values)[1] @ self.weights


def domain_of(values: Floats, fold: Ints, standardise: bool) -> tuple[Domain, Floats]:
    """Also each row's T² and Q from a PCA without its fold, as a new row's would be."""
    usual = ~_gross(values, standardise)
    pca = Pca.of(values[usual], standardise)
    distances = _held_out(values, usual, fold, standardise, len(pca.axes))
    # On noisy data a training row lies far out along the components that it helped to make.
    fitted = pca.project(values[usual])[1]
    tail = (1 - LEVEL) / 2 / len(values)
    limits = [
        max(_limit(a, tail), _limit(b, tail))
        for a, b in zip(distances[usual].T, fitted.T, strict=True)
    ]
    return Domain(pca, np.maximum(limits, [1e-9, 1e-18 * pca.total])), distances


def class_domain(
    values: Floats, fold: Ints, specimens: int, standardise: bool, tests: int = 1
) -> ClassDomain:
    """So many `tests` share the rate at which its own members are rejected."""
    usual = ~_gross(values, standardise)
    most = len(Pca.of(values[usual], standardise).axes)
    pca = Pca.of(values[usual], standardise, max(1, min(most, specimens // 4)))
    distances = _held_out(values, usual, fold, standardise, len(pca.axes))[usual]
    # Each is weighted as a χ² with its mean and variance would be.
    weights = 2 * distances.mean(axis=0) / np.maximum(distances.var(axis=0), np.finfo(float).tiny)
    weights = np.where(distances.mean(axis=0) > 1e-15 * np.array([1, pca.total]), weights, 0)
    roots = np.cbrt(distances @ weights)
    margin = stdtrit(max(2, specimens - 1), 1 - (1 - ACCEPTED) / tests) * np.sqrt(1 + 1 / specimens)
    return ClassDomain(pca, weights / ((roots.mean() + margin * roots.std(ddof=1)) ** 3 or 1))


def _gross(values: Floats, standardise: bool) -> Mask:
    """Rows so far out that they would take the components for themselves, and hide."""
    some = values[:, :: -(-values.shape[1] // 1000)]
    away = some - np.median(some, axis=0)
    if standardise:
        spread = np.percentile(np.abs(away), 75, axis=0)
        away = away / np.where(spread > 0, spread, np.inf)
    lengths = np.linalg.norm(away, axis=1)
    return np.asarray(lengths > GROSS * (np.percentile(lengths, 75) or np.inf))


def _held_out(values: Floats, usual: Mask, fold: Ints, standardise: bool, count: int) -> Floats:
    distances = np.empty((len(values), 2))
    if not standardise and len(values) <= min(MOST_ROTATED, values.shape[1] // 2):
        # Wide rows span few directions, and turning them onto those changes no distance.
        values = np.asarray(np.linalg.qr(values.T, mode="r")).T
    for held_out in (fold == number for number in np.unique(fold)):
        others = usual & ~held_out
        pca = Pca.of(values[others if others.sum() > 1 else usual], standardise, count)
        distances[held_out] = pca.project(values[held_out])[1]
    return distances


def _limit(distances: Floats, tail: float) -> float:
    """The cube root of a χ² is nearly normal. Student's t allows for the fit's own error."""
    low, middle, high, far = np.quantile(np.cbrt(distances), [0.25, 0.5, 0.75, 0.85])
    spread = max((high - low) / (2 * ndtri(0.75)), (far - middle) / ndtri(0.85))
    reach = -stdtrit(max(3, EFFICIENCY * len(distances)), tail) * np.sqrt(1 + 1.6 / len(distances))
    return float((middle + reach * spread) ** 3)
