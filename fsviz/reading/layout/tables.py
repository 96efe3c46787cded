"""A grid of measurements → a table: which cells are values, and which describe the samples."""

from collections.abc import Set
from dataclasses import replace

import numpy as np

from fsviz.data import Array, Features, Floats, InputError, Ints, Mask, counted
from fsviz.limits import limits
from fsviz.reading import axis, words
from fsviz.reading.as_read import ROWS, AsRead
from fsviz.reading.choices import KINDS, TEXT_OPTIONS, roles_in
from fsviz.reading.grid import Grid
from fsviz.reading.labels import as_numbers, is_class_like
from fsviz.reading.layout.descriptions import one_block, with_descriptions
from fsviz.reading.layout.header import Header
from fsviz.reading.layout.measured import like_the_features, measured_columns
from fsviz.reading.layout.orientation import oriented
from fsviz.reading.layout.trimming import trimmed
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.ordinate import ordinate_in, ordinate_in_title, says_raman
from fsviz.reading.rankings.naming import mostly_run_names
from fsviz.reading.table import SHEET, Table, distinct


def table_from(grid: Grid, known_ids: Set[str], log: ReadingLog) -> Table:
    grid, titles = trimmed(grid, log)
    if not grid.is_number.any():
        raise InputError(f"{grid.name} holds no numbers. Check the separator and the decimal mark.")
    grid = oriented(grid, known_ids, log)
    header = Header.of(grid, 1 if grid.roles else None)
    doubt = None
    if grid.flipped and header.positions is None and not grid.margins:
        grid = one_block(grid, log)
        header, doubt = with_descriptions(grid, known_ids, log)
    depth = header.depth if grid.margins else log.decide("header_rows", header.depth, (), doubt)
    lines = 0  # of the file, that the user says are no features
    if grid.flipped and _holds_samples(grid, header, depth):
        log.note("header_counts_rows", count=depth)
        lines, depth = depth, header.depth
    elif grid.flipped and depth > header.depth:
        log.note("columns_describe_features", count=depth)
    if depth >= grid.shape[0] or (grid.shape[0] == 1 and grid.is_text.any()):
        raise InputError(f"{grid.name} has a header but no samples.")
    header = header if depth == header.depth else Header.of(grid, depth)
    line = "Row" if grid.flipped else "Column"
    names = column_names(grid, header.names, header.positions)
    body = grid.take(np.arange(depth, grid.shape[0]))
    is_feature = measured_columns(body, header, names, log)
    is_feature[:lines] &= header.positions is not None
    first = body.take(np.arange(min(ROWS, body.shape[0])))
    shown = AsRead.of(names, is_feature, body.shape[0], first.column)
    log.shown = replace(shown, turned=grid.flipped)
    columns = np.flatnonzero(is_feature)
    if log.choices.features or log.choices.with_role("measurement"):
        header = header.over(columns)
    if not columns.size:
        raise InputError(
            f"{grid.name} has no {line.lower()}s of measurements. "
            "Mark the first and the last (--features)."
        )
    if header.positions is not None:
        body = without_the_axis(body, header.positions, columns, log)
    top = grid.row(0)[:20] if depth and not grid.margins else []
    body = body.take(_sample_rows(body, top, columns, log))
    limits().check_table(body.shape[0], len(columns), grid.name)
    beside = np.flatnonzero(~is_feature & ~_cut_off(names, is_feature, log))
    annotations = annotations_of(body, names, beside)
    values = body.take(columns=columns)
    labels = tuple(names[j] for j in columns)
    _check_numbers(values, labels, log)
    positions = None if header.positions is None else header.positions[columns]
    unit = header.unit
    if positions is not None and unit == "none":
        unit = axis.unit_in_title(titles, positions)
    corner = " ".join(header.names[j] for j in beside[:3])
    only_sample = body.text(0, 0) if body.shape[0] == 1 else ""
    ordinate = ordinate_in(f"{corner} {only_sample}")
    if ordinate == "unknown":
        ordinate = ordinate_in_title(titles, values.numbers[0], unit)
    samples = sample_names(annotations)
    if grid.flipped and not known_ids and len(annotations) == 1 and mostly_run_names(samples or ()):
        log.decide("kind", "spectra", KINDS, question("spectra_or_scores", file=grid.name))
    return Table(
        grid.name,
        np.ascontiguousarray(values.numbers),
        Features(labels, positions, "none" if positions is None else unit),
        samples,
        annotations,
        next((name for name, role in grid.roles.items() if role == "class"), None),
        ordinate,
        raman=says_raman(f"{titles} {' '.join(header.names[:3])} {header.corner} {grid.name}"),
    )


def _cut_off(names: list[str], is_feature: Mask, log: ReadingLog) -> Mask:
    """Points outside the user's marks are no covariates."""
    if not log.choices.features:
        return np.zeros(len(names), bool)
    said = [log.choices.target, log.choices.groups, *roles_in(log.choices.roles)]
    return np.asarray(like_the_features(names, is_feature) & ~np.isin(names, list(map(str, said))))


