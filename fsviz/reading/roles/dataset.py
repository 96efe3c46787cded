"""A table → a Dataset: its target, its replicates, and the role of every other column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fsviz.data import Array, Dataset, InputError, Role, listing
from fsviz.reading import axis
from fsviz.reading.as_read import AsRead
from fsviz.reading.choices import TOGETHER, roles_in
from fsviz.reading.labels import as_numbers, as_text, same_partition
from fsviz.reading.layout.measured import like_the_features, marked_features
from fsviz.reading.layout.technique import kind_of_data
from fsviz.reading.log import ReadingLog
from fsviz.reading.roles.candidates import candidates
from fsviz.reading.roles.divisions import filled_down
from fsviz.reading.roles.groupings import Grouping, Samples, has_an_ids_header
from fsviz.reading.roles.identifiers import is_identifier
from fsviz.reading.roles.left_out import (
    echoes_of,
    pools_among,
    studied_rows,
    without_columns,
    without_excluded,
)
from fsviz.reading.roles.properties import choose_properties, with_targets_apart
from fsviz.reading.roles.replicates import ask_about_maps, choose_groups, in_doubt
from fsviz.reading.roles.target import choose_target, typed_target
from fsviz.reading.table import FILE, FOLDER, Table
from fsviz.target import Target

BESIDE = ("batch", "covariate", "nothing")  # the roles that planning sees to


def dataset_from(table: Table, log: ReadingLog) -> Dataset:
    log.choices = with_targets_apart(log.choices, [*table.annotations, *table.features.names])
    table = without_excluded(_with_given_roles(_labels_written_once(table), log), log)
    log.shown, barred = (
        AsRead.of_table(table).in_order_of(log.shown),
        log.choices.with_role(*BESIDE),
    )
    found = candidates(table, log.choices)
    excluded = [name for name in log.choices.exclude or () if name != log.choices.target]
    offered = {name: column for name, column in found.items() if name not in excluded}
    name, labels = choose_target(table, offered, Samples(table).distances, log), None
    found = {n: column if n == name else filled_down(column) for n, column in found.items()}
    echoes: list[str] = []
    whole, rows = table, np.arange(len(table.values))
    if name is not None:
        labels = typed_target(name, found[name], table.names, log)
        by_number = any(np.array_equal(found.get(gone, ()), table.names) for gone in excluded)
        rows = studied_rows(replace(table, samples=None) if by_number else table, name, labels, log)
        table, labels = table.take(rows), labels[rows]
        found = {title: column[rows] for title, column in found.items()}
        echoes = echoes_of(table, name, labels, log)
    numbers = {n: c for n, c in offered.items() if n in (*table.annotations, *table.features.names)}
    properties = choose_properties(name, labels, _not_ids(numbers, table), log)
    table = _set_aside(table, [name, *echoes, *properties])
    samples = Samples(table, name, labels)
    grouping = choose_groups(samples, found, log, barred)
    groups_name = grouping.name if grouping else None
    table = _set_aside(table, [groups_name, *str(groups_name).split(TOGETHER)])
    columns = {n: found[n] for n in table.annotations if n not in (name, groups_name)}
    roles: dict[str, Role] = {n: "name" for n in columns if _says_nothing(n, samples, grouping)}
    aside = [
        n for n, c in columns.items() if n not in (*echoes, *barred) and as_numbers(c) is not None
    ]
    if aside:
        log.note("numbers_set_aside", names=aside)
    table = _in_axis_order(_without_empty(table, log), log)
    features, ordinate, technique = kind_of_data(table, log)
    if technique == "raman":
        ask_about_maps(table, labels, grouping, log)
    data = Dataset(
        table.values,
        features,
        table.names,
        None if name is None else Target.of(name, labels),
        grouping.groups if grouping else None,
        groups_name,
        ordinate,
        technique=technique,
        columns=columns,
        rows=table.rows,
        groups_in_doubt=in_doubt(grouping),
        roles=roles | dict.fromkeys(echoes, "alias"),
        pools=pools_among(whole, rows) if technique == "peaks" else None,
    )
    gone = {heading: cells for heading, cells in table.annotations.items() if heading in excluded}
    return without_columns(data, gone, np.ones(len(data.samples), bool))


def _not_ids(columns: dict[str, Array], table: Table) -> dict[str, Array]:
    names = set(table.samples or ())
    return {name: cells for name, cells in columns.items() if not (names and names <= set(cells))}


def _labels_written_once(table: Table) -> Table:
    """A specimen and its class may stand on the first of its rows alone."""
    filled = {name: filled_down(cells) for name, cells in table.annotations.items()}
    sparse = {n: cells for n, cells in table.annotations.items() if filled[n] is not cells}
    patterns = Counter((cells == "").tobytes() for cells in sparse.values())
    shared = {n: filled[n] for n, cells in sparse.items() if patterns[(cells == "").tobytes()] > 1}
    names = next((filled[n] for n, cells in sparse.items() if tuple(cells) == table.samples), None)
    samples = table.samples if names is None else tuple(names.tolist())
    return replace(table, samples=samples, annotations=table.annotations | shared)


def _with_given_roles(table: Table, log: ReadingLog) -> Table:
    """Any feature that the user gave another role describes the samples."""
    choices, features = log.choices, table.features.names
    if choices.features and not log.shown:  # it did not come from a grid
        inside = marked_features(features, log)
        others = np.array(features)[~like_the_features(features, inside)].tolist()
        table = _set_aside(table, others)
        table = table.keep(
            np.flatnonzero(np.isin(table.features.names, np.array(features)[inside]))
        )
    if not choices.roles:
        return table
    known = [*table.annotations, *(name for name in roles_in(choices.roles) if name in features)]
    for name in roles_in(choices.roles).keys() - set(known):
        log.impossible = "roles"
        there = listing([f"“{heading}”" for heading in (*table.annotations, *features[:3])], 12)
        raise InputError(f"Roles: there is no column “{name}”. There is {there}.")
    table = _set_aside(table, choices.with_role("name", *BESIDE))
    for name in choices.with_role("name"):
        return replace(table, samples=tuple(table.annotations[name].tolist()))
    named_by = (table.annotations[name] for name in choices.with_role(*BESIDE))
    misnamed = any(tuple(cells) == table.samples for cells in named_by)
    return replace(table, samples=None) if misnamed else table


def _set_aside(table: Table, names: Sequence[str | None]) -> Table:
    """Features that turn out to describe the samples become annotations."""
    moved = {
        name: as_text(table.values[:, table.features.names.index(name)])
        for name in names
        if name and name in table.features.names and name not in table.annotations
    }
    if not moved:
        return table
    if len(moved) == len(table.features):
        raise InputError(f"{table.name} has no features left.")
    table = table.keep(np.flatnonzero([name not in moved for name in table.features.names]))
    return replace(table, annotations=table.annotations | moved)


def _says_nothing(name: str, samples: Samples, grouping: Grouping | None) -> bool:
    """Files and folders of many samples each may be batches, unless they are the classes."""
    table = samples.table
    column: Array | None = table.annotations.get(name)
    if column is None or (grouping and name == grouping.name.split(TOGETHER)[-1]):
        return True
    if grouping and as_numbers(column) is None and same_partition(column, grouping.groups):
        return True
    if name in (FILE, FOLDER) and same_partition(column, samples.classes):
        return True
    found = Grouping(name, column)
    many = found.count > len(column) / 6 and has_an_ids_header(found, samples)
    return many or is_identifier(name, column, table, samples.distances)


def _without_empty(table: Table, log: ReadingLog) -> Table:
    missing = np.isnan(table.values).sum(axis=0)
    empty = missing == len(table.values)
    if empty.all():
        raise InputError(f"{table.name} has no features left.")
    if empty.any():
        log.note("empty_features", names=np.array(table.features.names)[empty])
        table, missing = table.keep(np.flatnonzero(~empty)), missing[~empty]
    if count := missing.sum():
        record = log.warn if count > table.values.size / 5 else log.note
        worst = table.features.names[missing.argmax()]
        record("missing_cells", count=count, of=table.values.size, worst=worst, there=missing.max())
    return table


def _in_axis_order(table: Table, log: ReadingLog) -> Table:
    positions = table.features.axis
    if positions is None:
        return table
    if axis.overlaps(positions):
        log.note("detectors_overlap")
        return table
    if repeats := len(positions) - len(np.unique(positions)):
        log.note("positions_repeat", count=repeats)
    steps = np.diff(positions)
    if (steps >= 0).all() or (steps <= 0).all():
        return table
    log.note("axis_sorted")
    return table.keep(np.argsort(positions, kind="stable"))
