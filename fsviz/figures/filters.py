"""Filters: passbands on the spectrum, their centres in each run, and error by their number."""

import numpy as np

from fsviz.analysis.filters import Filters
from fsviz.data import Floats
from fsviz.figures import theme
from fsviz.figures.class_means import class_look, curve
from fsviz.figures.theme import Figure, Trace
from fsviz.metrics.intervals import Interval
from fsviz.preprocessing.filters import passbands
from fsviz.preprocessing.scale import scale_name

LEFT, RIGHT = [0, 0.6], [0.72, 1]


def filters_figure(filters: Filters, spreads: dict[str, float] | None = None) -> Figure:
    """With each property's standard deviation, errors are shares of that."""
    data = filters.spectra
    assert data.features.axis is not None
    mean = data.mean()
    low, high = theme.padded(mean)
    traces = [curve(data.features.axis, mean, "Mean spectrum", theme.INK) | {"showlegend": False}]
    for centre, nearest in zip(filters.centres, filters.nearest.T, strict=True):
        x = centre + filters.width * np.linspace(-1.5, 1.5, 31)
        height = low + (high - low) * passbands(x, np.array([centre]), filters.width)[0]
        traces.append(theme.band(x, np.full(len(x), low), height, theme.ACCENT, 0.25))
        traces.append(_runs(nearest))
    for place, (name, errors) in enumerate(filters.errors.items()):
        traces += _errors(name, errors, spreads[name] if spreads else 1, place, bool(spreads))
    along = theme.spectral_axis(data.features) | {"domain": LEFT}
    measure = "Balanced error" if data.classes else f"RMSE of {theme.label(data.labels.name)}"
    errors_axis = {"title": {"text": measure}, "anchor": "x3", "rangemode": "tozero"}
    if spreads:
        errors_axis["title"] = {"text": "RMSE over the property's SD"}
    if spreads or data.classes:
        errors_axis["tickformat"] = ".0%"
    count = theme.k_line(len(filters.centres), "3")
    del count["label"]
    return theme.figure(
        traces,
        xaxis=along | {"matches": "x2", "showticklabels": False, "title": None, "anchor": "y"},
        yaxis={
            "domain": [0.4, 1],
            "range": [low, high],
            "title": {"text": scale_name(data.ordinate, ())},
        },
        xaxis2=along | {"anchor": "y2"},
        yaxis2={"domain": [0, 0.35], "anchor": "x2", "title": {"text": "Run"}, "showgrid": False},
        xaxis3={"domain": RIGHT, "anchor": "y3", "title": {"text": "Filters"}, "dtick": 2},
        yaxis3=errors_axis,
        shapes=[count],
        annotations=[
            theme.caption("Passbands, and under them each run's nearest centres"),
            theme.holds("filters"),
        ],
        hovermode="closest",
        legend=theme.LEGEND_BELOW,
        uirevision=None,
    )


def _runs(centres: Floats) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "Centre",
        "showlegend": False,
        "x": centres,
        "y": np.arange(1, len(centres) + 1),
        "xaxis": "x2",
        "yaxis": "y2",
        "marker": {"color": theme.ACCENT, "size": 4, "opacity": 0.6},
    }


def _errors(
    name: str, errors: dict[int, Interval], spread: float, place: int, several: bool
) -> list[Trace]:
    if not errors:
        return []
    counts, (colour, dash) = np.array(list(errors)), class_look(place)
    value, low, high = np.array([[e.value, e.low, e.high] for e in errors.values()]).T / spread
    line = theme.line(counts, value, theme.label(name), colour, dash)
    traces = [] if several else [theme.band(counts, low, high, colour, 0.15)]
    traces.append(line | {"mode": "lines+markers", "showlegend": several})
    return [trace | {"xaxis": "x3", "yaxis": "y3"} for trace in traces]
