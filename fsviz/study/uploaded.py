"""Runs that were made elsewhere, as a study's selections."""

from fsviz.data import InputError, Rankings
from fsviz.planning.settings import Settings
from fsviz.selection import Runs
from fsviz.selectors.catalogue import SELECTORS
from fsviz.validation.evidence import Selections, versions


def check_rankings(rankings: Rankings) -> None:
    if all(len(scores) < 2 for scores in rankings.scores.values()):
        raise InputError(
            "Stability compares runs of one selector, and each selector here has a single run. "
            "Add more runs, or treat the lists as runs of one selector."
        )
    if len(rankings.features) < 2:
        raise InputError("There is only one feature, so there is nothing to compare.")


def adopt_rankings(rankings: Rankings, settings: Settings) -> Selections:
    """Uploaded runs only need their ties settled."""
    check_rankings(rankings)
    seed = settings.seed if rankings.tie_seed is None else rankings.tie_seed
    runs = {
        name: Runs.from_scores(scores, seed, settings.ties, rankings.zero_is_unscored)
        for name, scores in rankings.scores.items()
    }
    labels = {name: SELECTORS[name].label if name in SELECTORS else name for name in runs}
    return Selections(runs, labels, rankings.features, versions())
