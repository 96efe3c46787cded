"""Columns that only keep the books: ids, counters, and the numbers of replicates and scans."""

import numpy as np

from fsviz.data import Array
from fsviz.reading import axis, words
from fsviz.reading.labels import as_numbers, holds_dates
from fsviz.reading.roles.distances import RowDistances
from fsviz.reading.table import Table


def is_identifier(name: str, column: Array, table: Table, distances: RowDistances) -> bool:
    numbers, different = as_numbers(column), len(set(column.tolist()))
    if numbers is None:
        return not holds_dates(column) and (
            different == len(column) or tuple(column) == table.samples
        )
    if (numbers % 1).any():  # amounts, or numbers with gaps
        return False
    if tuple(column) == table.samples:
        return True
    if different == len(column):
        return axis.is_counting(numbers) or words.says(name, words.SPECIMEN)
    return counts_repeats(name, column, table, distances)


def counts_repeats(name: str, column: Array, table: Table, distances: RowDistances) -> bool:
    """1, 2, 3, and again for the next specimen."""
    numbers = as_numbers(column)
    if numbers is None or (numbers % 1).any() or not 0 <= numbers.min() <= 1 <= np.ptp(numbers):
        return False
    if words.says(name, words.REPEAT):
        return True
    if words.says(name, f"{words.CLASS} {words.CLASS_HINT} {words.SPECIMEN}"):
        return False
    again = numbers == numbers.min()
    if (again[1:] | (np.diff(numbers) == 1)).all() and distances.bind(np.cumsum(again)):
        return True
    # In any order, each comes once for each specimen. Two could as well be before and after.
    count = len(set(numbers))
    for other in table.annotations.values():
        once = len(set(zip(other, column, strict=True))) == len(column)
        if count > 2 and once and count < len(set(other)) <= 1.5 * len(column) / count:
            return distances.bind(other)
    return False
