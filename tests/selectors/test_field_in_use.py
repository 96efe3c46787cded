"""The field's selectors on known answers, on replicates and cut axes, and in whole studies."""

import numpy as np
import pytest
from made import dataset

import fsviz
from fsviz import selectors
from fsviz.data import InputError
from fsviz.design.design import Design
from fsviz.design.splits import subsets
from fsviz.selectors.catalogue import SELECTORS
from fsviz.selectors.intervals import equal_intervals
from fsviz.selectors.training import TrainingSet

FIELD = "cars", "mcuve", "spa", "ipls", "forward", "mrmr", "stability_selection"
PLS = "cars", "mcuve", "ipls"
PLANTED = [11, 47]


def planted(classes=0, n=90, p=60):
    """Two features tell of the target. For three classes, each marks a different one."""
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(n, p)), np.arange(n) % max(classes, 1)
    if not classes:
        return X, X[:, PLANTED] @ [1, -1] + rng.normal(0, 0.2, n)
    X[:, PLANTED] += 3 * (y[:, None] == [0, 1])
    return X, y


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("name", [name for name in FIELD if name not in ("spa", "ipls")])
def test_planted_features_lead(name, classes):
    scores = getattr(selectors, name)(*planted(classes))
    # The classes make the two correlate, so in mRMR unrelated noise may come between them.
    leaders = np.argsort(-scores)[: 4 if name == "mrmr" and classes else 2]
    assert leaders[0] in PLANTED and set(PLANTED) <= set(leaders)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("backward", [False, True])
def test_planted_intervals_lead(classes, backward):
    scores = selectors.ipls(*planted(classes), intervals=6, backward=backward)
    assert sorted(np.argsort(-scores)[:20]) == [*range(10, 20), *range(40, 50)]


def test_spa_takes_a_point_of_each_band_in_a_mixture():
    rng, centres = np.random.default_rng(0), np.array([10, 30, 50])
    amounts, bands = rng.random((60, 3)), np.exp(-(((np.arange(60) - centres[:, None]) / 6) ** 2))
    X = amounts @ bands + rng.normal(0, 1e-5, (60, 60))
    found = SELECTORS["spa"].select(TrainingSet(X, amounts.sum(axis=1)), most=3)
    assert (np.flatnonzero(found.sets[2]) // 20).tolist() == [0, 1, 2]


def test_corn_moisture_has_its_textbook_pair(corn):
    X, y, axis = corn
    assert {1908, 2108} <= set(axis[np.argsort(-selectors.forward(X, y))[:10]])
    pair = axis[np.argsort(-selectors.cars(X, y, repeats=20))[:2]]
    assert sorted(pair) == [1908, 2108]


@pytest.mark.parametrize("scaling", ["none", "pareto"])
@pytest.mark.parametrize("name", PLS)
def test_a_unit_that_all_features_share_does_not_matter(name, scaling):
    X, y = planted(n=30)
    X, score = X * np.linspace(1, 4, 60), getattr(selectors, name)
    for unit in 1e-100, 1e100:
        found = score((X + 7) * unit, y / unit, scaling=scaling, task="regression")
        assert found == pytest.approx(score(X, y, scaling=scaling))


@pytest.mark.parametrize("name", ["spa", "forward", "stability_selection"])
def test_of_two_copies_the_earlier_in_tie_order_is_taken(name):
    X, y = planted(p=48)
    X[:, 0] = 3 * X[:, 11]
    for order, taken, left in (np.arange(48), 0, 11), (np.arange(48)[::-1], 11, 0):
        scores = SELECTORS[name].score(TrainingSet(X, y, tie_order=order))
        assert scores[taken] > scores[left] == 0


def test_subsets_are_stratified_whole_specimens():
    specimen = np.arange(60) // 3
    design = Design.of((specimen >= 15).astype(int), specimen)
    kept = subsets(design, 30, 0.8, np.random.default_rng(0)).reshape(30, 20, 3)
    assert (kept == kept[:, :, :1]).all()
    assert set(kept[:, :15, 0].sum(axis=1)) == {12} and set(kept[:, 15:, 0].sum(axis=1)) == {4}
    assert len(np.unique(kept, axis=0)) > 25


@pytest.mark.parametrize("name", FIELD)
def test_replicates_stay_together_inside_a_run(name):
    """If they do, measuring each specimen twice alike changes nothing."""
    X, y = planted(3, n=45)
    twice = np.repeat(np.arange(45), 2)
    replicated = TrainingSet(X[twice], y[twice], design=Design(y[twice], twice))
    expected = SELECTORS[name].score(TrainingSet(X, y))
    assert SELECTORS[name].score(replicated) == pytest.approx(expected)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FIELD)
