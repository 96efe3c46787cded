"""ReliefF: does a feature differ more between near misses than between near hits?"""

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.numerics.compiled import kernel, kernel_input
from fsviz.selectors.declaration import BOTH_TASKS, EVERY_SAMPLE, Option, Selector
from fsviz.selectors.training import TrainingSet

NEIGHBOURS = Option("neighbours", "Neighbours in each class", 10, 1, 1000)
MOST_SAMPLES = Option("most_samples", "Most samples compared", 500, 10, EVERY_SAMPLE)
ROUNDING = 1e-14


def _score(
    training: TrainingSet,
    neighbours: int = int(NEIGHBOURS.default),
    most_samples: int = EVERY_SAMPLE,
) -> Floats:
    """Many samples are dealt into parts, within which neighbours are sought."""
    parts = training.parts(int(most_samples))
    return np.asarray(np.mean([_weights(part, neighbours) for part in parts], axis=0))


def _weights(training: TrainingSet, neighbours: int) -> Floats:
    n, p = training.X.shape
    weights = np.zeros(p)
    if (training.y == training.y[0]).all():
        return weights
    weigh = _by_quantity if training.task == "regression" else _by_class
    nearest, shares = weigh(training, int(neighbours))
    _add_differences(training.scaled, nearest.reshape(n, -1), shares.reshape(n, -1), weights)
    weights[np.abs(weights) < ROUNDING] = 0
    return weights


def _by_class(training: TrainingSet, neighbours: int) -> tuple[Ints, Floats]:
    """Each sample's neighbours, and what a difference from each adds to a feature's weight."""
    labels, sizes, n = training.labels, training.class_sizes, len(training.y)
    nearest = _nearest(training.scaled, labels, min(neighbours, sizes.max()))
    found = nearest >= 0
    shares = sizes / (n - sizes[labels, None])  # misses count by their class's prior
    shares[np.arange(n), labels] = -1
    shares /= n * np.maximum(found.sum(axis=2), 1)
    return nearest, shares[..., None] * found


def _by_quantity(training: TrainingSet, neighbours: int) -> tuple[Ints, Floats]:
    """RReliefF: a neighbour is a miss as far as its target differs, and a hit for the rest."""
    y, n = training.y.astype(float), len(training.y)
    one_class = kernel_input(np.zeros(n), np.intp)
    nearest = _nearest(training.scaled, one_class, min(neighbours, n - 1))
    miss = np.abs(y[nearest] - y[:, None, None]) / np.ptp(y)
    hit = 1 - miss
    return nearest, miss / (miss.sum() or 1) - hit / (hit.sum() or 1)


def _nearest(X: Floats, labels: Ints, neighbours: int) -> Ints:
    """Samples × classes × neighbours, with −1 where a class has too few."""
    shape = len(X), labels.max() + 1, neighbours
    nearest = np.full(shape, -1, np.intp)
    _find_neighbours(X, labels, nearest, np.full(shape, np.inf))
    return nearest


@kernel
def _find_neighbours(X: Floats, labels: Ints, nearest: Ints, distances: Floats) -> None:
    """Fill each sample's list for each class, nearest first, by Manhattan distance."""
    n, p = X.shape
    # Four samples at a time stay in the cache while the others stream past them.
    for first in range(0, n, 4):
        a, b = X[first], X[min(first + 1, n - 1)]
        c, d = X[min(first + 2, n - 1)], X[min(first + 3, n - 1)]
        for other in range(first + 1, n):
            x = X[other]
            to_a = to_b = to_c = to_d = 0.0
            for j in range(p):
                to_a += abs(x[j] - a[j])
                to_b += abs(x[j] - b[j])
                to_c += abs(x[j] - c[j])
                to_d += abs(x[j] - d[j])
            for sample in range(first, min(first + 4, other)):
                distance = (to_a, to_b, to_c, to_d)[sample - first]
                _offer(nearest, distances, sample, labels[other], other, distance)
                _offer(nearest, distances, other, labels[sample], sample, distance)


@kernel
def _offer(
    nearest: Ints, distances: Floats, sample: int, label: int, neighbour: int, distance: float
) -> None:
    place = nearest.shape[2] - 1
    if distance < distances[sample, label, place]:
        while place > 0 and distance < distances[sample, label, place - 1]:
            distances[sample, label, place] = distances[sample, label, place - 1]
            nearest[sample, label, place] = nearest[sample, label, place - 1]
            place -= 1
        distances[sample, label, place] = distance
        nearest[sample, label, place] = neighbour


@kernel
def _add_differences(X: Floats, nearest: Ints, shares: Floats, weights: Floats) -> None:
    for sample in range(len(X)):
        x = X[sample]
        for place in range(nearest.shape[1]):
            share, neighbour = shares[sample, place], X[nearest[sample, place]]
            if share != 0:
                for j in range(len(x)):
                    weights[j] += share * abs(x[j] - neighbour[j])


def _cost(n: int, p: int, classes: int, most_samples: int, **_: float) -> float:
    return n * (3.4e-5 * p + min(n, most_samples) * (1e-4 + 2.4e-7 * p))


RELIEFF = Selector(
    name="relieff",
    label="ReliefF",
    explanation="How well a feature tells each sample from its look-alikes with another target.",
    citation="Kononenko I (1994). Estimating attributes: analysis and extensions of RELIEF. "
    "Proc. European Conference on Machine Learning, 171–182. For a quantity: Robnik-Šikonja M, "
    "Kononenko I (1997). An adaptation of Relief for attribute estimation in regression. "
    "Proc. 14th International Conference on Machine Learning, 296–304.",
    method=_score,
    options=(NEIGHBOURS, MOST_SAMPLES),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
