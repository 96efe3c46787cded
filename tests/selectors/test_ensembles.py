from itertools import combinations

import numpy as np
import pytest
from scipy.stats import rankdata

from fsviz.design.design import Design
from fsviz.selectors.catalogue import SELECTORS
from fsviz.selectors.declaration import Option, Selector
from fsviz.selectors.ensembles import bagged, consensus
from fsviz.selectors.training import TrainingSet

ROWS = np.arange(60)
TRAINING = TrainingSet(np.tile(ROWS[:, None], 4), ROWS % 2)


def giving(*scores, **fields):
    """A selector that gives each of `scores` in turn, and the training sets that it was shown."""
    seen = []

    def score(training, **options):
        seen.append(training)
        return np.array(scores[(len(seen) - 1) % len(scores)], float)

    return Selector("made", "Made", "", "", score, **fields), seen


@pytest.mark.parametrize(("unscored", "last"), [(True, 0), (False, 1.25)])
def test_mean_mid_ranks_worked_by_hand(unscored, last):
    scores = [9, 9, 1, 0], [5, 5 + 1e-14, 0, 0]
    members = [(giving(row, zero_is_unscored=unscored)[0], {}) for row in scores]
    for ensemble in bagged(giving(*scores, zero_is_unscored=unscored)[0], 2), consensus(members):
        assert ensemble.score(TRAINING).tolist() == [3.5, 3.5, 1.75, last]
        assert ensemble.zero_is_unscored == unscored


@pytest.mark.parametrize("y", [(ROWS >= 48).astype(int), ROWS / 7], ids=["classes", "quantity"])
def test_bags_are_stratified_whole_groups_of_the_training_rows(y):
    rows = ROWS[6:]
    selector, seen = giving([1])
    design = Design.of(y[rows], rows // 3)
    bagged(selector, 10).score(TrainingSet(rows[:, None], y[rows], design=design))
    for bag in seen:
        drawn = bag.X[:, 0].astype(int)
        assert len(drawn) == len(rows)
        assert set(drawn) < set(rows)
        np.testing.assert_array_equal(bag.y, y[drawn])
        assert not np.ptp(np.bincount(drawn, minlength=60).reshape(-1, 3), axis=1).any()
        np.testing.assert_array_equal(rankdata(bag.design.specimen), rankdata(drawn // 3))
        assert bag.task == "regression" or bag.y.sum() == 12
    assert len({bag.X.tobytes() for bag in seen}) == 10


def test_bags_span_a_quantity_and_follow_the_seed():
    selector, seen = giving([1])
    for seed in 1, 1, 2:
        bagged(selector, 1).score(TrainingSet(ROWS[:, None], ROWS / 1, seed))
    first, again, other = (bag.y.astype(int).tolist() for bag in seen)
    assert first == again != other
    assert np.bincount(np.array(first) // 12).tolist() == [12] * 5


def test_a_consensus_reuses_what_the_run_has_scored():
    selector, seen = giving([1, 2, 3, 4], options=(Option("depth", "Depth", 3, 1, 9),))
    TRAINING.selection(selector, depth=3)
    TRAINING.selection(bagged(selector, 2))
    consensus([(selector, {}), (bagged(selector, 2), {})]).score(TRAINING)
    assert len(seen) == 3
    consensus([(selector, {"depth": 4})]).score(TRAINING)
    assert seen[3:] == [TRAINING]


def test_ensembles_declare_themselves():
    relieff = SELECTORS["relieff"]
    made = bagged(relieff, 5)
    assert (made.name, made.label) == ("bagged_relieff", "Bagged ReliefF")
    assert (made.options, made.tasks) == (relieff.options, relieff.tasks)
    assert consensus([(relieff, {}), (made, {})]).tasks == ("classification", "regression")
    assert consensus([(relieff, {}), (SELECTORS["chi2"], {})]).tasks == ("classification",)


def test_bagging_steadies_an_unstable_selector():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 40)) + np.outer(ROWS % 2, np.arange(40) < 5) * 1.5
    runs = [TrainingSet(X[f != ROWS // 6], ROWS[f != ROWS // 6] % 2, f) for f in range(6)]

    def overlap(selector):
        tops = [set(np.argsort(-selector.score(run, trees=2))[:5]) for run in runs]
        return np.mean([len(a & b) / 5 for a, b in combinations(tops, 2)])

    forest = SELECTORS["random_forest"]
    assert overlap(bagged(forest, 30)) > overlap(forest) + 0.2


def test_bags_keep_the_axis_and_the_scaling():
    selector, seen = giving([1] * 4)
    axis, stretch = np.arange(4.0), np.array([0, 0, 1, 1])
    training = TrainingSet(TRAINING.X, TRAINING.y, axis=axis, stretch=stretch, scaling="pareto")
    bagged(selector, 2).score(training)
    assert all(bag.axis is axis and bag.stretch is stretch for bag in seen)
    assert [bag.scaling for bag in seen] == ["pareto"] * 2
