"""Error against k, and stability against error."""

from dataclasses import astuple
from typing import Any

import numpy as np

from fsviz.analysis.selectors import ratings
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Floats
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.theme import Figure, Trace
from fsviz.validation.choice import tested_lists
from fsviz.views.words import capitalised, error_name, error_text

MARKER = 0.028  # its width, as a share of the plot's
NEAR = 0.25  # of the curves' range: how far the axis stretches for a reference


def error_axis(analysis: Analysis, view: View, values: Floats) -> dict[str, Any]:
    name, (low, high) = error_name(analysis, view.error), theme.padded(values, 0.08)
    fitted = {"range": [max(0, low), high]}
    if not analysis.target.classes:
        title = f"{name} of {theme.label(analysis.target.name)}"
        return fitted | {"title": {"text": title}, "hoverformat": ",.3r"}
    return fitted | {
        "title": {"text": capitalised(name)},
        "tickformat": ".1~%",
        "hoverformat": ".1%",
    }


@cautioned
def error_figure(analysis: Analysis, view: View) -> Figure:
    """The axis fits the curves. A reference that is far above them is given in words."""
    errors, styles = analysis.errors, theme.styles(analysis.selections)
    bands, lines = [], []
    for name in view.selectors:
        curve, spread = errors.curve(name, view.error), errors.standard_error(name, view.error)
        style, ks = styles[name], errors.ks
        if analysis.selections.runs[name].unordered:  # at the sizes that its sets have
            tested = tested_lists(name, analysis.selections.runs[name], ks)
            places = [candidate.place for candidate in tested]
            ks = np.array([candidate.k for candidate in tested])
            curve, spread = curve[places], spread[places]
        bands.append(
            theme.band(ks, np.maximum(curve - spread, 0), curve + spread, style.colour, 0.08)
        )
        marker = {"symbol": style.marker, "size": 5}
        lines.append(
            theme.line(ks, curve, style.label, style.colour, style.dash)
            | {"mode": "lines+markers", "marker": marker, "cliponaxis": False}
            | {"uid": style.uid("error")}
        )

    def level(value: float, label: str, colour: str, dash: str) -> Trace:
        flat = theme.line(errors.ks, np.full(len(errors.ks), value), label, colour, dash)
        return flat | {"line": flat["line"] | {"width": 1.2}}

    whole = errors.curve(next(iter(errors.losses)), view.error)[-1]
    lines.append(level(whole, "All features", theme.INK, "6px,4px"))
    values = np.concatenate([trace["y"] for trace in (*bands, *lines)])
    guess = errors.trivial_level(view.error)
    near = np.nanmax(values) + NEAR * (np.nanmax(values) - np.nanmin(values))
    words = f"Guessing: {error_text(analysis, guess)}"
    if guess <= near:
        lines.append(level(guess, "Guessing", theme.MUTED, "1px,3px"))
        values = np.r_[values, guess]
    return theme.figure(
        [*bands, *lines],
        xaxis=theme.k_axis(int(errors.ks[-1])),
        yaxis=error_axis(analysis, view, values),
        shapes=[theme.k_line(view.k)],
        annotations=[theme.caption(words), theme.holds("error against k")],
        hovermode="x unified",
        legend=theme.LEGEND_BELOW,
        uirevision=f"error {view.error} {view.selectors}",
    )


@cautioned
def trade_off_figure(analysis: Analysis, view: View) -> Figure:
    rated, styles = ratings(analysis, view), theme.styles(analysis.selections)
    if not rated.every:
        return theme.notice("No selector shown has a stability.")
    x, y = (
        np.array([astuple(getattr(rating, name)) for rating in rated.every])
        for name in ("stability", "error")
    )
    across = theme.padded(x, 0.05)
    up = error_axis(analysis, view.model_copy(update={"error": "balanced"}), y)
    up["range"] = theme.padded(y, 0.05)
    shifts = _dodged(x[:, 0] / np.ptp(across), y[:, 0] / np.ptp(up["range"])) * np.ptp(across)
    ends = np.array([(r.stability.value, r.error.value) for r in rated.front]).reshape(-1, 2)
    front = theme.line(ends[:, 0], ends[:, 1], "Front", theme.RULE, "4px,4px")
    traces = [front | {"hoverinfo": "skip"}] if rated.front else []
    for rating, own_x, own_y, shift in zip(rated.every, x, y, shifts, strict=True):
        style = styles[rating.selector]
        about = f"{rating.stability.value:z.2f}, {error_text(analysis, rating.error.value)}"
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": style.label,
                "uid": style.uid("point"),
                "x": [own_x[0] + shift],
                "y": [own_y[0]],
                "error_x": _bars(own_x[0] + shift, own_x, style.colour),
                "error_y": _bars(own_y[0], own_y, style.colour),
                "text": [f"{style.label}: {about}"],
                "hoverinfo": "text",
                "marker": {"symbol": style.marker, "color": style.colour, "size": 12},
                "cliponaxis": False,
                "showlegend": True,
            }
        )
    title = "Agreement with another study" if analysis.halves else "Kuncheva stability"
    words = "Low and to the right is best" + ". Markers that overlap are moved apart" * bool(
        shifts.any()
    )
    return theme.figure(
        traces,
        xaxis={
            "title": {"text": f"{title} at k = {view.k}"},
            "range": theme.padded(np.r_[x.ravel(), x[:, 0] + shifts], 0.05),
        },
        yaxis=up,
        annotations=[theme.caption(words), theme.holds(f"stability against error, k = {view.k}")],
        legend=theme.LEGEND_BELOW,
        hovermode="closest",
        uirevision=f"trade-off {view.selectors} {view.k}",
    )


def _bars(at: float, interval: Floats, colour: str) -> dict[str, Any]:
    below, above = np.nan_to_num([at - interval[1], interval[2] - at]).clip(0).tolist()
    look = {"color": theme.translucent(colour, 0.45), "thickness": 1, "width": 0}
    return look | {"array": [above], "arrayminus": [below]}


def _dodged(x: Floats, y: Floats) -> Floats:
    """Sideways shifts that leave every marker in sight. All three are shares of the plot."""
    shifts = np.zeros(len(x))
    for i in range(len(x)):
        for step in range(2 * len(x)):
            shifts[i] = MARKER * ((step + 1) // 2) * (-1) ** step
            apart = np.hypot(x[:i] + shifts[:i] - x[i] - shifts[i], (y[:i] - y[i]) / 1.5)
            if not (apart < 0.99 * MARKER).any():
                break
    return shifts
