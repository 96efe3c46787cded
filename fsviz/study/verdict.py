"""The true labels' best error against each shuffle's own best."""

from dataclasses import dataclass, replace
from typing import Literal

from fsviz.design.shuffles import Exchanges
from fsviz.metrics.errors import at_most
from fsviz.study.evidence import Shuffle
from fsviz.study.results import Results
from fsviz.study.settings import Settings

LEVEL = 0.05
ENOUGH_FOR_A_VERDICT = 19
ENOUGH_FOR_A_BAND = 5
EXTENSIONS = ENOUGH_FOR_A_VERDICT, 99, 199
JUDGED_RUNS = 10

Signal = Literal["reliable", "provisional", "none", "untestable"]


def first_repeat(runs: int, settings: Settings) -> int:
    """The runs that the verdict is made from, for true and shuffled labels alike."""
    if settings.resampling == "kfold":
        return runs // settings.repeats
    return runs if settings.resampling == "batch" else min(runs, JUDGED_RUNS)


def judged_runs(results: Results) -> int | None:
    """None for a study of format 1, whose shuffles were judged on all their runs."""
    splits = results.selections.splits
    return first_repeat(len(splits), results.settings) if splits else None


@dataclass(frozen=True)
class Tally:
    best_error: float  # with the true labels
    planned: int
    done: int = 0
    as_good: int = 0
    arrangements: int | None = None  # the different shuffles that exist, if they are too few

    @classmethod
    def of(cls, results: Results) -> "Tally":
        assert results.errors
        design = results.selections.design
        ways = Exchanges.of(design).arrangements if design else None
        too_few = ways if ways and ways <= ENOUGH_FOR_A_VERDICT else None
        tally = cls(
            results.errors.first(judged_runs(results)).best,
            results.settings.shuffles,
            arrangements=too_few,
        )
        for shuffle in results.shuffles:
            tally = tally.after(shuffle)
        return tally

    def after(self, shuffle: Shuffle) -> "Tally":
        matched = bool(at_most(shuffle.best_error, self.best_error))
        return replace(self, done=self.done + 1, as_good=self.as_good + matched)

    @property
    def p(self) -> float:
        return (self.as_good + 1) / (self.done + 1)

    @property
    def out_of_reach(self) -> bool:
        """Whether so many did as well that no further ones could make the signal reliable."""
        return (self.as_good + 1) / (max(self.planned, ENOUGH_FOR_A_VERDICT) + 1) > LEVEL

    @property
    def finished(self) -> bool:
        settled = self.planned >= ENOUGH_FOR_A_VERDICT and self.out_of_reach
        return self.done >= self.planned or (settled and self.done >= ENOUGH_FOR_A_BAND)

    @property
    def extended(self) -> int | None:
        """The next number of shuffles that could still give a verdict of reliable."""
        if not self.finished or self.arrangements:
            return None
        larger = (replace(self, planned=count) for count in EXTENSIONS if count > self.planned)
        return next((tally.planned for tally in larger if not tally.out_of_reach), None)

    @property
    def signal(self) -> Signal:
        """A planned number is judged when it is done: on the way, p can dip by luck."""
        if self.arrangements:
            return "untestable"
        if self.out_of_reach:
            return "none"
        return "reliable" if self.finished and self.p <= LEVEL else "provisional"


def is_finished(results: Results) -> bool:
    return not results.has_samples or bool(results.errors and Tally.of(results).finished)
