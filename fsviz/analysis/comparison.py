"""Which bands survive from one study of some data to another."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsviz.analysis.bands import Band, bands
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import caution, list_name
from fsviz.data import Features, Mask, listing


@dataclass(frozen=True, eq=False)
class Comparison:
    table: pd.DataFrame
    what: str  # is compared, in a sentence or two


def compared_bands(analysis: Analysis, view: View, other: Analysis, name: str) -> Comparison:
    """The other study is taken at the same k, with all its selectors but those hidden here."""
    hidden = analysis.selections.runs.keys() - view.selectors
    shown = [selector for selector in other.selections.runs if selector not in hidden]
    other_view = other.view(k=min(view.k, other.stability.largest_k), selectors=shown or None)
    own, theirs = bands(analysis, view), bands(other, other_view)
    here, there = analysis.selections.features, other.selections.features
    meets = _meetings(own, here, theirs, there)
    rows = []
    for band, met in zip(own, meets, strict=True):
        twins = ", ".join(_told(theirs[i]) for i in np.flatnonzero(met))
        found = "in both" if twins else "only here" + _unseen(band, there, "there")
        rows.append((_told(band), twins or "–", found))
    rows += [
        ("–", _told(twin), "only there" + _unseen(twin, here, "here"))
        for twin, met in zip(theirs, meets.T, strict=True)
        if not met.any()
    ]
    columns = [_heading("Here", here), _heading("There", there), "Found"]
    what = f"Here: {_source(analysis, view)}. There, in {name}: {_source(other, other_view)}."
    what += " Bands match where they overlap on the axis." * (here.axis is not None)
    if caution(other):
        what += f" There, {caution(other)[0].lower()}{caution(other)[1:]}"
    return Comparison(pd.DataFrame(rows, columns=columns), what)


def _told(band: Band) -> str:
    return f"{band.name} ({band.share:.0%}{', confirmed' * band.confirmed})"


def _source(analysis: Analysis, view: View) -> str:
    labels = listing([analysis.selections.labels[name] for name in view.selectors], 20)
    return f"{list_name(analysis, view)} of {analysis.selections.features.describe()}, by {labels}"


def _heading(place: str, features: Features) -> str:
    return f"{place}{f', in {features.symbol}' * bool(features.symbol)} (share of runs)"


def _half_step(features: Features) -> float:
    """A point stands for the axis halfway to its neighbours, which after binning is far."""
    assert features.axis is not None
    return float(np.median(np.diff(np.unique(features.axis)))) / 2 * (1 - 1e-3)


def _meetings(own: list[Band], here: Features, theirs: list[Band], there: Features) -> Mask:
    if here.axis is None or there.axis is None:
        found = [a.name == b.name for a in own for b in theirs]
        return np.array(found, bool).reshape(len(own), len(theirs))
    a, b = (np.reshape(np.array([band.span for band in each]), (-1, 2)) for each in (own, theirs))
    reach = _half_step(here) + _half_step(there)
    return np.asarray((a[:, :1] < b[:, 1] + reach) & (b[:, 0] < a[:, 1:] + reach))


def _unseen(band: Band, features: Features, place: str) -> str:
    """A study cannot find what was cut from it."""
    if band.span is None or features.axis is None:
        seen = band.name in features.names
    else:
        away = np.maximum(band.span[0] - features.axis, features.axis - band.span[1])
        seen = away.min() <= 2 * _half_step(features)
    return "" if seen else f" (not studied {place})"
