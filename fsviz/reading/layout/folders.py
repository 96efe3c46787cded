"""A folder for each specimen, with a line about it beside its scans."""

from collections import defaultdict
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from fsviz.reading.grid import Grid
from fsviz.reading.log import ReadingLog
from fsviz.reading.table import Table

MOST_FIELDS = 30
About = dict[PurePosixPath, dict[str, str]]  # by folder


def folder_lines(grids: list[Grid], log: ReadingLog) -> tuple[list[Grid], About]:
    """Small files of one name, each with a single value for some fields; and the other grids."""
    fields = {grid: _fields(grid) for grid in grids}
    with_scans = {PurePosixPath(grid.name).parent for grid in grids if not fields[grid]}
    by_name: dict[str, list[Grid]] = defaultdict(list)
    for grid in grids:
        by_name[PurePosixPath(grid.name).name].append(grid)
    about: About = defaultdict(dict)
    for name, own in by_name.items():
        folders = [PurePosixPath(grid.name).parent for grid in own]
        if len(own) > 1 and all(map(fields.get, own)) and with_scans.issuperset(folders):
            log.note("about_the_folder", name=name)
            for grid, folder in zip(own, folders, strict=True):
                about[folder] |= fields[grid]
            grids = [grid for grid in grids if grid not in own]
    return grids, about


def _fields(grid: Grid) -> dict[str, str]:
    """From a row under its header, or from a field a row."""
    for way in (grid, grid.transposed()):
        if way.shape[0] == 2 and way.shape[1] <= MOST_FIELDS and way.is_text[0].all():
            names = way.row(0)
            if not any(map(str.isdigit, "".join(names[-2:]))):  # or it is a short spectrum
                return dict(zip(names, way.row(1), strict=True))
    return {}


def described(table: Table, about: About) -> Table:
    fields = about.get(PurePosixPath(table.name).parent, {})
    added = {name: np.full(len(table.values), cell) for name, cell in fields.items()}
    return replace(table, annotations=added | table.annotations) if added else table
