"""Properties × axis: each one's confirmed bands, and where several share them."""

import numpy as np

from fsviz.analysis.bands import Band
from fsviz.analysis.properties import Properties
from fsviz.data import Features, Floats
from fsviz.figures import theme
from fsviz.figures.class_means import curve, spans
from fsviz.figures.filters import filters_figure
from fsviz.figures.pairs import HIGHER, LOWER
from fsviz.figures.theme import Figure, Trace
from fsviz.preprocessing.scale import scale_name
from fsviz.views.band_findings import absorbs, higher
from fsviz.views.words import p_text

ROW, TOP, MARGINS = 30, 130, 110  # pixels
MOST_NAMES = 40
COLOURS = {"rises": HIGHER, "falls": LOWER, "unclear": theme.RULE, "shared": theme.INK}


def properties_figure(properties: Properties) -> Figure:
    features = properties.first.selections.features
    if not properties.sharing:
        return theme.notice(f"No {features.region} is confirmed for any property.")
    rows = [*map(theme.label, properties.analyses), "Shared"]
    places = _places(properties, features)
    traces: list[Trace] = []
    for row, (name, analysis) in enumerate(properties.analyses.items()):
        own = analysis.selections.features
        for direction in ("rises", "falls", "unclear"):
            bands = [b for b in properties.bands[name] if higher(analysis, b) == direction]
            names = [own.names[j] for band in bands for j in band.members]
            traces.append(_bars(features, places, names, row, COLOURS[direction]))
            traces.append(_readout(own, places, bands, row))
    shared = [name for name, having in properties.sharing.items() if having[1:]]
    traces.append(_bars(features, places, shared, len(rows) - 1, COLOURS["shared"]))
    subject = "Absorption" if absorbs(properties.first) else "Value"
    traces += [
        theme.key(f"{subject} rises with the property", color=HIGHER, width=10),
        theme.key("Falls", color=LOWER, width=10),
        theme.key("Confirmed for two or more", color=theme.INK, width=10),
    ]
    height, layout = ROW * len(rows), dict[str, object]()
    total = height + TOP * (features.axis is not None)
    if features.axis is None:
        titles = dict(zip(features.names, features.titles, strict=True))
        labels = [theme.label(titles.get(name, name), 20) for name in places]
        layout["xaxis"] = {"tickvals": list(places.values()), "ticktext": labels, "showgrid": False}
    else:
        data, steps = properties.first.samples.drawn, properties.first.samples.steps
        axis: Floats | None = features.axis
        if not data.treatment:
            data, steps = properties.first.studied, ()
            axis = data.features.axis
        assert axis is not None
        mean = curve(axis, data.mean(), "Mean spectrum", theme.INK)
        traces.append(mean | {"yaxis": "y2", "showlegend": False})
        title = scale_name(data.ordinate, steps)
        layout["xaxis"] = theme.spectral_axis(features)
        layout["yaxis2"] = {"domain": [(height + 10) / total, 1], "title": {"text": title}}
    return theme.figure(
        [trace for trace in traces if len(trace["x"])],
        yaxis={
            "domain": [0, height / total],
            "range": [len(rows) - 0.5, -0.5],
            "tickvals": np.arange(len(rows)),
            "ticktext": rows,
            "fixedrange": True,
        },
        annotations=[theme.holds(f"confirmed {features.region}s of each property")],
        legend=theme.LEGEND_BELOW,
        hovermode="closest",
        margin={"t": 12},
        meta=total + MARGINS + 80 * (features.axis is None),
        **layout,
    )


def _places(properties: Properties, features: Features) -> dict[str, float]:
    """By name. Without an axis, the features that most properties share stand first."""
    if features.axis is not None:
        return dict(zip(features.names, features.axis.tolist(), strict=True))
    names = sorted(properties.sharing, key=lambda name: -len(properties.sharing[name]))
    return {name: place for place, name in enumerate(names[:MOST_NAMES])}


def _bars(
    features: Features, places: dict[str, float], names: list[str], row: int, colour: str
) -> Trace:
    ends = [(places[name] - 0.4, places[name] + 0.4) for name in names if name in places]
    if features.axis is not None:
        ends = spans(features.axis, np.flatnonzero(np.isin(features.names, names)))
    x = np.ravel([(start, end, np.nan) for start, end in ends])
    bars = theme.line(x, np.full(len(x), float(row)), "", colour, "solid")
    return bars | {"line": {"color": colour, "width": 16}, "showlegend": False, "hoverinfo": "skip"}


def _readout(features: Features, places: dict[str, float], bands: list[Band], row: int) -> Trace:
    shown = [band for band in bands if features.names[band.peak] in places]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "",
        "showlegend": False,
        "x": [places[features.names[band.peak]] for band in shown],
        "y": [row] * len(shown),
        "text": [f"{theme.text(band.name)}<br>{p_text(band.p_adjusted)}" for band in shown],
        "hoverinfo": "text",
        "marker": {"opacity": 0, "size": 14},
    }


def shared_filters_figure(properties: Properties, most: int | None) -> Figure | None:
    if not (filters := properties.filters(most)):
        return None
    return filters_figure(filters, {name: m.spread for name, m in properties.models(most).items()})
