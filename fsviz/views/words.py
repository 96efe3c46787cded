"""Errors, names and other figures, as people write them."""

from collections.abc import Iterable

import numpy as np

from fsviz.analysis.agreement import has_k
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing, written
from fsviz.metrics.intervals import Interval
from fsviz.study.results import Results
from fsviz.validation.records import Candidate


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
        value, low, high = (amount(end, np.nanmax(np.abs(ends)) / 2) for end in ends)
    else:
        style = "z.1%" if unit == "share" else "z.3f" if abs(interval.value) < 10 else "z.1f"
        value, low, high = (format(end, style) for end in ends)
    return value if np.isnan(interval.low) else f"{value} ({low} to {high})"


def p_text(p: float) -> str:
    """999 shuffles can show no less than 0.001."""
    if p <= 0.001:
        return "p ≤ 0.001"
    return f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def percent(share: float) -> str:
    """With as many digits as keep it from reading as none or all."""
    for digits in range(4):
        if 0 < round(100 * share, digits) < 100:
            return f"{100 * share:.{digits}f}%"
    return f"{share:.0%}"


def quoted(names: Iterable[str]) -> list[str]:
    return [f"“{name}”" for name in names]


def sentence(*parts: str | None) -> str:
    """Those that there are, with spaces between."""
    return " ".join(filter(None, parts))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def error_name(analysis: Analysis, kind: str = "balanced") -> str:
    name = "balanced error" if kind == "balanced" else "error"
    name = "RMSE" if analysis.results.has_samples and not analysis.target.classes else name
    return f"{name} (optimistic)" if analysis.results.settings.protocol == "consensus" else name


def error_text(analysis: Analysis, value: float) -> str:
    return f"{value:.1%}" if analysis.target.classes else amount(value)


def candidate_name(analysis: Analysis, candidate: Candidate) -> str:
    selections = analysis.selections
    if candidate.selector is None:
        return "all features" if selections.features.axis is None else "the whole spectrum"
    label = selections.labels[candidate.selector]
    name = f"{label} at k = {candidate.k}"
    if selections.runs[candidate.selector].unordered:
        name = f"{label}'s set of {len(analysis.models.candidates.columns(candidate))}"
    return f"{name}, with no correction" if candidate.uncorrected else name


def list_name(analysis: Analysis, view: View) -> str:
    """Of the pooled list."""
    return f"the top {view.k}" if has_k(analysis, view) else "the usual subset"


def placed(analysis: Analysis, name: str) -> str:
    return f"{name} {analysis.selections.features.symbol}".rstrip()


def specimen_word(analysis: Analysis) -> str:
    return "specimen" if analysis.results.design.replicated else "sample"


def summary(results: Results) -> str:
    """What was studied, after every exclusion."""
    if not results.has_samples:
        return results.data.describe()
    partition = results.partition
    studied = partition.studied.describe(results.selections.features)
    return (
        f"{studied} {len(partition.test_rows)} more are the test set."
        if partition.held_out
        else studied
    )


def caution(analysis: Analysis) -> str:
    """What every figure, table and file must carry, unless the verdict is in its favour."""
    verdict = analysis.verdict
    if verdict.status == "reliable" or verdict.reason.code == "rankings":
        return ""
    return {
        "nothing_reliable": "Nothing reliable was found: this may be pure chance.",
        "cannot_tell": "This study cannot tell whether there is a signal: do not rely on this.",
        "did_not_hold": "The model did not hold on the test set: its error there is far higher.",
        "provisional": "Provisional, with no verdict: this may be chance.",
    }[verdict.status]


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(1, round(seconds))} s"
    return f"about {seconds / 60:.0f} min" if seconds < 5400 else f"about {seconds / 3600:.1f} h"


def counts_of(analysis: Analysis) -> str:
    """The specimens come first, since they are the evidence: “28 specimens (56 spectra; …)”."""
    data, design = analysis.studied, analysis.results.design
    rows = "measurements" if data.features.axis is None else "spectra"
    details = [f"{len(data.samples)} {rows}"] * design.replicated
    if data.classes:
        sizes = {
            name: len(np.unique(design.specimen[members]))
            for name, members in data.labels.groups().items()
        }
        of = "" if all(name[:1].isalpha() for name in sizes) else "of class "
        details.append(listing([f"{size} {of}“{name}”" for name, size in sizes.items()], 12))
        if sum(sizes.values()) > design.count:
            details.append(f"{design.mixed.size} in more than one class")
    else:
        low, high = written(data.y.min(), 4), written(data.y.max(), 4)
        details.append(f"{data.labels.name} from {low} to {high}")
    return f"{counted(design.count, specimen_word(analysis))} ({'; '.join(details)})"
