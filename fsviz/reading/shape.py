"""What the values themselves show of the technique."""

import numpy as np
from scipy.stats import rankdata

from fsviz.data import Floats

MOST_ROWS = 60
ALIKE = 0.7  # the correlation of neighbours' ranks. Tables have under 0.55
FLUORESCENCE_ORDER = 5


def some_rows(values: Floats) -> Floats:
    """With no gaps."""
    rows = np.ma.masked_invalid(values[:: -(-len(values) // MOST_ROWS)])
    return np.asarray(np.where(rows.mask, rows.mean(axis=0).filled(0), rows.data))


def neighbours_are_alike(rows: Floats) -> bool:
    ranks = rankdata(rows, axis=1) - (rows.shape[1] + 1) / 2
    products = (ranks[:, 1:] * ranks[:, :-1]).sum(axis=1)
    return bool(np.median(products / np.square(ranks).sum(axis=1).clip(1)) > ALIKE)


def peak_width(rows: Floats, places: Floats) -> float:
    """The usual full width of the mean's tallest peaks at half their height, in axis units."""
    from scipy.signal import find_peaks, peak_widths  # slow to import

    shape = _without(rows.mean(axis=0)[None], _polynomials(places, FLUORESCENCE_ORDER))[0]
    tops, found = find_peaks(shape, prominence=np.ptp(shape) / 5)
    if not tops.size:
        return np.inf
    tallest = tops[np.argsort(-found["prominences"])[:8]]
    return float(np.median(peak_widths(shape, tallest)[0]) * np.median(np.abs(np.diff(places))))


def background_ratio(rows: Floats, places: Floats) -> float:
    """How much the spectra vary in a smooth curve, over how much they do in all finer ways.

    Offset, slope and gain are left out: every technique has those.
    """
    mean = rows.mean(axis=0)
    curves = _polynomials(places, FLUORESCENCE_ORDER)
    beyond_scatter = _without(rows - mean, np.column_stack([curves[:, :2], mean]))
    fine = _without(rows - mean, np.column_stack([curves, mean]))
    return float(np.linalg.norm(beyond_scatter - fine) / (np.linalg.norm(fine) or np.inf))


def _polynomials(places: Floats, order: int) -> Floats:
    scaled = 2 * (places - places.min()) / (np.ptp(places) or 1) - 1
    return np.asarray(np.polynomial.legendre.legvander(scaled, order))


def _without(rows: Floats, terms: Floats) -> Floats:
    terms = terms / np.abs(terms).max(axis=0).clip(np.finfo(float).tiny)
    return np.asarray(rows - rows @ np.linalg.pinv(terms).T @ terms.T)
