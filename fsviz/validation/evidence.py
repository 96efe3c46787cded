"""What a study stores. Every number and figure is derived from this."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import numpy as np
from scipy.special import ndtr

from fsviz.caching import cached_attribute
from fsviz.data import Array, Features, Floats, Ints
from fsviz.design.design import Design, Split
from fsviz.metrics.cases import Cases
from fsviz.metrics.errors import Errors
from fsviz.notes import Note
from fsviz.planning.partition import Partition
from fsviz.planning.settings import Settings
from fsviz.preprocessing.corrections import Correction
from fsviz.selection import Runs

SOFTNESS = 0.4  # of the spread of the margins


@dataclass(frozen=True, eq=False)
class Selections:
    """Every selector's runs, by the selector's name."""

    runs: dict[str, Runs]
    labels: dict[str, str]
    features: Features
    versions: tuple[tuple[str, str], ...]  # of the software that selected
    same_splits: bool = False  # each selector's i-th run is known to have had the same rows
    methods: tuple[tuple[str, str], ...] = ()  # each selector with its options, and its citation
    failures: tuple[Note, ...] = ()
    own: tuple[str, ...] = ()  # the selectors that a program supplied
    design: Design | None = None  # unknown for uploaded runs, and in format 1
    splits: tuple[Split, ...] = ()
    held_out: Design | None = None  # of the studied and the test rows together, if there are any
    correction: Correction = ()  # chosen on all the studied rows


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Every list's predictions. A case is a row that some run did not train on."""

    ks: Ints  # the last is every feature
    run: Ints
    row: Ints
    truth: Array
    guess: Array  # the training rows' majority or mean
    predicted: dict[str, Array]  # by selector: k × cases
    margins: dict[str, Array]  # by selector: k × cases × classes; see `margins_of`
    classes: int  # 0 for a quantity
    samples: int
    corrections: tuple[Correction, ...] = ()  # each run's own choice

    def losses(self, predicted: Array) -> Floats:
        if self.classes:
            return np.asarray(predicted != self.truth, float)
        return np.asarray(np.square(predicted - self.truth))

    def of(self, selector: str | None, place: int) -> Array:
        """With every feature, any selector will do."""
        return np.asarray(self.predicted[selector or next(iter(self.predicted))][place])

    def smooth_losses(self, selector: str | None, place: int) -> Floats:
        """For classes, a near miss counts for less than a gross one, and a near hit for some."""
        cases = self.cases(selector, place)
        if not self.classes:
            return self.losses(cases.predicted)
        leads = cases.margins[np.arange(len(cases.truth)), cases.truth]
        return np.asarray(ndtr(-leads / (SOFTNESS * leads.std() or 1)))

    def cases(self, selector: str | None, place: int) -> Cases:
        margins = self.margins[selector or next(iter(self.margins))][place].astype(float)
        margins = np.hstack([-margins, margins]) if self.classes == 2 else margins
        predicted = self.of(selector, place).astype(self.truth.dtype)
        return Cases(self.row, self.run, self.truth, predicted, margins)

    @cached_attribute
    def errors(self) -> Errors:
        shape = self.run[-1] + 1, max(1, self.classes)
        cell = self.run * shape[1] + (self.truth if self.classes else 0)

        def summed(losses: Floats) -> Floats:
            return np.bincount(cell, losses, shape[0] * shape[1]).reshape(shape)

        return Errors(
            self.ks,
            {
                name: np.stack([summed(losses) for losses in self.losses(predicted)], axis=1)
                for name, predicted in self.predicted.items()
            },
            trivial=summed(self.losses(self.guess)),
            tested=summed(np.ones(len(cell))),
            test_share=len(cell) / shape[0] / self.samples,
        )


@dataclass(frozen=True, eq=False)
class Validation:
    """How the lists predicted, under the study's resampling and under others."""

    resampled: HeldOut
    by_batch: HeldOut | None = None
    # For an instrument of a few wavelengths: the same with no correction, and its final lists.
    uncorrected: HeldOut | None = None
    uncorrected_lists: Selections | None = None
    kernel_at: tuple[int, ...] | None = None  # the lengths that tried a Gaussian one; None is all
    tried_powers: bool = False  # of an amount that was never negative


@dataclass(frozen=True, eq=False)
class Learning:
    """The error with a share of the specimens to train on."""

    quarter: Errors | None
    half: Errors


@dataclass(frozen=True, eq=False)
class Shuffle:
    """What the study gave with one shuffle of the labels."""

    measures: tuple[str, ...]
    ks: dict[str, Ints]  # by selector
    curves: dict[str, Array]  # by selector: measures × k
    lists: dict[str, Array]  # by selector: the leading features of some runs


@cache
def versions() -> tuple[tuple[str, str], ...]:
    return tuple(
        (name, version(name)) for name in ("fsviz", "numpy", "scipy", "scikit-learn", "numba")
    )


@dataclass(frozen=True, eq=False)
class Evidence:
    """All that a model is chosen and fitted from."""

    partition: Partition
    design: Design
    settings: Settings
    selections: Selections
    refits: Selections
    validation: Validation
