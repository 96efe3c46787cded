"""The choice among many models, and its error with the choosing allowed for.

The bootstrap bias correction of Tsamardinos, Greasidou and Borboudakis, which fits nothing anew.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Floats, Ints, Mask
from fsviz.design.design import Design
from fsviz.design.splits import draws
from fsviz.design.streams import Stream, generator
from fsviz.metrics.errors import at_most
from fsviz.metrics.intervals import DRAWS, Interval, mean_of_shares

FEWEST_IN_A_CLASS = 3
MOST_GIVEN_UP = 0.05  # of the lowest loss, however unsure the difference
CAUTION = 1.5  # times the luck that the best of many lists is expected to have had
# Differences that nobody would notice: in the share misclassified, and of a quantity's variance.
UNNOTICED, UNNOTICED_VARIANCE = 0.002, 1e-5

Rule = Literal["shortest", "lowest"]


@dataclass(frozen=True)
class Corrected:
    """Balanced error, or RMSE."""

    error: Interval
    plain: Interval  # with each class weighted by its specimens
    beyond_whole: Interval  # the error less that of every feature, on the same draws

    @classmethod
    def of_classes(cls, missed: Floats, missed_by_whole: Floats, design: Design) -> "Corrected":
        """Both are classes × draws. `design` has a row for each tested specimen and class."""
        sizes = design.per_class
        balanced, plain = missed.mean(axis=0), sizes / sizes.sum() @ missed
        gaps = balanced - missed_by_whole.mean(axis=0)
        by_class = mean_of_shares(missed.mean(axis=1), sizes)
        return cls(
            Interval.around(balanced.mean(), balanced).at_least(by_class),
            Interval.around(plain.mean(), plain).widened(design.count),
            Interval.around(gaps.mean(), gaps),
        )


@dataclass(frozen=True, eq=False)
class Losses:
    """Each candidate's mean loss on each tested specimen; on each of its classes, if several."""

    values: Floats  # those × candidates
    design: Design  # with a row for each of those
    sizes: Ints  # each candidate's number of features
    whole: Floats  # the losses of every feature, whether or not that is a candidate
    smooth: Floats | None = None  # like `values`. With them, lists are compared in pairs
    ends_with_whole: bool = False  # the last candidate has every feature

    @property
    def _classes(self) -> list[Mask]:
        y = self.design.y
        return [np.ones(len(y), bool)] if self.design.quantity else [y == c for c in np.unique(y)]

    def choice(self, rule: Rule) -> int:
        return int(self._choices(np.ones((1, len(self.values))), rule)[0])

    def error(self) -> Interval:
        """Of the first candidate, with no correction."""
        losses, design = self.values[:, 0], self.design
        if not design.quantity:
            missed = np.array([losses[own].mean() for own in self._classes])
            return mean_of_shares(missed, design.per_class)
        copies = draws(design, DRAWS, generator(0, Stream.INTERVALS))[:, design.specimen]
        return Interval.around(
            np.sqrt(losses.mean()), np.sqrt(copies @ losses / copies.sum(axis=1))
        )

    def as_good_as_first(self, standard_errors: float = 2) -> Mask:
        """Whether each candidate's error is within so many standard errors of the first one's."""
        everyone = np.ones((1, len(self.values)))
        errors = np.mean([self.values[own].mean(axis=0) for own in self._classes], axis=0)
        spread = self._standard_errors(everyone, self.values, np.array([0]), paired=True)[0]
        return at_most(errors, errors[0] + standard_errors * spread)

    def _shares(self, weights: Floats) -> Floats:
        """Draws × units. In a draw, each class counts equally."""
        shares = np.zeros(weights.shape)
        for own in self._classes:
            shares[:, own] = weights[:, own] / weights[:, own].sum(axis=1, keepdims=True).clip(1)
        return shares / len(self._classes)

    @cached_attribute
    def _handicap(self) -> float:
        """Hundreds of lists meet one whole spectrum, so the best of them owes some lead to luck."""
        if self.smooth is None or not self.ends_with_whole or len(self.sizes) < 2:
            return 0.0
        leads = self.smooth[:, :-1] - self.smooth[:, -1:]
        weights = draws(self.design, DRAWS, generator(0, Stream.CORRECTION))[
            :, self.design.specimen
        ]
        best = (self._shares(weights / 1) @ leads).argmin(axis=1)
        unseen = (self._shares((weights == 0) / 1) * leads[:, best].T).sum(axis=1).mean()
        seen = (self._shares(np.ones((1, len(leads)))) @ leads).min()
        return CAUTION * max(0.0, float(unseen - seen))

    def _choices(self, weights: Floats, rule: Rule) -> Ints:
        """For each draw: the shortest list near enough to the lowest error, and the best there."""
        losses = self.values if self.smooth is None else self.smooth
        errors = self._shares(weights) @ losses
        errors[:, :-1] += self._handicap
        lowest, best = errors.min(axis=1, keepdims=True), _first_lowest(errors)
        allowed = np.zeros(lowest.shape)
        if rule == "shortest" and self.smooth is None:
            allowed = self._standard_errors(weights, losses, best, paired=False)
        elif rule == "shortest":
            paired = self._standard_errors(weights, losses, best, paired=True)
            least = UNNOTICED_VARIANCE * self.design.y.var() if self.design.quantity else UNNOTICED
            allowed = np.maximum(np.minimum(paired, MOST_GIVEN_UP * lowest), least)
        near = at_most(errors, lowest + allowed)
        shortest = np.where(near, self.sizes, np.inf).min(axis=1, keepdims=True)
        return _first_lowest(np.where(self.sizes == shortest, errors, np.inf))

    def _standard_errors(self, weights: Floats, losses: Floats, best: Ints, paired: bool) -> Floats:
        """Draws × candidates, of each one's difference from the best; or the best one's own."""
        variance = np.zeros((len(weights), losses.shape[1] if paired else 1))
        for own in self._classes:
            w, own_losses = weights[:, own], losses[own]
            count, leader = w.sum(axis=1, keepdims=True), own_losses[:, best].T  # draws × units
            sums = (w * leader).sum(axis=1, keepdims=True)
            squares = (w * np.square(leader)).sum(axis=1, keepdims=True)
            if paired:
                sums = sums - w @ own_losses
                squares = squares - 2 * (w * leader) @ own_losses + w @ np.square(own_losses)
            spread = np.maximum(squares - np.square(sums) / count, 0) / np.maximum(count - 1, 1)
            variance += spread / count
        return np.sqrt(variance) / len(self._classes)

    def drawn(self, rule: Rule, seed: int) -> tuple[Ints, Ints]:
        """Draws × specimens, how often each is drawn; and the candidate that each draw chooses."""
        copies = draws(self.design, DRAWS, generator(seed, Stream.CORRECTION))
        return copies, self._choices(copies[:, self.design.specimen] / 1, rule)

    def corrected(self, rule: Rule, seed: int) -> Corrected | None:
        """Choose on the specimens drawn, and score on the rest. None with too few to draw from."""
        design = self.design
        if design.per_class.min() < FEWEST_IN_A_CLASS:
            return None
        copies, choices = self.drawn(rule, seed)
        left_out = copies[:, design.specimen] == 0
        if not all(left_out[:, own].any() for own in self._classes):
            return None
        chosen = self._by_class(self.values[:, choices].T, left_out)
        whole = self._by_class(self.whole, left_out)
        if not design.quantity:
            return Corrected.of_classes(chosen, whole, design)
        # The root of an RMSE comes last.
        value, whole_value = np.sqrt(chosen.mean()), np.sqrt(whole.mean())
        error = _for_one_model(Interval.around(value, np.sqrt(chosen[0])))
        gaps = np.sqrt(chosen[0]) - np.sqrt(whole[0])
        return Corrected(error, error, Interval.around(value - whole_value, gaps))

    def _by_class(self, losses: Floats, left_out: Mask) -> Floats:
        """Classes × draws. Where a draw leaves none of a class out, that class's mean stands in."""
        found = []
        for own in self._classes:
            counts = (left_out & own).sum(axis=1)
            means = (losses * (left_out & own)).sum(axis=1) / np.maximum(counts, 1)
            found.append(np.where(counts > 0, means, means[counts > 0].mean()))
        return np.array(found)


def tested_units(rows: Ints, design: Design) -> tuple[Ints, Design]:
    """For each tested row its unit, which is a specimen and class; and the design of those."""
    units = design.specimen if design.quantity else design.condition
    _, first, unit = np.unique(units[rows], return_index=True, return_inverse=True)
    return unit, design.take(rows[first])


def _for_one_model(drawn: Interval) -> Interval:
    """The draws give the error of such models on average. The one that is fitted differs from that
    by about as much again, and either way by the same factor.
    """
    if not drawn.low > 0:
        return drawn
    factor = max(drawn.value / drawn.low, drawn.high / drawn.value) ** np.sqrt(2)
    return Interval(drawn.value, drawn.value / factor, drawn.value * factor)


def _first_lowest(errors: Floats) -> Ints:
    """In each row. One list in two orders gives errors that differ by rounding alone."""
    return np.asarray(at_most(errors, errors.min(axis=1, keepdims=True)).argmax(axis=1))
