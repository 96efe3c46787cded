"""The tables of several files → one."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from fsviz.data import UNIT_SYMBOLS, Features, Floats, InputError, listing
from fsviz.limits import limits
from fsviz.reading.axis import rising
from fsviz.reading.files import stem
from fsviz.reading.layout.mixtures import of_one_kind
from fsviz.reading.log import ReadingLog
from fsviz.reading.table import FILE, FOLDER, Table

COORDINATES = re.compile(r"\(-?[\d.]+\s*[/;,]\s*-?[\d.]+\)")


def stacked(tables: list[Table], log: ReadingLog) -> Table:
    if len(tables) == 1:
        return of_one_kind(tables[0], tables, log)
    features = _common_features(tables, log)
    single = all(len(table.values) == 1 for table in tables)
    shared = Counter(table.name for table in tables)
    stems, parts = Counter(map(stem, shared)), []
    for table in tables:
        name, kept = stem(table.name), table.annotations
        own = table.name.removesuffix(PurePosixPath(table.name).suffix) if stems[name] > 1 else name
        samples = table.samples or tuple(f"{own} {i}" for i in table.row_numbers)
        if single and shared[table.name] == 1:  # whatever its one header cell says
            samples, kept = (name,), kept if len(kept) > 1 else {}
        parts.append(replace(table, samples=samples, annotations=kept))
    values = (_values_at(table, features) for table in tables)
    whole = one_above_another(parts, values, features)
    if not single and not any(map(_names_its_rows, tables)):
        files = np.repeat([table.name for table in tables], [len(t.values) for t in tables])
        whole = replace(whole, series=files)
    return of_one_kind(whole, tables, log)


def _names_its_rows(table: Table) -> bool:
    return bool(table.samples) and not all(map(COORDINATES.search, table.names))


def one_above_another(parts: list[Table], values: Iterable[Floats], features: Features) -> Table:
    """With the file and the folder of each sample, where those tell them apart."""
    sizes = [len(part.values) for part in parts]
    limits().check_table(sum(sizes), len(features), "Together")
    annotations = {
        name: np.concatenate([p.annotations.get(name, np.full(len(p.values), "")) for p in parts])
        for name in dict.fromkeys(name for part in parts for name in part.annotations)
    }
    folders = [str(PurePosixPath(part.name).parent).strip(".") for part in parts]
    files = [stem(part.name) for part in parts]
    if len(set(folders)) > 1:
        annotations[FOLDER] = np.repeat(folders, sizes)
    if len(set(files)) > 1 and len({part.name for part in parts}) < sum(sizes):
        annotations[FILE] = np.repeat(files, sizes)
    samples = tuple(name for part in parts for name in part.names)
    ordinate = Counter(part.ordinate for part in parts).most_common(1)[0][0]
    return replace(
        parts[0],
        values=np.vstack(list(values)),
        features=features,
        samples=samples,
        annotations=annotations,
        ordinate=ordinate,
        rows=None,
        raman=any(p.raman for p in parts),
    )


def _common_features(tables: list[Table], log: ReadingLog) -> Features:
    axes = {table: table.features.axis for table in tables if table.features.axis is not None}
    if not axes:
        return _common_names(tables, log)
    if odd := [table.name for table in tables if table not in axes]:
        raise InputError(
            f"The other files have a spectral axis, but none was found in {listing(odd)}."
        )
    units = {table.features.unit: table.name for table in tables if table.features.unit != "none"}
    if len(units) > 1:
        stated = [f"{name} is in {UNIT_SYMBOLS[unit]}" for unit, name in units.items()]
        raise InputError(f"The files' axes differ in unit: {listing(stated)}.")
    shapes = Counter(axis.tobytes() for axis in axes.values())
    usual = max(axes, key=lambda table: shapes[axes[table].tobytes()])
    features = replace(usual.features, unit=next(iter(units), "none"))
    if len(shapes) == 1:
        return features
    starts, ends = max(axes, key=lambda t: axes[t].min()), min(axes, key=lambda t: axes[t].max())
    low, high = axes[starts].min(), axes[ends].max()
    slack = np.ptp(axes[usual]) * 1e-7  # the same axis, written with fewer digits
    inside = np.flatnonzero((axes[usual] >= low - slack) & (axes[usual] <= high + slack))
    if len(inside) < 2:
        raise InputError(
            f"{ends.name} ends at {high:g} and {starts.name} starts at {low:g}: the files "
            "share no range."
        )
    record = log.warn if len(inside) < len(features) * 0.8 else log.note
    narrowest = list(dict.fromkeys([starts.name, ends.name]))
    record("axes_differ", onto=usual.name, low=low, high=high, set_by=narrowest)
    return features.take(inside)


def _common_names(tables: list[Table], log: ReadingLog) -> Features:
    counts = Counter(name for table in tables for name in table.features.names)
    shared = tuple(name for name in tables[0].features.names if counts[name] == len(tables))
    if len(shared) < len(counts) / 2:
        files = listing([table.name for table in tables])
        raise InputError(
            f"{files} share only {len(shared)} of {len(counts)} features. If one of them holds "
            "the classes, its ids must match the samples' names."
        )
    if odd := [name for name, count in counts.items() if count < len(tables)]:
        log.warn("features_not_shared", names=odd)
    return Features(shared)


def _values_at(table: Table, features: Features) -> Floats:
    own = table.features.axis
    if own is None or features.axis is None:
        place = {name: j for j, name in enumerate(table.features.names)}
        return table.values[:, [place[name] for name in features.names]]
    if np.array_equal(own, features.axis):
        return table.values
    order = rising(own)
    return np.array([np.interp(features.axis, own[order], row[order]) for row in table.values])
