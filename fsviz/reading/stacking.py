"""The tables of several files → one."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from fsviz.data import UNIT_SYMBOLS, Features, Floats, InputError, listing
from fsviz.limits import limits
from fsviz.reading.choices import Inquiry
from fsviz.reading.ordinate import ordinate_of_shape
from fsviz.reading.table import Table

FILE, FOLDER = "file name", "folder"


def stacked(tables: list[Table], inquiry: Inquiry) -> Table:
    if len(tables) == 1:
        return tables[0]
    features = _common_features(tables, inquiry)
    limits().check_table(sum(len(table.values) for table in tables), len(features), "Together")
    single = all(len(table.values) == 1 for table in tables)
    shared = Counter(table.name for table in tables)
    parts = [_with_origin(table, single and shared[table.name] == 1) for table in tables]
    names = dict.fromkeys(name for part in parts for name in part.annotations)
    annotations = {
        name: np.concatenate([p.annotations.get(name, np.full(len(p.values), "")) for p in parts])
        for name in names
    }
    _check_ordinates(tables, features, inquiry)
    return Table(
        tables[0].name,
        np.vstack([_values_at(table, features) for table in tables]),
        features,
        tuple(name for part in parts for name in part.samples or ()),
        {n: c for n, c in annotations.items() if n not in (FILE, FOLDER) or len(set(c)) > 1},
        tables[0].declared_class,
        Counter(table.ordinate for table in tables).most_common(1)[0][0],
    )


def stem(name: str) -> str:
    """OPUS numbers the repeats of a sample in the suffix, which then belongs to the name."""
    path = PurePosixPath(name)
    return path.name if path.suffix[1:].isdecimal() else path.stem


def _with_origin(table: Table, single: bool) -> Table:
    count, name = len(table.values), stem(table.name)
    folder = {FOLDER: np.full(count, str(PurePosixPath(table.name).parent).strip("."))}
    if single:  # whatever its one header cell says, the file's name is the sample's
        kept = table.annotations if len(table.annotations) > 1 else {}
        return replace(table, samples=(name,), annotations=kept | folder)
    samples = table.samples or tuple(f"{name} {i + 1}" for i in range(count))
    return replace(
        table,
        samples=samples,
        annotations=table.annotations | folder | {FILE: np.full(count, name)},
    )


def _common_features(tables: list[Table], inquiry: Inquiry) -> Features:
    axes = {table: table.features.axis for table in tables if table.features.axis is not None}
    if not axes:
        return _common_names(tables, inquiry)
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
    say = inquiry.warn if len(inside) < len(features) * 0.8 else inquiry.note
    narrowest = listing(list(dict.fromkeys([starts.name, ends.name])))
    say(
        f"The files' axes differ. All were interpolated onto that of {usual.name}, over the "
        f"common range from {low:g} to {high:g} (set by {narrowest})."
    )
    return features.take(inside)


def _common_names(tables: list[Table], inquiry: Inquiry) -> Features:
    counts = Counter(name for table in tables for name in table.features.names)
    shared = tuple(name for name in tables[0].features.names if counts[name] == len(tables))
    if len(shared) < len(counts) / 2:
        files = listing([table.name for table in tables])
        raise InputError(
            f"{files} share only {len(shared)} of {len(counts)} features. If one of them holds "
            "the classes, its ids must match the samples' names."
        )
    if odd := [name for name, count in counts.items() if count < len(tables)]:
        inquiry.warn(f"Features that not every file has were left out: {listing(odd)}.")
    return Features(shared)


def _values_at(table: Table, features: Features) -> Floats:
    own = table.features.axis
    if own is None or features.axis is None:
        place = {name: j for j, name in enumerate(table.features.names)}
        return table.values[:, [place[name] for name in features.names]]
    if np.array_equal(own, features.axis):
        return table.values
    order = np.argsort(own)
    return np.array([np.interp(features.axis, own[order], row[order]) for row in table.values])


def _check_ordinates(tables: list[Table], features: Features, inquiry: Inquiry) -> None:
    unit = "cm-1" if features.unit == "none" else features.unit
    firsts = [table.values[0] for table in tables]
    levels = np.array([np.median(y[~np.isnan(y)]) if np.isfinite(y).any() else 0 for y in firsts])
    found: list[str] = [
        ordinate_of_shape(y, unit) if table.ordinate == "unknown" else table.ordinate
        for table, y in zip(tables, firsts, strict=True)
    ]
    # One spectrum's shape is weak evidence, so a guess counts only for a file that stands apart.
    kinds: dict[str, list[int]] = {}
    for kind in dict.fromkeys(found):
        if kind not in ("absorbance", "transmittance", "reflectance"):
            continue
        own = np.array(found) == kind
        high = own & (levels > 5) & (kind != "absorbance")
        gap = high.any() and levels[high].min() > 5 * levels[own & ~high].max(initial=0)
        for label, members in (
            {kind: own & ~high, f"percent {kind}": high} if gap else {kind: own}
        ).items():
            if members.any():
                kinds[label] = np.flatnonzero(members).tolist()
    usual = max(kinds.values(), key=len, default=[])
    kinds = {
        kind: members
        for kind, members in kinds.items()
        if members is usual
        or _stand_apart([tables[i] for i in members], [tables[i] for i in usual], features)
    }
    if len(kinds) > 1:
        mixed = "; ".join(
            f"{kind} in {listing([tables[i].name for i in members], 3)}"
            for kind, members in kinds.items()
        )
        inquiry.warn(f"The files seem to mix kinds of values, which cannot be compared: {mixed}.")


def _stand_apart(some: list[Table], others: list[Table], features: Features) -> bool:
    """Whether they say that they differ, are on another scale, or dip where the others rise."""
    if all(any(table.ordinate != "unknown" for table in side) for side in (some, others)):
        return True
    a, b = (
        np.nan_to_num([_values_at(table, features)[0] for table in side[:50]]).mean(axis=0)
        for side in (some, others)
    )
    low, high = sorted([np.abs(a).max(), np.abs(b).max()])
    return bool(
        high > 10 * low or (a - a.mean()) @ (b - b.mean()) < -0.5 * len(a) * a.std() * b.std()
    )
