"""Whatever could label the samples: annotations, parts of names, folders and features."""

import posixpath

import numpy as np

from fsviz.data import Array
from fsviz.reading.choices import TOGETHER, Choices
from fsviz.reading.labels import as_text, name_parts, parts_of
from fsviz.reading.table import FILE, FOLDER, Table

MOST_OFFERED = 20  # features at each end of a table
LEVEL = f"{FOLDER}, level"


def candidates(table: Table, choices: Choices) -> dict[str, Array]:
    found = table.annotations | name_parts(np.array(table.samples or (), str))
    if FILE in found:
        found |= name_parts(found[FILE], FILE)
    if FOLDER in found:
        found |= name_parts(found[FOLDER], FOLDER)
        by_path = np.isin(choices.leave_out or (), found[FOLDER]).any()
        if any("/" in name for name in found[FOLDER]) and not by_path:
            found |= _folders(found[FOLDER])
    names = table.features.names
    offered = [choices.target, choices.groups, *(choices.groups or "").split(TOGETHER)]
    offered += choices.properties or ()
    if table.features.axis is None:
        offered = [*names[:MOST_OFFERED], *names[-MOST_OFFERED:], *offered]
    for name in offered:
        if name in names and name not in found:
            found[str(name)] = as_text(table.values[:, names.index(name)])
    return found


def _folders(paths: Array) -> dict[str, Array]:
    """Without the parents that all share, and level by level."""
    shared = posixpath.commonpath([path.lstrip("/") for path in paths.tolist()])
    split = [path.lstrip("/").removeprefix(shared).strip("/").split("/") for path in paths]
    depth = min(map(len, split))
    levels = {f"{LEVEL} {i + 1}": np.array([path[i] for path in split]) for i in range(depth)}
    return {FOLDER: np.array(["/".join(path) for path in split])} | (levels if depth > 1 else {})


def is_whole_part(name: str, table: Table) -> bool:
    """Whether the names have as many parts as each other, so that a later part means one thing."""
    source = name.rpartition(", ")[0]
    names = table.annotations[source].tolist() if source in (FILE, FOLDER) else table.names
    return bool(np.bincount([len(parts_of(name)) for name in names]).max() >= 0.9 * len(names))
