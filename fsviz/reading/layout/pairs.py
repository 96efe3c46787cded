"""Spectra side by side, each in a pair of columns with an axis of its own."""

from dataclasses import replace

import numpy as np

from fsviz.reading import axis
from fsviz.reading.grid import EMPTY, Grid
from fsviz.reading.layout.trimming import trimmed
from fsviz.reading.log import ReadingLog


def is_paired(grid: Grid) -> bool:
    middle = grid.numbers[grid.shape[0] // 5 : grid.shape[0] * 9 // 10 + 1]
    if grid.shape[1] < 4:
        return False
    first = middle[~np.isnan(middle[:, 0]), 0]
    if not axis.is_axis_like(first):
        return False
    columns = [own for column in middle.T if (own := column[~np.isnan(column)]).size]
    if len(columns) < 4 or len(columns) % 2 or len(first) < 7:
        return False

    def is_axis(own: np.ndarray) -> bool:
        in_order = len(own) > 2 and abs(np.sign(np.diff(own)).mean()) > 0.9
        return bool(in_order and abs(own.mean() - first.mean()) < np.ptp(first) / 3)

    return not is_axis(columns[1]) and all(map(is_axis, columns[::2]))


def unpaired(grid: Grid, log: ReadingLog) -> list[Grid]:
    """One grid with the axis once, or one for each pair if their axes differ."""
    if not is_paired(grid):
        return [grid]
    table = trimmed(grid, log)[0]
    if table.shape[1] % 2:
        return [grid]
    log.note("paired_axes")
    kinds, spelling = table.kinds.copy(), [dict(row) for row in table.spelling]
    for i, j in np.argwhere(table.is_text[:, ::2] & (kinds[:, 1::2] == EMPTY)) * (1, 2):
        # A name over the axis belongs to the pair.
        kinds[i, j + 1], (axis_column, own) = kinds[i, j], table.columns[j : j + 2].tolist()
        spelling[table.rows[i]] |= {own: table.text(i, j), axis_column: "name"}
    table, width = replace(table, kinds=kinds, spelling=spelling), table.shape[1]
    axes = np.nan_to_num(table.numbers[:, ::2])
    parts = [table.take(columns=np.r_[0, 1:width:2])]
    if (axes != axes[:, :1]).any():
        parts = [
            table.take(np.flatnonzero(kinds[:, j]), np.r_[j, j + 1]) for j in range(0, width, 2)
        ]
    widths = np.full(len(table.widths), parts[0].shape[1])
    return [replace(part, widths=widths, samples_in="columns") for part in parts]
