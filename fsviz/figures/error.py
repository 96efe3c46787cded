"""Error against k, and stability against error."""

from typing import Any

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.trade_off import trade_off
from fsviz.analysis.view import View
from fsviz.analysis.wording import caution, error_name, error_text
from fsviz.data import counted
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.theme import Figure


def _error_axis(analysis: Analysis, view: View) -> dict[str, Any]:
    name, spectra = error_name(analysis.results, view), analysis.results.spectra
    title = {"text": name[0].upper() + name[1:]}
    if spectra and spectra.task == "regression":
        return {
            "title": {"text": f"{name} of {theme.text(str(spectra.target_name))}"},
            "hoverformat": ".3g",
        }
    return {"title": title, "tickformat": "~%", "hoverformat": ".1%"}


def shows_shuffled_errors(analysis: Analysis, view: View) -> bool:
    """They are balanced errors, which plain ones are near only for classes of like size."""
    same_scale = view.error == "balanced" or analysis.view().error == "plain"
    return same_scale and bool(analysis.results.shuffles)


@cautioned
def error_figure(analysis: Analysis, view: View) -> Figure:
    errors, styles = analysis.results.errors, theme.styles(analysis.selections)
    assert errors and analysis.results.spectra
    bands, lines = [], []
    for name in view.selectors:
        curve, spread = errors.curve(name, view.error), errors.standard_error(name, view.error)
        style, ks = styles[name], errors.ks
        if analysis.selections.runs[name].unordered:  # at the sizes that its sets have
            places = [candidate.place for candidate in analysis.candidates(name)]
            ks = np.array([candidate.k for candidate in analysis.candidates(name)])
            curve, spread = curve[places], spread[places]
        bands.append(
            theme.band(ks, np.maximum(curve - spread, 0), curve + spread, style.colour, 0.1)
        )
        lines.append(
            theme.line(ks, curve, style.label, style.colour, style.dash)
            | {"mode": "lines+markers", "marker": {"symbol": style.marker, "size": 5}}
        )
    guess = (
        "Guessing the majority class" if analysis.results.spectra.classes else "Guessing the mean"
    )
    levels = {
        "All features": (errors.curve(next(iter(errors.losses)), view.error)[-1], theme.INK),
        guess: (errors.trivial_level(view.error), theme.MUTED),
    }
    for i, (label, (level, colour)) in enumerate(levels.items()):
        flat = theme.line(
            errors.ks, np.full(len(errors.ks), level), label, colour, ("6px,4px", "1px,3px")[i]
        )
        lines.append(flat | {"line": flat["line"] | {"width": 1.2}})
    if shows_shuffled_errors(analysis, view):
        lowest, ends = [each.best_error for each in analysis.results.shuffles], errors.ks[[0, -1]]
        grey = theme.band(ends, np.full(2, min(lowest)), np.full(2, max(lowest)), theme.MUTED, 0.2)
        label = f"Lowest error of {counted(len(lowest), 'shuffle')} (range)"
        edge = {"width": 1, "color": theme.RULE}
        bands.insert(0, grey | {"name": label, "showlegend": True, "line": edge})
    return theme.figure(
        [*bands, *lines],
        xaxis=theme.k_axis(int(errors.ks[-1])),
        yaxis=_error_axis(analysis, view) | {"rangemode": "tozero"},
        shapes=[theme.k_line(view.k)],
        hovermode="x unified",
        legend=theme.LEGEND_BELOW,
        uirevision=f"error {view.error}",
    )


@cautioned
def trade_off_figure(analysis: Analysis, view: View) -> Figure:
    choices, styles = trade_off(analysis, view), theme.styles(analysis.selections)
    choices = [(choice, best and not caution(analysis)) for choice, best in choices]
    front = sorted((choice.stability, choice.error) for choice, best in choices if best)
    x, y = np.array(front).reshape(-1, 2).T
    line = theme.line(x, y, "Pareto front", theme.RULE, "solid") | {"hoverinfo": "skip"}
    traces = [line] if front else []
    for choice, best in choices:
        style = styles[choice.selector]
        about = f"Kuncheva {choice.stability:.2f}, {error_text(analysis.results, choice.error)}"
        ring = {"color": theme.INK, "width": 2 * best}
        traces.append(
            {"type": "scatter", "mode": "markers", "x": [choice.stability], "y": [choice.error]}
            | {"name": style.label + " (on the front)" * best, "text": [f"{style.label}: {about}"]}
            | {"marker": {"symbol": style.marker, "color": style.colour, "size": 14, "line": ring}}
            | {"hoverinfo": "text"}
        )
    return theme.figure(
        traces,
        xaxis={"title": {"text": f"Kuncheva stability at k = {choices[0][0].k}"}},
        yaxis=_error_axis(analysis, view) | {"rangemode": "tozero"},
        legend=theme.LEGEND_BELOW,
        uirevision=f"trade-off {view.error}",
    )
