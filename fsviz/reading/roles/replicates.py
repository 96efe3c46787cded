"""Which samples are repeats of one specimen: as the user says, by a column, or by their looks."""

import re
from dataclasses import replace

import numpy as np

from fsviz.data import FEWEST_SPECIMENS, Array, Dataset, Role
from fsviz.reading.choices import NONE, TOGETHER
from fsviz.reading.labels import name_parts, same_partition
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.roles.alike import USUAL, alike_sets
from fsviz.reading.roles.groupings import OR_BATCHES, Grouping, Samples, judged, outermost
from fsviz.reading.roles.specimen_columns import (
    could_name_specimens,
    filled_down,
    joined,
    pairs_of,
    specimen_columns,
)
from fsviz.reading.table import Table

ALIKE = "alike rows"
ABOUT_GROUPS = (
    OR_BATCHES, "numbered_within_classes", "unnamed_replicates", "replicates_together",
    "one_specimen", "groups_too_few",
)  # fmt: skip


def choose_groups(samples: Samples, found: dict[str, Array], log: ReadingLog) -> Grouping | None:
    table, wanted = samples.table, log.choices.groups
    options = specimen_columns(table, {n: c for n, c in found.items() if n != samples.target})
    likely = [name for name, column in options.items() if could_name_specimens(name, column, table)]
    options |= _made_of(options, likely, samples, wanted)
    guess = None if wanted else _by_a_column({n: options[n] for n in likely}, samples, log)
    unnamed = None
    if not guess and (wanted in (None, NONE, ALIKE) or not _repeats(options.get(str(wanted)))):
        unnamed = _by_looks(samples, options)
    if unnamed:
        options[ALIKE] = unnamed.groups
    if guess := guess or unnamed:
        options[guess.name] = guess.groups
    offered = {NONE: "None"} | {
        name: name
        for name, column in options.items()
        if name == wanted
        or (guess and name == guess.name)
        or (_repeats(column) and name not in table.features.names)
    }
    name, doubt = (guess.name, guess.doubt) if guess else (NONE, None)
    name = log.decide("groups", name, offered, doubt)
    if unnamed and name != NONE and not _repeats(options[name]):  # that says nothing against them
        log.warn("groups_never_repeat", column=name)
        name = unnamed.name
    if unnamed and name == NONE:
        log.warn("replicates_ignored", sets=unnamed.count, rows=len(unnamed.groups))
    if name == NONE:
        return None
    chosen = Grouping(name, _each_named(options[name]), doubt=log.guesses["groups"].doubt)
    if chosen.count == len(chosen.groups):
        log.warn("groups_never_repeat", column=name)
        return chosen
    by_looks = name == ALIKE or bool(unnamed and not wanted)
    log.note("replicates_together", count=chosen.count, column=name, by_looks=by_looks)
    if lone := samples.lone_classes(chosen.groups):
        log.note("one_specimen", classes=lone)
    return chosen


def ask_about_maps(
    table: Table, labels: Array | None, grouping: Grouping | None, log: ReadingLog
) -> None:
    """A file of spectra that have no names of their own is a map or a series of one specimen."""
    named = grouping and grouping.name in table.annotations and grouping.name != "position"
    if table.series is None or labels is None or log.choices.groups or named:
        return
    if same_partition(table.series, labels):
        doubt = question("one_file_a_class", open=True)
        log.guesses["groups"] = replace(log.guesses["groups"], doubt=doubt)


