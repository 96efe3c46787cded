"""Figures of merit with 95% intervals, which resample specimens."""

from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, Ints, column_blocks
from fsviz.design.design import Design
from fsviz.design.splits import draws
from fsviz.design.streams import Stream, generator
from fsviz.metrics.cases import Cases
from fsviz.metrics.catalogue import METRICS, Metric

DRAWS = 1000
FEWEST_TO_DRAW = 5  # specimens. With fewer, a bootstrap's interval is far too narrow
Z_95 = 1.959964


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float

    @classmethod
    def around(cls, value: float, drawn: Floats) -> "Interval":
        if not np.isfinite(value):
            return cls(np.nan, np.nan, np.nan)
        drawn = drawn[np.isfinite(drawn)]
        low, high = np.percentile(drawn, [2.5, 97.5]) if drawn.size else (np.nan, np.nan)
        return cls(float(value), float(min(low, value)), float(max(high, value)))

    def at_least(self, other: "Interval") -> "Interval":
        """As wide as that on each side. A bootstrap of no mistakes has no width."""
        if np.isnan(self.value + other.low):
            return self
        return Interval(self.value, min(self.low, other.low), max(self.high, other.high))

    def widened(self, specimens: int) -> "Interval":
        return self.at_least(wilson(self.value, specimens))


UNKNOWN = Interval(np.nan, np.nan, np.nan)


def wilson(share: float, specimens: int) -> Interval:
    if not specimens or np.isnan(share):
        return Interval(share, np.nan, np.nan)
    share, z2 = min(1, max(0, share)), Z_95**2 / specimens
    middle = (share + z2 / 2) / (1 + z2)
    half = np.sqrt(z2 * share * (1 - share) + z2**2 / 4) / (1 + z2)
    low, high = np.clip([middle - half, middle + half], 0, 1).round(12)
    return Interval(share, float(low), float(high))


def mean_of_shares(shares: Floats, specimens: Ints) -> Interval:
    """Of independent classes, from each one's own Wilson interval (Zou and Donner's MOVER)."""
    intervals = [wilson(share, count) for share, count in zip(shares, specimens, strict=True)]
    below = np.linalg.norm([one.value - one.low for one in intervals]) / len(intervals)
    above = np.linalg.norm([one.high - one.value for one in intervals]) / len(intervals)
    mean = float(np.mean(shares))
    return Interval(mean, max(0.0, mean - float(below)), min(1.0, mean + float(above)))


@dataclass(frozen=True)
class FigureOfMerit:
    metric: Metric
    label: int | None  # the class, for a metric of each class
    interval: Interval


def figures_of_merit(cases: Cases, design: Design, seed: int) -> list[FigureOfMerit]:
    """The overall ones first. Specimens that were never tested do not count."""
    tested = design.take(cases.row)
    drawn = draws(tested, DRAWS, generator(seed, Stream.INTERVALS))
    copies = np.vstack([np.ones(tested.count), drawn])
    found = []
    for metric in METRICS:
        if (metric.task == "regression") != design.quantity:
            continue
        with np.errstate(divide="ignore", invalid="ignore"):
            values = np.concatenate(
                [
                    metric.formula(cases, copies[block][:, tested.specimen])
                    for block in column_blocks(len(cases.row), len(copies))
                ]
            )
        for place, column in enumerate(values.reshape(len(copies), -1).T):
            interval = Interval.around(column[0], column[1:])
            label = place if metric.of_class else None
            if not design.quantity:
                interval = interval.at_least(_narrowest(metric, label, column[0], cases, tested))
            elif tested.count < FEWEST_TO_DRAW:
                interval = Interval(interval.value, np.nan, np.nan)
            found.append(FigureOfMerit(metric, label, interval))
    return found


def _narrowest(
    metric: Metric, label: int | None, value: float, cases: Cases, tested: Design
) -> Interval:
    """What the numbers of specimens allow. A figure over classes answers to the smallest."""
    labels = range(cases.classes)
    own = np.array([np.unique(tested.specimen[tested.y == label]).size for label in labels])
    others = np.array([np.unique(tested.specimen[tested.y != label]).size for label in labels])
    if metric.name == "balanced_error":
        confusion = cases.confusion
        missed = 1 - confusion.diagonal() / confusion.sum(axis=1).clip(1)
        return mean_of_shares(missed, own)
    if metric.name == "auc":  # its variance is at most a share's, on the smaller side
        smaller = np.minimum(own, others)
        return wilson(value, smaller[own > 0].min() if label is None else smaller[label])
    if label is None:
        return wilson(value, tested.count)
    return wilson(value, (own if metric.of_class == "own" else others)[label])


def leading(merits: list[FigureOfMerit]) -> FigureOfMerit:
    """The RMSE or the balanced error; or the plain error, where a class has no cases."""
    return merits[0] if np.isfinite(merits[0].interval.value) else merits[1]
