"""The design of a study: its specimens, strata, batches and test rows."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array, Floats, Ints, Mask

QUANTITY_STRATA = 5
PAIRED_SHARE = 0.25  # of a quantity's variance; more within specimens is no error of measurement
SAME_DOSE = 0.2  # of the widest gap between a specimen's amounts

Pairing = Literal["paired", "unpaired"]


@dataclass(frozen=True, eq=False)
class Split:
    train: Ints
    test: Ints


def codes(names: Array) -> Ints:
    return np.unique(names, return_inverse=True)[1]


@dataclass(frozen=True, eq=False)
class Design:
    """Each array has an entry for each row. The specimen is the unit of every split and shuffle."""

    y: Array  # class codes from 0, or floats for a quantity
    specimen: Ints  # from 0, without gaps
    paired: bool = False  # the target varies within specimens by design
    batch: Ints | None = None  # labels are exchanged only within one
    test: Mask | None = None  # rows that take part in nothing
    covariates: Floats | None = None  # rows × terms, which shuffles and the band test allow for

    @classmethod
    def of(cls, y: Array, groups: Array | None = None, pairing: Pairing | None = None) -> "Design":
        design = cls(y, np.arange(len(y)) if groups is None else codes(groups))
        return replace(design, paired=pairing == "paired" if pairing else design.looks_paired)

    def take(self, rows: Ints) -> "Design":
        """Of these rows alone. A row that is taken twice stays one specimen."""
        batch = None if self.batch is None else self.batch[rows]
        test = None if self.test is None else self.test[rows]
        terms = None if self.covariates is None else self.covariates[rows]
        return Design(self.y[rows], codes(self.specimen[rows]), self.paired, batch, test, terms)

    def as_batches(self) -> "Design":
        """The other reading of its groups: each is a batch, and each row a specimen."""
        within = self.specimen if self.batch is None else self.specimen * len(self.y) + self.batch
        return replace(self, specimen=np.arange(len(self.y)), paired=False, batch=codes(within))

    @property
    def coding(self) -> Floats:
        """Rows × outputs: the quantity, or 0 and 1 for each class."""
        return self.y[:, None] if self.quantity else np.eye(self.y.max() + 1)[self.y]

    @property
    def studied(self) -> Ints:
        """The rows that are not test rows."""
        return np.arange(len(self.y)) if self.test is None else np.flatnonzero(~self.test)

    @property
    def quantity(self) -> bool:
        return self.y.dtype.kind == "f"

    @property
    def count(self) -> int:
        return int(self.specimen.max()) + 1

    @property
    def replicated(self) -> bool:
        return self.count < len(self.y)

    @cached_attribute
    def members(self) -> list[Ints]:
        """Each specimen's rows."""
        ends = np.bincount(self.specimen).cumsum()
        return np.split(np.argsort(self.specimen, kind="stable"), ends[:-1])

    @cached_attribute
    def amounts(self) -> Floats:
        """Each specimen's mean of the target."""
        return np.bincount(self.specimen, self.y) / np.bincount(self.specimen)

    @cached_attribute
    def holds(self) -> Mask:
        """Specimens × classes. A quantity counts as one class."""
        classes = np.zeros(len(self.y), int) if self.quantity else self.y
        holds = np.zeros((self.count, classes.max() + 1), bool)
        holds[self.specimen, classes] = True
        return holds

    @property
    def per_class(self) -> Ints:
        """The number of specimens in each class that has any."""
        counts = self.holds.sum(axis=0)
        return np.asarray(counts[counts > 0])

    @cached_attribute
    def alike(self) -> list[Ints]:
        """Specimens that hold the same classes."""
        kind = np.unique(self.holds, axis=0, return_inverse=True)[1]
        return [np.flatnonzero(kind == number) for number in range(kind.max() + 1)]

    @cached_attribute
    def strata(self) -> list[Ints]:
        """Specimens that hold the same classes, or similar amounts of a quantity."""
        if not self.quantity:
            return self.alike
        bins = max(1, min(QUANTITY_STRATA, self.count // 10))
        stratum = self.amounts.argsort(kind="stable").argsort() * bins // self.count
        return [np.flatnonzero(stratum == number) for number in range(bins)]

    @property
    def mixed(self) -> Ints:
        """The specimens whose rows differ in the target."""
        first = np.unique(self.specimen, return_index=True)[1]
        return np.unique(self.specimen[self.y != self.y[first][self.specimen]])

    @property
    def within_share(self) -> float:
        """The share of a quantity's variance that lies within specimens."""
        if not self.mixed.size:
            return 0.0
        within = np.square(self.y - self.amounts[self.specimen]).sum() / (len(self.y) - self.count)
        return float(min(1, within / self.y.var(ddof=1)))

    @property
    def looks_paired(self) -> bool:
        most = 2 * len(self.mixed) >= self.count
        return most and (not self.quantity or self.within_share > PAIRED_SHARE)

    @cached_attribute
    def condition(self) -> Ints:
        """For each row, a number that it shares with its true replicates alone.

        Those have its specimen and its class, or its dose in a paired design.
        """
        if not self.quantity:
            return codes(self.specimen * (self.y.max() + 1) + self.y)
        if not self.paired:
            return self.specimen
        dose = np.zeros(len(self.y), int)
        for rows in self.members:
            rising = rows[np.argsort(self.y[rows], kind="stable")]
            gaps = np.diff(self.y[rising])
            dose[rising[1:]] = np.cumsum(gaps > SAME_DOSE * gaps.max(initial=0))
        return codes(self.specimen * (dose.max() + 1) + dose)