def _made_of(
    options: dict[str, Array], likely: list[str], samples: Samples, wanted: str | None
) -> dict[str, Array]:
    """Specimens that no one column names: several together, equal amounts, or every few rows."""
    table, labels = samples.table, samples.labels
    made = pairs_of({name: options[name] for name in table.annotations if name in options})
    if labels is not None and not samples.has_classes:
        made[f"equal {samples.target}"] = labels.astype(str)
    for name in likely if samples.has_classes else ():
        if len(set(both := joined(samples.classes, options[name]))) > len(set(options[name])):
            made[f"{samples.target}{TOGETHER}{name}"] = both
    columns = options | {str(samples.target): samples.classes}
    if len(parts := str(wanted).split(TOGETHER)) > 1 and set(parts) <= set(columns):
        made[str(wanted)] = joined(*(columns[part] for part in parts))
    rows = table.row_numbers
    sizes = [size for size in range(2, USUAL + 1) if FEWEST_SPECIMENS * size <= rows.max()]
    if typed := re.fullmatch(r"every ([1-9]\d{0,5}) rows", str(wanted)):
        sizes.append(int(typed[1]))
    return made | {f"every {size} rows": ((rows - 1) // size + 1).astype(str) for size in sizes}


def _by_a_column(columns: dict[str, Array], samples: Samples, log: ReadingLog) -> Grouping | None:
    found = [each for n, c in columns.items() if (each := judged(n, _each_named(c), samples))]
    best = outermost(found, samples)
    if found and not best:
        log.note("groups_too_few", column=found[0].name, count=found[0].count)
    return best


def _by_looks(samples: Samples, options: dict[str, Array]) -> Grouping | None:
    """The sets of alike rows, under the name of any option that explains them."""
    table = samples.table
    sets = alike_sets(table.values, table.features.axis is not None, samples.labels)
    if sets is None or any(same_partition(sets, each) for each in samples.barred):
        return None
    found = Grouping(ALIKE, np.array([f"set {number + 1}" for number in sets.tolist()]))
    others = [Grouping(n, c) for n, c in options.items() if n not in table.features.names]
    # Sets that are hard to see come out broken, and a little larger groups then mend them.
    for other in sorted(others, key=lambda each: -each.count):
        cut = len(set(zip(sets.tolist(), other.groups.tolist(), strict=True))) - found.count
        fits = found.count / 2.5 <= other.count <= 1.2 * found.count and "" not in other.groups
        if fits and cut <= 0.1 * (len(sets) - found.count) and not samples.mix(other.groups):
            found = other
            break
    usual = round(len(sets) / found.count)
    doubt = question("unnamed_replicates", open=True, sets=found.count, size=usual, by=found.name)
    return replace(found, doubt=doubt)


def _repeats(column: Array | None) -> bool:
    return column is not None and len(set(_each_named(column).tolist())) < len(column)


def _each_named(column: Array) -> Array:
    if "" not in column:
        return column
    return np.array([group or f"(sample {i + 1})" for i, group in enumerate(column)])


def is_made_up(name: str | None) -> bool:
    """Whether groups of this name are numbered by fsviz, and so mean nothing in another file."""
    return bool(re.fullmatch(rf"{ALIKE}|every \d+ rows|equal .*", name or ALIKE))


def in_doubt(grouping: Grouping | None) -> bool:
    return bool(grouping and grouping.doubt and grouping.doubt.code == OR_BATCHES)


def regrouped(data: Dataset, barred: list[str]) -> Dataset:
    """With the specimens guessed again, now that some columns are known to be something else."""
    parts = str(data.groups_name).split(TOGETHER)
    if "groups" in dict(data.source.choices) or not {data.groups_name, parts[-1]} & set(barred):
        return data
    taken = {name: data.column(name) for name in barred}
    columns = {name: filled_down(column) for name, column in data.columns.items()}
    found = {
        name: column
        for name, column in (columns | name_parts(np.array(data.samples))).items()
        if not any(same_partition(column, each) for each in taken.values())
    }
    log = ReadingLog()
    table = Table("", data.values, data.features, data.samples, found, rows=data.rows)
    target, labels = (data.target.name, data.target.values) if data.target else (None, None)
    chosen = choose_groups(Samples(table, target, labels, tuple(taken.values())), found, log)
    notes = [each for each in data.source.notes if each.code not in ABOUT_GROUPS]
    name = chosen.name if chosen else None
    roles: dict[str, Role] = {n: role for n, role in data.roles.items() if n not in (name, *barred)}
    return replace(
        data,
        groups=chosen.groups if chosen else None,
        groups_name=name,
        groups_in_doubt=in_doubt(chosen),
        columns={n: column for n, column in (dict(data.columns) | taken).items() if n != name},
        roles=roles,
        source=replace(data.source, notes=(*notes, *log.source("").notes)),
    )
