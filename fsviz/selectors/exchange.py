"""The best few features for a linear model, found by exchanging one at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.numerics.compiled import kernel, kernel_input
from fsviz.selection import SubsetsBySize
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector, indicators
from fsviz.selectors.training import TrainingSet

MOST = Option("most", "Most features", 10, 1, 50)
BEGINNINGS = Option("starts", "Starts", 3, 1, 50)
MOST_ROWS = 200  # that sets are compared on
COLLINEAR = 1e-12  # of a feature's variance
BETTER = 1 - 1e-6


@dataclass(frozen=True, eq=False)
class Table:
    """Standardised means of replicates, so that leaving one out leaves out its specimen."""

    values: Floats  # features × units
    targets: Floats  # targets × units

    @classmethod
    def of(cls, values: Floats, targets: Floats, unit: Ints) -> "Table":
        """From rows × features and rows × targets."""
        first = np.unique(unit, return_index=True)[1]
        first = first[np.argsort(targets[first, 0], kind="stable")]
        evenly = np.linspace(0, len(first) - 1, min(len(first), MOST_ROWS)).round().astype(int)
        kept = unit[first[evenly]]
        members = (unit == kept[:, None]) / np.bincount(unit)[kept, None]
        return cls(*(_standardised(members @ array) for array in (values, targets)))

    def errors(self, chosen: Sequence[int]) -> Floats:
        """With each feature added to those: the squares of the left-out residuals."""
        terms = np.vstack([np.ones(self.values.shape[1]), self.values[list(chosen)]])
        basis = kernel_input(np.linalg.qr(terms.T)[0].T)
        residuals = self.targets - self.targets @ basis.T @ basis
        free = 1 - np.square(basis).sum(axis=0)
        errors = np.empty(len(self.values))
        _left_out(self.values, basis, kernel_input(residuals), kernel_input(free), errors)
        return errors


def _standardised(columns: Floats) -> Floats:
    spread = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), np.inf)
    return kernel_input(((columns - columns.mean(axis=0)) / spread).T)


@kernel
def _left_out(X: Floats, basis: Floats, residuals: Floats, free: Floats, errors: Floats) -> None:
    """`free` is 1 less each unit's leverage."""
    n = X.shape[1]
    new, weights = np.empty(n), np.empty(n)  # a feature, less what the basis explains
    for j in range(len(X)):
        for i in range(n):
            new[i] = X[j, i]
        for k in range(len(basis)):
            overlap = 0.0
            for i in range(n):
                overlap += basis[k, i] * X[j, i]
            for i in range(n):
                new[i] -= overlap * basis[k, i]
        squares = 0.0
        for i in range(n):
            squares += new[i] * new[i]
        if squares <= COLLINEAR * n:
            errors[j] = np.inf
            continue
        for i in range(n):
            weights[i] = 1 / max(free[i] - new[i] * new[i] / squares, 1e-9)
        total = 0.0
        for k in range(len(residuals)):
            slope = 0.0
            for i in range(n):
                slope += residuals[k, i] * new[i]
            slope /= squares
            for i in range(n):
                total += ((residuals[k, i] - slope * new[i]) * weights[i]) ** 2
        errors[j] = total


def best_sets(
    tables: Sequence[Table], most: int, starts: int, rng: np.random.Generator
) -> list[list[int]]:
    """Of each size from 1. Several tables with the same features share one set."""
    known: dict[frozenset[int], tuple[float, int]] = {}

    def best_beside(others: list[int]) -> tuple[float, int]:
        key = frozenset(others)
        if key not in known:
            errors = np.sum([table.errors(sorted(others)) for table in tables], axis=0)
            known[key] = float(errors.min()), int(errors.argmin())
        return known[key]

    def improved(others: list[int]) -> tuple[float, list[int]]:
        """The oldest member gives way to the best one, until a whole round changes nothing."""
        error, added = best_beside(others)
        chosen, unchanged = [*others, added], 1
        while unchanged < len(chosen):
            oldest, *rest = chosen
            new_error, best = best_beside(rest)
            if new_error < BETTER * error:
                chosen, error, unchanged = [*rest, best], new_error, 1
            else:
                chosen, unchanged = [*rest, oldest], unchanged + 1
        return error, chosen

    varying = np.flatnonzero(np.all([table.values.any(axis=1) for table in tables], axis=0))
    fewest_units = min(table.values.shape[1] for table in tables)
    sets: list[list[int]] = []
    for size in range(min(most, len(varying), max(1, fewest_units // 3))):
        begun = [rng.choice(varying, size, replace=False).tolist() for _ in range(starts - 1)]
        error, chosen = min(map(improved, [sets[-1] if sets else [], *begun]), key=lambda e: e[0])
        if np.isinf(error):
            break
        sets.append(chosen)
    return sets


def _select(
    training: TrainingSet, most: int = int(MOST.default), starts: int = int(BEGINNINGS.default)
) -> SubsetsBySize:
    found: list[list[int]] = []
    if training.informative:
        table = Table.of(training.by_feature.T, training.targets, training.design.condition)
        found = best_sets([table], int(most), int(starts), np.random.default_rng(training.seed))
    sets = np.zeros((max(1, len(found)), training.X.shape[1]), bool)
    for row, chosen in zip(sets, found, strict=False):
        row[training.varying[chosen]] = True
    return SubsetsBySize(sets)


def _cost(n: int, p: int, classes: int, most: int, starts: int, **_: float) -> float:
    step = 0.1 + 2e-7 * min(n, MOST_ROWS) * p * (most + 4 * indicators(classes))
    return starts * most**2 * step


EXCHANGE = Selector(
    name="exchange",
    label="Exchange",
    explanation="Swaps one feature at a time, to find the best few for a linear model.",
    citation="Miller A (2002). Subset Selection in Regression, 2nd edition. Chapman & Hall/CRC, "
    "Boca Raton.",
    departure="sets were compared by their leave-one-out error",
    method=_select,
    options=(MOST, BEGINNINGS),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
