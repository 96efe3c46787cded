"""A row for each point of each spectrum, as maps and series are exported."""

import re

import numpy as np

from fsviz.data import Array
from fsviz.limits import limits
from fsviz.reading import axis
from fsviz.reading.grid import EMPTY, Grid
from fsviz.reading.layout.exports.block import FEWEST_POINTS, is_axis, names_above
from fsviz.reading.log import ReadingLog
from fsviz.reading.ordinate import ordinate_in, says_raman
from fsviz.reading.table import Table, distinct

WIDEST = 10


def pivoted(grid: Grid, log: ReadingLog) -> Table | None:
    if log.choices.samples_in or grid.is_declared:
        return None
    if grid.shape[1] == 2:
        return _one_after_another(grid, log)
    if grid.shape[0] < 2 * FEWEST_POINTS or (grid.kinds[-1] != EMPTY).sum() > WIDEST:
        return None
    data = np.flatnonzero(grid.is_number.sum(axis=1) > 1)
    if len(data) < 2 * FEWEST_POINTS or grid.shape[0] - data[-1] > 3:
        return None
    body = grid.take(np.arange(data[0], grid.shape[0]))
    columns = np.flatnonzero((body.kinds != EMPTY).any(axis=0))
    if not 3 <= len(columns) <= WIDEST:
        return None
    body, names = body.take(columns=columns), names_above(grid, int(data[0]), columns)
    numeric = np.flatnonzero(~body.is_text.any(axis=0)).tolist()
    # The axis comes again and again, and is followed by the values. So may a map's x.
    repeated = [j for j in numeric[:-1] if _repeats(body.numbers[:, j], names[j])]
    if not repeated:
        return None
    along = max(repeated, key=lambda j: (axis.unit_in(names[j]) in ("cm-1", "nm"), j))
    value = next(j for j in numeric if j > along)
    index = [0] if (np.diff(body.numbers[:, 0]) == 1).all() else []
    keys = [j for j in range(len(columns)) if j not in (along, value, *index)]
    if not keys or np.isinf(body.numbers[:, value]).any():
        return None
    cells = [body.numbers[:, j].astype(str) if j in numeric else body.column(j) for j in keys]
    numbering: dict[tuple[str, ...], int] = {}
    rows = np.array([numbering.setdefault(key, len(numbering)) for key in zip(*cells, strict=True)])
    x, places = np.unique(body.numbers[:, along], return_inverse=True)
    once = len(np.unique(rows * len(x) + places)) == len(rows)
    if not once or len(rows) < 0.75 * len(numbering) * len(x):
        return None
    limits().check_table(len(numbering), len(x), grid.name)
    values = np.full((len(numbering), len(x)), np.nan)
    values[rows, places] = body.numbers[:, value]
    if places[0] > places[-1]:  # the file's own order
        x, values = x[::-1], values[:, ::-1].copy()
    log.note("long_form", points=len(x))
    firsts = body.take(np.unique(rows, return_index=True)[1])
    annotations = _described({j: np.array(firsts.column(j)) for j in keys}, names, numeric)
    ids = next((c for c in annotations.values() if len(set(c)) == len(c)), None)
    return Table(
        grid.name,
        values,
        axis.features_at(x, axis.unit_in(names[along])),
        None if ids is None or ids is annotations.get("position") else tuple(ids.tolist()),
        annotations,
        ordinate=ordinate_in(names[value]),
        raman=says_raman(f"{names[along]} {grid.name}"),
    )


def _one_after_another(grid: Grid, log: ReadingLog) -> Table | None:
    """Two columns in which the axis begins again, perhaps under a header each time."""
    rows = np.flatnonzero(grid.is_number.all(axis=1))
    x, y = grid.numbers[rows].T
    starts = np.flatnonzero(x == x[:1])
    if len(starts) < 2 or not np.array_equal(x, np.tile(x[: starts[1]], len(starts))):
        return None
    if not is_axis(x[: starts[1]], "") or np.isinf(y).any():
        return None
    log.note("one_after_another", count=len(starts))
    above = " ".join(grid.column(0)[: rows[0]] + grid.column(1)[: rows[0]])
    features = axis.features_at(x[: starts[1]], axis.unit_in_title(above, x))
    return Table(grid.name, y.reshape(len(starts), -1), features, None, raman=says_raman(above))


def _repeats(column: Array, name: str) -> bool:
    x, counts = np.unique(column, return_counts=True)
    return bool(np.median(counts) > 1) and not np.isnan(x).any() and is_axis(x, name)


def _described(keys: dict[int, Array], names: list[str], numeric: list[int]) -> dict[str, Array]:
    """A stage's coordinates go together, so that none is taken for a class."""
    stage = [j for j in keys if j in numeric and re.fullmatch(r"(?i)([xyz](\W.*)?)?", names[j])]
    others = [j for j in keys if j not in stage]
    titles = distinct([names[j] or f"Column {j + 1}" for j in others])
    annotations = {title: keys[j] for title, j in zip(titles, others, strict=True)}
    if stage:
        points = zip(*(keys[j] for j in stage), strict=True)
        annotations["position"] = np.array([f"({'; '.join(point)})" for point in points])
    return annotations
