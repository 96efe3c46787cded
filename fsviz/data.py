"""What a study starts from: spectra or rankings, validated and immutable."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import median_filter

from fsviz.notes import Note
from fsviz.target import Target, Task

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Array = NDArray[Any]

Role = Literal[
    "target",
    "name",
    "specimen",
    "batch",
    "covariate",
    "test marker",
    "other outcome",
    "alias",
    "nothing",
]
Unit = Literal["cm-1", "nm", "um", "ppm", "m/z", "none"]
TechniqueName = Literal[
    "infrared", "near_infrared", "ultraviolet", "raman", "nmr", "mass_spectra", "peaks", "unknown"
]
Scaling = Literal["none", "unit", "pareto"]
Ordinate = Literal["absorbance", "transmittance", "reflectance", "intensity", "unknown"]

UNIT_SYMBOLS: dict[Unit, str] = {
    "cm-1": "cm⁻¹", "nm": "nm", "um": "µm", "ppm": "ppm", "m/z": "m/z", "none": "",
}  # fmt: skip


FEWEST_SPECIMENS = 6
UNNAMED = "not named here"  # in a file for sharing, in place of a name
MOST_CLASSES = 14  # that are drawn one by one


class InputError(ValueError):
    """A file or a setting cannot be used. The message says what is wrong, where, and what to do."""


class SamplesAtFault(InputError):
    """Leaving out the samples with these numbers would mend it."""

    def __init__(self, message: str, numbers: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.numbers = numbers


def frozen(values: Any, dtype: Any = None) -> Array:
    """A read-only view, which leaves the caller's own array writable."""
    view = np.asarray(values, dtype=dtype).view()
    view.flags.writeable = False
    return view


