"""The mean spectrum coloured by median rank, above a strip for each selector on the same axis.

All strips share one subplot, and each colour is one path shape: as a trace, plotly would make an
element of every short stretch. The top-k marks are the first shapes, and alone move with k.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from fsviz.analysis.strips import Strip, pooled_strip, strips
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Array, Dataset, Features, Floats, Mask
from fsviz.figures import rank_colours, theme
from fsviz.figures.caution import cautioned
from fsviz.figures.class_means import (
    along,
    class_mean_traces,
    curve,
    cuts_between,
    difference_traces,
    groups,
    spans,
)
from fsviz.figures.ranked_names import ranked_names_figure
from fsviz.figures.sample_values import picked_feature
from fsviz.figures.theme import Figure, Trace
from fsviz.figures.volcano import volcano_figure
from fsviz.preprocessing.scale import scale_name
from fsviz.views.band_findings import pair_names
from fsviz.views.words import list_name

STRIP_HEIGHT, NARROWEST_STRIP, TOP_HEIGHT, MARGINS, BAR_LENGTH = 19, 14, 228, 62, 200
Shape = dict[str, Any]


@cautioned
def spectrum_figure(analysis: Analysis, view: View) -> Figure:
    if not view.selectors:
        return theme.notice("Choose a selector above.")
    features = analysis.selections.features
    axis = features.axis
    if axis is None:
        volcano = analysis.has_volcano and view.profile == "means"
        return (volcano_figure if volcano else ranked_names_figure)(analysis, view)
    rows, every_strip = _rows(analysis, view), view.strips == "each"
    longest = max(strip.longest for strip in strips(analysis.selections, view))
    paths, readouts = [""] * len(rank_colours.COLOURS), []
    for floor, strip in enumerate(rows[::-1] if _has_strips(view) else ()):
        level = np.full(len(axis), floor + 0.62)
        readouts.append(_add_line(paths, strip, features, level, longest))
    flat = [_coloured(step, path, 7, "y") for step, path in enumerate(paths) if path]
    top, line, title = _profile(analysis, view, longest)
    confirmed = _confirmed(analysis, view, len(rows))
    names = [theme.label(strip.label) or "Pooled" for strip in rows[::-1]]
    names = (names if every_strip else ["Top k"]) + ["Confirmed"] * bool(confirmed)
    height = (STRIP_HEIGHT if every_strip and len(rows) < 7 else NARROWEST_STRIP) * len(names)
    total = height + TOP_HEIGHT
    bar = rank_colours.colour_bar(all(s.subsets for s in rows), longest, BAR_LENGTH)
    xaxis = theme.spectral_axis(features) | {"uirevision": repr(view.zoom)}
    if view.zoom:
        xaxis["range"] = sorted(view.zoom, reverse=features.descending)
    return theme.figure(
        [*readouts[::-1], bar, *(trace | {"yaxis": "y2"} for trace in top)],
        shapes=[*top_k_marks(analysis, view), *confirmed, *flat, *line, *_picked(analysis, view)],
        meta=total + MARGINS,
        # With room enough for the labels, plotly need not draw everything twice.
        margin={
            "l": min(190, max(72, 14 + 6 * max(map(len, names)))),
            "t": 14,
            "r": 72,
            "b": 40,
        },
        annotations=top_k_notes(analysis, view),
        hovermode="closest",
        legend={
            "orientation": "h",
            "x": 0,
            "y": 0.985,
            "yanchor": "bottom",
            "traceorder": "normal",
            "bgcolor": "rgba(0,0,0,0)",
        },
        xaxis=xaxis,
        yaxis={
            "domain": [0, height / total],
            "range": [0, len(names)],
            "fixedrange": True,
            "tickvals": np.arange(len(names)) + 0.52,
            "ticks": "",
            "showline": False,
            "ticktext": names,
            "showgrid": False,
            "ticklabelstandoff": 6,
            "uirevision": len(names),
            "tickfont": {"size": 11},
        },
        yaxis2={
            "domain": [(height + 4) / total, 1],
            "fixedrange": True,
            "nticks": 6,
            "showgrid": False,
            "title": {"text": title},
            "range": _fitted(top, view),
            "uirevision": repr(view),
        },
    )


def _has_strips(view: View) -> bool:
    """Without the mean spectrum, only a strip can carry the colours."""
    return view.strips == "each" or view.profile != "means"


def _rows(analysis: Analysis, view: View) -> list[Strip]:
    if view.strips == "each":
        return strips(analysis.selections, view)
    return [pooled_strip(analysis.stability, view)]


def _profile(analysis: Analysis, view: View, longest: int) -> tuple[list[Trace], list[Shape], str]:
    """What is above the strips: its traces, the shapes of its coloured line, and its title."""
    features, spectra = analysis.selections.features, analysis.results.spectra
    assert features.axis is not None
    steps: tuple[str, ...] = ()
    if spectra and view.spectrum == "processed":
        spectra, steps = analysis.samples.drawn, analysis.samples.steps
    if view.profile == "scores":
        styles = theme.styles(analysis.selections)
        return (
            [
                curve(
                    features.axis, analysis.stability.scaled_scores(name), s.label, s.colour, s.dash
                )
                for name, s in styles.items()
                if name in view.selectors
            ],
            [],
            "Scaled score",
        )
    if spectra and view.profile == "difference":
        if analysis.bands.test:  # so that it goes the way that the bands are said to
            bands = analysis.bands
            values = bands.values(bands.is_raw(view), bands.pair_of(view))
            spectra = replace(spectra, values=values, features=features)
        return difference_traces(spectra, _groups(analysis, view)), [], "Difference"
    pooled = pooled_strip(analysis.stability, view)
    if spectra:
        height, title = _mean_on(spectra, features.axis), scale_name(spectra.ordinate, steps)
    else:
        height, title = 1 - rank_colours.shade(pooled, longest), "High is best"
    paths = [""] * len(rank_colours.COLOURS)
    readout = _add_line(paths, pooled, features, height, longest)
    means = (
        class_mean_traces(spectra, _groups(analysis, view)) if spectra and spectra.target else []
    )
    line = [
        _coloured(step, path, 3.5 if step == rank_colours.STEPS else 7.5 - 0.3 * step, "y2")
        # Under the class means. plotly never takes away a shape from its layer “between”.
        | {"layer": "below"}
        for step, path in enumerate(paths)
        if path
    ]
    thin = [trace | {"line": trace["line"] | {"width": 0.8}} for trace in means]
    return [readout, *thin], line[::-1], title


def _groups(analysis: Analysis, view: View) -> dict[str, Mask]:
    """Every class, or the pair that is picked."""
    if view.pair is None:
        return groups(analysis.studied)
    pair, y = analysis.bands.pairs[view.pair], analysis.target.y
    first, second = pair_names(analysis, pair)
    return {second: y != pair[0] if pair[1] is None else y == pair[1], first: y == pair[0]}


def _fitted(traces: list[Trace], view: View) -> list[float]:
    """The range of what lies in the stretch shown."""
    x, y = (np.concatenate([trace[name] for trace in traces]) for name in "xy")
    inside = (x >= view.zoom[0]) & (x <= view.zoom[1]) if view.zoom else np.isfinite(x)
    return theme.padded(y[inside] if inside.any() else y)


def _add_line(
    paths: list[str], strip: Strip, features: Features, height: Floats, longest: int
) -> Trace:
    """Adds to each colour's path. Shapes do not answer the pointer, so an unseen line does."""
    axis = features.axis
    assert axis is not None
    drawn = along(axis, height, rank_colours.shade(strip, longest))
    steps = rank_colours.step(strip, longest)[drawn]
    for step in np.unique(steps):
        paths[step] += _stretches(axis, drawn, height[drawn], steps == step)
    return theme.line(axis[drawn], height[drawn], theme.text(strip.label), "", "") | {
        "line": {"width": 0},
        "showlegend": False,
        "text": rank_colours.rank_texts(strip, drawn),
        "hovertemplate": "%{x:.6~g} " + features.symbol + "<br>%{text}<extra></extra>",
    }


