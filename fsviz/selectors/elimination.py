"""SVM-RFE: train a linear SVM, drop the feature that it leans on least, and repeat."""

import numpy as np

from fsviz.data import Floats, Ints, column_blocks
from fsviz.numerics.compiled import kernel
from fsviz.selectors.declaration import EVERY_SAMPLE, Option, Selector, indicators
from fsviz.selectors.svm import REFACTOR_EVERY, Dual, add_rows, prepare, remove_feature, train
from fsviz.selectors.training import TrainingSet

COST = Option("C", "Cost of a margin error, C", 1.0, 0.001, 1000.0)
ONE_BY_ONE = Option("one_by_one", "Drop one at a time from this many features", 5000, 1, 1_000_000)
MOST_SAMPLES = Option("most_samples", "Most samples in one fit", 1500, 10, EVERY_SAMPLE)
SHARE = 0.1  # of the features, dropped in a step while there are more than that
EQUAL_WEIGHT = 1e-10


class _Centred:
    """Some columns of a matrix less their means, without a copy of them all.

    The free intercept absorbs the means, and the Gram matrix keeps more digits.
    """

    def __init__(self, values: Floats, columns: Ints) -> None:
        self.values, self.columns, self.means = values, columns, values.mean(axis=0)

    def take(self, places: Ints) -> Floats:
        taken = self.values.take(self.columns[places], axis=1)
        taken -= self.means[self.columns[places]]
        return taken

    def gram(self, places: Ints) -> Floats:
        gram = np.zeros((len(self.values),) * 2)
        for block in column_blocks(len(self.values), len(places)):
            taken = self.take(places[block])
            gram += taken @ taken.T
        return gram

    def weights(self, beta: Floats) -> Floats:
        return np.asarray(beta @ self.values - beta.sum() * self.means)[self.columns]


def _score(
    training: TrainingSet,
    C: float = COST.default,
    one_by_one: int = int(ONE_BY_ONE.default),
    most_samples: int = EVERY_SAMPLE,
) -> Floats:
    """Many samples are dealt into parts, whose ranks are averaged."""
    parts = training.parts(int(most_samples))
    return np.asarray(np.mean([_ranks(part, C, one_by_one) for part in parts], axis=0))


def _ranks(training: TrainingSet, C: float, one_by_one: int) -> Floats:
    """The last feature left scores p, the one before p − 1, and so on. Constant ones score 0."""
    scores = np.zeros(training.X.shape[1])
    # Working in tie order keeps column order out of everything, even the rounding errors.
    features = training.varying
    classes = len(training.class_sizes)
    if classes < 2 or not features.size:
        return scores
    X = _Centred(training.scaled, features)
    rankings = [
        _rank(X, np.where(training.labels == label, 1.0, -1.0), float(C), int(one_by_one))
        for label in range(classes if classes > 2 else 1)
    ]
    round_robin = np.column_stack(rankings).ravel()
    first_turn = np.unique(round_robin, return_index=True)[1]
    scores[features[np.argsort(first_turn)]] = len(scores) - np.arange(len(features))
    return scores


def _rank(X: _Centred, y: Floats, C: float, one_by_one: int) -> Ints:
    """The columns of X, best first. Those still in play are always the first `count`."""
    count = len(X.columns)
    ranking, beta = np.arange(count), np.zeros(len(y))
    if count > one_by_one:
        gram = X.gram(ranking)
        while count > one_by_one:
            train(*prepare(gram, y, C, beta))
            left = ranking[:count]
            weights = np.round(np.abs(X.weights(beta))[left] / EQUAL_WEIGHT)
            left[:] = left[np.lexsort((left, -weights))]
            count = max(int(count * (1 - SHARE)), one_by_one)
            gram -= X.gram(left[count:])
    while count > 1:
        # Starting afresh at each halving sheds the rounding errors of the updates.
        remaining = X.take(ranking[:count])
        dual, size = prepare(remaining @ remaining.T, y, C, beta, count - count // 2)
        count //= 2
        _eliminate(remaining, beta @ remaining, ranking, count, dual, size)
    return ranking


@kernel
def _eliminate(X: Floats, weights: Floats, ranking: Ints, keep: int, dual: Dual, size: int) -> None:
    """Swap the weakest column to the end, of X and of `ranking`, until `keep` are left."""
    n, beta = len(X), dual.beta
    counted, column = np.empty(n), np.empty(n)  # `counted` is the β that `weights` stands for
    moved, changes = np.empty(n, np.intp), np.empty(n)
    for i in range(n):
        counted[i] = beta[i]
    for last in range(X.shape[1] - 1, keep - 1, -1):
        size = train(dual, size)
        count = np.intp(0)
        for i in range(n):
            moved[count], changes[count] = i, beta[i] - counted[i]
            count += beta[i] != counted[i]
            counted[i] = beta[i]
        add_rows(weights, last + 1, X, moved, changes, int(count))

        weakest = _weakest(weights, ranking, last + 1)
        for i in range(n):
            column[i], X[i, weakest] = X[i, weakest], X[i, last]
        remove_feature(dual, size, column, weights[weakest], last % REFACTOR_EVERY == 0)
        weights[weakest] = weights[last]
        ranking[weakest], ranking[last] = ranking[last], ranking[weakest]


@kernel
def _weakest(weights: Floats, ranking: Ints, count: int) -> int:
    """The place of the smallest weight. Among equals, that of the latest in the tie order."""
    least = np.inf
    for j in range(count):
        if abs(weights[j]) < least:
            least = abs(weights[j])
    weakest, latest = 0, -1
    for j in range(count):
        if abs(weights[j]) <= least + EQUAL_WEIGHT and ranking[j] > latest:
            weakest, latest = j, ranking[j]
    return weakest


def _note(features: int, one_by_one: int = int(ONE_BY_ONE.default), **_: float) -> str | None:
    if features <= one_by_one:
        return None
    return (
        f"To save time, SVM-RFE drops {SHARE:.0%} of the features a step until "
        f"{int(one_by_one):,} are left, and then one at a time."
    )


def _cost(
    n: int, p: int, classes: int, rank: float, one_by_one: int, most_samples: int, **_: float
) -> float:
    """The more independent the features are, the more support vectors each step must move."""
    parts = -(-n // most_samples)
    steps, n = min(p, one_by_one), n // parts
    step = 0.012 + steps * (4.5e-6 + 1.4e-8 * rank) + n * (8e-7 * n + 4.5e-6 * rank)
    fits = parts * indicators(classes)
    return fits * (steps * step + n * (1.3e-4 * p + rank * (2.4e-6 * p + 7e-7 * n)))


SVM_RFE = Selector(
    name="svm_rfe",
    label="SVM-RFE",
    explanation="Fits a classifier to all features together, and keeps dropping the least useful.",
    citation="Guyon I, Weston J, Barnhill S, Vapnik V (2002). Gene selection for cancer "
    "classification using support vector machines. Machine Learning 46, 389–422.",
    method=_score,
    options=(COST, ONE_BY_ONE, MOST_SAMPLES),
    zero_is_unscored=True,
    note=_note,
    cost=_cost,
)
