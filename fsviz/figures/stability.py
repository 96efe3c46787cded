"""Stability against k: a panel for each measure."""

from typing import Any

import numpy as np

from fsviz.analysis.agreement import has_k
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.forecast import forecast_curves
from fsviz.figures.overlays import overlays
from fsviz.figures.theme import Figure, Trace
from fsviz.measures.catalogue import ADJUSTED


@cautioned
def stability_figure(analysis: Analysis, view: View) -> Figure:
    if not view.selectors or not view.measures:
        return theme.notice("Choose a selector and a measure above.")
    if view.curves == "forecast":
        return forecast_curves(analysis, view)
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
            "domain": _domain(column, columns, 0.06),
            "range": [-0.02, np.log10(analysis.stability.largest_k) + 0.03],
            **({"matches": "x"} if index else {}),
            **({} if has_k(analysis, view) else {"title": {"text": "Mean size of the subsets"}}),
        }
        layout[f"yaxis{axis}"] = {
            "anchor": f"x{axis}",
            "domain": _domain(rows - 1 - row, rows, 0.36 / rows),
            "range": [low - 0.03 * high, high * 1.03],
            "hoverformat": ".3f",
            "uirevision": name,
            "title": {"text": "Distance" if measure.distance else "Stability"},
        }
        if column and DECLARED[view.measures[index - 1]].distance == measure.distance:
            layout[f"yaxis{axis}"]["title"] = {"text": ""}  # its neighbour's says it
        title = f"<b>{measure.label}</b>"
        if measure.distance:
            title += " (low is stable)"
        inside = {"xref": f"x{axis} domain", "yref": f"y{axis} domain", "x": 0, "xanchor": "left"}
        layout["annotations"].append(
            inside | {"name": "panel", "text": title, "y": 1, "yanchor": "bottom"}
        )
        if lack := _lack(analysis, view, name):
            layout["annotations"].append(inside | {"name": "panel", "text": lack, "y": 0.5})
    seen = set()
    for trace in traces:
        trace["showlegend"] = trace.get("showlegend", True) and trace["name"] not in seen
        if trace["showlegend"]:
            seen.add(trace["name"])
    layout["annotations"].append(theme.holds("stability against k"))
    entries = sum(trace["showlegend"] for trace in traces)
    return theme.figure(
        traces,
        shapes=k_lines(analysis, view),
        hovermode="x unified",
        legend={"y": 1, "traceorder": "normal"},
        margin={"t": 20, "r": 172, "b": 40},
        meta=max(250 * rows, 50 + 19 * entries),
        **layout,
    )


def _lack(analysis: Analysis, view: View, measure: str) -> str:
    """Why a panel is empty, if it is."""
    stability = analysis.stability
    if not (able := stability.supporting(measure, view.selectors)):
        return f"It {DECLARED[measure].obstacle(stability.runs[view.selectors[0]])}."
    if all(np.isnan(stability.curve(n, measure, view.tolerance).values).all() for n in able):
        return "No value: even random lists match in full." if measure in ADJUSTED else "No value."
    return ""


def k_lines(analysis: Analysis, view: View) -> list[dict[str, Any]]:
    """All that moves with k."""
    if not has_k(analysis, view):
        return []
    panels = 1 if view.curves == "forecast" else len(view.measures)
    return [theme.k_line(view.k, _suffix(index)) for index in range(panels)]


def _panel(analysis: Analysis, view: View, measure: str) -> list[Trace]:
    traces = [trace for drawn in overlays(analysis, view, measure).values() for trace in drawn]
    styles = theme.styles(analysis.selections)
    for name in analysis.stability.supporting(measure, view.selectors):
        curve, style = analysis.stability.curve(name, measure, view.tolerance), styles[name]
        look: Trace = {
            "marker": {"symbol": style.marker, "size": 9},
            "legendrank": 1,
            "cliponaxis": False,
        }
        look["uid"] = style.uid(measure)
        line = theme.line(curve.ks, curve.values, style.label, style.colour, style.dash)
        traces.append(line | look)
    return traces


def _suffix(index: int) -> str:
    return str(index + 1) if index else ""


def _domain(place: int, count: int, gap: float) -> list[float]:
    size = (1 - gap * (count - 1)) / count
    return [place * (size + gap), min(1, place * (size + gap) + size)]
