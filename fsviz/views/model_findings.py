"""What the findings say of the model: always beside the whole spectrum's error and guessing."""

import numpy as np

from fsviz.analysis.shown_model import ShownModel
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing, written
from fsviz.metrics.intervals import Interval, leading
from fsviz.metrics.optimism import FEWEST_IN_A_CLASS, Corrected
from fsviz.metrics.thresholds import predictive_values
from fsviz.prediction.predictor import Score
from fsviz.validation.records import Candidate, Choice
from fsviz.views.design import batch_noun
from fsviz.views.finding import Action, Finding
from fsviz.views.notes import worded
from fsviz.views.words import (
    candidate_name,
    capitalised,
    error_name,
    error_text,
    percent,
    quoted,
    sentence,
    with_interval,
)

BACK = Action.show("Back to the chosen model", model_selector=None, model_k=None, model_most=None)


def _interval(analysis: Analysis, error: Interval) -> str:
    return with_interval(error, analysis.target.error_unit)


def whole_error(shown: ShownModel, whole: ShownModel) -> float:
    """On the same draws as a corrected error, so that the two can stand side by side."""
    if shown.corrected:
        return max(0, shown.corrected.error.value - shown.corrected.beyond_whole.value)
    return whole.error.value


def model(
    analysis: Analysis, view: View, shown: ShownModel, whole: ShownModel, picked: bool
) -> Finding:
    models, candidate, name = analysis.models, shown.candidate, error_name(analysis)
    used, settings = candidate_name(analysis, candidate), analysis.results.settings
    if shown.threshold:
        used += ", with your threshold"
    subject = "Your pick" if picked else "The chosen model"
    if view.model_most and not picked:
        noun = "filter" if settings.filter_width else analysis.selections.features.noun
        subject = f"The best model within {counted(view.model_most, noun)}"
    guessing = error_text(analysis, analysis.errors.trivial_level("balanced"))
    against = f"against {guessing} for guessing"
    if candidate.selector:
        of_whole = error_text(analysis, whole_error(shown, whole))
        against = (
            f"against {of_whole} for {candidate_name(analysis, models.whole)} and {guessing} for "
            "guessing"
        )
    level, kind = (
        _interval(analysis, shown.error),
        "corrected" if shown.corrected else "uncorrected",
    )
    claim = f"its {kind} {name} is {level}"
    if shown.corrected and analysis.verdict.status in ("reliable", "provisional"):
        new = f"a new {batch_noun(settings)}" if models.candidates.by_batch else "new samples"
        article = "a" if analysis.target.classes else "an"
        claim = f"expect {article} {name} of {level} on {new}, corrected for the choosing"
    text = sentence(
        f"{subject} uses {used}: {claim}, {against}.", _caveat(analysis, view, shown, picked)
    )
    brief = f"{capitalised(kind)} {name} {level}, {against}"
    beats_guessing = shown.error.high < analysis.errors.trivial_level("balanced")
    if not beats_guessing:
        text += " Its interval reaches the error of guessing, so it is not shown to do better."
        brief = f"Not shown to beat guessing: {kind} {name} {level}, against {guessing}"
    elif analysis.verdict.withholds:
        text += " That beats guessing, but see the verdict before you rely on it."
    if score := shown.tested:
        tested = "none, see the findings"
        if score.cases:
            tested = _interval(analysis, leading(score.merits).interval)
        brief += f". Test error: {tested}"
    heading = f"Model: {used}" if beats_guessing else "Model"
    action = None if analysis.verdict.withholds else _show(analysis, candidate)
    if picked or view.model_most:
        action = BACK
    return Finding(text, action, (heading, brief))


def _caveat(analysis: Analysis, view: View, shown: ShownModel, picked: bool) -> str:
    labels, candidate = analysis.selections.labels, shown.candidate
    if picked and view.model_k and view.model_k != candidate.k and candidate.selector:
        within = f" within {view.model_most}" if view.model_most else ""
        return (
            f"It is the nearest to k = {view.model_k} that was tested{within}, and may look too "
            "good if picked for its error."
        )
    if shown.corrected:
        rivals = [labels[name] for name in analysis.models.rivals(candidate)]
        return (
            f"{listing(rivals, 4)} did about as well, so this selector is no winner."
            if rivals and not shown.threshold
            else ""
        )
    if picked:
        return "That is too good if it was picked for its error."
    if analysis.results.settings.protocol == "consensus":
        return "The paper's consensus protocol has no corrected error."
    return (
        f"Correcting it takes {FEWEST_IN_A_CLASS} tested specimens in each class, so expect more."
    )


def _show(analysis: Analysis, candidate: Candidate) -> Action | None:
    if candidate.selector is None or candidate.uncorrected:
        return None
    place = list(analysis.selections.runs).index(candidate.selector)
    k = int(analysis.errors.ks[candidate.place])
    return Action(f"Show {candidate_name(analysis, candidate)}", {"selector": place, "k": k})


def selection(analysis: Analysis, view: View, outcome: str, corrected: Corrected) -> Finding:
    whole = candidate_name(analysis, analysis.models.whole)
    if outcome == "helps":
        return Finding(
            f"Selection helps: in cross-validation the short list predicts better than {whole}."
        )
    own, gap = corrected.error.value, corrected.beyond_whole
    both = f"{error_text(analysis, own)} against {error_text(analysis, max(0, own - gap.value))}"
    if outcome == "costs":
        return Finding(f"The short list has a cost: it predicts worse than {whole}, {both}.")
    lower, higher = (error_text(analysis, abs(end)) for end in (gap.low, gap.high))
    if lower == higher == error_text(analysis, 0):
        return Finding(f"The short list predicts these samples as well as {whole} does.")
    unit = " percentage points" if analysis.target.classes else ""
    ends = [
        f"up to {end.removesuffix('%')}{unit} {way}"
        for end, way in ((lower, "lower"), (higher, "higher"))
        if end != error_text(analysis, 0)
    ]
    return Finding(
        f"The short list is not shown to predict better or worse than {whole}: its error may be "
        f"{', or '.join(ends)}."
    )


