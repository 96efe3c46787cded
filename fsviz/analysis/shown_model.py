"""One model with its threshold. Every figure, table and file of a model is read from this."""

from dataclasses import dataclass, replace

from fsviz.caching import cached_attribute
from fsviz.data import Floats, Ints
from fsviz.design.design import Design
from fsviz.design.specimens import specimens_of
from fsviz.metrics.cases import Cases
from fsviz.metrics.intervals import FigureOfMerit, Interval, figures_of_merit
from fsviz.metrics.optimism import Corrected
from fsviz.metrics.thresholds import Threshold
from fsviz.prediction.final import FinalModel
from fsviz.prediction.predictor import Score, scored
from fsviz.validation.choice import Candidates
from fsviz.validation.records import Candidate, Fit


@dataclass(frozen=True, eq=False)
class Performance:
    """How a model did on the rows that it had not seen."""

    cases: Cases
    design: Design
    seed: int

    @cached_attribute
    def merits(self) -> list[FigureOfMerit]:
        return figures_of_merit(self.cases, self.design, self.seed)

    @cached_attribute
    def specimen_merits(self) -> list[FigureOfMerit]:
        """None without replicates."""
        condition = self.design.condition
        if condition.max() + 1 == len(condition):
            return []
        return figures_of_merit(self.cases.averaged(condition), self.design, self.seed)


@dataclass(frozen=True, eq=False)
class ShownModel:
    candidates: Candidates
    candidate: Candidate
    corrected: Corrected | None  # for its choice, and for that of its threshold
    threshold: Threshold | None
    stored: Fit | None

    @property
    def columns(self) -> Ints:
        return self.candidates.columns(self.candidate)

    @cached_attribute
    def _fit(self) -> Fit:
        return self.stored or self.candidates.fit(self.candidate)

    @property
    def final(self) -> FinalModel:
        return self._fit.model

    @property
    def error(self) -> Interval:
        """Balanced error or RMSE: corrected, if it can be."""
        return self.corrected.error if self.corrected else self.performance.merits[0].interval

    @cached_attribute
    def performance(self) -> Performance:
        evidence, cases = self.candidates.evidence, self.candidates.cases(self.candidate)
        return Performance(self._called(cases), evidence.design, evidence.settings.seed)

    @cached_attribute
    def other_performance(self) -> Performance | None:
        """With batches: on batches left out, or in the usual runs; whichever does not lead."""
        validation, candidate = self.candidates.evidence.validation, self.candidate
        if not validation.by_batch or candidate.uncorrected:
            return None
        other = validation.resampled if self.candidates.by_batch else validation.by_batch
        cases = other.cases(candidate.selector, candidate.place)
        return replace(self.performance, cases=self._called(cases))

    @property
    def test_decisions(self) -> Floats | None:
        """Test rows × outputs, if there is a test set."""
        if not (self.candidates.evidence.partition.held_out and self.columns.size):
            return None
        decisions = self._fit.test
        assert decisions is not None
        return self.threshold.shifted(decisions) if self.threshold else decisions

    @cached_attribute
    def tested(self) -> Score | None:
        decisions = self.test_decisions
        if decisions is None:
            return None
        test = self.candidates.evidence.partition.tested
        truth = test.labels.values.astype(str)
        return scored(decisions, self.final.classes, truth, specimens_of(test))

    def _called(self, cases: Cases) -> Cases:
        return self.threshold.applied(cases) if self.threshold else cases
