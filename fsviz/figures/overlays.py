"""What is drawn behind the stability curves, to tell how far they can be trusted."""

from dataclasses import dataclass

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.theme import Trace

DOTS = "2px,3px"
FAINT = 0.5  # the opacity of the curves with shuffled labels


@dataclass(frozen=True)
class Panel:
    """One measure's curves."""

    analysis: Analysis
    measure: str
    delta: float
    selectors: tuple[str, ...]
    own_references: bool  # one for each selector, and not one for all


def _separate(panel: Panel) -> list[Trace]:
    analysis, styles = panel.analysis, theme.styles(panel.analysis.selections)
    curves = {
        name: (analysis.stability.curve(name, panel.measure).ks, values)
        for name in panel.selectors
        if panel.measure == "kuncheva"
        and analysis.halves
        and (values := analysis.halves.curve(name, panel.measure)) is not None
    }
    if not curves:
        return []
    look = {"color": theme.INK, "width": 2, "dash": DOTS}
    if not panel.own_references:  # subsets by size have their own k, so they have no part in it
        ks = max((ks for ks, _ in curves.values()), key=len)
        alike = [values for own, values in curves.values() if np.array_equal(own, ks)]
        label = "Separate halves (mean)" if len(alike) > 1 else "Separate halves"
        if len(alike) < len(curves):
            label = f"Separate halves (mean of {len(alike)})"
        mean = theme.line(ks, np.mean(alike, axis=0), label, "", "")
        return [mean | {"line": look, "marker": {"symbol": "circle-open", "color": theme.INK}}]
    traces = []
    for name, (ks, values) in curves.items():
        style = styles[name]
        dots = theme.line(ks, values, f"{style.label}, separate halves", "", "")
        marker = {"symbol": f"{style.marker}-open", "color": style.colour, "size": 9}
        own = {
            "line": look | {"color": style.colour, "width": 1.2},
            "marker": marker,
            "showlegend": False,
            "uid": style.uid(f"separate_{panel.measure}"),
        }
        traces.append(dots | own)
    return [*traces, theme.key("Separate halves", **look)]


def _shuffled(panel: Panel) -> list[Trace]:
    styles, traces = theme.styles(panel.analysis.selections), []
    for name in panel.selectors:
        if found := panel.analysis.shuffled.curve(name, panel.measure, panel.delta):
            colour = theme.translucent(styles[name].colour, FAINT)
            mean = theme.line(*found, f"{styles[name].label}, shuffled", colour, "solid")
            thin = {"line": {"color": colour, "width": 0.9}, "marker": {"color": colour}}
            traces.append(mean | thin | {"showlegend": False, "hoverinfo": "skip"})
            traces[-1]["uid"] = styles[name].uid(f"shuffled_{panel.measure}")
    key = theme.key("Shuffled labels", color=theme.translucent(theme.INK, FAINT), width=0.9)
    return traces and [*traces, key]


def _precision(panel: Panel) -> list[Trace]:
    stability, styles, traces = (
        panel.analysis.stability,
        theme.styles(panel.analysis.selections),
        [],
    )
    for name in panel.selectors if panel.measure == "kuncheva" else ():
        curve, margin = stability.curve(name, panel.measure), stability.margins(name)
        low, high = curve.values - margin, np.minimum(curve.values + margin, 1)
        if len(curve.ks) > 1:
            traces.append(theme.band(curve.ks, low, high, styles[name].colour, 0.13))
    tint = theme.translucent(theme.COLOURS[0], 0.2)
    return traces and [*traces, theme.key("95% precision", color=tint, width=7)]


def _ties(panel: Panel) -> list[Trace]:
    """Bars under the axis, where most runs have to cut between equal scores."""
    stability, styles, traces = (
        panel.analysis.stability,
        theme.styles(panel.analysis.selections),
        [],
    )
    if stability.measure(panel.measure, panel.delta).needs == "full":
        return []
    for row, name in enumerate(panel.selectors):
        tied, ks = stability.cut_in_tie(name), stability.curve(name, panel.measure, panel.delta).ks
        if not tied.any() or len(tied) != len(ks):
            continue
        starts, ends = np.flatnonzero(np.diff(np.r_[False, tied, False])).reshape(-1, 2).T
        x = np.column_stack([ks[starts] - 0.3, ks[ends - 1] + 0.3, starts * np.nan]).ravel()
        bar = theme.line(x, np.full(len(x), -0.035 - 0.014 * row), "", styles[name].colour, "solid")
        traces.append(bar | {"showlegend": False, "hoverinfo": "skip"})
    return traces and [*traces, theme.key("Below 0: k cuts a tie", color=theme.RULE, width=2)]


def _random(panel: Panel) -> list[Trace]:
    stability, traces = panel.analysis.stability, []
    for twin in dict.fromkeys(stability.twin[name] for name in panel.selectors):
        curve = stability.random_curve(twin, panel.measure, panel.delta)
        traces.append(theme.line(curve.ks, curve.values, "Random", theme.RULE, "4px,4px"))
    return traces


_OVERLAYS = {"shuffled": _shuffled, "separate": _separate, "precision": _precision, "ties": _ties}


def overlays(analysis: Analysis, view: View, measure: str) -> dict[str, list[Trace]]:
    """Those that are drawn. A random selector is shown unless two other references are."""
    selectors = analysis.stability.supporting(measure, view.selectors)
    panel = Panel(analysis, measure, view.tolerance, selectors, "each" in view.overlays)
    drawn = {name: draw(panel) for name, draw in _OVERLAYS.items() if name in view.overlays}
    if not (drawn.get("shuffled") and drawn.get("separate")):
        drawn["random"] = _random(panel)
    return {name: traces for name, traces in drawn.items() if traces}
