"""Each sample's value at one feature: by class, or against the quantity."""

from typing import Any

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.class_means import class_look, groups
from fsviz.figures.theme import Figure
from fsviz.preprocessing.scale import scale_name
from fsviz.views.words import placed


def picked_feature(analysis: Analysis, view: View) -> int | None:
    features = analysis.selections.features
    if view.values_at is None or not analysis.results.spectra:
        return None
    places = np.arange(len(features)) if features.axis is None else features.axis
    return int(np.abs(places - view.values_at).argmin())


@cautioned
def values_figure(analysis: Analysis, view: View) -> Figure:
    """Of the values that a band's direction and size are of."""
    feature = picked_feature(analysis, view)
    if feature is None:
        return theme.notice("")
    features, data, bands = analysis.selections.features, analysis.studied, analysis.bands
    where, raw = theme.label(features.titles[feature]), bands.is_raw(view)
    if features.axis is not None:
        where = placed(analysis, features.position(float(features.axis[feature])))
    values = bands.values(raw, None)[:, bands.spectra_columns(np.array([feature]))[0]]

    def dots(x: Any, rows: Any, colour: str) -> dict[str, Any]:
        return {
            "type": "scatter",
            "mode": "markers",
            "name": "",
            "showlegend": False,
            "x": x,
            "y": values[rows],
            "text": [theme.text(data.samples[row]) for row in rows],
            "customdata": data.row_numbers[rows].tolist(),
            "hoverinfo": "text+y",
            "marker": {"color": colour, "size": 5, "opacity": 0.7},
            "cliponaxis": False,
        }

    xaxis: dict[str, Any] = {"title": {"text": theme.label(data.labels.name)}}
    if data.task == "regression":
        traces = [dots(data.y, np.arange(len(values)), class_look(0)[0])]
    else:
        traces, parts = [], groups(data)
        for place, members in enumerate(parts.values()):
            rows, (colour, dash) = np.flatnonzero(members), class_look(place)
            traces.append(dots(place + np.linspace(-0.25, 0.25, len(rows)), rows, colour))
            mean = np.full(2, np.nanmean(values[rows]))
            bar = theme.line(place + np.array([-0.35, 0.35]), mean, "Mean", colour, dash)
            traces.append(bar | {"showlegend": False})
        xaxis = {
            "tickvals": np.arange(len(parts)),
            "ticktext": [theme.label(n, 14) for n in parts],
            "range": [-0.6, len(parts) - 0.4],
            "showgrid": False,
        }
    levelled = bands.test and not raw and bands.test.levelled
    title = scale_name(bands.ordinate, (levelled or bands.described).steps)
    if bands.test and bands.test.scatter and not (raw or levelled):
        title += ", corrected"
    return theme.figure(
        traces,
        xaxis=xaxis,
        yaxis={"title": {"text": title}, "hoverformat": ",.4r"},
        annotations=[theme.caption(f"Samples at {where}"), theme.holds(f"values at {where}")],
        margin={"t": 22},
        hovermode="closest",
        uirevision=feature + 1,
    )
