"""Each selector's stability, at every k, beside that of a random selector."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from fsviz.caching import cached_attribute, cached_method
from fsviz.data import Floats, InputError, Ints, Mask, written
from fsviz.design.streams import Stream, generator
from fsviz.measures.catalogue import ADJUSTED, MEASURES
from fsviz.measures.declaration import Measure
from fsviz.measures.precision import margins
from fsviz.measures.similarity import Similarity
from fsviz.measures.sizes import curve_sizes, largest_k
from fsviz.selection import Consensus, Runs
from fsviz.validation.evidence import Selections


@dataclass(frozen=True, eq=False)
class Curve:
    ks: Ints
    values: Floats


ALMOST_NOTHING = 5  # features
_ANY = Similarity.within(np.arange(2.0), 0)
DECLARED = MEASURES | {name: build(_ANY) for name, build in ADJUSTED.items()}


def check_measures(names: Iterable[str]) -> None:
    for name in names:
        if name not in DECLARED:
            raise InputError(f"There is no measure “{name}”. Known: {', '.join(DECLARED)}.")


class Stability:
    """Computes on demand and remembers, since the slider asks the same things again and again.

    `delta` is the tolerance of the measures that count similar features. Others ignore it.
    """

    def __init__(
        self, selections: Selections, seed: int, values: Callable[[], Floats] | None
    ) -> None:
        """`values` gives the samples × features, if there are any."""
        self.selections = selections
        self.runs = selections.runs
        self.seed = seed
        self._values = values
        self.largest_k = min(largest_k(runs) for runs in self.runs.values())
        # Selectors with lists of the same number and length share one random selector.
        shapes = {
            name: name if runs.kind == "sized" else (runs.kind, runs.lengths.tobytes())
            for name, runs in self.runs.items()
        }
        first = {shape: name for name, shape in reversed(shapes.items())}
        self.twin = {name: first[shape] for name, shape in shapes.items()}

    @cached_attribute
    def default_tolerance(self) -> float:
        """Two points to each side, rounded up."""
        axis = self.selections.features.axis
        if axis is None or not np.ptp(axis):
            return 0.0
        reach = 2 * float(np.median(np.diff(np.unique(axis))))
        unit = 10 ** np.floor(np.log10(reach))
        return float(f"{np.ceil(reach / unit - 1e-9) * unit:.1g}")

    def voters(self, selectors: tuple[str, ...]) -> tuple[str, ...]:
        """One that scored almost nothing ties the rest, and would only blur the ranks."""
        fewest = min(ALMOST_NOTHING, len(self.selections.features) / 10)
        runs = self.runs
        able = (n for n in selectors if runs[n].unordered or runs[n].usually_scored >= fewest)
        return tuple(able) or selectors

    @cached_method(32)
    def pooled(self, selectors: tuple[str, ...]) -> Consensus:
        first, *others = (self.runs[name] for name in self.voters(selectors))
        return Consensus.of([first, *others]) if others else first.consensus

    @cached_method(None)
    def scaled_scores(self, selector: str) -> Floats:
        """Each feature's median score, scaled from 0 to 1. For subsets, how often it is chosen."""
        runs = self.runs[selector]
        if runs.unordered:
            return np.asarray((runs.scores > 0).mean(axis=0))
        known = np.isfinite(runs.scores)
        lowest = runs.scores.min(where=known, initial=np.inf) if known.any() else 0
        median = np.median(np.where(known, runs.scores, lowest), axis=0)
        return np.asarray((median - median.min()) / (np.ptp(median) or 1))

    def measure(self, name: str, delta: float = 0) -> Measure:
        return MEASURES[name] if name in MEASURES else self._adjusted(name, delta)

    @cached_method(8)
    def _similarity(self, delta: float) -> Similarity:
        axis = self.selections.features.axis
        if axis is not None:
            return Similarity.within(axis, delta)
        assert self._values
        return Similarity.correlated(self._values())

    @cached_method(64)
    def _adjusted(self, name: str, delta: float) -> Measure:
        features, built = self.selections.features, ADJUSTED[name](self._similarity(delta))
        alike = (
            "|r| ≥ 0.9"
            if features.axis is None
            else f"± {written(delta)} {features.symbol}".strip()
        )
        return replace(
            built, label=f"Within {alike}" if name == "tolerance" else f"{built.label}, {alike}"
        )

    def _obstacle(self, selector: str, measure: str) -> str | None:
        if measure in ADJUSTED and self.selections.features.axis is None and not self._values:
            return "needs a spectral axis, or the data to correlate"
        return DECLARED[measure].obstacle(self.runs[selector])

    def supporting(self, measure: str, selectors: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in selectors if not self._obstacle(name, measure))

    def obstacle(self, measure: str) -> str | None:
        """Why no selector can give this measure, if none can."""
        obstacles = [self._obstacle(name, measure) for name in self.runs]
        return obstacles[0] if all(obstacles) else None

    def curve(self, selector: str, measure: str, delta: float = 0) -> Curve:
        return self._curve(selector, self.measure(measure, delta))

    @cached_method(1024)
    def _curve(self, selector: str, measure: Measure) -> Curve:
        ks = measure.sizes(self.runs[selector])
        return Curve(ks, measure.over(self.runs[selector], ks))

    @cached_method(4096)
    def value(self, selector: str, measure: str, k: int, delta: float = 0) -> float:
        declared, runs = self.measure(measure, delta), self.runs[selector]
        if declared.needs == "full" or runs.kind == "subset":
            return float(self.curve(selector, measure, delta).values[0])
        if measure in MEASURES and k in (curve := self.curve(selector, measure)).ks:
            return float(curve.values[curve.ks == k][0])
        return declared.at(runs, k)

    @cached_method(None)
    def margins(self, selector: str) -> Floats:
        return margins(self.runs[selector], curve_sizes(self.runs[selector]))

    def cut_in_tie(self, selector: str) -> Mask:
        """At each k of a curve, whether most runs have to cut between equal scores."""
        runs = self.runs[selector]
        ks = curve_sizes(runs)
        if runs.unordered:
            return np.zeros(len(ks), bool)
        return np.asarray((runs.tie_ends[:, ks - 1] > ks).mean(axis=0) > 0.5)

    @cached_method(None)
    def random_runs(self, twin: str) -> Runs:
        return self.runs[twin].randomised(generator(self.seed, Stream.CHANCE))

    def random_curve(self, selector: str, measure: str, delta: float = 0) -> Curve:
        return self._random_curve(self.twin[selector], self.measure(measure, delta))

    @cached_method(1024)
    def _random_curve(self, twin: str, measure: Measure) -> Curve:
        ks = measure.sizes(self.runs[twin])
        if measure.chance is not None:
            return Curve(ks, np.full(len(ks), float(measure.chance)))
        return Curve(ks, measure.over(self.random_runs(twin), ks))
