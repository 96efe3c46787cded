"""How few features predict, and how well: the model that is shown, and its figures."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from fsviz.analysis.samples import Samples
from fsviz.analysis.shown_model import ShownModel
from fsviz.analysis.view import View
from fsviz.caching import cached_attribute, cached_method
from fsviz.data import Floats, InputError
from fsviz.metrics.calibration import Calibration
from fsviz.metrics.intervals import Interval
from fsviz.metrics.optimism import Rule
from fsviz.models.pls import Pls
from fsviz.prediction.checks import Checks
from fsviz.prediction.final import FinalModel
from fsviz.prediction.predictor import Predictor
from fsviz.preprocessing.gaps import fill_spreads
from fsviz.study.results import Results
from fsviz.techniques import is_spectrum
from fsviz.validation.choice import Candidates
from fsviz.validation.records import Candidate, Choice
from fsviz.validation.thresholding import Aim, Contest, with_threshold


class Models:
    """Of a study that has its predictions."""

    def __init__(self, results: Results, samples: Samples, tried: set[str]) -> None:
        assert results.choice
        self._results, self._samples, self.tried = results, samples, tried
        self.published, self.candidates = results.choice, Candidates(results.evidence)
        self.whole = self.candidates.whole

    def chosen(self, view: View) -> Choice:
        """Of all that ran, so hiding a selector changes nothing."""
        most = self._most(view)
        return (
            self._within(most, view.model_rule) if most else self.published.by_rule[view.model_rule]
        )

    def _most(self, view: View) -> int | None:
        """None where it rules nothing out."""
        limits = view.model_most and view.model_most < self.candidates.needed(self.whole)
        return view.model_most if limits else None

    @cached_method(16)
    def _within(self, most: int, rule: Rule) -> Choice:
        for limit in self.published.within:
            if (limit.most, limit.rule) == (most, rule):
                return limit.choice
        if not (contenders := self.candidates.contenders(None, most)):
            fewest = min(filter(None, map(self.candidates.needed, self.candidates.contenders())))
            raise InputError(
                f"No model needs as few as {most}: with this preprocessing, the least is {fewest}."
            )
        return self.candidates.choose(contenders, rule)

    def shown(self, view: View) -> ShownModel:
        """The chosen model; or the tested one that is nearest to what the reader asks for."""
        candidate, chosen, short = self._wanted(view), self.chosen(view), self.published.short
        if candidate == chosen.candidate:
            contest = Contest(view.model_rule, self._most(view))
            model = self._model(chosen, contest, self._aim(view))
        elif short and candidate == short.candidate:
            model = self._model(short, Contest("shortest", lists_only=True), self._aim(view))
        else:
            model = self._model(Choice(candidate, None), None, self._aim(view))
        usual = self.published.by_rule["shortest"].candidate, self.whole
        if self._results.partition.held_out and (candidate not in usual or model.threshold):
            name = f"{candidate.selector} {candidate.place} {candidate.uncorrected:d}"
            self.tried.add(f"{name} {self._aim(view)}" if model.threshold else name)
        return model

    def is_picked(self, view: View) -> bool:
        return self._wanted(view) != self.chosen(view).candidate

    def whole_spectrum(self, view: View) -> ShownModel:
        """To set beside the one shown, so its threshold has the same aim."""
        if self._wanted(view) == self.whole:
            return self.shown(view)
        return self._model(Choice(self.whole, None), None, self._aim(view))

    def _wanted(self, view: View) -> Candidate:
        """A pick stays within `model_most`."""
        most, k = self._most(view), view.model_k
        if k and k >= self.whole.k and not most:
            return self.whole
        if not (k or view.model_selector):
            return self.chosen(view).candidate
        selector = self.selector(view)
        if not (contenders := self.candidates.contenders(selector, most)):
            return self.chosen(view).candidate
        if k:
            return min(
                contenders,
                key=lambda candidate: (abs(np.log(candidate.k / k)), candidate.uncorrected),
            )
        return self._best_of(selector, view.model_rule, most)

    def _aim(self, view: View) -> Aim | None:
        if len(self._samples.studied.labels.classes) != 2 or not view.specificity:
            return None
        return Aim(self.positive(view), view.specificity)

    def positive(self, view: View) -> int:
        return self._samples.studied.labels.classes.index(view.positive) if view.positive else 1

    @cached_method(16)
    def _model(self, choice: Choice, contest: Contest | None, aim: Aim | None) -> ShownModel:
        candidate, corrected, threshold = choice.candidate, choice.corrected, None
        if aim:
            threshold, corrected = with_threshold(self.candidates, choice, contest, aim)
        stored = next((fit for fit in self.published.fits if fit.candidate == candidate), None)
        return ShownModel(self.candidates, candidate, corrected, threshold, stored)

    def exactly(self, view: View) -> FinalModel | None:
        """The model of the k that is asked for, where that is not the one shown."""
        shown, wanted = self.shown(view).candidate, view.model_k
        if not wanted or wanted >= self.whole.k or self._most(view):
            return None
        selector = self.selector(view)
        runs = self._results.selections.runs[selector]
        k = wanted if runs.unordered else min(wanted, int(runs.usually_scored))
        columns = self.candidates.columns(replace(shown, selector=selector), k)
        if np.array_equal(columns, self.candidates.columns(shown)):
            return None
        return self.candidates.fitter.listed(columns, self.candidates.correction(shown))

    @cached_method(64)
    def _best_of(self, selector: str, rule: Rule, most: int | None) -> Candidate:
        contenders = self.candidates.contenders(selector, most)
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

    @cached_method(1024)
    def list_error(self, selector: str, place: int) -> Interval:
        """Uncorrected. It is quicker than all the figures of merit, since it follows the slider."""
        return self.candidates.losses([Candidate(selector, place, 0)]).error()

    @cached_method(64)
    def most_accurate(self, selectors: tuple[str, ...], place: int) -> list[str]:
        """The best, and those that it does not clearly beat on the same rows."""
        order = sorted(selectors, key=lambda name: self.list_error(name, place).value)
        losses = self.candidates.losses([Candidate(name, place, 0) for name in order])
        if losses.design.quantity:  # squares would let one wild prediction hide a plain lead
            losses = replace(losses, values=np.sqrt(losses.values))
        # The best of many leads by luck, so the more there are, the more it must lead by.
        needed = max(2.0, -float(ndtri(0.05 / len(order))))
        near = zip(order, losses.as_good_as_first(needed), strict=True)
        # A few large errors widen the paired difference, even where the intervals lie apart.
        reach = self.list_error(order[0], place).high
        return [n for n, close in near if close and not self.list_error(n, place).low > reach]

    @cached_method(4)
    def pls(self, candidate: Candidate) -> tuple[Pls, Floats, Floats]:
        """PLS on the candidate's features, with its coefficients and VIP."""
        return self.candidates.fitter.pls(
            self.candidates.columns(candidate), self.candidates.correction(candidate)
        )

    def predictor(self, view: View, model: FinalModel | None = None) -> Predictor:
        """The model that is shown, or another that its held-out predictions stand in for."""
        shown, data = self.shown(view), self._samples.studied
        model = model or shown.final
        # Probabilities are those of the model with no threshold.
        choices = filter(None, (self.chosen(view), self.published.short))
        plain = next((c.corrected for c in choices if c.candidate == shown.candidate), None)
        expected = plain.error.value if plain else None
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
            spreads=fill_spreads(data.values, model.lead.preprocessor.fill),
            own_checks=own,
            calibration=Calibration.of(self.candidates.cases(shown.candidate), design, expected),
            threshold=shown.threshold,
            specimens=data.groups_name,
            class_means=means if data.classes else None,
            strangers_accepted=tuple(
                checks.strangers_accepted(data.values, design.y)
                for checks in (self._checks, own)
                if checks and checks.classes
            ),
        )

    @cached_attribute
    def _checks(self) -> Checks:
        screening, data = self._samples.screening, self._samples.studied
        preprocessor, design = screening.preprocessor, self._results.design
        if is_spectrum(data):
            return Checks.of_spectra(preprocessor, data.values, design, screening.domain)
        every = np.arange(preprocessor.count)
        return Checks.of(preprocessor, every, data.values, design, True, screening.domain)
