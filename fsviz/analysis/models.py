"""How few features predict, and how well: the model that is shown, and its figures."""

from dataclasses import dataclass, replace

import numpy as np

from fsviz.analysis.samples import Samples
from fsviz.analysis.view import View
from fsviz.caching import cached_attribute, cached_method
from fsviz.data import Floats, InputError, Ints
from fsviz.design.design import Design
from fsviz.design.specimens import specimens_of
from fsviz.metrics.calibration import Calibration
from fsviz.metrics.cases import Cases
from fsviz.metrics.correction import Rule
from fsviz.metrics.intervals import FigureOfMerit, figures_of_merit
from fsviz.metrics.thresholds import Threshold
from fsviz.models.pls import Pls
from fsviz.prediction.checks import Checks
from fsviz.prediction.final import FinalModel
from fsviz.prediction.predictor import Predictor, Score, scored
from fsviz.preprocessing.gaps import is_spectrum
from fsviz.study.results import Results
from fsviz.validation.choice import Candidates
from fsviz.validation.records import Candidate, Choice, Fit


@dataclass(frozen=True, eq=False)
class Performance:
    """How one candidate did on the rows that it had not seen."""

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

    @property
    def error(self) -> float:
        """Balanced error, or RMSE."""
        return self.merits[0].interval.value