def _holds_samples(grid: Grid, header: Header, depth: int) -> bool:
    """Whether a header of this depth would swallow a line that is like the samples after it."""
    if depth <= header.depth:
        return False
    block = grid.numbers[header.depth :, header.numeric]
    block = block[~np.isnan(block).all(axis=1) | (np.arange(len(block)) < depth - header.depth)]
    sizes = np.nansum(np.abs(block), axis=1) / np.maximum((~np.isnan(block)).sum(axis=1), 1)
    taken, rest = np.split(sizes, [depth - header.depth])
    return not rest.size or bool(((taken >= rest.min() / 2) & (taken <= rest.max() * 2)).all())


def column_names(grid: Grid, titles: list[str], positions: Floats | None) -> list[str]:
    """A line with no title, or whose first cell titles the axis instead, goes by its number."""
    names, across = list(titles), grid.transposed()
    for j, title in enumerate(titles):
        beside = positions is not None and np.isnan(positions[j])
        if not title or (beside and axis.unit_in(title) != "none" and not grid.margins):
            names[j] = across.line(j).title()
        if grid.margins and not title and j >= grid.margins[1]:
            names[j] = f"Feature {j + 1 - grid.margins[1]}"
    return distinct(names)


def without_the_axis(body: Grid, positions: Floats, columns: Ints, log: ReadingLog) -> Grid:
    """Among spectra side by side, the axis may come again at any place."""
    columns = columns[:: len(columns) // 50 + 1]
    again = np.isclose(body.numbers[:, columns], positions[columns]).mean(axis=1) > 0.9
    if not again.any() or again.all():
        return body
    log.note("axis_comes_again", lines=[body.line(i) for i in np.flatnonzero(again)])
    return body.take(np.flatnonzero(~again))


def _sample_rows(body: Grid, header: list[str], columns: Ints, log: ReadingLog) -> Ints:
    numbers = body.take(columns=columns).is_number.sum(axis=1)
    corner = body.take(columns=np.arange(min(20, body.shape[1])))
    again = [
        bool(header) and corner.text(i, 0).lstrip("#% ") == header[0] and corner.row(i) == header
        for i in range(len(numbers))
    ]
    wordy = body.take(columns=columns).is_text.sum(axis=1) > 9 * numbers
    # Between columns of samples there may be columns of flags. A row of text is a fault.
    none = ((numbers == 0) & ~wordy) | (wordy & body.flipped) | np.array(again)
    if none.all():
        raise InputError(f"{body.name} has no samples with values.")
    if none.any():
        log.note("lines_without_values", lines=[body.line(i) for i in np.flatnonzero(none)])
    return np.flatnonzero(~none)


def _check_numbers(values: Grid, names: tuple[str, ...], log: ReadingLog) -> None:
    if np.isinf(values.numbers).any():
        i, j = np.argwhere(np.isinf(values.numbers))[0]
        raise InputError(
            f"{values.place(i, j)} (“{names[j]}”) is infinite. Correct it, or leave it empty."
        )
    if not values.is_text.any():
        return
    i, j = np.argwhere(values.is_text)[0]
    found, count = values.text(i, j)[:40], int(values.is_text.sum())
    if not log.decide("text_as_missing", False, TEXT_OPTIONS, question("text_as_missing")):
        others = f", nor are {counted(count - 1, 'other cell')}" if count > 1 else ""
        raise InputError(
            f"{values.place(i, j)} (“{names[j]}”): “{found}” is not a number{others}. "
            "Correct the file, or choose to count text as missing."
        )
    log.note("text_counted_missing", example=found, count=count)


def annotations_of(body: Grid, names: list[str], columns: Ints) -> dict[str, Array]:
    found = {names[j]: np.array(body.column(j)) for j in columns.tolist() if body.kinds[:, j].any()}
    return found | {SHEET: np.full(body.shape[0], body.sheet)} if body.sheet else found


def sample_names(annotations: dict[str, Array]) -> tuple[str, ...] | None:
    """Words before numbers, and of those the column whose values never repeat."""
    fitting = []
    for place, (name, column) in enumerate(annotations.items()):
        numbers, count = as_numbers(column), len(set(column))
        called = words.says(name, f"{words.SPECIMEN} name")
        if numbers is not None:
            counts = place == 0 and count == len(column) and axis.is_counting(numbers)
            called = called and not words.says(name, f"{words.COVARIATE} weight")
            if (numbers % 1).any() or not (called or counts) or words.says(name, words.CLASS):
                continue
        if (count >= len(column) / 6 and not is_class_like(column)) or (called and count > 5):
            fitting.append((numbers is not None, count < len(column), place, column))
    return tuple(min(fitting)[-1].tolist()) if fitting else None
