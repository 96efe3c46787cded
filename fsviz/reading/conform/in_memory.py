"""New rows that a program holds: what `fsviz.read` gave, a DataFrame or an array."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fsviz.data import Array, Dataset, InputError
from fsviz.notes import with_code
from fsviz.reading.conform.expected import Expected
from fsviz.reading.conform.finding import Faults, rows_in
from fsviz.reading.grid import Grid
from fsviz.reading.labels import as_text
from fsviz.reading.layout.tables import table_from
from fsviz.reading.log import ReadingLog
from fsviz.reading.table import Table

NAME = "The data"


def rows_of(given: Any, expected: Expected, log: ReadingLog) -> tuple[Table, Faults]:
    """A DataFrame's columns go by name, and an array's by order."""
    if isinstance(given, Dataset):
        return _as_stated(given), {}
    if isinstance(given, pd.Series):
        given = given.to_frame().T.infer_objects()
    features, samples = expected.features, None
    if isinstance(given, pd.DataFrame):
        if not isinstance(given.index, pd.RangeIndex):
            samples = tuple(map(str, given.index))
        if given.size and not given.columns.equals(pd.RangeIndex(len(features))):
            columns = [_cells(column) for _, column in given.items()]
            grid = Grid.of_columns(NAME, [list(map(str, given.columns))], columns)
            grid = replace(grid, samples_in="rows")
            table, faults = rows_in(grid, expected, log) or (table_from(grid, set(), log), {})
            return replace(table, samples=samples or table.samples), faults
    try:
        values = np.atleast_2d(np.asarray(given, float))
    except (TypeError, ValueError) as error:
        raise InputError(f"The rows must be numbers ({error}).") from None
    if values.ndim != 2 or values.shape[1] != len(features) or not len(values):
        raise InputError(
            f"The model takes rows of all {features.describe()}, as they were before any "
            f"preprocessing, but these have the shape {values.shape}."
        )
    return Table(NAME, values, features, samples), {}


def _cells(column: "pd.Series[Any]") -> Array:
    return (
        column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "fiu" else as_text(column)
    )


def _as_stated(data: Dataset) -> Table:
    """Without what was only guessed in reading it."""
    columns, features, notes = dict(data.columns), data.features, data.source.notes
    if data.target:
        columns[data.target.name] = as_text(data.target.values)
    if data.groups is not None:
        columns[str(data.groups_name)] = data.groups
    if with_code(notes, "unit_guessed"):
        features = replace(features, unit="none")
    ordinate = "unknown" if with_code(notes, "ordinate_guessed") else data.ordinate
    # Rows that had no names were given their numbers, which no column holds.
    numbered = data.samples == tuple(map(str, data.row_numbers.tolist()))
    held = any(tuple(cells.tolist()) == data.samples for cells in columns.values())
    samples = None if numbered and not held and data.rows is None else data.samples
    return Table(data.source.name, data.values, features, samples, columns, None, ordinate)
