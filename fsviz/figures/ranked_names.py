"""Features without an axis, such as genes: the leading ones by name, against the selectors."""

import numpy as np

from fsviz.analysis.strips import strips
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import rank_colours, theme
from fsviz.figures.theme import Figure
from fsviz.study.verdict import LEVEL

MOST_NAMES = 40  # more would overlap on a tablet
LONGEST_NAME = 28


def ranked_names_figure(analysis: Analysis, view: View) -> Figure:
    rows, names = strips(analysis.selections, view), analysis.selections.features.names
    longest = max(strip.longest for strip in rows)
    leaders = rows[:1] if view.focus else rows
    # Taking turns down every list shows each selector's best, and not just the common ground.
    turns = np.column_stack([strip.consensus.order[:MOST_NAMES] for strip in leaders]).ravel()
    shown = np.array(list(dict.fromkeys(turns))[:MOST_NAMES])
    shades = np.mean([rank_colours.shade(strip, longest)[shown] for strip in leaders], axis=0)
    shown = shown[np.argsort(shades, kind="stable")]
    p, traces = analysis.p_adjusted, []
    sure = np.zeros(len(names), bool) if p is None else p <= LEVEL
    for place, strip in enumerate(rows):
        inside = np.isin(shown, strip.top(view.k))
        steps = rank_colours.step(strip, longest)[shown]
        words = rank_colours.standing(strip, shown)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": theme.text(strip.label),
                "x": np.arange(len(shown)),
                "y": np.full(len(shown), place),
                "text": [
                    f"{theme.text(names[j])}<br>{w}" for j, w in zip(shown, words, strict=True)
                ],
                "hoverinfo": "text",
                "showlegend": False,
                "marker": {
                    "color": [rank_colours.COLOURS[step] for step in steps],
                    "symbol": np.where(inside, "square", "circle").tolist(),
                    "size": np.where(inside, 13, 7),
                    "opacity": 1,
                },
            }
        )
    return theme.figure(
        [*traces, rank_colours.colour_bar(all(strip.subsets for strip in rows), longest, 170)],
        meta=max(300, 34 * len(rows) + 190),
        hovermode="closest",
        xaxis={
            "tickvals": np.arange(len(shown)),
            "ticktext": [theme.text(_short(names[j])) + " ✓" * bool(sure[j]) for j in shown],
            "title": {"text": "✓ confirmed" * bool(sure[shown].any())},
            "tickangle": -60,
            "tickfont": {"size": 11},
            "range": [-0.8, len(shown) - 0.2],
        },
        yaxis={
            "tickvals": np.arange(len(rows)),
            "ticktext": [theme.text(strip.label) for strip in rows],
            "range": [len(rows) - 0.4, -0.6],
            "fixedrange": True,
            "uirevision": len(rows),
        },
    )


def _short(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
