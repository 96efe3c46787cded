"""An internal standard for a spectrum of separate peaks: those that do not follow the target.

A fit on every point is steered by the tallest peak, whose change then shows in all the others.
Here each peak has one vote, and loses it if it changes against the rest.
"""

import numpy as np

from fsviz.data import Floats
from fsviz.design.design import Design
from fsviz.inference.contrasts import Contrasts
from fsviz.inference.scatter_fit import ScatterFit

FEWEST_PEAKS = 5  # with fewer, two that grow look like one that falls
MOST_PEAKS = 30
PROMINENT = 0.04  # of the tallest peak
LOWEST = 0.2  # of the points give the offset
BASELINE_SAY = 10  # times that of all the peaks
CHANGES = 2.5  # the |t| at which a peak loses its vote


def steady_peaks_fit(raw: Floats, height: Floats, design: Design) -> ScatterFit | None:
    """None unless most of the peaks keep to one another."""
    tops = _tops(height)
    if len(tops) < FEWEST_PEAKS:
        return None
    votes = tops / (tops @ np.square(height))[:, None]
    baseline = height <= np.quantile(height, LOWEST)
    kept = np.arange(len(tops))
    while len(kept) > len(tops) / 2:
        say = votes[kept].sum(axis=0)
        weights = np.sqrt(say + baseline * BASELINE_SAY * say.sum() / baseline.sum())
        if not (fit := ScatterFit.by(raw, weights / weights.max())):
            return None
        areas = fit.values @ tops[kept].T
        t = np.abs(Contrasts.of(areas, design).t_values()).max(axis=0)
        if t.max() < CHANGES:
            return fit
        kept = np.delete(kept, t.argmax())
    return None


def _tops(height: Floats) -> Floats:
    """Peaks × points: 1 in the upper half of each of the most prominent."""
    from scipy.signal import find_peaks, peak_widths  # slow to import

    places = np.arange(len(height))
    found, about = find_peaks(height, prominence=PROMINENT * height.max())
    leading = found[np.argsort(-about["prominences"])[:MOST_PEAKS]]
    first, last = peak_widths(height, leading)[2:]
    return np.asarray((places >= first[:, None]) & (places <= last[:, None]), float)
