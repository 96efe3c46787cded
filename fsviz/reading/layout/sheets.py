"""Which of a workbook's sheets hold the samples: the largest, or one for each class."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from fsviz.data import InputError
from fsviz.reading.grid import Grid
from fsviz.reading.layout.tables import table_from
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.roles.set_marks import held_out_values
from fsviz.reading.table import SHEET, Table

ALL = "all sheets"


def chosen_sheets(
    file: str, grids: dict[str, Grid], hidden: list[str], log: ReadingLog
) -> tuple[list[Grid], list[Grid]]:
    """The sheets of samples, and the others, which may hold their classes."""
    sizes = {name: int(grid.is_number.sum()) for name, grid in grids.items()}
    largest, *others = sorted(grids, key=lambda name: (name in hidden, -sizes[name]))
    chosen = [largest]
    if others:
        large = [n for n in others if n not in hidden and sizes[n] > sizes[largest] / 50]
        alike, further, sure = _with_the_same_features(grids, largest, large)
        if held_out_values(SHEET, np.array([largest, *alike])):  # for training and for testing
            further = sure = True
        rivals = bool(large) and sizes[large[0]] > sizes[largest] / 2
        guess = ALL if further else largest
        doubt = None
        if (further and not sure) or (rivals and not further):
            doubt = question("which_sheet", file=file, name=None if further else largest)
        answer = log.decide("sheet", guess, [*grids, ALL] if alike else list(grids), doubt)
        chosen = [n for n in grids if n in (largest, *alike)] if answer == ALL else [answer]
        log.note("sheets_read", names=chosen)
    if chosen[0] in hidden:
        log.note("sheet_hidden", name=chosen[0], file=file)
    if unused := [name for name in grids if name in hidden and name not in chosen]:
        log.note("hidden_sheets_passed_over", names=unused)
    read = [replace(grids[name], sheet=name if len(chosen) > 1 else "") for name in chosen]
    return read, [grid for name, grid in grids.items() if name not in (*chosen, *hidden)]


def _with_the_same_features(
    grids: dict[str, Grid], largest: str, others: list[str]
) -> tuple[list[str], bool, bool]:
    """Those sheets; whether they all have further samples; and whether their names show it."""
    tables = {}
    for name in (largest, *others) if others else ():
        with suppress(InputError):
            tables[name] = table_from(grids[name], set(), ReadingLog())
    first = tables.pop(largest, None)
    if first is None:
        return [], False, False
    alike = {
        n: table for n, table in tables.items() if table.features.names == first.features.names
    }
    apart = [_are_named_apart(first, table) for table in alike.values()]
    further = [_are_named_apart(first, t) or _vary_apart(first, t) for t in alike.values()]
    return list(alike), bool(alike) and all(further), all(apart)


def _are_named_apart(first: Table, second: Table) -> bool:
    a, b = (set(t.samples or next(iter(t.annotations.values()), ())) for t in (first, second))
    return len(a) > 1 and a.isdisjoint(b)


def _vary_apart(first: Table, second: Table) -> bool:
    """The same samples, processed or copied, are on another scale or vary as they did."""
    count = min(len(first.values), len(second.values))
    a, b = (np.nan_to_num(table.values[:count]) for table in (first, second))
    low, high = sorted([np.abs(a).mean(), np.abs(b).mean()])
    a, b = (side - side.mean(axis=0) for side in (a, b))
    in_step = abs((a * b).sum()) > 0.8 * np.linalg.norm(a) * np.linalg.norm(b)
    return bool(high < 2 * low and not in_step)
