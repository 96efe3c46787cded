"""What is read but not studied: samples without a label, quality controls, and leaked outcomes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from fsviz.data import FEWEST_SPECIMENS, Array, Dataset, InputError, Ints, Mask
from fsviz.reading import words
from fsviz.reading.choices import TOGETHER, Guess
from fsviz.reading.labels import as_numbers, same_partition
from fsviz.reading.log import ReadingLog
from fsviz.reading.table import Table

CHECKS = "qc qcs blank blanks pool pooled"
BESIDE_CHECKS = "sample samples mix process solvent extraction procedural reagent method"
EDGE = 3  # features at each end that could be the outcome again


def without_excluded(table: Table, log: ReadingLog) -> Table:
    """Features and samples. Other columns go once they have shown which rows are replicates."""
    columns = [*table.features.names, *table.annotations]
    excluded: tuple[str, ...] = log.decide("exclude", (), [*columns, *(table.samples or ())])
    if dropped := [name for name in excluded if name in columns]:
        log.note("columns_excluded", columns=dropped)
    if samples := [name for name in excluded if name not in columns]:
        log.note("excluded", names=samples)
    table = table.keep(np.flatnonzero(~np.isin(table.features.names, excluded)))
    if samples and table.samples:
        return table.take(np.flatnonzero(~np.isin(table.samples, excluded)))
    return table


def without_columns(data: Dataset, excluded: Mapping[str, Array], rows: Mask) -> Dataset:
    """With no trace of these columns, whose cells are those of `rows`.

    Samples and specimens that they named get numbers.
    """
    if not excluded:
        return data
    names = np.array(data.samples, object)
    was_id = any(np.array_equal(cells, names[rows]) for cells in excluded.values())
    numbers = np.where(rows, data.row_numbers.astype(str), names) if was_id else names
    groups = data.groups
    if groups is not None and (
        was_id or excluded.keys() & set(str(data.groups_name).split(TOGETHER))
    ):
        groups = (pd.factorize(groups)[0] + 1).astype(str)
    columns = {name: cells for name, cells in data.columns.items() if name not in excluded}
    roles = {name: role for name, role in data.roles.items() if name not in excluded}
    return replace(
        data, samples=tuple(numbers.tolist()), groups=groups, columns=columns, roles=roles
    )


def studied_rows(table: Table, name: str, labels: Array, log: ReadingLog) -> Ints:
    quantity = labels.dtype.kind == "f"
    kept = ~np.isnan(labels) if quantity else labels != ""
    if not kept.any():
        raise InputError(f"“{name}” is empty for every sample.")
    if not kept.all():
        log.note("unlabelled", column=name, samples=np.array(table.names)[~kept])
    if quantity:
        if any(log.choices.leave_out or ()):
            log.warn("no_classes_to_leave_out", column=name)
        return np.flatnonzero(kept)
    classes = sorted(set(labels[kept].tolist()))
    checks = tuple(filter(is_quality_control, classes))
    left_out = log.decide("leave_out", checks if len(classes) - len(checks) > 1 else (), classes)
    if left_out:
        code = "quality_controls" if log.choices.leave_out is None else "classes_left_out"
        log.note(code, classes=left_out, count=np.isin(labels, left_out).sum())
    kept &= ~np.isin(labels, left_out)
    if not kept.any():
        raise InputError("Every class is left out.")
    names, counts = np.unique(labels[kept], return_counts=True)
    if 1 in counts and counts.max() > 1:
        log.warn("lone_samples", classes=names[counts == 1])
    return np.flatnonzero(kept)


def is_quality_control(label: str) -> bool:
    said = [word for word in words.words_in(label) if word not in BESIDE_CHECKS.split()]
    return said == ["quality", "control"] or (bool(said) and set(said) <= set(CHECKS.split()))


def pools_among(table: Table, studied: Ints) -> Dataset | None:
    """The QC pools: rows that are not studied, and that some column calls so."""
    described = zip(
        table.names, *(cells.tolist() for cells in table.annotations.values()), strict=True
    )
    pooled = [
        any(is_quality_control(cell) for cell in cells)
        and not any(words.says(cell, "blank blanks") for cell in cells)
        for cells in described
    ]
    rows = np.setdiff1d(np.flatnonzero(pooled), studied)
    if not rows.size:
        return None
    pools = table.take(rows)
    return Dataset(pools.values, pools.features, pools.names, columns=pools.annotations)


def echoes_of(table: Table, name: str, labels: Array, log: ReadingLog) -> list[str]:
    """Features that are the target again: as a code, in another unit, or as what defined it."""
    if table.features.axis is not None:
        return []
    names = table.features.names
    numeric = [
        heading for heading, cells in table.annotations.items() if as_numbers(cells) is not None
    ]
    echoes = [heading for heading in (*numeric, *names) if named_after(heading, name)]
    # In a table of a few levels, a real marker can follow the classes exactly.
    graded = np.median([len(np.unique(column)) for column in table.values.T[:50]]) > len(labels) / 2
    for j in sorted({*range(len(names))[:EDGE], *range(len(names))[-EDGE:]}):
        called = words.says(names[j], f"{words.CLASS} code {name.casefold()}")
        if (called or (graded and not log.choices.keep_outside)) and _recodes(
            table.values[:, j], labels
        ):
            echoes.append(names[j])
    echoes = [echo for echo in dict.fromkeys(echoes) if echo != name][:5]
    if echoes:
        earlier = log.guesses.pop("include", Guess("include", (), {}))
        wanted: tuple[str, ...] = log.decide(
            "include", (), [*earlier.options, *echoes], earlier.doubt
        )
        echoes = [echo for echo in echoes if echo not in wanted]
    if echoes:
        log.note("gives_target_away", names=echoes, target=name)
    return echoes


def named_after(name: str, target: str) -> bool:
    """As “Weight loss per day” is after “Weight loss”."""
    return len(target) > 3 and name.casefold().startswith(f"{target.casefold()} ")


def _recodes(values: Array, labels: Array) -> bool:
    if len(values) < FEWEST_SPECIMENS or np.isnan(values).any() or np.ptp(values) == 0:
        return False
    if labels.dtype.kind != "f":
        return same_partition(values, labels)
    return bool(np.ptp(labels) > 0 and abs(np.corrcoef(values, labels)[0, 1]) > 0.9999)
