"""An ordered list of steps, each written as its name and numbers: "savgol 11 2 1"."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import (
    Array,
    Dataset,
    Features,
    Floats,
    InputError,
    Ints,
    Mask,
    Ordinate,
    SamplesAtFault,
    written,
)
from fsviz.preprocessing.gaps import Diluted, bridged, fill_values, filled
from fsviz.preprocessing.jumps import jump_positions
from fsviz.preprocessing.spectra import BadRow, Spectra
from fsviz.preprocessing.steps import FILTERS, STEPS, Step, Transform
from fsviz.techniques import FIRST, SECOND, is_spectrum

Missing = Literal["auto", "mean"]
DERIVATIVES = {"derivative": FIRST, "derivative 1": FIRST, "derivative 2": SECOND}


class StepError(SamplesAtFault):
    """`place` is the step's in the list."""

    def __init__(self, place: int, message: str, numbers: tuple[int, ...] = ()) -> None:
        super().__init__(message, numbers)
        self.place = place


def parsed(text: str, place: int = 0) -> tuple[Step, tuple[float, ...]]:
    name, *words = DERIVATIVES.get(" ".join(text.split()), text).split() or [""]
    if name not in STEPS:
        raise StepError(
            place,
            f"There is no preprocessing step “{name}”. Known: {', '.join(STEPS)}, derivative.",
        )
    step = STEPS[name]
    defaults = [default for _, default in step.parameters]
    try:
        numbers = [float(str(word)) for word in (*words, *defaults[len(words) :])]
        pairs = list(zip(numbers, defaults, strict=True))
    except ValueError:
        pairs = [(np.nan, None)]
    if any(not np.isfinite(n) or (isinstance(d, int) and n % 1) for n, d in pairs):
        wanted = [
            f"{label.lower()} (whole)" if isinstance(d, int) else label.lower()
            for label, d in step.parameters
        ]
        raise StepError(place, f"{step.label} takes these numbers: {', '.join(wanted) or 'none'}.")
    return step, tuple(int(n) if isinstance(d, int) else n for n, d in pairs)


def wording(steps: Sequence[str]) -> list[str]:
    return [step.wording.format(*map(written, numbers)) for step, numbers in map(parsed, steps)]


@dataclass(frozen=True, eq=False)
class Preprocessor:
    """A recipe that has been fitted: raw rows → the values that selectors and models see."""

    features: Features  # before preprocessing
    ordinate: Ordinate
    fill: Floats  # for missing cells
    transforms: tuple[Transform, ...]
    bridges: bool = False  # short gaps are filled from their neighbours
    diluted: Diluted | None = None

    def __call__(self, values: Floats) -> Spectra:
        return _through(
            Spectra.of(self.filled(values), self.features, self.ordinate), self.transforms
        )

    def filled(self, values: Floats) -> Floats:
        if self.bridges and self.features.axis is not None:
            values = bridged(values, self.features.axis)
        return filled(values, self.fill, self.diluted)

    def each(self, rows: Floats) -> tuple[Floats, Array]:
        """The values of each row; or NaN, and why. One bad row costs the others nothing."""
        if not len(rows):
            return np.empty((0, self.count)), np.empty(0, object)
        try:
            return self(rows).values, np.full(len(rows), "", object)
        except StepError as error:
            if len(rows) == 1:
                return np.full((1, self.count), np.nan), np.array([str(error).rstrip(".")], object)
        values, faults = zip(*map(self.each, np.array_split(rows, 2)), strict=True)
        return np.vstack(values), np.concatenate(faults)

    def then(self, transform: Transform) -> "Preprocessor":
        return replace(self, transforms=(*self.transforms, transform))

    @property
    def steps(self) -> tuple[str, ...]:
        return tuple(
            " ".join(map(str, (transform.step, *transform.numbers)))
            for transform in self.transforms
        )

    @cached_attribute
    def _stages(self) -> list[Spectra]:
        """The features before each step, and after the last."""
        stages = [Spectra.of(self.fill[None], self.features, self.ordinate)]
        for transform in self.transforms:
            # Any values will do that no step refuses: only the features matter.
            values = 2 + np.sin(np.square(np.arange(len(stages[-1].features))))[None]
            learned = {n: values[0] if v.ndim else v for n, v in transform.learned.items()}
            numbers = (0,) if transform.step == "log" else transform.numbers
            stages.append(
                Transform(transform.step, numbers, learned)(replace(stages[-1], values=values))
            )
        return stages

    @property
    def result(self) -> Spectra:
        """Its features and ordinate are those after preprocessing. Its values mean nothing."""
        return self._stages[-1]

    @property
    def count(self) -> int:
        return len(self.result.features)

    @property
    def is_linear(self) -> bool:
        return all(STEPS[transform.step].linear for transform in self.transforms)

    @property
    def _up_to_filters(self) -> int:
        """The number of transforms that make the filters' readings; 0 without filters."""
        steps = [transform.step for transform in self.transforms]
        return steps.index(FILTERS) + 1 if FILTERS in steps else 0

    @property
    def filter_width(self) -> float | None:
        return self.transforms[self._up_to_filters - 1].numbers[0] if self._up_to_filters else None

    def readings(self, rows: Floats) -> Floats:
        return replace(self, transforms=self.transforms[: self._up_to_filters]).each(rows)[0]

    @cached_attribute
    def from_readings(self) -> "Preprocessor | None":
        """The rest of it, which starts from what its filters read."""
        if not (count := self._up_to_filters):
            return None
        read, fill = self._stages[count], np.nan_to_num(self.readings(self.fill[None])[0])
        return Preprocessor(read.features, read.ordinate, fill, self.transforms[count:])

    def sources(self, columns: Ints | slice = slice(None)) -> tuple[Mask, list[str]]:
        """The measured features that these are made from, and the steps that widen the need."""
        used, causes = np.zeros(self.count, bool), list[str]()
        used[columns] = True
        for place, transform in reversed(list(enumerate(self.transforms))):
            step, (before, after) = STEPS[transform.step], self._stages[place : place + 2]
            needed = step.sources(before, after.features, used, *transform.numbers)
            if needed.sum() > used.sum():
                causes.insert(0, step.label)
            used = needed
        return used, causes