def test_tiny_designs_get_finite_scores(name):
    rng = np.random.default_rng(0)
    for scaling in ("none", "pareto") * 30:
        n, p = rng.integers(1, 10), rng.integers(1, 12)
        X, y = rng.integers(3, size=(n, p)), rng.integers(3, size=n) * rng.choice([1, 0.1], 1)
        y = y if rng.random() < 0.5 else np.ceil(y).astype(int)
        design, axis = Design.of(y, rng.integers(3, size=n)), rng.integers(9, size=p) ** 3.0
        training = TrainingSet(X, y, design=design, axis=axis, scaling=scaling)
        assert np.isfinite(SELECTORS[name].score(training)).all()


def test_intervals_follow_the_axis_and_span_no_cut():
    axis = np.r_[0:20, 100:130].astype(float)
    stretch = (axis >= 110).astype(int)
    moved = np.random.default_rng(0).permutation(50)
    made = equal_intervals(50, 5, axis[moved], stretch[moved])
    expected = [list(range(start, start + 10)) for start in (0, 10, 100, 110, 120)]
    assert [axis[moved][each].tolist() for each in made] == expected
    assert [len(each) for each in equal_intervals(50, 2, axis, stretch)] == [20, 10, 20]
    assert [len(each) for each in equal_intervals(3, 20, None, None)] == [1, 1, 1]


@pytest.mark.parametrize("backward", [0, 1])
def test_an_axis_with_more_cuts_than_intervals_keeps_them_whole(backward):
    training = TrainingSet(*planted(), stretch=np.arange(60) // 5)
    sets = SELECTORS["ipls"].select(training, intervals=3, backward=backward).sets
    assert not np.ptp(sets.reshape(len(sets), 12, 5).astype(int), axis=2).any()
    assert np.flatnonzero(sets[1]).tolist() == [*range(10, 15), *range(45, 50)]


def test_the_public_ipls_reads_its_axis():
    scores = selectors.ipls(*planted(), intervals=2, axis=np.r_[0:13, 100:147])
    assert np.flatnonzero(np.diff(scores)).tolist() == [12]


@pytest.mark.parametrize(
    "bad",
    [{"axis": [1, 2]}, {"axis": ["a"] * 60}, {"scaling": "auto"}, {"backward": "no"}],
)
def test_a_bad_argument_is_named(bad):
    with pytest.raises(InputError, match=f"^{next(iter(bad))} "):
        selectors.ipls(*planted(), **bad)


def test_spa_says_when_it_skips_starts():
    assert SELECTORS["spa"].note(1000) is None
    assert "1,000" in SELECTORS["spa"].note(1001, most=10)


@pytest.mark.parametrize("classes", [0, 3])
def test_a_study_with_all_of_them_is_saved(classes, tmp_path):
    X, y = planted(classes, n=60)
    data = dataset(X, np.array([*"abc"])[y] if classes else y)
    fsviz.run_study(data, selectors=FIELD, folds=3, repeats=1, shuffles=1).save(tmp_path)
    study = fsviz.open_study(tmp_path / "study.fsviz")
    assert set(study.error.selector) >= set(FIELD)
    peaks = study.table("bands", k=2, selectors="forward").peak
    assert sorted(peaks) == data.features.axis[PLANTED].tolist()
    lists = study._analysis.selections.runs["ipls"]
    assert set(lists.sets.sum(axis=2).ravel() % 3) == {0}  # whole intervals
