"""The stability that each selector reaches on shuffled labels."""

import numpy as np

from fsviz.analysis.stability import Stability
from fsviz.caching import cached_method
from fsviz.data import Array, Floats, Ints
from fsviz.measures.declaration import Measure
from fsviz.selection import Runs
from fsviz.validation.evidence import Shuffle


class Shuffled:
    def __init__(self, stability: Stability, shuffles: tuple[Shuffle, ...]) -> None:
        self._stability = stability
        self.shuffles = shuffles

    def curve(self, selector: str, measure: str, delta: float = 0) -> tuple[Ints, Floats] | None:
        """The values of k, and the mean of the shuffles."""
        return self._curves(selector, self._stability.measure(measure, delta))

    def at(self, selector: str, measure: str, k: int, delta: float = 0) -> float | None:
        found = self.curve(selector, measure, delta)
        return found and float(np.interp(k, *found))

    @cached_method(1024)
    def _curves(self, selector: str, measure: Measure) -> tuple[Ints, Floats] | None:
        ks = measure.sizes(self._stability.runs[selector])
        curves = [self._curve(shuffle, selector, measure, ks) for shuffle in self.shuffles]
        known = [curve for curve in curves if curve is not None and not np.isnan(curve).all()]
        return (ks, np.ma.masked_invalid(known).mean(axis=0).filled(np.nan)) if known else None

    def _curve(self, shuffle: Shuffle, selector: str, measure: Measure, ks: Ints) -> Array | None:
        if selector in shuffle.curves and measure.name in shuffle.measures:
            curve = shuffle.curves[selector][shuffle.measures.index(measure.name)]
            return np.asarray(np.interp(ks, shuffle.ks[selector], curve))
        if selector not in shuffle.lists or measure.needs == "full" or not measure.averages_pairs:
            return None
        lists = shuffle.lists[selector]
        scores = np.full((len(lists), len(self._stability.selections.features)), np.nan)
        np.put_along_axis(scores, lists, -np.arange(1.0, lists.shape[1] + 1)[None], axis=1)
        curve = measure.curve(Runs.from_scores(scores, ties="order"), ks[ks <= lists.shape[1]])
        return np.pad(curve, (0, len(ks) - len(curve)), constant_values=np.nan)
