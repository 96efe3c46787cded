"""Errors and other figures, as people write them."""

import numpy as np

from fsviz.analysis.model import Candidate
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Dataset
from fsviz.metrics.intervals import Interval
from fsviz.study.results import Results


def amount(value: float, like: float | None = None) -> str:
    """To three digits of `like`, or of itself."""
    size = abs(value if like is None else like)
    if not np.isfinite(value):
        return "–"
    if not 1e-9 <= size < 1e15:
        return f"{value:z.3g}"
    return f"{value:z,.{max(0, 2 - int(np.floor(np.log10(size))))}f}"


def with_interval(interval: Interval, unit: str) -> str:
    """`unit` is that of a metric."""
    if np.isnan(interval.value):
        return "–"
    ends = interval.value, interval.low, interval.high
    if unit == "target":
        value, low, high = (amount(end, max(map(abs, ends[1:])) / 2) for end in ends)
    else:
        value, low, high = (f"{end:z.1%}" if unit == "share" else f"{end:z.3f}" for end in ends)
    return f"{value} ({low} to {high})"


def error_name(results: Results, view: View) -> str:
    assert results.spectra
    name = "balanced error" if view.error == "balanced" else "error"
    name = "RMSE" if results.spectra.task == "regression" else name
    return name + " (optimistic)" * (results.settings.protocol == "consensus")


def error_text(results: Results, value: float) -> str:
    assert results.spectra
    return amount(value) if results.spectra.task == "regression" else f"{value:.1%}"


def candidate_name(analysis: Analysis, candidate: Candidate) -> str:
    selections = analysis.selections
    if candidate.selector is None:
        return "all features" if selections.features.axis is None else "the whole spectrum"
    label = selections.labels[candidate.selector]
    if not selections.runs[candidate.selector].unordered:
        return f"{label} at k = {candidate.k}"
    return f"{label}'s set of about {candidate.k}"


def has_k(analysis: Analysis, view: View) -> bool:
    """Whether k changes the list of any selector that is shown."""
    runs = analysis.selections.runs
    return any(runs[name].kind != "subset" for name in view.selectors or runs)


def list_name(analysis: Analysis, view: View) -> str:
    """Of the pooled list."""
    return f"the top {view.k}" if has_k(analysis, view) else "the usual subset"


def summary(results: Results) -> str:
    """What was studied."""
    data = results.data
    return (
        data.describe(results.selections.features) if isinstance(data, Dataset) else data.describe()
    )


def p_text(p: float) -> str:
    return f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def caution(analysis: Analysis) -> str:
    """What every figure and table of a study without a signal must carry."""
    words = {
        "none": "Nothing reliable was found: this may be pure chance.",
        "untestable": "Too few specimens for a verdict: this may be pure chance.",
    }
    return words.get(analysis.verdict.signal, "") if analysis.verdict else ""
