"""What the general steps do. Filters work on one unbroken stretch of the axis at a time."""

from dataclasses import replace

import numpy as np

from fsviz.data import Features, Floats, InputError, Mask, written
from fsviz.preprocessing.jumps import SIDE, jump_sizes
from fsviz.preprocessing.savitzky_golay import savitzky_golay
from fsviz.preprocessing.scatter import offsets_and_gains, steady_weights
from fsviz.preprocessing.spectra import BadRow, Spectra


def only(spectra: Spectra, kept: Mask) -> Spectra:
    if kept.sum() < 2:
        span = f"{spectra.places.min():g} to {spectra.places.max():g}"
        raise InputError(f"it leaves fewer than two points; here the axis runs from {span}")
    columns = np.flatnonzero(kept)
    stretch = (np.cumsum(np.r_[0, np.diff(spectra.stretch) != 0] + ~kept))[columns]
    values, features = spectra.values[:, columns], spectra.features.take(columns)
    return replace(spectra, values=values, features=features, stretch=stretch)


def within(spectra: Spectra, ends: tuple[float, ...]) -> Mask:
    return (spectra.places >= min(ends)) & (spectra.places <= max(ends))


def full_scale(training: Spectra) -> dict[str, Floats]:
    return {"full": np.array(100.0 if np.median(training.values) > 2 else 1.0)}


def absorbance(spectra: Spectra, full: Floats) -> Spectra:
    if spectra.ordinate == "absorbance":
        raise InputError("the values are already absorbance")
    _check_positive(spectra.values, "")
    return replace(spectra, values=-np.log10(spectra.values / full), ordinate="absorbance")


def log(spectra: Spectra, offset: float) -> Spectra:
    _check_positive(spectra.values + offset, "; raise the offset")
    return replace(spectra, values=np.log10(spectra.values + offset))


def _check_positive(values: Floats, advice: str) -> None:
    lowest = values.min(axis=1)
    if lowest.min() <= 0:
        reason = f"a logarithm needs values above 0, and the lowest is {written(lowest.min())}"
        if (lowest <= 0).mean() > 0.2 and len(values) > 5:
            raise InputError(reason + advice)
        raise BadRow(int(lowest.argmin()), reason)


def _divided(spectra: Spectra, values: Floats, by: Floats, size: Floats | float = 1) -> Spectra:
    """`size` is what a row's divisor is small against, if it is only rounding error."""
    flat = np.abs(by) <= 1e-12 * size
    if flat.any():
        raise BadRow(int(flat.argmax()), "it is flat, so it cannot be scaled")
    return replace(spectra, values=values / by[:, None])


def snv(spectra: Spectra) -> Spectra:
    means = spectra.values.mean(axis=1)
    centred = spectra.values - means[:, None]
    return _divided(spectra, centred, centred.std(axis=1), np.abs(means))


def total(spectra: Spectra) -> Spectra:
    return _divided(spectra, spectra.values, np.abs(spectra.values).sum(axis=1), 0)


def weighted_reference(training: Spectra) -> dict[str, Floats]:
    return mean_spectrum(training) | {"weights": steady_weights(training.values)}


def weighted_msc(spectra: Spectra, reference: Floats, weights: Floats) -> Spectra:
    offsets, gains = offsets_and_gains(spectra.values, reference, weights)
    return _divided(spectra, spectra.values - offsets[:, None], gains)


def splice(spectra: Spectra, position: float) -> Spectra:
    above = spectra.axis > position
    if min(above.sum(), (spectra.axis < position).sum()) < SIDE:
        raise InputError(f"it needs {SIDE} points on each side of {written(position)}")
    return replace(spectra, values=spectra.values - np.outer(jump_sizes(spectra, position), above))


def mean_spectrum(training: Spectra) -> dict[str, Floats]:
    return {"reference": training.values.mean(axis=0)}


def _polynomials(axis: Floats, order: int) -> Floats:
    """Points × powers, on an axis scaled to run from −1 to 1."""
    if not 0 <= order <= min(6, len(axis) - 3):
        raise InputError("the order must be from 0 to 6, and well below the number of points")
    return np.polynomial.legendre.legvander(
        2 * (axis - axis.min()) / (np.ptp(axis) or 1) - 1, order
    )


def detrend(spectra: Spectra, order: int) -> Spectra:
    return replace(spectra, values=_without(spectra.values, _polynomials(spectra.axis, order)))


def _without(values: Floats, trends: Floats) -> Floats:
    return np.asarray(values - values @ np.linalg.pinv(trends).T @ trends.T)


def emsc(spectra: Spectra, order: int, reference: Floats) -> Spectra:
    trends = _polynomials(spectra.axis, order)
    shape = _without(reference, trends)
    gain = spectra.values @ shape / (shape @ shape or np.inf)
    rest = _without(spectra.values - np.outer(gain, reference), trends)
    return _divided(spectra, rest + np.outer(gain, reference), gain)


def msc(spectra: Spectra, reference: Floats) -> Spectra:
    return emsc(spectra, 0, reference)


def normalise(spectra: Spectra) -> Spectra:
    """A blank stays one, and then shows as an odd sample."""
    lengths = np.linalg.norm(spectra.values, axis=1, keepdims=True)
    return replace(spectra, values=spectra.values / np.where(lengths > 0, lengths, 1))


def savgol(spectra: Spectra, window: int, order: int, derivative: int) -> Spectra:
    if window % 2 == 0 or not 0 <= derivative <= order < window:
        raise InputError(
            "the window must be odd and above the order, and the derivative at most the order"
        )

    def smoothed(values: Floats, axis: Floats) -> Floats:
        return savitzky_golay(values, axis, window, order, derivative)

    filtered = spectra.filtered(smoothed, max(2, window))
    return replace(filtered, ordinate="unknown") if derivative else filtered


def baseline(spectra: Spectra, stiffness: float) -> Spectra:
    from pybaselines import Baseline  # slow to import

    if not 0 <= stiffness <= 10:
        raise InputError("the stiffness must be from 0 to 10")
    if spectra.ordinate == "transmittance":
        raise InputError("it expects bands that point up; convert to absorbance first")

    def corrected(values: Floats, axis: Floats) -> Floats:
        fitter, how = Baseline(), {"lam": 10**stiffness, "p": 0.01, "tol": 1e-9}
        return np.array([row - fitter.asls(row, **how)[0] for row in values])

    return spectra.filtered(corrected, 5)


def binned(spectra: Spectra, width: int) -> Spectra:
    starts = np.concatenate([part[:: max(1, width)] for part in spectra.stretches])
    if width < 2 or len(starts) < 2:
        raise InputError("the width must be at least 2, and leave two bins or more")
    sizes = np.diff(starts, append=len(spectra.axis))
    axis = np.add.reduceat(spectra.axis, starts) / sizes
    names = tuple(f"{x:.8g}" for x in axis)
    features = Features(names, axis, spectra.features.unit, spectra.features.shifts)
    values = np.add.reduceat(spectra.values, starts, axis=1) / sizes
    return replace(spectra, values=values, features=features, stretch=spectra.stretch[starts])
