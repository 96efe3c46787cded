"""A study that found nothing says so in each figure, wherever the figure goes."""

from collections.abc import Callable
from functools import wraps

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.theme import Figure
from fsviz.views.words import caution

Drawer = Callable[[Analysis, View], Figure]

ROOM = 22  # pixels


def cautioned(draw: Drawer) -> Drawer:
    @wraps(draw)
    def drawn(analysis: Analysis, view: View) -> Figure:
        figure = draw(analysis, view)
        if words := caution(analysis):
            layout = figure["layout"]
            layout["title"] = {
                "text": f"<b>{words}</b>",
                "font": {"size": 12, "color": theme.WARNING},
                "x": 0,
                "y": 1,
                "xanchor": "left",
                "yanchor": "top",
                "pad": {"t": 5, "l": 6},
            }
            layout["margin"]["t"] += ROOM
        return figure

    return drawn
