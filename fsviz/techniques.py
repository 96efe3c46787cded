"""Each technique, declared once. Preprocessing, the test, the figures and the words read this."""

from dataclasses import dataclass, replace
from typing import Literal

from fsviz.data import Dataset, TechniqueName

Steps = tuple[str, ...]

FIRST, SECOND = "savgol 11 2 1", "savgol 15 2 2"
OF_SPECTRA: tuple[Steps, ...] = (
    (),
    ("snv",),
    (FIRST,),
    (SECOND,),
    ("snv", FIRST),
    (SECOND, "snv"),
)


@dataclass(frozen=True, kw_only=True)
class Technique:
    label: str
    measurements: str  # "Treated as …"
    neighbours: bool = True  # are alike, so they form bands and fill one another's gaps
    detectors: bool = True  # may take over from one another, with a jump

    # The standard treatment. `planning.treatment` leaves out what some data do not need.
    cleaning: Steps = ()
    levelling: Steps = ()  # takes out the nuisance, with no regard to labels
    corrections: tuple[Steps, ...] = OF_SPECTRA  # to choose among, on top of it; simplest first

    # What is nuisance to the test.
    baseline: Literal["none", "offset", "line", "splines"] = "line"
    gain: bool = True
    absorbs: bool = True  # by Beer's law, a quantity can be in the baseline as well as the gain
    shot_noise: bool = False  # the spread follows the background, so it is no signal
    batched: bool = False  # samples are run in batches, which may be numbered

    assignments: Literal["infrared", "raman"] | None = None
    volcano: bool = False  # takes the spectrum's place
    level: str = "overall level"
    nuisance: str = "overall level, intensity and baseline"
    nuisance_in_a_word: str = "scatter"
    causes: str = "particle size, thickness or the amount of sample"


SPECTRA = Technique(label="Other, or not known", measurements="spectra")
NMR = Technique(
    label="NMR",
    measurements="NMR spectra",
    detectors=False,
    levelling=("total",),
    corrections=((),),
    baseline="offset",
    absorbs=False,
    level="baseline",
    nuisance="baseline and dilution",
    nuisance_in_a_word="baseline",
    causes="dilution, the receiver's gain or the number of scans",
)
TABLE = Technique(
    label=SPECTRA.label,
    measurements="a plain table",
    neighbours=False,
    detectors=False,
    corrections=((),),
    baseline="none",
    gain=False,
)
TECHNIQUES: dict[TechniqueName, Technique] = {
    "infrared": replace(SPECTRA, label="Mid-infrared", assignments="infrared"),
    "near_infrared": replace(SPECTRA, label="Near-infrared", assignments="infrared"),
    "ultraviolet": replace(
        SPECTRA, label="Ultraviolet or visible", causes="turbidity, path length or concentration"
    ),
    "raman": Technique(
        label="Raman",
        measurements="Raman spectra",
        cleaning=("despike", "savgol"),
        levelling=("background", "normalise"),
        corrections=((),),
        baseline="splines",
        absorbs=False,
        shot_noise=True,
        assignments="raman",
        level="background",
        nuisance="background and intensity",
        nuisance_in_a_word="background",
        causes="fluorescence, focus or the laser's power",
    ),
    "nmr": NMR,
    "mass_spectra": replace(
        NMR,
        label="Whole mass spectra",
        measurements="mass spectra",
        baseline="splines",
        nuisance="baseline and total ion current",
        causes="the amount of sample, or how well it ionised",
    ),
    "peaks": replace(
        TABLE,
        label="A peak table, or other amounts",
        measurements="a peak table",
        cleaning=("log_amounts",),
        levelling=("dilution",),
        baseline="offset",
        absorbs=False,
        batched=True,
        volcano=True,
        level="overall amount",
        nuisance="dilution",
        nuisance_in_a_word="dilution",
        causes="dilution or the amount of sample",
    ),
    "unknown": SPECTRA,
}


def technique_of(data: Dataset) -> Technique:
    features = data.features
    if features.axis is None and data.technique not in ("raman", "peaks"):
        return TABLE
    if data.technique == "unknown" and features.unit == "m/z":
        return TABLE
    return TECHNIQUES[data.technique]


def is_spectrum(data: Dataset) -> bool:
    """Whether neighbours on an axis measure nearly the same thing."""
    return technique_of(data).neighbours and data.features.axis is not None
