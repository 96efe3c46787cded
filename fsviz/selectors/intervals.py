"""An axis in intervals of about equal length, none of which spans a cut."""

import numpy as np

from fsviz.data import Floats, Ints, cut_edges


def equal_intervals(
    features: int, count: int, axis: Floats | None, stretch: Ints | None
) -> list[Ints]:
    """The features of each interval, along the axis or else in column order.

    Every unbroken stretch has an interval of its own, even if that makes more than `count`.
    """
    position = np.arange(features) if axis is None else axis
    piece = np.zeros(features, int) if axis is None else np.searchsorted(cut_edges(axis), axis)
    order = np.argsort(position, kind="stable")
    breaks = np.diff(piece[order]) != 0
    if stretch is not None:
        breaks |= np.diff(stretch[order]) != 0
    pieces = np.split(order, np.flatnonzero(breaks) + 1)
    lengths, shares = np.array([len(piece) for piece in pieces]), np.ones(len(pieces), int)
    for _ in range(min(count, features) - len(pieces)):
        shares[(lengths / shares).argmax()] += 1
    return [
        interval
        for piece, share in zip(pieces, shares, strict=True)
        for interval in np.array_split(piece, share)
    ]
