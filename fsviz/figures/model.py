"""A model's held-out predictions: confusion and ROC, or predicted against measured."""

from collections import Counter
from typing import Any

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Dataset, listing, written
from fsviz.figures import theme
from fsviz.figures.caution import cautioned
from fsviz.figures.class_means import class_look
from fsviz.figures.theme import Figure, Trace
from fsviz.metrics.cases import Cases
from fsviz.target import natural_order
from fsviz.views.words import amount, candidate_name

LEFT, RIGHT = [0, 0.43], [0.59, 1]
LONGEST_CLASS = 16


@cautioned
def model_figure(analysis: Analysis, view: View) -> Figure:
    shown, data = analysis.models.shown(view), analysis.studied
    candidate, cases, tested = shown.candidate, shown.performance.cases, shown.tested
    if data.classes:
        marked = (
            bool(view.positive or view.specificity or view.prevalence) and len(data.classes) == 2
        )
        positive = analysis.models.positive(view)
        traces, layout = _classes(cases, data, positive, marked)
    else:
        traces, layout = _quantity(cases, data)
    if tested and tested.cases and not data.classes:
        look = {"color": theme.COLOURS[3], "symbol": "diamond", "size": 5, "opacity": 0.5}
        own = _quantity(tested.cases, analysis.results.partition.tested)[0][1::2]
        traces += [trace | {"name": "Test set", "marker": look} for trace in own]
        traces[1]["showlegend"] = traces[-1]["showlegend"] = True
    name = theme.text(candidate_name(analysis, candidate))
    title = f"Held-out predictions from {name}"
    times = len(cases.row) / len(data.samples)
    if times != 1:
        title += f" (each sample {written(times, 2)} times)"
    layout["xaxis"] |= {"domain": LEFT}
    layout["xaxis2"] |= {"domain": RIGHT, "anchor": "y2"}
    layout["yaxis2"] |= {"anchor": "x2"}
    return theme.figure(
        traces,
        annotations=[theme.caption(title), theme.holds(f"predictions from {name}")],
        hovermode="closest",
        legend=theme.LEGEND_BELOW,
        uirevision=repr(candidate),
        **layout,
    )


