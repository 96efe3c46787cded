"""Selections on separate halves of the specimens, and what they forecast."""

import numpy as np

from fsviz.analysis.stability import Stability
from fsviz.caching import cached_method
from fsviz.data import Floats, Ints, Mask
from fsviz.measures.declaration import Measure
from fsviz.measures.forecast import Forecast
from fsviz.measures.subsets import KUNCHEVA
from fsviz.selection import Runs
from fsviz.validation.evidence import Selections

# Deviations of the paired difference. The pairs reuse the same specimens, so more would not
# make a lead surer.
CLEAR_LEAD = 1.5


class Halves:
    def __init__(self, stability: Stability, refits: Selections) -> None:
        self._stability = stability
        self.runs: dict[str, Runs] = {n: r.take(slice(1, None)) for n, r in refits.runs.items()}

    def curve(self, selector: str, measure: str, delta: float = 0) -> Floats | None:
        """At each k of the selector's own curve. Only a mean over pairs compares with that."""
        declared = self._stability.measure(measure, delta)
        if not declared.averages_pairs or declared.obstacle(self.runs[selector]):
            return None
        by_pair = np.ma.masked_invalid(self._by_pair(selector, declared))
        return np.asarray(by_pair.mean(axis=0).filled(np.nan))

    @cached_method(256)
    def _by_pair(self, selector: str, measure: Measure) -> Floats:
        """Pairs × k."""
        return self._pairs_at(selector, measure, measure.sizes(self._stability.runs[selector]))

    def _pairs_at(self, selector: str, measure: Measure, ks: Ints) -> Floats:
        runs = self.runs[selector]
        return np.array(
            [measure.over(runs.take(slice(i, i + 2)), ks) for i in range(0, len(runs), 2)]
        )

    @cached_method(4096)
    def pairs(self, selector: str, k: int) -> Floats:
        """Kuncheva's index in each pair."""
        ks = KUNCHEVA.sizes(self._stability.runs[selector])
        if k in ks:
            return np.asarray(self._by_pair(selector, KUNCHEVA)[:, np.searchsorted(ks, k)])
        return self._pairs_at(selector, KUNCHEVA, np.array([k]))[:, 0]

    def size(self, selector: str, k: int) -> int:
        """Of its list. That of a subset need not be k."""
        runs = self._stability.runs[selector]
        return max(1, round(runs.top(k).sum(axis=1).mean())) if runs.unordered else k

    def forecast(self, selector: str, k: int) -> Forecast:
        return Forecast.of(
            self.pairs(selector, k), self.size(selector, k) / self.runs[selector].features
        )

    @cached_method(256)
    def forecast_curve(self, selector: str) -> tuple[Ints, Floats]:
        """The values of k, and k × (forecast, low, high) for a study of the same size."""
        ks = KUNCHEVA.sizes(self._stability.runs[selector])
        return ks, np.array([self.forecast(selector, k).at() for k in ks.tolist()])

    @cached_method(1024)
    def forecast_within(self, selector: str, k: int, delta: float) -> Forecast | None:
        """Where a point within ± δ counts as the same one."""
        axis = self._stability.selections.features.axis
        if axis is None:
            return None
        tops = self.runs[selector].top(k)
        near = np.array([_near(axis, top, delta) for top in tops])
        partner = np.arange(len(tops)) ^ 1
        matched = (tops & near[partner]).sum(axis=1) / np.maximum(tops.sum(axis=1), 1)
        luck = min(float(near.mean()), 1 - 1e-9)
        return Forecast.of((matched.reshape(-1, 2).mean(axis=1) - luck) / (1 - luck), luck)

    def steadiest(self, selectors: tuple[str, ...], k: int) -> list[str]:
        """The one with the most agreement, and then those that it does not clearly lead."""
        pairs = {name: np.nan_to_num(self.pairs(name, k)) for name in selectors}
        order = sorted(selectors, key=lambda name: -pairs[name].mean())
        leads = {name: pairs[order[0]] - pairs[name] for name in order}
        return [n for n in order if leads[n].mean() <= CLEAR_LEAD * leads[n].std(ddof=1) + 0.01]


def _near(axis: Floats, chosen: Mask, delta: float) -> Mask:
    places = np.sort(axis[chosen])
    reach = delta * (1 + 1e-9)
    return np.asarray(
        np.searchsorted(places, axis + reach, "right") > np.searchsorted(places, axis - reach)
    )
