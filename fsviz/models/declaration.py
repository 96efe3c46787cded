"""How a model declares itself, and what it is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from fsviz.data import Array, Floats, Ints
from fsviz.target import Task


@dataclass(frozen=True, eq=False)
class Fold:
    """One run's training rows, centred and scaled, with a feature a row, best first."""

    values: Floats  # features × rows
    y: Array  # class codes without gaps, or the quantity
    seed: int = 0
    components: int = 10  # at most
    inner: Ints | None = None  # each row's fold, if the number of components is to be tuned
    specimen: Ints | None = None  # each row's, for tuning by leaving one out
    width: float | None = None  # of a Gaussian kernel, if one did better on the whole spectrum
    kernel_at: tuple[int, ...] | None = None  # the lengths of list that try it; None is all

    @property
    def size(self) -> int:
        return len(self.y)

    def take(self, features: Ints | slice) -> "Fold":
        return replace(self, values=self.values[features])

    @property
    def is_quantity(self) -> bool:
        return self.y.dtype.kind == "f"

    @property
    def targets(self) -> Floats:
        """The quantity as a column, or a column of 0 and 1 for each class."""
        return self.y[:, None] if self.is_quantity else np.eye(self.y.max() + 1)[self.y]

    def grams(self, ks: Ints) -> Iterator[Floats]:
        """Inner products of the rows over the top k features. Each k adds to the last."""
        gram = np.zeros((self.size,) * 2)
        for start, k in zip([0, *ks], ks, strict=False):
            gram += self.values[start:k].T @ self.values[start:k]
            yield gram


class Fitted(Protocol):
    """A fitted model, which holds only arrays."""

    def decisions(self, values: Floats) -> Floats:
        """k features × rows → classes × rows, where the highest wins; or a quantity's one row."""


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Floats  # outputs × features
    intercepts: Floats

    def decisions(self, values: Floats) -> Floats:
        return self.weights @ values + self.intercepts[:, None]


@dataclass(frozen=True)
class Learner:
    name: str
    label: str
    description: str  # for the methods paragraph
    citation: str
    fit: Callable[[Fold, Ints], Sequence[Fitted]]  # (fold, ascending k) → a model for each k
    cost: Callable[[int, int, int], float]  # (rows, features, classes) → ms for one k, roughly
    tasks: tuple[Task, ...] = ("classification",)
    latent: bool = False  # it has components, and follows the scaling setting
