"""Whether the samples are in rows or in columns."""

import re
from collections.abc import Set

import numpy as np

from fsviz.reading import axis, words
from fsviz.reading.choices import Inquiry
from fsviz.reading.grid import Grid
from fsviz.reading.header import Header
from fsviz.reading.labels import is_class_like, key, name_parts

EDGE = 12


def oriented(grid: Grid, known_ids: Set[str], inquiry: Inquiry) -> Grid:
    """The grid with a sample a row. `known_ids` are the samples that another file speaks of."""
    by_rows, by_columns = _evidence(grid, known_ids), _evidence(grid.transposed(), known_ids)
    guess = "rows" if by_rows >= by_columns or grid.roles else "columns"
    close = abs(by_rows - by_columns) < 1.5 and not grid.roles
    doubt = f"Is each {guess[:-1]} of {grid.name} a sample? The file does not make it clear."
    rows = inquiry.decide("samples_in", guess, doubt=doubt if close else None) == "rows"
    return grid if rows else _axis_first(grid.transposed())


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


def _evidence(grid: Grid, known_ids: Set[str]) -> float:
    """How much speaks for a sample a row."""
    samples, features = grid.shape
    weight = float(np.clip(np.log(features / samples) / 2, -1, 1))  # few samples, many features
    grid = grid.take(np.arange(min(samples, 400)))
    header = Header.of(grid)
    if header.positions is not None:
        found = header.positions[~np.isnan(header.positions)]
        weak = axis.is_counting(found) and (len(found) < 100 or found.min() < 100)
        weight += 6 if header.unit != "none" else 0.5 if weak else 4 if len(found) > 10 else 2
    edges = sorted({*range(min(EDGE, features)), *range(features)[-EDGE:]})
    best = 0.0
    for j in edges:
        if header.positions is not None and not np.isnan(header.positions[j]):
            continue
        name, column = header.names[j], np.array(grid.column(j)[header.depth :], str)
        if (
            known_ids
            and column.size
            and np.mean([key(cell) in known_ids for cell in column]) > 0.45
            and len(set(column)) > len(column) / 3
        ):
            weight += 4
        if j < 3 and words.says(name, words.FEATURE) and not (j and header.numeric[j]):
            weight -= 2
        if j == 0 and words.says(name, words.SUBJECT + " sample samples"):
            weight += 1
        if is_class_like(column):
            named = words.says(name, f"{words.CLASS} {words.CLASS_HINT}")
            flags = sum(name == other for other in header.names) > 2 and name
            codes = header.numeric[j] and header.numeric.sum() > 1 and _others_repeat(grid, header)
            best = max(best, 6 if named else 0 if flags or codes else 3 if header.numeric[j] else 5)
        elif words.says_only(name, words.CLASS) and len(set(column)) < len(column):
            best = 6
        elif (
            j == 0
            and not header.numeric[j]
            and any(map(is_class_like, name_parts(column).values()))
        ):
            best = max(best, 1)
    return weight + best


def _others_repeat(grid: Grid, header: Header) -> bool:
    """In a table of a few levels, one more such column is no sign of a class."""
    block = grid.numbers[header.depth :, np.flatnonzero(header.numeric)[:50]]
    return bool(np.median([len(np.unique(column)) for column in block.T]) <= len(block) / 3)
