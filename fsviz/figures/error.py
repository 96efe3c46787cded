"""Error against k, and stability against error."""

from typing import Any

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.trade_off import trade_off
from fsviz.analysis.view import View
from fsviz.data import Floats
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.theme import Figure, Trace
from fsviz.validation.choice import tested_lists
from fsviz.views.words import capitalised, error_name, error_text

NEAR = 0.25  # of the curves' range: how far the axis stretches for a reference


def error_axis(analysis: Analysis, view: View, values: Floats) -> dict[str, Any]:
    name, (low, high) = error_name(analysis, view.error), theme.padded(values, 0.08)
    fitted = {"range": [max(0, low), high]}
    if not analysis.target.classes:
        title = f"{name} of {theme.label(analysis.target.name)}"
        return fitted | {"title": {"text": title}, "hoverformat": ",.3r"}
    return fitted | {
        "title": {"text": capitalised(name)},
        "tickformat": ".1~%",
        "hoverformat": ".1%",
    }


@cautioned
def error_figure(analysis: Analysis, view: View) -> Figure:
    """The axis fits the curves. A reference that is far above them is given in words."""
    errors, styles = analysis.errors, theme.styles(analysis.selections)
    bands, lines = [], []
    for name in view.selectors:
        curve, spread = errors.curve(name, view.error), errors.standard_error(name, view.error)
        style, ks = styles[name], errors.ks
        if analysis.selections.runs[name].unordered:  # at the sizes that its sets have
            tested = tested_lists(name, analysis.selections.runs[name], ks)
            places, ks = [each.place for each in tested], np.array([each.k for each in tested])
            curve, spread = curve[places], spread[places]
        bands.append(
            theme.band(ks, np.maximum(curve - spread, 0), curve + spread, style.colour, 0.08)
        )
        marker = {"symbol": style.marker, "size": 5}
        lines.append(
            theme.line(ks, curve, style.label, style.colour, style.dash)
            | {"mode": "lines+markers", "marker": marker, "cliponaxis": False}
        )

    def level(value: float, label: str, colour: str, dash: str) -> Trace:
        flat = theme.line(errors.ks, np.full(len(errors.ks), value), label, colour, dash)
        return flat | {"line": flat["line"] | {"width": 1.2}}

    whole = errors.curve(next(iter(errors.losses)), view.error)[-1]
    lines.append(level(whole, "All features", theme.INK, "6px,4px"))
    values = np.concatenate([trace["y"] for trace in (*bands, *lines)])
    guess = errors.trivial_level(view.error)
    near = np.nanmax(values) + NEAR * (np.nanmax(values) - np.nanmin(values))
    words = f"Guessing: {error_text(analysis, guess)}"
    if guess <= near:
        lines.append(level(guess, "Guessing", theme.MUTED, "1px,3px"))
        values = np.r_[values, guess]
    return theme.figure(
        [*bands, *lines],
        xaxis=theme.k_axis(int(errors.ks[-1])),
        yaxis=error_axis(analysis, view, values),
        shapes=[theme.k_line(view.k)],
        annotations=[theme.caption(words), theme.holds("error against k")],
        hovermode="x unified",
        legend=theme.LEGEND_BELOW,
        uirevision=f"error {view.error} {view.selectors}",
    )


@cautioned
def trade_off_figure(analysis: Analysis, view: View) -> Figure:
    choices, styles = trade_off(analysis, view), theme.styles(analysis.selections)
    choices = [(choice, best and not analysis.verdict.withholds) for choice, best in choices]
    front = sorted({(choice.stability, choice.error) for choice, best in choices if best})
    x, y = np.array(front).reshape(-1, 2).T
    line = theme.line(x, y, "Pareto front", theme.RULE, "solid") | {"hoverinfo": "skip"}
    traces = [line] if len(front) > 1 else []
    for choice, best in choices:
        style = styles[choice.selector]
        about = f"Kuncheva {choice.stability:.2f}, {error_text(analysis, choice.error)}"
        ring = {"color": theme.INK, "width": 2 if best else 0}
        traces.append(
            {"type": "scatter", "mode": "markers", "x": [choice.stability], "y": [choice.error]}
            | {"name": f"{style.label} (on the front)" if best else style.label}
            | {"text": [f"{style.label}: {about}"]}
            | {"marker": {"symbol": style.marker, "color": style.colour, "size": 14, "line": ring}}
            | {"hoverinfo": "text", "cliponaxis": False}
        )
    x, y = np.array([(choice.stability, choice.error) for choice, _ in choices]).T
    k = choices[0][0].k
    title = "Agreement with another study" if analysis.halves else "Kuncheva stability"
    return theme.figure(
        traces,
        xaxis={"title": {"text": f"{title} at k = {k}"}, "range": theme.padded(x, 0.08)},
        yaxis=error_axis(analysis, view, y),
        annotations=[theme.holds(f"stability against error, k = {k}")],
        legend=theme.LEGEND_BELOW,
        uirevision=f"trade-off {view.error} {view.selectors} {k}",
    )
