"""The successive projections algorithm: chains of features that overlap as little as possible."""

import numpy as np

from fsviz.data import Floats, Ints, Mask
from fsviz.selection import SubsetsBySize, best_first
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector, indicators
from fsviz.selectors.training import TrainingSet

LONGEST_CHAIN = Option("most", "Most features", 10, 1, 100)
STARTS = Option("starts", "Most starting features", 1000, 1, 100_000)
COLLINEAR = 1e-12  # of a feature's variance; less is left only by rounding
TIED = 1e-9
CELLS = 500_000  # in the arrays of the chains that grow together
FEWEST_TOGETHER = 32  # so that a pass over a wide table serves many


def _select(
    training: TrainingSet, most: int = int(LONGEST_CHAIN.default), starts: int = int(STARTS.default)
) -> SubsetsBySize:
    if not training.informative:
        return SubsetsBySize(np.zeros((1, training.X.shape[1]), bool))
    X, Y, held_out = training.by_feature, training.by_target, training.inner_folds
    p, n = X.shape
    length = max(1, min(int(most), p, n - int(held_out.sum(axis=1).max()) - 1))
    first = np.sort(best_first(np.square(X @ Y.T).sum(axis=1), np.arange(p))[: int(starts)])
    together = max(FEWEST_TOGETHER, CELLS // max(p, n * length))
    chains, errors = np.empty((len(first), length), np.intp), np.empty((len(first), length))
    for begin in range(0, len(first), together):
        block = slice(begin, begin + together)
        chains[block], bases = _chains(X, first[block], length)
        errors[block] = _errors(bases, Y, held_out)
    least = errors.min(axis=0)
    best = (errors <= least * (1 + TIED) + COLLINEAR * n).argmax(axis=0)
    sets = np.zeros((np.isfinite(least).sum(), training.X.shape[1]), bool)
    for last, members in enumerate(sets):
        members[training.varying[chains[best[last], : last + 1]]] = True
    return SubsetsBySize(sets)


def _chains(X: Floats, first: Ints, length: int) -> tuple[Ints, Floats]:
    """Each start's chain, and its orthonormal basis, which is 0 once nothing new is left.

    This is a pivoted Cholesky of XᵀX, whose rows are made as needed: all of it would be p × p.
    """
    p, n = X.shape
    chains, bases = np.empty((len(first), length), np.intp), np.zeros((len(first), length, n))
    left, chains[:, 0] = np.full((len(first), p), float(n)), first
    for step in range(length):
        new, earlier = X[chains[:, step], None], bases[:, :step]
        for _ in range(2):  # The second pass removes the rounding errors of the first.
            new -= new @ earlier.swapaxes(1, 2) @ earlier
        squares = np.square(new[:, 0]).sum(axis=1, keepdims=True)
        bases[:, step] = new[:, 0] / np.sqrt(np.where(squares > COLLINEAR * n, squares, np.inf))
        if step + 1 < length:
            overlap = bases[:, step] @ X.T
            left -= np.square(overlap, out=overlap)
            largest = left.max(axis=1, keepdims=True)
            chains[:, step + 1] = (left >= largest - TIED * np.abs(largest)).argmax(axis=1)
    return chains, bases


def _errors(bases: Floats, Y: Floats, held_out: Mask) -> Floats:
    """Chains × sizes: the cross-validated squared error of least squares with an intercept."""
    count, length, n = bases.shape
    design = np.concatenate([np.full((count, 1, n), n**-0.5), bases], axis=1)
    errors = np.zeros((count, length))
    for test in held_out:
        # The basis is orthonormal on all rows, so the held-out ones give the others' products.
        unseen = design[:, :, test]
        products = (1 + COLLINEAR) * np.eye(length + 1) - unseen @ unseen.swapaxes(1, 2)
        # The inverse is triangular, so one factor serves every size.
        inverse = np.linalg.inv(np.linalg.cholesky(products))
        scores, loadings = inverse @ unseen, inverse @ (design @ (Y * ~test).T)
        for target, y in enumerate(Y):
            predicted = (scores * loadings[:, :, target, None]).cumsum(axis=1)[:, 1:]
            errors += np.square(predicted - y[test]).sum(axis=2)
    return np.where(np.logical_and.accumulate(bases.any(axis=2), axis=1), errors, np.inf)


def _note(features: int, starts: int = int(STARTS.default), **_: float) -> str | None:
    if features <= starts:
        return None
    return (
        f"To save time, SPA starts its chains from the {int(starts):,} features that follow the "
        "target most closely, and not from every one."
    )


def _cost(n: int, p: int, classes: int, most: int, starts: int, **_: float) -> float:
    per_step = 0.014 + p * (9.5e-6 + 8e-8 * n) + n * (8e-6 * most + 2.5e-5 * indicators(classes))
    return min(p, starts) * most * per_step


SPA = Selector(
    name="spa",
    label="SPA",
    explanation="Finds a handful of points that overlap little, as for a simple filter instrument.",
    citation="Araújo MCU, Saldanha TCB, Galvão RKH, Yoneyama T, Chame HC, Visani V (2001). The "
    "successive projections algorithm for variable selection in spectroscopic multicomponent "
    "analysis. Chemometrics and Intelligent Laboratory Systems 57, 65–73.",
    method=_select,
    options=(LONGEST_CHAIN, STARTS),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    note=_note,
    cost=_cost,
)
