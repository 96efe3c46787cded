"""A grid of measurements → a table: which cells are values, and which describe the samples."""

from collections.abc import Set

import numpy as np

from fsviz.data import Array, Features, Floats, InputError, Ints, Mask, counted, listing
from fsviz.limits import limits
from fsviz.reading import axis, words
from fsviz.reading.choices import Inquiry
from fsviz.reading.grid import Grid
from fsviz.reading.header import Header
from fsviz.reading.labels import as_numbers, is_class_like
from fsviz.reading.ordinate import ordinate_in, ordinate_in_title
from fsviz.reading.orientation import oriented
from fsviz.reading.pairs import with_one_axis
from fsviz.reading.quantities import beside_the_spectrum
from fsviz.reading.rankings.naming import mostly_run_names
from fsviz.reading.table import Table, distinct
from fsviz.reading.trimming import trimmed

CORNER = f"{words.FEATURE} {words.BOOKKEEPING} accession description name ref"
KINDS = {"spectra": "Spectra or other measurements", "rankings": "Rankings"}


def table_from(grid: Grid, known_ids: Set[str], inquiry: Inquiry) -> Table:
    grid, titles = trimmed(grid, inquiry)
    if not grid.is_number.any():
        raise InputError(f"{grid.name} holds no numbers. Check the separator and the decimal mark.")
    grid = oriented(with_one_axis(grid, inquiry), known_ids, inquiry)
    header = Header.of(grid, 1 if grid.roles else None)
    depth = inquiry.decide("header_rows", header.depth, ())
    lines = 0  # of the file, that the user says are no features
    if grid.flipped and _holds_samples(grid, header, depth):
        inquiry.note(f"The samples are in columns, so “Header lines” ({depth}) counts rows.")
        lines, depth = depth, header.depth
    elif grid.flipped and depth > header.depth:
        inquiry.note(f"The first {counted(depth, 'column')} describe the features.")
    if depth >= grid.shape[0] or (grid.shape[0] == 1 and grid.is_text.any()):
        raise InputError(f"{grid.name} has a header but no samples.")
    header = header if depth == header.depth else Header.of(grid, depth)
    line = "Row" if grid.flipped else "Column"
    names = _column_names(grid, header)
    body = grid.take(np.arange(depth, grid.shape[0]))
    is_feature = _feature_columns(body, header, names, inquiry)
    is_feature[:lines] &= header.positions is not None
    columns = np.flatnonzero(is_feature)
    if not columns.size:
        raise InputError(f"{grid.name} has no {line.lower()}s of measurements.")
    if header.positions is not None:
        body = _without_the_axis(body, header.positions, columns, inquiry)
    body = body.take(_sample_rows(body, grid.row(0)[:20] if depth else [], columns, inquiry))
    limits().check_table(body.shape[0], len(columns), grid.name)
    beside = np.flatnonzero(~is_feature)
    annotations = {names[j]: np.array(body.column(j)) for j in beside.tolist()}
    values = body.take(columns=columns)
    labels = tuple(names[j] for j in columns)
    _check_numbers(values, labels, inquiry)
    positions = None if header.positions is None else header.positions[columns]
    unit = header.unit
    if positions is not None and unit == "none":
        unit = axis.unit_in_title(titles, positions)
    corner = " ".join(header.names[j] for j in beside[:3])
    only_sample = body.text(0, 0) if body.shape[0] == 1 else ""
    ordinate = ordinate_in(f"{corner} {only_sample}")
    if ordinate == "unknown":
        ordinate = ordinate_in_title(titles, values.numbers[0], unit)
    samples = _sample_names(annotations)
    if grid.flipped and not known_ids and len(annotations) == 1 and mostly_run_names(samples or ()):
        doubt = f"Are the columns of {grid.name} spectra, and not the scores of a selector's runs?"
        inquiry.decide("kind", "spectra", KINDS, doubt)
    return Table(
        grid.name,
        np.ascontiguousarray(values.numbers),
        Features(labels, positions, "none" if positions is None else unit),
        samples,
        annotations,
        next((name for name, role in grid.roles.items() if role == "class"), None),
        ordinate,
    )


def _holds_samples(grid: Grid, header: Header, depth: int) -> bool:
    """Whether a header of this depth would swallow a line that is like the samples after it."""
    if depth <= header.depth:
        return False
    block = grid.numbers[header.depth :, header.numeric]
    block = block[~np.isnan(block).all(axis=1) | (np.arange(len(block)) < depth - header.depth)]
    sizes = np.nansum(np.abs(block), axis=1) / np.maximum((~np.isnan(block)).sum(axis=1), 1)
    taken, rest = np.split(sizes, [depth - header.depth])
    return not rest.size or bool(((taken >= rest.min() / 2) & (taken <= rest.max() * 2)).all())


def _column_names(grid: Grid, header: Header) -> list[str]:
    """A line with no title, or whose first cell titles the axis instead, goes by its number."""
    across = grid.transposed()
    beside = (
        np.zeros(grid.shape[1], bool) if header.positions is None else np.isnan(header.positions)
    )
    return distinct(
        [
            name
            if name and not (beside[j] and axis.unit_in(name) != "none")
            else across.line(j).title()
            for j, name in enumerate(header.names)
        ]
    )


