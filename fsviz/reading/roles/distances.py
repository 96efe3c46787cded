"""How far apart the rows are. The measurements of one specimen lie close together."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsviz.data import Array, Floats, Mask

MOST_ROWS, MOST_FEATURES = 1000, 500  # compared, to judge a column


def as_points(values: Floats, spectral: bool, most_features: int) -> Iterator[Array]:
    """The rows in standard deviations and then, for spectra, without their offset and gain."""
    values = values[:, :: max(1, values.shape[1] // most_features)]
    largest = max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None))
    points = np.empty(values.shape, np.float32)
    np.divide(values, largest or 1, out=points, casting="same_kind")  # so that no square overflows
    missing = np.isnan(points)
    if missing.any():
        means = np.nansum(points, axis=0) / np.maximum((~missing).sum(axis=0), 1)
        np.copyto(points, means, where=missing, casting="same_kind")
    centred = points - points.mean(axis=0)
    centred /= np.maximum(np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(points)), 1e-12)
    yield centred
    if spectral:
        points -= points.mean(axis=1, keepdims=True)
        points /= np.maximum(np.sqrt(np.einsum("ij,ij->i", points, points)), 1e-12)[:, None]
        points -= points.mean(axis=0)
        yield points


def together(labels: Array) -> Mask:
    """For each pair of the rows compared, whether they share a label."""
    codes = np.unique(labels[:MOST_ROWS], return_inverse=True)[1]
    return np.asarray(codes == codes[:, None])


@dataclass(frozen=True, eq=False)
class RowDistances:
    values: Floats
    spectral: bool

    @cached_property
    def _squares(self) -> list[Array]:
        forms = as_points(self.values[:MOST_ROWS], self.spectral, MOST_FEATURES)
        grams = (points @ points.T for points in forms)
        return [gram.diagonal() + gram.diagonal()[:, None] - 2 * gram for gram in grams]

    def bind(self, groups: Array, among: Mask | bool = True, trials: int = 0) -> bool:
        """Whether, among these pairs of rows, those of one group are the closer, beyond luck."""
        same = together(groups)
        inside, outside = np.triu(among & same, 1), np.triu(among & ~same, 1)
        if not (inside.any() and outside.any()):
            return False
        by_luck = 3 / np.sqrt(12 * (trials or inside.any(axis=1).sum()))
        for squares in self._squares:
            others = np.sort(squares[outside][:: max(1, int(outside.sum()) // 5000)])
            closer = 1 - np.searchsorted(others, squares[inside], "right").mean() / len(others)
            if closer > max(0.65, 0.5 + by_luck):
                return True
        return False
