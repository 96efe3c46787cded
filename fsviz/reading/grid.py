"""The cells of a sheet, before anything is known of what they mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from fsviz.data import Array, Floats, InputError, Ints, Mask
from fsviz.limits import limits
from fsviz.reading.numbers import Notation

EMPTY, NUMBER, MISSING, TEXT = range(4)
NO_LABEL = frozenset(["", "na", "n/a", "nan", "?", "#n/a", "null", "<na>", "\\n"])
NO_VALUE = NO_LABEL | {"-", "–", "—", "--", ".", "none", "n.a.", "missing"}
# Near the edges a number may be a name, such as 007, so its spelling is kept.
SPELT_ROWS, SPELT_LEFT, SPELT_RIGHT = 6, 5, 2
Row = tuple[int, list[str]]  # its line number, and its cells


@dataclass(frozen=True, eq=False)
class Grid:
    name: str  # of the file
    numbers: Floats  # NaN where a cell is no number
    kinds: Array  # EMPTY, NUMBER, MISSING or TEXT
    spelling: list[dict[int, str]]  # by the file's own rows and columns
    widths: Ints  # how many cells each of the file's rows has
    rows: Ints  # where each row is in the file
    columns: Ints
    lines: Ints  # the line on which each of the file's rows starts
    flipped: bool = False
    blank_lines: tuple[int, ...] = ()  # that have nothing, or separators alone
    # What the format declares:
    roles: dict[str, str] = field(default_factory=dict)  # header → "class" or "meta"
    samples_in: str | None = None
    margins: tuple[int, int] | None = None  # the rows and the columns of labels around a matrix
    sheet: str = ""  # if several sheets make one data set

    @classmethod
    def of(cls, name: str, rows: Iterable[Row], notation: Notation) -> "Grid":
        parts: list[tuple[Floats, Array, list[int]]] = []
        spelling: list[dict[int, str]] = []
        lines, widths, blank = list[int](), list[int](), list[int]()
        width = spelt = texts = 0
        for batch, flat in _batches(rows):
            sizes = [len(cells) for _, cells in batch]
            limits().check_sheet(len(lines) + len(batch), max(width, *sizes), name, texts)
            numbers, kinds, words = _parse(flat, notation)
            texts += len(words)
            starts = np.cumsum([0, *sizes])
            filled = np.diff(np.searchsorted(np.flatnonzero(kinds == EMPTY), starts)) < sizes
            own: list[dict[int, str]] = [{} for _ in batch]
            owners = np.searchsorted(starts, list(words), "right") - 1
            for i, start, (j, word) in zip(
                owners.tolist(), starts[owners].tolist(), words.items(), strict=True
            ):
                own[i][j - start] = word
            for (line, cells), said, kept in zip(batch, own, filled.tolist(), strict=True):
                width = max(width, len(cells))
                if kept:
                    spelt += 2 * len(cells) > width
                    spelling.append(_edges(cells, spelt <= SPELT_ROWS) | said)
                    lines.append(line)
                    widths.append(len(cells))
                elif len(blank) < limits().samples:
                    blank.append(line)
            used: Any = slice(None) if filled.all() else np.repeat(filled, sizes)
            parts.append((numbers[used], kinds[used], widths[len(widths) - filled.sum() :]))
        if not lines:
            raise InputError(f"{name} is empty.")
        numbers, kinds = np.empty((len(lines), width)), np.zeros((len(lines), width), "u1")
        end = len(lines)
        while parts:  # each is freed as it is copied
            values, states, sizes = parts.pop()
            these, end = slice(end - len(sizes), end), end - len(sizes)
            if len(values) == len(sizes) * width:
                numbers[these], kinds[these] = values.reshape(-1, width), states.reshape(-1, width)
                continue
            numbers[these], used = np.nan, np.arange(width) < np.c_[sizes]
            numbers[these][used], kinds[these][used] = values, states
        places = np.arange(len(lines)), np.arange(width)
        return cls(
            name,
            numbers,
            kinds,
            spelling,
            np.array(widths),
            *places,
            np.array(lines),
            False,
            tuple(blank),
        )

    @classmethod
    def of_columns(cls, name: str, above: list[list[str]], columns: list[Array]) -> "Grid":
        """From arrays of numbers or of text, under lines of text."""
        top, shape = len(above), (len(above) + len(columns[0]), len(columns))
        limits().check_sheet(*shape, name)
        numbers, kinds = np.empty(shape, order="F"), np.empty(shape, "u1", order="F")
        spelling = [dict(enumerate(line)) for line in above] + [{} for _ in columns[0]]
        for i, line in enumerate(above):
            numbers[i], kinds[i], _ = _parse(line, Notation())
        for j, column in enumerate(columns):
            if column.dtype.kind in "fiub":
                numbers[top:, j], kinds[top:, j] = column, np.where(column == column, NUMBER, EMPTY)
                continue
            cells = column.tolist()
            numbers[top:, j], kinds[top:, j], _ = _parse(cells, Notation())
            for row, cell in zip(spelling[top:], cells, strict=True):
                row[j] = cell
        rows, widths = np.arange(shape[0]), np.full(shape[0], shape[1])
        return cls(
            name, numbers, kinds, spelling, widths, rows, np.arange(shape[1]), rows + 1 - top
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @cached_property
    def is_text(self) -> Mask:
        return np.asarray(self.kinds == TEXT)

    @cached_property
    def is_number(self) -> Mask:
        return np.asarray(self.kinds == NUMBER)

    @property
    def ends(self) -> Ints:
        """How far the filled cells of each row reach."""
        return np.asarray(self.shape[1] - (self.kinds != EMPTY)[:, ::-1].argmax(axis=1))

    def transposed(self) -> "Grid":
        return replace(
            self,
            numbers=self.numbers.T,
            kinds=self.kinds.T,
            rows=self.columns,
            columns=self.rows,
            flipped=not self.flipped,
            margins=self.margins and (self.margins[1], self.margins[0]),
        )

    def take(self, rows: Ints | None = None, columns: Ints | None = None) -> "Grid":
        r, c = _as_slice(rows), _as_slice(columns)
        return replace(
            self,
            numbers=self.numbers[r][:, c],
            kinds=self.kinds[r][:, c],
            rows=self.rows[r],
            columns=self.columns[c],
        )

    def _in_file(self, row: int, column: int) -> tuple[int, int]:
        place = int(self.rows[row]), int(self.columns[column])
        return place[::-1] if self.flipped else place

    def text(self, row: int, column: int) -> str:
        i, j = self._in_file(row, column)
        spelt = self.spelling[i].get(j)
        if spelt is not None:
            return spelt.strip()
        return _spelt(float(self.numbers[row, column])) if self.kinds[row, column] else ""

    def row(self, row: int) -> list[str]:
        """As `text` gives each cell, but in plain Python, which is several times faster."""
        own, others = int(self.rows[row]), self.columns.tolist()
        spelt = (
            [self.spelling[i].get(own) for i in others]
            if self.flipped
            else map(self.spelling[own].get, others)
        )
        cells = zip(spelt, self.numbers[row].tolist(), self.kinds[row].tolist(), strict=True)
        return [s.strip() if s is not None else _spelt(n) if kind else "" for s, n, kind in cells]

    def column(self, column: int) -> list[str]:
        return self.transposed().row(column)

    def line(self, row: int | np.integer) -> str:
        """What the user would call this row: a row or a column of their file."""
        index = self.rows[row]
        return f"column {index + 1 - self._added}" if self.flipped else f"row {self.lines[index]}"

    def place(self, row: int, column: int) -> str:
        i, j = self._in_file(row, column)
        return f"{self.name}, row {self.lines[i]}, column {j + 1 - self._added}"

    @property
    def _added(self) -> int:
        """The columns of labels that were put before the file's matrix."""
        return self.margins[not self.flipped] if self.margins else 0

    @property
    def is_declared(self) -> bool:
        """Whether its format leaves no doubt that it is a plain table of measurements."""
        return bool(self.roles or self.margins)


