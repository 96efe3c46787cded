"""Which features can stand in for each other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fsviz.data import Array, Floats, InputError

SLACK = 1e-3  # of δ: files round their axes, so that steps of 2 come as 1.9999 and 2.0001
BLOCK = 2**21  # correlations held at a time
FEWEST_SAMPLES = 3  # any two points lie on a line


@dataclass(frozen=True, eq=False)
class Similarity:
    """A sparse symmetric matrix, in which every feature is similar to itself.

    Features go by their `place`. The one at place i is similar to `neighbours[start[i]:stop[i]]`
    by `strengths[start[i]:stop[i]]`. On an axis these slices overlap, so memory stays O(p).
    """

    place: Array
    start: Array
    stop: Array
    neighbours: Array
    strengths: Floats
    total: float  # the sum of the matrix
    on_axis: bool = False

    @property
    def features(self) -> int:
        return len(self.place)

    @classmethod
    def within(cls, axis: ArrayLike, delta: float) -> "Similarity":
        """Features no more than `delta` apart on the axis, which may be in any order."""
        positions = np.asarray(axis, float)
        if positions.ndim != 1 or not np.isfinite(positions).all():
            raise InputError("The axis must give one finite position for each feature.")
        if not delta >= 0:
            raise InputError(f"δ must be 0 or more, not {delta}.")
        order, places = np.argsort(positions), np.arange(len(positions), dtype=np.int32)
        line = positions[order]
        stop = np.searchsorted(line, line + delta * (1 + SLACK), "right") if delta else places + 1
        start = np.searchsorted(stop, places, "right")  # from `stop`, to be exactly symmetric
        return cls(
            np.argsort(order).astype(np.int32),
            start,
            stop.astype(np.intp),
            places,
            np.ones(len(line)),
            float((stop - start).sum()),
            on_axis=True,
        )

    @classmethod
    def correlated(cls, values: ArrayLike, threshold: float = 0.9) -> "Similarity":
        """Absolute correlation of the columns, each pair on the samples that have both."""
        matrix = np.asarray(values, float)
        if matrix.ndim != 2 or not matrix.size:
            raise InputError("Values must be a matrix, with a sample a row and a feature a column.")
        return cls._of_blocks(_correlations(matrix), threshold)

    @classmethod
    def of_matrix(cls, matrix: ArrayLike, threshold: float = 0.9) -> "Similarity":
        """Entries of a features × features matrix that reach the threshold."""
        square = np.array(matrix, float)
        if square.ndim != 2 or not square.size or square.shape != square.T.shape:
            raise InputError("The similarity must be a square matrix, features × features.")
        if not ((square >= 0) & (square <= 1 + 1e-9)).all() or not np.allclose(square, square.T):
            raise InputError("The similarity must be symmetric, with values from 0 to 1.")
        return cls._of_blocks([(square + square.T) / 2], threshold)

    @classmethod
    def _of_blocks(cls, blocks: Iterable[Floats], threshold: float) -> "Similarity":
        if not 0 <= threshold <= 1:
            raise InputError(f"The threshold must lie from 0 to 1, not {threshold}.")
        counts, neighbours, strengths, done = [], [], [], 0
        for block in blocks:
            np.fill_diagonal(block[:, done:], 1)
            similar = block >= threshold
            counts.append(similar.sum(axis=1))
            neighbours.append(np.nonzero(similar)[1].astype(np.int32))
            strengths.append(block[similar])
            done += len(block)
        count, kept = np.concatenate(counts), np.concatenate(strengths)
        stop, place = np.cumsum(count), np.arange(done, dtype=np.int32)
        return cls(place, stop - count, stop, np.concatenate(neighbours), kept, float(kept.sum()))


def _correlations(values: Floats) -> Iterator[Floats]:
    """Rows of the matrix of absolute correlations. A constant feature resembles nothing."""
    present = np.isfinite(values)
    # Shifting by a value of its own leaves a constant column exactly 0.
    z = np.where(present, values - values[present.argmax(axis=0), np.arange(values.shape[1])], 0)
    z = np.where(present, z - z.sum(axis=0) / present.sum(axis=0).clip(min=1), 0)
    z /= np.linalg.norm(z, axis=0).clip(min=1e-300)
    has, squares, rows = present.astype(float), np.square(z), max(1, BLOCK // z.shape[1])
    complete = present.all()
    for start in range(0, z.shape[1], rows):
        block = slice(start, start + rows)
        r = z[:, block].T @ z
        if not complete:
            n = (has[:, block].T @ has).clip(min=1)
            x, y = z[:, block].T @ has, has[:, block].T @ z
            spread = (squares[:, block].T @ has - x * x / n) * (
                has[:, block].T @ squares - y * y / n
            )
            known = (n >= FEWEST_SAMPLES) & (spread > 1e-14)
            r = np.where(known, r - x * y / n, 0) / np.sqrt(np.where(known, spread, 1))
        yield np.abs(r, out=r).round(12, out=r)  # so that copies reach a threshold of 1
