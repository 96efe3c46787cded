"""Selectors made of selectors. Each is built inside one run's training rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fsviz.data import Floats, InputError
from fsviz.design.splits import bag
from fsviz.selection import Runs
from fsviz.selectors.declaration import BOTH_TASKS, Selector
from fsviz.selectors.training import TrainingSet

CITATION = (
    "Saeys Y, Abeel T, Van de Peer Y (2008). Robust feature selection using ensemble feature "
    "selection techniques. Proc. ECML PKDD, 313–325."
)


def bagged(selector: Selector, bags: int) -> Selector:
    """`selector` on `bags` bootstrap samples of the training rows, by mean rank."""
    if bags < 1:
        raise InputError(f"bags must be at least 1, not {bags!r}.")
    method = _Bagged(selector, bags)
    return replace(
        selector,
        name=f"bagged_{selector.name}",
        label=f"Bagged {selector.label}",
        explanation=f"The mean rank by {selector.label} over {bags} resamples of the training set.",
        citation=f"{selector.citation} Bagging: {CITATION}".strip(),
        method=method,
        cost=method.cost,
    )


def consensus(members: Sequence[tuple[Selector, Mapping[str, Any]]]) -> Selector:
    """Each member, with its options, on the same training rows, by mean rank."""
    if not members:
        raise InputError("A consensus needs selectors to combine.")
    selectors = [selector for selector, _ in members]
    method = _Consensus(tuple((selector, dict(options)) for selector, options in members))
    return Selector(
        name="consensus",
        label="Consensus",
        explanation=f"The mean rank by {', '.join(selector.label for selector in selectors)}.",
        citation=CITATION,
        method=method,
        cost=method.cost,
        tasks=tuple(task for task in BOTH_TASKS if all(task in s.tasks for s in selectors)),
        zero_is_unscored=all(selector.zero_is_unscored for selector in selectors),
    )


@dataclass(frozen=True)
class _Bagged:
    """Not a closure, so that two made alike are equal and share `TrainingSet.selection`."""

    selector: Selector
    bags: int

    def __call__(self, training: TrainingSet, **options: Any) -> Floats:
        scores = [self.selector.score(bag, **options) for bag in _bags(training, self.bags)]
        return _by_mean_rank(np.array(scores), self.selector.zero_is_unscored)

    def cost(self, n: int, p: int, classes: int, **options: Any) -> float:
        return self.bags * self.selector.milliseconds(n, p, classes, **options)


@dataclass(frozen=True, eq=False)
class _Consensus:
    members: tuple[tuple[Selector, Mapping[str, Any]], ...]

    def __call__(self, training: TrainingSet) -> Floats:
        scores = [
            training.selection(selector, **options).scores for selector, options in self.members
        ]
        return _by_mean_rank(np.array(scores), all(s.zero_is_unscored for s, _ in self.members))

    def cost(self, n: int, p: int, classes: int, rank: float) -> float:
        return sum(
            member.milliseconds(n, p, classes, rank, **options) for member, options in self.members
        )


def _by_mean_rank(scores: Floats, zero_is_unscored: bool) -> Floats:
    """p + 1 − the mean mid-rank, which is from 1 to p and leaves 0 for the unscored."""
    if np.isnan(scores).any():
        raise InputError("a selector in the ensemble did not give a score for every feature")
    mean = Runs.from_scores(scores).midranks.mean(axis=0, dtype=float)
    return np.where(zero_is_unscored & ~scores.any(axis=0), 0, scores.shape[1] + 1 - mean)


def _bags(training: TrainingSet, count: int) -> Iterator[TrainingSet]:
    rng = np.random.default_rng(training.seed)
    for _ in range(count):
        rows, seed = bag(training.design, rng), int(rng.integers(2**31))
        X, y, design = training.X[rows], training.y[rows], training.design.take(rows)
        yield TrainingSet(
            X,
            y,
            seed,
            training.tie_order,
            design,
            drawn_from=(training, rows),
            axis=training.axis,
            stretch=training.stretch,
            scaling=training.scaling,
        )
