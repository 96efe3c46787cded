"""For two classes: the cut that gives a wanted specificity, and how it will do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import Array, Floats, Ints
from fsviz.design.design import Design
from fsviz.metrics.cases import Cases
from fsviz.metrics.intervals import Interval


@dataclass(frozen=True)
class Threshold:
    positive: int  # the class
    margin: float  # a row is called positive above this margin of that class
    sensitivity: Interval
    specificity: Interval

    @classmethod
    def of(
        cls, cases: Cases, design: Design, positive: int, specificity: float, missed: Floats
    ) -> "Threshold":
        """`missed` is what `missed_in_draws` gave."""
        margin = _cut(cases, np.ones(len(cases.row)), positive, specificity)
        counts = design.take(cases.row).per_class
        found, cleared = (
            Interval.around(1 - missed[label].mean(), 1 - missed[label]).widened(counts[label])
            for label in (positive, 1 - positive)
        )
        return cls(positive, margin, found, cleared)

    def shifted(self, decisions: Floats) -> Floats:
        """Rows × classes, in which the highest wins as before."""
        return np.asarray(decisions - self.margin * (np.arange(2) == self.positive))

    def applied(self, cases: Cases) -> Cases:
        lead = cases.margins[:, self.positive] - self.margin
        margins = np.outer(lead, np.where(np.arange(2) == self.positive, 1, -1))
        called = np.where(lead > 0, self.positive, 1 - self.positive)
        return replace(cases, predicted=called, margins=margins)


def predictive_values(found: float, cleared: float, prevalence: float) -> tuple[float, float]:
    """Of a positive and of a negative result, from the sensitivity and the specificity."""
    true_positive, true_negative = prevalence * found, (1 - prevalence) * cleared
    positives = true_positive + (1 - prevalence) * (1 - cleared)
    return (
        true_positive / positives if positives else np.nan,
        true_negative / (1 - positives) if positives < 1 else np.nan,
    )


def missed_in_draws(
    models: Sequence[Cases], copies: Ints, design: Design, positive: int, specificity: float
) -> Floats:
    """Classes × draws. Each draw's model has its cut picked on the specimens drawn, and is
    scored on the rest. `copies` is draws × tested specimens.
    """
    specimen, missed = design.take(models[0].row).specimen, np.empty((2, len(copies)))
    for draw, cases in enumerate(models):
        weights = copies[draw, specimen]
        called = cases.margins[:, positive] > _cut(cases, weights, positive, specificity)
        wrong = called != (cases.truth == positive)
        unseen = cases.members[weights == 0]
        with np.errstate(invalid="ignore"):
            missed[:, draw] = wrong[weights == 0] @ unseen / unseen.sum(axis=0)
    # Where a draw leaves none of a class out, that class's mean stands in.
    return np.where(np.isnan(missed), np.nanmean(missed, axis=1, keepdims=True), missed)


def _cut(cases: Cases, weights: Array, positive: int, specificity: float) -> float:
    """Halfway from the last negative that must be cleared to the next margin of any case."""
    margins, negative = cases.margins[:, positive], (cases.truth != positive) & (weights > 0)
    order = np.flatnonzero(negative)[np.argsort(margins[negative])]
    cleared = weights[order].cumsum()
    last = margins[order[np.searchsorted(cleared, specificity * cleared[-1] - 1e-9)]]
    above = margins[(margins > last) & (weights > 0)]
    return float((last + above.min()) / 2 if above.size else last)
