"""Which rows are one specimen. This is the one place that decides it."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from fsviz.data import Array, Dataset, Role, listing
from fsviz.reading.choices import NONE, TOGETHER
from fsviz.reading.labels import is_amount, name_parts, same_partition
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.roles.alike import alike_sets
from fsviz.reading.roles.divisions import (
    every_few_rows,
    filled_down,
    joined,
    pairs_of,
    written_divisions,
)
from fsviz.reading.roles.groupings import (
    ALONE,
    OR_BATCHES,
    SMALL,
    Grouping,
    Samples,
    closer_than_the_next_number,
    judged,
    outermost,
)
from fsviz.reading.table import Table

ALIKE, EQUAL = "alike rows", "equal "
ABOUT_GROUPS = (
    OR_BATCHES,
    "numbered_within_classes",
    "unnamed_replicates",
    "replicates_together",
    "one_specimen",
    "groups_too_few",
)


def choose_groups(
    samples: Samples, found: dict[str, Array], log: ReadingLog, barred: Collection[str] = ()
) -> Grouping | None:
    """`barred` are columns that are known to be something else."""
    table, wanted = samples.table, log.choices.groups
    written = written_divisions(table, {n: c for n, c in found.items() if n != samples.target})
    options = written | _made_of(written, samples, wanted)
    taken = [written[name] for name in barred if name in written]

    def is_free(groups: Array) -> bool:
        return not any(same_partition(groups, other) for other in taken)

    named = None
    if wanted in (None, ALIKE):
        free = {n: c for n, c in written.items() if n not in table.features.names and is_free(c)}
        named = _by_a_column(free, samples, log)
    elif wanted in options:
        named = Grouping(wanted, _each_named(options[wanted]))
    alike = _by_looks(samples, named, options)
    if not (named or alike):
        alike = _by_equal_amounts(samples, options)
    alike = alike if alike and is_free(alike.groups) else None
    guess = alike or named
    options |= {grouping.name: grouping.groups for grouping in (named, alike) if grouping}
    if guess and (alike or wanted == ALIKE):
        options[ALIKE] = guess.groups
    offered = {NONE: "Each row is a specimen of its own"} | {
        name: _described(name, _each_named(groups), table)
        for name, groups in options.items()
        if name == wanted or (_repeats(groups) and name not in table.features.names)
        if name != ALIKE or ALIKE in (wanted, guess and guess.name)
    }
    offered = _without_twins(offered, (wanted, guess.name if guess else None))
    name = log.decide(
        "groups", guess.name if guess else NONE, offered, guess.doubt if guess else None
    )
    if name != NONE and not _repeats(options[name]):
        log.warn("groups_never_repeat", column=name)
        name = alike.name if alike else name  # that says nothing against them
    elif alike and name not in (ALIKE, alike.name):
        log.warn("replicates_ignored", sets=alike.count, rows=len(alike.groups))
    if name == NONE:
        return None
    chosen = Grouping(name, _each_named(options[name]), doubt=log.guesses["groups"].doubt)
    if _repeats(chosen.groups):
        by_looks = name == ALIKE or bool(alike and not wanted)
        log.note("replicates_together", count=chosen.count, column=name, by_looks=by_looks)
        if lone := samples.lone_classes(chosen.groups):
            log.note("one_specimen", classes=lone)
    return chosen


def _made_of(written: dict[str, Array], samples: Samples, wanted: str | None) -> dict[str, Array]:
    """Specimens that no one column names: several together, equal amounts, or every few rows."""
    table, labels = samples.table, samples.labels
    columns = {name: written[name] for name in table.annotations if name in written}
    amounts = {name: columns.pop(name) for name in list(columns) if is_amount(columns[name])}
    if labels is not None and not samples.has_classes:
        amounts = {str(samples.target): labels.astype(str)} | amounts
    made = pairs_of(columns) | {f"{EQUAL}{name}": cells for name, cells in amounts.items()}
    for name, column in written.items() if samples.has_classes else ():
        both = joined(samples.classes, column)
        if name in columns and 2 < len(set(column)) < len(set(both)) <= len(both) / 2:
            made[f"{samples.target}{TOGETHER}{name}"] = both
    columns = written | {str(samples.target): samples.classes}
    parts = str(wanted).split(TOGETHER)
    if len(parts) > 1 and set(parts) <= set(columns):
        made[str(wanted)] = joined(*(columns[part] for part in parts))
    return made | every_few_rows(table, wanted)


def _by_a_column(columns: dict[str, Array], samples: Samples, log: ReadingLog) -> Grouping | None:
    found = [
        grouping for n, c in columns.items() if (grouping := judged(n, _each_named(c), samples))
    ]
    best = outermost(found, samples)
    if found and not best:
        log.note("groups_too_few", column=found[0].name, count=found[0].count)
    return best


def _by_looks(
    samples: Samples, named: Grouping | None, options: dict[str, Array]
) -> Grouping | None:
    """Sets of alike rows, or of alike groups; under the name of any option that explains them."""
    table, values = samples.table, samples.table.values
    unit = pd.factorize(named.groups)[0] if named else np.arange(len(values))
    if named:
        values = pd.DataFrame(values).groupby(unit).mean().to_numpy()
    classes = samples.classes[np.unique(unit, return_index=True)[1]]
    sets = alike_sets(values, table.features.axis is not None, classes)
    if sets is None:
        return None
    sets = pd.factorize(sets[unit])[0]
    found = Grouping(ALIKE, np.array([f"set {number + 1}" for number in sets.tolist()]))
    others = [
        Grouping(n, c)
        for n, c in options.items()
        if f"{EQUAL}{n}" not in options and n not in table.features.names
    ]
    # Sets that are hard to see come out broken, and a little larger groups then mend them.
    for other in sorted(others, key=lambda grouping: -grouping.count):
        cut = len(set(zip(sets.tolist(), other.groups.tolist(), strict=True))) - found.count
        fits = found.count / 2.5 <= other.count <= 1.2 * found.count and "" not in other.groups
        fits &= not other.name.startswith(EQUAL) or other.count >= found.count  # amounts tie
        if fits and cut <= 0.1 * (len(sets) - found.count) and not samples.mix(other.groups):
            found = other
            break
    return _asked(found, table) if samples.allow_a_study(found) else None


def _by_equal_amounts(samples: Samples, options: dict[str, Array]) -> Grouping | None:
    """The scans of one specimen share its weight and its reference value, and equally often."""
    for name in (name for name in options if name.startswith(EQUAL)):
        found = Grouping(name, _each_named(options[name]))
        small = found.is_even and np.median(found.sizes) <= SMALL
        possible = small and samples.allow_a_study(found) and not samples.mix(found.groups)
        if possible and closer_than_the_next_number(found, samples):
            return _asked(found, samples.table)
    return None


def _asked(found: Grouping, table: Table) -> Grouping:
    usual, example = round(len(found.groups) / found.count), _example(found.groups, table)
    doubt = question(
        "unnamed_replicates", sets=found.count, size=usual, by=found.name, rows=example
    )
    return replace(found, doubt=doubt)


def _example(groups: Array, table: Table) -> list[int]:
    """The numbers of the rows of the first group that has several."""
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return list(table.row_numbers[codes == codes[(sizes[codes] > 1).argmax()]].tolist())


def _without_twins(offered: dict[str, str], needed: tuple[str | None, ...]) -> dict[str, str]:
    """Several cuts of the names can give the same specimens, and one entry will do for them."""
    kept = {text: name for name, text in reversed(offered.items())}
    kept |= {text: name for name, text in offered.items() if name in needed}
    return {name: text for name, text in offered.items() if name == kept[text] or name in needed}


def _described(name: str, groups: Array, table: Table) -> str:
    rows = _example(groups, table)
    numbers = listing(list(map(str, rows)), 4)
    place = dict(zip(table.row_numbers.tolist(), range(len(groups)), strict=True))
    if name.startswith("name") and name not in table.annotations and len(rows) > 1:
        first, *others = dict.fromkeys(table.names[place[row]] for row in rows)
        example = f"{first[:30]} and {others[0][:30]}" if others else f"all rows of {first[:30]}"
        return f"By name, {len(set(groups))} specimens: {example}"
    if is_made_up(name):
        return f"{name[0].upper()}{name[1:]}: rows {numbers}"
    example = groups[place[rows[0]]][:24]
    return f"{name.rstrip(':')}: {example} has row{'s' * (len(rows) > 1)} {numbers}"


def ask_about_maps(
    table: Table, labels: Array | None, grouping: Grouping | None, log: ReadingLog
) -> None:
    """A file of spectra that have no names of their own is a map or a series of one specimen."""
    named = grouping and grouping.name in table.annotations and grouping.name != "position"
    if table.series is None or labels is None or log.choices.groups or named:
        return
    if same_partition(table.series, labels):
        log.guesses["groups"] = replace(log.guesses["groups"], doubt=question("one_file_a_class"))


def _repeats(column: Array) -> bool:
    return len(set(_each_named(column).tolist())) < len(column)


def _each_named(column: Array) -> Array:
    if "" not in column:
        return column
    return np.array([group or f"{ALONE}{i + 1})" for i, group in enumerate(column)])


def is_made_up(name: str | None) -> bool:
    """Whether groups of this name are numbered by fsviz, and so mean nothing in another file."""
    return bool(re.fullmatch(rf"{ALIKE}|every \d+ rows|equal .*", name or ALIKE))


def in_doubt(grouping: Grouping | None) -> bool:
    return bool(grouping and grouping.doubt and grouping.doubt.code == OR_BATCHES)


def regrouped(data: Dataset, barred: list[str]) -> Dataset:
    """Chosen again, if a setting calls the column that was guessed a batch or the like."""
    parts = str(data.groups_name).split(TOGETHER)
    if "groups" in dict(data.source.choices) or not {data.groups_name, parts[-1]} & set(barred):
        return data
    columns = dict(data.columns) | {name: data.column(name) for name in barred}
    found = {n: filled_down(c) for n, c in columns.items()} | name_parts(np.array(data.samples))
    table = Table("", data.values, data.features, data.samples, found, rows=data.rows)
    samples, log = Samples(table, data.labels.name, data.labels.values), ReadingLog()
    chosen = choose_groups(samples, found, log, barred)
    notes = [fact for fact in data.source.notes if fact.code not in ABOUT_GROUPS]
    name = chosen.name if chosen else None
    roles: dict[str, Role] = {n: role for n, role in data.roles.items() if n not in (name, *barred)}
    return replace(
        data,
        groups=chosen.groups if chosen else None,
        groups_name=name,
        groups_in_doubt=in_doubt(chosen),
        columns={n: column for n, column in columns.items() if n != name},
        roles=roles,
        source=replace(data.source, notes=(*notes, *log.source("").notes)),
    )
