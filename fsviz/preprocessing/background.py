"""A smooth background under narrow peaks, and the cosmic spikes among them."""

from dataclasses import replace

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from fsviz.data import Floats, InputError
from fsviz.preprocessing.spectra import Spectra

KNOT_SPACING, KNOTS = 110.0, 14  # cm⁻¹; and along an axis in any other unit
SMOOTHED = 12.5  # cm⁻¹. Noise would otherwise break a band into pieces
FEWEST_POINTS = 8  # between two knots
SPIKE_WINDOW, SPIKE_HEIGHT = 7, 6  # points; and times the usual sharpness of its spectrum


def usual_spacing(spectra: Spectra) -> float:
    if spectra.features.unit == "cm-1":
        return KNOT_SPACING
    return float(f"{np.ptp(spectra.places) / KNOTS:.3g}")


def smoothing_window(spectra: Spectra) -> int:
    """In points. 0 where they lie too far apart to be smoothed without blunting the peaks."""
    if spectra.features.unit != "cm-1" or spectra.features.axis is None:
        return 0
    reach = SMOOTHED / 2 / np.median(np.diff(np.unique(spectra.axis)))
    window = 2 * int(reach) + 1
    return window if 5 <= window <= min(map(len, spectra.stretches)) else 0


def splines(spectra: Spectra, spacing: float) -> Floats:
    """Points × cubic B-splines. Each unbroken stretch has its own."""
    from scipy.interpolate import BSpline  # slow to import
    from scipy.linalg import block_diag

    if not spacing > 0:
        raise InputError("the knots must be some way apart")
    blocks = []
    for part in spectra.stretches:
        x = spectra.places[part]
        intervals = min(round(np.ptp(x) / spacing), len(x) // FEWEST_POINTS)
        if not intervals:
            blocks.append(np.ones((len(x), 1)))
            continue
        knots = np.pad(np.linspace(x.min(), x.max(), intervals + 1), 3, "edge")
        blocks.append(BSpline.design_matrix(x, knots, 3).toarray())
    return np.asarray(block_diag(*blocks))


def without_background(spectra: Spectra, spacing: float) -> Spectra:
    """By projection. A baseline that clips would leave a trace of the background in the peaks."""
    basis = splines(spectra, spacing)
    return replace(
        spectra, values=spectra.values - spectra.values @ np.linalg.pinv(basis).T @ basis.T
    )


def lift(mean: Floats, basis: Floats) -> Floats:
    """The one curve that, added to every spectrum, has the mean's peaks stand on zero."""
    weights = np.ones(len(mean))
    for _ in range(12):
        under = basis @ np.linalg.lstsq(basis * weights[:, None], mean * weights)[0]
        weights = np.where(mean > under, 0.1, 1)
    return np.asarray(-under)


def usual_sharpness(training: Spectra) -> dict[str, Floats]:
    """A true peak, however narrow, is in the same place in several spectra. A spike is not."""
    sharpness = np.sort(_sharpness(training.values)[1], axis=0)
    several = min(max(3, len(sharpness) // 30), (len(sharpness) + 1) // 2)
    return {"usual": maximum_filter1d(sharpness[-several].clip(0), 3)}


def without_spikes(spectra: Spectra, usual: Floats) -> Spectra:
    smooth, sharpness = _sharpness(spectra.values)
    spikes = sharpness > SPIKE_HEIGHT + 3 * usual
    return replace(spectra, values=np.where(spikes, smooth, spectra.values))


def _sharpness(values: Floats) -> tuple[Floats, Floats]:
    """The running median; and the excess over it, in units of its own spectrum's usual one."""
    smooth = np.array([median_filter(row, SPIKE_WINDOW, mode="mirror") for row in values])
    excess = values - smooth
    steps = np.diff(values, 2, axis=1) if values.shape[1] > 2 else excess
    size = np.quantile(np.abs(steps), 0.9, axis=1, keepdims=True) / 2
    return smooth, excess / np.where(size > 0, size, np.inf)
