"""Which bands survive from one study of some data to another."""

import pandas as pd

from fsviz.analysis.bands import Band, bands
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View


def compared_bands(analysis: Analysis, view: View, other: Analysis) -> tuple[pd.DataFrame, int]:
    """The bands of both, and the other's k: the same, as far as it has that many features."""
    common = [name for name in view.selectors if name in other.selections.runs]
    other_view = other.view(k=min(view.k, other.stability.largest_k), selectors=common or None)
    own, theirs = bands(analysis, view), bands(other, other_view)
    rows = []
    for band in own:
        twins = [twin for twin in theirs if _overlap(band, twin)]
        there = ", ".join(f"{twin.name} ({twin.share:.0%})" for twin in twins)
        rows.append(
            (f"{band.name} ({band.share:.0%})", there or "–", "in both" if twins else "only here")
        )
    rows += [
        ("–", f"{twin.name} ({twin.share:.0%})", "only there")
        for twin in theirs
        if not any(_overlap(band, twin) for band in own)
    ]
    columns = [_heading("Here", analysis), _heading("There", other), "Found"]
    return pd.DataFrame(rows, columns=columns), other_view.k


def _heading(place: str, analysis: Analysis) -> str:
    symbol = analysis.selections.features.symbol
    return f"{place}{f', in {symbol}' * bool(symbol)} (share of runs)"


def _overlap(a: Band, b: Band) -> bool:
    if a.span is None or b.span is None:
        return a.name == b.name
    return a.span[0] <= b.span[1] and b.span[0] <= a.span[1]
