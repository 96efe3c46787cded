"""What a model expects, and spectra put on its axis and in its kind of values, each on its own."""

from dataclasses import dataclass

import numpy as np

from fsviz.data import Features, Floats, InputError, Ints, Mask, Ordinate, Unit, cut_edges, listing
from fsviz.reading.axis import in_unit, rising
from fsviz.reading.labels import as_numbers, key
from fsviz.reading.ordinate import RATIOS, converted, mismatch, ordinate_of_shape, ratio_scale
from fsviz.reading.table import Table

WIDEST = 10  # points that a straight line may stand in for
FEWEST_POINTS = 20  # fewer are readings at picked places, whose neighbours are far away
MOST_OPAQUE = 0.1  # of a spectrum's points, at which transmittance is 0 or less


@dataclass(frozen=True, eq=False)
class Expected:
    """What a model knows of its input, so that none of it is guessed."""

    features: Features  # as measured, before preprocessing
    ordinate: Ordinate
    needed: Mask  # the features without which it cannot predict
    target: str
    classes: tuple[str, ...] = ()
    specimens: str | None = None  # the column that named them in training
    mean: Floats | None = None  # of the training rows; it tells percent from fractions

    def places(self, positions: Floats, unit: Unit) -> tuple[Floats, Ints]:
        """Where each feature lies among these positions in rising order, and that order.

        3.5 is halfway from the fourth to the fifth, and NaN is not covered.
        """
        wanted = np.asarray(self.features.axis)
        step = float(np.median(np.abs(np.diff(wanted)))) if len(wanted) > 1 else 1
        for own in (positions, in_unit(positions, unit, self.features.unit)):
            order = rising(own)
            x = own[order]
            place = np.interp(wanted, x, np.arange(len(x)))
            same = np.abs(x[place.round().astype(int)] - wanted) <= 0.01 * step
            if same[self.needed].all():  # whatever unit either was taken to be in
                break
        left = np.minimum(place.astype(int), max(0, len(x) - 2))
        reach = max(WIDEST * step, np.ptp(wanted) / 25)
        between = (wanted > x[0]) & (wanted < x[-1]) & (np.diff(x, append=np.inf)[left] <= reach)
        # Points that were picked from the axis say nothing of those between them.
        picked = same[self.needed].all() and same.sum() == len(x)
        between &= ~np.isin(x[left], cut_edges(x)) & (not picked)
        return np.where(same, place.round(), np.where(between, place, np.nan)), order


def aligned(table: Table, expected: Expected) -> tuple[Floats, Mask, bool]:
    """The values, which features were measured, and whether needed ones were interpolated."""
    own, features = table.features, expected.features
    same_axis = own.axis is not None and np.array_equal(own.axis, np.asarray(features.axis))
    if same_axis or (own.names == features.names and own.unit in ("none", features.unit)):
        return table.values, np.ones(len(features), bool), False
    if own.axis is None or features.axis is None:
        return *_by_name(table, expected), False
    place, order = expected.places(own.axis, own.unit)
    lacking = expected.needed & np.isnan(place)
    if lacking.any():
        advice = " If they are in another unit, state it (--unit)." if own.unit == "none" else ""
        raise InputError(
            f"{table.name} has {own.describe()}, which do not cover the "
            f"{features.take(np.flatnonzero(lacking)).describe()} among those that the model "
            f"needs.{advice}"
        )
    left, share = np.divmod(np.nan_to_num(place), 1)
    values = table.values[:, order[left.astype(int)]]
    between = np.flatnonzero(share)
    with np.errstate(invalid="ignore"):
        rise = table.values[:, order[left[between].astype(int) + 1]] - values[:, between]
        values[:, between] += share[between] * rise
    values[:, np.isnan(place)] = np.nan
    return values, ~np.isnan(place), bool(share[expected.needed].any())


