"""A grid → new rows, by finding the line that names the expected features. No row is dropped."""

from bisect import bisect_right
from dataclasses import replace

import numpy as np

from fsviz.data import Features, Ints, Mask
from fsviz.notes import Note
from fsviz.reading import axis
from fsviz.reading.conform.expected import Expected
from fsviz.reading.formats.text import COMMENT_MARKS
from fsviz.reading.grid import EMPTY, Grid
from fsviz.reading.labels import key
from fsviz.reading.layout.tables import annotations_of, column_names, sample_names, without_the_axis
from fsviz.reading.layout.trimming import evened, under_its_header
from fsviz.reading.log import ReadingLog, record
from fsviz.reading.ordinate import ordinate_in
from fsviz.reading.table import Table, distinct

DEEPEST = 100  # lines that may stand before the header
Faults = dict[int, Note]  # by row


def rows_in(grid: Grid, expected: Expected, log: ReadingLog) -> tuple[Table, Faults] | None:
    ways = {"rows": grid, "columns": grid.transposed()}
    if said := log.choices.samples_in or grid.samples_in:
        ways = {said: ways[said]}
    lines = [(i, way) for i in range(DEEPEST) for way in ways if i < ways[way].shape[0]]
    if "columns" in ways:
        lines.append((-1, "columns"))  # an axis may be the last column
    for i, way in lines:
        if _features_in(ways[way], i, expected, log):
            log.decide("samples_in", way)
            return _below(ways[way], i, expected, log)
    for way, across in ways.items():
        if found := _by_order(across, expected.features, log):
            log.decide("samples_in", way)
            return found
    return None


def _features_in(
    grid: Grid, i: int, expected: Expected, log: ReadingLog
) -> tuple[Ints, Features] | None:
    """The cells of a line that are features, if they include all that are needed."""
    wanted = expected.features
    if (grid.kinds[i] != EMPTY).sum() < min(expected.needed.sum(), 10):
        return None
    names = grid.row(i)
    positions, unit = axis.positions_in(names)
    columns = np.flatnonzero(~np.isnan(positions))
    if wanted.axis is not None and columns.size:
        x = positions[columns]
        if unit == "none":
            title = " ".join(names[: columns[0]][-3:]) if grid.flipped else names[0]
            unit = axis.unit_in_title(title, x)
        unit = log.choices.unit or unit
        place = expected.places(x, unit)[0][expected.needed]
        picked = (i == 0 or len(x) < 10) and not (place % 1).any()
        if picked or (axis.is_axis_like(x) and np.isfinite(place).all()):
            return columns, Features(tuple(names[j] for j in columns), x, unit)
    loosely = {key(name): j for j, name in enumerate(names)}
    exactly = {name: j for j, name in enumerate(distinct(names))}
    found = np.array([exactly.get(name, loosely.get(key(name), -1)) for name in wanted.names])
    if (found[expected.needed] < 0).any():
        return None
    return found[found >= 0], wanted.take(np.flatnonzero(found >= 0))


def _below(grid: Grid, i: int, expected: Expected, log: ReadingLog) -> tuple[Table, Faults] | None:
    """The samples under line `i`. Lines above it may title the columns that are no features."""
    rows, above = np.arange(grid.shape[0]), []
    if grid.margins:
        rows, above = np.r_[i, rows[grid.margins[0] :]], [0]
    elif grid.flipped:
        rows = np.roll(rows, 1) if i < 0 else rows[i:]
    else:
        above = [j for j in range(max(0, i - 3), i) if (grid.kinds[j] != EMPTY).mean() > 0.75]
        rows = rows[i:]
    lines = [grid.row(j) for j in above]
    grid = grid.take(rows) if grid.flipped else under_its_header(grid.take(rows))
    found = _features_in(grid, 0, expected, log)
    if not found or grid.shape[0] < 2:
        return None
    (columns, features), body = found, grid.take(np.arange(1, grid.shape[0]))
    positions = np.full(grid.shape[1], np.nan)
    positions[columns] = 0 if features.axis is None else features.axis
    if features.axis is not None:
        body = without_the_axis(body, positions, columns, log)
    if grid.flipped:
        evened(grid.transposed().take(np.sort(columns)))
    titles = [next(filter(None, cells), "") for cells in zip(*lines, grid.row(0), strict=True)]
    table, faults = _table(body, column_names(grid, titles, positions), columns, features, log)
    if grid.flipped and len(table.values) == 1 and not grid.samples_in:
        # The header of a file's one spectrum is no name, but may say what the values are.
        said = " ".join(body.row(0)[: columns.min()][-3:])
        return replace(table, samples=None, ordinate=ordinate_in(said)), faults
    return replace(table, ordinate=ordinate_in(titles[0])), faults


