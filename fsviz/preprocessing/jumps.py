"""The step in a spectrum where one detector takes over from another."""

import numpy as np
from scipy.ndimage import maximum_filter, median_filter

from fsviz.data import Floats, Mask
from fsviz.numerics.quantiles import column_quantiles
from fsviz.preprocessing.spectra import Spectra

SIDE = 4  # points on each side, from which a jump is measured
STANDS_OUT, STANDS_ALONE = 5, 2.2  # times the usual roughness around it, or the greatest
SHEER = 0.2  # of a step's excess, which each neighbour must lack
MOST, FEWEST_POINTS = 3, 40
SHORTEST_DETECTOR, WIDEST_BAND = 0.08, 0.35  # of the points


def jump_positions(spectra: Spectra) -> list[float]:
    """Between neighbours where the spectra step, and stay there."""
    count = spectra.values.shape[1]
    if count < FEWEST_POINTS:
        return []
    steps = np.diff(spectra.values[:: -(-len(spectra.values) // 300)], axis=1)
    excess = np.pad(steps[:, 1:-1] - (steps[:, :-2] + steps[:, 2:]) / 2, ((0, 0), (1, 1)), "edge")
    found = np.flatnonzero(_stand_out(excess) & (np.diff(spectra.stretch) == 0))
    long_enough = np.diff(np.r_[-1, found, count - 1]) >= max(SIDE, SHORTEST_DETECTOR * count)
    kept = long_enough[:-1] & long_enough[1:]
    for place in np.flatnonzero(np.diff(found) < WIDEST_BAND * count):
        up, down = excess[:, found[place : place + 2]].T
        if up @ down < -np.linalg.norm(up) * np.linalg.norm(down) / 2:  # the two sides of a band
            kept[place : place + 2] = False
    if kept.sum() > MOST:
        return []
    kept &= _is_sheer(excess)[found]
    return [float(spectra.axis[j : j + 2].mean()) for j in found[kept]]


def _stand_out(excess: Floats) -> Mask:
    """`excess` is rows × steps: how much each step differs from those beside it."""
    low, middle, high = column_quantiles(excess, [0.1, 0.5, 0.9])
    spread, size = high - low, column_quantiles(np.abs(excess), [0.85])[0]
    usual = median_filter(spread, 21, mode="mirror")
    around = maximum_filter(size, footprint=np.abs(np.arange(-8, 9)) > 1, mode="mirror")
    varies = spread > np.abs(middle)  # a step in every spectrum does no harm
    large = (spread > STANDS_OUT * usual) & _is_one_step(spread)
    alone = varies & (size > STANDS_ALONE * around) & _is_one_step(size)
    return np.asarray((large | alone) & (usual > 0))


def _is_one_step(size: Floats) -> Mask:
    """A spike steps there and back."""
    return np.asarray(size > 1.5 * np.maximum(np.roll(size, 1), np.roll(size, -1)))


def _is_sheer(excess: Floats) -> Mask:
    """A jump takes half of its excess from the step on each side. A steep edge runs on into one."""
    own = np.square(excess).sum(axis=0)
    sides = [(excess * np.roll(excess, shift, axis=1)).sum(axis=0) for shift in (1, -1)]
    return np.asarray(np.max(sides, axis=0) < -SHEER * own)


def jump_sizes(spectra: Spectra, position: float) -> Floats:
    """For each row: the level above the position, less that below, on their common slope."""
    away = spectra.axis - position
    sides = np.flatnonzero(away < 0), np.flatnonzero(away > 0)
    near = np.concatenate([side[np.argsort(np.abs(away[side]))[:SIDE]] for side in sides])
    terms = np.column_stack([away[near] > 0, np.ones(len(near)), away[near] / np.ptp(away[near])])
    return np.asarray(spectra.values[:, near] @ np.linalg.pinv(terms)[0])
