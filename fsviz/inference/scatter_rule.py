"""Whether bands are tested on raw values or after a scatter correction, and on which.

A correction fitted on every point lets a true band push all others the opposite way. So a point
must also hold when the strongest band has no say in the correction. Among many separate peaks,
the correction is fitted on those that keep to one another.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsviz.data import Floats, Mask
from fsviz.design.design import Design
from fsviz.inference.contrasts import CLEAR, Contrasts
from fsviz.inference.scatter_fit import ScatterFit
from fsviz.inference.steady_peaks import steady_peaks_fit

FEWEST_POINTS = 30
BROAD = 0.5  # of the points lean clearly one way
SIGNAL, BASELINE = 0.1, 0.05  # of the mean spectrum's height
ISOLATED = 0.2  # of the points lie at the baseline, in a spectrum of separate peaks
DOMINATES = 0.25  # of a point's variance is left by the correction
WORTHWHILE = 0.5  # the same, for a correction by steady peaks, which risks less
HIDDEN = 3  # the |t| of a raw band that the correction must not hide


@dataclass(frozen=True, eq=False)
class Scatter:
    mode: Literal["checked", "corrected"]
    tested: list[tuple[Floats, Mask | None]]  # each must hold, but for the points exempt from it
    leaning: Floats | None  # values on which a point need only lean clearly the same way
    fit: ScatterFit  # with no say for what follows the target most
    levels: Floats  # each row's mean, outside the strongest band
    by_steady_peaks: bool = False


def scatter_of(raw: Floats, design: Design) -> Scatter | None:
    """None where scatter cannot be told from the spectra."""
    reference = raw.mean(axis=0)
    if len(reference) < FEWEST_POINTS or not (plain := ScatterFit.of(raw)):
        return None
    t_raw, t_plain = (_leading_t(each, design) for each in (raw, plain.values))
    low, high = np.quantile(reference, [0.05, 0.95])
    height = np.abs(reference - (low if np.median(reference) < (low + high) / 2 else high))
    signal, peaks = height > SIGNAL * height.max(), _has_separate_peaks(height)
    band = _strongest_band(t_raw)
    others = signal & ~band
    broad = max((t_raw > CLEAR).mean(), (t_raw < -CLEAR).mean()) > BROAD
    # With one peak, as in a solution of one substance, the gain is the answer.
    if others.sum() < SIGNAL * signal.sum():
        return None
    apart = ScatterFit.of(raw, ~band) or plain
    levels = raw[:, ~band].mean(axis=1)
    differs = broad or abs(np.median(t_raw[others])) > (CLEAR if peaks else CLEAR / 2)
    steady = steady_peaks_fit(raw, height, design) if peaks else None
    if steady and (differs or np.median(_variance_left(raw, steady)[signal]) < WORTHWHILE):
        return Scatter(
            "corrected", [(steady.values, None)], None, steady, levels, by_steady_peaks=True
        )
    dominates = np.median(_variance_left(raw, plain)) < DOMINATES
    hides = np.abs(t_raw).max() > HIDDEN and (t_plain * np.sign(t_raw))[band].max() < HIDDEN
    if not (differs or (dominates and not peaks and not hides)):
        if peaks:
            return Scatter("checked", [(raw, None)], apart.values, apart, levels)
        return Scatter("checked", [(raw, None), (apart.values, None)], None, apart, levels)
    refitted = ScatterFit.of(raw, ~_strongest_band(t_plain)) or plain
    if peaks:  # a correction that listens to the strongest peak would hide it
        tested = [(apart.values, None), (plain.values, band), (refitted.values, band)]
        return Scatter("corrected", tested, None, apart, levels)
    # Under broad scatter the raw band is a long stretch, where a fit without it is only a guess.
    tested = [(refitted.values, None), (plain.values, None), (apart.values, band)]
    return Scatter("corrected", tested, None, refitted, levels)


def _variance_left(raw: Floats, corrected: ScatterFit) -> Floats:
    """For each point, as a share of its raw variance."""
    before = raw.var(axis=0)
    return np.asarray(corrected.values.var(axis=0) / np.where(before > 0, before, 1))


def _has_separate_peaks(height: Floats) -> bool:
    """A peak comes down on both sides: a steep edge must not make the rest look like a baseline."""
    left, right = np.minimum.accumulate(height), np.minimum.accumulate(height[::-1])[::-1]
    tallest = (height - np.maximum(left, right)).max()
    return bool((height < BASELINE * tallest).mean() > ISOLATED)


def _leading_t(values: Floats, design: Design) -> Floats:
    """For each point: that of the quantity, or of the class that stands out most anywhere."""
    t = Contrasts.of(values, design).t_values()
    return np.asarray(t[np.abs(t).max(axis=1).round(6).argmax()])


def _strongest_band(t: Floats) -> Mask:
    """The stretch around the largest |t| that leans its way, with a margin."""
    peak, places = int(np.abs(t).argmax()), np.arange(len(t))
    leans = t * np.sign(t[peak]) > min(1.5, abs(t[peak]) / 3)
    ends = places[~leans | (np.abs(places - peak) > len(t) // 8)]
    first, last = ends[ends < peak].max(initial=-1) + 1, ends[ends > peak].min(initial=len(t)) - 1
    margin = (last - first) // 4 + 1
    return np.asarray((places >= first - margin) & (places <= last + margin))
