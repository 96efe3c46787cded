"""The first rows of a table as it was understood, for the user to check and to point at."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import Mask
from fsviz.reading.table import Table

ROWS = 5
WHOLE = 160  # columns, up to which all are shown
FIRST, LAST, MOST_OTHERS = 30, 15, 200


@dataclass(frozen=True, eq=False)
class AsRead:
    names: Sequence[str]  # of every column
    measured: Mask
    cells: dict[str, list[str]]  # of the columns that are shown
    rows: int
    turned: bool = False  # the file has its samples in columns

    @classmethod
    def of(
        cls, names: Sequence[str], measured: Mask, rows: int, cells: Callable[[int], list[str]]
    ) -> "AsRead":
        """`cells` gives the first of a column, by its place."""
        shown = np.arange(len(names))
        if len(names) > WHOLE:
            features, others = np.flatnonzero(measured), np.flatnonzero(~measured)
            ends = features[:FIRST], features[-LAST:], others[:MOST_OTHERS], others[-LAST:]
            shown = np.unique(np.concatenate(ends))
        return cls(names, measured, {names[j]: cells(j) for j in shown.tolist()}, rows)

    @classmethod
    def of_table(cls, table: Table) -> "AsRead":
        others = list(table.annotations.values())
        names = [*table.annotations, *table.features.names]

        def cells(place: int) -> list[str]:
            if place < len(others):
                return list(others[place][:ROWS].tolist())
            numbers = table.values[:ROWS, place - len(others)].tolist()
            return ["" if np.isnan(number) else f"{number:.6g}" for number in numbers]

        return cls.of(names, np.arange(len(names)) >= len(others), len(table.values), cells)

    @property
    def ends(self) -> list[str]:
        """The first and the last measurement; or with none, the first and the last column."""
        places = np.flatnonzero(self.measured) if self.measured.any() else [0, -1]
        return [self.names[places[0]], self.names[places[-1]]]

    def in_order_of(self, file: "AsRead | None") -> "AsRead":
        """With the columns as the file has them, after those that came from elsewhere."""
        if file is None:
            return self
        features = {name for name, kept in zip(self.names, self.measured, strict=True) if kept}
        in_file = set(file.names)
        if not features <= in_file:
            return replace(self, turned=file.turned)
        blank = {name for name, cells in file.cells.items() if not any(cells)} - set(self.names)
        names = [name for name in self.names if name not in in_file]
        names += [name for name in file.names if name not in blank]
        measured = np.array([name in features for name in names])
        return AsRead(names, measured, file.cells | self.cells, self.rows, file.turned)
