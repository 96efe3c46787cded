"""One look for every figure, and each selector's place in it."""

import colorsys
import hashlib
import html
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsviz.data import Array, Features
from fsviz.planning.settings import PAPER_SELECTORS
from fsviz.selectors.catalogue import SELECTORS
from fsviz.validation.evidence import Selections

Figure = dict[str, Any]
Trace = dict[str, Any]

INK, MUTED, RULE, GRID, UNSCORED = "#1d2733", "#566270", "#aab2bc", "#edf0f3", "#c9ced4"
ACCENT, WARNING, CONFIRMED = "#14557f", "#9a4407", "#2e9e6b"
FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"

# One for each selector, in the catalogue's order. Okabe and Ito's, then mostly Paul Tol's.
COLOURS = (
    "#0072b2", "#56b4e9", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#332288", "#aa4499",
    "#999933", "#117733", "#882255", "#0099cc", "#ee6677", "#8866cc", "#44aa99", "#661100",
    "#6699cc", "#b8860b", "#5c4033", "#c2185b",
)  # fmt: skip
LONGEST_LABEL = 26
# None is like the copper of the ranks, or the orange of odd samples.
CLASS_COLOURS = (
    "#1f78d1", "#d6409f", "#0f9b8e", "#8a9a00", "#6f42c1", "#4cc3e6", "#7b8794", "#1b6b3a",
    "#203a8f", "#c08ae6",
)  # fmt: skip
DASHES = ("solid", "7px,3px", "2px,2px", "solid", "9px,3px,2px,3px", "13px,4px", "4px,4px")
MARKERS = (
    ("circle", "circle", "●"), ("square", "square", "■"), ("diamond", "diamond", "◆"),
    ("triangle-up", "circle-open", "▲"), ("cross", "cross", "✚"),
    ("triangle-down", "square-open", "▼"), ("star", "diamond-open", "★"), ("x", "x", "✖"),
)  # fmt: skip

# Merged into each figure, and with each axis's type spelt out: a plotly template, or a type
# left to plotly, turns every small update into a full redraw.
_AXIS = {
    "type": "linear", "showline": True, "linecolor": RULE, "gridcolor": GRID, "zeroline": False,
    "ticks": "outside", "ticklen": 4, "tickcolor": RULE, "automargin": True,
    "title": {"standoff": 8, "font": {"size": 12}}, "exponentformat": "power", "minexponent": 7,
}  # fmt: skip
_LAYOUT = {
    "font": {"family": FONT, "size": 12, "color": INK},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "margin": {"l": 52, "r": 12, "t": 28, "b": 44},
    "hoverlabel": {"bgcolor": "white", "bordercolor": RULE, "font": {"color": INK}},
    "legend": {
        "itemclick": False,
        "itemdoubleclick": False,
        "font": {"size": 11},
        "maxheight": 4000,
    },
    "uirevision": "kept",
}
LEGEND_BELOW = {"orientation": "h", "x": 0, "y": 0, "yref": "container", "yanchor": "bottom"}


@dataclass(frozen=True)
class Style:
    label: str  # safe to put in a figure
    colour: str
    dash: str
    marker: str
    marker_3d: str
    glyph: str
    number: int = -1  # among its study's selectors

    def uid(self, part: str) -> str:
        """For a trace of this selector. lifting.js lifts it by that."""
        return f"_s{self.number}_{part}"


def styles(selections: Selections) -> dict[str, Style]:
    """A colour follows from the name alone. Dashes and markers keep a study's selectors apart."""
    paper = {name: i for i, name in enumerate(PAPER_SELECTORS) if name in selections.runs}
    free = (i for i in range(len(selections.runs) + len(paper)) if i not in paper.values())
    places = {name: paper[name] if name in paper else next(free) for name in selections.runs}
    return {
        name: Style(
            label(selections.labels[name]),
            _colour(name),
            DASHES[i % len(DASHES)],
            *MARKERS[i % len(MARKERS)],
            number,
        )
        for number, (name, i) in enumerate(places.items())
    }


def _colour(name: str) -> str:
    for selector, colour in zip(SELECTORS.values(), COLOURS, strict=True):
        if name.casefold() in (selector.name, selector.label.casefold()):
            return colour
    hue, depth = hashlib.sha256(name.encode()).digest()[:2]
    parts = colorsys.hls_to_rgb(hue / 256, (0.27, 0.37, 0.47)[depth % 3], 0.7)
    return "#" + bytes(round(255 * part) for part in parts).hex()


def text(users_text: str) -> str:
    """plotly reads markup in every string."""
    return html.escape(users_text, quote=False)


def label(name: str, longest: int = LONGEST_LABEL) -> str:
    """Cut in the middle, since long names often differ only at an end."""
    if len(name) > longest:
        name = f"{name[: longest // 2]}…{name[longest // 2 + 1 - longest :]}"
    return text(name)


def caption(words: str) -> dict[str, Any]:
    """A line above the plot. figures.js knows it by its name, and wraps it for print."""
    corner = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left"}
    return corner | {"name": "caption", "text": words, "yanchor": "bottom", "showarrow": False}


def holds(words: str) -> dict[str, Any]:
    """An unseen note, which figures.js makes the name of the figure's file."""
    return {"name": "holds", "text": words, "visible": False}


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def figure(traces: list[Trace], **layout: Any) -> Figure:
    """`meta` is the height that it needs. Anything but a plain value there forces full redraws."""
    axes = {name: _AXIS for name in layout if name[1:5] == "axis"}
    notes = [{"showarrow": False} | note for note in layout.pop("annotations", [])]
    if any("uid" in trace for trace in traces):  # or plotly hands a selector's to a new trace
        traces = [{"uid": f"_t{place}"} | trace for place, trace in enumerate(traces)]
    return {"data": traces, "layout": _merged(_LAYOUT | axes, layout | {"annotations": notes})}


