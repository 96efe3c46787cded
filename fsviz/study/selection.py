"""The first stage of a study: every selector ranks the features of every training set."""

from functools import cache
from importlib.metadata import version

import numpy as np

from fsviz.data import Floats, InputError, Ints, Rankings
from fsviz.ranking import Runs, best_first
from fsviz.selectors.catalogue import SELECTORS
from fsviz.study.plan import Plan
from fsviz.study.results import Ranked
from fsviz.study.settings import Settings
from fsviz.study.workers import Progress, Workers

STAGE = "Ranking"


def rank_run(plan: Plan, run: int) -> dict[str, tuple[Floats, Ints] | str]:
    """Each selector's scores and order of features in one run, or why it failed."""
    training = plan.training(run)
    priority = training.tie_order
    found: dict[str, tuple[Floats, Ints] | str] = {}
    for name, chosen in plan.selectors.items():
        try:
            scores = training.scores(chosen.selector, **chosen.options)
            if scores.shape != priority.shape or np.isnan(scores).any():
                raise InputError("it did not give a score for every feature")
            found[name] = scores, best_first(scores, priority)
        except Exception as error:  # one selector's failure must not cost the others' results
            found[name] = f"{chosen.selector.label} failed in run {run + 1}: {error}"
    return found


def rank_features(plan: Plan, workers: Workers, progress: Progress) -> Ranked:
    settings, shape = plan.settings, (len(plan.splits), len(plan.features))
    scores = {name: np.empty(shape) for name in plan.selectors}
    orders = {name: np.empty(shape, np.int32) for name in plan.selectors}
    failures: dict[str, str] = {}
    progress(STAGE, 0, shape[0])
    for run, found in enumerate(workers.map(rank_run, plan, range(shape[0]))):
        for name, outcome in found.items():
            if isinstance(outcome, str):
                failures.setdefault(name, outcome)
            else:
                scores[name][run], orders[name][run] = outcome
        progress(STAGE, run + 1, shape[0])
    if len(failures) == len(scores):
        raise InputError(" ".join(failures.values()))
    keep_ties = settings.ties == "random"
    runs = {
        name: Runs(
            scores[name], orders[name], keep_ties, plan.selectors[name].selector.zero_is_unscored
        )
        for name in scores
        if name not in failures
    }
    labels = {name: plan.selectors[name].selector.label for name in runs}
    methods = tuple(
        (plan.selectors[name].wording, plan.selectors[name].selector.citation) for name in runs
    )
    return Ranked(
        runs,
        labels,
        plan.features,
        versions(),
        plan.scheme,
        methods,
        plan.notes,
        tuple(failures.values()),
    )


@cache
def versions() -> tuple[tuple[str, str], ...]:
    return tuple(
        (name, version(name)) for name in ("fsviz", "numpy", "scipy", "scikit-learn", "numba")
    )


def check_rankings(rankings: Rankings) -> None:
    if all(len(scores) < 2 for scores in rankings.scores.values()):
        raise InputError(
            "Stability compares runs of one selector, and each selector here has a single run. "
            "Add more runs, or treat the lists as runs of one selector."
        )
    if len(rankings.features) < 2:
        raise InputError("There is only one feature, so there is nothing to compare.")


def adopt_rankings(rankings: Rankings, settings: Settings) -> Ranked:
    """Uploaded runs only need their ties settled."""
    check_rankings(rankings)
    seed = settings.seed if rankings.tie_seed is None else rankings.tie_seed
    runs = {
        name: Runs.from_scores(scores, seed, settings.ties, rankings.zero_is_unscored)
        for name, scores in rankings.scores.items()
    }
    labels = {name: SELECTORS[name].label if name in SELECTORS else name for name in runs}
    return Ranked(runs, labels, rankings.features, versions())
