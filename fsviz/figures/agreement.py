"""The selector × selector heatmap."""

import numpy as np

from fsviz.analysis.agreement import agreement, equivalent_pairs, has_k
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.theme import Figure


@cautioned
def agreement_figure(analysis: Analysis, view: View) -> Figure:
    names, matrix = agreement(analysis, view)
    shown = analysis.stability.supporting("kuncheva", view.selectors)
    if len(names) < 2:
        return theme.notice("Agreement needs two selectors that each scored enough features.")
    equivalent = {frozenset(pair) for pair in equivalent_pairs(names, matrix)}
    shapes, x, y, words, inks = [], [], [], [], []
    for (row, a), (column, b) in ((i, j) for i in enumerate(shown) for j in enumerate(shown)):
        known = a in names and b in names
        value = matrix[names.index(a), names.index(b)] if known else 0
        fill = theme.translucent(theme.ACCENT, round(max(0.0, value), 3)) if known else theme.GRID
        outline = {
            "line": {"color": theme.INK, "width": 2 if frozenset((a, b)) in equivalent else 0}
        }
        shapes.append(theme.cell(column, row, fill) | outline)
        x.append(column)
        y.append(row)
        words.append(f"{value:z.2f}" if known else "–")
        inks.append("white" if value > 0.6 else theme.INK)
    labels = [theme.label(analysis.selections.labels[name]) for name in shown]
    side = {"tickvals": np.arange(len(shown)), "ticktext": labels, "showgrid": False}
    side |= {"ticks": "", "showline": False, "fixedrange": True, "ticklabeloverflow": "allow"}
    at = f", k = {view.k}" if has_k(analysis, view) else ""
    return theme.figure(
        [
            {"type": "scatter", "mode": "text", "x": x, "y": y, "text": words}
            | {"textfont": {"color": inks}, "hoverinfo": "skip", "showlegend": False}
        ],
        xaxis=side
        | {
            "range": [-0.5, len(shown) - 0.5],
            "title": {"text": f"Kuncheva agreement{at}"},
        },
        yaxis=side | {"range": [len(shown) - 0.5, -0.5]},
        shapes=shapes,
        annotations=[theme.holds(f"agreement{at}")],
        margin={"t": 8, "r": 48},  # for the last name, if it slants
        meta=max(380, 160 + 24 * len(shown)),
        uirevision=None,
    )
