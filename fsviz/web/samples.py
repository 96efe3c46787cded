"""The data sets that come with fsviz."""

import lzma
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fsviz.bundled import bundled
from fsviz.storage.parts import unpack


@dataclass(frozen=True)
class Sample:
    file: str
    title: str
    description: str
    credit: str
    choices: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def first_stage_file(self) -> Path:
        return bundled("sample_data") / "first_stage" / f"{Path(self.file).stem}.xz"

    def first_stage(self) -> dict[str, Any]:
        """Its study's rankings and band test, so that a first click waits for no compiler."""
        if not self.first_stage_file.exists():  # ready-made rankings need none
            return {}
        return dict(unpack(lzma.decompress(self.first_stage_file.read_bytes())))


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
        "simulated_raman.csv",
        "Simulated Raman",
        "60 serum-like spectra on fluorescence, with three known marker peaks.",
        "Simulated, not measured",
    ),
    Sample(
        "simulated_metabolites.csv",
        "Simulated metabolites",
        "A peak table with QC pools, batches, dilution and five known markers.",
        "Simulated, not measured",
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
