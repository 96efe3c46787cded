"""The final PLS model: its error against components, and its coefficients and VIP."""

from typing import Any

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Features, Floats, counted
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.class_means import class_look
from fsviz.figures.theme import Figure, Trace
from fsviz.views.words import candidate_name

MOST_NAMES = 20
ZERO = {"zeroline": True, "zerolinecolor": theme.RULE}


@cautioned
def pls_figure(analysis: Analysis, view: View) -> Figure:
    candidate = analysis.models.shown(view).candidate
    pls, coefficients, vip = analysis.models.pls(candidate)
    features = analysis.selections.features.take(analysis.models.candidates.columns(candidate))
    kept, rmse, classes = len(pls.loadings), pls.inner_rmse, analysis.target.classes
    outputs = classes[1:] if len(classes) == 2 else classes or ("",)
    traces = [
        _stems(features, weights, name, class_look(i)[0], "2")
        for i, (name, weights) in enumerate(zip(outputs, coefficients, strict=True))
    ]
    traces.append(_stems(features, vip, "", theme.COLOURS[0], "3"))
    along: dict[str, Any] = {"title": {"text": "Feature, in the list's order"}}
    if features.axis is not None:
        along = theme.spectral_axis(analysis.selections.features)
        ends = theme.padded(np.array(along["range"]), 0.01)  # or the frame halves a stem at an end
        along["range"] = sorted(ends, reverse=features.descending)
    elif len(features) <= MOST_NAMES:
        names = [theme.label(name, 20) for name in features.titles]
        along = {"tickvals": np.arange(1, len(names) + 1), "ticktext": names}
        along["range"] = [0.4, len(names) + 0.6]
    along["domain"] = [0 if rmse is None else 0.43, 1]
    used = theme.text(candidate_name(analysis, candidate))
    title = f"PLS with {counted(kept, 'component')} on {used}"
    if rmse is not None:
        counts = np.arange(1, len(rmse) + 1)
        curve = theme.line(counts, rmse, "Inner RMSE", theme.INK, "solid")
        marks = {"size": np.where(counts == kept, 11, 4), "color": theme.INK, "opacity": 1}
        traces.append(curve | {"mode": "lines+markers", "marker": marks, "showlegend": False})
    return theme.figure(
        traces,
        xaxis={
            "domain": [0, 0.28],
            "title": {"text": "Components"},
            "visible": rmse is not None,
            "dtick": 1 + (0 if rmse is None else len(rmse) // 6),
        },
        yaxis={"title": {"text": "Inner cross-validated RMSE"}, "visible": rmse is not None},
        xaxis2=along | {"anchor": "y2", "matches": "x3", "showticklabels": False, "title": None},
        yaxis2={"anchor": "x2", "domain": [0.54, 1], "title": {"text": "Coefficient"}} | ZERO,
        xaxis3=along | {"anchor": "y3"},
        yaxis3={"anchor": "x3", "domain": [0, 0.46], "title": {"text": "VIP"}} | ZERO,
        shapes=[
            {
                "type": "line",
                "xref": "x3 domain",
                "yref": "y3",
                "x0": 0,
                "x1": 1,
                "y0": 1,
                "y1": 1,
                "line": {"color": theme.MUTED, "width": 1, "dash": "2px,3px"},
            }
        ],
        annotations=[theme.caption(title), theme.holds(f"PLS on {used}")],
        hovermode="closest",
        legend=theme.LEGEND_BELOW,
        uirevision=repr(candidate),
    )


def _stems(features: Features, values: Floats, name: str, colour: str, panel: str) -> Trace:
    """A line from 0 for each feature, since a list has gaps that a curve would bridge."""
    x = np.arange(1.0, len(features) + 1) if features.axis is None else features.axis
    y = np.column_stack([0 * values, values, np.nan * values]).ravel()
    stems = theme.line(np.repeat(x, 3), y, theme.label(name), colour, "solid")
    words = np.repeat([theme.text(title) for title in features.titles], 3).tolist()
    return stems | {
        "xaxis": f"x{panel}",
        "yaxis": f"y{panel}",
        "showlegend": bool(name),
        "text": words,
        "hoverinfo": "text+y",
    }
