"""Replicates that nothing names, by two tests: scans in a row, and sets of mutual neighbours."""

import numpy as np
from scipy.stats import rankdata

from fsviz.data import FEWEST_SPECIMENS, Array, Floats, Ints
from fsviz.reading.roles.distances import as_points

WIDEST = 4000  # features compared
LARGEST = 30  # rows of one set
BEYOND_LUCK = 4.5  # the z of the steps in a row. Files without replicates reach 3.4
NEAR_COPY = 60  # times as far, in squares, is the nearest row outside their set
# The share of the rows in closed sets that luck does not reach, for each kind of set.
ANY_SETS, SETS_OF_THREE, NEAR_COPIES = 0.85, 0.5, 0.25
PROBES = 64  # rows that are looked at first, where there are many


def alike_sets(values: Floats, spectral: bool, classes: Array) -> Ints | None:
    """A number for each row's set, if the rows come in sets that are not simply the classes."""
    fewest = max(FEWEST_SPECIMENS, len(set(classes.tolist())) + 1)
    if len(values) < 2 * FEWEST_SPECIMENS:
        return None
    forms = list(as_points(values, spectral, WIDEST))
    for test in TESTS:
        for points in forms:
            sets = test(points, classes)
            if sets is not None and (np.bincount(sets) > 1).sum() >= fewest:
                return sets
    return None


def scans_in_a_row(points: Array, classes: Array) -> Ints | None:
    """Whether every m-th step from one row of a class to the next is the longer."""
    order = np.argsort(classes, kind="stable")
    starts = np.r_[True, classes[order][1:] != classes[order][:-1]]
    places = np.arange(len(order)) - np.flatnonzero(starts)[starts.cumsum() - 1]
    steps = np.linalg.norm(np.diff(points[order], axis=0), axis=1)[~starts[1:]]
    ranks = rankdata(steps) - (len(steps) + 1) / 2

    def z(size: int) -> float:
        between = places[~starts] % size == 0
        variance = ranks.var() * between.sum() * (1 - between.mean())
        return float(ranks[between].sum() / np.sqrt(variance)) if variance else 0.0

    if not ranks.size:
        return None
    size = max(range(2, LARGEST + 1), key=z)
    if z(size) < BEYOND_LUCK:
        return None
    return np.asarray(((places % size == 0).cumsum() - 1)[order.argsort()])


def mutual_neighbours(points: Array, classes: Array) -> Ints | None:
    """Each row's neighbours up to the widest gap are a set, if its members all say so."""
    seen: dict[int, int] = {}  # exact copies stay together anyway, so they are no evidence
    first = [seen.setdefault(hash(row.tobytes()), i) for i, row in enumerate(points)]
    rows, copy_of = np.unique(first, return_inverse=True)
    if len(rows) < 2 * FEWEST_SPECIMENS:
        return None
    points = points[rows] if len(rows) < len(points) else points
    if len(rows) > 10 * PROBES and not _worth_a_look(points):
        return None
    near, squares = _nearest(points, np.arange(len(points)))
    sizes, gaps = _closed_sets(near, squares)
    if _evidence(sizes, gaps) < 1:
        return None
    rest = gaps <= NEAR_COPY
    if 0 < rest.mean() <= 1 - NEAR_COPIES and _evidence(sizes[rest], gaps[rest]) < 1:
        sizes = np.where(rest, 0, sizes)  # beside near copies, the other sets are luck
    return np.asarray(_joined(near, squares, sizes, classes[rows])[copy_of])


TESTS = (mutual_neighbours, scans_in_a_row)


def _nearest(points: Array, rows: Ints) -> tuple[Ints, Array]:
    """For these rows, the nearest ones from itself outwards, and their squared distances."""
    reach = min(LARGEST, len(points) // 4) + 2
    near = np.repeat(np.arange(len(points))[:, None], reach, axis=1)
    squares = np.ones(near.shape, np.float32)
    lengths = np.einsum("ij,ij->i", points, points)
    for block in np.array_split(rows, len(rows) * len(points) // 4_000_000 + 1):
        apart = lengths - 2 * points[block] @ points.T
        apart[np.arange(len(block)), block] = -np.inf
        some = np.argpartition(apart, reach - 1, axis=1)[:, :reach]
        near[block] = np.take_along_axis(some, np.take_along_axis(apart, some, 1).argsort(), 1)
        squares[block] = np.take_along_axis(apart, near[block], 1) + lengths[block, None]
    return near, np.maximum(squares, 1e-6 * lengths.mean() + 1e-30)


def _closed_sets(near: Ints, squares: Array) -> tuple[Ints, Array]:
    """For each row, the size of its set or 0, and the gap around that."""
    ratios = squares[:, 2:] / squares[:, 1:-1]
    sizes = ratios.argmax(axis=1) + 2
    # The sum of random marks stands for a set, whatever the order of its rows.
    sums = np.random.default_rng(0).integers(2**56, size=len(near))[near].cumsum(axis=1)
    marks = sums[np.arange(len(near)), sizes - 1]
    outside = np.arange(near.shape[1]) >= sizes[:, None]
    closed = ((sums[near, sizes[:, None] - 1] == marks[:, None]) | outside).all(axis=1)
    return np.where(closed, sizes, 0), np.where(closed, ratios.max(axis=1), 0)


def _evidence(sizes: Ints, gaps: Array) -> float:
    """From 1 up, it is beyond luck."""
    return float(
        max(
            np.mean(sizes > 0) / ANY_SETS,
            np.mean(sizes > 2) / SETS_OF_THREE,
            np.mean(gaps > NEAR_COPY) / NEAR_COPIES,
        )
    )


def _worth_a_look(points: Array) -> bool:
    """A few rows and their neighbours are enough to rule sets out, and cost far less than all."""
    probes = np.random.default_rng(0).choice(len(points), PROBES, replace=False)
    around = np.unique(_nearest(points, probes)[0][probes])
    sizes, gaps = _closed_sets(*_nearest(points, around))
    return _evidence(sizes[probes], gaps[probes]) > 0.7


def _joined(near: Ints, squares: Array, sizes: Ints, classes: Array) -> Ints:
    """The sets, and other rows that lie as close: too large a set does less harm."""
    from scipy.sparse import coo_array, csgraph  # slow to import

    places = np.arange(near.shape[1])
    members = places < sizes[:, None]
    usual = np.percentile(squares[members & (places > 0)], 90)
    close = (places < np.median(sizes[sizes > 0])) & (squares <= usual)
    close &= classes[near] == classes[:, None]
    start, place = np.nonzero(np.where(sizes[:, None] > 0, members, close))
    links = coo_array((np.ones(len(start)), (start, near[start, place])), (len(near),) * 2)
    return np.asarray(csgraph.connected_components(links, directed=False)[1], np.intp)