def _picked(analysis: Analysis, view: View) -> list[Shape]:
    axis, feature = analysis.selections.features.axis, picked_feature(analysis, view)
    if axis is None or feature is None:
        return []
    ends = {"x0": axis[feature], "x1": axis[feature], "y0": 0, "y1": 1, "yref": "paper"}
    return [ends | {"type": "line", "line": {"color": theme.INK, "width": 1, "dash": "3px,3px"}}]


def _confirmed(analysis: Analysis, view: View, floor: int) -> list[Shape]:
    """A thin line of its own, whatever k is."""
    sure, axis = analysis.bands.points(view, view.pair), analysis.selections.features.axis
    if axis is None or not sure.any():
        return []
    path = _bars(spans(axis, np.flatnonzero(sure)), floor + 0.3, floor + 0.75)
    look = {"fillcolor": theme.CONFIRMED, "line": {"color": theme.CONFIRMED, "width": 1}}
    return [{"type": "path", "name": "Confirmed", "layer": "below", "path": path} | look]


def _bars(stretches: list[tuple[float, float]], low: float, high: float) -> str:
    return "".join(f"M{start:.5f},{low:g}V{high:g}H{end:.5f}V{low:g}Z" for start, end in stretches)


def top_k_marks(analysis: Analysis, view: View) -> list[Shape]:
    """Each strip's consensus top k, as a bar under it."""
    axis, styles = analysis.selections.features.axis, theme.styles(analysis.selections)
    assert axis is not None
    shapes, doubtful = [], analysis.verdict.withholds
    low, high = (0.16, 0.36) if _has_strips(view) else (0.3, 0.75)
    for floor, strip in enumerate(_rows(analysis, view)[::-1]):
        colour = styles[strip.selector].colour if strip.selector else theme.INK
        if doubtful or view.lifted not in (None, strip.selector):
            colour = theme.RULE
        path = _bars(spans(axis, strip.top(view.k)), floor + low, floor + high)
        shapes.append(
            {"type": "path", "name": theme.text(strip.label), "path": path, "visible": bool(path)}
            | {"layer": "below", "fillcolor": colour, "line": {"color": colour, "width": 1}}
        )
    return shapes


