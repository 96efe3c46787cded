"""One run's training rows, and the work on them that selectors share."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array, Floats, Ints, Mask, Scaling, frozen
from fsviz.design.design import Design
from fsviz.design.splits import inner_folds
from fsviz.numerics.compiled import kernel_input
from fsviz.selection import Selection
from fsviz.selectors.declaration import Selector
from fsviz.selectors.discretisation import BinStatistics, discretise
from fsviz.selectors.sorting import restrict, sort
from fsviz.target import Task

INNER_FOLDS = 5


class TrainingSet:
    """Finite samples × features `X`, with class codes from 0 (some may be absent) or a quantity.

    A `y` of floats is a quantity.

    `tie_order` lists the features, and the earlier one wins a tie. Inner folds and bags come
    from `design`, in which each row is a specimen unless it is given. `axis` has the features'
    positions, if any. `drawn_from` names a larger set and the rows of it that these are, so that
    all its resamples share one sort. `scaling` is for CARS, MC-UVE and interval PLS.
    """

    def __init__(
        self,
        X: Floats,
        y: Array,
        seed: int = 0,
        tie_order: Ints | None = None,
        design: Design | None = None,
        drawn_from: "tuple[TrainingSet, Ints] | None" = None,
        axis: Floats | None = None,
        stretch: Ints | None = None,
        scaling: Scaling = "unit",
    ) -> None:
        self.X: Floats = kernel_input(X, np.float64)
        self.y = frozen(y)
        self.seed = seed
        self.tie_order: Ints = frozen(
            np.arange(self.X.shape[1]) if tie_order is None else tie_order, np.intp
        )
        self.design = design or Design(self.y, np.arange(len(self.y)))
        self.axis = axis
        self.stretch = stretch  # for each feature, the unbroken stretch of the axis that it lies in
        self.scaling = scaling
        self.drawn_from = drawn_from
        self.task: Task = "regression" if self.y.dtype.kind == "f" else "classification"
        self._selections: dict[object, Selection] = {}

    def selection(self, selector: Selector, **options: Any) -> Selection:
        """What the selector chooses from these rows, computed only once."""
        key = selector.method, frozenset(selector.settled(options).items())
        if key not in self._selections:
            self._selections[key] = selector.select(self, **options)
        return self._selections[key]

    def parts(self, most: int) -> Iterator["TrainingSet"]:
        """Itself; or sets of whole specimens, of about so many rows at most and a like target."""
        count = min(-(-len(self.y) // most), self.design.count)
        if count == 1:
            yield self
            return
        part = inner_folds(self.design, count, np.random.default_rng(self.seed))
        for rows in (np.flatnonzero(part == number) for number in range(count)):
            design = self.design.take(rows)
            yield TrainingSet(self.X[rows], self.y[rows], self.seed, self.tie_order, design)

    @cached_attribute
    def labels(self) -> Ints:
        """Class codes without gaps."""
        return kernel_input(np.unique(self.y, return_inverse=True)[1], np.intp)

    @cached_attribute
    def class_sizes(self) -> Ints:
        return kernel_input(np.bincount(self.labels), np.intp)

    @cached_attribute
    def order(self) -> Array:
        """Features × samples: for each feature, the samples from its lowest value up."""
        if self.drawn_from is None:
            return kernel_input(sort(self.X), np.int32)
        whole, rows = self.drawn_from
        return kernel_input(restrict(whole.order, rows), np.int32)

    @cached_attribute
    def bins(self) -> BinStatistics:
        return discretise(self.X, self.order, self.labels, self.class_sizes)

    @cached_attribute
    def scaled(self) -> Floats:
        """`X` with each feature on [0, 1]. A constant feature is 0."""
        scaled = self.X - self.X.min(axis=0)
        span = scaled.max(axis=0)
        scaled /= np.where(span > 0, span, 1)
        return kernel_input(scaled, np.float64)

    @cached_attribute
    def varying(self) -> Ints:
        """The features that are not constant, in tie order."""
        return frozen(self.tie_order[self.scaled.max(axis=0)[self.tie_order] > 0])

    @cached_attribute
    def standardised(self) -> Floats:
        """`X` with each feature at mean 0 and variance 1. A constant feature is 0."""
        return _standardise(self.scaled)

    @cached_attribute
    def targets(self) -> Floats:
        """Standardised columns for a linear model to fit: the quantity, or class indicators.

        Two classes need only one column, and a `y` that never varies has none.
        """
        if (self.y == self.y[0]).all():
            return np.empty((len(self.y), 0))
        if self.task == "regression":
            return _standardise(self.y[:, None].astype(float))
        classes = len(self.class_sizes)
        return _standardise(np.eye(classes)[self.labels, : classes if classes > 2 else 1])

    @property
    def informative(self) -> bool:
        """Whether the target varies, and some feature too."""
        return bool(self.targets.size and self.varying.size)

    @cached_attribute
    def by_feature(self) -> Floats:
        """Varying features × samples, standardised and in tie order."""
        return kernel_input(self.standardised.T[self.varying], np.float64)

    @cached_attribute
    def by_target(self) -> Floats:
        return kernel_input(self.targets.T, np.float64)

    @cached_attribute
    def inner_folds(self) -> Mask:
        """Folds × samples: those that each fold holds out."""
        fold = inner_folds(self.design, INNER_FOLDS, np.random.default_rng(self.seed))
        return frozen(fold == np.unique(fold)[:, None])


def _standardise(columns: Floats) -> Floats:
    centred = columns - columns.mean(axis=0)
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(centred))
    centred /= np.where(spread > 0, spread, 1)
    return frozen(centred)
