"""What was measured: by what the file says, by the axis, and by the shape of the data."""

from dataclasses import replace

import numpy as np

from fsviz.data import Features, Floats, Ordinate, TechniqueName
from fsviz.numerics.amounts import LARGEST_LOGARITHM, vary_as_amounts
from fsviz.reading import axis, shape
from fsviz.reading.layout.units import is_interferometers, with_unit
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.numbers import Notation
from fsviz.reading.ordinate import ordinate_of_shape, technique_of_axis
from fsviz.reading.table import Table
from fsviz.techniques import TECHNIQUES

LABELS = {name: technique.label for name, technique in TECHNIQUES.items()}
FEWEST_FEATURES, PLAINLY_PEAKS = 10, 40  # a smaller table may as well be of anything else
FEWEST_POINTS = 30  # that show a shape

PLAINLY_SPECTRA = 100  # points
NARROW = 0.04  # of the axis: the width of a Raman peak

RAMAN_WIDTH = 30  # cm⁻¹
LARGEST_RATIO = 150  # no absorbance, transmittance or reflectance is so large


def kind_of_data(table: Table, log: ReadingLog) -> tuple[Features, Ordinate, TechniqueName]:
    rows, given = shape.some_rows(table.values), log.choices.technique
    alike = shape.neighbours_are_alike(rows)
    if (
        table.features.axis is None
        or given == "peaks"
        or (not given and _are_ions(table, alike, log))
    ):
        return _of_table(table, rows, alike, log)
    return _of_spectra(table, rows, log)


def _are_ions(table: Table, alike: bool, log: ReadingLog) -> bool:
    """A number in a header does not make a spectrum."""
    features, unit = table.features, log.choices.unit or table.features.unit
    assert features.axis is not None
    if unit == "m/z" and not axis.is_regular(features.axis):
        return not alike or len(features) < FEWEST_POINTS
    if alike or unit not in ("m/z", "none") or table.raman or len(features) < FEWEST_FEATURES:
        return False
    if unit == "m/z" or (len(features) >= FEWEST_POINTS and not axis.is_regular(features.axis)):
        return True
    # A noisy spectrum's neighbours differ too, but by its noise alone.
    rows = shape.some_rows(table.values)
    steps = np.median(np.abs(np.diff(rows.mean(axis=0))))
    return bool(steps > np.median(rows.std(axis=0)) and _are_amounts(table.values))


def _of_table(
    table: Table, rows: Floats, alike: bool, log: ReadingLog
) -> tuple[Features, Ordinate, TechniqueName]:
    features, count = table.features, len(table.features)
    if features.axis is not None:
        unit = log.decide("unit", features.unit) if log.choices.unit else features.unit
        features = replace(features, axis=None, masses=features.axis, unit=unit)
    elif (masses := _masses_in(features.names)) is not None and not alike:
        features = replace(features, masses=masses)
    guess: TechniqueName = "unknown"
    sure = True
    if alike and count >= FEWEST_POINTS:  # spectra that have lost their axis
        if table.raman or shape.peak_width(rows, np.arange(count, dtype=float)) < NARROW * count:
            guess, sure = "raman", table.raman
        elif count >= PLAINLY_SPECTRA:  # with broad bands
            guess, sure = "near_infrared", False
    elif features.masses is not None or (count >= FEWEST_FEATURES and _are_amounts(table.values)):
        guess, sure = "peaks", features.masses is not None or count >= PLAINLY_PEAKS
    return features, table.ordinate, _decided(guess, sure, log)


def _masses_in(names: tuple[str, ...]) -> Floats | None:
    numbers = Notation().parse(list(names))
    return numbers if np.isfinite(numbers).all() and (numbers % 1).any() else None


def _are_amounts(values: Floats) -> bool:
    """Or their logarithms, which vary about as much at any level."""
    rows = shape.some_rows(values)
    if len(rows) < 3 or len(np.unique(rows)) < 2 * FEWEST_FEATURES:
        return False
    if vary_as_amounts(values):
        return True
    low, middle, high = np.quantile(rows.std(axis=0), [0.25, 0.5, 0.75])
    levels_differ = rows.mean(axis=0).std() > middle
    return bool(np.abs(rows).max() < LARGEST_LOGARITHM and levels_differ and high < 3 * low)


