"""Stability selection: how often the lasso takes a feature early, in halves of the samples."""

import numpy as np

from fsviz.data import Floats
from fsviz.design.splits import k_fold
from fsviz.selection import best_first
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector, indicators
from fsviz.selectors.lasso_path import entry_penalties
from fsviz.selectors.training import TrainingSet

FIRST = Option("q", "Features taken in each half (0 to suit the table)", 0, 0, 1000)
PAIRS = Option("pairs", "Pairs of halves", 50, 1, 500)
CONSTANT = 1e-10  # a spread this small, of standardised values, is rounding error


def _score(
    training: TrainingSet, q: int = int(FIRST.default), pairs: int = int(PAIRS.default)
) -> Floats:
    counts = np.zeros(training.X.shape[1])
    if not training.informative:
        return counts
    first = _first(training.design.count, len(training.varying), q)
    rng = np.random.default_rng(training.seed)
    for half in k_fold(training.design, 2, int(pairs), rng):
        if len(half.train) < 2:
            continue
        X, Y = (_unit(t.take(half.train, 1)) for t in (training.by_feature, training.by_target))
        # Classes have a path each, and share the q places in the order of entry.
        entries = np.max([entry_penalties(X, y, first) for y in Y], axis=0)
        entered = np.flatnonzero(entries)
        if len(entered) > first:
            entered = entered[best_first(entries[entered], np.arange(len(entered)))[:first]]
        counts[training.varying[entered]] += 1
    return counts / (2 * pairs)


def _first(specimens: int, features: int, q: int) -> int:
    """At √(0.8 p) the bound expects one false feature above a share of 0.9.

    On a wide table that would fit a half exactly, so it is held to half of a half's specimens.
    """
    return min(features, int(q) or max(1, min(int((0.8 * features) ** 0.5), specimens // 4)))


def _unit(rows: Floats) -> Floats:
    """Centre each row and give it length 1, in place."""
    rows -= rows.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    rows /= np.where(lengths > CONSTANT, lengths, np.inf)[:, None]
    return rows


def _cost(n: int, p: int, classes: int, q: int, pairs: int, **_: float) -> float:
    steps = min(_first(n, p, q), n) * indicators(classes)
    return pairs * (0.7 * indicators(classes) + n * p * (2.6e-5 + 8.2e-7 * steps))


STABILITY_SELECTION = Selector(
    name="stability_selection",
    label="Stability selection",
    explanation="Keeps what the lasso picks again and again, when false leads would be costly.",
    citation="Meinshausen N, Bühlmann P (2010). Stability selection. Journal of the Royal "
    "Statistical Society B 72, 417–473. Complementary halves: Shah RD, Samworth RJ (2013). "
    "Variable selection with error control: another look at stability selection. Journal of the "
    "Royal Statistical Society B 75, 55–80.",
    method=_score,
    options=(FIRST, PAIRS),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