def column_blocks(rows: int, columns: int) -> list[slice]:
    """A matrix's columns in blocks of a few MB, so that work on it needs no large copies."""
    width = max(1, 500_000 // rows)
    return [slice(start, start + width) for start in range(0, columns, width)]


@dataclass(frozen=True, eq=False)
class Features:
    """The columns of a table: their names and, for spectra, their places on an axis."""

    names: tuple[str, ...]
    axis: Floats | None = None
    unit: Unit = "none"
    shifts: bool = False  # the axis is one of Raman shifts
    masses: Floats | None = None  # or whatever numbers head a table's features
    labels: tuple[str, ...] | None = None  # such as each peak's compound, where it is known
    qc_rsd: Floats | None = None  # the relative standard deviation in the QC pools

    def __post_init__(self) -> None:
        if self.axis is not None:
            object.__setattr__(self, "axis", frozen(self.axis, float))
            if self.axis.shape != (len(self.names),) or not np.isfinite(self.axis).all():
                raise InputError(f"The axis needs one number for each of {len(self)} features.")

    def __len__(self) -> int:
        return len(self.names)

    @property
    def symbol(self) -> str:
        return "" if self.axis is None else UNIT_SYMBOLS[self.unit]

    @property
    def positions(self) -> Floats | None:
        return self.masses if self.axis is None else self.axis

    @cached_property
    def titles(self) -> tuple[str, ...]:
        """For people to read. Files are matched by `names`."""
        ions = self.masses is not None and self.unit == "m/z"
        names = [f"m/z {n}" if ions and n[:1].isdigit() else n for n in self.names]
        pairs = zip(self.labels or [""] * len(self), names, strict=True)
        return tuple(f"{label} ({name})" if label else name for label, name in pairs)

    @property
    def noun(self) -> str:
        """What a spectroscopist calls one of these features."""
        if self.axis is None:
            return "feature"
        nouns = {"cm-1": "wavenumber", "nm": "wavelength", "um": "wavelength"}
        return "Raman shift" if self.shifts else nouns.get(self.unit, "point")

    @property
    def descending(self) -> bool:
        """Whether the field draws this axis from high to low."""
        return self.unit in ("cm-1", "ppm") and not self.shifts

    @property
    def region(self) -> str:
        """What a stretch of chosen features is called."""
        return "feature" if self.axis is None else "band"

    def take(self, columns: Ints) -> "Features":
        axis, masses, qc_rsd = (
            None if array is None else array[columns]
            for array in (self.axis, self.masses, self.qc_rsd)
        )
        names = tuple(self.names[j] for j in columns)
        labels = self.labels and tuple(self.labels[j] for j in columns)
        return replace(self, names=names, axis=axis, masses=masses, labels=labels, qc_rsd=qc_rsd)

    def position(self, value: float) -> str:
        """A place on the axis, with just enough digits to tell neighbours apart."""
        return f"{value:.{self._decimals}f}"

    @cached_property
    def _decimals(self) -> int:
        steps = np.diff(np.unique(self.axis)) if self.axis is not None else np.ones(0)
        return max(0, int(np.ceil(-np.log10(np.median(steps)) - 0.05))) if steps.size else 0

    def describe(self) -> str:
        count = counted(len(self), self.noun)
        if self.axis is None:
            return count
        if len(self) == 1:
            return f"{count} at {self.position(self.axis[0])} {self.symbol}".rstrip()
        ends = sorted((self.axis.min(), self.axis.max()), reverse=self.descending)
        return f"{count} from {' to '.join(map(self.position, ends))} {self.symbol}".rstrip()


@dataclass(frozen=True, eq=False)
class Source:
    """Where data came from, and what the reader has to say about them."""

    name: str = "Data"
    checksums: tuple[tuple[str, str], ...] = ()  # file name, SHA-256
    notes: tuple[Note, ...] = ()  # a question among them is one that nobody has answered
    choices: tuple[tuple[str, Any], ...] = ()  # those that the user made, by name
    locations: tuple[Path, ...] = ()  # never stored; kept so that nothing is written over them


@dataclass(frozen=True, eq=False)
class Dataset:
    """Samples × features. NaN is a missing value.

    Samples that share a value of `groups` are replicates of one specimen.
    """

    values: Floats
    features: Features
    samples: tuple[str, ...]
    target: Target | None = None
    groups: Array | None = None
    groups_name: str | None = None
    ordinate: Ordinate = "unknown"
    source: Source = Source()
    technique: TechniqueName = "unknown"
    columns: Mapping[str, Array] = field(default_factory=dict)  # whatever else is known, as text
    rows: Ints | None = None  # each sample's number in the input, if some were dropped
    test: Mask | None = None  # the rows that came from a test file
    groups_in_doubt: bool = False  # they may be batches, and nobody has said which
    roles: Mapping[str, Role] = field(default_factory=dict)  # of `columns`, as far as decided
    treatment: tuple[str, ...] = ()  # the technique's standard steps, as a study decided them
    pools: "Dataset | None" = None  # never stored: the QC pools, which are no samples

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", frozen(self.values, float))
        if self.values.shape != (len(self.samples), len(self.features)) or not self.values.size:
            raise InputError("The data must be a table with a row for each sample.")
        if np.isinf(self.values).any():
            row, column = np.argwhere(np.isinf(self.values))[0]
            raise InputError(
                f"Sample “{self.samples[row]}” is infinite at “{self.features.names[column]}”. "
                "Correct the value, or leave it empty."
            )
        target = self.target.values if self.target else None
        for name, labels in ("target", target), ("groups", self.groups):
            if labels is not None and np.shape(labels) != (len(self.samples),):
                raise InputError(
                    f"{len(self.samples)} samples have {np.size(labels)} values of {name}."
                )
        if self.groups is not None:
            object.__setattr__(self, "groups", frozen(self.groups))

    @cached_property
    def classes(self) -> dict[str, int] | None:
        """The number of samples in each class, in the order of the class codes."""
        if not (self.target and self.target.classes):
            return None
        return dict(zip(self.target.classes, np.bincount(self.y).tolist(), strict=True))

    @property
    def task(self) -> Task:
        """That of the target. Until one is chosen, classes are assumed."""
        return self.target.task if self.target else "classification"

    @property
    def labels(self) -> Target:
        """The target, of data that are known to have one."""
        assert self.target
        return self.target

    @property
    def y(self) -> Array:
        return self.labels.y

    @cached_property
    def missing(self) -> int:
        return int(np.isnan(self.values).sum())

    def take(self, rows: Ints) -> "Dataset":
        if np.array_equal(rows, np.arange(len(self.samples))):
            return self
        test, groups = (None if a is None else a[rows] for a in (self.test, self.groups))
        samples = tuple(self.samples[row] for row in rows)
        return replace(
            self,
            values=self.values[rows],
            samples=samples,
            target=self.target and self.target.take(rows),
            test=test,
            groups=groups,
            columns={name: column[rows] for name, column in self.columns.items()},
            rows=self.row_numbers[rows],
        )

    @property
    def row_numbers(self) -> Ints:
        """From 1. They stay the same when other samples are dropped."""
        return np.arange(1, len(self.samples) + 1) if self.rows is None else self.rows

    def column(self, name: str, default: str | None = None) -> Array:
        """Any column by its name, as text."""
        if name in self.columns:
            return self.columns[name]
        if name == self.groups_name and self.groups is not None:
            return self.groups
        if self.features.axis is None and name in self.features.names:
            values = self.values[:, self.features.names.index(name)]
            return np.array(["" if np.isnan(value) else f"{value:.15g}" for value in values])
        if default is not None:
            return np.full(len(self.samples), default)
        known = listing([f"“{name}”" for name in (*self.columns, self.groups_name) if name], 12)
        raise InputError(f"There is no column “{name}”. There is {known or 'no other column'}.")

    def mean(self, rows: Mask | Ints | slice = slice(None)) -> Floats:
        """The mean spectrum of some rows, over the values present."""
        values = self.values[rows]
        present = ~np.isnan(values)
        with np.errstate(invalid="ignore"):
            mean: Floats = values.sum(axis=0, where=present) / present.sum(axis=0)
        return mean

    def describe(self, studied: Features | None = None) -> str:
        """`studied` are the features that preprocessing leaves."""
        one, many = ("sample", "samples") if self.features.axis is None else ("spectrum", "spectra")
        parts = [f"{len(self.samples)} {many if len(self.samples) > 1 else one}"]
        parts.append((studied or self.features).describe())
        if studied and len(studied) != len(self.features):
            parts[-1] += f" (from {len(self.features)} measured)"
        if self.classes:
            sizes = [f"{name} ({rows.sum()})" for name, rows in self.labels.groups().items()]
            parts.append(f"classes {listing(sizes, 12)}")
        elif self.target is not None:
            low, high = written(self.y.min()), written(self.y.max())
            parts.append(f"{self.target.name} from {low} to {high}")
        return ", ".join(parts) + "."


@dataclass(frozen=True, eq=False)
class Rankings:
    """Runs of selectors that were made elsewhere.

    Each selector has a runs × features matrix: scores, where higher is better and NaN is
    unlisted, or booleans for unordered subsets.
    """

    scores: Mapping[str, Array]
    features: Features
    zero_is_unscored: bool = False
    spectra: Dataset | None = None
    source: Source = Source()
    tie_seed: int | None = None  # of the study that exported them

    def __post_init__(self) -> None:
        object.__setattr__(self, "scores", {name: frozen(s) for name, s in self.scores.items()})
        for name, scores in self.scores.items():
            if scores.ndim != 2 or scores.shape[1] != len(self.features):
                raise InputError(
                    f"“{name}” needs a row for each run and a column for each feature."
                )
            listed = scores if scores.dtype == bool else ~np.isnan(scores)
            if scores.dtype != bool and not listed.any(axis=1).all():
                raise InputError(f"Run {listed.any(axis=1).argmin() + 1} of “{name}” is empty.")

    def describe(self) -> str:
        runs = [f"{name} ({counted(len(s), 'run')})" for name, s in self.scores.items()]
        return f"Rankings of {self.features.describe()} by {listing(runs, 12)}."


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "s")


def written(number: float, digits: int = 6) -> str:
    """As people write it: 24,900 and 0.00002."""
    rounded = float(f"{number:.{digits}g}")
    if not 1e-9 < abs(rounded) < 1e15:
        return f"{rounded:zg}"
    if abs(rounded) >= 10_000:
        return f"{rounded:,}".removesuffix(".0")
    return np.format_float_positional(rounded, trim="-")


def listing(items: list[str], most: int = 6) -> str:
    """Items joined as in a sentence, with a long tail counted."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def cut_edges(axis: Floats) -> Floats:
    """The last position before each cut: a step far wider than those around it."""
    positions = np.unique(axis)
    steps = np.diff(positions)
    if not steps.size:
        return steps
    usual = median_filter(steps, size=9, mode="mirror")
    return positions[:-1][steps > 3.5 * usual]
