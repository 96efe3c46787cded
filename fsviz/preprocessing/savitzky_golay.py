"""The Savitzky-Golay filter, on an even or an uneven axis."""

from math import factorial

import numpy as np
from scipy.sparse import csr_array

from fsviz.data import Floats, Ints


def savitzky_golay(
    values: Floats, axis: Floats, window: int, order: int, derivative: int
) -> Floats:
    """A polynomial is fitted around each point, at its neighbours' true positions."""
    count = len(axis)
    if _is_even(axis):
        from scipy.signal import savgol_filter  # slow to import

        step = (axis[-1] - axis[0]) / (count - 1) or 1
        return np.asarray(savgol_filter(values, window, order, derivative, step), float)
    around = windows(count, window)
    offsets = axis[around] - axis[:, None]
    reach = np.abs(offsets).max(axis=1, keepdims=True)
    reach[reach == 0] = 1
    powers = (offsets / reach)[..., None] ** np.arange(order + 1)
    weights = np.linalg.pinv(powers)[:, derivative] * factorial(derivative) / reach**derivative
    starts = np.arange(count + 1) * window
    matrix = csr_array((weights.ravel(), around.ravel(), starts), shape=(count, count))
    return np.ascontiguousarray((matrix @ values.T).T)


def windows(count: int, width: int) -> Ints:
    """For each point, those that its polynomial is fitted to."""
    return np.clip(np.arange(count) - width // 2, 0, count - width)[:, None] + np.arange(width)


def _is_even(axis: Floats) -> bool:
    """Up to the rounding of its numbers, which would otherwise pass for a signal."""
    places = np.arange(len(axis))
    step, start = np.polyfit(places, axis, 1)
    units = (10.0**-d for d in range(9) if np.allclose(axis, axis.round(d), rtol=1e-12, atol=0))
    allowed = max(1e-3 * abs(step), 0.55 * min(next(units, 0), abs(step)))
    return bool(np.abs(axis - start - step * places).max() <= allowed)