def _titled(text: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": text}, **more}


def _quantity(cases: Cases, data: Dataset) -> tuple[list[Trace], dict[str, Any]]:
    rows, case, counts = np.unique(cases.row, return_inverse=True, return_counts=True)
    measured, predicted = data.y[rows], np.bincount(case, cases.predicted) / counts
    residuals, scale = predicted - measured, float(np.ptp(measured)) / 10
    words = [
        f"{theme.text(data.samples[row])}<br>measured {amount(m, scale)}, "
        f"predicted {amount(p, scale)}"
        for row, m, p in zip(rows, measured, predicted, strict=True)
    ]
    dots = {
        "type": "scatter",
        "mode": "markers",
        "name": "Cross-validated",
        "showlegend": False,
        "x": measured,
        "text": words,
        "hoverinfo": "text",
        "cliponaxis": False,
        "customdata": data.row_numbers[rows].tolist(),
        "marker": {"color": theme.COLOURS[0], "size": 6, "opacity": 0.75},
    }
    ends = np.array([measured.min(), measured.max()])
    quiet, second = {"showlegend": False, "hoverinfo": "skip"}, {"xaxis": "x2", "yaxis": "y2"}
    traces = [
        theme.line(ends, ends, "", theme.RULE, "solid") | quiet,
        dots | {"y": predicted},
        theme.line(ends, ends * 0, "", theme.RULE, "solid") | quiet | second,
        dots | {"y": residuals} | second,
    ]
    target = theme.label(data.labels.name, 22)
    return traces, {
        "xaxis": _titled(f"Measured {target}"),
        "yaxis": _titled(f"Predicted {target}"),
        "xaxis2": _titled(f"Measured {target}"),
        "yaxis2": _titled("Predicted − measured"),
    }


def _classes(
    cases: Cases, data: Dataset, positive: int, marks_threshold: bool
) -> tuple[list[Trace], dict[str, Any]]:
    names = list(data.labels.classes)
    order = natural_order(names)
    cells, shapes = _confusion(cases, data, names, order)
    curves = [
        _roc(cases, label, names[label], data, order.index(label))
        for label in ([positive] if len(names) == 2 else order)
    ]
    if marks_threshold:
        false, true = (
            cases.predicted[(cases.truth == positive) == ill] == positive for ill in (False, True)
        )
        curves.append(
            theme.line(np.array([false.mean()]), np.array([true.mean()]), "The threshold", "", "")
            | {"marker": {"color": theme.INK, "size": 10}, "hoverinfo": "x+y", "cliponaxis": False}
        )
    diagonal = theme.line(np.arange(2.0), np.arange(2.0), "Guessing", theme.MUTED, "1px,3px")
    second = {"xaxis": "x2", "yaxis": "y2"}
    short = [theme.label(names[label], LONGEST_CLASS) for label in order]
    side = {
        "tickvals": np.arange(len(names)),
        "ticktext": short,
        "ticks": "",
        "showgrid": False,
        "showline": False,
        "fixedrange": True,
    }
    share = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    return [cells, *(trace | second for trace in (*curves, diagonal | {"hoverinfo": "skip"}))], {
        "xaxis": _titled("Predicted class", range=[-0.5, len(names) - 0.5], **side),
        "yaxis": _titled("True class", range=[len(names) - 0.5, -0.5], **side),
        "xaxis2": _titled("1 − specificity", **share),
        "yaxis2": _titled("Sensitivity", **share),
        "shapes": shapes,
    }


def _confusion(
    cases: Cases, data: Dataset, names: list[str], order: list[int]
) -> tuple[Trace, list[Any]]:
    counts = cases.confusion[np.ix_(order, order)]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    truths, guesses = np.indices(counts.shape).reshape(2, -1).tolist()
    words, hovers, shapes = [], [], []
    for true, guess in zip(truths, guesses, strict=True):
        count, share = counts[true, guess], shares[true, guess]
        shapes.append(theme.cell(guess, true, theme.translucent(theme.ACCENT, round(share, 3))))
        words.append(f"{count}<br>{share:.0%}" if len(names) <= 5 else str(count or ""))
        true, guess = order[true], order[guess]
        rows = Counter(cases.row[(cases.truth == true) & (cases.predicted == guess)].tolist())
        who = [f"{theme.text(data.samples[row])} (×{n})" for row, n in rows.most_common()]
        title = theme.text(f"{names[true]} predicted as {names[guess]}: {count}")
        hovers.append(f"<b>{title}</b><br>{listing(who, 12).replace('), ', '),<br>')}")
    inks = np.where(shares.ravel() > 0.6, "white", theme.INK).tolist()
    return {
        "type": "scatter",
        "mode": "text",
        "name": "Confusion matrix",
        "showlegend": False,
        "x": guesses,
        "y": truths,
        "text": words,
        "textfont": {"color": inks},
        "hovertext": hovers,
        "hoverinfo": "text",
    }, shapes


def _roc(cases: Cases, label: int, name: str, data: Dataset, place: int) -> Trace:
    false, true, reached = cases.roc(label)
    # The points along a straight stretch add nothing to the line.
    turns = np.diff(np.sign(np.diff([false, true])), prepend=-1, append=-1).any(axis=0)
    turns[1:-1] |= (np.diff(false) * np.diff(true) > 0)[1:]
    words = ["", *(f"Down to {theme.text(data.samples[row])}" for row in reached[turns[1:]])]
    title = f"ROC of {theme.label(name, LONGEST_CLASS)}"
    curve = theme.line(false[turns], true[turns], title, *class_look(place))
    return curve | {"text": words, "hoverinfo": "x+y+text"}
