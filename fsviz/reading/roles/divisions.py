"""Every way to divide the rows that could name their specimens."""

import re
from itertools import combinations

import numpy as np

from fsviz.data import FEWEST_SPECIMENS, Array, counted
from fsviz.reading.choices import TOGETHER
from fsviz.reading.labels import parts_of, tidied
from fsviz.reading.table import Table

NAME, STEM, START = "name", "name without its last part", "name, first"
_WORDED = re.compile(r"[_\-\s.](run|rep|replicate|scan|visit|[rv])[_\-\s]?(\d{1,2}|[a-z])$", re.I)
_BARE = re.compile(r"(?<=\w)[_\-\s.](\d{1,2}|[a-z])$|(?<=\d)[a-f]$", re.I)
_PIECE = re.compile(r"\d+|[^\W\d_]+")
MOST_PIECES = 5
MOST_IN_A_ROW = 10  # that are offered


def filled_down(column: Array) -> Array:
    """A name that is written only on the first of its rows belongs to the others too."""
    written = column != ""
    if not written[0] or written.sum() < 3 or written[1:][written[:-1]].mean() > 0.2:
        return column
    return np.asarray(column[written][np.cumsum(written) - 1])


def joined(*columns: Array) -> Array:
    """Several columns as one. A row that lacks a value in the last has no specimen."""
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return np.array([" / ".join(row) if row[-1] else "" for row in rows])


def written_divisions(table: Table, found: dict[str, Array]) -> dict[str, Array]:
    """The columns, and the beginnings of the names."""
    columns = {name: tidied(column)[0] for name, column in found.items()}
    given = {name: column for name, column in columns.items() if name in table.annotations}
    return given | _beginnings(table.samples) | columns if table.samples else columns


def names_count_scans(samples: tuple[str, ...]) -> bool:
    """As in “S01_rep2” and “S01_V1”."""
    return sum(bool(_WORDED.search(name)) for name in samples) > len(samples) / 4


def _beginnings(samples: tuple[str, ...]) -> dict[str, Array]:
    """The names, cut shorter and shorter from their ends; and their first parts."""
    ending = _WORDED if names_count_scans(samples) else _BARE
    found = {NAME: list(samples), STEM: [ending.sub("", name) for name in samples]}
    ends = [[piece.end() for piece in _PIECE.finditer(name)] for name in samples]
    parts = [parts_of(name) for name in samples]
    shorter = {
        f"name without its last {counted(cut, 'piece')}": [
            name[: end[-cut - 1]] if len(end) > cut else name
            for name, end in zip(samples, ends, strict=True)
        ]
        for cut in range(1, min(MOST_PIECES + 1, max(map(len, ends))))
    }
    for count in range(1, min(MOST_PIECES, max(map(len, parts)))):
        shorter[f"{START} {counted(count, 'part')}"] = [" ".join(part[:count]) for part in parts]
    for name, starts in shorter.items():
        if len(set(starts)) not in {1, *(len(set(division)) for division in found.values())}:
            found[name] = starts
    return {name: np.array(starts) for name, starts in found.items()}


def pairs_of(columns: dict[str, Array]) -> dict[str, Array]:
    """Two columns that together make more groups than either, such as a farm and its animal."""
    counts = {name: len(set(column)) for name, column in columns.items()}
    repeating = [name for name, count in counts.items() if 1 < count <= len(columns[name]) / 2]
    found = {}
    for first, second in combinations(repeating[:8], 2):
        both = joined(columns[first], columns[second])
        fewest = max(counts[first], counts[second], FEWEST_SPECIMENS - 1)
        if fewest < len(set(both)) <= len(both) / 2:
            found[first + TOGETHER + second] = both
    return found


def every_few_rows(table: Table, wanted: str | None) -> dict[str, Array]:
    """Of the file, whichever rows were dropped."""
    rows = table.row_numbers
    sizes = [size for size in range(2, MOST_IN_A_ROW + 1) if FEWEST_SPECIMENS * size <= rows.max()]
    if typed := re.fullmatch(r"every ([1-9]\d{0,5}) rows", str(wanted)):
        sizes.append(int(typed[1]))
    return {f"every {size} rows": ((rows - 1) // size + 1).astype(str) for size in sizes}
