"""How format 2's release saw replicates that no column named, frozen."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsviz.data import Floats

MOST_REPLICATES = 10
MOST_APART = 60  # rows of a set that a gap parts from all others
GAP = 2.5  # in squared distance


@dataclass(frozen=True, eq=False)
class Likeness:
    values: Floats
    spectral: bool
    most_rows: int = 3000
    most_features: int = 4000

    @cached_property
    def _distances(self) -> list[Floats]:
        step = max(1, self.values.shape[1] // self.most_features)
        values = self.values[: self.most_rows, ::step]
        missing = np.isnan(values)
        if missing.any():
            means = np.nansum(values, axis=0) / np.maximum((~missing).sum(axis=0), 1)
            values = np.where(missing, means, values)
        values = values / (np.abs(values).max() or 1)  # so that no square overflows
        spread = values.std(axis=0)
        forms = [(values - values.mean(axis=0)) / np.where(spread > 0, spread, 1)]
        if self.spectral:
            # Repeats of one specimen often differ in offset and gain, which hide the likeness.
            shapes = values - values.mean(axis=1, keepdims=True)
            forms.append(shapes / np.maximum(np.linalg.norm(shapes, axis=1)[:, None], 1e-300))
        grams = (rows @ rows.T for rows in forms)
        return [gram.diagonal() + gram.diagonal()[:, None] - 2 * gram for gram in grams]

    def set_size(self, classes: int) -> int | None:
        """Replicates form closed circles: each one's nearest neighbours are the others."""
        count = min(len(self.values), self.most_rows)
        if count <= MOST_REPLICATES:
            return None
        covered: dict[int, int] = {}
        for distances in self._distances:
            near = np.argpartition(distances, MOST_REPLICATES, axis=1)[:, :MOST_REPLICATES]
            order = np.lexsort((near, np.take_along_axis(distances, near, axis=1)))
            nearest = np.take_along_axis(near, order, axis=1)
            for size in range(2, MOST_REPLICATES + 1):
                circles = Counter(map(frozenset, nearest[:, :size].tolist()))
                closed = [circle for circle, members in circles.items() if members == size]
                # Repeats are usually measured, and listed, one after another.
                starts = [
                    min(members) for members in closed if max(members) - min(members) == size - 1
                ]
                in_step = sum(start % size == 0 for start in starts)
                listed = len(starts) >= count / size * 0.35 or in_step >= max(
                    count / size / 4, 0.9 * len(starts)
                )
                nearly_all = len(closed) * size >= count * (0.9 if size == 2 else 0.6)
                if (listed or nearly_all) and len(closed) > max(5, classes):
                    covered[size] = len(closed) * size
        apart = (_sets_apart(distances, classes) for distances in self._distances)
        return max(covered, key=covered.__getitem__, default=None) or max(apart) or None


def _sets_apart(distances: Floats, classes: int) -> int:
    """The usual size of sets that are large or unequal, and show by the gap around them; or 0."""
    reach = min(MOST_APART, len(distances) // 3) + 1
    near = np.argpartition(distances, reach - 1, axis=1)[:, :reach]
    near = np.take_along_axis(near, np.take_along_axis(distances, near, axis=1).argsort(), axis=1)
    steps = np.maximum(np.take_along_axis(distances, near[:, 1:], axis=1), 1e-12)
    gaps = steps[:, 1:] / steps[:, :-1]
    rows = zip(near.tolist(), gaps.argmax(axis=1) + 2, gaps.max(axis=1), strict=True)
    circles = Counter(frozenset(row[:size]) for row, size, gap in rows if gap > GAP)
    sizes = [members for circle, members in circles.items() if members == len(circle) > 2]
    enough = len(sizes) > max(5, 2 * classes) and sum(sizes) >= 0.6 * len(distances)
    return int(np.median(sizes)) if enough else 0
