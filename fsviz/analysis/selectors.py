"""The paper's question: which selectors are steady, which predict well, and is that clear?"""

from dataclasses import dataclass

import numpy as np

from fsviz.analysis.agreement import comparable
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.metrics.intervals import UNKNOWN, Interval


@dataclass(frozen=True)
class Rating:
    selector: str
    kuncheva: Interval  # between its runs, with the precision of resampling
    forecast: Interval  # between two studies
    error: Interval  # uncorrected
    scores_enough: bool  # to fill a list of k; otherwise it is compared with no other
    steadiest: bool  # no other is clearly steadier
    most_accurate: bool  # no other clearly predicts better

    @property
    def stability(self) -> Interval:
        return self.kuncheva if np.isnan(self.forecast.value) else self.forecast


@dataclass(frozen=True)
class Ratings:
    every: list[Rating]
    error_k: int | None  # the tested length that is nearest to k
    judged: bool  # on separate halves and on paired predictions

    @property
    def compared(self) -> list[Rating]:
        return [rating for rating in self.every if rating.scores_enough]

    @property
    def steadiest(self) -> list[Rating]:
        return sorted((r for r in self.every if r.steadiest), key=lambda r: -r.stability.value)

    @property
    def most_accurate(self) -> list[Rating]:
        return sorted((r for r in self.every if r.most_accurate), key=lambda r: r.error.value)

    @property
    def best_at_both(self) -> list[Rating]:
        """Since they predict alike, the steadiest comes first."""
        return [rating for rating in self.steadiest if rating.most_accurate]

    @property
    def front(self) -> list[Rating]:
        """Only where stability clearly costs accuracy: the ends of that trade."""
        if not self.judged or self.best_at_both:
            return []
        return [
            min(self.steadiest, key=lambda rating: rating.error.value),
            max(self.most_accurate, key=lambda rating: rating.stability.value),
        ]


def ratings(analysis: Analysis, view: View) -> Ratings:
    errors, halves, able = analysis.results.errors, analysis.halves, comparable(analysis, view)
    place = errors.nearest(view.k) if errors else 0
    names = analysis.stability.supporting("kuncheva", view.selectors)
    found, accurate = dict.fromkeys(names, UNKNOWN), list[str]()
    if analysis.results.choice:
        found = {name: analysis.models.list_error(name, place) for name in names}
        accurate = analysis.models.most_accurate(able, place) if able else []
    elif errors:
        found = {n: Interval(errors.curve(n, "balanced")[place], np.nan, np.nan) for n in names}
    steadiest = halves.steadiest(able, view.k) if halves and able else []
    judged = bool(steadiest and accurate) and not analysis.verdict.withholds
    every = [
        Rating(
            selector=name,
            kuncheva=_kuncheva(analysis, name, view.k),
            forecast=Interval(*halves.forecast(name, view.k).at().tolist()) if halves else UNKNOWN,
            error=found[name],
            scores_enough=name in able,
            steadiest=judged and name in steadiest,
            most_accurate=judged and name in accurate,
        )
        for name in names
    ]
    return Ratings(every, int(errors.ks[place]) if errors else None, judged)


def _kuncheva(analysis: Analysis, selector: str, k: int) -> Interval:
    value = analysis.stability.value(selector, "kuncheva", k)
    curve = analysis.stability.curve(selector, "kuncheva")
    margin = float(np.interp(k, curve.ks, analysis.stability.margins(selector)))
    return Interval(value, value - margin, min(1, value + margin))