def _by_order(grid: Grid, features: Features, log: ReadingLog) -> tuple[Table, Faults] | None:
    """With no header at all, as many numbers as the model has features are those."""
    top, left = grid.margins or (0, 0)
    body = grid.take(np.arange(top, grid.shape[0]))
    columns = left + np.flatnonzero(body.is_number[:, left:].any(axis=0))
    if len(columns) != len(features) or top > 1 or body.is_text[:, columns].any():
        return None
    first = body.numbers[0, columns]
    named = first[np.isfinite(first)]  # a header with a few bad cells is still a header
    if len(named) > len(first) / 2 and axis.is_axis_like(named):
        return None
    log.note("features_by_order", file=grid.name)
    names = column_names(grid, grid.row(0) if top else [""] * grid.shape[1], None)
    return _table(body, names, columns, features, log)


def _table(
    body: Grid, names: list[str], columns: Ints, features: Features, log: ReadingLog
) -> tuple[Table, Faults]:
    is_sample = _are_samples(body, columns, names[0])
    if not (body.flipped or is_sample.all()):
        log.note("titles_passed_over", rows=body.lines[body.rows[~is_sample]])
    body = body.take(np.flatnonzero(is_sample))
    cells, faults = body.take(columns=columns), {}
    options = {False: "Give those rows no result", True: "Count it as missing"}
    if cells.is_text.any() and not log.decide("text_as_missing", False, options):
        for i in np.flatnonzero(cells.is_text.any(axis=1)).tolist():
            j = int(cells.is_text[i].argmax())
            text, place = cells.text(i, j)[:40], cells.place(i, j)
            faults[i] = record("not_a_number", "warning", text=text, place=place)
    if not body.flipped and body.shape[0]:
        titled = [j for j, name in enumerate(names) if not name.startswith("Column ")]
        width = 1 + max([columns.max(), *titled])
        uneven = (body.widths[body.rows] < width) | (body.ends > max(width, np.median(body.ends)))
        for i in np.flatnonzero(uneven & cells.is_number.any(axis=1)).tolist():
            faults[i] = record("wrong_length", "warning", file=body.name, line=body.line(i))
    annotations = annotations_of(body, names, np.setdiff1d(np.arange(body.shape[1]), columns))
    table = Table(body.name, cells.numbers, features, sample_names(annotations), annotations)
    return (table, faults) if body.flipped else _with_blanks(table, faults, body)


def _are_samples(body: Grid, columns: Ints, corner: str) -> Mask:
    """All lines but remarks, further lines of the header, and footnotes."""
    cells = body.take(columns=columns)
    measured = np.asarray(cells.is_number.any(axis=1))
    wordy = ~measured & (cells.is_text.sum(axis=1) > len(columns) / 2)
    if body.flipped:
        return np.asarray(~wordy & body.kinds.any(axis=1))
    first, widths = np.array(body.column(0)), body.widths[body.rows]
    remark = ~measured & [cell.startswith(COMMENT_MARKS) for cell in first.tolist()]
    header_again = (first == corner) & body.is_text[:, 0]
    before, after = np.cumsum(measured) == 0, np.cumsum(measured[::-1])[::-1] == 0
    # A name with empty cells after it is a sample. A footnote is narrower, or stands among numbers.
    footnote = after & body.is_text[:, 0] & ((widths < widths.max()) | (columns.min() == 0))
    around = ((wordy & before) | footnote) & measured.any()
    return np.asarray(~(remark | header_again | around))


def _with_blanks(table: Table, faults: Faults, body: Grid) -> tuple[Table, Faults]:
    """Results are pasted beside the rows, so an empty one between them must keep its place."""
    lines = body.lines[body.rows]
    places = [at for at in np.searchsorted(lines, body.blank_lines).tolist() if 0 < at < len(lines)]
    if (np.diff(body.lines) > 1).all():  # double spacing, as Windows makes of some line ends
        places = []
    values = np.insert(table.values, places, np.nan, axis=0)
    annotations = {name: np.insert(cells, places, "") for name, cells in table.annotations.items()}
    moved = {row + bisect_right(places, row): fault for row, fault in faults.items()}
    samples = table.samples and tuple(np.insert(np.array(table.samples, object), places, ""))
    return replace(table, values=values, samples=samples, annotations=annotations), moved
