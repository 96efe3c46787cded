"""A data set → its design, and what the user should know of it."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from fsviz.data import FEWEST_SPECIMENS, Dataset, InputError, Ints, counted
from fsviz.design.design import Design, Pairing, codes

MOST_EXAMINED = 200  # features; that many never agree by luck


def copies(data: Dataset) -> list[Ints]:
    """Sets of rows with the very same values, unless a few coarse features could agree by luck."""
    values, by_hash = data.values, dict[int, list[int]]()
    for row in range(len(values)):
        plain = np.nan_to_num(values[row] + 0.0, nan=np.inf)  # one spelling of 0 and of missing
        by_hash.setdefault(hash(plain.tobytes()), []).append(row)
    found = [np.array(rows) for rows in by_hash.values() if len(rows) > 1]
    if not found:
        return []
    step = max(1, values.shape[1] // MOST_EXAMINED)
    distinct = values[[rows[0] for rows in by_hash.values()], ::step]
    counts = (np.unique(column, return_counts=True)[1] for column in distinct.T)
    agreeing = [np.square(count / len(distinct)).sum() for count in counts]
    by_luck = len(values) ** 2 / 2 * np.prod(agreeing)
    return found if by_luck < 1 else []


def design_of(data: Dataset, pairing: Pairing | None = None) -> Design:
    return Design.of(data.y, specimens_of(data), pairing)


def specimens_of(data: Dataset) -> Ints:
    """Replicates are one specimen, and so are copies of a row."""
    group = np.arange(len(data.samples)) if data.groups is None else codes(data.groups)
    if links := [(group[rows[0]], group[row]) for rows in copies(data) for row in rows[1:]]:
        graph = coo_array((np.ones(len(links)), np.transpose(links)), (group.max() + 1,) * 2)
        group = codes(connected_components(graph, directed=False)[1][group])
    return group


def specimen_names(data: Dataset, design: Design) -> list[str]:
    names = data.samples if data.groups is None else data.groups
    return [str(names[rows[0]]) for rows in design.members]


def specimen_noun(design: Design) -> str:
    return "replicate group" if design.replicated else "sample"


def check_design(data: Dataset, design: Design) -> None:
    classes, noun = list(data.classes or ()), specimen_noun(design)
    if len(classes) == 1:
        raise InputError(
            f"Every sample has the class “{classes[0]}” in “{data.labels.name}”. "
            "A study needs two classes or more."
        )
    if not classes and np.ptp(data.y) == 0:
        raise InputError(f"“{data.labels.name}” is the same in every sample.")
    copied = " Identical rows count as one." if design.replicated and copies(data) else ""
    if design.count < FEWEST_SPECIMENS:
        raise InputError(
            f"Too few samples: {counted(design.count, noun)}, where a study needs "
            f"at least {FEWEST_SPECIMENS}.{copied}"
        )
    if design.per_class.min() < 2:
        raise InputError(
            f"The class “{classes[design.per_class.argmin()]}” has only one {noun}, and "
            f"each class needs two or more. Add samples, or leave that class out.{copied}"
        )
