"""Each class's mean spectrum, their differences, and how a long spectrum is thinned to draw."""

import numpy as np

from fsviz.data import MOST_CLASSES, Dataset, Floats, Ints, Mask, cut_edges
from fsviz.figures import theme
from fsviz.figures.theme import Figure, Trace
from fsviz.preprocessing.scale import on_zero, scale_name

MOST_POINTS = 4000


def along(axis: Floats, *curves: Floats) -> Ints:
    """Features in axis order; of a long spectrum, each stretch's peaks and troughs alone."""
    order = np.argsort(axis, kind="stable")
    if len(order) <= MOST_POINTS:
        return order
    width = -(-len(order) * 2 * len(curves) // MOST_POINTS)
    stretches = np.pad(order, (0, -len(order) % width), "edge").reshape(-1, width)
    kept = np.zeros(len(order), bool)
    for curve in curves:
        for extreme in (np.argmin, np.argmax):
            place = extreme(np.nan_to_num(curve[stretches]), axis=1, keepdims=True)
            kept[np.take_along_axis(stretches, place, axis=1)] = True
    return order[kept[order]]


def cuts_between(data_axis: Floats, drawn: Floats) -> Mask:
    """Whether a cut in the axis lies between each two drawn points: no line crosses one."""
    return np.diff(np.searchsorted(cut_edges(data_axis), drawn)) > 0


def curve(x: Floats, values: Floats, label: str, colour: str, dash: str = "solid") -> Trace:
    """Thinned, and broken at each cut in the axis."""
    drawn = along(x, values)
    gaps = np.flatnonzero(cuts_between(x, x[drawn])) + 1
    x, values = (np.insert(array[drawn], gaps, np.nan) for array in (x, values))
    line = theme.line(x, values, label, colour, dash)
    return line | {"showlegend": True, "line": line["line"] | {"width": 1.2}}


def class_look(place: int) -> tuple[str, str]:
    """A colour and a dash."""
    colours = theme.CLASS_COLOURS
    return colours[place % len(colours)], "solid" if place < len(colours) else "4px,2px"


def _look(data: Dataset, name: str) -> tuple[str, str]:
    """A class keeps its colour, whichever others are shown."""
    names = list(groups(data))
    return class_look(names.index(name)) if name in names else (theme.MUTED, "solid")


def class_mean_traces(data: Dataset, parts: dict[str, Mask]) -> list[Trace]:
    axis = data.features.axis
    x = np.arange(1.0, len(data.features) + 1) if axis is None else axis
    return [
        curve(x, data.mean(rows), f"{theme.label(name)} ({rows.sum()})", *_look(data, name))
        for name, rows in parts.items()
    ]


def difference_traces(data: Dataset, parts: dict[str, Mask]) -> list[Trace]:
    """Of two groups, or of each from their mean; on the standard deviation within them."""
    x = data.features.axis
    assert x is not None
    means = {theme.label(name, 18): data.mean(rows) for name, rows in parts.items()}
    squares = sum(
        np.nansum(np.square(data.values[r] - data.mean(r)), axis=0) for r in parts.values()
    )
    known = sum((~np.isnan(data.values[rows])).sum(axis=0) for rows in parts.values())
    spread = np.sqrt(squares / np.maximum(known - len(parts), 1))
    differences = {name: mean - np.mean([*means.values()], axis=0) for name, mean in means.items()}
    if len(means) == 2:
        differences = {" − ".join(reversed(means)): np.diff([*means.values()], axis=0)[0]}
    drawn = along(x, spread)
    stretches = np.split(drawn, np.flatnonzero(cuts_between(x, x[drawn])) + 1)
    return [
        *(
            theme.band(x[stretch], -spread[stretch], spread[stretch], theme.MUTED, 0.15)
            for stretch in stretches
        ),
        *(curve(x, y, name, *class_look(i)) for i, (name, y) in enumerate(differences.items())),
        theme.key("± SD within groups", color=theme.translucent(theme.MUTED, 0.2), width=10),
    ]


def groups(data: Dataset) -> dict[str, Mask]:
    if data.target and len(data.target.classes) <= MOST_CLASSES:
        return data.target.groups()
    return {"All samples": np.ones(len(data.samples), bool)}


def class_means_figure(data: Dataset, steps: tuple[str, ...]) -> Figure:
    named = data.features.axis is None
    return theme.figure(
        class_mean_traces(on_zero(data, steps), groups(data)),
        xaxis={"title": {"text": "Feature number"}}
        if named
        else theme.spectral_axis(data.features),
        yaxis={"title": {"text": scale_name(data.ordinate, steps)}},
        legend=theme.LEGEND_BELOW,
        margin={"t": 12},
        uirevision=None,
    )


def spans(axis: Floats, features: Ints) -> list[tuple[float, float]]:
    """The stretches that these features cover, out to halfway to their neighbours."""
    order = np.argsort(axis, kind="stable")
    x, chosen = axis[order], np.isin(order, features)
    cut = cuts_between(axis, x)
    half, joined = np.where(cut, 0, np.diff(x) / 2), chosen[:-1] & chosen[1:] & ~cut
    starts = (x - np.r_[0, half])[chosen & ~np.r_[False, joined]]
    ends = (x + np.r_[half, 0])[chosen & ~np.r_[joined, False]]
    return list(zip(starts.tolist(), ends.tolist(), strict=True))
