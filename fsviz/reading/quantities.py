"""Columns of numbers that stand beside spectra which have no axis to mark their ends."""

import numpy as np

from fsviz.data import Floats, Ints, Mask
from fsviz.reading import axis
from fsviz.reading.grid import Grid
from fsviz.reading.header import Header

MOST = 12  # at each end


def beside_the_spectrum(body: Grid, header: Header, features: Mask) -> Ints:
    columns = np.flatnonzero(features)
    if len(columns) < 12 or body.roles:
        return columns[:0]
    names, values = [header.names[j] for j in columns], body.numbers[:50, columns]
    series = axis.numbered(names) if header.depth else np.ones(len(columns), bool)
    if not series.any():
        return columns[:0]
    start, end = np.flatnonzero(series)[[0, -1]]
    if not series[start:end].all():
        return columns[:0]
    inside = _smooth_part(values[:, series])
    if inside is not None:
        start, end = start + inside[0], start + inside[1]
    elif axis.unit_in(names[start]) == "none" and any(map(str.isalpha, names[start])):
        return columns[:0]  # gene1, gene2 and BRCA are all features
    return np.concatenate([columns[:start], columns[end + 1 :]])


def _smooth_part(values: Floats) -> tuple[int, int] | None:
    """The first and last columns of a curve, if the rows are curves."""
    values = values[np.isfinite(values).all(axis=1)]
    edge = min(MOST, values.shape[1] // 4)
    if len(values) < 3 or edge < 2:
        return None
    steps = np.median(np.abs(np.diff(values)), axis=0)
    middle = values[:, edge:-edge]
    ranks = middle.argsort(axis=1, kind="stable").argsort(axis=1) / middle.shape[1]
    rough = np.abs(np.diff(ranks)).mean() > 0.2  # a third, if in no order
    if rough or steps[edge:-edge].mean() >= np.median(middle.std(axis=1)) * 0.6:
        return None
    # A quantity may be as large as the spectrum, but it does not follow its neighbour.
    scatter = np.diff(values).std(axis=0)
    step, loose = steps[edge:-edge].max(), scatter > 10 * scatter[edge:-edge].max()
    breaks = np.flatnonzero(steps > np.where(loose, 1, 5) * step)
    first, last = breaks[breaks < edge], breaks[breaks >= edge]
    return int(first.max(initial=-1)) + 1, int(last.min(initial=len(steps)))
