"""The study in three to five plain sentences, at the current k."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsviz.analysis.agreement import agreement, comparable, equivalent_pairs
from fsviz.analysis.bands import Band, bands, higher_title
from fsviz.analysis.candidates import best_and_suggested, error_of
from fsviz.analysis.model import Candidate
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import candidate_name, error_name, error_text
from fsviz.data import Dataset, counted, listing
from fsviz.study.verdict import Tally

MOST = 5


@dataclass(frozen=True)
class Finding:
    text: str
    tone: Literal["plain", "good", "warning"] = "plain"
    suggestion: Candidate | None = None


def findings(analysis: Analysis, view: View) -> list[Finding]:
    if not view.selectors:
        return [Finding("No selector is shown.")]
    judged = analysis.verdict
    nothing = judged is not None and judged.signal == "none"
    warnings = [Finding(" ".join(texts), "warning") for texts in [_warnings(analysis)] if texts]
    found = [*warnings, _verdict(analysis, judged), _stability(analysis, view)]
    if nothing:
        return [
            *found,
            Finding("No bands are named, since the selectors' choices here may be pure chance."),
        ]
    rest = [_bands(analysis, view), _prediction(analysis, view), _likeness(analysis, view)]
    return [*found, *filter(None, rest)][:MOST]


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


def _verdict(analysis: Analysis, judged: Tally | None) -> Finding:
    if not isinstance(analysis.results.data, Dataset):
        return Finding(
            "Rankings alone cannot show whether the signal is real, since even noise can look "
            "stable: for that, run a study on the labelled data."
        )
    if judged is None:
        return Finding(
            "The study is unfinished, and has no verdict yet on whether the signal is real."
        )
    shuffles = f"{counted(judged.done, 'shuffle')} of the labels"
    if judged.signal == "reliable":
        beaten = f"all but {judged.as_good} of" if judged.as_good else "all"
        return Finding(
            f"The data carry a reliable signal: they predict better than {beaten} {shuffles} (p = "
            f"{judged.p:.2g}).",
            "good",
        )
    if judged.signal == "untestable":
        return Finding(
            "This design cannot show a signal, whether or not there is one: its labels can be "
            f"arranged in only {counted(judged.arrangements or 1, 'different way')}, and a verdict "
            "takes 20. It needs more specimens.",
            "warning",
        )
    if judged.signal == "none":
        return Finding(
            f"Nothing reliable was found: {judged.as_good} of {shuffles} predicted as well as "
            "the real ones.",
            "warning",
        )
    so_far = (
        f"{judged.as_good or 'none'} of {shuffles} did as well"
        if judged.done
        else "the labels have not been shuffled"
    )
    if not judged.finished:
        return Finding(
            f"The study is unfinished, so what follows is provisional and may be chance: {so_far}, "
            f"and the verdict comes after all {judged.planned}."
        )
    return Finding(
        f"What follows is provisional, and may be chance: {so_far}, and a verdict takes at least "
        "19 shuffles."
    )


def _stability(analysis: Analysis, view: View) -> Finding:
    selections, able = analysis.selections, comparable(analysis, view)
    counts: dict[int, list[str]] = {}
    for name in analysis.stability.supporting("kuncheva", view.selectors):
        if name not in able:
            counts.setdefault(int(selections.runs[name].consensus.scored.sum()), []).append(
                selections.labels[name]
            )
    few = [
        f"{listing(labels)} scored " + ("only " + counted(n, "feature") if n else "no features")
        for n, labels in counts.items()
    ]
    unstable = f"{listing(few)}, so at this k their lists are filled by chance and are unstable"
    if not able:
        return Finding(f"{unstable}." if few else "Stability needs two runs or more of a selector.")
    values = {name: analysis.stability.value(name, "kuncheva", view.k) for name in able}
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
    return Finding(f"{at}, {text}{f'; {unstable}' if few else ''}.")


def _against_shuffles(analysis: Analysis, selectors: list[str], k: int) -> str:
    """Selectors that are equally stable can differ widely on noise."""
    found = [analysis.shuffled_at(name, "kuncheva", k) for name in selectors]
    if not (levels := [level for level in found if level is not None]):
        return ""
    span = " to ".join(dict.fromkeys(f"{level:z.2f}" for level in (min(levels), max(levels))))
    return f", against {span} with shuffled labels"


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


def _prediction(analysis: Analysis, view: View) -> Finding | None:
    results = analysis.results
    if not results.errors or not (found := best_and_suggested(analysis, view)):
        return None
    best, suggested = found
    trivial = error_text(results, results.errors.trivial_level(view.error))
    lowest, close = (error_text(results, error_of(analysis, each, view)) for each in found)
    text = (
        f"{candidate_name(analysis, best)} predicts best, with {error_name(results, view)} "
        f"{lowest} against {trivial} for guessing"
    )
    if suggested != best:
        text += f", and {candidate_name(analysis, suggested)} comes close ({close})"
    return Finding(
        f"{text}; an error picked as the best of many is slightly optimistic.", suggestion=suggested
    )


def _bands(analysis: Analysis, view: View) -> Finding | None:
    leading, features = bands(analysis, view, most=4), analysis.selections.features
    if not leading:
        return Finding("No feature was scored in most runs, so there are no bands.")
    noun = "feature" if features.axis is None else "band"
    named = listing([_described(analysis, band) for band in leading])
    return Finding(f"The leading {noun}{'s are' if len(leading) > 1 else ' is'} {named}.")


def _described(analysis: Analysis, band: Band) -> str:
    spectra, about = analysis.results.spectra, [f"{band.share:.0%} of runs"]
    if spectra and spectra.classes and band.higher in spectra.classes:
        absorbs = higher_title(spectra) == "Absorbs more"
        name = band.higher if any(map(str.isalpha, band.higher)) else f"class {band.higher}"
        about.append(f"{name} absorbs more" if absorbs else f"higher in {name}")
    if band.air == "CO₂":
        about.append("may be CO₂ from the air")
    return f"{f'{band.name} {analysis.selections.features.symbol}'.rstrip()} ({'; '.join(about)})"
