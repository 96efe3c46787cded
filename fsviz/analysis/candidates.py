"""The models that a study has tested, and the one that it chooses."""

import numpy as np

from fsviz.analysis.model import Candidate, Validation
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import InputError
from fsviz.metrics.correction import FEWEST_IN_A_CLASS, Corrected, Rule
from fsviz.metrics.errors import at_most
from fsviz.study.results import Results

RULES: dict[Rule, str] = {
    "shortest": "the shortest list within one standard error of the lowest error",
    "lowest": "the list with the lowest error",
}


def without_model(results: Results) -> str | None:
    """Why the study has no predictions, if it has none."""
    if not results.has_samples:
        return (
            "A model needs the labelled samples, which uploaded rankings do not have. Run a study "
            "on the data themselves."
        )
    if results.lacks_evidence:
        return "This study is from a release that kept no predictions. Run again to get this."
    return None if results.predictions else "The error has not been computed yet."


def every_feature(analysis: Analysis) -> Candidate:
    ks = analysis.errors.ks
    return Candidate(None, len(ks) - 1, int(ks[-1]))


def error_of(analysis: Analysis, candidate: Candidate, view: View) -> float:
    name = candidate.selector or next(iter(analysis.errors.losses))
    return float(analysis.errors.curve(name, view.error)[candidate.place])


def best_and_suggested(analysis: Analysis, view: View) -> tuple[Candidate, Candidate] | None:
    """For a study without predictions: the lowest error, and the suggestion of its release.

    That is the most stable selector at the smallest k within one standard error of the lowest.
    """
    errors = {
        candidate: error_of(analysis, candidate, view)
        for name in view.selectors
        for candidate in analysis.candidates(name)
    }
    if not errors:
        return None

    def first_to_reach(level: float) -> Candidate:
        near = [candidate for candidate, error in errors.items() if at_most(error, level)]
        shortest = [c for c in near if c.k == min(each.k for each in near)]
        return max(
            shortest, key=lambda c: analysis.stability.value(str(c.selector), "kuncheva", c.k)
        )

    best = first_to_reach(min(errors.values()))
    margin = analysis.errors.standard_error(str(best.selector), view.error)[best.place]
    return best, first_to_reach(errors[best] + margin)


def chosen_model(analysis: Analysis, view: View) -> Candidate:
    """Of all that ran, so hiding a selector changes nothing."""
    if missing := without_model(analysis.results):
        raise InputError(missing)
    return analysis.choice(None, view.model_rule)


def corrected_error(analysis: Analysis, view: View) -> Corrected | None:
    return analysis.corrected(view.model_rule)


def without_correction(analysis: Analysis) -> str:
    if analysis.results.settings.protocol == "consensus":
        return "The paper's consensus protocol has no corrected error."
    return (
        f"There is no corrected error, which takes {FEWEST_IN_A_CLASS} tested specimens in each "
        "class, so expect more."
    )


def shown_model(analysis: Analysis, view: View) -> Validation:
    """The chosen model; or the tested list that is nearest to what the reader asks for."""
    candidate, whole = chosen_model(analysis, view), every_feature(analysis)
    selector, wanted = picked_selector(analysis, view), view.model_k
    if wanted and wanted >= whole.k:
        candidate = whole
    elif wanted:
        tested = analysis.contenders(selector)
        candidate = min(tested, key=lambda each: abs(np.log(each.k / wanted)))
    elif view.model_selector:
        candidate = analysis.choice(selector, view.model_rule)
    return analysis.validation(candidate)


def picked_selector(analysis: Analysis, view: View) -> str:
    """The reader's, or else the chosen model's, or else the one with the lowest error."""
    return (
        view.model_selector
        or chosen_model(analysis, view).selector
        or min(
            analysis.errors.losses, key=lambda n: analysis.errors.curve(n, "balanced")[:-1].min()
        )
    )
