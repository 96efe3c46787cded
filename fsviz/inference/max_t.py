"""Each feature's statistic in every labelling, and Westfall and Young's adjusted p-values."""

from dataclasses import dataclass

import numpy as np

from fsviz.data import Array, Floats
from fsviz.design.streams import Stream, generator
from fsviz.inference.contrasts import Contrasts
from fsviz.inference.labellings import SHUFFLES, Labellings, share_as_large, weighted_sums
from fsviz.inference.scatter import RobustFit, ScatterFit

FEWEST_FOR_WELCH = 5
BLOCK = 128  # features, whose statistics in every labelling stay in the cache
LEAST = 1e-5  # of a feature's variance is taken to be left, whatever explains it


@dataclass(frozen=True, eq=False)
class Nuisance:
    """What the robust fit takes out of each difference spectrum."""

    blind: ScatterFit
    robust: RobustFit


@dataclass(frozen=True, eq=False)
class MaxT:
    p: Floats  # for each column
    largest: Array  # statistic, for each labelling
    weights: Floats | None  # of the points, in the true labelling's robust fit


def uses_welch(units: Contrasts) -> bool:
    design = units.design
    return not (design.quantity or units.adjusted) and design.per_class.min() >= FEWEST_FOR_WELCH


def max_t(labellings: Labellings, values: Floats, nuisance: Nuisance | None, seed: int) -> MaxT:
    """`values` are centred units × columns. The nuisance is that of the first columns.

    Where a small class varies more, shuffling is too lenient, so a bootstrap must agree.
    """
    units = labellings.units
    members = None
    if uses_welch(units):
        classes = np.arange(units.design.y.max() + 1)[:, None, None]
        members = units.design.y[labellings.sources] == classes
    found = _tested(_Draws(labellings.contrasts, labellings.shares, members), values, nuisance)
    if units.small_and_wide is None:
        return found
    resampled = _tested(_bootstrap(labellings, seed), values, nuisance)
    return MaxT(np.maximum(found.p, resampled.p), found.largest, found.weights)


@dataclass(frozen=True, eq=False)
class _Draws:
    """The true labelling, and then those of the null."""

    contrasts: Array  # draws × contrasts × units
    shares: Array
    members: Array | None  # for Welch's variance: classes × draws × units, how often each counts
    loads: Array | None = None  # contrasts × classes: their squared weights, where those are fixed
    resampled: Contrasts | None = None  # whose residuals the null is drawn from


def _bootstrap(labellings: Labellings, seed: int) -> _Draws:
    """Each unit's place is taken by the residuals of a random one of its class."""
    units, rng = labellings.units, generator(seed, Stream.BOOTSTRAP)
    y, true = units.design.y, labellings.contrasts[0]
    drawn = np.tile(np.arange(len(y)), (1 + SHUFFLES, 1))
    for label in np.unique(y):
        drawn[1:, y == label] = rng.choice(
            np.flatnonzero(y == label), (SHUFFLES, (y == label).sum())
        )
    cells = (drawn + len(y) * np.arange(len(drawn))[:, None]).ravel()

    def gathered(weights: Array) -> Array:
        return np.bincount(cells, np.tile(weights, len(drawn)), drawn.size).reshape(drawn.shape)

    contrasts = np.stack([gathered(contrast) for contrast in true], axis=1).astype(np.float32)
    members = np.array([gathered(own) for own in units.design.coding.T])
    return _Draws(
        contrasts, labellings.shares, members, np.square(true) @ units.design.coding, units
    )


