"""The study in a few plain sentences, at the current k."""

import numpy as np

from fsviz.analysis.agreement import agreement, comparable, equivalent_pairs
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import caution
from fsviz.data import Dataset, counted, listing
from fsviz.measures.declaration import Measure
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


def _ranked_by(analysis: Analysis, view: View) -> Measure | None:
    """Kuncheva if it is shown, and otherwise the first measure that is."""
    names = sorted(view.measures, key=lambda name: name != "kuncheva")
    usable = (name for name in names if analysis.stability.supporting(name, view.selectors))
    return next((analysis.stability.measure(name, view.tolerance) for name in usable), None)


def _unstable(analysis: Analysis, short: list[str]) -> str:
    counts: dict[int, list[str]] = {}
    for name in short:
        scored = int(analysis.selections.runs[name].usually_scored)
        counts.setdefault(scored, []).append(analysis.selections.labels[name])
    few = [
        f"{listing(labels)} usually scored "
        + ("only " + counted(n, "feature") if n else "no features")
        for n, labels in counts.items()
    ]
    return f"{listing(few)}, so at this k their lists are filled by chance and are unstable" * bool(
        few
    )


def _stability(analysis: Analysis, view: View) -> Finding:
    labels, heading = analysis.selections.labels, "Steadiest selector"
    if not view.measures:
        return Finding("No measure of stability is shown.", brief=(heading, "Choose a measure"))
    measure, values, unstable = _ranked_by(analysis, view), {}, ""
    if measure:
        shown, able = (
            analysis.stability.supporting(measure.name, view.selectors),
            comparable(analysis, view),
        )
        short = [name for name in shown if name not in able and measure.needs != "full"]
        unstable = _unstable(analysis, short)
        values = {
            name: value
            for name in shown
            if name not in short
            and not np.isnan(
                value := analysis.stability.value(name, measure.name, view.k, view.tolerance)
            )
        }
    if not (measure and values):
        needs = "Stability needs two runs or more in which a selector chose some of the features"
        if (
            len(analysis.stability.supporting("kuncheva", view.selectors))
            and "kuncheva" not in view.measures
        ):
            needs = "The measures shown have no value here"
        return Finding(f"{unstable or needs}.", brief=(heading, "None can be named"))
    best, *_ = order = sorted(values, key=values.__getitem__, reverse=not measure.distance)
    leaders = [name for name in values if round(values[name], 2) == round(values[best], 2)]
    level = f"{measure.label} {values[best]:z.2f}{', where low is stable' * measure.distance}"
    noise = [analysis.shuffled_at(name, measure.name, view.k, view.tolerance) for name in leaders]
    # Selectors that are equally stable can differ widely on noise.
    shuffled, halves = _span(noise), _span(_on_halves(analysis, view, measure, leaders))
    score = level + f", against {shuffled} with shuffled labels" * bool(shuffled)
    named, several = listing([labels[name] for name in leaders]), len(leaders) > 1
    text = f"{named} {'are' if several else 'is'} the most stable ({score})"
    if len(values) == 1:
        text = f"{named} has {score}"
    elif len(leaders) < len(values):
        text += f" and {labels[order[-1]]} the least ({values[order[-1]]:z.2f})"
    at = "As given" if analysis.selections.runs[best].kind == "subset" else f"At k = {view.k}"
    at = "Over whole rankings" if measure.needs == "full" else at
    text = f"{at}, {text}{f'; {unstable}' if unstable else ''}."
    if halves:
        text += (
            " Those runs share most of their samples; on separate halves "
            f"{'the most stable reach' if several else f'{named} reaches'} {halves}, which is "
            "nearer to what new samples would give, and errs "
            f"{'high' if measure.distance else 'low'}."
        )
    also = f"; {halves} on separate halves" * bool(halves) + f"; {shuffled} shuffled" * bool(
        shuffled
    )
    few = listing([labels[name] for name in leaders], 2)
    return Finding(text, brief=(f"Steadiest {at[0].lower()}{at[1:]}: {few}", level + also))


def _on_halves(
    analysis: Analysis, view: View, measure: Measure, selectors: list[str]
) -> list[float | None]:
    halves = [analysis.halves(name) for name in selectors]
    if not measure.pairwise or any(not runs or measure.obstacle(runs) for runs in halves):
        return []
    k = len(analysis.selections.features) if measure.needs == "full" else view.k
    return [analysis.separate_at(name, k, measure) for name in selectors]


def _span(levels: list[float | None]) -> str:
    """Empty unless all are known."""
    known = np.array(levels, float)
    if not known.size or np.isnan(known).any():
        return ""
    return " to ".join(dict.fromkeys(f"{level:z.2f}" for level in (known.min(), known.max())))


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
