"""The band test of format 2's release, frozen."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from fsviz.data import Array, Floats, Ints
from fsviz.design.design import Design, codes
from fsviz.design.shuffles import Exchanges
from fsviz.design.streams import Stream, generator

SHUFFLES = 999
FEWEST_FOR_WELCH = 5
BLOCK = 128  # features, whose statistics in every shuffle stay in the cache
ROUNDING = 1e-5  # of single precision, which halves the time

Statistic = Callable[[Array], Array]  # units × features → labellings × features


def _means(values: Floats, group: Ints) -> Floats:
    """Each group's mean of the rows."""
    shares = 1 / np.bincount(group)[group]
    return np.asarray(csr_array((shares, (group, np.arange(len(group))))) @ values)


@dataclass(frozen=True, eq=False)
class Contrasts:
    values: Floats  # units × features
    design: Design  # with a row for each unit
    block: Ints  # units are compared within their specimen if paired, and within their batch

    @classmethod
    def of(cls, values: Floats, design: Design) -> "Contrasts":
        missing = np.isnan(values)
        if missing.any():
            present = np.maximum((~missing).sum(axis=0), 1)
            values = np.where(missing, values.sum(axis=0, where=~missing) / present, values)
        batch = np.zeros(len(values), int) if design.batch is None else design.batch
        unit = codes(design.condition * (batch.max() + 1) + batch)
        first = np.unique(unit, return_index=True)[1]
        units = design.take(first)
        if design.quantity:
            units = replace(units, y=_means(design.y, unit))
        block = codes(design.specimen[first] * design.paired * (batch.max() + 1) + batch[first])
        single = np.array_equal(unit, np.arange(len(unit)))
        return cls(values if single else _means(values, unit), units, block)

    @property
    def blocked(self) -> bool:
        return bool(self.block.any())

    def centred(self, values: Floats) -> Floats:
        """Less each block's mean, with rounding error taken for the zero that it is."""
        centred = values - _means(values, self.block)[self.block]
        return np.where(np.abs(centred) > 1e-12 * np.abs(values).max(axis=0), centred, 0)

    def standardised(self, values: Floats) -> Floats:
        """Centred columns of length 1, or of zeros."""
        centred = self.centred(values)
        length = np.linalg.norm(centred, axis=0)
        return np.asarray(centred / np.where(length > 0, length, 1))

    def coding(self, y: Array) -> Floats:
        """The quantity, or an indicator for each class, along a new last axis."""
        return y[..., None] if self.design.quantity else np.eye(self.design.y.max() + 1)[y]


def uses_welch(contrasts: Contrasts) -> bool:
    design = contrasts.design
    return not (design.quantity or contrasts.blocked) and design.per_class.min() >= FEWEST_FOR_WELCH


def adjusted_p(contrasts: Contrasts, seed: int) -> Floats:
    design, features = contrasts.design, contrasts.values.shape[1]
    sources = Exchanges.of(design).shuffles(SHUFFLES, generator(seed, Stream.BAND_TEST))
    labellings = np.vstack([design.y, design.y[sources]])
    statistic = (welch_f if uses_welch(contrasts) else explained_share)(contrasts, labellings)
    own, largest = np.empty(features), np.zeros(SHUFFLES)
    for start in range(0, features, BLOCK):
        block = slice(start, start + BLOCK)
        found = statistic(contrasts.standardised(contrasts.values[:, block]).astype(np.float32))
        own[block], largest = found[0], np.maximum(largest, found[1:].max(axis=1))
    smaller = np.searchsorted(np.sort(largest), own * (1 - ROUNDING))
    return np.asarray((1 + SHUFFLES - smaller) / (1 + SHUFFLES))


def explained_share(contrasts: Contrasts, labellings: Array) -> Statistic:
    """R², which orders features as the plain F and |r| do."""
    coding = contrasts.coding(labellings.T)
    coding = coding if contrasts.design.quantity else coding[..., 1:]
    units, count, columns = coding.shape
    centred = contrasts.centred(coding.reshape(units, -1)).reshape(coding.shape).transpose(1, 2, 0)
    _, lengths, bases = np.linalg.svd(centred, full_matrices=False)
    bases *= (lengths > 1e-9 * lengths[:, :1])[..., None]
    flat = bases.reshape(-1, units).astype(np.float32)
    return lambda values: np.square(flat @ values).reshape(count, columns, -1).sum(axis=1)


def welch_f(contrasts: Contrasts, labellings: Array) -> Statistic:
    """Each class is weighted by its own variance."""
    classes, (count, units) = contrasts.design.y.max() + 1, labellings.shape
    members = labellings == np.arange(classes)[:, None, None]
    sizes = np.maximum(members.sum(axis=2, keepdims=True), 2).astype(np.float32)
    averaging = (members / sizes).reshape(-1, units).astype(np.float32)
    crowding = 2 * (int(classes) - 2) / (int(classes) ** 2 - 1)

    def statistic(values: Array) -> Array:
        means = (averaging @ values).reshape(classes, count, -1)
        spread = (averaging @ np.square(values)).reshape(means.shape) - np.square(means)
        weights = (sizes - 1) / np.maximum(spread, ROUNDING / units)
        total = weights.sum(axis=0)
        means -= (weights * means).sum(axis=0) / total
        between = (weights * np.square(means)).sum(axis=0) / int(classes - 1)
        if crowding:
            between /= 1 + crowding * (np.square(1 - weights / total) / (sizes - 1)).sum(axis=0)
        return np.asarray(between)

    return statistic
