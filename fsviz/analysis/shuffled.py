"""The stability that each selector reaches on shuffled labels."""

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import stdtrit

from fsviz.analysis.stability import Stability
from fsviz.caching import cached_method
from fsviz.data import Array, Floats, Ints
from fsviz.measures.declaration import Measure
from fsviz.selection import Runs
from fsviz.validation.evidence import Shuffle

NEIGHBOURS = 9  # values of k over which the spread of a few shuffles is pooled


class Shuffled:
    def __init__(self, stability: Stability, shuffles: tuple[Shuffle, ...]) -> None:
        self._stability = stability
        self.shuffles = tuple(each for each in shuffles if each.curves)

    def curves(self, selector: str, measure: str, delta: float = 0) -> tuple[Ints, Floats] | None:
        """The values of k, and the curve of each shuffle that has one."""
        return self._curves(selector, self._stability.measure(measure, delta))

    def at(self, selector: str, measure: str, k: int, delta: float = 0) -> float | None:
        found = self.curves(selector, measure, delta)
        return found and float(np.interp(k, found[0], found[1].mean(axis=0)))

    def reach(self, selector: str, measure: str, delta: float = 0) -> tuple[Floats, Floats] | None:
        """At each k, the range that another shuffle would pass once in twenty on either side."""
        if not (found := self.curves(selector, measure, delta)):
            return None
        curves = found[1]
        count, mean = len(curves), curves.mean(axis=0)
        if count < 3:
            return curves.min(axis=0), curves.max(axis=0)
        variance = uniform_filter1d(np.nan_to_num(curves.var(axis=0, ddof=1)), NEIGHBOURS)
        half = stdtrit(count - 1, 0.95) * np.sqrt(variance.clip(0) * (1 + 1 / count))
        low, high = np.clip(
            [mean - half, mean + half], *self._stability.measure(measure, delta).range
        )
        return low, high

    @cached_method(1024)
    def _curves(self, selector: str, measure: Measure) -> tuple[Ints, Floats] | None:
        ks = measure.sizes(self._stability.runs[selector])
        curves = [self._curve(each, selector, measure, ks) for each in self.shuffles]
        known = [curve for curve in curves if curve is not None and not np.isnan(curve).all()]
        return (ks, np.array(known, float)) if known else None

    def _curve(self, shuffle: Shuffle, selector: str, measure: Measure, ks: Ints) -> Array | None:
        if selector in shuffle.curves and measure.name in shuffle.measures:
            curve = shuffle.curves[selector][shuffle.measures.index(measure.name)]
            return np.asarray(np.interp(ks, shuffle.ks[selector], curve))
        if selector not in shuffle.lists or measure.needs == "full":
            return None
        lists = shuffle.lists[selector]
        scores = np.full((len(lists), len(self._stability.selections.features)), np.nan)
        np.put_along_axis(scores, lists, -np.arange(1.0, lists.shape[1] + 1)[None], axis=1)
        curve = measure.curve(Runs.from_scores(scores, ties="order"), ks[ks <= lists.shape[1]])
        return np.pad(curve, (0, len(ks) - len(curve)), constant_values=np.nan)
