"""How a selector declares itself to the menus, the command line and the tests."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fsviz.data import Floats
from fsviz.selection import Scores, Selection
from fsviz.target import Task

BOTH_TASKS: tuple[Task, ...] = ("classification", "regression")

EVERY_SAMPLE = 1_000_000  # for an option `most_samples`


@dataclass(frozen=True)
class Option:
    """An adjustable number. It is a whole number when its default is."""

    name: str
    label: str
    default: float
    lowest: float
    highest: float


def indicators(classes: int) -> int:
    """How many columns a linear model fits. A quantity has no classes."""
    return classes if classes > 2 else 1


def one_pass(n: int, p: int, classes: int, **options: float) -> float:
    """The cost of a selector that does little more than read the table."""
    return 0.8 + 2e-5 * n * p


@dataclass(frozen=True)
class Selector:
    name: str
    label: str
    explanation: str
    citation: str
    method: Callable[..., Floats | Selection]  # (TrainingSet, **options); scores are a ranking
    options: tuple[Option, ...] = ()
    tasks: tuple[Task, ...] = ("classification",)
    zero_is_unscored: bool = False  # score 0 means that the selector saw nothing in the feature
    departure: str = ""  # how it differs from the work cited, for the methods paragraph
    note: Callable[..., str | None] | None = None  # (features, **options) → what to tell the user
    cost: Callable[..., float] = (
        one_pass  # (samples, features, classes, rank=, **options) → ms a run
    )

    def settled(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Every option, at its default unless it is given."""
        return {option.name: option.default for option in self.options} | dict(options)

    def milliseconds(
        self, samples: int, features: int, classes: int, rank: float = 1, **options: Any
    ) -> float:
        """Roughly how long a run takes on one core of the machine in `study.estimate`.

        `rank` is how many independent directions the table has: a few for spectra.
        """
        return float(self.cost(samples, features, classes, rank=rank, **self.settled(options)))

    def select(self, training: Any, **options: Any) -> Selection:
        found = self.method(training, **options)
        return Scores(found) if isinstance(found, np.ndarray) else found

    def score(self, training: Any, **options: Any) -> Floats:
        """A score for each feature, whatever the kind of selection. Higher is better."""
        return np.asarray(self.select(training, **options).scores, float)
