"""New samples' predictions: each with its interval, or with each class's probability."""

from typing import Any

import numpy as np

from fsviz.figures import theme
from fsviz.figures.class_means import class_look
from fsviz.figures.theme import Figure, Trace
from fsviz.prediction.predictor import Predictions
from fsviz.reading.labels import coded
from fsviz.target import natural_order

MOST_DRAWN, MOST_NAMED = 200, 30


def predictions_figure(found: Predictions, target: str) -> Figure:
    names = [theme.text(name) for name in found.rows.samples[:MOST_DRAWN]]
    places = np.arange(1, len(names) + 1)
    along: dict[str, Any] = {"title": {"text": "Sample"}, "range": [0.4, len(names) + 0.6]}
    if len(names) <= MOST_NAMED:
        labels = [theme.label(name, 16) for name in found.rows.samples]
        along |= {"tickvals": places, "ticktext": labels, "title": {"text": ""}}
    if found.classes:
        traces, words = _classes(found), "Each class's probability"
        up: dict[str, Any] = {
            "title": {"text": "Probability"},
            "tickformat": ".0%",
            "range": [0, 1],
        }
        if found.probabilities is None:
            words, up = "The class predicted", {"visible": False}
    else:
        traces, up = _quantity(found), {"title": {"text": theme.label(target)}}
        words = "Predictions" if found.intervals is None else "Predictions, with 95% intervals"
    if found.rows.samples[MOST_DRAWN:]:
        words += f", for the first {MOST_DRAWN} samples"
    shared = {"x": places, "hovertext": names, "hoverinfo": "text+y+name"}
    return theme.figure(
        [trace | shared | {"y": trace["y"][:MOST_DRAWN]} for trace in traces],
        xaxis=along | {"showgrid": False},
        yaxis=up,
        barmode="stack",
        annotations=[theme.caption(words), theme.holds("predictions")],
        legend=theme.LEGEND_BELOW,
        uirevision=None,
    )


def _points(name: str, values: Any, **marker: Any) -> list[Trace]:
    if np.isnan(values[:MOST_DRAWN]).all():
        return []
    return [{"type": "scatter", "mode": "markers", "name": name, "y": values, "marker": marker}]


def _quantity(found: Predictions) -> list[Trace]:
    traces, bars = [], dict[str, Any](visible=False)
    if found.intervals is not None:
        below, above = np.abs(found.intervals.T - found.predicted)[:, :MOST_DRAWN]
        bars = {"array": above, "arrayminus": below, "width": 0, "thickness": 1}
    for name, rows, colour in (
        ("Predicted", ~found.warned, theme.COLOURS[0]),
        ("Predicted, with a warning", found.warned, theme.COLOURS[3]),
    ):
        points = _points(name, np.where(rows, found.predicted, np.nan), color=colour)
        traces += [trace | {"error_y": bars | {"color": colour}} for trace in points]
    if found.rows.truth is not None:
        traces += _points(
            "Measured", coded(found.rows.truth, ()), color=theme.INK, symbol="x-thin-open"
        )
    return traces


def _classes(found: Predictions) -> list[Trace]:
    shares = found.probabilities
    if shares is None:
        shares = (found.predicted[:, None] == np.array(found.classes)).astype(float)
    strange = found.made & (found.distances > 1)
    bars = [
        {
            "type": "bar",
            "name": theme.label(found.classes[label]),
            "y": shares[:, label],
            "marker": {"color": class_look(place)[0]},
        }
        for place, label in enumerate(natural_order(found.classes))
    ]
    marks = np.where(strange, 0.5, np.nan)
    return [*bars, *_points("None of these", marks, color=theme.INK, symbol="x")]
