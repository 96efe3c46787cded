"""What the findings say of whether another lab would choose the same."""

import numpy as np

from fsviz.analysis.findings import FARTHEST
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing, written
from fsviz.measures.declaration import Measure
from fsviz.views.finding import Action, Finding
from fsviz.views.words import percent, placed, sentence, specimen_word


def in_common(analysis: Analysis, view: View, selector: str, times: int = 1) -> str:
    """As the strip, the sentence and the table all give it."""
    halves = analysis.halves
    assert halves
    k = halves.size(selector, view.k)
    same, low, high = np.rint(halves.forecast(selector, view.k).in_common(k, times)).astype(int)
    return f"{same} of {k}" + (f" ({low} to {high})" if low < high else "")


def beats_luck(analysis: Analysis, view: View, selector: str) -> bool:
    assert analysis.halves
    k, own = analysis.halves.size(selector, view.k), analysis.halves.forecast(selector, view.k)
    return bool(own.at()[1] > 0 and round(own.in_common(k)[0]) > round(k * own.share))


def forecast(analysis: Analysis, view: View, leaders: list[str], compared: int) -> Finding:
    halves, labels, best = analysis.halves, analysis.selections.labels, leaders[0]
    assert halves
    k, noun = halves.size(best, view.k), analysis.selections.features.noun
    own, heading = halves.forecast(best, view.k), "Would another lab agree?"
    another = f"Another study of {counted(analysis.results.design.count, specimen_word(analysis))}"
    whose = f"That is for {labels[best]}" + ", the steadiest selector" * (
        len(leaders) == 1 < compared
    )
    same, luck = round(own.in_common(k)[0]), round(k * own.share)
    if k == 1:
        chance = f"{own.in_common(1)[0]:.0%}"
        text = f"{another} would pick the same {noun} with a chance of about {chance}. {whose}."
        return Finding(text, brief=(heading, f"With a chance of {chance}, by {labels[best]}"))
    shared = in_common(analysis, view, best)
    text = f"{another} would pick about {shared} of the same {noun}s, where luck gives {luck}."
    if not beats_luck(analysis, view, best):
        text += " So it is not shown to agree beyond luck."
        brief = f"Maybe no more than by luck: on about {same} of {k}, where luck gives {luck}"
        return Finding(f"{text} {whose}.", brief=(heading, brief))
    within = halves.forecast_within(best, view.k, view.tolerance)
    if within and (near := round(within.in_common(k)[0])) > same:
        text += f" About {near} would lie within ± {placed(analysis, written(view.tolerance))}."
    brief = f"On about {shared} {noun}s with {labels[best]}; luck gives {luck}"
    return Finding(f"{text} {whose}.", brief=(heading, brief))


def samples_needed(analysis: Analysis, view: View, selector: str, count: float) -> Finding:
    studied, word = analysis.results.design.count, specimen_word(analysis)
    whose = f"{analysis.selections.labels[selector]}'s list"
    wanted = f"For two studies to agree on {percent(view.agreement)} of {whose}, beyond luck,"
    too_many = f"more than four times as many {word}s (over {FARTHEST * studied})"
    text = f"{wanted} each would take {too_many}."
    if not np.isnan(count):
        text = f"{wanted} each would take {about(analysis, count).lower()} {word}s."
    return Finding(text, Action.show("How many samples?", tab="forecast"))


def about(analysis: Analysis, specimens: float) -> str:
    """Nothing was measured on fewer than half of them."""
    at_the_end = specimens <= np.ceil(analysis.results.design.count / 2)
    return f"{'At most' if at_the_end else 'About'} {written(specimens)}"


def samples_no_help(analysis: Analysis, view: View) -> Finding:
    return Finding("This study cannot say whether more samples of the same kind would help.")


def _filled_by_chance(analysis: Analysis, short: list[str]) -> str:
    counts: dict[int, list[str]] = {}
    for name in short:
        scored = int(analysis.selections.runs[name].usually_scored)
        counts.setdefault(scored, []).append(analysis.selections.labels[name])
    few = [
        f"{listing(labels)} usually scored "
        f"{'only ' + counted(n, 'feature') if n else 'no features'}"
        for n, labels in counts.items()
    ]
    return f"{listing(few)}, so at this k their lists are filled by chance." if few else ""


def stability(
    analysis: Analysis,
    view: View,
    measure: Measure | None,
    values: dict[str, float],
    short: list[str],
    leads: bool,
) -> Finding:
    """It `leads` where there is no forecast."""
    unstable = _filled_by_chance(analysis, short)
    if not (measure and values):
        why = "Stability needs two runs or more in which a selector chose some of the features."
        if not view.measures:
            why = "No measure of stability is shown."
        elif (
            analysis.stability.supporting("kuncheva", view.selectors)
            and "kuncheva" not in view.measures
        ):
            why = "The measures shown have no value here."
        return Finding(unstable or why, brief=("Stability", "No value here") if leads else None)
    at, levels = stability_levels(analysis, view, measure, values)
    claim = f"{measure.label} {'runs' if len(values) > 1 else 'is'} {levels}"
    shared = "These runs share most of their samples, so they agree more than two studies would."
    text = sentence(f"{at}, {claim}.", unstable, shared if analysis.results.has_samples else "")
    return Finding(text, brief=(f"Stability {at[0].lower()}{at[1:]}", claim) if leads else None)


def stability_levels(
    analysis: Analysis, view: View, measure: Measure, values: dict[str, float]
) -> tuple[str, str]:
    """Where it was measured; and the one value, or the range from the steadiest selector."""
    order = sorted(values, key=values.__getitem__, reverse=not measure.distance)
    at = "As given" if analysis.selections.runs[order[0]].kind == "subset" else f"At k = {view.k}"
    at = "Over whole rankings" if measure.needs == "full" else at

    def level(name: str) -> str:
        noise = analysis.shuffled.at(name, measure.name, view.k, view.tolerance)
        shuffled = (
            "" if noise is None or np.isnan(noise) else f" ({noise:z.2f} with shuffled labels)"
        )
        return f"{values[name]:z.2f} for {analysis.selections.labels[name]}{shuffled}"

    levels = f"from {level(order[0])} to {level(order[-1])}" if order[1:] else level(order[0])
    return at, levels + (", where low is stable" if measure.distance else "")


def likeness(
    analysis: Analysis,
    view: View,
    same: list[tuple[str, str]],
    farthest: tuple[str, str],
    value: float,
) -> Finding:
    labels, text = analysis.selections.labels, "No two selectors are equivalent here"
    if same:
        pairs = listing([f"{labels[a]} ≈ {labels[b]}" for a, b in same], 4)
        text = f"Some selectors are equivalent here ({pairs})"
    if farthest not in same:
        first, second = (labels[name] for name in farthest)
        text += f"; {first} and {second} differ most (agreement {value:z.2f})"
    return Finding(f"{text}.")


WORDS = {
    wording.__name__: wording
    for wording in (forecast, samples_needed, samples_no_help, stability, likeness)
}
