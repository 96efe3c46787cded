"""Partial least squares, by NIPALS on the samples' inner products.

A table is features × samples, so that a feature is one run of memory. Several fits, each on some
of the samples, share each pass over it.
"""

import math

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.numerics.compiled import kernel

COLLINEAR = 1e-20  # a squared score that shrinks this much against earlier ones is rounding error
SQUARINGS = 40

Components = tuple[Floats, Floats, Floats, Floats, Floats]


@kernel
def components(
    table: Floats,
    features: Ints,
    targets: Floats,
    fitted: Floats,
    most: int,
    floor: float,
    share: float,
) -> Components:
    """A fit for each row of `fitted`, which is 1 at its samples and 0 at those held out.

    With no `features`, the table is itself the samples' inner products. `targets` are outputs ×
    samples. A fit ends at a squared covariance under `floor`, or under `share` of its largest.

    Gives the held-out squared error with 1, 2, … components, summed over the fits. Then, for the
    first fit, a row for each component: its weights as a mixture of the samples, the mixture that
    gives its score, that score, and its loadings.
    """
    (fits, n), outputs = fitted.shape, len(targets)
    residuals, known = np.empty((fits, outputs, n)), np.empty((fits * outputs, n))
    # The constant is component 0, so centring is one more orthogonalisation.
    scores, masked = np.zeros((fits, most + 1, n)), np.zeros((fits, most + 1, n))
    weights, mixtures = np.zeros((most + 1, n)), np.zeros((most + 1, n))
    errors, loadings = np.zeros(most + 1), np.zeros((most + 1, outputs))
    spread, mix, largest = np.empty((fits * outputs, n)), np.ones(outputs), np.zeros(fits)
    for a in range(most + 1):
        if a:
            spread = _spread(table, features, known, spread)
        for f in range(fits):
            score, first = scores[f, a], f * outputs
            if a == 0:
                for i in range(n):
                    score[i] = 1.0
                    for c in range(outputs):
                        residuals[f, c, i] = targets[c, i]
            else:
                own = slice(first, first + outputs)
                strength = _leading_mix(spread[own], known[own], mix)
                largest[f] = max(largest[f], strength)
                for c in range(outputs if strength > max(floor, share * largest[f]) else 0):
                    _add(score, mix[c], spread[first + c])
                    if f == 0:
                        _add(weights[a], mix[c], known[first + c])
                        _add(mixtures[a], mix[c], known[first + c])
            _orthonormalise(scores[f], masked[f], fitted[f], a, mixtures, f == 0)
            for c in range(outputs):
                left, loading = residuals[f, c], dot(masked[f, a], residuals[f, c])
                _add(left, -loading, score)
                # Rounding leaves a mean, through which the held-out samples would have a say.
                _add(left, -dot(masked[f, 0], left), scores[f, 0])
                error = 0.0
                for i in range(n):
                    known[first + c, i] = left[i] * fitted[f, i]
                    error += (1 - fitted[f, i]) * left[i] ** 2
                errors[a] += error
                if f == 0:
                    loadings[a, c] = loading
    return errors[1:], weights[1:], mixtures[1:], scores[0, 1:], loadings[1:]


@kernel
def _orthonormalise(
    scores: Floats, masked: Floats, fitted: Floats, a: int, mixtures: Floats, followed: bool
) -> None:
    """Score `a` against the earlier ones, over the fitted samples. It becomes 0 if none is left."""
    score = scores[a]
    start = length = dot(score, score)
    for _ in range(2):
        for earlier in range(a):
            overlap = dot(masked[earlier], score)
            _add(score, -overlap, scores[earlier])
            if followed:
                _add(mixtures[a], -overlap, mixtures[earlier])
        for i in range(len(score)):
            masked[a, i] = score[i] * fitted[i]
        length = dot(masked[a], score)
        if length > 1e-4 * start:  # otherwise a second pass removes the first one's rounding
            break
    shrink = 1 / math.sqrt(length) if length > COLLINEAR * start else 0.0
    for i in range(len(score)):
        score[i] *= shrink
        masked[a, i] *= shrink
        if followed:
            mixtures[a, i] *= shrink


@kernel
def _spread(table: Floats, features: Ints, mixtures: Floats, into: Floats) -> Floats:
    """Each mixture of the samples, times their inner products."""
    if not len(features):
        return mixtures @ table
    for row in range(len(mixtures)):
        _project(table, features, mixtures[row], into[row])
    return into


@kernel
def _project(X: Floats, features: Ints, target: Floats, score: Floats) -> None:
    """score ← Xᵀw for the weights w = X · target, in one pass."""
    n, whole = len(score), len(features) // 4 * 4
    for i in range(n):
        score[i] = 0.0
    for j in range(0, whole, 4):  # Four at a time share the loads of `target` and `score`.
        a, b, c, d = features[j], features[j + 1], features[j + 2], features[j + 3]
        wa = wb = wc = wd = 0.0
        for i in range(n):
            wa += X[a, i] * target[i]
            wb += X[b, i] * target[i]
            wc += X[c, i] * target[i]
            wd += X[d, i] * target[i]
        for i in range(n):
            score[i] += wa * X[a, i] + wb * X[b, i] + wc * X[c, i] + wd * X[d, i]
    for j in range(whole, len(features)):
        a, wa = features[j], 0.0
        for i in range(n):
            wa += X[a, i] * target[i]
        for i in range(n):
            score[i] += wa * X[a, i]


@kernel
def _leading_mix(spread: Floats, known: Floats, mix: Floats) -> float:
    """mix ← the outputs' mix that covaries most with the features. Gives that covariance²."""
    outputs = len(mix)
    if outputs == 1:
        return dot(spread[0], known[0])
    power, squared, best = np.empty((outputs, outputs)), np.empty((outputs, outputs)), 0
    for c in range(outputs):
        for d in range(outputs):
            power[c, d] = dot(spread[c], known[d])
    covariances, size = power.copy(), np.abs(power).max()
    if size == 0:
        return 0.0
    power /= size
    # Squaring a matrix again and again leaves its leading eigenvector in every row.
    for _ in range(SQUARINGS):
        trace = purity = 0.0
        for c in range(outputs):
            for d in range(outputs):
                squared[c, d] = dot(power[c], power[d])
            trace += squared[c, c]
        for c in range(outputs):
            for d in range(outputs):
                power[c, d] = squared[c, d] / trace
                purity += power[c, d] ** 2
            best = c if power[c, c] > power[best, best] else best
        if purity > 1 - 1e-14:
            break
    length, strength = math.sqrt(dot(power[best], power[best])), 0.0
    for c in range(outputs):
        mix[c] = power[best, c] / length
    for c in range(outputs):
        strength += mix[c] * dot(covariances[c], mix)
    return strength


@kernel
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def _add(values: Floats, times: float, other: Floats) -> None:
    for i in range(len(values)):
        values[i] += times * other[i]


def importances(weights: Floats, loadings: Floats) -> Floats:
    """Each feature's variable importance in the projection (VIP), from components × features."""
    squares = np.square(weights)
    shares = squares / np.maximum(squares.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    explained = np.square(loadings).sum(axis=1)
    return np.asarray(np.sqrt(weights.shape[1] * explained @ shares / (explained.sum() or 1)))
