"""Which selector to use, as a finding and as a table."""

import numpy as np
import pandas as pd

from fsviz.analysis.selectors import Rating, Ratings, ratings
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import listing
from fsviz.metrics.intervals import Interval
from fsviz.views.finding import Action, Finding
from fsviz.views.words import capitalised, error_name, error_text, sentence, with_interval


def _names(analysis: Analysis, some: list[Rating]) -> str:
    return listing([analysis.selections.labels[rating.selector] for rating in some], 5)


def comparison_of(analysis: Analysis, view: View, rated: Ratings) -> str:
    """Which lead, and whether clearly."""
    steadiest, accurate, count = rated.steadiest, rated.most_accurate, len(rated.compared)

    def leaders(some: list[Rating], alone: str, together: str, none: str) -> str:
        if len(some) == count:
            return f"no selector {none} than another"
        return f"{_names(analysis, some)} {together if some[1:] else alone}"

    steady = leaders(
        steadiest, "is clearly the steadiest", "are the steadiest", "is clearly steadier"
    )
    right = leaders(accurate, "clearly predicts best", "predict best", "clearly predicts better")
    at = "" if rated.error_k == view.k else f" (at k = {rated.error_k})"
    return f"At k = {view.k}, on the same splits, {steady}; {right}{at}."


def _advice(analysis: Analysis, rated: Ratings) -> str:
    both = rated.best_at_both
    if not both:
        steady, accurate = ([selector] for selector in rated.front)
        errors = " against ".join(error_text(analysis, r.error.value) for r in rated.front[::-1])
        return (
            f"No clear winner: use {_names(analysis, steady)} to name regions that another lab "
            f"would find, and {_names(analysis, accurate)} to predict ({error_name(analysis)} "
            f"{errors})."
        )
    if not both[1:]:
        return f"Use {_names(analysis, both)}: it alone is among the best at both."
    others = f"{_names(analysis, both)} are among the best at both"
    if len(both) == len(rated.compared):
        others = "Any of them will do"
    return f"No clear winner. {others}; {_names(analysis, both[:1])} was steadiest here."


def selectors(analysis: Analysis, view: View, rated: Ratings) -> Finding:
    text = sentence(comparison_of(analysis, view, rated), _advice(analysis, rated))
    return Finding(text, Action.show("Compare the selectors", tab="trade_off"))


def selectors_table(analysis: Analysis, view: View) -> pd.DataFrame:
    rated = ratings(analysis, view)
    values = ["kuncheva", "forecast", "error"]
    ends = [f"{name}_{end}" for name in values for end in ("low", "high")]
    marks = ["scores_enough", "steadiest", "most_accurate"]
    rows = [
        (
            rating.selector,
            view.k,
            *(getattr(rating, name).value for name in values),
            *(getattr(getattr(rating, name), end) for name in values for end in ("low", "high")),
            rated.error_k,
            *(getattr(rating, mark) for mark in marks),
        )
        for rating in rated.every
    ]
    return pd.DataFrame(rows, columns=["selector", "k", *values, *ends, "error_k", *marks])


def readable_selectors(analysis: Analysis, rated: Ratings) -> pd.DataFrame:
    """A mark that every selector has says nothing, and is left out."""
    count, rows = len(rated.compared), {}
    for rating in rated.every:
        marks = {
            "steadiest": rating.steadiest and len(rated.steadiest) < count,
            "most accurate": rating.most_accurate and len(rated.most_accurate) < count,
        }
        among = " and ".join(name for name, given in marks.items() if given)
        cells = {
            "Kuncheva": _two_digits(rating.kuncheva),
            "With another study": _two_digits(rating.forecast),
            capitalised(error_name(analysis)): "–"
            if np.isnan(rating.error.value)
            else with_interval(rating.error, analysis.target.error_unit),
            "Among the": among if rating.scores_enough else "(it scores too few features)",
        }
        rows[analysis.selections.labels[rating.selector]] = cells
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("Selector")
    return table.loc[:, ~table.isin(["–", ""]).all()]


def _two_digits(interval: Interval) -> str:
    if np.isnan(interval.value):
        return "–"
    return f"{interval.value:z.2f} ({interval.low:z.2f} to {interval.high:z.2f})"
