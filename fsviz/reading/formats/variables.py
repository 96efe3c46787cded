"""The variables of a MATLAB or R file → a grid: one matrix, with the vectors that fit its sides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import Array, InputError
from fsviz.reading import axis
from fsviz.reading.grid import Grid
from fsviz.reading.labels import as_text
from fsviz.reading.log import ReadingLog, question

MOST_PROPERTIES = 20


@dataclass(frozen=True, eq=False)
class Matrix:
    """Of numbers or of text, with what the format says of its rows and of its columns."""

    values: Array
    labels: tuple[Array | None, Array | None] = (None, None)
    title: str = ""  # of the axis
    samples_in: str | None = None
    included: tuple[Array | None, Array | None] = (None, None)  # counted from 1


Frame = dict[str, Array]  # a data frame, or a MATLAB table
Variable = Matrix | Frame | Array | None  # None for what cannot be used
Found = Iterator[tuple[str, Variable]]


def grid_of(file: str, variables: dict[str, Variable], log: ReadingLog) -> Grid:
    if unused := [name for name, value in variables.items() if value is None]:
        log.note("variables_passed_over", names=unused)
    tables = {n: v for n, v in variables.items() if isinstance(v, Matrix | dict)}
    sizes = {name: size for name, table in tables.items() if (size := _count_of_numbers(table))}
    if not sizes:
        raise InputError(f"{file} holds no matrix of numbers.")
    name, *others = sorted(sizes, key=lambda name: -sizes[name])
    rivals = others and sizes[others[0]] > sizes[name] / 4
    doubt = question("which_matrix", file=file, name=name) if rivals else None
    name = log.decide("sheet", name, list(sizes), doubt)
    chosen = tables.pop(name)
    vectors = {n: v for n, v in variables.items() if isinstance(v, np.ndarray)}
    for other, table in tables.items():
        for number, (title, column) in enumerate(_properties(other, table), 1):
            if f"{other} {number}" in (log.choices.target, log.choices.groups):
                title = f"{other} {number}"  # any column can be chosen by its number
            vectors[f"{other}.{title}" if title in vectors else title] = column
    # Of a training set and a test set of one length, first the vectors that lie beside the matrix.
    home = name.rpartition(".")[0] + "."
    vectors = dict(sorted(vectors.items(), key=lambda item: not item[0].startswith(home)))
    if isinstance(chosen, Matrix):
        return _with_margins(file, name, chosen, vectors, log)
    count = len(next(iter(chosen.values())))
    columns = {n: v for n, v in vectors.items() if len(v) == count and n not in chosen} | chosen
    return Grid.of_columns(file, [list(columns)], list(columns.values()))


def _count_of_numbers(table: Matrix | Frame) -> int:
    arrays = [table.values] if isinstance(table, Matrix) else table.values()
    return sum(array.size for array in arrays if array.dtype.kind in "fiub")


def _properties(name: str, table: Matrix | Frame) -> Iterator[tuple[str, Array]]:
    if isinstance(table, dict):
        if sum(column.dtype.kind == "f" for column in table.values()) <= 5 * MOST_PROPERTIES:
            yield from table.items()
    elif (count := table.values.shape[1]) <= MOST_PROPERTIES:
        titles = [""] * count if table.labels[1] is None else as_text(table.labels[1]).tolist()
        for j, title in enumerate(titles):
            yield title if title[:1].isalpha() else f"{name} {j + 1}", table.values[:, j]
    elif len(table.values) <= MOST_PROPERTIES and table.values.dtype.kind == "U":
        yield from _properties(name, Matrix(table.values.T, (None, table.labels[0])))


def _with_margins(file: str, name: str, matrix: Matrix, vectors: Frame, log: ReadingLog) -> Grid:
    """As a spreadsheet would have it. The first row and column hold only the vectors' names."""
    shape, (ids, titles) = matrix.values.shape, matrix.labels
    left = {} if ids is None else {"name": ids}
    above = {} if titles is None else {matrix.title: titles}
    for title, vector in vectors.items():
        along = vector.dtype.kind in "fiu" and axis.is_axis_like(vector.astype(float))
        if len(vector) == shape[1] and (along or shape[0] != shape[1]):
            above[title] = vector
        elif len(vector) == shape[0]:
            left[title] = vector
    rows, columns = np.ones(shape[0], bool), np.ones(shape[1], bool)
    for kept, included in zip((rows, columns), matrix.included, strict=True):
        kept &= included is None or np.isin(np.arange(len(kept)) + 1, included)
    options = {False: "Leave it out", True: "Keep it"}
    if (all(rows) and all(columns)) or log.decide("keep_excluded", False, options):
        rows[:], columns[:] = True, True
    else:
        log.note("excluded_by_file", name=name, rows=(~rows).sum(), columns=(~columns).sum())
    lines = [["", *left, *[""] * columns.sum()]]
    lines += [[t, *[""] * len(left), *as_text(v[columns]).tolist()] for t, v in above.items()]
    cells = [np.full(shape[0], np.nan), *left.values(), *matrix.values.T[columns]]
    grid = Grid.of_columns(file, lines, [column[rows] for column in cells])
    return replace(grid, margins=(len(lines), 1 + len(left)), samples_in=matrix.samples_in)
