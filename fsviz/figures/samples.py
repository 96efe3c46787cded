"""Every sample: its spectrum, its PCA scores, and its distances against their limits."""

from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from fsviz.data import Array, Dataset, Floats, Ints
from fsviz.figures import theme
from fsviz.figures.class_means import along, cuts_between
from fsviz.figures.theme import Figure, Trace
from fsviz.prediction.screening import Screening
from fsviz.preprocessing.scale import on_zero, scale_name
from fsviz.reading.labels import as_numbers
from fsviz.target import natural_order
from fsviz.techniques import technique_of
from fsviz.views.words import amount

MOST_POINTS, FEWEST_EACH, MOST_EACH = 200_000, 50, 600
MOST_LEVELS, RANGES, MOST_MARKED = 12, 5, 30
LEVEL_COLOURS = theme.CLASS_COLOURS + theme.COLOURS[8:]
ODD = "#ea580c"  # unlike any class's


def samples_figure(
    screening: Screening,
    flags: list[str],
    colour_by: str | None,
    processed: bool,
    picked: int | None,
) -> Figure:
    """A point's `customdata` is its sample's number in the input, as `picked` is."""
    steps = screening.preprocessor.steps if processed else ()
    data = on_zero(screening.processed, steps) if processed else screening.data
    as_ranges = technique_of(data).volcano
    lines = _ranges if as_ranges else _lines
    colourings, kept = screening.colourings, screening.sets != "left out"
    title = colour_by if colour_by in colourings else next(iter(colourings), "")
    groups = _groups(colourings.get(title, np.full(len(kept), "Samples")))
    per_spectrum = int(np.clip(MOST_POINTS // len(kept), FEWEST_EACH, MOST_EACH))
    faint = float(np.clip(4 / np.sqrt(len(kept)), 0.08, 0.7))
    traces: list[Trace] = []
    for label, (rows, colour) in groups.items():
        look = {"color": theme.translucent(colour, faint), "width": 0.8}
        look = {"color": colour, "width": 1.5} if as_ranges else look
        traces.append(lines(data, rows[kept[rows]], per_spectrum) | {"line": look})
        traces += _points(screening, rows[kept[rows]], label, {"color": colour, "size": 6})
    odd = np.flatnonzero(kept & (np.array(flags) != ""))
    traces.append(
        lines(data, odd[:MOST_MARKED], MOST_EACH) | {"line": {"color": ODD, "width": 0.9}}
    )
    traces += _points(screening, odd, "Odd", {"color": ODD, "size": 11, "symbol": "circle-open"})
    gone = {"color": theme.MUTED, "size": 7, "symbol": "x"}
    traces += _points(screening, np.flatnonzero(~kept), "Left out", gone)
    for row in np.flatnonzero(data.row_numbers == picked)[:, None]:
        traces.append(lines(data, row, 4000) | {"line": {"color": theme.INK, "width": 2}})
        ring = {"color": theme.INK, "size": 15, "symbol": "square-open"}
        traces += _points(screening, row, data.samples[row[0]], ring)
    pca, limits = screening.domain.pca, screening.domain.limits
    shares = np.r_[pca.variances / pca.total, 0]
    spectral: dict[str, Any] = {"title": {"text": "Feature number"}}
    if as_ranges:
        spectral = {"title": {"text": "Sample number; each bar is the middle half of its features"}}
    if data.features.axis is not None:
        spectral = theme.spectral_axis(data.features)
    dashed = {"type": "line", "line": {"color": ODD, "width": 1, "dash": "4px,3px"}}
    upright = {
        "xref": "x3",
        "yref": "y3 domain",
        "x0": limits[0],
        "x1": limits[0],
        "y0": 0,
        "y1": 1,
    }
    level = {"xref": "x3 domain", "yref": "y3", "x0": 0, "x1": 1, "y0": limits[1], "y1": limits[1]}
    t2, q = map(theme.log_axis, np.vstack([screening.distances, limits]).T)
    return theme.figure(
        traces,
        xaxis=spectral,
        yaxis={"domain": [0.6, 1], "title": {"text": scale_name(data.ordinate, steps)}},
        xaxis2={"domain": [0, 0.43], "anchor": "y2", "title": {"text": f"PC 1 ({shares[0]:.1%})"}},
        yaxis2={"domain": [0, 0.44], "anchor": "x2", "title": {"text": f"PC 2 ({shares[1]:.1%})"}},
        xaxis3=t2 | {"domain": [0.57, 1], "anchor": "y3", "title": {"text": "T², within the PCA"}},
        yaxis3=q | {"domain": [0, 0.44], "anchor": "x3", "title": {"text": "Q, away from it"}},
        shapes=[dashed | upright, dashed | level],
        legend=theme.LEGEND_BELOW | {"title": {"text": theme.label(title), "side": "top"}},
        hovermode="closest",
        annotations=[theme.holds(f"samples, {'preprocessed' if processed else 'raw'}")],
        margin={"t": 12},
        meta=580,
        uirevision=repr((processed, data.features.describe(), limits.tolist())),
    )


def scores_figure(screening: Screening, flags: list[str], colour_by: str | None) -> Figure:
    """The same without the spectra."""
    figure = samples_figure(screening, flags, colour_by, False, None)
    layout = figure["layout"]
    layout["xaxis"] = layout["yaxis"] = {"visible": False, "domain": [0, 0.01]}
    layout["yaxis2"]["domain"] = layout["yaxis3"]["domain"] = [0, 1]
    layout |= {"meta": 400, "annotations": [theme.holds("samples")]}
    return figure | {"data": [trace for trace in figure["data"] if "xaxis" in trace]}


def _groups(labels: Array) -> dict[str, tuple[Ints, str]]:
    """Rows and a colour for each value; for many numbers, for each of a few ranges."""
    levels = np.unique(labels)
    levels = levels[natural_order(list(map(str, levels)))]
    numbers = labels if labels.dtype.kind == "f" else as_numbers(labels)
    if numbers is None or len(levels) <= MOST_LEVELS:
        shown, rest = levels[:MOST_LEVELS], np.flatnonzero(np.isin(labels, levels[MOST_LEVELS:]))
        groups = {
            str(level) or "(empty)": (np.flatnonzero(labels == level), colour)
            for level, colour in zip(shown, LEVEL_COLOURS, strict=False)
        }
        return groups | {f"{len(levels) - len(shown)} others": (rest, theme.RULE)}
    edges = np.unique(np.nanquantile(numbers, np.linspace(0, 1, RANGES + 1)))
    place = np.where(np.isnan(numbers), -1, np.searchsorted(edges[1:-1], numbers))
    scale = sample_colorscale("viridis", np.linspace(0, 0.85, len(edges) - 1), colortype="tuple")
    width = float(np.ptp(edges))
    return {
        f"{amount(edges[i], width)} to {amount(edges[i + 1], width)}": (
            np.flatnonzero(place == i),
            "#" + bytes(round(255 * part) for part in colour).hex(),
        )
        for i, colour in enumerate(scale)
    } | {"(empty)": (np.flatnonzero(place < 0), theme.RULE)}


def _lines(data: Dataset, rows: Ints, most: int) -> Trace:
    """Many spectra as one trace, each thinned to at most so many points."""
    axis = data.features.axis
    x: Floats = np.arange(1.0, len(data.features) + 1) if axis is None else axis
    drawn = along(x, data.values[rows[0]]) if len(rows) == 1 else np.argsort(x, kind="stable")
    drawn = drawn[:: -(-len(drawn) // most)]
    gaps = np.r_[np.flatnonzero(cuts_between(x, x[drawn])) + 1, len(drawn)]
    y = np.insert(data.values[np.ix_(rows, drawn)], gaps, np.nan, axis=1)
    return {
        "type": "scatter",
        "mode": "lines",
        "name": "Spectra",
        "showlegend": False,
        "hoverinfo": "skip",
        "x": np.tile(np.insert(x[drawn], gaps, np.nan), len(rows)),
        "y": y.ravel().astype(np.float32),
    }


def _ranges(data: Dataset, rows: Ints, most: int) -> Trace:
    """Each sample's quartiles, as a bar with a gap at its median."""
    values = np.ma.masked_invalid(data.values[rows][:, :: -(-len(data.features) // 2000)])
    bars = np.full((len(rows), 6), np.nan)
    for bar, own in zip(bars, values, strict=True):
        if own.count():
            bar[[0, 1, 3, 4]] = np.quantile(own.compressed(), [0.25, 0.485, 0.515, 0.75])
    trace: Trace = {"type": "scatter", "mode": "lines", "name": "Samples", "showlegend": False}
    return trace | {"hoverinfo": "skip", "x": data.row_numbers[rows].repeat(6), "y": bars.ravel()}


def _points(screening: Screening, rows: Ints, name: str, marker: dict[str, Any]) -> list[Trace]:
    if not rows.size:
        return []
    data, scores = screening.data, np.pad(screening.scores[rows], ((0, 0), (0, 1)))
    sets = ["" if name == "training" else f" ({name})" for name in screening.sets[rows].tolist()]
    points = {
        "type": "scatter",
        "mode": "markers",
        "name": theme.label(name),
        "marker": marker,
        "text": [theme.text(data.samples[row]) + s for row, s in zip(rows, sets, strict=True)],
        "hoverinfo": "text",
        "customdata": data.row_numbers[rows].tolist(),
    }
    t2, q = screening.distances[rows].T
    return [
        points | {"x": scores[:, 0], "y": scores[:, 1], "xaxis": "x2", "yaxis": "y2"},
        points | {"x": t2, "y": q, "xaxis": "x3", "yaxis": "y3", "showlegend": False},
    ]
