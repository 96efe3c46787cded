"""Samples × features, with whatever else is known of each sample but not yet understood."""

from dataclasses import dataclass, field, replace

import numpy as np

from fsviz.data import Array, Features, Floats, Ints, Ordinate

FILE, FOLDER, SHEET = "file name", "folder", "sheet"  # annotations: where each sample was found


@dataclass(frozen=True, eq=False)
class Table:
    name: str  # of the file
    values: Floats
    features: Features
    samples: tuple[str, ...] | None  # None where the file gives no names
    annotations: dict[str, Array] = field(default_factory=dict)  # text for each sample
    declared_class: str | None = None  # where the format says which annotation it is
    ordinate: Ordinate = "unknown"
    rows: Ints | None = None  # each sample's number in the input, once some have been dropped
    raman: bool = False  # the file says so
    series: Array | None = None  # each row's file, if several files hold rows that have no names

    @property
    def row_numbers(self) -> Ints:
        return np.arange(1, len(self.values) + 1) if self.rows is None else self.rows

    @property
    def names(self) -> tuple[str, ...]:
        return self.samples or tuple(map(str, self.row_numbers.tolist()))

    def take(self, rows: Ints) -> "Table":
        if len(rows) == len(self.values):
            return self
        return replace(
            self,
            values=self.values[rows],
            rows=self.row_numbers[rows],
            series=None if self.series is None else self.series[rows],
            samples=self.samples and tuple(self.samples[i] for i in rows),
            annotations={name: column[rows] for name, column in self.annotations.items()},
        )

    def keep(self, columns: Ints) -> "Table":
        if np.array_equal(columns, np.arange(len(self.features))):
            return self
        return replace(self, values=self.values[:, columns], features=self.features.take(columns))


def distinct(names: list[str]) -> list[str]:
    """Names made unique by numbering their repeats."""
    taken: dict[str, int] = {}
    unique = []
    for name in names:
        wanted = name
        while wanted in taken:
            taken[name] += 1
            wanted = f"{name} ({taken[name]})"
        taken[wanted] = 1
        unique.append(wanted)
    return unique
