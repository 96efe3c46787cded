"""What is drawn behind the stability curves, to tell how far they can be trusted."""

from typing import Any

import numpy as np
from scipy.special import stdtrit

from fsviz.analysis.study import Analysis
from fsviz.data import Floats
from fsviz.figures import theme
from fsviz.figures.theme import Trace

DOTS = "1px,2px"


def _key(label: str, **look: Any) -> Trace:
    nowhere = np.full(2, np.nan)
    return theme.line(nowhere, nowhere, label, "", "") | {"line": look, "legend": "legend2"}


def _range_of_another(curves: Floats) -> tuple[Floats, Floats]:
    """The 95% prediction interval: the range of a few shuffles would be far too narrow."""
    count, mean = len(curves), curves.mean(axis=0)
    if count < 3:
        return curves.min(axis=0), curves.max(axis=0)
    half = stdtrit(count - 1, 0.975) * curves.std(axis=0, ddof=1) * np.sqrt(1 + 1 / count)
    return mean - half, mean + half


def _separate(
    analysis: Analysis, measure: str, delta: float, selectors: tuple[str, ...]
) -> list[Trace]:
    styles, traces = theme.styles(analysis.selections), []
    for name in selectors if measure == "kuncheva" else ():
        if (values := analysis.separate(name, measure)) is not None:
            style, ks = styles[name], analysis.stability.curve(name, measure).ks
            dots = theme.line(ks, values, f"{style.label}, separate halves", style.colour, DOTS)
            marker = {"symbol": f"{style.marker}-open", "color": style.colour, "size": 9}
            thin = dots["line"] | {"width": 1.2}
            traces.append(dots | {"line": thin, "marker": marker, "showlegend": False})
    return traces and [*traces, _key("Separate halves", color=theme.INK, width=1.2, dash=DOTS)]


def _shuffled(
    analysis: Analysis, measure: str, delta: float, selectors: tuple[str, ...]
) -> list[Trace]:
    """Each selector's mean with shuffled labels, in the range that noise would mostly keep to."""
    found = {name: each for name in selectors if (each := analysis.shuffled(name, measure, delta))}
    if not found:
        return []
    styles, traces = theme.styles(analysis.selections), []
    limits = analysis.stability.measure(measure, delta).range
    for grid in dict.fromkeys(ks.tobytes() for ks, _ in found.values()):  # subsets have their own
        alike = [(ks, curves) for ks, curves in found.values() if ks.tobytes() == grid]
        ends = np.clip([end for _, curves in alike for end in _range_of_another(curves)], *limits)
        low = np.maximum(ends.min(axis=0), min(0, *(curves.min() for _, curves in alike)))
        traces.append(theme.band(alike[0][0], low, ends.max(axis=0), theme.MUTED, 0.11))
    for name, (ks, curves) in found.items():
        faint = {"color": theme.translucent(styles[name].colour, 0.45), "width": 0.8}
        quiet = {"line": faint, "marker": {"color": faint["color"]}, "showlegend": False}
        traces.append(
            theme.line(ks, curves.mean(axis=0), "", "", "") | quiet | {"hoverinfo": "skip"}
        )
    label = "Shuffled labels (means and spread)"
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


OVERLAYS = {"shuffled": _shuffled, "separate": _separate, "precision": _precision, "ties": _ties}