def top_k_notes(analysis: Analysis, view: View) -> list[dict[str, Any]]:
    marked = list_name(analysis, view)
    corner = {"x": 1, "xanchor": "right", "y": 0, "yanchor": "top", "yshift": -24}
    what = {"means": "spectrum", "difference": "difference spectrum", "scores": "scores"}
    what["means"] = "spectrum" if analysis.results.spectra else "rank profile"
    return [
        theme.caption(f"Bars mark {marked}")
        | corner
        | {"font": {"size": 11, "color": theme.MUTED}},
        theme.holds(f"{what[view.profile]}, {marked}"),
    ]


def _mean_on(spectra: Dataset, axis: Floats) -> Floats:
    """The mean spectrum at the ranked features."""
    assert spectra.features.axis is not None
    mean = spectra.mean()
    known = np.flatnonzero(~np.isnan(mean))
    known = known[np.argsort(spectra.features.axis[known])]
    return np.asarray(np.interp(axis, spectra.features.axis[known], mean[known]))


def _stretches(axis: Floats, drawn: Array, y: Floats, mine: Array) -> str:
    """One colour's part of a line, as a path: its points, and out to halfway to each neighbour."""
    cut = cuts_between(axis, axis[drawn])
    joined = mine[:-1] & mine[1:] & ~cut
    wanted = np.column_stack([mine & ~np.r_[False, joined], mine, mine & ~np.r_[joined, False]])

    def spread(values: Floats) -> list[float]:
        half = np.where(cut, 0, np.diff(values) / 2)
        around = [values - np.r_[0, half], values, values + np.r_[half, 0]]
        return list(np.column_stack(around)[wanted].tolist())

    if not np.ptp(y):  # a flat line needs only its ends
        wanted[:, 1] = False
    points = zip(np.nonzero(wanted)[1].tolist(), spread(axis[drawn]), spread(y), strict=True)
    digits = max(0, 4 - int(np.log10(np.ptp(y) or 10)))
    return "".join(f"{'L' if part else 'M'}{x:.5f},{at:.{digits}f}" for part, x, at in points)


def _coloured(step: int, path: str, width: float, axis: str) -> Shape:
    line = {"color": rank_colours.COLOURS[step], "width": width}
    return {"type": "path", "path": path, "line": line, "yref": axis}