def _by_name(table: Table, expected: Expected) -> tuple[Floats, Mask]:
    columns = {key(name): as_numbers(cells) for name, cells in table.annotations.items()}
    columns |= dict(zip(map(key, table.features.names), table.values.T, strict=True))
    exact = dict(zip(table.features.names, table.values.T, strict=True))
    found = [exact.get(name, columns.get(key(name))) for name in expected.features.names]
    measured = np.array([column is not None for column in found])
    lacking = expected.needed & ~measured
    if lacking.any():
        names = listing([f"“{expected.features.names[j]}”" for j in np.flatnonzero(lacking)])
        raise InputError(f"{table.name} lacks features that are needed: {names}.")
    nothing = np.full(len(table.values), np.nan)
    return np.column_stack([nothing if column is None else column for column in found]), measured


def bridged(row: Floats, measured: Mask, axis: Floats) -> Floats:
    """With each short gap filled from its neighbours, and a point at an end from the next."""
    gaps, known = np.flatnonzero(np.isnan(row) & measured), np.flatnonzero(~np.isnan(row))
    if len(known) < FEWEST_POINTS:
        return row
    after = np.searchsorted(known, gaps)
    left, right = known[np.maximum(after - 1, 0)], known[np.minimum(after, len(known) - 1)]
    edges, span = cut_edges(axis), axis[right] - axis[left]
    stretch = np.searchsorted(edges, axis)
    short = np.where(left == right, np.abs(gaps - left) == 1, right - left <= WIDEST + 1)
    short &= (stretch[left] == stretch[gaps]) & (stretch[right] == stretch[gaps])
    share = np.divide(axis[gaps] - axis[left], span, out=np.zeros(len(gaps)), where=span != 0)
    filled = row.copy()
    filled[gaps[short]] = (row[left] + share.clip(0, 1) * (row[right] - row[left]))[short]
    return filled


def conversions(values: Floats, said: Ordinate, expected: Expected) -> dict[tuple[str, str], Mask]:
    """The rows to convert, by what they are and what they must become."""
    scale, mean = ratio_scale(values), expected.mean
    if mean is None:
        shapes = [said if said != "unknown" else ordinate_of_shape(row) for row in values]
        ratios = np.isin(shapes, RATIOS) & (expected.ordinate == "absorbance")
        return {(kind, "absorbance"): ratios & (scale == kind) for kind in ("fraction", "percent")}
    if "intensity" in (said, expected.ordinate) or np.nanmax(np.abs(mean)) > 150:
        return {}
    ratio, ways = str(ratio_scale(mean)), []
    if expected.ordinate not in RATIOS and said != "absorbance":
        ways += [("fraction", "absorbance"), ("percent", "absorbance")]
    if expected.ordinate != "absorbance" and said != "absorbance":
        ways.append(("percent" if ratio == "fraction" else "fraction", ratio))
    if expected.ordinate != "absorbance" and said not in RATIOS:
        ways.append(("absorbance", ratio))
    some = np.flatnonzero(expected.needed)[:: expected.needed.sum() // 100 + 1]
    some = np.union1d(some, np.arange(0, len(mean), len(mean) // 100 + 1))
    values, mean = values[:, some], mean[some]
    # What a file says need only fit. A guess must fit clearly better, in level and in shape, than
    # the values as they are and than any likelier way before it.
    stated = said not in ("unknown", expected.ordinate) and expected.ordinate != "unknown"
    level, best = mismatch(values, mean), np.full(len(values), -1)
    shape = np.full(len(values), np.inf) if stated else _shape_mismatch(values, mean)
    for number, way in enumerate(ways):
        changed = converted(values, *way)
        apart, unlike = mismatch(changed, mean), _shape_mismatch(changed, mean)
        better = apart < level if stated else (1.5 * apart < level) & (1.5 * unlike <= shape)
        if "percent" in way:  # a hundredfold leaves no doubt
            better |= 10 * apart < level
        if not stated:
            # Any row divided by 100 comes near a mean that is about 0.
            better &= apart < np.nanmean(np.abs(mean)) / 2
            # A row with many negative values is no ratio, however well the rest of it fits.
            better &= np.mean(np.isnan(changed) & ~np.isnan(values), axis=1) <= MOST_OPAQUE
        best[better], level[better], shape[better] = number, apart[better], unlike[better]
    return {way: best == number for number, way in enumerate(ways)}


def _shape_mismatch(values: Floats, mean: Floats) -> Floats:
    apart = np.ma.masked_invalid(values - mean)
    return np.asarray(np.ma.filled(apart.std(axis=1), np.inf))
