"""Stability against k: a panel for each measure."""

from typing import Any

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.overlays import OVERLAYS
from fsviz.figures.theme import Figure, Trace


@cautioned
def stability_figure(analysis: Analysis, view: View) -> Figure:
    if not view.selectors or not view.measures:
        return theme.notice("Choose a selector and a measure above.")
    traces: list[Trace] = []
    layout: dict[str, Any] = {"annotations": []}
    columns = min(2, len(view.measures))
    rows = -(-len(view.measures) // columns)
    for index, name in enumerate(view.measures):
        measure, axis = analysis.stability.measure(name, view.tolerance), _suffix(index)
        panel = _panel(analysis, view, name)
        traces += [trace | {"xaxis": f"x{axis}", "yaxis": f"y{axis}"} for trace in panel]
        row, column = divmod(index, columns)
        values = np.concatenate([[0.0, 1.0], *(trace["y"] for trace in panel)])
        low, high = max(-1, np.nanmin(values)), np.nanmax(values)
        layout[f"xaxis{axis}"] = theme.k_axis(analysis.stability.largest_k) | {
            "anchor": f"y{axis}",
            "domain": _domain(column, columns, 0.09),
            "range": [-0.02, np.log10(analysis.stability.largest_k) + 0.03],
            **({"matches": "x"} if index else {}),
            **({"title": None} if index + columns < len(view.measures) else {}),
        }
        layout[f"yaxis{axis}"] = {
            "anchor": f"x{axis}",
            "domain": _domain(rows - 1 - row, rows, 0.32 / rows),
            "range": [low - 0.03 * high, high * 1.03],
            "hoverformat": ".3f",
            "uirevision": name,
            "title": {"text": "Distance" if measure.distance else "" if column else "Stability"},
        }
        title = f"<b>{measure.label}</b>" + (" (distance: low is stable)" * measure.distance)
        if not panel:
            title += f"<br>{measure.obstacle(analysis.selections.runs[view.selectors[0]])}"
        layout["annotations"].append(
            {"text": title, "xref": f"x{axis} domain", "yref": f"y{axis} domain", "x": 0, "y": 1}
            | {"xanchor": "left", "yanchor": "bottom" if panel else "top"}
        )
    seen = set()
    for trace in traces:
        trace["showlegend"] = trace.get("showlegend", True) and trace["name"] not in seen
        seen.add(trace["name"])
    return theme.figure(
        traces,
        shapes=k_lines(view),
        hovermode="x unified",
        legend=theme.LEGEND_BELOW,
        legend2=theme.LEGEND_BELOW
        | {"y": 1, "yanchor": "top", "font": {"size": 11}, "itemclick": False},
        margin={"t": 50, "b": 80},
        meta=130 + 290 * rows if rows > 1 else 390,
        **layout,
    )


def k_lines(view: View) -> list[dict[str, Any]]:
    """All that moves with k."""
    return [theme.k_line(view.k, _suffix(index)) for index in range(len(view.measures))]


def _panel(analysis: Analysis, view: View, measure: str) -> list[Trace]:
    stability, styles = analysis.stability, theme.styles(analysis.selections)
    selectors = stability.supporting(measure, view.selectors)
    traces = []
    for name in selectors:
        style, curve = styles[name], stability.curve(name, measure, view.tolerance)
        marker = {"marker": {"symbol": style.marker, "size": 9}}
        traces.append(
            theme.line(curve.ks, curve.values, style.label, style.colour, style.dash) | marker
        )
    twins = dict.fromkeys(stability.twin[name] for name in selectors)
    for twin in twins:
        label = "Random" if len(twins) == 1 else f"Random, {len(stability.runs[twin])} runs"
        curve = stability.random_curve(twin, measure, view.tolerance)
        traces.append(theme.line(curve.ks, curve.values, label, theme.MUTED, "1px,3px"))
    behind = [
        trace
        for name, draw in OVERLAYS.items()
        if name in view.overlays and selectors
        for trace in draw(analysis, measure, view.tolerance, selectors)
    ]
    return behind + traces


def _suffix(index: int) -> str:
    return str(index + 1) if index else ""


def _domain(place: int, count: int, gap: float) -> list[float]:
    size = (1 - gap * (count - 1)) / count
    return [place * (size + gap), min(1, place * (size + gap) + size)]