def short_list(analysis: Analysis, view: View, choice: Choice, whole: ShownModel) -> Finding:
    candidate, noun = choice.candidate, analysis.selections.features.noun
    assert candidate.selector and choice.corrected
    count = len(analysis.models.candidates.columns(candidate))
    own, of_whole = (
        error_text(analysis, interval.value) for interval in (choice.corrected.error, whole.error)
    )
    best = (
        f"{analysis.selections.labels[candidate.selector]}'s {counted(count, noun)}, with a "
        f"corrected {error_name(analysis)} of {own}, against {of_whole}"
    )
    text = f"No short list was clearly as good. The best is {best}."
    if own == of_whole or choice.corrected.error.value < whole.error.value:
        text = (
            f"The best short list is {best}. It was picked from many, and did not lead by enough "
            f"to replace {candidate_name(analysis, whole.candidate)}."
        )
    place, k = (
        list(analysis.selections.runs).index(candidate.selector),
        int(analysis.errors.ks[candidate.place]),
    )
    return Finding(
        text,
        Action.show("Use that list", model_selector=place, model_k=k, tab="model"),
    )


def batches_error(analysis: Analysis, view: View, error: Interval) -> Finding:
    batch, level = batch_noun(analysis.results.settings), _interval(analysis, error)
    if analysis.models.candidates.by_batch:
        return Finding(
            f"The model was tested with each {batch} left out in turn. Within those that it was "
            f"trained on, its {error_name(analysis)} is {level}."
        )
    return Finding(
        f"With each {batch} left out in turn, its {error_name(analysis)} is {level}. So few, or "
        "such unequal ones, make that a rough guide to a new one."
    )


def covariates_error(analysis: Analysis, view: View, error: Interval) -> Finding:
    columns = listing(quoted(analysis.results.settings.covariates))
    return Finding(
        f"From {columns} alone, with no measurement, the {error_name(analysis)} is "
        f"{_interval(analysis, error)}. The model's error holds only for samples with the same mix."
    )


def test_error(analysis: Analysis, view: View, score: Score, whole: Score | None) -> Finding:
    notes = [worded(fact) for fact in score.notes]
    if not score.cases:
        return Finding(sentence("There is no test error.", *notes))
    settings, merit = analysis.results.settings, leading(score.merits)
    name = merit.metric.label.lower() if analysis.target.classes else "RMSEP"
    text = (
        f"On the {len(score.cases.row)} test samples its {name} is "
        f"{_interval(analysis, merit.interval)}"
    )
    if whole and whole.cases and whole is not score:
        against = error_text(analysis, leading(whole.merits).interval.value)
        text += f", against {against} for {candidate_name(analysis, analysis.models.whole)}"
    if settings.test_share and settings.test_split == "kennard_stone":
        notes.append(
            "That is likely too low, as Kennard-Stone leaves the easy samples for the test."
        )
    if tried := len(analysis.tried):
        notes.append(
            f"Besides the chosen model and {candidate_name(analysis, analysis.models.whole)}, "
            f"{counted(tried, 'other')} {'was' if tried == 1 else 'were'} tried on this test set."
        )
    return Finding(sentence(f"{text}.", *notes))


def threshold(analysis: Analysis, view: View, shown: ShownModel, positive: int) -> Finding:
    if shown.threshold:
        found, cleared = shown.threshold.sensitivity, shown.threshold.specificity
        wanted = written(100 * (view.specificity or 0))
        cut = f"With the threshold set for a specificity of {wanted}%,"
        picked = "the model and the threshold" if shown.corrected else "the threshold"
        caveat = f"That is corrected for the choosing of {picked}."
    else:
        own = {m.metric.name: m.interval for m in shown.performance.merits if m.label == positive}
        found, cleared = own["sensitivity"], own["specificity"]
        cut, caveat = "At its own threshold,", "That is uncorrected."
    name = f"“{analysis.target.classes[positive]}”"
    text = (
        f"{cut} the model finds {with_interval(found, 'share')} of {name}, and clears "
        f"{with_interval(cleared, 'share')} of the others. {caveat}"
    )
    if view.prevalence:
        right = [
            "–" if np.isnan(v) else percent(v)
            for v in predictive_values(found.value, cleared.value, view.prevalence)
        ]
        text += (
            f" Where {100 * view.prevalence:.3g}% are {name}, {right[0]} of its positive "
            f"results would be right, and {right[1]} of its negative ones."
        )
    return Finding(text)


def errors_only(analysis: Analysis, view: View) -> Finding:
    lowest = error_text(analysis, analysis.errors.best)
    return Finding(
        f"The lowest {error_name(analysis)} of any list is {lowest}. The best of many errors is "
        "too low.",
        brief=("Model", f"Lowest error {lowest}, uncorrected"),
    )


WORDS = {
    wording.__name__: wording
    for wording in (
        model,
        selection,
        short_list,
        batches_error,
        covariates_error,
        test_error,
        threshold,
        errors_only,
    )
}