def _tested(draws: _Draws, values: Floats, nuisance: Nuisance | None) -> MaxT:
    count, columns = len(draws.contrasts), values.shape[1]

    def differences(of: Array) -> tuple[Array, Array]:
        """Draws × contrasts × columns; and the values that the null is of."""
        null = draws.resampled.residuals(of).astype(np.float32) if draws.resampled else of
        found = weighted_sums(draws.contrasts, null)
        found[0] = draws.contrasts[0] @ of
        return found, null

    lengths = np.linalg.norm(values, axis=0)
    scale = np.where(lengths > 0, lengths, np.inf)
    if nuisance:
        binned = differences(nuisance.robust.values)[0]
        refit = nuisance.robust.of(binned)
        gains = None if refit.gains is None else _Gains(refit.gains, draws)
        basis, shape = (
            _padded(terms, columns) / scale for terms in _nuisance_terms(nuisance.blind)
        )
    welch = None if draws.members is None else _Welch(draws, draws.members)
    own, largest = np.empty(columns), np.zeros(count, np.float32)
    for block in (slice(start, start + BLOCK) for start in range(0, columns, BLOCK)):
        some = (values[:, block] / scale[block]).astype(np.float32)
        found, null = differences(some)
        left = np.maximum(1 - draws.shares @ np.square(found), LEAST)[:, None]
        variance = welch.variance(null) if welch else left
        if nuisance:
            found -= weighted_sums(refit.coefficients, basis[:, block].astype(np.float32))
            if gains:
                variance = variance * gains.left(shape[0, block], some, left, found) / left
        statistics = draws.shares @ (np.square(found) / variance)
        # The fit leaves less to vary at the points that steer it.
        statistics /= np.maximum(statistics.mean(axis=0), 1e-12) if nuisance else 1
        own[block], largest = statistics[0], np.maximum(largest, statistics.max(axis=1))
    weights = refit.weights if nuisance else None
    return MaxT(share_as_large(largest, own), largest, weights)


def _nuisance_terms(blind: ScatterFit) -> tuple[Floats, Floats]:
    """Terms × points; and in one row, what a gain adds that no baseline could."""
    last = blind.basis[:, -1:].T
    return blind.basis.T, ScatterFit(blind.baseline, None, blind.weights)(last)


def _padded(terms: Floats, columns: int) -> Floats:
    return np.pad(terms, ((0, 0), (0, columns - terms.shape[1])))


class _Welch:
    """Each difference's variance, from each class's own."""

    def __init__(self, draws: _Draws, members: Array) -> None:
        members = np.ascontiguousarray(members.transpose(1, 0, 2), np.float32)  # draws first
        sizes = np.maximum(members.sum(axis=2, keepdims=True), 2)
        loads = draws.loads
        if loads is None:
            loads = np.square(draws.contrasts) @ members.transpose(0, 2, 1)
        self._loads = (loads * (sizes / (sizes - 1)).transpose(0, 2, 1)).astype(np.float32)
        self._of_means = members / sizes
        self._of_squares = self._loads @ self._of_means
        self._least = self._loads.sum(axis=2, keepdims=True) * LEAST / members.shape[2]

    def variance(self, values: Array) -> Array:
        """Draws × contrasts × columns."""
        squares = weighted_sums(self._of_squares, np.square(values))
        squares -= self._loads @ np.square(weighted_sums(self._of_means, values))
        return np.asarray(np.maximum(squares, self._least))


class _Gains:
    """Each unit's, as the robust fit sees them.

    With few peaks they are far from the blind ones, and bring the noise of the peaks they rest on.
    """

    def __init__(self, gains: Array, draws: _Draws) -> None:
        along = gains @ draws.contrasts.transpose(0, 2, 1)
        self._all, self._within = gains, gains - (along * draws.shares) @ draws.contrasts
        self._shares = draws.shares

    def left(self, shape: Floats, values: Array, before: Array, found: Array) -> Array:
        """The squares that the differences `found` leave unexplained, with these gains taken off.

        They are never fewer than those within the classes, or a shuffle could seem a perfect fit.
        """
        shape = shape.astype(np.float32)

        def added(gains: Array) -> Array:
            own = np.square(gains).sum(axis=2, keepdims=True) * shape
            return np.asarray(shape * (own - 2 * weighted_sums(gains, values)))

        total = 1 + added(self._all)
        unexplained = total - (self._shares @ np.square(found))[:, None]
        within = np.maximum(before + added(self._within), LEAST)
        return np.asarray(np.maximum(unexplained, within))
