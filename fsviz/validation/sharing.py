"""One small set of features for several properties, chosen anew in every fold of its validation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, InputError, Ints
from fsviz.design.design import Split
from fsviz.design.splits import inner_folds
from fsviz.design.streams import Stream, generator
from fsviz.execution.workers import Threads
from fsviz.metrics.cases import Cases
from fsviz.models.declaration import Linear
from fsviz.models.kernels import Kernels, Labels
from fsviz.models.power import Power, best_power, powers_for
from fsviz.models.scaling import Scaler
from fsviz.prediction.final import FinalModel, Fitter, Pipeline
from fsviz.selectors.exchange import BEGINNINGS, Table, best_sets

MOST_SHARED = 12
FOLDS, MOST_REPEATS = 10, 2


@dataclass(frozen=True, eq=False)
class Shared:
    """Of one size. Models and cases are in the order of the properties."""

    columns: Ints
    in_runs: list[Ints]
    models: list[FinalModel]
    cases: list[Cases]


@dataclass(frozen=True, eq=False)
class _Fit:
    columns: Ints
    scaler: Scaler
    linear: Linear
    power: Power | None

    @classmethod
    def of(cls, values: Floats, columns: Ints, labels: Labels) -> "_Fit":
        scaler = Scaler.of(values[:, columns])
        kernels = Kernels(scaler(values[:, columns]), labels)
        power = best_power(powers_for(labels.y), [kernels.ridge], np.ones(1), labels)
        if power and power.name:
            kernels = Kernels(kernels.values, power.labels(labels))
        return cls(columns, scaler, kernels.linear_model(), power)

    def predicted(self, values: Floats) -> Floats:
        fitted = self.linear.decisions(self.scaler(values[:, self.columns]))[0]
        return self.power.amounts(fitted) if self.power else fitted


Run = tuple[int, list[Split]]  # its number, and each property's rows
Outcome = list[list[tuple[_Fit, Floats]]]  # sizes × properties: the fit, and its predictions


def shared_sets(fitters: Sequence[Fitter]) -> list[Shared]:
    """Of each size from 1."""
    if len({fitter.corrections.base.processed.features.names for fitter in fitters}) > 1:
        raise InputError("These properties' studies have different features, so none are shared.")
    settings = fitters[0].settings
    rng = generator(settings.seed, Stream.SPLITS)
    splits = [[Split(np.arange(len(fitter.design.y)), np.arange(0)) for fitter in fitters]]
    for _ in range(min(settings.repeats, MOST_REPEATS)):
        folds = _common_folds(fitters, rng)
        splits += [
            [Split(np.flatnonzero(own != fold), np.flatnonzero(own == fold)) for own in folds]
            for fold in np.unique(np.concatenate(folds))
        ]
    final, *runs = Threads().map(_run, fitters, list(enumerate(splits)))
    found = []
    for fitted, *tested in zip(final, *runs, strict=False):
        models, cases = [], []
        for place, fitter in enumerate(fitters):
            models.append(_final_model(fitter, fitted[place][0]))
            rows = [split[place].test for split in splits[1:]]
            cases.append(_cases(fitter, rows, [run[place][1] for run in tested]))
        in_runs = [run[0][0].columns for run in tested]
        found.append(Shared(fitted[0][0].columns, in_runs, models, cases))
    return found


def _common_folds(fitters: Sequence[Fitter], rng: np.random.Generator) -> list[Ints]:
    """A sample is held out of every property at once, or its others would help to choose."""
    known: dict[int, int] = {}  # by the sample's number
    found = []
    for fitter in fitters:
        numbers = fitter.corrections.base.data.row_numbers
        fold = inner_folds(fitter.design, FOLDS, rng)
        for rows in fitter.design.members:
            own = numbers[rows].tolist()
            fold[rows] = next((known[n] for n in own if n in known), fold[rows[0]])
            known |= dict.fromkeys(own, int(fold[rows[0]]))
        found.append(fold)
    return found


def _run(fitters: Sequence[Fitter], run: Run) -> Outcome:
    number, splits = run
    parts = []
    alike: dict[bytes, list[tuple[Floats, Floats, Ints]]] = {}  # those with the same rows
    for fitter, split in zip(fitters, splits, strict=True):
        corrections, design = fitter.corrections, fitter.design.take(split.train)
        train, test = corrections.recipe(corrections.pointwise).applied(split.train, split.test)
        parts.append((train, test, Labels.of(design.y, design.specimen)))
        key = corrections.base.data.row_numbers[split.train].tobytes()
        alike.setdefault(key, []).append((train, design.y, design.condition))
    tables = [
        Table.of(same[0][0], np.column_stack([y for _, y, _ in same]), same[0][2])
        for same in alike.values()
    ]
    rng = generator(fitters[0].settings.seed, Stream.SELECTOR, number)
    outcome: Outcome = []
    for chosen in best_sets(tables, MOST_SHARED, int(BEGINNINGS.default), rng):
        fits = [(_Fit.of(train, np.sort(chosen), labels), test) for train, test, labels in parts]
        outcome.append([(fit, fit.predicted(test)) for fit, test in fits])
    return outcome


def _final_model(fitter: Fitter, fit: _Fit) -> FinalModel:
    preprocessor = fitter.preprocessed(fitter.corrections.pointwise)[0]
    pipeline = Pipeline(preprocessor, fit.columns, fit.scaler, fit.linear)
    return FinalModel((pipeline,), (), power=fit.power)


def _cases(fitter: Fitter, tested: list[Ints], predicted: list[Floats]) -> Cases:
    rows, run = np.concatenate(tested), np.repeat(np.arange(len(tested)), list(map(len, tested)))
    truth, nothing = fitter.design.y[rows], np.empty((len(rows), 0))
    return Cases(rows, run, truth, np.concatenate(predicted), nothing)
