"""The unit of the axis: as stated, or as far as its range shows."""

from dataclasses import replace

import numpy as np

from fsviz.data import UNIT_SYMBOLS, Features, Floats, Unit
from fsviz.reading import axis
from fsviz.reading.log import ReadingLog, question

UNITS = {unit: symbol or "none" for unit, symbol in UNIT_SYMBOLS.items()}

USUAL_UNITS: dict[str, Unit] = {"infrared": "cm-1", "near_infrared": "nm", "ultraviolet": "nm"}
LASER_STEP = 15798 / 32768  # an FTIR's points lie a power of two times this apart, in cm⁻¹
SURE, LIKELY, OPEN = "sure", "likely", "open"


def with_unit(
    features: Features, log: ReadingLog, counts: bool | None = None, raman: bool = False
) -> tuple[Features, bool]:
    """And whether the unit is beyond doubt. `counts` is None if there are no values to judge by."""
    x = features.axis
    if x is None:
        return features, False
    unit, certainty, doubt = features.unit, SURE, None
    if unit == "none" and not log.choices.unit:
        unit, certainty = _unit_of_range(x, bool(counts), raman)
        if certainty == OPEN and log.choices.technique:
            unit, certainty = USUAL_UNITS.get(log.choices.technique, unit), LIKELY
        log.note("unit_guessed", unit=unit)
        if certainty == OPEN and counts is not None:
            doubt = question("which_unit", low=x.min(), high=x.max())
    unit = log.decide("unit", unit, UNITS, doubt)
    if x.max() < 100 and all(map(axis.AMBIGUOUS.search, features.names)):
        if unit in ("nm", "cm-1"):
            x = np.round(x * 1000)
            log.note("axis_in_thousands", header=features.names[0], position=x[0], unit=unit)
        elif unit == "none":
            log.warn("axis_may_be_thousands", header=features.names[0], position=x[0])
    return replace(features, axis=x, unit=unit), certainty == SURE


def is_interferometers(x: Floats) -> bool:
    steps = np.diff(np.unique(x))
    octaves = np.log2(np.median(steps) / LASER_STEP) if steps.size else 0.5
    return bool(abs(octaves - round(octaves)) < 0.005)


def _unit_of_range(x: Floats, counts: bool, raman: bool) -> tuple[Unit, str]:
    """By the first evidence that fits."""
    low, high = x.min(), x.max()
    step = float(np.median(np.diff(np.unique(x)))) if high > low else 0
    if not step or high < 300 or high > 15_000:
        return "none", LIKELY
    if raman and high < 4500:
        return "cm-1", SURE
    if low <= 10 and axis.is_counting(x):  # the numbers of the channels
        return "none", LIKELY
    if high > 2600 or is_interferometers(x):
        return "cm-1", SURE
    if low < 190:  # below any spectrometer of light in air
        return "none", LIKELY
    if 880 <= low <= 960 and 1640 <= high <= 1720:  # an InGaAs detector
        return "nm", SURE if x[0] == low and not counts else LIKELY
    if x[0] == high and high > 1100:  # wavenumbers are listed from high to low
        return "cm-1", LIKELY
    if counts:
        return "cm-1" if high > 1100 else "nm", OPEN
    if high >= 2400 or (low >= 1000 and high > 2000):  # where Raman spectra have no bands
        return "nm", SURE
    round_step = abs(step * 2 - round(step * 2)) < 1e-6
    if high <= 1100 or (low >= 1000 and round_step):
        return "nm", LIKELY
    return "nm" if round_step and high not in (1800, 2000) else "cm-1", OPEN