def _feature_columns(body: Grid, header: Header, names: list[str], inquiry: Inquiry) -> Mask:
    if header.positions is not None:
        on_axis = ~np.isnan(header.positions)
        for j in np.flatnonzero(header.numeric & ~on_axis).tolist():
            if _continues_the_spectrum(body, j, on_axis):
                inquiry.warn(
                    f"“{names[j]}” looks like part of the spectra, but its header is no position "
                    "on the axis, so it is not a feature."
                )
        return on_axis
    # A column that is nearly all text among the numbers is still a column of numbers gone wrong.
    features = header.numeric | ~body.is_text.any(axis=0)
    about_samples = (
        f"{words.CLASS} {words.CLASS_HINT} {words.BOOKKEEPING} {words.COVARIATE} code name"
    )
    for j in np.flatnonzero(features).tolist():
        declared = body.roles.get(header.names[j])
        if declared or words.says_only(header.names[j], about_samples):
            features[j] = False
    for j in {0, body.shape[1] - 1}:
        if features[j] and _is_no_measurement(body, j, header):
            features[j] = False
    odd, doubt = beside_the_spectrum(body, header, features), None
    features[odd] = False
    if odd.size and not header.depth:
        which = listing([f"“{names[j]}”" for j in odd])
        doubt = f"The spectra do not go on into {which}, so these are not features. Is that right?"
    aside = [names[j] for j in np.flatnonzero(header.numeric & ~features)]
    if aside:
        wanted: tuple[str, ...] = inquiry.decide("include", (), aside, doubt)
        features |= np.isin(names, wanted)
    return np.asarray(features)


def _continues_the_spectrum(body: Grid, j: int, on_axis: Mask) -> bool:
    if on_axis[:j].any() and on_axis[j:].any():
        return not is_class_like(np.array(body.column(j)))
    columns = np.flatnonzero(on_axis)
    near, next_near = columns[np.argsort(np.abs(columns - j))[:2]]
    own, usual = (
        np.abs(body.numbers[:, near] - body.numbers[:, other]) for other in (j, next_near)
    )
    smooth = np.nansum(usual) < np.nansum(np.abs(body.numbers[:, near])) / 5
    return bool(abs(near - j) == 1 and smooth and np.nansum(own) < 3 * np.nansum(usual))


def _is_no_measurement(body: Grid, j: int, header: Header) -> bool:
    """At a table's edge: a row number, or class codes beside columns of another nature."""
    values = body.numbers[:, j]
    if j == 0 and len(values) > 2 and (np.diff(values) == 1).all():
        return True
    corner = header.names[0]  # it may be empty, or the title of the features' names
    if j == 0 and header.depth and (not corner or words.says_only(corner, CORNER)):
        return True
    others = body.numbers[:, np.flatnonzero(header.numeric)[:50]]
    levels = np.median([len(np.unique(column)) for column in others.T]) if others.size else 0
    return is_class_like(np.array(body.column(j))) and 2 * len(np.unique(values)) < levels


def _without_the_axis(body: Grid, positions: Floats, columns: Ints, inquiry: Inquiry) -> Grid:
    """Among spectra side by side, the axis may come again at any place."""
    columns = columns[:: len(columns) // 50 + 1]
    again = np.isclose(body.numbers[:, columns], positions[columns]).mean(axis=1) > 0.9
    if not again.any() or again.all():
        return body
    lines = listing([body.line(i) for i in np.flatnonzero(again).tolist()])
    inquiry.note(f"The axis comes again, and is no sample, in {lines}.")
    return body.take(np.flatnonzero(~again))


def _sample_rows(body: Grid, header: list[str], columns: Ints, inquiry: Inquiry) -> Ints:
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
        lines = listing([body.line(i).split()[1] for i in np.flatnonzero(none).tolist()])
        kind = "column" if body.flipped else "row"
        inquiry.note(
            f"{counted(int(none.sum()), kind)} with no measurements: passed over ({lines})."
        )
    return np.flatnonzero(~none)


def _check_numbers(values: Grid, names: tuple[str, ...], inquiry: Inquiry) -> None:
    if np.isinf(values.numbers).any():
        i, j = np.argwhere(np.isinf(values.numbers))[0]
        raise InputError(
            f"{values.place(i, j)} (“{names[j]}”) is infinite. Correct it, or leave it empty."
        )
    if not values.is_text.any():
        return
    i, j = np.argwhere(values.is_text)[0]
    found, count = f"“{values.text(i, j)[:40]}”", int(values.is_text.sum())
    options = {False: "Refuse it", True: "Count it as missing"}
    if not inquiry.decide("text_as_missing", False, options, "Should such text count as missing?"):
        others = f", nor are {counted(count - 1, 'other cell')}" if count > 1 else ""
        raise InputError(
            f"{values.place(i, j)} (“{names[j]}”): {found} is not a number{others}. "
            "Correct the file, or choose to count text as missing."
        )
    inquiry.note(f"Text such as {found} counts as missing, in {counted(count, 'cell')}.")


def _sample_names(annotations: dict[str, Array]) -> tuple[str, ...] | None:
    def fitness(name: str) -> tuple[bool, bool, bool]:
        column, numbers = annotations[name], as_numbers(annotations[name])
        leading = name == next(iter(annotations)) and not words.says(name, words.CLASS)
        numbering = numbers is not None and not (numbers % 1).any()
        named = numbers is None or (numbering and (leading or words.says(name, words.SPECIMEN)))
        varied = len(set(column)) >= len(column) / 6 and not is_class_like(column)
        repeats = words.says(name, words.SPECIMEN + " name") and len(set(column)) > 5
        return named and (varied or repeats), numbers is None, len(set(column)) == len(column)

    best = max(annotations, key=fitness, default=None)
    return tuple(annotations[best].tolist()) if best is not None and fitness(best)[0] else None
