"""The chosen model and its error, always beside the whole spectrum's and guessing."""

from fsviz.analysis.candidates import (
    best_and_suggested,
    chosen_model,
    corrected_error,
    error_of,
    every_feature,
    without_correction,
)
from fsviz.analysis.model import Candidate
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import candidate_name, caution, error_name, error_text, with_interval
from fsviz.metrics.correction import Corrected
from fsviz.views.finding import Action, Finding


def headline(analysis: Analysis, view: View) -> Finding | None:
    results = analysis.results
    if not results.predictions:
        return _from_losses(analysis, view) if results.errors else None
    view = view.model_copy(update={"error": "balanced"})
    chosen, corrected = chosen_model(analysis, view), corrected_error(analysis, view)
    name, whole = error_name(results, view), every_feature(analysis)
    nothing = caution(analysis)
    if corrected:
        unit = "share" if analysis.samples.classes else "target"
        level, a = with_interval(corrected.error, unit), "a" if unit == "share" else "an"
        error = f"expect {a} {name} of {level} on new samples, corrected for the choosing"
        error = f"its corrected {name} is {level}" if nothing else error
    else:
        level = error_text(results, error_of(analysis, chosen, view))
        error = f"its cross-validated {name} is {level}"
    against = (
        f"against {error_text(results, error_of(analysis, whole, view))} "
        f"{'uncorrected' if chosen == whole else f'for {candidate_name(analysis, whole)}'} and "
        f"{error_text(results, analysis.errors.trivial_level('balanced'))} for guessing"
    )
    text = f"The chosen model uses {candidate_name(analysis, chosen)}: {error}, {against}."
    kind = "Corrected" if corrected else "Uncorrected"
    brief = f"Model: {candidate_name(analysis, chosen)}", f"{kind} {name} {level}, {against}"
    text += _on_test_set(analysis, chosen)
    if nothing:
        text += " Luck can do as well, so do not count on better than guessing."
        return Finding(text, brief=(brief[0], f"Luck can do as well. {brief[1]}"))
    after = _use_of_selection(chosen, corrected) if corrected else without_correction(analysis)
    return Finding(f"{text} {after}", action=_show(analysis, chosen), brief=brief)


def _on_test_set(analysis: Analysis, chosen: Candidate) -> str:
    if not ((tested := analysis.tested(chosen)) and tested.cases):
        return ""
    merit, settings = tested.merits[0], analysis.results.settings
    name = "balanced error" if analysis.samples.classes else "RMSEP"
    easy = ", likely too low, as Kennard-Stone leaves the easy samples for the test" * bool(
        settings.test_share and settings.test_split == "kennard_stone"
    )
    return (
        f" On the {len(tested.cases.row)} test samples its {name} is "
        f"{with_interval(merit.interval, merit.metric.unit)}{easy}."
    )


def _use_of_selection(chosen: Candidate, corrected: Corrected) -> str:
    if chosen.selector is None:
        return "Selection does not help here: no shorter list did as well."
    if corrected.beyond_whole.high < 0:
        return "Selection helps: the short list predicts better."
    if corrected.beyond_whole.low > 0:
        return "Selection does not help here: the short list predicts worse."
    if corrected.beyond_whole.value < 0:
        return "The short list may predict better, but that is within chance."
    return "Selection does not help to predict better here: it only makes the list shorter."


def _show(analysis: Analysis, candidate: Candidate) -> Action | None:
    if candidate.selector is None:
        return None
    place = list(analysis.selections.runs).index(candidate.selector)
    k = int(analysis.errors.ks[candidate.place])
    return Action(f"Show {candidate_name(analysis, candidate)}", {"selector": place, "k": k})


def _from_losses(analysis: Analysis, view: View) -> Finding | None:
    """All that can be said of a study that kept no predictions."""
    if not (found := best_and_suggested(analysis, view)):
        return None
    results, (best, suggested) = analysis.results, found
    lowest, close = (error_text(results, error_of(analysis, each, view)) for each in found)
    whole = every_feature(analysis)
    text = (
        f"{candidate_name(analysis, best)} has the lowest {error_name(results, view)}, {lowest}, "
        f"against {error_text(results, error_of(analysis, whole, view))} for "
        f"{candidate_name(analysis, whole)} and "
        f"{error_text(results, analysis.errors.trivial_level(view.error))} for guessing"
    )
    if suggested != best:
        text += f"; {candidate_name(analysis, suggested)} comes close ({close})"
    return Finding(
        f"{text}. The best of many errors is too low, and has no correction here. Run again to "
        "get this.",
        action=_show(analysis, suggested),
        brief=(f"Model: {candidate_name(analysis, best)}", f"Lowest error {lowest}, uncorrected"),
    )