def _of_spectra(
    table: Table, rows: Floats, log: ReadingLog
) -> tuple[Features, Ordinate, TechniqueName]:
    x, mean, ordinate = table.features.axis, rows.mean(axis=0), table.ordinate
    assert x is not None
    counts = ordinate == "intensity" or mean.max() > LARGEST_RATIO
    said = table.raman or log.choices.technique == "raman"
    on_background = len(x) >= FEWEST_POINTS and _stand_on_a_background(rows, x)
    features, sure = with_unit(table.features, log, counts or on_background, said)
    guessed = ordinate_of_shape(mean, features.unit) if ordinate == "unknown" else ordinate
    # A normalised Raman spectrum has the shape of absorbance, so that shape decides nothing.
    known = log.choices.ordinate or (guessed if guessed == "transmittance" else ordinate)
    guess, certain = _technique(features, known, sure, counts, on_background, table.raman)
    if guess == "unknown" and _is_nmr(features, mean):
        guess = "nmr"
    if guess == "unknown" and len(x) >= PLAINLY_SPECTRA and shape.neighbours_are_alike(rows):
        certain = False
        if features.unit == "cm-1" and x.max() < 4500 and not counts:
            # Raman shifts are listed upwards, and their peaks are narrower.
            guess, certain = "infrared", x[0] > x[-1] or shape.peak_width(rows, x) > RAMAN_WIDTH
    if "unit" in log.guesses and log.guesses["unit"].doubt:
        certain = True  # the question about the unit asks this too
    technique = _decided(guess, certain, log)
    if ordinate == "unknown" and technique in ("raman", "nmr", "mass_spectra"):
        guessed = "intensity"
    elif ordinate == "unknown" != guessed and not log.choices.ordinate:
        log.note("ordinate_guessed", ordinate=guessed)
    features = replace(features, shifts=technique == "raman" and features.unit == "cm-1")
    return features, log.decide("ordinate", guessed), technique


def _technique(
    features: Features,
    ordinate: Ordinate,
    unit_is_sure: bool,
    counts: bool,
    on_background: bool,
    said_raman: bool,
) -> tuple[TechniqueName, bool]:
    """By the first evidence that fits; and whether it leaves no doubt."""
    x, unit = features.axis, features.unit
    assert x is not None
    if unit in ("ppm", "m/z"):
        return "nmr" if unit == "ppm" else "mass_spectra", True
    if said_raman:
        return "raman", True
    by_axis = technique_of_axis(features, ordinate)
    if by_axis != "unknown" and unit_is_sure and (ordinate != "unknown" or not counts):
        return by_axis, True
    absorbs = ordinate in ("absorbance", "transmittance", "reflectance")
    if unit == "cm-1" and x.max() < 4500 and not absorbs:
        # Infrared instruments stop near 400 cm⁻¹, and space their points evenly.
        if counts or x.min() < 350:
            return "raman", (counts and x.min() < 350) or _is_dispersive(x)
        if is_interferometers(x) or x.max() > 3900:
            return "infrared", True
        if _is_dispersive(x) or x.min() < 390:
            return "raman", False
    if on_background and not absorbs and (counts or unit != "nm"):
        return "raman", False
    if unit == "nm" and x.min() >= 700 and not counts:
        return "near_infrared", True
    visible = unit == "nm" and x.max() <= 1100 and (x.min() < 400 or x.max() <= 800)
    return "ultraviolet" if visible and not counts else "unknown", True


def _is_dispersive(x: Floats) -> bool:
    """A grating's pixels lie ever closer in wavenumbers."""
    steps = np.abs(np.diff(np.sort(x)))
    first, *_, last = (part.mean() for part in np.array_split(steps, 4)) if len(x) > 8 else (1, 1)
    return bool(axis.is_regular(x) and first > 1.03 * last)


def _is_nmr(features: Features, mean: Floats) -> bool:
    """Protons' shifts, with peaks on a bare baseline."""
    x = features.axis
    assert x is not None
    protons = -10 < x.min() < 1 and 4 < x.max() < 20 and len(x) > 100
    bare = np.quantile(np.abs(mean), 0.3) < 0.04 * mean.max()
    return bool(features.unit == "none" and protons and bare)


def _stand_on_a_background(rows: Floats, x: Floats) -> bool:
    """Narrow peaks, under which a smooth curve varies more than they do."""
    widest = NARROW * float(np.ptp(x))
    return shape.background_ratio(rows, x) > 1 and shape.peak_width(rows, x) < widest


def _decided(guess: TechniqueName, sure: bool, log: ReadingLog) -> TechniqueName:
    doubt = None if sure else question("which_technique", guess=guess)
    return log.decide("technique", guess, LABELS, doubt)
