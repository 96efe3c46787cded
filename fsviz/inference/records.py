"""What the test found. It is stored, so that a later release shows it as it was."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.inference.contrasts import Pair
from fsviz.inference.scatter import ScatterFit
from fsviz.notes import Note
from fsviz.preprocessing.recipe import Preprocessor

LEVEL = 0.05

Status = Literal["reliable", "nothing_reliable", "provisional", "cannot_tell", "did_not_hold"]


@dataclass(frozen=True, eq=False)
class Verdict:
    """Every page, figure, table and file reads this one value."""

    status: Status
    reason: Note
    p: float | None = None
    band_level: float = LEVEL  # the adjusted p at which a band is confirmed

    @property
    def withholds(self) -> bool:
        """Whether nothing that the selectors found may be claimed."""
        negative = self.status in ("nothing_reliable", "cannot_tell")
        return negative and self.reason.code != "rankings"


@dataclass(frozen=True)
class Replication:
    """Of one band, in the test set. All but the first three say why it could not be tested."""

    outcome: Literal["replicated", "reversed", "absent", "lacks_class", "too_few", "constant"]
    p: float | None = None  # in the band's own direction, adjusted over the bands


@dataclass(frozen=True, eq=False)
class Comparison:
    """Of all classes or a quantity, or of one pair: where they differ, whatever k is."""

    p: Floats  # for each feature, adjusted
    band: Ints  # for each feature, the confirmed band that it lies in, surest first; or −1
    peaks: Ints  # for each band
    pair: Pair | None = None
    replications: tuple[Replication, ...] = ()  # for each band, if there is a test set
    weights: Floats | None = None  # of the points, in a pair's own fit of the scatter

    def members(self) -> list[Ints]:
        """For each band, its features."""
        order = np.argsort(self.band, kind="stable")
        return np.split(order, np.searchsorted(self.band[order], np.arange(len(self.peaks))))[1:]


@dataclass(frozen=True, eq=False)
class Inference:
    verdict: Verdict  # before any test set is seen
    overall: Comparison
    described: Preprocessor  # raw rows → the values that directions and sizes are of,
    levelled: Preprocessor | None  # or these, where a standard treatment takes out nuisance,
    scatter: ScatterFit | None  # after this
    methods: tuple[Note, ...]  # how it was tested
    raw: Comparison | None = None  # with no regard to scatter
    pairs: tuple[Comparison, ...] = ()  # with three classes or more
    explained_by: Ints | None = None  # the covariate without which a feature would be confirmed
    notes: tuple[Note, ...] = ()

    def preprocessed(self, rows: Floats, raw: bool = False) -> Floats:
        """NaN where a row cannot be. This is the slow part, and the same for every pair."""
        return (self.described if raw else self.levelled or self.described).each(rows)[0]

    def corrected(self, values: Floats, raw: bool = False, pair: Pair | None = None) -> Floats:
        """Preprocessed values → those that directions and sizes are of."""
        weights = next((own.weights for own in self.pairs if own.pair == pair), None)
        return values if raw else without_scatter(values, self.scatter, weights)


def without_scatter(values: Floats, scatter: ScatterFit | None, weights: Floats | None) -> Floats:
    """A pair is described as it was tested: by the points in which those two classes agree."""
    if scatter is None:
        return values
    return (scatter if weights is None else replace(scatter, weights=weights))(values)
