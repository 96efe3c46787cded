"""The agreement to expect with another study: against k, and against the number of samples."""

import numpy as np

from fsviz.analysis.agreement import comparable
from fsviz.analysis.findings import FARTHEST, steadiest
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.error import error_axis
from fsviz.figures.theme import Figure, Trace
from fsviz.views.words import specimen_word

AGREEMENT = {
    "range": [-0.02, 1.02],
    "tickformat": ".0%",
    "title": {"text": "Agreement beyond luck"},
}


def forecast_curves(analysis: Analysis, view: View) -> Figure:
    halves, styles = analysis.halves, theme.styles(analysis.selections)
    assert halves
    largest, traces = analysis.stability.largest_k, []
    for name in analysis.stability.supporting("kuncheva", view.selectors):
        style, (ks, forecasts) = styles[name], halves.forecast_curve(name)
        value, low, high = forecasts.T
        if len(view.selectors) == 1:
            traces.append(theme.band(ks, low, high, style.colour, 0.15))
        traces.append(
            theme.line(ks, value, style.label, style.colour, style.dash)
            | {"marker": {"symbol": style.marker, "size": 9}, "showlegend": True}
            | {"text": [f"{a:.0%} to {b:.0%}" for a, b in zip(low, high, strict=True)]}
            | {"hovertemplate": "%{y:.0%} (%{text})", "uid": style.uid("forecast")}
        )
    return theme.figure(
        traces,
        xaxis=theme.k_axis(largest) | {"range": [-0.02, np.log10(largest) + 0.03]},
        yaxis=AGREEMENT | {"uirevision": "forecast"},
        shapes=[theme.k_line(view.k)],
        annotations=[theme.holds("agreement with another study")],
        hovermode="x unified",
        legend={"y": 1, "traceorder": "normal"},
        margin={"t": 22, "r": 172},
        meta=max(250, 50 + 19 * len(traces)),
    )


@cautioned
def forecast_figure(analysis: Analysis, view: View) -> Figure:
    halves, styles = analysis.halves, theme.styles(analysis.selections)
    assert halves
    count, word = analysis.results.design.count, specimen_word(analysis)
    times, leader = np.linspace(0.5, FARTHEST, 29), steadiest(analysis, view)[0]
    _, low, high = halves.forecast(leader, view.k).at(times).T
    traces = [theme.band(times * count, low, high, styles[leader].colour, 0.12)]
    for name in comparable(analysis, view):
        style, value = styles[name], halves.forecast(name, view.k).at(times)[:, 0]
        traces.append(theme.line(times * count, value, style.label, style.colour, style.dash))
    ends = times[[0, -1]] * count
    wanted = theme.line(
        ends, np.full(2, view.agreement), "Agreement wanted", theme.MUTED, "1px,3px"
    )
    here = theme.k_line(count)
    here["label"] |= {"text": "This study", "textposition": "end", "yanchor": "top"}
    title = f"At k = {view.k}. Shaded: the range for {styles[leader].label}"
    layout: Figure = {
        "xaxis": {"title": {"text": f"{word.capitalize()}s in each study"}, "hoverformat": ".0f"},
        "yaxis": AGREEMENT | {"hoverformat": ".0%"},
    }
    if measured := _measured_errors(analysis, view):
        shares, errors = measured[0]["x"], np.concatenate([trace["y"] for trace in measured])
        layout["xaxis"] |= {"domain": [0, 0.56]}
        layout["yaxis2"] = error_axis(analysis, view, errors) | {"anchor": "x2"}
        layout["xaxis2"] = {
            "domain": [0.7, 1],
            "anchor": "y2",
            "tickvals": shares,
            "tickformat": ".0%",
            "title": {"text": f"Share of the {word}s"},
            "range": [0.15, 1.1],
        }
    return theme.figure(
        [*traces, wanted | {"hoverinfo": "skip"}, *measured],
        shapes=[here],
        annotations=[theme.caption(title), theme.holds(f"how many samples, k = {view.k}")],
        hovermode="x unified",
        legend=theme.LEGEND_BELOW,
        uirevision=repr((view.k, view.selectors, view.error)),
        **layout,
    )


def _measured_errors(analysis: Analysis, view: View) -> list[Trace]:
    """Of each selector at the tested k nearest to the view's, and of all features."""
    if not (learning := analysis.results.learning):
        return []
    measured = {0.5: learning.half, 1.0: analysis.errors}
    if learning.quarter:
        measured = {0.25: learning.quarter} | measured
    styles, names = theme.styles(analysis.selections), comparable(analysis, view)

    def curve(name: str, place: int, label: str, colour: str, dash: str) -> Trace:
        errors = np.array([found.curve(name, view.error)[place] for found in measured.values()])
        line = theme.line(np.array(list(measured)), errors, label, colour, dash)
        return line | {"xaxis": "x2", "yaxis": "y2", "mode": "lines+markers", "cliponaxis": False}

    place = analysis.errors.nearest(view.k)
    lists = [
        curve(name, place, style.label, style.colour, style.dash) | {"showlegend": False}
        for name, style in styles.items()
        if name in names
    ]
    return [*lists, curve(names[0], -1, "All features", theme.INK, "6px,4px")]
