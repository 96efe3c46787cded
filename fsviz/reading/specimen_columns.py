"""Whatever could name each row's specimen: columns, and the beginnings of names."""

import re

import numpy as np

from fsviz.data import Array, counted
from fsviz.reading import words
from fsviz.reading.labels import as_numbers, tidied
from fsviz.reading.table import Table

NAME, STEM = "name", "name without its last part"
_WORDED = re.compile(r"[_\-\s.](run|rep|replicate|scan|visit|[rv])[_\-\s]?(\d{1,2}|[a-z])$", re.I)
_BARE = re.compile(r"(?<=\w)[_\-\s.](\d{1,2}|[a-z])$|(?<=\d)[a-f]$", re.I)
_PIECE = re.compile(r"\d+|[^\W\d_]+")
MOST_PIECES = 5


def filled_down(column: Array) -> Array:
    """A name that is written only on the first of its rows belongs to the others too."""
    written = column != ""
    if not written[0] or written.sum() < 3 or written[1:][written[:-1]].mean() > 0.2:
        return column
    return np.asarray(column[written][np.cumsum(written) - 1])


def specimen_columns(table: Table, found: dict[str, Array]) -> dict[str, Array]:
    columns = {name: tidied(column)[0] for name, column in found.items()}
    if not table.samples:
        return columns
    ending = _WORDED if _worded(table.samples) else _BARE
    stems = np.array([ending.sub("", name) for name in table.samples])
    names = {NAME: np.array(table.samples), STEM: stems}
    ends = [[piece.end() for piece in _PIECE.finditer(name)] for name in table.samples]
    for cut in range(1, min(MOST_PIECES + 1, max(map(len, ends)))):
        starts = [
            name[: end[-cut - 1]] if len(end) > cut else name
            for name, end in zip(table.samples, ends, strict=True)
        ]
        if len(set(starts)) not in {1, *(len(set(each)) for each in names.values())}:
            names[f"name without its last {counted(cut, 'piece')}"] = np.array(starts)
    given = {name: column for name, column in columns.items() if name in table.annotations}
    return given | names | columns


def could_name_specimens(name: str, column: Array, table: Table) -> bool:
    counts = np.unique(column[column != ""], return_counts=True)[1]
    if len(counts) < 3 or (counts > 1).sum() < 2:
        return False
    measured = name in table.features.names and name not in table.annotations
    numbers = as_numbers(column)
    if numbers is None or (not measured and is_called_specimen(name, column)):
        return not measured
    # Measurements repeat too, by chance or by rounding.
    if (np.nan_to_num(numbers) % 1).any() or len(counts) > 0.75 * len(column):
        return False
    runs = 1 + (column[1:] != column[:-1]).sum()
    in_runs = runs <= min(len(column) / 2, 4 * len(counts)) and counts.max() <= len(column) / 4
    return bool(in_runs or not measured)


def is_called_specimen(name: str, column: Array) -> bool:
    if name == STEM:  # a stem that many share is a class
        return bool(np.unique(column, return_counts=True)[1].max() <= 12)
    ids = words.says(name, words.SPECIMEN) or name.casefold().endswith("id")
    called = ids and not words.says(name, words.CLASS_HINT)
    return name == NAME or called or words.says_only(name, "group groups replicate")


def is_called_subject(name: str, table: Table) -> bool:
    """One that can be measured under several conditions."""
    return words.says(name, words.SUBJECT) or (name == STEM and _worded(table.samples or ()))


def _worded(samples: tuple[str, ...]) -> bool:
    return sum(bool(_WORDED.search(name)) for name in samples) > len(samples) / 4
