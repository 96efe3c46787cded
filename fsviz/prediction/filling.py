"""What else a new row's missing values might have been."""

import numpy as np
from scipy.ndimage import binary_dilation

from fsviz.data import Floats, Mask
from fsviz.reading.conform import Expected


def other_fills(row: Floats, unsure: Mask, expected: Expected, spreads: Floats) -> Floats:
    """Two rows, whose `unsure` cells lie to either side of what was filled in.

    A cell that was bridged is bridged again from one point further out, which shows how well a
    line fits there. Any other may be as far from the mean as the training samples were.
    """
    assert expected.mean is not None
    missing = np.isnan(row)
    filled = np.where(missing & unsure, expected.mean, row)
    doubt = np.where(missing & unsure, spreads, 0)
    bridged = unsure & ~missing
    further = np.flatnonzero(~missing & ~binary_dilation(bridged))
    if bridged.any() and further.size:
        doubt[bridged] = np.interp(np.flatnonzero(bridged), further, row[further]) - row[bridged]
    lower = filled - doubt
    if expected.features.axis is None:  # amounts vary by factors, and never fall below 0
        amounts = missing & unsure & (filled > 0)
        lower[amounts] = np.square(filled[amounts]) / (filled + doubt)[amounts]
    return np.array([filled + doubt, lower])
