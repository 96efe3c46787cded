"""Confirmed points → bands, each with one direction and one peak."""

from itertools import pairwise

import numpy as np

from fsviz.data import Features, Floats, Ints
from fsviz.inference.contrasts import Contrasts, Pair
from fsviz.inference.records import Comparison
from fsviz.inference.stretches import unbroken

# A valley parts two bands if it lies this far below the lower one's peak: in standard errors of a
# step between neighbours, and as a share of that peak.
DEEP, LOW = 4, 0.25
ALIKE = 0.7  # the cosine at which the classes still differ in the way that they do at a peak


def comparison(
    p: Floats, level: float, features: Features, units: Contrasts, pair: Pair | None = None
) -> Comparison:
    """`units` are those of the pair, if there is one."""
    found: list[tuple[Ints, int, float]] = []
    for stretch in unbroken(features, p <= level):
        values = units.centred(units.values[:, stretch])
        differences = units.standardised(units.design.coding).T @ values
        height = np.linalg.norm(differences, axis=0)
        for one_way in _one_way(differences):
            for band in np.split(one_way, _valleys(height[one_way], values[:, one_way], units)):
                peak = band[height[band].argmax()]
                length = np.linalg.norm(values[:, band].mean(axis=1)) or np.inf
                strength = np.linalg.norm(differences[:, band].mean(axis=1)) / length
                if features.shifts:  # a hot pixel can differ surely, and by next to nothing
                    strength *= height[peak]
                found.append((stretch[band], stretch[peak], float(strength)))
    found.sort(key=lambda entry: (p[entry[0]].min(), -float(f"{entry[2]:.9g}")))
    band = np.full(len(p), -1)
    for number, (members, _, _) in enumerate(found):
        band[members] = number
    return Comparison(p, band, np.array([peak for _, peak, _ in found], np.intp), pair)


def _one_way(differences: Floats) -> list[Ints]:
    """Classes × points → runs of points. Each grows from the highest peak that is left."""
    height = np.linalg.norm(differences, axis=0)
    directions = differences / height.clip(np.finfo(float).tiny)
    runs, left = [], [np.arange(len(height))]
    while left:
        points = left.pop()
        peak = points[height[points].argmax()]
        turned = points[directions[:, peak] @ directions[:, points] < ALIKE]
        start = turned[turned < peak].max(initial=points[0] - 1) + 1
        stop = turned[turned > peak].min(initial=points[-1] + 1)
        runs.append(np.arange(start, stop))
        left += [rest for rest in (points[points < start], points[points >= stop]) if rest.size]
    return runs


def _valleys(height: Floats, values: Floats, units: Contrasts) -> list[int]:
    """Where the size of the difference dips between two peaks, by more than its noise."""
    if len(height) < 3:
        return []
    from scipy.signal import find_peaks  # slow to import

    noise = np.median(np.diff(units.residuals(values), axis=1).std(axis=0))
    padded = np.pad(height, 1)
    least = np.maximum(DEEP * noise, LOW * padded)
    tops = find_peaks(padded, prominence=(least, None))[0] - 1
    return [int(left + height[left:right].argmin()) for left, right in pairwise(tops)]
