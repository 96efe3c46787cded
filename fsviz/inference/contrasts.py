"""How the samples differ, feature by feature: one mean for each specimen and condition."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import fdtrc, stdtr, stdtrit

from fsviz.caching import cached_attribute
from fsviz.data import Floats, Ints
from fsviz.design.columns import basis_of
from fsviz.design.design import Design, codes
from fsviz.metrics.intervals import Z_95, Interval

CLEAR = 2  # standard errors
WIDER, SMALLER = 1.2, 1.2  # ratios of variances, and of class sizes
Pair = tuple[int, int | None]  # two classes, or one and all the rest


@dataclass(frozen=True)
class Effect:
    """For a quantity, Pearson's r. For classes, `first` less `last`, in standard deviations."""

    size: Interval
    clear: bool  # r, or the lead of `first` over `second`, is beyond its standard errors
    first: int = 0
    second: int = 0
    last: int = 0
    p: float = 1.0  # of the size, two-sided and on its own


def _means(values: Floats, group: Ints) -> Floats:
    """Each group's mean of the rows."""
    shares = 1 / np.bincount(group)[group]
    return np.asarray(csr_array((shares, (group, np.arange(len(group))))) @ values)


@dataclass(frozen=True, eq=False)
class Contrasts:
    values: Floats  # units × features
    design: Design  # with a row for each unit
    block: Ints  # units are compared within their specimen if paired, and within their batch

    @classmethod
    def of(cls, values: Floats, design: Design) -> "Contrasts":
        batch = np.zeros(len(values), int) if design.batch is None else design.batch
        unit = codes(design.condition * (batch.max() + 1) + batch)
        first = np.unique(unit, return_index=True)[1]
        units = design.take(first)
        if design.quantity:
            units = replace(units, y=_means(design.y, unit))
        if design.covariates is not None:
            units = replace(units, covariates=_means(design.covariates, unit))
        block = codes(design.specimen[first] * design.paired * (batch.max() + 1) + batch[first])
        single = np.array_equal(unit, np.arange(len(unit)))
        return cls(values if single else _means(values, unit), units, block)

    def between(self, first: int, second: int | None) -> "Contrasts":
        """Two classes, coded 1 and 0; or one and all the rest."""
        y = self.design.y
        rows = np.arange(len(y)) if second is None else np.flatnonzero(np.isin(y, (first, second)))
        design = replace(self.design.take(rows), y=(y[rows] == first).astype(np.intp))
        return Contrasts(self.values[rows], design, codes(self.block[rows]))

    @cached_attribute
    def _covariates(self) -> Floats:
        """Units × terms: orthonormal, within the blocks."""
        terms = self.design.covariates
        if terms is None:
            return np.empty((len(self.block), 0))
        within = terms - _means(terms, self.block)[self.block]
        return basis_of(within[:, np.abs(within).max(axis=0) > 1e-9])

    @property
    def adjusted(self) -> bool:
        """Whether anything is allowed for: specimens, batches or covariates."""
        return bool(self.block.any() or self._covariates.size)

    def centred(self, values: Floats) -> Floats:
        """Less what the blocks and covariates explain. Rounding error is the zero that it is."""
        centred = values - _means(values, self.block)[self.block]
        if self._covariates.size:
            centred -= self._covariates @ (self._covariates.T @ centred)
        return np.where(np.abs(centred) > 1e-12 * np.abs(values).max(axis=0), centred, 0)

    def standardised(self, values: Floats) -> Floats:
        """Centred columns of length 1, or of zeros."""
        centred = self.centred(values)
        length = np.linalg.norm(centred, axis=0)
        return np.asarray(centred / np.where(length > 0, length, 1))

    def correlations(self) -> Floats:
        """Classes × features: with each class against the rest. A quantity has one row."""
        return self.standardised(self.design.coding).T @ self.standardised(self.values)

    def mean_of(self, columns: Ints) -> "Contrasts":
        """With one feature, the mean of these."""
        return replace(self, values=self.values[:, columns].mean(axis=1, keepdims=True))

    @property
    def freedom(self) -> int:
        return int(len(self.block) - self.block.max() - self._covariates.shape[1] - 2)

    def residuals(self, values: Floats) -> Floats:
        """Less what the target explains too."""
        target, centred = basis_of(self.centred(self.design.coding)), self.centred(values)
        return centred - target @ (target.T @ centred)

    def covariates_p(self) -> Floats:
        """For each feature, the F test of the covariates, beyond the target and the blocks."""
        plain = replace(self, design=replace(self.design, covariates=None))
        before = np.square(plain.residuals(self.values)).sum(axis=0)
        after = np.square(self.residuals(self.values)).sum(axis=0)
        terms = self._covariates.shape[1]
        freedom = self.freedom - max(0, self.design.coding.shape[1] - 2)
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(fdtrc(terms, freedom, (before / after - 1) * freedom / terms))

    @cached_attribute
    def small_and_wide(self) -> int | None:
        """A class that is smaller than the largest, and varies more."""
        y = self.design.y
        if self.design.quantity or self.design.paired:
            return None
        values = self.residuals(self.values[:, :: max(1, self.values.shape[1] // 2000)])
        sizes = np.bincount(y)
        usual = values[y == sizes.argmax()].var(axis=0, ddof=1)
        for label in np.flatnonzero((sizes * SMALLER <= sizes.max()) & (sizes > 1)).tolist():
            spread = values[y == label].var(axis=0, ddof=1)
            if (spread > WIDER * usual).sum() > (spread + usual > 0).sum() / 2:
                return int(label)
        return None

    @property
    def widest(self) -> int:
        """The class that varies most; or whether the spread rises with a quantity."""
        distances = np.linalg.norm(self.standardised(self.residuals(self.values)), axis=1)
        effect = replace(self, values=distances[:, None]).effect()
        return int(effect.size.value > 0 if self.design.quantity else effect.first)

    def effect(self, sign: int = 1) -> Effect:
        """Of the first feature. `sign` orders the classes."""
        level = self.values[:, 0]
        if not self.centred(level).any() or self.freedom < 1:
            return Effect(Interval(np.nan, np.nan, np.nan), False)
        return self._correlation(level) if self.design.quantity else self._difference(level, sign)

    def _correlation(self, level: Floats) -> Effect:
        r = float(np.clip(self.standardised(level) @ self.standardised(self.design.y), -1, 1))
        with np.errstate(divide="ignore", invalid="ignore"):
            ends = np.tanh(np.arctanh(r) + np.array([-Z_95, Z_95]) / np.sqrt(self.freedom - 1))
        t = abs(r) * np.sqrt(self.freedom / max(1 - r**2, 1e-12))
        return Effect(Interval(r, *ends), bool(t >= CLEAR), p=float(2 * stdtr(self.freedom, -t)))

    def _difference(self, level: Floats, sign: int) -> Effect:
        y = self.design.y
        coding, sizes = self.design.coding, np.bincount(y)
        squares = np.square(level - _means(level, y)[y]) @ coding
        if self.adjusted:  # least squares, against the first class
            inverse = np.linalg.pinv(self.centred(coding[:, 1:]), 1e-9)
            inverse = np.vstack([np.zeros(len(y)), inverse])
            means, freedom = inverse @ level, max(1.0, self.freedom + 2 - len(sizes))
            residuals = self.residuals(level)
            covariance = inverse @ inverse.T * (residuals @ residuals) / freedom
        else:  # Welch's
            means, variances = level @ coding / sizes, squares / np.maximum(sizes - 1, 1) / sizes
            covariance = np.diag(variances)

        def spread(a: int, b: int) -> float:
            return float(
                np.sqrt(max(0, covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]))
            )

        first, second, last = np.argsort(-sign * means, kind="stable")[[0, 1, -1]].tolist()
        if not self.adjusted:
            pair = [first, last]
            parts = variances[pair] / (variances[pair].sum() or 1)
            freedom = 1 / ((np.square(parts) / np.maximum(sizes[pair] - 1, 1)).sum() or 1)
        gap, margin = means[first] - means[last], stdtrit(freedom, 0.975) * spread(first, last)
        with np.errstate(divide="ignore", invalid="ignore"):
            deviation = np.sqrt(squares.sum() / (len(y) - len(sizes)))
            # The deviation is an estimate too, which widens a large size (Hedges and Olkin).
            margin = np.hypot(margin, Z_95 * gap / np.sqrt(2 * (len(y) - len(sizes))))
            size = Interval(*np.array([gap, gap - margin, gap + margin]) / deviation)
        clear = abs(means[first] - means[second]) > CLEAR * spread(first, second)
        if not spread(first, last) and not gap:  # the blocks leave nothing to compare
            size = Interval(np.nan, np.nan, np.nan)
        p = 2 * stdtr(freedom, -abs(gap) / (spread(first, last) or 1e-12 * abs(gap) or 1))
        return Effect(size, bool(clear), first, second, last, float(p))
