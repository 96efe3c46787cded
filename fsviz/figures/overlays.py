"""What is drawn behind the stability curves, to tell how far they can be trusted."""

from typing import Any

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.figures import theme
from fsviz.figures.theme import Trace

FEW = 2  # more bands than this, one over another, cannot be told apart


def _key(label: str, **look: Any) -> Trace:
    nowhere = np.full(2, np.nan)
    return theme.line(nowhere, nowhere, label, "", "") | {"line": look, "legend": "legend2"}


def _shuffled(
    analysis: Analysis, measure: str, delta: float, selectors: tuple[str, ...]
) -> list[Trace]:
    """Each selector's mean with shuffled labels, in a band."""
    found = {name: each for name in selectors if (each := analysis.shuffled(name, measure, delta))}
    if not found:
        return []
    styles = theme.styles(analysis.selections)
    few, traces = len(found) <= FEW, []
    for grid in dict.fromkeys(ks.tobytes() for ks, _ in found.values()):  # subsets have their own
        alike = [(ks, curves) for ks, curves in found.values() if ks.tobytes() == grid]
        means = np.array([curves.mean(axis=0) for _, curves in alike])
        for span in [curves for _, curves in alike] if few else [means]:
            low, high = span.min(axis=0), span.max(axis=0)
            traces.append(theme.band(alike[0][0], low, high, theme.MUTED, 0.11))
    for name, (ks, curves) in found.items():
        faint = {"color": theme.translucent(styles[name].colour, 0.45), "width": 0.8}
        quiet = {"line": faint, "marker": {"color": faint["color"]}, "showlegend": False}
        traces.append(
            theme.line(ks, curves.mean(axis=0), "", "", "") | quiet | {"hoverinfo": "skip"}
        )
    label = f"Shuffled labels ({'full range' if few else 'mean of each selector'})"
    return [*traces, _key(label, color=theme.translucent(theme.MUTED, 0.15), width=10)]


def _precision(
    analysis: Analysis, measure: str, delta: float, selectors: tuple[str, ...]
) -> list[Trace]:
    styles, traces = theme.styles(analysis.selections), []
    for name in selectors if measure == "kuncheva" else ():
        curve, margin = analysis.stability.curve(name, measure), analysis.stability.margins(name)
        low, high = curve.values - margin, np.minimum(curve.values + margin, 1)
        if len(curve.ks) > 1:
            traces.append(theme.band(curve.ks, low, high, styles[name].colour, 0.13))
    tint = theme.translucent(theme.COLOURS[0], 0.2)
    return traces and [*traces, _key("95% resampling precision", color=tint, width=7)]


def _ties(
    analysis: Analysis, measure: str, delta: float, selectors: tuple[str, ...]
) -> list[Trace]:
    """Bars under the axis, where most runs have to cut between equal scores."""
    if analysis.stability.measure(measure, delta).needs == "full":
        return []
    styles, traces = theme.styles(analysis.selections), []
    for row, name in enumerate(selectors):
        tied, ks = (
            analysis.stability.cut_in_tie(name),
            analysis.stability.curve(name, measure, delta).ks,
        )
        if not tied.any() or len(tied) != len(ks):
            continue
        starts, ends = np.flatnonzero(np.diff(np.r_[False, tied, False])).reshape(-1, 2).T
        x = np.column_stack([ks[starts] - 0.3, ks[ends - 1] + 0.3, starts * np.nan]).ravel()
        bar = theme.line(x, np.full(len(x), -0.035 - 0.014 * row), "", styles[name].colour, "solid")
        traces.append(bar | {"showlegend": False, "hoverinfo": "skip"})
    return traces and [*traces, _key("Below 0: k cuts a tie", color=theme.RULE, width=2)]


OVERLAYS = {"shuffled": _shuffled, "precision": _precision, "ties": _ties}