def _merged(under: Any, over: Any) -> Any:
    if isinstance(under, dict) and isinstance(over, dict):
        return deepcopy(under) | {
            key: _merged(under.get(key), value) for key, value in over.items()
        }
    return over


def notice(message: str) -> Figure:
    """Stands in for a figure that cannot be drawn, and says why."""
    words = {"text": text(message), "xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5}
    hidden = {"visible": False}
    return figure(
        [], annotations=[words] if message else [], xaxis=hidden, yaxis=hidden, uirevision="notice"
    )


def spectral_axis(features: Features) -> dict[str, Any]:
    assert features.axis is not None
    titles = {"ppm": "Chemical shift (ppm)", "m/z": "m/z", "none": "Position"}
    title = titles.get(features.unit, f"{features.noun.capitalize()} ({features.symbol})")
    ends = sorted(
        map(float, (features.axis.min(), features.axis.max())), reverse=features.descending
    )
    return {
        "title": {"text": title},
        "range": ends,
        "showgrid": False,
        "tickformat": "~f",
    }


def k_axis(largest: int) -> dict[str, Any]:
    steps = (1,) if largest > 3000 else (1, 3) if largest > 60 else (1, 2, 5)
    ticks = [step * 10**power for power in range(7) for step in steps]
    return {"type": "log", "tickvals": ticks, "tickangle": 0, "title": {"text": "k, features kept"}}


def log_axis(values: Array, most: int = 5) -> dict[str, Any]:
    """With a few round ticks among these values. Over a decade or two, plotly's own collide."""
    known = values[np.isfinite(values) & (values > 0)]
    low, high = (known.min(), known.max()) if known.size else (1, 1)
    powers = range(int(np.floor(np.log10(low))), int(np.log10(high)) + 1)
    for steps in ((1, 2, 3, 4, 6, 8), (1, 2, 5), (1, 3), (1,)):
        ticks = [(s, p) for p in powers for s in steps if low <= s * 10.0**p <= high]
        if len(ticks) <= most - (len(steps) > 3):
            break
    ticks = ticks[:: -(-len(ticks) // most) or 1]
    plain = all(-4 < power < 5 for _, power in ticks)
    return {
        "type": "log",
        "tickvals": [step * 10.0**power for step, power in ticks],
        "ticktext": [
            f"{s * 10.0**p:,g}" if plain else f"{s}×10<sup>{p}</sup>".removeprefix("1×")
            for s, p in ticks
        ],
    }


def k_line(k: int, axis: str = "") -> dict[str, Any]:
    return {
        "type": "line",
        "xref": f"x{axis}",
        "yref": f"y{axis} domain",
        "x0": k,
        "x1": k,
        "y0": 0,
        "y1": 1,
        "line": {"color": INK, "width": 1},
        "label": {
            "text": f"k = {k}",
            "textposition": "start",
            "textangle": 0,
            "padding": 3,
            "xanchor": "left",
            "yanchor": "bottom",
            "font": {"size": 11, "color": MUTED},
        },
    }


def _short(values: Array) -> Array:
    """Seven digits of the largest, whatever the unit: the rest would only fill the page."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=0)
    return values.round(6 - int(np.floor(np.log10(largest)))) if largest else values


def cell(column: int, row: int, fill: str) -> dict[str, Any]:
    """Of a heatmap. plotly's own exports as a bitmap."""
    corners = {"x0": column - 0.48, "x1": column + 0.48, "y0": row - 0.47, "y1": row + 0.47}
    return {"type": "rect", "fillcolor": fill, "line": {"width": 0}, "layer": "below"} | corners


def line(x: Array, y: Array, label: str, colour: str, dash: str) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines" if len(x) > 1 else "markers",
        "name": label,
        "x": x,
        "y": _short(y),
        "line": {"color": colour, "width": 1.8, "dash": dash},
    }


def key(label: str, **look: Any) -> Trace:
    """An entry in the legend, for something that is no line."""
    nowhere = np.full(2, np.nan)
    return line(nowhere, nowhere, label, "", "") | {"line": look}


def padded(values: Array, share: float = 0.06) -> list[float]:
    """An axis range around these values."""
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    room = share * (high - low or abs(high) or 1)
    return [low - room, high + room]


def band(x: Array, low: Array, high: Array, colour: str, opacity: float) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "name": "",
        "showlegend": False,
        "hoverinfo": "skip",
        "x": np.r_[x, x[::-1]],
        "y": _short(np.r_[low, high[::-1]]),
        "fill": "toself",
        "fillcolor": translucent(colour, opacity),
        "line": {"width": 0},
    }


FLAT = ("zoom2d", "pan2d", "resetScale2d")
TOOLS = {2: ("lasso2d", *FLAT), 3: ("tableRotation", "zoom3d", "resetCameraDefault3d")}  # a map's


def config(buttons: tuple[str, ...] = FLAT) -> dict[str, Any]:
    """For every graph. One of plotly's own buttons would upload the figure to a third party."""
    return {
        "showSendToCloud": False,
        "displaylogo": False,
        "showTips": False,
        "scrollZoom": False,
        "modeBarButtons": [list(buttons)] if buttons else [],
    }