class Models:
    """Of a study that has its predictions."""

    def __init__(self, results: Results, samples: Samples, tried: set[str]) -> None:
        assert results.choice
        self._results, self._samples, self.tried = results, samples, tried
        self.published, self.candidates = results.choice, Candidates(results.evidence)
        self.whole = self.candidates.whole

    def chosen(self, view: View) -> Choice:
        """Of all that ran, so hiding a selector changes nothing."""
        if view.model_most:
            return self._within(view.model_most, view.model_rule)
        return self.published.by_rule[view.model_rule]

    @cached_method(16)
    def _within(self, most: int, rule: Rule) -> Choice:
        if most >= self.candidates.needed(self.whole):
            return self.published.by_rule[rule]
        if not (contenders := self.candidates.contenders(None, most)):
            fewest = min(filter(None, map(self.candidates.needed, self.candidates.contenders())))
            raise InputError(
                f"No model needs as few as {most}: with this preprocessing, the least is {fewest}."
            )
        return self.candidates.choose(contenders, rule)

    def shown(self, view: View) -> Choice:
        """The chosen model; or the tested list that is nearest to what the reader asks for."""
        chosen, selector, wanted = self.chosen(view), self.selector(view), view.model_k
        candidate = chosen.candidate
        if wanted and wanted >= self.whole.k:
            candidate = self.whole
        elif wanted:
            tested = self.candidates.contenders(selector)
            candidate = min(tested, key=lambda each: abs(np.log(each.k / wanted)))
        elif view.model_selector:
            candidate = self._best_of(selector, view.model_rule, view.model_most)
        short = self.published.short
        known = [chosen, *([short] if short and not view.model_most else [])]
        return next(
            (each for each in known if each.candidate == candidate), Choice(candidate, None)
        )

    def exactly(self, view: View) -> FinalModel | None:
        """The model of the k that is asked for, where that is not the one shown."""
        shown, wanted = self.shown(view).candidate, view.model_k
        if not wanted or wanted >= self.whole.k:
            return None
        selector = self.selector(view)
        runs = self._results.selections.runs[selector]
        k = wanted if runs.unordered else min(wanted, int(runs.usually_scored))
        columns = self.candidates.columns(replace(shown, selector=selector), k)
        if np.array_equal(columns, self.columns(shown)):
            return None
        return self.candidates.fitter.listed(columns, self.candidates.correction(shown))

    @cached_method(64)
    def _best_of(self, selector: str, rule: Rule, most: int | None) -> Candidate:
        contenders = self.candidates.contenders(selector, most) or self.candidates.contenders(
            selector
        )
        return self.candidates.choose(contenders, rule, corrected=False).candidate

    def selector(self, view: View) -> str:
        """The reader's, or else the chosen model's, or else the one with the lowest error."""
        errors = self.candidates.held_out(self.whole).errors
        best = min(errors.losses, key=lambda name: errors.curve(name, "balanced")[:-1].min())
        return view.model_selector or self.chosen(view).candidate.selector or best

    @cached_method(16)
    def rivals(self, candidate: Candidate) -> list[str]:
        """Other selectors whose list of this length does as well, for all that the samples show."""
        if not candidate.selector or candidate.uncorrected:
            return []
        others = [c for c in self.candidates.lists() if c.k == candidate.k and c != candidate]
        losses = self.candidates.losses([candidate, *others])
        return [
            str(c.selector)
            for c, near in zip(others, losses.as_good_as_first()[1:], strict=True)
            if near
        ]

    @cached_method(16)
    def performance(self, candidate: Candidate) -> Performance:
        return Performance(
            self.candidates.cases(candidate), self._results.design, self._results.settings.seed
        )

    @cached_method(4)
    def other_performance(self, candidate: Candidate) -> Performance | None:
        """With batches: on batches left out, or in the usual runs; whichever does not lead."""
        validation = self._results.validation
        if not (validation and validation.by_batch) or candidate.uncorrected:
            return None
        other = validation.resampled if self.candidates.by_batch else validation.by_batch
        return replace(
            self.performance(candidate), cases=other.cases(candidate.selector, candidate.place)
        )

    def columns(self, candidate: Candidate) -> Ints:
        return self.candidates.columns(candidate)

    @cached_method(4)
    def fit(self, candidate: Candidate) -> Fit:
        stored = (each for each in self.published.fits if each.candidate == candidate)
        return next(stored, None) or self.candidates.fit(candidate)

    @cached_method(4)
    def pls(self, candidate: Candidate) -> tuple[Pls, Floats, Floats]:
        """PLS on the candidate's features, with its coefficients and VIP."""
        return self.candidates.fitter.pls(
            self.columns(candidate), self.candidates.correction(candidate)
        )

    @cached_method(8)
    def tested(self, candidate: Candidate) -> Score | None:
        """On the test set, if there is one."""
        partition = self._results.partition
        if not (partition.held_out and self.columns(candidate).size):
            return None
        if candidate not in (self.published.by_rule["shortest"].candidate, self.whole):
            self.tried.add(f"{candidate.selector} {candidate.place} {candidate.uncorrected:d}")
        fit, test = self.fit(candidate), partition.tested
        assert fit.test is not None
        return scored(
            fit.test, fit.model.classes, test.labels.values.astype(str), specimens_of(test)
        )

    def threshold(self, view: View) -> Threshold | None:
        """For two classes, once the reader has asked for anything about it."""
        classes = self._samples.studied.labels.classes
        if len(classes) != 2 or not (view.positive or view.specificity or view.prevalence):
            return None
        positive = classes.index(view.positive) if view.positive else 1
        return self._threshold(self.shown(view).candidate, positive, view.specificity)

    @cached_method(16)
    def _threshold(
        self, candidate: Candidate, positive: int, specificity: float | None
    ) -> Threshold:
        results, cases = self._results, self.candidates.cases(candidate)
        return Threshold.of(cases, results.design, positive, specificity, results.settings.seed)

    def predictor(self, view: View, model: FinalModel | None = None) -> Predictor:
        """The model that is shown, or another that its held-out predictions stand in for."""
        shown, data = self.shown(view), self._samples.studied
        model = model or self.fit(shown.candidate).model
        expected = shown.corrected.error.value if shown.corrected else None
        design, own = self._results.design, None
        if not model.needs[0].all() and len(model.lead.columns) < self.whole.k:
            lead = model.lead
            own = Checks.of(lead.preprocessor, lead.columns, data.values, design, True)
        filled = model.lead.preprocessor.filled(data.values)
        means = np.array([filled[design.y == c].mean(axis=0) for c in range(len(model.classes))])
        return Predictor(
            model,
            data.labels.name,
            self._checks,
            own,
            Calibration.of(self.candidates.cases(shown.candidate), design, expected),
            self.threshold(view) if view.specificity else None,
            specimens=data.groups_name,
            class_means=means if data.classes else None,
        )

    @cached_attribute
    def _checks(self) -> Checks:
        screening, data = self._samples.screening, self._samples.studied
        preprocessor, design = screening.preprocessor, self._results.design
        if is_spectrum(data):
            return Checks.of_spectra(preprocessor, data.values, design, screening.domain)
        every = np.arange(preprocessor.count)
        return Checks.of(preprocessor, every, data.values, design, True, screening.domain)
