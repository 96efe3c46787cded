"""Raman spectra and peak tables with made-up labels. The study must find the technique itself.

MORE_RAMAN and MORE_PEAKS add real ones to the simulated, as MORE_SPECTRA does.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.signal import savgol_filter

from benchmarks.designs import Draw, Source, sources
from benchmarks.tasks import ROOT


@cache
def raman() -> list[Source]:
    found = [Source.of(ROOT / "sample_data/simulated_raman.csv", 1000), *sources("MORE_RAMAN")]
    return [replace(each, choices={"unit": "cm-1", "groups": "none"}) for each in found]


@cache
def peak_tables() -> list[Source]:
    found = [Source.of(ROOT / "sample_data/simulated_metabolites.csv"), *sources("MORE_PEAKS")]
    return [replace(each, choices={"groups": "none"}) for each in found]


def _raman(draw: Draw, height: float) -> tuple[np.ndarray, np.ndarray]:
    """The band is so many deviations of the normalised peaks high. Returns classes and peaks."""
    draw.pool = raman
    draw.spectra(60)
    window = 2 * round(110 / np.median(np.abs(np.diff(draw.axis)))) + 1
    peaks = draw.values - savgol_filter(draw.values, window, 2)
    lengths = np.linalg.norm(peaks, axis=1)
    amounts = draw.classes(draw.rng.permutation(60) % 2)
    away = draw.axis - draw.rng.uniform(*np.quantile(draw.axis, [0.1, 0.9]))
    spread = (peaks / lengths[:, None]).std(axis=0)[np.abs(away) < 10].mean()
    draw.plant(height * amounts * lengths, spread * np.exp(-np.square(away / 9)) * (abs(away) < 30))
    return amounts, peaks


def raman_spectra(draw: Draw, height: float) -> None:
    _raman(draw, height)


def raman_with_a_classs_background_and_gain(draw: Draw, height: float) -> None:
    (amounts, peaks), rng = _raman(draw, height), draw.rng
    along = (draw.axis - draw.axis.min()) / np.ptp(draw.axis)
    hump = np.exp(-np.square((along - rng.uniform(0, 1)) / rng.uniform(0.3, 0.8)))
    size = np.ptp(peaks.mean(axis=0)) * rng.uniform(1, 5)
    background = np.outer(size * rng.lognormal(0.7 * amounts, 0.3), hump)
    draw.values = (draw.values + background) * rng.lognormal(0.3 * amounts, 0.1)[:, None]


def raman_with_spikes_in_one_class(draw: Draw, height: float) -> None:
    amounts, peaks = _raman(draw, height)
    for row in draw.rng.choice(np.flatnonzero(amounts), 40):
        place = draw.rng.integers(len(draw.axis) - 1)
        draw.values[row, place : place + draw.rng.integers(1, 3)] += 5 * np.ptp(peaks[row])


def a_peak_table(draw: Draw, height: float) -> None:
    """One feature is so many deviations of its logarithm higher."""
    draw.pool = peak_tables
    draw.spectra(48)
    logs = np.ma.log(np.ma.masked_invalid(draw.values))
    marker = draw.rng.choice(np.flatnonzero(logs.count(axis=0) == 48))
    spread = (logs[:, marker] - np.ma.median(logs - logs.mean(axis=0), axis=1)).std()
    amounts = draw.classes(draw.rng.permutation(48) % 2)
    draw.values[:, marker] *= np.exp(height * spread * amounts)
    draw.true[marker] = height > 0


def a_peak_table_with_one_class_diluted(draw: Draw, height: float) -> None:
    a_peak_table(draw, height)
    draw.values[draw.columns["target"] == "b"] *= 0.5


def the_same_with_a_fifth_of_the_features_raised(draw: Draw, height: float) -> None:
    a_peak_table_with_one_class_diluted(draw, height)
    raised = (draw.rng.random(len(draw.true)) < 0.2) & (height > 0)
    draw.true |= raised
    draw.values[np.ix_(draw.columns["target"] == "b", raised)] *= 3


RAMAN = raman_spectra, raman_with_a_classs_background_and_gain, raman_with_spikes_in_one_class
PEAKS = (
    a_peak_table,
    a_peak_table_with_one_class_diluted,
    the_same_with_a_fifth_of_the_features_raised,
)
