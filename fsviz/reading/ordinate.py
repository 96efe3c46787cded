"""What a spectrum's values are. High transmittance is low absorption, so it matters."""

import re

import numpy as np

from fsviz.data import Array, Features, Floats, Ordinate, TechniqueName, Unit
from fsviz.reading.words import words_in

RATIOS = ("transmittance", "reflectance")
_NAMES: dict[Ordinate, str] = {
    "absorbance": r"absorban|\babs\b|log\s*\(?1/[rt]",
    "transmittance": r"transmi|%\s?t\b",
    "reflectance": r"reflect|%\s?r\b",
    "intensity": r"intensit|counts|raman",
}
_TECHNIQUE = re.compile(r"total\W+(internal\W+)?reflect|transmission\W+(cell|mode)", re.I)


def ordinate_in(text: str) -> Ordinate:
    return next(
        (o for o, pattern in _NAMES.items() if re.search(pattern, text.casefold())), "unknown"
    )


def says_raman(text: str) -> bool:
    """And no other technique."""
    said = set(words_in(text))
    return "raman" in text.casefold() and said.isdisjoint(["ir", "ftir", "nir", "mir", "infrared"])


def ordinate_in_title(title: str, spectrum: Floats, unit: Unit) -> Ordinate:
    """Prose may name the technique, such as reflectance, where the values are absorbance."""
    said = ordinate_in(_TECHNIQUE.sub("", title))
    if said == "unknown" or re.search(rf"[:=]\W*({_NAMES[said]})", title.casefold()):
        return said
    shape = ordinate_of_shape(spectrum, "cm-1" if unit == "none" else unit)
    against = {"absorbance": ("reflectance", "transmittance"), "transmittance": ("absorbance",)}
    return "unknown" if said in against.get(shape, ()) else said


def ratio_scale(values: Floats) -> Array:
    """For each spectrum of transmittance or reflectance: "percent" or "fraction"."""
    return np.where(np.fmax.reduce(values, axis=-1) > 2, "percent", "fraction")


def converted(values: Floats, source: str, wanted: str) -> Floats:
    """Between "absorbance", "fraction" and "percent". A ratio of 0 or less has no absorbance."""
    whole = {"fraction": 1, "percent": 100}
    with np.errstate(all="ignore"):
        ratio = values / whole[source] if source in whole else 10**-values
        result = ratio * whole[wanted] if wanted in whole else -np.log10(ratio)
    return np.where(np.isfinite(result), result, np.nan)


def mismatch(spectra: Floats, reference: Floats) -> Array:
    """How far each lies from the reference, where both have values. Infinite if nowhere."""
    apart = np.abs(spectra - reference)
    known = np.isfinite(apart)
    total, count = apart.sum(axis=-1, where=known), known.sum(axis=-1)
    return np.where(count > 0, total / np.maximum(count, 1), np.inf)


def ordinate_of_shape(spectrum: Floats, unit: Unit = "cm-1") -> Ordinate:
    """Infrared bands dip from a level near 100% in transmittance, and rise in absorbance."""
    spectrum = spectrum[~np.isnan(spectrum)]
    if unit != "cm-1" or len(spectrum) < 20:
        return "unknown"
    low, middle, high = np.percentile(spectrum, [0.5, 50, 99.5])
    height = (middle - low) / ((high - low) or 1)
    if height > 0.6 and low >= 0 and (0.7 < middle < 1.15 or 60 < middle < 115):
        return "transmittance"
    if height < 0.45 and low > -0.3:
        return "absorbance" if high < 6 else "intensity"
    return "unknown"


def technique_of_axis(features: Features, ordinate: Ordinate) -> TechniqueName:
    """What the axis and the stated kind of values leave no doubt about."""
    if features.axis is None or features.unit not in ("cm-1", "nm", "um"):
        return "unknown"
    ends = np.array([features.axis.min(), features.axis.max()])
    absorbs = ordinate in ("absorbance", "transmittance", "reflectance")
    if features.unit == "cm-1" and (ends[0] < 2500 or ends[1] < 4500):
        # Infrared instruments stop at 400 cm⁻¹, and Raman shifts go on below.
        raman = ordinate == "intensity" and ends[0] < 350 and ends[1] < 4500
        return "infrared" if absorbs else "raman" if raman else "unknown"
    factor = {"nm": 1, "um": 1000}.get(features.unit)
    low, high = ends * factor if factor else 1e7 / np.maximum(ends[::-1], 1)
    if low > 2400:
        return "infrared" if absorbs else "unknown"
    beyond_visible = high > 1000 and high - low > 150 and ordinate != "intensity"
    return "near_infrared" if beyond_visible and (absorbs or high < 2700) else "unknown"
