"""The models that a study chose. They are stored, so that a later release shows them unchanged."""

from dataclasses import dataclass

from fsviz.data import Floats
from fsviz.metrics.intervals import Interval
from fsviz.metrics.optimism import Corrected, Rule
from fsviz.prediction.final import FinalModel


@dataclass(frozen=True)
class Candidate:
    """A selector at one place on the grid of k; or, with no selector, every feature."""

    selector: str | None
    place: int
    k: int  # for subsets, how many features a run usually holds
    uncorrected: bool = False  # selected and fitted with no automatic correction


@dataclass(frozen=True)
class Choice:
    candidate: Candidate
    corrected: Corrected | None


@dataclass(frozen=True, eq=False)
class Fit:
    candidate: Candidate
    model: FinalModel
    test: Floats | None  # its decisions: test rows × outputs


@dataclass(frozen=True)
class Within:
    """The choice among the models that need at most so many features measured."""

    most: int
    rule: Rule
    choice: Choice


@dataclass(frozen=True, eq=False)
class ModelChoice:
    by_rule: dict[Rule, Choice]
    fits: tuple[Fit, ...]  # of those choices, and of the whole spectrum
    short: Choice | None = None  # the best list, where the whole spectrum was chosen
    covariates_error: Interval | None = None  # of a model that has only those
    within: tuple[Within, ...] = ()
