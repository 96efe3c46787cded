"""The true labels beside 999 shuffles of them, as the weights that statistics are made of."""

from dataclasses import dataclass

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array, Floats, Ints
from fsviz.design.shuffles import Exchanges
from fsviz.design.streams import Stream, generator
from fsviz.inference.contrasts import Contrasts

SHUFFLES = 999
ROUNDING = 1e-4  # of single precision, which halves the time


@dataclass(frozen=True, eq=False)
class Labellings:
    """The first is the true one.

    What is shuffled is the part of the target that blocks and covariates leave unexplained.
    """

    units: Contrasts
    sources: Ints  # labellings × units: the unit whose label each takes

    @classmethod
    def of(cls, units: Contrasts, seed: int) -> "Labellings":
        rng = generator(seed, Stream.BAND_TEST)
        shuffles = Exchanges.of(units.design).shuffles(SHUFFLES, rng)
        return cls(units, np.vstack([np.arange(len(units.block)), shuffles]))

    @cached_attribute
    def contrasts(self) -> Array:
        """Labellings × contrasts × units, each of length 1.

        A quantity and two classes have one. Of more classes, each is set against the rest.
        """
        coding = self.units.design.coding
        coding = self.units.centred(coding[:, 1:] if coding.shape[1] == 2 else coding)
        count, units = self.sources.shape
        side_by_side = self.units.standardised(coding[self.sources.T].reshape(units, -1))
        by_labelling = side_by_side.reshape(units, count, -1).transpose(1, 2, 0)
        return np.ascontiguousarray(by_labelling, np.float32)

    @cached_attribute
    def shares(self) -> Array:
        """For each contrast, the weight with which its squares add up to those between classes."""
        y = self.units.design.y
        if self.contrasts.shape[1] == 1:
            return np.ones(1, np.float32)
        return (1 - np.bincount(y) / len(y)).astype(np.float32)

    def differences(self, values: Array) -> Array:
        """Units × columns → labellings × contrasts × columns."""
        return weighted_sums(self.contrasts, values.astype(np.float32, copy=False))

    def explained(self, values: Array) -> Array:
        """Labellings × columns: the sum of squares that each labelling accounts for."""
        return np.asarray(self.shares @ np.square(self.differences(values)))


def weighted_sums(weights: Array, values: Array) -> Array:
    """`weights @ values` as one product, which is far quicker than one for each labelling."""
    return np.asarray(weights.reshape(-1, len(values)) @ values).reshape(*weights.shape[:2], -1)


def share_as_large(statistics: Array, own: Array) -> Floats:
    """For each of `own`, the share of the statistics that are at least as large."""
    smaller = np.searchsorted(np.sort(statistics), own - ROUNDING * np.abs(own))
    return np.asarray((len(statistics) - smaller) / len(statistics))


def combined(statistics: list[Array]) -> Floats:
    """Tippett's rule: a labelling scores its best rank on any, and its mean rank breaks ties."""
    shares = np.array([share_as_large(statistic, statistic) for statistic in statistics])
    ranks = shares * shares.shape[1]
    order = ranks.min(axis=0).round() + ranks.mean(axis=0) / (ranks.shape[1] + 1)
    return np.asarray(-np.unique(order, return_inverse=True)[1], float)


def p_value(statistics: Array) -> float:
    return float(share_as_large(statistics, statistics[:1])[0])
