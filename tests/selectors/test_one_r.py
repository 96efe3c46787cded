import numpy as np
import pytest

from fsviz.design.design import Design
from fsviz.design.splits import inner_folds
from fsviz.selectors import one_r


def plain_rule(x, y, min_bucket):
    borders, buckets, previous = [], [], None
    for value in np.unique(x):
        counts = np.bincount(y[x == value], minlength=y.max() + 1)
        if not buckets:
            buckets.append(counts)
        elif buckets[-1].max() < min_bucket or counts.argmax() == buckets[-1].argmax():
            buckets[-1] += counts
        else:
            borders.append((previous + value) / 2)
            buckets.append(counts)
        previous = value
    return lambda new: np.argmax(buckets, axis=1)[np.searchsorted(borders, new, side="right")]


def plain_score(x, y, fold_of, min_bucket):
    correct = 0
    for fold in np.unique(fold_of):
        test = fold_of == fold
        correct += (plain_rule(x[~test], y[~test], min_bucket)(x[test]) == y[test]).sum()
    return 100 * correct / len(y)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(("folds", "min_bucket"), [(10, 6), (2, 1), (100, 3)])
def test_cross_validation_matches_a_plain_reference(classes, folds, min_bucket):
    rng = np.random.default_rng(classes)
    y = rng.permutation(53) % classes
    X = rng.normal(y[:, None], 1, (53, 9))
    X[:, 3:] = (X[:, 3:] * [0, 0.5, 1, 2, 4, 8]).round()  # ties, and held-out values on a border
    fold_of = inner_folds(Design.of(y), folds, np.random.default_rng(5))
    expected = [plain_score(x, y, fold_of, min_bucket) for x in X.T]
    assert one_r(X, y, folds=folds, min_bucket=min_bucket, seed=5) == pytest.approx(expected)


def test_inner_folds_are_stratified_and_follow_the_seed():
    y = np.repeat([0, 1, 2], [30, 20, 10])
    first, second = (inner_folds(Design.of(y), 10, np.random.default_rng(seed)) for seed in (0, 1))
    assert all(np.bincount(y[first == fold]).tolist() == [3, 2, 1] for fold in range(10))
    assert (first != second).any()


def test_inner_folds_keep_replicates_together():
    groups = np.repeat(np.arange(20), 3)
    fold_of = inner_folds(Design.of(groups % 2, groups), 10, np.random.default_rng(0))
    assert not np.ptp(fold_of.reshape(20, 3), axis=1).any()
    assert np.bincount(fold_of).tolist() == [6] * 10


def test_a_border_separates_adjacent_floats():
    y = np.repeat([0, 1], 6)
    assert one_r((1 + y * np.finfo(float).eps)[:, None], y, folds=None) == [100]
