"""Missing values: from their neighbours in a spectrum, and otherwise from the training rows."""

from typing import Literal

import numpy as np
from scipy.special import chdtrc

from fsviz.data import Array, Floats, cut_edges
from fsviz.numerics.amounts import log_quotients, logarithms, medians

WIDEST = 10  # points that a straight line may stand in for
FOLLOWS = 0.01  # the p-value at which a feature's gaps are taken to follow the target
UNDETECTED = 0.2  # of a feature's least value


Diluted = Literal["amounts", "logarithms"]  # what a table holds, if its samples differ in dilution


def bridged(values: Floats, axis: Floats) -> Floats:
    """With each short gap filled by a straight line. Each row is on its own."""
    order = np.argsort(axis, kind="stable")
    x, filled = axis[order], values.copy()
    stretch = np.searchsorted(cut_edges(axis), x)
    for row in np.flatnonzero(np.isnan(values).any(axis=1)):
        own = values[row, order]
        gaps, known = np.flatnonzero(np.isnan(own)), np.flatnonzero(~np.isnan(own))
        if len(known) < 2:
            continue
        after = np.searchsorted(known, gaps).clip(1, len(known) - 1)
        left, right = known[after - 1], known[after]
        short = (left < gaps) & (gaps < right) & (right - left <= WIDEST + 1)
        gaps = gaps[short & (stretch[left] == stretch[right])]
        filled[row, order[gaps]] = np.interp(x[gaps], x[known], own[known])
    return filled


def filled(values: Floats, fill: Floats, diluted: Diluted | None) -> Floats:
    """A diluted sample's gaps are as diluted, or correcting it would set them apart."""
    gaps = np.isnan(values)
    if diluted == "logarithms" and gaps.any():
        fill = fill + log_quotients(values, fill)[:, None]
    elif diluted == "amounts" and gaps.any():
        fill = fill * 10 ** log_quotients(logarithms(values), logarithms(fill))[:, None]
    return np.where(gaps, fill, values)


def fill_values(values: Floats, y: Array | None, skewed: bool = False) -> Floats:
    """Each feature's mean; or, where its gaps follow the labels `y`, a value below its least.

    Such gaps are amounts too small to detect, and the mean would hide the best marker there is.
    """
    present = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        means = values.sum(axis=0, where=present) / present.sum(axis=0)
    fill: Floats = np.where(np.isnan(means), np.nanmean(means), means)
    if skewed:  # a mean lies far above most amounts
        fill = np.where(np.isnan(means), fill, medians(values, 0))
    gappy = np.flatnonzero(present.any(axis=0) & ~present.all(axis=0))
    if y is None or not gappy.size or np.ptp(y) == 0:
        return fill
    coding = y[:, None] if y.dtype.kind == "f" else y[:, None] == np.unique(y)[1:]
    basis = np.linalg.qr(coding - coding.mean(axis=0))[0]
    marks = present[:, gappy] - present[:, gappy].mean(axis=0)
    explained = np.square(basis.T @ marks).sum(axis=0) / np.square(marks).sum(axis=0)
    telling = gappy[chdtrc(basis.shape[1], len(y) * explained) < FOLLOWS]
    least, spread = np.nanmin(values[:, telling], axis=0), np.nanstd(values[:, telling], axis=0)
    fill[telling] = np.where(least > 0, UNDETECTED * least, least - spread)
    return fill


def fill_spreads(values: Floats, fill: Floats) -> Floats:
    """How far off each fill value may be. One that stands for "undetected" is the value itself."""
    known = np.ma.masked_invalid(values)
    undetected = (fill < known.min(axis=0)).filled(True)
    return np.where(undetected, 0, known.std(axis=0).filled(0))
