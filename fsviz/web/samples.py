"""The data sets that come with fsviz."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Sample:
    file: str
    title: str
    description: str
    credit: str
    choices: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)


SAMPLES = (
    Sample(
        "coffee.csv",
        "Instant coffee",
        "Arabica against Robusta: 56 mid-infrared spectra.",
        "Quadram Institute; Briandet, Kemsley and Wilson 1996",
        {"unit": "cm-1", "ordinate": "absorbance"},
    ),
    Sample(
        "plastics.csv",
        "Plastics",
        "HDPE against LDPE: 134 FTIR spectra, corrected for baseline and intensity.",
        "A subset of Villegas-Camacho et al. 2024, CC BY 4.0",
        {"unit": "cm-1", "ordinate": "transmittance"},
        {"preprocessing": "absorbance,baseline 7,normalise"},  # or an offset hides the bands
    ),
    Sample(
        "corn.csv",
        "Corn",
        "A calibration: the moisture of 80 samples, from near-infrared spectra.",
        "Cargill (Mike Blackburn), by way of Eigenvector Research",
        {"target": "Moisture", "unit": "nm", "ordinate": "absorbance"},
    ),
    Sample(
        "simulated_fat.csv",
        "Simulated fat",
        "134 fat-like spectra whose true marker bands are known.",
        "Simulated, not measured",
        {"unit": "cm-1", "ordinate": "absorbance"},
    ),
    Sample(
        "coffee_rankings.csv",
        "Ready-made rankings",
        "Runs of three selectors on the coffee spectra, made elsewhere.",
        "Ranked with WEKA",
        {"unit": "cm-1"},
    ),
)

# In sample_data/layouts.
LAYOUTS = {
    "spectra_in_rows.csv": "spectra in rows",
    "spectra_in_columns.csv": "spectra in columns",
    "ranks_in_rows.csv": "ranks in rows",
    "scores_in_columns.csv": "scores in columns",
    "scores_long.csv": "long form",
    "name_lists.csv": "lists of names",
    "selections.csv": "0/1 selections",
}
