"""A first look at uploaded rankings: which features each selector favours."""

import numpy as np

from fsviz.data import Rankings
from fsviz.figures import theme
from fsviz.figures.theme import Figure
from fsviz.selection import Runs

NAMES = 20


def rankings_preview(rankings: Rankings) -> Figure:
    """The leading features by name, so that a ranking read upside down is plain to see."""
    selectors = list(rankings.scores)[: len(theme.COLOURS)]
    runs = [Runs.from_scores(rankings.scores[name]) for name in selectors]
    turns = np.column_stack([own.consensus.order[:NAMES] for own in runs]).ravel()
    shown = list(dict.fromkeys(turns))[:NAMES]
    k = min(10, *(max(1, own.shortest) for own in runs), max(1, len(rankings.features) // 2))
    traces = [
        {"type": "bar", "name": theme.text(name), "y": own.top(k)[:, shown].mean(axis=0)}
        | {"marker": {"color": colour}, "showlegend": True}
        for name, own, colour in zip(selectors, runs, theme.COLOURS, strict=False)
    ]
    names = [theme.text(rankings.features.names[j][:24]) for j in shown]
    subsets = all(own.kind == "subset" for own in runs)
    return theme.figure(
        traces,
        xaxis={"tickvals": list(range(len(shown))), "ticktext": names, "tickangle": -40},
        yaxis={
            "title": {"text": "Runs choosing it" if subsets else f"Runs with it in the top {k}"},
            "tickformat": ".0%",
        },
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        uirevision=None,
    )
