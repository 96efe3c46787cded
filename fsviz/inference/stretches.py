"""Runs of neighbouring features along the axis."""

import numpy as np
from scipy.ndimage import binary_dilation

from fsviz.data import Features, Ints, Mask, cut_edges

WIDEST_GAP = 2  # points that a band bridges


def unbroken(features: Features, marked: Mask) -> list[Ints]:
    """Each along the axis. Without one, each marked feature stands alone."""
    if features.axis is None or not marked.any():
        return list(np.flatnonzero(marked)[:, None])
    order = np.argsort(features.axis, kind="stable")
    places = np.flatnonzero(marked[order])
    uncut = np.searchsorted(cut_edges(features.axis), features.axis[order[places]])
    return np.split(order[places], np.flatnonzero(np.diff(places + uncut) > 1) + 1)


def regions(features: Features, top: Ints, scored: Mask) -> list[Ints]:
    """A list's features, joined across small gaps; but never across an unscored one or a cut."""
    if features.axis is None or not top.size:
        return list(top[:, None])
    order = np.argsort(features.axis, kind="stable")
    places = np.flatnonzero(np.isin(order, top))
    cuts = np.searchsorted(cut_edges(features.axis), features.axis[order])
    barriers = np.cumsum(~scored[order]) + cuts
    breaks = (np.diff(places) > WIDEST_GAP + 1) | (np.diff(barriers[places]) > 0)
    return [order[run[0] : run[-1] + 1] for run in np.split(places, np.flatnonzero(breaks) + 1)]


def near(features: Features, marked: Mask, reach: int) -> Mask:
    """The marked features, and those within so many points of one."""
    if features.axis is None or not reach:
        return marked
    order, found = np.argsort(features.axis, kind="stable"), marked.copy()
    found[order] = binary_dilation(marked[order], iterations=reach)
    return found


def span_of(features: Features, members: Ints) -> tuple[float, float] | None:
    """On the axis, lowest first."""
    if features.axis is None:
        return None
    return float(features.axis[members].min()), float(features.axis[members].max())


def span_name(features: Features, members: Ints) -> str:
    if not (span := span_of(features, members)):
        return features.titles[int(members[0])]
    return "–".join(
        dict.fromkeys(map(features.position, sorted(span, reverse=features.descending)))
    )