@dataclass(frozen=True, eq=False)
class Recipe:
    """Steps that are the same in every run are done once, and the others from each run's rows."""

    data: Dataset
    steps: tuple[str, ...]
    done: tuple[Transform, ...]
    start: Spectra  # after those
    has_gaps: bool  # that each run fills from its own rows
    missing: Missing

    @classmethod
    def of(cls, data: Dataset, steps: tuple[str, ...], missing: Missing = "auto") -> "Recipe":
        values, axis = data.values, data.features.axis
        if data.missing and missing == "auto" and is_spectrum(data) and axis is not None:
            values = bridged(values, axis)
        has_gaps = bool(data.missing and np.isnan(values).any())
        raw = Spectra.of(values, data.features, data.ordinate)
        return cls(data, (), (), raw, has_gaps, missing).then(steps)

    def then(self, steps: tuple[str, ...]) -> "Recipe":
        """With more steps at its end. What is done already is not done again."""
        first, once = len(self.steps), 0
        while self.same_in_every_run and once < len(steps):
            if parsed(steps[once], first + once)[0].per_run:
                break
            once += 1
        longer = replace(self, steps=self.steps + steps)
        with longer._naming(np.arange(len(self.data.samples))):
            done, start = _fitted(self.start, steps[:once], first)
        return replace(longer, done=self.done + done, start=start)

    @property
    def same_in_every_run(self) -> bool:
        return not self.has_gaps and len(self.done) == len(self.steps)

    def fit(self, train: Ints, y: Array | None = None) -> tuple[Preprocessor, Spectra]:
        """What these rows teach, and the rows themselves after it. `y` are their labels."""
        data, bridges = self.data, self.missing == "auto" and is_spectrum(self.data)
        automatic = self.missing == "auto"
        skewed = automatic and "log_amounts" in data.treatment
        fill = fill_values(data.values[train], y if automatic and not bridges else None, skewed)
        with self._naming(train):
            transforms, spectra = _fitted(
                self._rows(train, fill), self.steps[len(self.done) :], len(self.done)
            )
        transforms = self.done + transforms
        fitted = Preprocessor(
            data.features, data.ordinate, fill, transforms, bridges, self._diluted
        )
        return fitted, spectra

    @property
    def _diluted(self) -> Diluted | None:
        if self.missing != "auto" or "dilution" not in self.data.treatment:
            return None
        logged = {"log", "log_amounts"} & {parsed(text)[0].name for text in self.steps}
        return "amounts" if logged or "log_amounts" in self.data.treatment else "logarithms"

    def applied(self, train: Ints, test: Ints, y: Array | None = None) -> tuple[Floats, Floats]:
        """A run's training and test rows. Whatever is fitted sees the training rows alone."""
        if self.same_in_every_run:
            return self.start.values[train], self.start.values[test]
        fitted, known = self.fit(train, y)
        if not test.size:
            return known.values, known.values[:0]
        done = len(self.done)
        with self._naming(test):
            unseen = _through(self._rows(test, fitted.fill), fitted.transforms[done:], done)
        return known.values, unseen.values

    def fit_all(self) -> tuple[Preprocessor, Spectra]:
        """As the final model sees the samples. Never for a held-out error."""
        data = self.data
        return self.fit(np.arange(len(data.samples)), data.y if data.target else None)

    @property
    def processed(self) -> Spectra:
        return self.start if self.same_in_every_run else self.fit_all()[1]

    @cached_attribute
    def jumps(self) -> list[float]:
        return jump_positions(self.processed)

    def whole(self) -> Dataset:
        done = self.processed
        return replace(
            self.data, values=done.values, features=done.features, ordinate=done.ordinate
        )

    def _rows(self, rows: Ints, fill: Floats) -> Spectra:
        values = self.start.values[rows]
        if self.has_gaps:
            values = filled(values, fill, self._diluted)
        return replace(self.start, values=values)

    @contextmanager
    def _naming(self, rows: Ints) -> Iterator[None]:
        """A step knows a row only by its place among those that it was given."""
        try:
            yield
        except StepError as error:
            cause = error.__cause__
            if not isinstance(cause, BadRow):
                raise
            row, label = rows[cause.row], parsed(self.steps[error.place])[0].label
            name, number = self.data.samples[row], int(self.data.row_numbers[row])
            raise StepError(
                error.place,
                f"{label} cannot be used on sample “{name}”: {cause}. You can leave it out "
                f"(--omit {number}).",
                (number,),
            ) from None


def _fitted(
    spectra: Spectra, steps: tuple[str, ...], first: int
) -> tuple[tuple[Transform, ...], Spectra]:
    transforms = []
    for place, text in enumerate(steps, first):
        step, numbers = parsed(text, place)
        transforms.append(step.fit(spectra, numbers))
        spectra = _through(spectra, transforms[-1:], place)
    return tuple(transforms), spectra


def _through(spectra: Spectra, transforms: Sequence[Transform], first: int = 0) -> Spectra:
    for place, transform in enumerate(transforms, first):
        try:
            spectra = transform(spectra)
        except InputError as error:
            label = STEPS[transform.step].label
            raise StepError(place, f"{label} cannot be used: {error}.") from error
    return spectra
