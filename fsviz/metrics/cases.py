"""One model's predictions beside the truth."""

from dataclasses import dataclass

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array, Floats, Ints


@dataclass(frozen=True, eq=False)
class Cases:
    """An entry for each case: a sample that a model predicted without having seen it."""

    row: Ints
    run: Ints
    truth: Array  # class codes, or the quantity
    predicted: Array
    margins: Floats  # cases × classes: each class's lead over the best other one

    @property
    def classes(self) -> int:
        return int(self.margins.shape[1])

    @cached_attribute
    def members(self) -> Floats:
        """Cases × classes, 1 at the true class."""
        return np.asarray(np.eye(self.classes)[self.truth])

    @property
    def confusion(self) -> Ints:
        """True classes × predicted ones."""
        cells = np.bincount(self.truth * self.classes + self.predicted, minlength=self.classes**2)
        return cells.reshape(self.classes, self.classes)

    def averaged(self, condition: Ints) -> "Cases":
        """Each run's mean prediction for the rows that share a condition."""
        keys = self.run * (condition.max() + 1) + condition[self.row]
        _, first, case, sizes = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )

        def mean(values: Floats) -> Floats:
            return np.bincount(case, values) / sizes

        row, run = self.row[first], self.run[first]
        if not self.classes:
            return Cases(row, run, mean(self.truth), mean(self.predicted), self.margins[first])
        margins = np.column_stack([mean(column) for column in self.margins.T])
        return Cases(row, run, self.truth[first], margins.argmax(axis=1), margins)

    def roc(self, label: int) -> tuple[Floats, Floats, Ints]:
        """1 − specificity and sensitivity of one class at each threshold, and a row there."""
        _, first, level = np.unique(-self.margins[:, label], return_index=True, return_inverse=True)
        own = self.members[:, label]
        false, true = (np.r_[0, np.bincount(level, side).cumsum()] for side in (1 - own, own))
        return false / max(false[-1], 1), true / max(true[-1], 1), self.row[first]


def margins_of(decisions: Floats, present: Ints, classes: int) -> Array:
    """Each class's lead over the best other one. Of two classes, the second's says it all."""
    full = np.repeat(decisions.min(axis=-1, keepdims=True) - 1, classes, axis=-1)
    full[..., present] = decisions
    second, best = np.split(np.sort(full, axis=-1)[..., -2:], 2, axis=-1)
    margins = full - np.where(full == best, second, best)
    return np.asarray(margins[..., 1:] if classes == 2 else margins, np.float32)


def cases_of(decisions: Floats, rows: Ints, truth: Array) -> Cases:
    """From one model's rows × outputs."""
    classes = decisions.shape[1]
    if classes == 1:
        return Cases(rows, 0 * rows, truth, decisions[:, 0], decisions[:, :0])
    margins = margins_of(decisions, np.arange(classes), classes).astype(float)
    margins = np.hstack([-margins, margins]) if classes == 2 else margins
    return Cases(rows, 0 * rows, truth, decisions.argmax(axis=1), margins)
