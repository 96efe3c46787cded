"""What the test found. It is stored, so that a later release shows it as it was."""

from dataclasses import dataclass
from typing import Literal

from fsviz.data import Floats, Ints
from fsviz.notes import Note
from fsviz.preprocessing.recipe import Preprocessor

LEVEL = 0.05
STRICT = 0.01  # the level for a second chance, as for a band where nothing predicts


@dataclass(frozen=True, eq=False)
class BandTest:
    """Adjusted p-values, for each feature."""

    p: Floats
    statistic: Literal["welch", "f", "correlation"]
    described: Preprocessor  # raw rows → the values that directions and sizes are of
    # "corrected": tested after the last of those steps, a weighted MSC. "checked": tested raw,
    # and had to hold after a correction too.
    scatter: Literal["none", "checked", "corrected"] = "none"
    p_raw: Floats | None = None  # with no regard to scatter
    explained_by: Ints | None = None  # the covariate without which it would be confirmed, or −1
    pairs: Ints | None = None  # pairs × 2 classes, with three or more. −1 is all the rest
    p_pairs: Floats | None = None  # pairs × features, adjusted over both
    notes: tuple[Note, ...] = ()
    scatter_alone: bool = False  # overall level or intensity differs, and nothing else is shown to
    by_steady_peaks: bool = False  # the MSC is fitted on the baseline and on those peaks alone
