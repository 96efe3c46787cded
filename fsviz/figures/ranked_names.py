"""Features without an axis, such as genes: the leading ones by name, against the selectors."""

from itertools import chain, zip_longest

import numpy as np

from fsviz.analysis.strips import strips
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted
from fsviz.figures import rank_colours, theme
from fsviz.figures.theme import Figure
from fsviz.views.words import list_name

MOST_NAMES = 40  # more would overlap on a tablet
LONGEST_NAME = 20


def ranked_names_figure(analysis: Analysis, view: View) -> Figure:
    rows, names = strips(analysis.selections, view), analysis.selections.features.titles
    longest = max(strip.longest for strip in rows)
    leaders = rows[:1] if view.focus else rows
    # Taking turns down every list shows each selector's best, and not just the common ground.
    turns = chain(*zip_longest(*(strip.consensus.top(MOST_NAMES) for strip in leaders)))
    shown = np.array([j for j in dict.fromkeys(turns) if j is not None][:MOST_NAMES])
    if not shown.size:
        return theme.notice("No feature was scored in most runs.")
    shades = np.mean([rank_colours.shade(strip, longest)[shown] for strip in leaders], axis=0)
    shown = shown[np.argsort(shades, kind="stable")]
    sure, traces = analysis.bands.points(view, view.pair), []
    styles = theme.styles(analysis.selections)
    for place, strip in enumerate(rows):
        inside = np.isin(shown, strip.top(view.k))
        steps = rank_colours.step(strip, longest)[shown]
        rank_texts = rank_colours.rank_texts(strip, shown)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": theme.text(strip.label),
                **({"uid": styles[strip.selector].uid("names")} if strip.selector else {}),
                "x": np.arange(len(shown)),
                "y": np.full(len(shown), place),
                "text": [
                    f"{theme.text(names[j])}<br>{w}" for j, w in zip(shown, rank_texts, strict=True)
                ],
                "customdata": shown.tolist(),
                "meta": "best first",  # figures.js turns this figure for a narrow print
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
    words = f"Squares: {list_name(analysis, view)}"
    listed = np.unique(np.concatenate([strip.top(view.k) for strip in rows]))
    if left_out := len(np.setdiff1d(listed, shown)):
        words += f". Not shown: {counted(left_out, 'more feature')} in some selector's list"
    if sure[shown].any():
        words += ". ✓ is confirmed"
    return theme.figure(
        [*traces, rank_colours.colour_bar(all(strip.subsets for strip in rows), longest, 130)],
        annotations=[
            theme.caption(words),
            theme.holds(f"leading features, {list_name(analysis, view)}"),
        ],
        meta=max(280, 22 * len(rows) + 150),
        margin={"t": 22},
        hovermode="closest",
        xaxis={
            "tickvals": np.arange(len(shown)),
            "ticktext": [
                theme.label(names[j], LONGEST_NAME) + (" ✓" if sure[j] else "") for j in shown
            ],
            "fixedrange": True,
            "tickangle": -50,
            "tickfont": {"size": 11},
            "range": [-0.8, len(shown) - 0.2],
        },
        yaxis={
            "tickvals": np.arange(len(rows)),
            "ticktext": [theme.label(strip.label) for strip in rows],
            "range": [len(rows) - 0.4, -0.6],
            "fixedrange": True,
            "uirevision": len(rows),
        },
    )
