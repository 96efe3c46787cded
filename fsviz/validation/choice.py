"""The models that a study has tested, and the choice among them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from fsviz.caching import cached_attribute, cached_method
from fsviz.data import Floats, Ints
from fsviz.design.design import Design
from fsviz.metrics.cases import Cases, cases_of
from fsviz.metrics.intervals import Interval, figures_of_merit
from fsviz.metrics.optimism import Losses, Rule, tested_units
from fsviz.models.declaration import Fold
from fsviz.models.ridge import fit_ridge
from fsviz.models.scaling import Scaler
from fsviz.planning.correcting import Corrections
from fsviz.planning.partition import Partition
from fsviz.prediction.final import FinalModel, Fitter
from fsviz.preprocessing.corrections import Correction
from fsviz.selection import Runs
from fsviz.validation.evidence import Evidence, HeldOut
from fsviz.validation.records import Candidate, Choice, Fit, ModelChoice, Within
from fsviz.validation.selecting import lists_of

RULES: tuple[Rule, ...] = ("shortest", "lowest")
LARGEST_LIMIT = 50  # on the features measured, for which the choice is stored
FEWEST_BATCHES = 4  # with fewer, leaving one out costs too much of the training data


class Candidates:
    """Of a study that has its predictions."""

    def __init__(self, evidence: Evidence, corrections: Corrections | None = None) -> None:
        self.evidence, self._validation = evidence, evidence.validation
        corrections = corrections or Corrections.of(evidence.partition.studied, evidence.settings)
        self.fitter = Fitter(
            corrections,
            evidence.design,
            evidence.settings,
            evidence.validation.kernel_at,
            evidence.validation.tried_powers,
        )
        ks = self._validation.resampled.ks
        self.whole = Candidate(None, len(ks) - 1, int(ks[-1]))

    @cached_attribute
    def by_batch(self) -> bool:
        """Whether the error on batches left out is the one that leads."""
        held_out = self._validation.by_batch
        return held_out is not None and batches_can_lead(held_out, self.evidence.design)

    def held_out(self, candidate: Candidate) -> HeldOut:
        """The predictions that it is judged by."""
        validation = self._validation
        own = validation.by_batch if self.by_batch else validation.resampled
        found = validation.uncorrected if candidate.uncorrected else own
        assert found
        return found

    def cases(self, candidate: Candidate) -> Cases:
        return self.held_out(candidate).cases(candidate.selector, candidate.place)

    def lists(self, selector: str | None = None) -> list[Candidate]:
        """Those of one selector or of all."""
        return [candidate for candidate in self._lists if selector in (None, candidate.selector)]

    @cached_attribute
    def _lists(self) -> list[Candidate]:
        runs, ks = self.evidence.selections.runs, self._validation.resampled.ks
        return [candidate for name in runs for candidate in tested_lists(name, runs[name], ks)]

    def contenders(self, selector: str | None = None, most: int | None = None) -> list[Candidate]:
        """With `most`, those that need no more than so many features measured."""
        lists = self.lists(selector)
        found = lists if selector and lists else [*lists, self.whole]
        if most is None:
            return found
        validation, plain = self._validation, []
        if validation.uncorrected and validation.uncorrected_lists:
            for name, runs in validation.uncorrected_lists.runs.items():
                plain += (
                    tested_lists(name, runs, validation.uncorrected.ks)
                    if selector in (None, name)
                    else []
                )
        found = [replace(candidate, uncorrected=True) for candidate in plain] + found
        return [candidate for candidate in found if 0 < self.needed(candidate) <= most]

    @cached_method(None)
    def needed(self, candidate: Candidate) -> int:
        """How many raw features, or filters, must be measured."""
        preprocessor = self.fitter.preprocessed(self.correction(candidate))[0]
        measured = preprocessor.from_readings or preprocessor
        return int(measured.sources(self.columns(candidate))[0].sum())

    def correction(self, candidate: Candidate) -> Correction:
        plain = self._validation.uncorrected_lists if candidate.uncorrected else None
        return (plain or self.evidence.selections).correction

    def columns(self, candidate: Candidate, k: int | None = None) -> Ints:
        """What the tested procedure takes when it is given every sample, best first."""
        evidence = self.evidence
        if candidate.selector is None:
            return np.arange(self.whole.k)
        consensus = evidence.settings.protocol == "consensus"
        final = self._validation.uncorrected_lists if candidate.uncorrected else evidence.refits
        assert final
        runs = (evidence.selections if consensus else final).runs[candidate.selector]
        k = k or int(self._validation.resampled.ks[candidate.place])
        lists = lists_of(runs, np.array([k]), consensus)(0)
        return lists[:k] if isinstance(lists, np.ndarray) else lists[0]

    def losses(self, contenders: list[Candidate]) -> Losses:
        plain, smooth = zip(*map(self._losses, contenders), strict=True)
        return Losses(
            values=np.column_stack(plain),
            design=self._tested_units[1],
            sizes=np.array([contender.k for contender in contenders]),
            whole=self._losses(self.whole)[0],
            smooth=np.column_stack(smooth) if self.evidence.settings.automatic_model else None,
            ends_with_whole=contenders[-1].selector is None,
        )

    @cached_attribute
    def _tested_units(self) -> tuple[Ints, Design]:
        return tested_units(self.held_out(self.whole).row, self.evidence.design)

    @cached_method(None)
    def _losses(self, candidate: Candidate) -> tuple[Floats, Floats]:
        """Its mean on each tested unit: plain, and smooth."""
        held_out, unit = self.held_out(candidate), self._tested_units[0]
        plain = held_out.losses(held_out.of(candidate.selector, candidate.place))
        smooth = held_out.smooth_losses(candidate.selector, candidate.place)
        counts = np.bincount(unit)
        return np.bincount(unit, plain) / counts, np.bincount(unit, smooth) / counts

    def choose(self, contenders: list[Candidate], rule: Rule, corrected: bool = True) -> Choice:
        losses, settings = self.losses(contenders), self.evidence.settings
        corrected = corrected and settings.protocol != "consensus"
        error = losses.corrected(rule, settings.seed) if corrected else None
        return Choice(contenders[losses.choice(rule)], error)

    def model(self, candidate: Candidate) -> FinalModel:
        if candidate.selector is None:
            return self.fitter.whole_spectrum(self.correction(candidate))
        return self.fitter.listed(self.columns(candidate), self.correction(candidate))

    def fit(self, candidate: Candidate) -> Fit:
        return tested(Fit(candidate, self.model(candidate), None), self.evidence.partition)


def batches_can_lead(held_out: HeldOut, design: Design) -> bool:
    """There must be enough of them, and every class to train on without any one."""
    tested = [held_out.row[held_out.run == run] for run in np.unique(held_out.run)]
    trained = (design.y[~np.isin(design.specimen, design.specimen[rows])] for rows in tested)
    complete = design.quantity or all(len(np.unique(y)) == held_out.classes for y in trained)
    return len(tested) >= FEWEST_BATCHES and complete


def tested_lists(selector: str, runs: Runs, grid: Ints) -> list[Candidate]:
    """A selector's lists, once each, and none that unscored features would fill."""
    ks = grid[:-1].tolist()
    if not runs.unordered:
        return [Candidate(selector, i, k) for i, k in enumerate(ks) if k <= runs.usually_scored]
    sizes = [round(runs.top(k).sum(axis=1).mean()) for k in ks]
    last_place = {size: place for place, size in enumerate(sizes) if size}
    return [Candidate(selector, place, size) for size, place in last_place.items()]


