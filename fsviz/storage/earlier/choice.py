"""The choice of model and its corrected error in format 2's release, frozen."""

from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, Ints, Mask
from fsviz.design.design import Design
from fsviz.design.splits import draws
from fsviz.design.streams import Stream, generator
from fsviz.metrics.errors import at_most
from fsviz.metrics.intervals import Interval
from fsviz.metrics.optimism import Corrected, Rule

DRAWS, FEWEST_IN_A_CLASS = 1000, 3


@dataclass(frozen=True, eq=False)
class Losses:
    """Each candidate's mean loss on each tested specimen; on each of its classes, if several."""

    values: Floats  # those × candidates
    design: Design  # with a row for each of those
    sizes: Ints  # each candidate's number of features. The last is every feature

    @classmethod
    def of(cls, by_case: Floats, rows: Ints, design: Design, sizes: Ints) -> "Losses":
        """`by_case` is candidates × cases."""
        units = design.specimen if design.quantity else design.condition
        _, first, unit, counts = np.unique(units[rows], True, True, True)
        values = np.column_stack([np.bincount(unit, losses) / counts for losses in by_case])
        return cls(values, design.take(rows[first]), sizes)

    @property
    def _classes(self) -> list[Mask]:
        y = self.design.y
        return [np.ones(len(y), bool)] if self.design.quantity else [y == c for c in np.unique(y)]

    def choice(self, rule: Rule) -> int:
        return int(self._choices(np.ones((1, len(self.values))), rule)[0])

    def _choices(self, weights: Floats, rule: Rule) -> Ints:
        """For each draw: the shortest list near enough to the lowest error, and the best there."""
        parts = [(weights[:, own], self.values[own]) for own in self._classes]
        errors = np.mean([w @ losses / w.sum(axis=1, keepdims=True) for w, losses in parts], axis=0)
        best, variance = _first_lowest(errors), np.zeros(len(weights))
        for w, losses in parts if rule == "shortest" else ():
            own, count = losses[:, best].T, w.sum(axis=1)
            deviations = own - ((w * own).sum(axis=1) / count)[:, None]
            variance += (w * np.square(deviations)).sum(axis=1) / np.maximum(count - 1, 1) / count
        near = at_most(errors, (errors.min(axis=1) + np.sqrt(variance) / len(parts))[:, None])
        shortest = np.where(near, self.sizes, np.inf).min(axis=1, keepdims=True)
        return _first_lowest(np.where(self.sizes == shortest, errors, np.inf))

    def corrected(self, rule: Rule, seed: int) -> Corrected | None:
        """Choose on the specimens drawn, and score on the rest. None with too few to draw from."""
        design = self.design
        if design.per_class.min() < FEWEST_IN_A_CLASS:
            return None
        weights = draws(design, DRAWS, generator(seed, Stream.CORRECTION))[:, design.specimen]
        left_out = weights == 0
        if not all(left_out[:, own].any() for own in self._classes):
            return None
        chosen = self._by_class(self.values[:, self._choices(weights / 1, rule)].T, left_out)
        whole = self._by_class(self.values[:, -1], left_out)
        shares = np.array([own.mean() for own in self._classes])

        def level(losses: Floats) -> Floats:
            """The mean over the draws, and then each draw. The root of an RMSE comes last."""
            means = np.r_[losses.mean(), losses]
            return np.asarray(np.sqrt(means) if design.quantity else means)

        def interval(levels: Floats) -> Interval:
            found = Interval.around(levels[0], levels[1:])
            return found if design.quantity else found.widened(design.count)

        error = level(chosen.mean(axis=0))
        gap = error - level(whole.mean(axis=0))
        return Corrected(
            interval(error), interval(level(shares @ chosen)), Interval.around(gap[0], gap[1:])
        )

    def _by_class(self, losses: Floats, left_out: Mask) -> Floats:
        """Classes × draws. Where a draw leaves none of a class out, that class's mean stands in."""
        found = []
        for own in self._classes:
            counts = (left_out & own).sum(axis=1)
            means = (losses * (left_out & own)).sum(axis=1) / np.maximum(counts, 1)
            found.append(np.where(counts > 0, means, means[counts > 0].mean()))
        return np.array(found)


def _first_lowest(errors: Floats) -> Ints:
    """In each row. One list in two orders gives errors that differ by rounding alone."""
    return np.asarray(at_most(errors, errors.min(axis=1, keepdims=True)).argmax(axis=1))
