"""Bands × pairs of classes: which classes each band separates."""

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.theme import Figure
from fsviz.views.band_findings import pair_names
from fsviz.views.words import p_text

HIGHER, LOWER = "#b2182b", "#2166ac"
DARKEST = 4  # standard deviations


@cautioned
def pairs_figure(analysis: Analysis, view: View) -> Figure:
    features, rows = analysis.selections.features, analysis.bands.by_pair(view)
    if not rows[0]:
        return theme.notice(f"No {features.region} is confirmed for any pair.")
    pairs = [
        " − ".join(theme.label(name, 16) for name in pair_names(analysis, pair))
        for pair in analysis.bands.pairs
    ]
    shapes, x, y, words, hovers, inks = [], [], [], [], [], []
    for row, bands in enumerate(rows):
        for column, band in enumerate(bands):
            size = band.size.value
            depth = 0.15 + 0.75 * min(1, abs(np.nan_to_num(size)) / DARKEST)
            fill = theme.translucent(HIGHER if size > 0 else LOWER, round(depth, 2))
            shapes.append(theme.cell(column, row, fill if band.confirmed else theme.GRID))
            x.append(column)
            y.append(row)
            words.append(f"{size:+z.1f}" if np.isfinite(size) else "–")
            hovers.append(f"{pairs[row]} at {theme.text(band.name)}<br>{p_text(band.p_adjusted)}")
            dark = band.confirmed and depth > 0.6
            inks.append("white" if dark else theme.INK if band.confirmed else theme.MUTED)
    names = [theme.label(band.name, 20) for band in rows[0]]
    side = {"ticks": "", "showline": False, "showgrid": False, "fixedrange": True}
    side["ticklabeloverflow"] = "allow"
    unit = f" ({features.symbol})" if features.symbol else ""
    return theme.figure(
        [
            {"type": "scatter", "mode": "text", "x": x, "y": y, "text": words}
            | {"textfont": {"color": inks}, "hovertext": hovers, "hoverinfo": "text"}
            | {"showlegend": False, "meta": "cells"}  # figures.js may turn them for a narrow print
        ],
        xaxis=side
        | {
            "tickvals": np.arange(len(names)),
            "ticktext": names,
            "range": [-0.5, len(names) - 0.5],
            "title": {"text": features.region.capitalize() + unit},
        },
        yaxis=side
        | {
            "tickvals": np.arange(len(pairs)),
            "ticktext": pairs,
            "range": [len(pairs) - 0.5, -0.5],
        },
        shapes=shapes,
        annotations=[
            theme.caption(
                f"Differences in SD at the leading {features.region}s. Coloured is confirmed"
            ),
            theme.holds("pairs of classes"),
        ],
        hovermode="closest",
        margin={"r": 48},  # for the last name, if it slants
        meta=max(280, 160 + 30 * len(pairs)),
        uirevision=None,
    )
