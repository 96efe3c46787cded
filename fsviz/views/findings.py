"""The study in a few plain sentences, at the current k."""

import numpy as np

from fsviz.analysis.agreement import agreement, comparable, equivalent_pairs
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import caution
from fsviz.data import Dataset, counted, listing
from fsviz.study.partition import offered_test_set
from fsviz.views.band_findings import band_findings
from fsviz.views.finding import Finding
from fsviz.views.headline import headline
from fsviz.views.verdict import verdict_finding

ROOM = 5  # findings; the least important one is left out beyond that


def findings(analysis: Analysis, view: View) -> list[Finding]:
    warnings = [Finding(" ".join(texts), "warning") for texts in [_warnings(analysis)] if texts]
    found = [*warnings, verdict_finding(analysis), *filter(None, [headline(analysis, view)])]
    if not view.selectors:
        return [*found, Finding("No selector is shown.")]
    found += [*band_findings(analysis, view), _stability(analysis, view)]
    if len(found) < ROOM and not caution(analysis) and (likeness := _likeness(analysis, view)):
        found.append(likeness)
    results = analysis.results
    unused = results.has_samples and not results.partition.held_out
    if offer := unused and offered_test_set(results.partition.data):
        text = f"Every row was studied, though {offer} seems to mark test rows."
        found.append(Finding(f"{text} To hold them out, choose them in the set-up (--test-where)."))
    if analysis.questions:
        found.append(Finding(" ".join(analysis.questions), "warning"))
    return found


def _warnings(analysis: Analysis) -> list[str]:
    results = analysis.results
    texts = [
        *analysis.suspicions,
        *(f"{text.rstrip('.')}." for text in results.selections.failures),
    ]
    if results.settings.ties == "order":
        texts.append(
            "Ties are broken in column order, which makes selectors look more stable than they are."
        )
    if results.settings.protocol == "consensus" and isinstance(results.data, Dataset):
        texts.append("The error is optimistic: the consensus ranking has seen the test samples.")
    return texts


def _stability(analysis: Analysis, view: View) -> Finding:
    selections, able = analysis.selections, comparable(analysis, view)
    counts: dict[int, list[str]] = {}
    for name in analysis.stability.supporting("kuncheva", view.selectors):
        if name not in able:
            counts.setdefault(int(selections.runs[name].usually_scored), []).append(
                selections.labels[name]
            )
    few = [
        f"{listing(labels)} usually scored "
        + ("only " + counted(n, "feature") if n else "no features")
        for n, labels in counts.items()
    ]
    unstable = f"{listing(few)}, so at this k their lists are filled by chance and are unstable"
    values = {name: analysis.stability.value(name, "kuncheva", view.k) for name in able}
    if not (able := tuple(name for name in able if not np.isnan(values[name]))):
        needs = "Stability needs two runs or more in which a selector chose some of the features."
        return Finding(f"{unstable}." if few else needs)
    best, worst = max(able, key=values.__getitem__), min(able, key=values.__getitem__)
    leaders = [name for name in able if round(values[name], 2) == round(values[best], 2)]
    score = f"Kuncheva {values[best]:.2f}{_against_shuffles(analysis, leaders, view.k)}"
    named = listing([selections.labels[name] for name in leaders])
    text = f"{named} {'are' if len(leaders) > 1 else 'is'} the most stable ({score})"
    if len(able) == 1:
        text = f"{named} has {score}"
    elif len(leaders) < len(able):
        text += f" and {selections.labels[worst]} the least ({values[worst]:.2f})"
    at = "As given" if selections.runs[best].kind == "subset" else f"At k = {view.k}"
    text = f"{at}, {text}{f'; {unstable}' if few else ''}."
    return Finding(text + _on_halves(analysis, leaders, view.k))


def _on_halves(analysis: Analysis, selectors: list[str], k: int) -> str:
    if not analysis.results.refits:
        return ""
    levels = [analysis.separate_at(name, k) for name in selectors]
    if np.isnan(levels).any():
        return ""
    who = analysis.selections.labels[selectors[0]] if len(selectors) == 1 else "the most stable"
    return (
        f" Those runs share most of their samples; on separate halves {who} "
        f"{'reaches' if len(selectors) == 1 else 'reach'} {_span(levels)}, which is nearer to what "
        "new samples would give, and errs low."
    )


def _span(levels: list[float]) -> str:
    return " to ".join(dict.fromkeys(f"{level:z.2f}" for level in (min(levels), max(levels))))


def _against_shuffles(analysis: Analysis, selectors: list[str], k: int) -> str:
    """Selectors that are equally stable can differ widely on noise."""
    found = [analysis.shuffled_at(name, "kuncheva", k) for name in selectors]
    if not (levels := [level for level in found if level is not None]):
        return ""
    return f", against {_span(levels)} with shuffled labels"


def _likeness(analysis: Analysis, view: View) -> Finding | None:
    names, matrix = agreement(analysis, view)
    if len(names) < 2:
        return None
    labels = analysis.selections.labels
    pairs = equivalent_pairs(names, matrix)
    same = listing([f"{labels[a]} ≈ {labels[b]}" for a, b in pairs], 4)
    text = (
        f"Some selectors are equivalent here ({same})"
        if pairs
        else "No two selectors are equivalent here"
    )
    i, j = divmod(int((matrix + 2 * np.eye(len(names))).argmin()), len(names))
    if (names[i], names[j]) not in pairs:
        text += (
            f"; {labels[names[i]]} and {labels[names[j]]} differ most (agreement "
            f"{matrix[i, j]:z.2f})"
        )
    return Finding(f"{text}.")
