"""Rankings, subsets and subsets by size, and selectors that find nothing."""

import numpy as np
import pytest
from made import dataset, noise
from sklearn.feature_selection import SequentialFeatureSelector, f_classif
from sklearn.linear_model import Lasso, LinearRegression

import fsviz
from fsviz.analysis.stability import DECLARED
from fsviz.api import Study
from fsviz.execution.workers import Threads
from fsviz.planning.estimate import slow_selectors
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.selection import SubsetsBySize
from fsviz.selectors.declaration import BOTH_TASKS, Selector
from fsviz.study.stages import run_to_end

TRUE = [3, 15, 27]
X = np.random.default_rng(0).normal(size=(80, 30))
DATA = dataset(X, X[:, TRUE].sum(axis=1))


def mask(X, y):
    return np.abs(np.corrcoef(X.T, y)[-1, :-1]) > 0.38


@pytest.mark.parametrize(
    "selector",
    [
        Lasso(0.4),
        mask,
        lambda X, y: mask(X, y).astype(int),
        SequentialFeatureSelector(LinearRegression(), n_features_to_select=3, cv=2),
    ],
    ids=["lasso", "mask", "0 and 1", "support"],
)
def test_what_a_selector_left_out_makes_no_band(selector, tmp_path):
    study = fsviz.run_study(DATA, selectors=[selector], repeats=1, shuffles=1)
    assert sorted(study.table("bands", k=20).peak) == [1006, 1030, 1054]
    assert study.table("reduced", k=20).shape[1] == 2 + 3
    assert set(study.table("predictions", model_k=20).k) == {3}
    study.save(tmp_path, k=20)


def test_no_k_cuts_or_pads_a_subset():
    study = fsviz.run_study(DATA, selectors=[mask, "anova_f"], repeats=1, shuffles=0)
    errors = study.error.query("selector == 'mask' and k < 30").error
    assert errors.tolist() == pytest.approx([0] * len(errors), abs=1e-9)
    assert len(study.table("bands", k=1, selectors=["mask"])) == 3


def test_a_score_of_zero_among_negative_ones_is_the_best():
    def distance(X, y):
        return -np.abs(np.arange(30.0) - 15)

    study = fsviz.run_study(DATA, selectors=[distance], repeats=1, shuffles=0)
    assert study.table("bands", k=1).query("share_of_runs == 1").peak.tolist() == [1030]


def test_subsets_by_size_need_not_be_nested(tmp_path):
    seen = []

    def sets(training):
        seen.append(training.axis)
        return SubsetsBySize(np.array([np.isin(range(30), s) for s in ([20, 21], TRUE, range(9))]))

    own = [Selector("sized", "Sized", "", "", sets, tasks=BOTH_TASKS)]
    settings = Settings(selectors=("anova_f",), repeats=1, shuffles=2)
    Study("", run_to_end(DATA, settings, Threads(1), custom=own)).save(tmp_path)
    study = fsviz.open_study(tmp_path / "study.fsviz")
    assert np.array_equal(seen[0], DATA.features.axis)
    for k, places in {1: [20], 2: [20], 5: TRUE, 20: [0, 3, 4]}.items():
        picked = study.table("bands", k=k, selectors="sized").query("share_of_runs == 1")
        assert sorted(picked["from"]) == [1000 + 2 * place for place in places]
    errors = study.error.query("selector == 'sized'").set_index("k").error
    assert errors[5] == pytest.approx(0, abs=1e-9) and min(errors[2], errors[10]) > 1
    curve = study.stability.query("selector == 'sized' and measure == 'kuncheva'")
    assert (curve.k.tolist(), curve.value.tolist()) == ([2, 3, 9], pytest.approx([1, 1, 1]))
    for name in DECLARED:
        assert study.figure("stability", measures=[name]).data
    assert study.figure("map", map_measure="tolerance").data


def test_a_selector_that_fails_on_shuffled_labels_costs_the_study_nothing():
    def strict(X, y):
        F, p = f_classif(X, y)
        if p.min() > 1e-6:
            raise ValueError("nothing passed")
        return F

    study = fsviz.run_study(noise(shift=4), selectors=[strict], repeats=1)
    results = study._analysis.results
    assert "a reliable signal" in study.findings()[0] and len(results.shuffles) == 8
    assert not results.selections.failures


def test_a_selector_that_never_chooses_anything_leaves_the_whole_spectrum(tmp_path):
    study = fsviz.run_study(
        DATA, selectors=[lambda X, y: np.zeros(30, bool)], repeats=1, shuffles=1
    )
    study.save(tmp_path)
    assert not study.table("bands").share_of_runs.any() and len(study.model().features) == 30


def test_a_slow_selector_is_named_before_the_run(monkeypatch):
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    monkeypatch.setattr("fsviz.planning.estimate.slowness", lambda: 1)
    wide = dataset(np.random.default_rng(0).normal(size=(200, 20_000)), ["a", "b"] * 100)
    settings = Settings(selectors=("anova_f", "stability_selection"))
    assert [label for label, _ in slow_selectors(Plan.of(*prepared(wide, settings)))] == [
        "Stability selection"
    ]
    assert slow_selectors(Plan.of(*prepared(DATA, settings))) == []
