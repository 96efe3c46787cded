"""Each feature's size, and its q-value from a parametric test."""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from fsviz.data import Floats, Ints
from fsviz.inference.contrasts import Contrasts
from fsviz.inference.max_t import uses_welch


@dataclass(frozen=True, eq=False)
class SingleFeatures:
    """An entry for each feature. A quantity's size is r, and it has no classes or differences."""

    size: Floats  # in standard deviations
    p: Floats
    first: Ints | None = None  # the class that `last` is taken from
    last: Ints | None = None
    difference: Floats | None = None

    @classmethod
    def of(cls, units: Contrasts) -> "SingleFeatures":
        """Of two classes, the second less the first. Of more, the highest less the lowest."""
        y, coding, values = units.design.y, units.design.coding, units.values
        with np.errstate(divide="ignore", invalid="ignore"):
            p = _welch_p(units) if uses_welch(units) else _f_p(units)
            if units.design.quantity:
                return cls(units.correlations()[0], p)
            means = _class_means(units)
            first, last = means.argmax(axis=0), means.argmin(axis=0)
            if len(means) == 2:
                first, last = np.ones(len(p), np.intp), np.zeros(len(p), np.intp)
            difference = means[first, np.arange(len(p))] - means[last, np.arange(len(p))]
            within = values - coding @ (coding.T @ values / coding.sum(axis=0)[:, None])
            deviation = np.sqrt(np.square(within).sum(axis=0) / (len(y) - len(means)))
            return cls(difference / deviation, p, first, last, difference)

    @property
    def q(self) -> Floats:
        """Benjamini and Hochberg's, over the features that vary."""
        order = np.argsort(self.p)[: np.isfinite(self.p).sum()]
        scaled = self.p[order] * len(order) / np.arange(1, len(order) + 1)
        q = np.full(len(self.p), np.nan)
        q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
        return q

    def between_classes(self, units: Contrasts) -> Floats:
        """The same differences, of other values."""
        means, features = _class_means(units), np.arange(len(self.p))
        return np.asarray(means[self.first, features] - means[self.last, features])


def _f_p(units: Contrasts) -> Floats:
    terms = max(1, units.design.coding.shape[1] - 1)
    freedom = units.freedom + 1 - terms
    before = np.square(units.centred(units.values)).sum(axis=0)
    after = np.square(units.residuals(units.values)).sum(axis=0)
    return np.asarray(fdtrc(terms, freedom, (before / after - 1).clip(0) * freedom / terms))


def _welch_p(units: Contrasts) -> Floats:
    classes = [units.values[own] for own in units.design.coding.T > 0]
    sizes, count = np.array([[len(own)] for own in classes]), len(classes)
    means = np.array([own.mean(axis=0) for own in classes])
    variances = np.array([own.var(axis=0, ddof=1) for own in classes])
    weights = sizes / np.maximum(variances, 1e-12 * units.values.var(axis=0))
    total = weights.sum(axis=0)
    between = (weights * np.square(means - (weights * means).sum(axis=0) / total)).sum(axis=0)
    unsure = (np.square(1 - weights / total) / (sizes - 1)).sum(axis=0)
    statistic = between / (count - 1) / (1 + 2 * (count - 2) / (count**2 - 1) * unsure)
    return np.asarray(fdtrc(count - 1, (count**2 - 1) / (3 * unsure), statistic))


def _class_means(units: Contrasts) -> Floats:
    """Less the first class's, within the blocks and beyond the covariates."""
    against_first = np.linalg.pinv(units.centred(units.design.coding[:, 1:]), 1e-9) @ units.values
    return np.vstack([np.zeros(units.values.shape[1]), against_first])
