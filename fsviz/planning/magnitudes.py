"""Numbers so large or small that their squares and products would overflow, or round to zero."""

import numpy as np

from fsviz.data import Dataset, Features, Floats, InputError, listing

LARGEST, SMALLEST = 1e30, 1e-30
SMALLEST_FEATURE = 1e-140  # beside ordinary ones, it only needs a variance
RANGE = "fsviz computes rightly with sizes from 1e-30 to 1e30"


def check_magnitudes(data: Dataset, values: Floats, features: Features) -> None:
    """`values` and `features` are the data's, after preprocessing."""
    highest, lowest = values.max(axis=0), values.min(axis=0)
    sizes = np.maximum(highest, -lowest)
    if not (sizes <= LARGEST).all():
        row, column = np.argwhere(~(np.abs(values) <= LARGEST))[0]
        raise InputError(
            f"Sample “{data.samples[row]}” is {values[row, column]:.3g} at "
            f"“{features.names[column]}”, and {RANGE}. Change the unit; or, if it stands for a "
            "missing value, leave it empty."
        )
    if 0 < sizes.max() < SMALLEST:
        raise InputError(f"The largest value is {sizes.max():.3g}, and {RANGE}. Change the unit.")
    tiny = np.flatnonzero((sizes < SMALLEST_FEATURE) & (highest > lowest))
    if tiny.size:
        names = listing([f"“{features.names[j]}”" for j in tiny])
        raise InputError(
            f"Every value of {names} is under 1e-140, which is too small to compute with. Change "
            "the unit, round those values to 0, or exclude them."
        )
    size = np.abs(data.y).max()
    if not data.classes and not SMALLEST <= size <= LARGEST:
        raise InputError(f"“{data.labels.name}” reaches {size:.3g}, and {RANGE}. Change its unit.")
