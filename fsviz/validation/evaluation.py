"""Held-out predictions from each run's lists, on any splits."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array, Floats, Ints
from fsviz.execution.workers import Progress, Workers, unwatched
from fsviz.metrics.cases import margins_of
from fsviz.models.blend import Blend
from fsviz.models.declaration import Learner
from fsviz.models.power import Power, powers_for
from fsviz.planning.plan import Plan
from fsviz.prediction.fitting import blend_of, fold_of, power_of, with_power
from fsviz.preprocessing.corrections import Correction
from fsviz.validation.evidence import HeldOut, Selections
from fsviz.validation.selecting import Lists, lists_of, runs_after

# The study's own models, and the same with no correction.
Family = Literal["own", "uncorrected"]
LONGEST_UNCORRECTED = 100


@dataclass(frozen=True, eq=False)
class Trial:
    """What is asked of one run."""

    run: int
    families: tuple[Family, ...]
    lists: list[Lists] | None  # each selector's, after the plan's correction, if they are known


@dataclass(frozen=True, eq=False)
class Answer:
    predicted: Array  # selectors × k × test rows
    margins: Array  # the same × classes
    guess: float
    correction: Correction


def evaluate(
    plan: Plan,
    workers: Workers,
    wanted: dict[Family, int],
    known: Selections | None = None,
    progress: Progress = unwatched,
) -> dict[Family, HeldOut]:
    """Each family, on as many of the first runs as are `wanted`. `known` lists are reused."""
    consensus, count = plan.settings.protocol == "consensus", max(wanted.values())
    lists = [lists_of(known.runs[n], plan.ks[:-1], consensus) for n in plan.selectors if known]
    trials = [
        Trial(run, tuple(f for f in wanted if run < wanted[f]), [of(run) for of in lists] or None)
        for run in range(count)
    ]
    answers: list[dict[Family, Answer]] = []
    progress(0, count)
    for answer in workers.map(_answered, plan, trials):
        answers.append(answer)
        progress(len(answers), count)
    return {
        family: _gathered(plan, _ks(plan, family), [answer[family] for answer in answers[:runs]])
        for family, runs in wanted.items()
    }


def _ks(plan: Plan, family: Family) -> Ints:
    if family == "uncorrected":
        return np.asarray(plan.ks[(plan.ks <= LONGEST_UNCORRECTED) | (plan.ks == plan.ks[-1])])
    return plan.ks


def _gathered(plan: Plan, ks: Ints, answers: list[Answer]) -> HeldOut:
    tested = [split.test for split in plan.splits[: len(answers)]]
    rows, run = np.concatenate(tested), np.repeat(np.arange(len(tested)), list(map(len, tested)))
    predicted = np.concatenate([answer.predicted for answer in answers], axis=2)
    margins = np.concatenate([answer.margins for answer in answers], axis=2)
    return HeldOut(
        ks=ks,
        run=run,
        row=rows,
        truth=plan.design.y[rows],
        guess=np.array([answer.guess for answer in answers])[run],
        predicted=dict(zip(plan.selectors, predicted, strict=True)),
        margins=dict(zip(plan.selectors, margins, strict=True)),
        classes=len(plan.data.labels.classes),
        samples=len(plan.design.y),
        corrections=tuple(answer.correction for answer in answers),
    )


def _answered(plan: Plan, trial: Trial) -> dict[Family, Answer]:
    run, found = _Run(plan, trial), dict[Family, Answer]()
    for family in trial.families:
        if (
            "own" in found
            and family == "uncorrected"
            and run.correction == plan.corrections.pointwise
        ):
            own, places = found["own"], np.isin(plan.ks, _ks(plan, family))
            found[family] = replace(
                own, predicted=own.predicted[:, places], margins=own.margins[:, places]
            )
        else:
            found[family] = run.answer(family)
    return found


class _Run:
    """One run's models. Nothing in it has seen the run's test rows."""

    def __init__(self, plan: Plan, trial: Trial) -> None:
        self._plan, self._run, self._split = plan, trial.run, plan.splits[trial.run]
        self._design = plan.design.take(self._split.train)
        self._classes = len(plan.data.labels.classes)
        self._present = np.unique(self._design.y)
        self._lists = {plan.correction: trial.lists} if trial.lists else {}
        self.correction = plan.correction
        if plan.settings.protocol != "consensus":
            self.correction = plan.corrections.chosen(plan.design, self._split.train)

    def answer(self, family: Family) -> Answer:
        plan, ks = self._plan, _ks(self._plan, family)
        correction = plan.corrections.pointwise if family == "uncorrected" else self.correction
        learner, blended = plan.settings.learner, plan.settings.automatic_model
        decisions = self._decisions(correction, learner, ks, blended)
        decisions = decisions.swapaxes(2, 3)  # selectors × k × test rows × outputs
        if not self._classes:
            nothing = decisions[..., :0].astype(np.float32)
            return Answer(decisions[..., 0], nothing, self._trivial[0], correction)
        present = self._present
        predicted = present[decisions.argmax(axis=3)].astype(np.min_scalar_type(self._classes))
        margins = margins_of(decisions, present, self._classes)
        return Answer(predicted, margins, present[self._trivial.argmax()], correction)

    @cached_attribute
    def _trivial(self) -> Floats:
        """The decisions of guessing."""
        coding = self._design.coding
        return np.asarray(coding.mean(axis=0)[coding.any(axis=0) | self._design.quantity])

    def _values(self, correction: Correction) -> tuple[Floats, Floats]:
        recipe = self._plan.corrections.recipe(correction)
        return recipe.applied(self._split.train, self._split.test, self._design.y)

    @cached_attribute
    def _powers(self) -> tuple[Power, ...]:
        return powers_for(self._design.y, self._plan.settings.automatic_model)

    @cached_attribute
    def _power(self) -> Power | None:
        return power_of(self._powers, lambda: self._blend[0])

    @cached_attribute
    def _blend(self) -> tuple[Blend, Floats]:
        """With its decisions on the test rows."""
        values = {steps: self._values(steps) for steps in self._plan.corrections.model_recipes}
        training = {steps: train for steps, (train, _) in values.items()}
        plan = self._plan
        blend = blend_of(training, self._design, plan.data, plan.settings, self._powers)
        return blend, blend.decisions({steps: test for steps, (_, test) in values.items()})

    def _lists_after(self, correction: Correction) -> list[Lists]:
        if correction not in self._lists:
            made = runs_after(self._plan, self._run, correction)
            self._lists[correction] = [lists_of(runs, self._plan.ks[:-1])(0) for runs in made]
        return self._lists[correction]

    def _decisions(
        self, correction: Correction, learner: Learner, ks: Ints, blended: bool
    ) -> Floats:
        """Selectors × k × outputs × test rows."""
        guessing = np.tile(self._trivial[:, None], (1, 1, len(self._split.test)))
        if len(self._present) == 1:
            return np.tile(guessing, (len(self._plan.selectors), len(ks), 1, 1))
        train, test = self._values(correction)
        fold, scaler = fold_of(train, self._design, self._plan.settings, learner, self._run)
        if blended:
            fold = replace(fold, width=self._blend[0].width, kernel_at=self._plan.kernel_at)
        fold, test = with_power(fold, self._power), scaler(test)
        del train

        def amounts(fitted: Floats) -> Floats:
            return self._power.amounts(fitted) if self._power else fitted

        def decided(features: Ints | slice, sizes: Ints) -> Floats:
            if not sizes[0]:
                return guessing
            unseen = test[features]
            fitted = zip(learner.fit(fold.take(features), sizes), sizes, strict=True)
            return amounts(np.array([fit.decisions(unseen[:k]) for fit, k in fitted]))

        def curve(lists: Lists) -> Floats:
            if isinstance(lists, np.ndarray):
                return decided(lists[: ks[-2]], ks[:-1])
            sets = [lists[place] for place in np.searchsorted(self._plan.ks, ks[:-1])]
            distinct = {features.tobytes(): features for features in sets}
            made = {key: decided(kept, np.array([len(kept)])) for key, kept in distinct.items()}
            return np.concatenate([made[features.tobytes()] for features in sets])

        whole = amounts(self._blend[1][None]) if blended else decided(slice(None), ks[-1:])
        return np.array([np.concatenate([curve(e), whole]) for e in self._lists_after(correction)])
