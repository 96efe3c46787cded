"""PLS on any rows and features of a table, without a copy, for selectors that fit it often.

Tables here are features × samples, so that a feature is one run of memory.
"""

import math

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.selectors.declaration import Option
from fsviz.selectors.kernel import kernel
from fsviz.selectors.training import TrainingSet, kernel_input

FITTED_COMPONENTS = Option("components", "PLS components", 10, 1, 50)
EXHAUSTED = 1e-12  # a covariance this small is rounding error
COLLINEAR = 1e-10  # and so is a score that shrinks this much against the earlier ones
SQUARINGS = 40


def pls_table(training: TrainingSet) -> Floats:
    """The varying features, centred and scaled. The widest has variance 1, whatever the unit."""
    if training.scaling == "unit":
        return training.by_feature
    spread = np.einsum("ij,ij->j", training.X - training.X[0], training.standardised)
    spread = spread[training.varying] / spread.max()
    weights = np.sqrt(spread) if training.scaling == "pareto" else spread
    return kernel_input(training.by_feature * weights[:, None], np.float64)


def compressed(X: Floats) -> Floats:
    """No more features than samples, with the same n × n kernel and so the same PLS fit."""
    factor = np.asarray(np.linalg.qr(X, mode="r")) if len(X) > X.shape[1] else X
    return kernel_input(factor, np.float64)


@kernel
def fit(
    X: Floats, features: Ints, Y: Floats, fitted: Floats, components: int
) -> tuple[Floats, Floats]:
    """NIPALS on the samples where `fitted` is 1, and not 0.

    Returns targets × samples weights, whose product with a feature is its coefficient; and the
    other samples' squared error with 1, 2, … components.
    """
    targets, n = Y.shape
    residuals, known = np.empty((targets, n)), np.empty((targets, n))
    scores, masked = np.empty((components + 1, n)), np.empty((components + 1, n))
    duals, dual = np.empty((components + 1, n)), np.empty((targets, n))
    errors = np.empty(components)
    # The constant is component 0, so centring is one more orthogonalisation.
    level = 1 / math.sqrt(max(dot(fitted, fitted), 1.0))
    for i in range(n):
        scores[0, i], masked[0, i], duals[0, i] = level, level * fitted[i], 0.0
        for k in range(targets):
            residuals[k, i], dual[k, i] = Y[k, i], 0.0
    for a in range(components + 1):
        if a and not _component(X, features, known, fitted, scores, masked, duals, a):
            break
        error = 0.0
        for k in range(targets):
            loading = dot(masked[a], residuals[k])
            for i in range(n):
                residuals[k, i] -= loading * scores[a, i]
                dual[k, i] += loading * duals[a, i]
                known[k, i] = residuals[k, i] * fitted[i]
                error += (residuals[k, i] - known[k, i]) ** 2
        for later in range(max(a - 1, 0), components):
            errors[later] = error
    return dual, errors


@kernel
def _component(
    X: Floats,
    features: Ints,
    known: Floats,
    fitted: Floats,
    scores: Floats,
    masked: Floats,
    duals: Floats,
    a: int,
) -> bool:
    """Write score `a`, if any is left. Scores are orthonormal over the fitted samples."""
    n, score, dual = len(fitted), scores[a], duals[a]
    _direction(X, features, known, dual)
    # Rounding leaves the residuals a mean, through which the other samples would have a say.
    mean = dot(masked[0], dual)
    for i in range(n):
        dual[i] -= mean * masked[0, i]
    if _project(X, features, dual, score) < (EXHAUSTED * n) ** 2:
        return False
    before = dot(score, score)
    for _ in range(2):  # The second pass removes the rounding errors of the first.
        for earlier in range(a):
            overlap = 0.0
            for i in range(n):
                overlap += masked[earlier, i] * score[i]
            for i in range(n):
                score[i] -= overlap * scores[earlier, i]
            for i in range(n):
                dual[i] -= overlap * duals[earlier, i]
    for i in range(n):
        masked[a, i] = score[i] * fitted[i]
    after = dot(masked[a], score)
    if after <= COLLINEAR**2 * before:
        return False
    shrink = 1 / math.sqrt(after)
    for i in range(n):
        score[i] *= shrink
        dual[i] *= shrink
        masked[a, i] *= shrink
    return True


@kernel
def _project(X: Floats, features: Ints, target: Floats, score: Floats) -> float:
    """score ← Xᵀw for the weights w = X · target, in one pass. Returns ‖w‖²."""
    n, whole, length = len(score), len(features) // 4 * 4, 0.0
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
        length += wa * wa + wb * wb + wc * wc + wd * wd
    for j in range(whole, len(features)):
        a, wa = features[j], 0.0
        for i in range(n):
            wa += X[a, i] * target[i]
        for i in range(n):
            score[i] += wa * X[a, i]
        length += wa * wa
    return length


@kernel
def _direction(X: Floats, features: Ints, Y: Floats, mixed: Floats) -> None:
    """mixed ← the mix of targets that covaries most with the features."""
    targets, n = Y.shape
    if targets == 1:
        for i in range(n):
            mixed[i] = Y[0, i]
        return
    covariance, mix = np.empty((targets, len(features))), np.empty((targets, targets))
    for j in range(len(features)):
        for k in range(targets):
            total = 0.0
            for i in range(n):
                total += X[features[j], i] * Y[k, i]
            covariance[k, j] = total
    # Squaring a matrix again and again leaves its leading eigenvector in every row.
    squared, best = np.empty((targets, targets)), 0
    for _ in range(SQUARINGS):
        trace = purity = 0.0
        for k in range(targets):
            for m in range(targets):
                squared[k, m] = dot(covariance[k], covariance[m])
            trace += squared[k, k]
        for k in range(targets):
            for m in range(targets):
                mix[k, m] = squared[k, m] / trace if trace > 0 else 0.0
                purity += mix[k, m] ** 2
            best = k if mix[k, k] > mix[best, best] else best
        covariance = mix
        if purity > 1 - 1e-14 or trace == 0:
            break
    for i in range(n):
        mixed[i] = 0.0
        for k in range(targets):
            mixed[i] += mix[best, k] * Y[k, i]


@kernel
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total
