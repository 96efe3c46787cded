"""Whether the samples are in rows or in columns: by the first evidence that fits only one way."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsviz.data import Array, Floats
from fsviz.reading import axis, words
from fsviz.reading.choices import Choices, roles_in
from fsviz.reading.grid import Grid
from fsviz.reading.labels import is_class_like, key
from fsviz.reading.layout.header import Header
from fsviz.reading.log import ReadingLog, question

EDGE = 12  # columns at each end that could describe the samples
LOPSIDED = 4.5  # times as many features as samples, for the shape alone to be believed


@dataclass(frozen=True, eq=False)
class Orientation:
    """A grid, supposing that it has a sample a row. Each method is evidence that it does."""

    whole: Grid
    known_ids: Set[str]
    choices: Choices

    @cached_property
    def grid(self) -> Grid:
        return self.whole.take(np.arange(min(self.whole.shape[0], 400)))

    @cached_property
    def header(self) -> Header:
        return Header.of(self.grid)

    @cached_property
    def positions(self) -> Floats:
        """Those of the axis, unless they could as well number the samples or their runs."""
        found = np.empty(0) if self.header.positions is None else self.header.positions
        found = found[~np.isnan(found)]
        if found.size and axis.is_counting(found):
            skips = np.isin(np.abs(np.diff(found)), (2, 3)).any()
            return found[:0] if skips or len(found) < 100 or found.min() < 190 else found
        placed = found.size and (axis.is_axis_like(found) or axis.in_spectral_range(found))
        return found if placed else found[:0]

    @cached_property
    def beside(self) -> dict[int, Array]:
        """The cells of the columns at either end that are not on the axis."""
        width, positions = self.grid.shape[1], self.header.positions
        edges = sorted({*range(min(EDGE, width)), *range(width)[-EDGE:]})
        edges = [j for j in edges if positions is None or np.isnan(positions[j])]
        return {j: np.array(self.grid.column(j)[self.header.depth :], str) for j in edges}

    @cached_property
    def classes(self) -> list[int]:
        """Columns that repeat a few values, but for the flags that follow each sample."""
        names = self.header.names
        found = [j for j, cells in self.beside.items() if is_class_like(cells)]
        return [j for j in found if not (names[j] and names.count(names[j]) > 2)]

    @cached_property
    def block(self) -> Floats:
        columns = np.flatnonzero(self.header.numeric)[1:200]
        block = self.grid.numbers[self.header.depth : 200, columns]
        block = block[:, np.isfinite(block).mean(axis=0) > 0.5] if block.size else block
        return np.asarray(block[np.isfinite(block).all(axis=1)])

    def has_ids_of_a_sample_sheet(self) -> bool:
        columns = self.beside.values() if self.known_ids else ()
        varied = (cells for cells in columns if len(set(cells)) > len(cells) / 3)
        return any(np.mean([key(cell) in self.known_ids for cell in c]) > 0.45 for c in varied)

    def has_the_columns_named(self) -> bool:
        """By the user."""
        named = {
            self.choices.target,
            *(self.choices.target or "").split(","),
            *roles_in(self.choices.roles),
            *(self.choices.features or "").split(":"),
        }
        return any(name and not name.isdigit() and name in self.header.names for name in named)

    def has_axis_with_unit(self) -> bool:
        return self.header.unit != "none" and self.positions.size > 0

    def has_column_called_class(self) -> bool:
        names = self.header.names
        hinted = any(
            words.says(names[j], f"{words.CLASS} {words.CLASS_HINT}") for j in self.classes
        )
        called = (c for j, c in self.beside.items() if words.says_only(names[j], words.CLASS))
        return hinted or any(len(set(cells)) < len(cells) for cells in called)

    def has_worded_classes(self) -> bool:
        return not self.header.numeric[self.classes].all()

    def has_spectral_axis(self) -> bool:
        found = self.positions
        return len(found) > 10 and axis.is_regular(found) and axis.in_spectral_range(found)

    def has_some_axis(self) -> bool:
        """A sorted quantity is in order too, but uneven."""
        found = self.positions
        if not found.size and self.header.positions is not None and self.header.unit != "none":
            return axis.is_axis_like(self.header.positions[~np.isnan(self.header.positions)])
        return bool(found.size) and (axis.is_regular(found) or axis.in_spectral_range(found))

    def describes_no_features(self) -> bool:
        """The corner may title either side, but what follows it titles a column."""
        names, numeric = self.header.names[:4], self.header.numeric
        worded = [name for j, name in enumerate(names) if j and not numeric[j]]
        peaks = any(
            words.says_only(name, f"mz {words.RETENTION} time row average min")
            and words.says(name, f"mz {words.RETENTION}")
            for name in names[1:]
        )
        return not (peaks or any(words.says_only(name, words.FEATURE) for name in worded))

    def has_class_codes(self) -> bool:
        """In a table of a few levels, one more such column is no sign."""
        levels = [len(np.unique(column)) for column in self.block.T[:50]]
        return bool(self.classes and levels and np.median(levels) > len(self.block) / 3)

    def rows_are_curves(self) -> bool:
        if self.block.shape[1] < 12 or len(self.block) < 2:
            return False
        edge = self.block.shape[1] // 10  # quantities may stand beside the curves
        inner = self.block[:, edge:-edge]
        return bool(np.median(np.diff(inner).var(axis=1) - 0.2 * inner.var(axis=1)) < 0)

    def columns_differ_in_size(self) -> bool:
        """Features do so far more than samples."""
        if min(self.block.shape) < 4:
            return False
        ranks = np.searchsorted(np.sort(self.block, axis=None), self.block) / self.block.size
        # Quartiles, since a few lines of ids or totals say nothing of the rest.
        across, down = (np.ptp(np.percentile(ranks.mean(axis=a), [25, 75])) for a in (0, 1))
        return bool(across > max(0.3, 3 * down))

    def has_columns_with_names_of_their_own(self) -> bool:
        """Samples are numbered. But hundreds of named rows are likelier to be genes."""
        names = [name for name, n in zip(self.header.names, self.header.numeric, strict=True) if n]
        worded = sum(bool(re.search(r"[^\W\d_]{3}\W*$", name)) for name in names)
        genes = (
            self.whole.shape[0] > 500 and not self.header.numeric[0] and any(self.beside.get(0, ()))
        )
        return worded > max(1, len(names) / 2) and not genes


Evidence = Callable[[Orientation], bool]
SURE: tuple[Evidence, ...] = (
    Orientation.has_the_columns_named,
    Orientation.has_ids_of_a_sample_sheet,
    Orientation.has_axis_with_unit,
)
# In each of these, the user is asked if the next evidence that tells anything says otherwise.
STRONG: tuple[Evidence, ...] = (
    Orientation.has_column_called_class,
    Orientation.has_worded_classes,
    Orientation.has_spectral_axis,
    Orientation.describes_no_features,
    Orientation.has_some_axis,
)
WEAK: tuple[Evidence, ...] = (
    Orientation.has_class_codes,
    Orientation.rows_are_curves,
    Orientation.columns_differ_in_size,
    Orientation.has_columns_with_names_of_their_own,
)


def oriented(grid: Grid, known_ids: Set[str], log: ReadingLog) -> Grid:
    """The grid with a sample a row. `known_ids` are the samples that another file speaks of."""
    guess, sure = grid.samples_in or "rows", True
    if not (grid.samples_in or grid.roles):
        guess, sure = _likelier(
            *(Orientation(way, known_ids, log.choices) for way in (grid, grid.transposed()))
        )
    doubt = None if sure else question("which_way", file=grid.name, samples_in=guess)
    if log.decide("samples_in", guess, doubt=doubt) == "rows":
        return grid
    return _axis_first(grid.transposed())


def _likelier(rows: Orientation, columns: Orientation) -> tuple[str, bool]:
    """The way, and whether it is beyond doubt."""
    for kinds in (SURE, STRONG, WEAK):
        verdicts = (fits(rows) for fits in kinds if fits(rows) != fits(columns))
        first = next(verdicts, None)
        if first is not None:
            return "rows" if first else "columns", kinds is SURE or next(verdicts, first) == first
    # Features usually outnumber samples, but a bare tall matrix is as often many samples.
    height, width = rows.whole.shape
    small = height <= min(100, LOPSIDED * width) and rows.whole.is_text[1:, 0].all()
    if width >= height or small:
        return "rows", width > LOPSIDED * height
    named = height > 500 and any(columns.header.names)
    return "columns", height > LOPSIDED * width and (width < 4 or named)


def _axis_first(across: Grid) -> Grid:
    """An axis in a file's last column, under a title such as “wavenumber”, is no sample."""
    last = across.shape[0] - 1
    title, numbers = across.text(last, 0), across.numbers[last]
    amount = re.search(r"\d[\s_]*[^\W\d]", title)  # “10 ppm” names a sample
    titled = axis.unit_in(title) != "none" and not amount
    first_too = axis.is_axis_like(across.numbers[0][across.is_number[0]])
    if titled and axis.is_axis_like(numbers[across.is_number[last]]) and not first_too:
        return across.take(np.roll(np.arange(last + 1), 1))
    return across
