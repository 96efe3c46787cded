"""A model's threshold, and its error with both the model and the threshold picked in each draw."""

from typing import NamedTuple

from fsviz.design.splits import draws
from fsviz.design.streams import Stream, generator
from fsviz.metrics.intervals import DRAWS
from fsviz.metrics.optimism import Corrected, Rule
from fsviz.metrics.thresholds import Threshold, missed_in_draws
from fsviz.validation.choice import Candidates
from fsviz.validation.records import Choice


class Aim(NamedTuple):
    positive: int
    specificity: float


class Contest(NamedTuple):
    """How a model was chosen."""

    rule: Rule
    most: int | None = None
    lists_only: bool = False


def with_threshold(
    candidates: Candidates, choice: Choice, contest: Contest | None, aim: Aim
) -> tuple[Threshold, Corrected | None]:
    design, seed = candidates.evidence.design, candidates.evidence.settings.seed
    cases = candidates.cases(choice.candidate)
    if not (contest and choice.corrected):
        copies = draws(design.take(cases.row), DRAWS, generator(seed, Stream.THRESHOLD))
        missed = missed_in_draws([cases] * DRAWS, copies, design, *aim)
        return Threshold.of(cases, design, *aim, missed), None
    lists_only, most = contest.lists_only, contest.most
    contenders = candidates.lists() if lists_only else candidates.contenders(None, most)
    losses = candidates.losses(contenders)
    copies, picks = losses.drawn(contest.rule, seed)
    picked = {place: candidates.cases(contenders[place]) for place in set(picks.tolist())}
    missed = missed_in_draws([picked[place] for place in picks.tolist()], copies, design, *aim)
    by_whole = missed_in_draws([candidates.cases(candidates.whole)] * DRAWS, copies, design, *aim)
    corrected = Corrected.of_classes(missed, by_whole, losses.design)
    return Threshold.of(cases, design, *aim, missed), corrected