def _batches(rows: Iterable[Row]) -> Iterator[tuple[list[Row], list[str]]]:
    """Some rows, and all their cells. Short rows are parsed several times faster so."""
    batch, cells = list[Row](), list[str]()
    for row in rows:
        batch.append(row)
        cells += row[1]
        if len(cells) + len(batch) > 2500:
            yield batch, cells
            batch, cells = [], []
    if batch:
        yield batch, cells


def _edges(cells: list[str], whole: bool) -> dict[int, str]:
    if whole or len(cells) <= SPELT_LEFT + SPELT_RIGHT:
        return dict(enumerate(cells))
    return {j: cells[j] for j in (*range(SPELT_LEFT), *range(len(cells))[-SPELT_RIGHT:])}


def _spelt(number: float) -> str:
    return repr(number).removesuffix(".0")


def _parse(cells: list[str], notation: Notation) -> tuple[Floats, Array, dict[int, str]]:
    numbers = notation.parse(cells)
    kinds, words = np.full(len(cells), NUMBER, "u1"), {}
    for j in np.flatnonzero(np.isnan(numbers)).tolist():
        cell = cells[j].strip()
        if not cell:
            kinds[j] = EMPTY
            continue
        words[j] = cell
        if cell.casefold() in NO_VALUE:
            kinds[j] = MISSING
        elif cell[0].isalpha() or np.isnan(number := notation.parse_odd(cell)):
            kinds[j] = TEXT
        else:
            numbers[j] = number
    return numbers, kinds, words


def _as_slice(places: Ints | None) -> Ints | slice:
    """A slice where one will do, since that copies nothing."""
    if places is None:
        return slice(None)
    unbroken = len(places) and (np.diff(places) == 1).all()
    return slice(places[0], places[-1] + 1) if unbroken else places
