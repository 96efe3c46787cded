"""Interval PLS: whole intervals of the axis, added or removed by cross-validated error."""

from collections.abc import Callable, Iterator

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.numerics.compiled import kernel_input
from fsviz.selection import SubsetsBySize, best_first
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector, indicators
from fsviz.selectors.intervals import equal_intervals
from fsviz.selectors.pls_fit import FITTED_COMPONENTS, compressed, fit, pls_table
from fsviz.selectors.training import TrainingSet

INTERVALS = Option("intervals", "Intervals", 20, 2, 100)
BACKWARD = Option("backward", "Remove intervals (1) or add them (0)", 0, 0, 1)
PERFECT = 1e-16  # Errors below this, for each sample, are rounding and tie.

Error = Callable[[list[int]], float]


def _select(
    training: TrainingSet,
    components: int = int(FITTED_COMPONENTS.default),
    intervals: int = int(INTERVALS.default),
    backward: int = int(BACKWARD.default),
) -> SubsetsBySize:
    p = training.X.shape[1]
    if not training.informative:
        return SubsetsBySize(np.zeros((1, p), bool))
    row = np.full(p, p)  # in the table of varying features, which is in tie order
    row[training.varying] = np.arange(len(training.varying))
    made = equal_intervals(p, int(intervals), training.axis, training.stretch)
    members = sorted((own for own in made if row[own].min() < p), key=lambda e: row[e].min())
    error = _inner_error(
        training, [row[member][row[member] < p] for member in members], int(components)
    )
    search = _remove if backward else _add
    found = sorted(search(error, len(members), int(intervals)), key=len)
    sets = np.zeros((len(found), p), bool)
    for features, chosen in zip(sets, found, strict=True):
        features[np.concatenate([members[interval] for interval in chosen])] = True
    return SubsetsBySize(sets)


def _inner_error(training: TrainingSet, rows: list[Ints], components: int) -> Error:
    """Of PLS on some of the intervals, with the number of components that suits them best."""
    table, Y = pls_table(training), training.by_target
    blocks = [compressed(table[row]) for row in rows]
    X = kernel_input(np.vstack(blocks), np.float64)
    places = np.split(np.arange(len(X)), np.cumsum([len(block) for block in blocks])[:-1])
    folds = kernel_input(~training.inner_folds)

    def error(chosen: list[int]) -> float:
        features = np.concatenate([places[interval] for interval in chosen])
        errors = fit(X, features, Y, folds, components)[0]
        return max(float(errors.min()), PERFECT * X.shape[1])

    return error


def _add(error: Error, count: int, most: int) -> Iterator[list[int]]:
    chosen, rest = list[int](), list(range(count))
    for _ in range(min(count, most)):
        errors = np.array([error([*chosen, interval]) for interval in rest])
        chosen = [*chosen, rest.pop(_lowest_first(errors)[0])]
        yield chosen


def _remove(error: Error, count: int, most: int) -> Iterator[list[int]]:
    chosen = list(range(count))
    yield chosen
    while len(chosen) > 1:
        last_first = chosen[::-1]  # Of equals, the earlier in tie order stays.
        errors = np.array([error([e for e in chosen if e != interval]) for interval in last_first])
        # An axis with very many cuts has more intervals than were asked for. They go faster.
        going = _lowest_first(errors)[: max(1, (len(chosen) - most) // 2)]
        chosen = sorted(set(chosen) - {last_first[interval] for interval in going})
        yield chosen


def _lowest_first(errors: Floats) -> Ints:
    return best_first(-errors, np.arange(len(errors)))


def _cost(
    n: int, p: int, classes: int, components: int, intervals: int, backward: int, **_: float
) -> float:
    count = min(p, intervals)
    width = min(p, count * n) * (2 if backward else 1)
    return count**2 * (0.22 + n * components * indicators(classes) * (1.7e-5 + 7.4e-7 * width))


IPLS = Selector(
    name="ipls",
    label="Interval PLS",
    explanation="Chooses whole regions of a spectrum, when bands matter more than single points.",
    citation="Nørgaard L, Saudland A, Wagner J, Nielsen JP, Munck L, Engelsen SB (2000). Interval "
    "partial least-squares regression (iPLS): a comparative chemometric study with an example "
    "from near-infrared spectroscopy. Applied Spectroscopy 54, 413–419.",
    method=_select,
    options=(FITTED_COMPONENTS, INTERVALS, BACKWARD),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
