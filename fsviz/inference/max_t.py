"""The max-T permutation test of Westfall and Young: p-values that allow for looking everywhere."""

from collections.abc import Callable

import numpy as np

from fsviz.data import Array, Floats
from fsviz.design.columns import basis_of
from fsviz.design.shuffles import Exchanges
from fsviz.design.streams import Stream, generator
from fsviz.inference.contrasts import Contrasts

SHUFFLES = 999
FEWEST_FOR_WELCH = 5
BLOCK = 128  # features, whose statistics in every shuffle stay in the cache
ROUNDING = 1e-5  # of single precision, which halves the time

Statistic = Callable[[Array], Array]  # units × features → labellings × features


def uses_welch(contrasts: Contrasts) -> bool:
    design = contrasts.design
    plain = not (design.quantity or contrasts.adjusted)
    return plain and design.per_class.min() >= FEWEST_FOR_WELCH


def adjusted_p(contrasts: Contrasts, seed: int) -> Floats:
    """Where a small class varies more, permuting is too lenient, so a bootstrap must agree."""
    design, rng = contrasts.design, generator(seed, Stream.BAND_TEST)
    sources = np.vstack([np.arange(len(design.y)), Exchanges.of(design).shuffles(SHUFFLES, rng)])
    if uses_welch(contrasts):
        classes = np.arange(design.y.max() + 1)[:, None, None]
        statistic = _welch_f(design.y[sources] == classes)
    else:
        statistic = _explained_share(contrasts, sources)
    p = _against_largest(contrasts, lambda each: statistic(_single(contrasts.standardised(each))))
    if contrasts.small_and_wide is None:
        return p
    return np.maximum(p, _against_largest(contrasts, _bootstrapped(contrasts, rng)))


def _single(values: Array) -> Array:
    return values.astype(np.float32)


def _against_largest(contrasts: Contrasts, statistic: Statistic) -> Floats:
    """The statistic's first row is the true labels'."""
    features = contrasts.values.shape[1]
    own, largest = np.empty(features), np.zeros(SHUFFLES)
    for start in range(0, features, BLOCK):
        block = slice(start, start + BLOCK)
        found = statistic(contrasts.values[:, block])
        own[block], largest = found[0], np.maximum(largest, found[1:].max(axis=1))
    smaller = np.searchsorted(np.sort(largest), own * (1 - ROUNDING))
    return np.asarray((1 + SHUFFLES - smaller) / (1 + SHUFFLES))


def _explained_share(contrasts: Contrasts, sources: Array) -> Statistic:
    """Partial R², which orders features as the plain F and |r| do.

    What is permuted is the part of the target that the blocks and covariates leave unexplained.
    """
    coding = contrasts.design.coding
    coding = contrasts.centred(coding if contrasts.design.quantity else coding[:, 1:])
    (count, units), outputs = sources.shape, coding.shape[1]
    side_by_side = coding[sources.T].reshape(units, count * outputs)
    centred = contrasts.centred(side_by_side).reshape(units, count, outputs).transpose(1, 2, 0)
    _, lengths, bases = np.linalg.svd(centred, full_matrices=False)
    bases *= (lengths > 1e-9 * np.linalg.norm(coding))[..., None]
    flat = _single(bases.reshape(-1, units))
    return lambda values: np.square(flat @ values).reshape(count, -1, values.shape[1]).sum(axis=1)


def _welch_f(members: Array) -> Statistic:
    """Each class is weighted by its own variance. `members` is classes × labellings × units."""
    classes, count, units = members.shape
    sizes = _single(np.maximum(members.sum(axis=2, keepdims=True), 2))
    averaging = _single((members / sizes).reshape(-1, units))
    crowding = 2 * (classes - 2) / (classes**2 - 1)

    def statistic(values: Array) -> Array:
        means = (averaging @ values).reshape(classes, count, -1)
        spread = (averaging @ np.square(values)).reshape(means.shape) - np.square(means)
        weights = (sizes - 1) / np.maximum(spread, ROUNDING / units)
        total = weights.sum(axis=0)
        means -= (weights * means).sum(axis=0) / total
        between = (weights * np.square(means)).sum(axis=0) / (classes - 1)
        if crowding:
            between /= 1 + crowding * (np.square(1 - weights / total) / (sizes - 1)).sum(axis=0)
        return np.asarray(between)

    return statistic


def _bootstrapped(contrasts: Contrasts, rng: np.random.Generator) -> Statistic:
    """Welch's F of the true classes, and then of each class's residuals drawn with replacement."""
    coding = contrasts.design.coding
    members = coding.T[:, None].astype(np.intp)
    drawn = [rng.multinomial(own.sum(), own / own.sum(), SHUFFLES) for own in members[:, 0]]
    observed, resampled = _welch_f(members), _welch_f(np.array(drawn))
    # Adjusting leaves less of the classes' coding to compare by, and the same noise.
    plain, left = coding - coding.mean(axis=0), contrasts.centred(coding)
    kept = np.linalg.norm(left) / np.linalg.norm(plain)
    target, inverse = basis_of(left), np.linalg.pinv(left, 1e-9)

    def statistic(values: Floats) -> Array:
        values = contrasts.standardised(values)
        residuals = values - target @ (target.T @ values)
        with_effects = residuals + kept * plain @ (inverse @ values)
        return np.vstack([observed(_single(with_effects)), resampled(_single(residuals))])

    return statistic
