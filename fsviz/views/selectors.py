"""Which selector to use, as a finding and as a table."""

import numpy as np
import pandas as pd

from fsviz.analysis.selectors import Rating, Ratings, ratings
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import listing
from fsviz.metrics.intervals import Interval
from fsviz.views.finding import Action, Finding
from fsviz.views.words import (
    capitalised,
    error_name,
    error_text,
    sentence,
    specimen_word,
    with_interval,
)


def _names(analysis: Analysis, some: list[Rating]) -> str:
    return listing([analysis.selections.labels[rating.selector] for rating in some], 5)


def _lead(analysis: Analysis, rated: Ratings, unbeaten: list[Rating]) -> str:
    """Over whom the first of these leads clearly, by the shorter of the two lists."""
    level, beaten = unbeaten[1:], [rating for rating in rated.compared if rating not in unbeaten]
    if not level:
        return "and is clearly ahead of the rest"
    if not beaten:
        return "but is not clearly ahead of any other"
    if len(beaten) < len(level):
        return f"but is clearly ahead of only {_names(analysis, beaten)}"
    return f"but is not clearly ahead of {_names(analysis, level)}"


def comparison_of(analysis: Analysis, view: View, rated: Ratings) -> str:
    """Which lead, and whether clearly."""
    steadiest, accurate = rated.steadiest, rated.most_accurate
    at = "" if rated.error_k == view.k else f" (at k = {rated.error_k})"
    return (
        f"At k = {view.k}, {_names(analysis, steadiest[:1])} is the steadiest between separate "
        f"halves of the {specimen_word(analysis)}s, {_lead(analysis, rated, steadiest)}. "
        f"{_names(analysis, accurate[:1])} predicts best{at}, {_lead(analysis, rated, accurate)}."
    )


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
        return f"Use {_names(analysis, both)}: it alone is not clearly beaten at either."
    if len(both) == len(rated.compared):
        return "No clear winner: any of them will do."
    return f"No clear winner: {_names(analysis, both)} are not clearly beaten at either."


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
            "stability": rating.steadiest and len(rated.steadiest) < count,
            "error": rating.most_accurate and len(rated.most_accurate) < count,
        }
        among = " and ".join(name for name, given in marks.items() if given)
        cells = {
            "Kuncheva": _two_digits(rating.kuncheva),
            "With another study": _two_digits(rating.forecast),
            capitalised(error_name(analysis)): "–"
            if np.isnan(rating.error.value)
            else with_interval(rating.error, analysis.target.error_unit),
            "Not clearly beaten in": among
            if rating.scores_enough
            else "(it scores too few features)",
        }
        rows[analysis.selections.labels[rating.selector]] = cells
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("Selector")
    return table.loc[:, ~table.isin(["–", ""]).all()]


def _two_digits(interval: Interval) -> str:
    if np.isnan(interval.value):
        return "–"
    return f"{interval.value:z.2f} ({interval.low:z.2f} to {interval.high:z.2f})"
