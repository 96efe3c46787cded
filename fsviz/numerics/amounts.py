"""Tables of amounts, such as peak areas: whether they are that, and each sample's dilution."""

import numpy as np
from scipy.special import fdtrc

from fsviz.data import Floats

LARGEST_LOGARITHM = 45  # to base 2, of any count that an instrument gives
MOST_NEGATIVE = 0.02  # of the cells, as baseline subtraction leaves them
MOST_FEATURES = 2000  # that are looked at


def vary_as_amounts(values: Floats) -> bool:
    """A large feature varies more than a small one, or most lean to the high side."""
    values = values[:, :: -(-values.shape[1] // MOST_FEATURES)]
    detected = np.ma.masked_where(~(values > 0), values)
    detected = detected[:, (detected.count(axis=0) > 2) & (detected.ptp(axis=0).filled(0) > 0)]
    if (values < 0).mean() > MOST_NEGATIVE or not detected.size:
        return False
    shares = detected / detected.mean(axis=0)
    relative, level = shares.std(axis=0), np.log10(detected.mean(axis=0))
    skewness = np.median((((shares - 1) / relative) ** 3).mean(axis=0).data)
    if skewness > 0.4 and np.median(relative.data) > 0.15:
        return True
    return bool(level.std() > 0.15 and np.polyfit(level, np.log10(relative), 1)[0] > -0.4)


def are_logarithms(values: Floats) -> bool:
    """Of a table that is known to be of amounts, in one form or the other."""
    if (values < 0).mean() > MOST_NEGATIVE:
        return True
    return bool(np.nanmax(values) < LARGEST_LOGARITHM and not vary_as_amounts(values))


def logarithms(amounts: Floats) -> Floats:
    """NaN where nothing was detected."""
    return np.log10(np.where(amounts > 0, amounts, np.nan))


def medians(values: Floats, axis: int) -> Floats:
    """Of the values present, or 0."""
    present = ~np.isnan(values)
    if present.all():
        return np.asarray(np.median(values, axis=axis))
    some = present.any(axis=axis, keepdims=True)
    return np.asarray(np.nanmedian(np.where(some, values, 0), axis=axis))


def log_quotients(logs: Floats, reference: Floats) -> Floats:
    """Each row's dilution: most of its features are taken to be as in the reference."""
    return medians(logs - reference, 1)


def dilution_varies(logs: Floats) -> bool:
    """Whether the rows' quotients differ by more than the features' own variation explains.

    That shows in the disagreement between the quotients of two halves of the features.
    """
    reference = medians(logs, 0)
    halves = np.random.default_rng(0).permutation(logs.shape[1]) % 2 == 0
    first, second = (log_quotients(logs[:, own], reference[own]) for own in (halves, ~halves))
    shared, own = np.var(first + second), np.var(first - second)
    return bool(
        shared > 0 and (not own or fdtrc(len(logs) - 1, len(logs) - 1, shared / own) < 0.01)
    )
