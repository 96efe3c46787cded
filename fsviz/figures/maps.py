"""The MDS map, in two or three dimensions."""

from dataclasses import replace
from typing import Any

import numpy as np

from fsviz.analysis.agreement import has_k
from fsviz.analysis.maps import HIGH_STRESS, Map
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import InputError, written
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.theme import Figure, Trace
from fsviz.measures.catalogue import ADJUSTED

HEADROOM = 20  # px, for the caption
REACH = 0.65  # of the clouds' extent: how far from their middle a distant random point is drawn
FAR = 1.5  # times that, from which on it is distant
_RANDOM = theme.Style("Random", theme.INK, "dot", "circle-x-open", "x", "")


@cautioned
def map_figure(analysis: Analysis, view: View) -> Figure:
    if not view.selectors:
        return theme.notice("Choose a selector above.")
    try:
        drawn = analysis.maps.of(view)
    except InputError as error:
        return theme.notice(str(error))
    measure, styles = (
        analysis.stability.measure(view.map_measure, view.tolerance),
        theme.styles(analysis.selections),
    )
    drawn, times = _with_random_in_reach(drawn)
    traces, values = [], []
    for name in dict.fromkeys(name for name, _ in drawn.points):
        trace = _points(drawn, name, _RANDOM if name is None else styles[name], view)
        if name is not None:
            values.append(analysis.stability.value(name, view.map_measure, view.k, view.tolerance))
            trace["name"] += "  –" if np.isnan(values[-1]) else f"  {values[-1]:z.2f}"
            # Users' names stay out of the figure's data: a point carries two numbers.
            index = list(analysis.selections.runs).index(name)
            trace["customdata"] = [[index, run] for owner, run in drawn.points if owner == name]
            trace["uid"] = styles[name].uid("runs")
        traces.append(trace)
    if view.map_measure in ADJUSTED and np.isnan(values).all():
        return theme.notice("No map: here even random lists match in full.")
    picked = [point in view.focus for point in drawn.points]
    if any(picked) and view.map_dimensions == 2:
        x, y = drawn.coordinates[picked].T
        ring = {"symbol": "circle-open", "size": 12, "color": theme.INK}
        quiet = {"showlegend": False, "hoverinfo": "skip", "name": "Picked"}
        traces.append(
            {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": ring} | quiet
        )
    at = "" if measure.needs == "full" or not has_k(analysis, view) else f", k = {view.k}"
    words = f"{measure.label}{at} · stress {drawn.stress:.2f}"
    if drawn.stress > HIGH_STRESS:
        words += " (distorted)"
    if drawn.thinned:
        words += " · first runs"
    random = "Random" if times == 1 else f"Random, {written(times, 2)} times as far"
    traces[len(values)]["name"] = traces[len(values)]["text"][0] = random
    named = [_name_of_random(drawn, random)] if view.map_dimensions == 2 else []
    words += f" · {random}" * (times > 1 and not named)
    return theme.figure(
        traces,
        annotations=[theme.caption(words), theme.holds(f"map of {view.map_points}{at}"), *named],
        legend={
            "title": {"text": "Distance" if measure.distance else "Stability", "side": "top"},
            "y": 1,
            "itemsizing": "constant",
        },
        meta=max(250, 70 + 19 * len(traces)),
        dragmode="lasso" if view.map_dimensions == 2 else "turntable",
        hovermode="closest",
        uirevision=f"{view.map_points} {view.map_dimensions}",
        selectionrevision=str((view.focus, view.k, view.selectors, view.map_measure)),
        **_axes(drawn),
    )


def _with_random_in_reach(drawn: Map) -> tuple[Map, float]:
    """Clouds that are close beside its distance would be one dot. Also how much nearer it came."""
    others, random = drawn.coordinates[:-1], drawn.coordinates[-1]
    centre = (others.min(axis=0) + others.max(axis=0)) / 2
    across = float(np.linalg.norm(np.ptp(others, axis=0)))
    times = float(np.linalg.norm(random - centre)) / (REACH * across or np.inf)
    if times < FAR:
        return drawn, 1
    coordinates = np.vstack([others, centre + (random - centre) / times])
    return replace(drawn, coordinates=coordinates), times


def _name_of_random(drawn: Map, words: str) -> dict[str, Any]:
    """On its side towards the middle, where there is room."""
    (x, y), middle = drawn.coordinates[-1], drawn.coordinates[:-1].mean(axis=0)
    return {
        "text": words,
        "x": x,
        "y": y,
        "xanchor": "right" if x > middle[0] else "left",
        "yshift": -15 if y > middle[1] else 15,
        "font": {"size": 11, "color": theme.MUTED},
    }


def _points(drawn: Map, name: str | None, style: theme.Style, view: View) -> Trace:
    rows = [i for i, (owner, _) in enumerate(drawn.points) if owner == name]
    runs = [drawn.points[i][1] for i in rows]
    single, flat = runs == [None], view.map_dimensions == 2
    size = (13 if single else 6) if flat else (6 if single else 3.5)
    counts = drawn.coinciding[rows]
    names = [style.label if run is None else f"{style.label}, run {run + 1}" for run in runs]
    trace = {
        "type": "scatter" if flat else "scatter3d",
        "mode": "markers",
        "name": style.label,
        "text": [
            f"{n}, one of {c} at this point" if c > 1 else n
            for n, c in zip(names, counts.tolist(), strict=True)
        ],
        "hoverinfo": "text",
        "showlegend": True,
        "marker": {
            "symbol": style.marker if flat else style.marker_3d,
            "color": style.colour,
            "size": (size * counts**0.3).round(1).tolist(),
            "line": {"width": 0 if name else 1},
            "opacity": 0.85,
        },
        **dict(zip("xyz", drawn.coordinates[rows].round(5).T, strict=False)),
    }
    return trace | (
        {"unselected": {"marker": {"opacity": 0.85}}, "cliponaxis": False} if flat else {}
    )


def _axes(drawn: Map) -> dict[str, Any]:
    titles = [{"title": {"text": f"MDS {i + 1}"}} for i in range(drawn.coordinates.shape[1])]
    if len(titles) == 2:
        # If labels need more room than this, plotly draws everything twice.
        room = {"l": 52, "r": 8, "b": 40, "t": HEADROOM}
        return {"xaxis": titles[0], "yaxis": titles[1] | {"scaleanchor": "x"}, "margin": room}
    reach = float(np.abs(drawn.coordinates).max()) * 1.05
    cube = {"range": [-reach, reach], "gridcolor": theme.UNSCORED, "showticklabels": False}
    axes = {f"{letter}axis": title | cube for letter, title in zip("xyz", titles, strict=True)}
    camera = {"eye": {"x": 1.35, "y": 1.35, "z": 0.9}, "center": {"x": 0, "y": 0, "z": -0.15}}
    room = {"l": 0, "b": 0, "t": HEADROOM}
    return {"scene": axes | {"aspectmode": "cube", "camera": camera}, "margin": room}