def tested(fit: Fit, partition: Partition) -> Fit:
    decisions = fit.model.decided(partition.tested.values)[0] if partition.held_out else None
    return replace(fit, test=decisions)


def model_choice(evidence: Evidence, corrections: Corrections) -> ModelChoice:
    candidates = Candidates(evidence, corrections)
    by_rule = {rule: candidates.choose(candidates.contenders(), rule) for rule in RULES}
    short = None
    if any(choice.candidate.selector is None for choice in by_rule.values()) and candidates.lists():
        short = candidates.choose(candidates.lists(), "shortest")
    within = tuple(_within_limits(candidates))
    chosen = *by_rule.values(), *filter(None, [short]), *(limit.choice for limit in within)
    wanted = dict.fromkeys([*(choice.candidate for choice in chosen), candidates.whole])
    fits = tuple(
        candidates.fit(candidate) for candidate in wanted if candidates.columns(candidate).size
    )
    return ModelChoice(by_rule, fits, short, _covariates_error(evidence), within)


def _within_limits(candidates: Candidates) -> Iterator[Within]:
    """For each limit of the menu."""
    ks, made = candidates.evidence.validation.resampled.ks[:-1], dict[tuple[int, Rule], Choice]()
    for most in ks[ks <= LARGEST_LIMIT].tolist():
        contenders = candidates.contenders(None, most)
        for rule in RULES if contenders else ():
            same = (len(contenders), rule)
            if same not in made:
                made[same] = candidates.choose(contenders, rule)
            yield Within(most, rule, made[same])


def _covariates_error(evidence: Evidence) -> Interval | None:
    """Of a ridge model on the covariates alone, in the study's own runs."""
    design, terms = evidence.design, evidence.design.covariates
    if terms is None:
        return None
    rows, decisions, classes = [], [], 0 if design.quantity else int(design.y.max()) + 1
    for split in evidence.selections.splits:
        y = design.y[split.train]
        if classes and len(np.unique(y)) < classes:
            continue
        scaler = Scaler.of(terms[split.train])
        model = fit_ridge(Fold(scaler(terms[split.train]), y), np.array([terms.shape[1]]), 0.01)[0]
        rows.append(split.test)
        decisions.append(model.decisions(scaler(terms[split.test])).T)
    if not rows:
        return None
    row = np.concatenate(rows)
    cases = cases_of(np.vstack(decisions), row, design.y[row])
    return figures_of_merit(cases, design, evidence.settings.seed)[0].interval
