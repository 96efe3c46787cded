"""The mean spectrum coloured by median rank: a strip for each selector on one shared axis.

All strips share one subplot, and each colour is one path shape: as a trace, plotly would make an
element of every short stretch. The top-k marks are the first shapes, and alone move with k.
"""

from typing import Any

import numpy as np

from fsviz.analysis.strips import Strip, strips
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import caution
from fsviz.data import Array, Dataset, Features, Floats, Ints
from fsviz.figures import rank_colours, theme
from fsviz.figures.caution import cautioned
from fsviz.figures.class_means import along, class_mean_traces, cuts_between, ordinate_title
from fsviz.figures.ranked_names import ranked_names_figure
from fsviz.figures.theme import Figure, Trace
from fsviz.study.verdict import LEVEL

STRIP_HEIGHT, MEANS_HEIGHT, MARGINS = 82, 150, 76
FLOOR, CEILING = 0.2, 0.92  # of a strip, which leaves room below for the top-k marks


@cautioned
def spectrum_figure(analysis: Analysis, view: View) -> Figure:
    if not view.selectors:
        return theme.notice("Choose a selector above.")
    features, spectra = analysis.selections.features, analysis.results.spectra
    if spectra and view.spectrum == "processed":
        spectra = analysis.processed
    if features.axis is None:
        return ranked_names_figure(analysis, view)
    rows = strips(analysis.selections, view)
    longest = max(strip.longest for strip in rows)
    mean = None if spectra is None else _mean_on(spectra, features.axis)
    paths, readouts = [""] * len(rank_colours.COLOURS), []
    for floor, strip in zip(range(len(rows) - 1, -1, -1), rows, strict=True):
        shade = rank_colours.shade(strip, longest)
        height = 1 - shade if mean is None else mean
        drawn = along(features.axis, height, shade)
        y = floor + FLOOR + (CEILING - FLOOR) * height[drawn]
        readouts.append(_readout(strip, features, drawn, y))
        steps = rank_colours.step(strip, longest)[drawn]
        for step in np.unique(steps):
            paths[step] += _stretches(features.axis, drawn, y, steps == step)
    lines = [_coloured(step, path) for step, path in enumerate(paths) if path]
    means = [] if spectra is None else [t | {"yaxis": "y2"} for t in class_mean_traces(spectra)]
    confirmed = _confirmed(analysis)
    if confirmed:
        key = {"line": {"color": theme.translucent(theme.CONFIRMED, 0.3), "width": 10}}
        nowhere = np.full(2, np.nan)
        means.append(theme.line(nowhere, nowhere, "Confirmed", "", "") | key | {"yaxis": "y2"})
    strips_height = STRIP_HEIGHT * len(rows)
    total = strips_height + MEANS_HEIGHT * bool(means)
    bar = rank_colours.colour_bar(all(s.subsets for s in rows), longest, min(240, total))
    layout: dict[str, Any] = {
        "xaxis": theme.spectral_axis(features),
        "yaxis": {
            "domain": [0, strips_height / total], "range": [0, len(rows)], "fixedrange": True,
            "tickvals": np.arange(len(rows))[::-1] + 0.5, "ticks": "", "showline": False,
            "ticktext": [_label(strip) for strip in rows], "showgrid": False,
            "ticklabelstandoff": 8, "uirevision": len(rows),
        },
    }  # fmt: skip
    if spectra is not None:
        values = np.concatenate([trace["y"] for trace in means])
        low, high = np.nanmin(values), np.nanmax(values)
        layout["yaxis2"] = {
            "domain": [(strips_height + 14) / total, 1], "fixedrange": True, "nticks": 4,
            "title": {"text": ordinate_title(spectra)},
            "range": [low - 0.05 * (high - low), high + 0.05 * (high - low)],
        }  # fmt: skip
    return theme.figure(
        [*readouts, bar, *means],
        shapes=[*top_k_marks(analysis, view), *confirmed, *lines[::-1]],
        meta=total + MARGINS,
        # With room enough for the labels, plotly need not draw everything twice.
        margin={"l": min(220, max(104, 24 + 7 * max(len(s.label) for s in rows))), "b": 50},
        annotations=top_k_caption(view),
        hovermode="closest",
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        **layout,
    )


def _spans(axis: Floats, features: Ints) -> list[tuple[float, float]]:
    """The stretches that these features cover, out to halfway to their neighbours."""
    order = np.argsort(axis, kind="stable")
    x, chosen = axis[order], np.isin(order, features)
    cut = cuts_between(axis, x)
    half, joined = np.where(cut, 0, np.diff(x) / 2), chosen[:-1] & chosen[1:] & ~cut
    starts = (x - np.r_[0, half])[chosen & ~np.r_[False, joined]]
    ends = (x + np.r_[half, 0])[chosen & ~np.r_[joined, False]]
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def _confirmed(analysis: Analysis) -> list[dict[str, Any]]:
    """Behind the class means, whatever k is."""
    p, axis = analysis.p_adjusted, analysis.selections.features.axis
    if p is None or axis is None or not (p <= LEVEL).any():
        return []
    spans = _spans(axis, np.flatnonzero(p <= LEVEL))
    tint = theme.translucent(theme.CONFIRMED, 0.22)
    return [
        {
            "type": "path", "name": "Confirmed", "yref": "y2 domain", "layer": "below",
            "path": "".join(f"M{start:.5f},0V1H{end:.5f}V0Z" for start, end in spans),
            "fillcolor": tint, "line": {"color": tint, "width": 0.5},
        }
    ]  # fmt: skip


