"""The models that a study has tested, and the one that it suggests."""

import numpy as np

from fsviz.analysis.model import Candidate, Validation
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import InputError
from fsviz.metrics.errors import at_most
from fsviz.study.results import Results

RULE = "the smallest k whose error is within one standard error of the best"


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
    """The lowest error; and by RULE, the most stable selector at the smallest k near it."""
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


def shown_model(analysis: Analysis, view: View) -> Validation:
    """The suggestion; or the tested list that is nearest to what the reader asks for."""
    if missing := without_model(analysis.results):
        raise InputError(missing)
    names = (view.model_selector,) if view.model_selector else tuple(analysis.selections.runs)
    found = best_and_suggested(analysis, view.model_copy(update={"selectors": names}))
    candidate = whole = every_feature(analysis)
    if found and not view.model_k:
        candidate = found[1]
    elif found and view.model_k and view.model_k < whole.k:
        wanted, tested = view.model_k, analysis.candidates(str(found[1].selector))
        candidate = min(tested, key=lambda each: abs(np.log(each.k / wanted)))
    return analysis.validation(candidate)
