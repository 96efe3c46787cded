"""The one permutation test. It says whether the samples differ, where, and in overall level."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata

from fsviz.caching import cached_attribute
from fsviz.data import Floats
from fsviz.design.design import Design
from fsviz.inference.contrasts import Contrasts, Pair
from fsviz.inference.labellings import Labellings, combined, p_value
from fsviz.inference.max_t import MaxT, Nuisance, max_t
from fsviz.inference.patterns import (
    largest_correlation,
    linear_kernel,
    pattern_statistics,
    ridge_statistics,
    spread_statistic,
)
from fsviz.inference.scatter import LEAST_GAIN, RobustFit, ScatterFit
from fsviz.numerics.quantiles import column_quantiles

FARTHEST = 2.5  # robust deviations from the median, beyond which a value counts no further


@dataclass(frozen=True, eq=False)
class Measurements:
    """What is tested. No label has had a part in it."""

    values: Floats  # rows × features
    gaps: Floats  # rows × the features that have some: 1 where missing
    scatter: ScatterFit | None = None
    views: tuple[Callable[[Floats], Floats], ...] = ()  # such as a derivative
    unlevelled: Floats | None = None  # the values, before a standard treatment took out nuisance
    spread_counts: bool = True

    @property
    def with_nuisance(self) -> Floats:
        return self.values if self.unlevelled is None else self.unlevelled

    @cached_attribute
    def corrected(self) -> Floats:
        return self.scatter(self.values) if self.scatter else self.values

    @cached_attribute
    def log_gains(self) -> Floats:
        if not self.scatter:
            return np.zeros(len(self.values))
        gains = self.scatter.gains(self.with_nuisance)
        return np.asarray(np.log((gains / np.abs(gains).mean()).clip(LEAST_GAIN)))


@dataclass(frozen=True)
class Signal:
    p: float
    p_spread: float  # of a difference in spread, on its own


class PermutationTest:
    """Of all classes or a quantity; or of one pair of classes, shuffled within its own rows."""

    def __init__(
        self, measured: Measurements, design: Design, seed: int, pair: Pair | None = None
    ) -> None:
        self._measured, self._design, self._seed, self._pair = measured, design, seed, pair
        self.units = self.units_of(measured.corrected)
        self._labellings = Labellings.of(self.units, seed)
        self._values = self._prepared(self.units)
        self._log_gains = self._prepared(self.units_of(measured.log_gains[:, None]))[:, 0]

    def units_of(self, values: Floats) -> Contrasts:
        units = Contrasts.of(values, self._design)
        return units.between(*self._pair) if self._pair else units

    def _prepared(self, units: Contrasts) -> Floats:
        return units.centred(winsorised(units.centred(units.values)))

    @cached_attribute
    def features(self) -> MaxT:
        """For each feature, and then for each one's gaps."""
        measured, nuisance = self._measured, None
        if measured.scatter:
            robust = RobustFit(measured.scatter, self._values)
            nuisance = Nuisance(measured.scatter, robust)
        gaps = self.units.centred(self.units_of(measured.gaps).values)
        return max_t(self._labellings, np.hstack([self._values, gaps]), nuisance, self._seed)

    @cached_attribute
    def scatter(self) -> ScatterFit | None:
        """With no say for the points that differ. Directions and sizes are of what it leaves."""
        blind, weights = self._measured.scatter, self.features.weights
        return replace(blind, weights=weights) if blind and weights is not None else None

    def apart(self, values: Floats) -> MaxT:
        """Of a few numbers for each row, such as its offset and gain."""
        prepared = self._prepared(self.units_of(values))
        return max_t(self._labellings, prepared, None, self._seed)

    def signal(self, levels: Floats | None = None) -> Signal:
        """Single features get half of the chance, so that a lone band is seldom lost to the rest.

        `levels` are further numbers for each row that count as a signal.
        """
        labellings, standardised = self._labellings, self.units.standardised(self._values)
        patterns = pattern_statistics(labellings, standardised)
        if self._measured.scatter:
            # Standardising lifts the noise of flat stretches above a small band under a large one.
            patterns += ridge_statistics(labellings, linear_kernel(self._values))
        for view in self._measured.views:
            seen = self._prepared(self.units_of(view(self._measured.corrected)))
            seen = self.units.standardised(seen)
            patterns += [
                largest_correlation(labellings, seen),
                *pattern_statistics(labellings, seen),
            ]
        if levels is not None and levels.size:
            patterns.append(self.apart(levels).largest)
        p_spread = 1.0
        if self._measured.spread_counts:
            patterns.append(spread_statistic(labellings, standardised, self._log_gains))
            p_spread = p_value(patterns[-1])
        ranks = self.units.standardised(rankdata(self._values, axis=0))  # for heavy tails
        single = combined([self.features.largest, largest_correlation(labellings, ranks)])
        return Signal(p_value(combined([single, combined(patterns)])), p_spread)


def winsorised(values: Floats) -> Floats:
    """Or a few wild values would hide a plain difference. A feature of mostly one value stays."""
    low, middle, high = column_quantiles(values, [0.25, 0.5, 0.75])
    reach = FARTHEST * (high - low) / 1.349
    reach = np.where(reach > 1e-9 * np.ptp(values, axis=0), reach, np.inf)
    return np.asarray(values.clip(middle - reach, middle + reach))