def top_k_marks(analysis: Analysis, view: View) -> list[dict[str, Any]]:
    """Each strip's consensus top k, as a shaded band with a solid foot."""
    axis, styles = analysis.selections.features.axis, theme.styles(analysis.selections)
    assert axis is not None
    shapes, doubtful = [], caution(analysis)
    for floor, strip in enumerate(strips(analysis.selections, view)[::-1]):
        spans = _spans(axis, strip.top(view.k))
        colour = styles[strip.selector].colour if strip.selector else theme.INK
        colour = theme.RULE if doubtful else colour
        for top, opacity in ((0.97, 0 if doubtful else 0.16), (0.12, 1)):
            path = "".join(
                f"M{start:.5f},{floor + 0.04:g}V{floor + top:g}H{end:.5f}V{floor + 0.04:g}Z"
                for start, end in spans
            )
            shapes.append(
                {
                    "type": "path",
                    "name": theme.text(strip.label),
                    "path": path,
                    "visible": bool(path),
                    "layer": "below",
                    "fillcolor": theme.translucent(colour, opacity),
                    "line": {"color": colour, "width": int(opacity)},
                }
            )
    return shapes


def top_k_caption(view: View) -> list[dict[str, Any]]:
    corner = {"xref": "paper", "yref": "paper", "x": 1, "y": 0, "yshift": -24, "showarrow": False}
    return [
        corner | {"text": f"Strips mark the top {view.k}", "xanchor": "right", "yanchor": "top"}
    ]


def zoomed(features: Features, span: list[float] | None) -> dict[str, Any]:
    """The axis around a band, with enough on each side to see its shape."""
    if span is None or features.axis is None:
        return {}
    margin = max(span[1] - span[0], np.ptp(features.axis) / 30)
    return {"range": sorted([span[0] - margin, span[1] + margin], reverse=features.descending)}


def _mean_on(spectra: Dataset, axis: Floats) -> Floats:
    """The mean spectrum at the ranked features, scaled to run from 0 to 1."""
    assert spectra.features.axis is not None
    mean = spectra.mean()
    known = np.flatnonzero(~np.isnan(mean))
    known = known[np.argsort(spectra.features.axis[known])]
    mean = np.interp(axis, spectra.features.axis[known], mean[known])
    return np.asarray((mean - mean.min()) / (np.ptp(mean) or 1))


def _stretches(axis: Floats, drawn: Array, y: Floats, mine: Array) -> str:
    """One colour's part of a line, as a path: its points, and out to halfway to each neighbour."""
    cut = cuts_between(axis, axis[drawn])
    joined = mine[:-1] & mine[1:] & ~cut
    wanted = np.column_stack([mine & ~np.r_[False, joined], mine, mine & ~np.r_[joined, False]])

    def spread(values: Floats) -> list[float]:
        half = np.where(cut, 0, np.diff(values) / 2)
        around = [values - np.r_[0, half], values, values + np.r_[half, 0]]
        return list(np.column_stack(around)[wanted].tolist())

    points = zip(np.nonzero(wanted)[1].tolist(), spread(axis[drawn]), spread(y), strict=True)
    return "".join(f"{'L' if part else 'M'}{x:.5f},{height:.3f}" for part, x, height in points)


def _coloured(step: int, path: str) -> dict[str, Any]:
    width = 1.0 if step == rank_colours.STEPS else 2.6 - 0.14 * step
    line = {"color": rank_colours.COLOURS[step], "width": width}
    return {"type": "path", "path": path, "line": line, "layer": "below"}


def _readout(strip: Strip, features: Features, drawn: Array, y: Floats) -> Trace:
    """An unseen line, since shapes do not answer the pointer."""
    assert features.axis is not None
    return {
        "type": "scatter", "mode": "lines", "name": theme.text(strip.label), "showlegend": False,
        "x": features.axis[drawn], "y": y.round(3), "line": {"width": 0},
        "text": rank_colours.standing(strip, drawn),
        "hovertemplate": "%{x:.6~g} " + features.symbol + "<br>%{text}<extra></extra>",
    }  # fmt: skip


def _label(strip: Strip) -> str:
    scored = int(strip.consensus.scored.sum())
    if scored == len(strip.consensus.scored) or strip.pooled[0].kind != "full":
        return theme.text(strip.label)
    only = "only " * (2 * scored < len(strip.consensus.scored))
    note = f"{only}{scored} scored" if scored else "none scored"
    return f"{theme.text(strip.label)}<br><span style='font-size:10px'>{note}</span>"
