"""1R: the percent of samples that a rule on one feature classifies correctly."""

import numpy as np

from fsviz.data import Array, Floats, Ints
from fsviz.design.splits import inner_folds
from fsviz.numerics.compiled import kernel, unsigned
from fsviz.selectors.declaration import Option, Selector
from fsviz.selectors.training import TrainingSet

FOLDS = Option("folds", "Inner folds (0 scores on the training set)", 10, 0, 1000)
MIN_BUCKET = Option("min_bucket", "Smallest majority in a bucket", 6, 1, 1000)

# A tally is count·VOTE − class, so the largest is the majority, and the first class on a tie.
VOTE = 1 << 32


def _score(
    training: TrainingSet,
    folds: int = int(FOLDS.default),
    min_bucket: int = int(MIN_BUCKET.default),
) -> Floats:
    fold_of = inner_folds(training.design, max(int(folds), 1), np.random.default_rng(training.seed))
    correct = np.zeros(training.X.shape[1], np.intp)
    _count_correct(
        training.X,
        training.order,
        training.labels,
        len(training.class_sizes),
        fold_of,
        np.concatenate([[0], np.bincount(fold_of).cumsum()]),
        int(min_bucket),
        correct,
    )
    return 100 * correct / len(fold_of)


@kernel
def _count_correct(
    X: Floats,
    order: Array,
    labels: Ints,
    classes: int,
    fold_of: Ints,
    fold_starts: Ints,
    min_bucket: int,
    correct: Ints,
) -> None:
    """Test each fold by a rule from the others. A lone fold is tested by its own rule."""
    n, folds = len(labels), len(fold_starts) - 1
    values, train_values, test_values = np.empty(n), np.empty(n + 1), np.empty(n)
    ordered, ordered_folds = np.empty(n, np.intp), np.empty(n, np.intp)
    train_labels, test_labels = np.empty(n, np.intp), np.empty(n, np.intp)
    borders, predictions = np.empty(n), np.empty(n, np.intp)
    bucket, tied = np.empty(classes, np.intp), np.empty(classes, np.intp)
    filled = np.empty(folds, np.intp)
    for feature in range(len(order)):
        for fold in range(folds):
            filled[fold] = fold_starts[fold]
        for i in range(n):
            row = unsigned(order[feature, i])
            place = unsigned(filled[fold_of[row]])
            filled[fold_of[row]] += 1
            values[i] = test_values[place] = X[row, feature]
            ordered[i] = test_labels[place] = labels[row]
            ordered_folds[i] = fold_of[row] if folds > 1 else -1

        for fold in range(folds):
            size = 0
            for i in range(n):  # Overwriting is cheaper than a branch that cannot be predicted.
                train_values[unsigned(size)], train_labels[unsigned(size)] = values[i], ordered[i]
                size += ordered_folds[i] != fold
            _fit(train_values, train_labels, size, min_bucket, bucket, tied, borders, predictions)
            at = 0
            for i in range(fold_starts[fold], fold_starts[fold + 1]):
                while test_values[i] >= borders[at]:
                    at += 1
                correct[feature] += predictions[at] == test_labels[i]


@kernel
def _fit(
    values: Floats,
    labels: Ints,
    size: int,
    min_bucket: int,
    bucket: Ints,
    tied: Ints,
    borders: Floats,
    predictions: Ints,
) -> None:
    """Write each bucket's upper border and class. `bucket` and `tied` are room for tallies."""
    for c in range(len(bucket)):
        bucket[c] = -c
    buckets = majority = 0
    values[size] = previous = np.nan  # equal to nothing, so it ends a run of equal values
    for i in range(size):
        value, label = values[i], labels[i]
        # One test, with no short cuts, since every branch on the labels is hard to predict.
        may_differ = (bucket[unsigned(label)] != majority) | (values[i + 1] == value)
        if may_differ & (majority > (min_bucket - 1) * VOTE) & (value != previous):
            own = label
            if values[i + 1] == value:
                for c in range(len(tied)):
                    tied[c] = -c
                most, j = 0, i
                while values[j] == value:
                    tied[labels[j]] += VOTE
                    most, j = max(most, tied[labels[j]]), j + 1
                own = -most % VOTE
            if own != -majority % VOTE:
                middle = (previous + value) / 2  # Between adjacent floats it may round down.
                borders[buckets] = middle if middle > previous else value
                predictions[buckets] = -majority % VOTE
                buckets, majority = buckets + 1, 0
                for c in range(len(bucket)):
                    bucket[c] = -c
        bucket[unsigned(label)] += VOTE
        majority, previous = max(majority, bucket[unsigned(label)]), value
    borders[buckets], predictions[buckets] = np.inf, -majority % VOTE


def _cost(n: int, p: int, classes: int, folds: int, **_: float) -> float:
    return 1.9e-5 * n * p * max(folds, 1)


ONE_R = Selector(
    name="one_r",
    label="1R",
    explanation="How many samples a simple rule on this one feature puts in the right class.",
    citation="Holte RC (1993). Very simple classification rules perform well on most commonly "
    "used datasets. Machine Learning 11, 63–90.",
    method=_score,
    options=(FOLDS, MIN_BUCKET),
    cost=_cost,
)
