"""What a step takes and gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import Features, Floats, InputError, Ints, Ordinate, cut_edges


class BadRow(InputError):
    """A step cannot be applied to one row, which is no fault of the others."""

    def __init__(self, row: int, reason: str) -> None:
        super().__init__(reason)
        self.row = int(row)


@dataclass(frozen=True, eq=False)
class Spectra:
    values: Floats
    features: Features
    stretch: Ints  # for each feature, the unbroken stretch of the axis that it lies in
    ordinate: Ordinate

    @classmethod
    def of(cls, values: Floats, features: Features, ordinate: Ordinate) -> "Spectra":
        axis = features.axis
        if axis is None:
            return cls(values, features, np.zeros(len(features), int), ordinate)
        return cls(values, features, np.searchsorted(cut_edges(axis), axis), ordinate)

    @property
    def axis(self) -> Floats:
        assert self.features.axis is not None
        return self.features.axis

    @property
    def places(self) -> Floats:
        """The positions, or without any, the features' numbers."""
        positions = self.features.positions
        return np.arange(1.0, len(self.features) + 1) if positions is None else positions

    @property
    def stretches(self) -> list[Ints]:
        return np.split(np.arange(len(self.stretch)), np.flatnonzero(np.diff(self.stretch)) + 1)

    def filtered(self, apply: Callable[[Floats, Floats], Floats], points: int) -> "Spectra":
        """`apply(values, axis)` on each stretch, which must have at least so many points."""
        shortest = min(map(len, self.stretches))
        if shortest < points:
            where = "the spectrum" if len(self.stretches) == 1 else "the shortest uncut stretch"
            raise InputError(f"it needs {points} points, and {where} has {shortest}")
        parts = [apply(self.values[:, part], self.axis[part]) for part in self.stretches]
        return replace(self, values=np.hstack(parts))
