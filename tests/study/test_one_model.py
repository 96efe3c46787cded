"""Whatever is asked for, every figure is that of the model that is saved."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made import dataset, said
from scipy.stats import binomtest

import fsviz
from fsviz.design.design import Design
from fsviz.metrics.cases import cases_of
from fsviz.metrics.intervals import figures_of_merit

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
QUICK = {"selectors": "anova_f,relieff", "repeats": 1, "folds": 5, "shuffles": 0}


def patients(count, seed):
    values = np.random.default_rng(seed).normal(size=(count, 24))
    values[1::2, 4:10] += 0.9
    return values, np.resize(["healthy", "ill"], count)


@cache
def screening():
    return fsviz.run_study(*patients(80, 0), test=patients(60, 1), **QUICK)


@cache
def curved():
    values = np.random.default_rng(0).normal(size=(120, 3))
    noisy = np.tile(values, 4) + np.random.default_rng(1).normal(0, 0.05, (120, 12))
    y = values[:, 0] + np.square(values).sum(axis=1)
    return fsviz.run_study(noisy, y, preprocessing="none", **QUICK | {"selectors": "relieff"})


VIEWS = st.fixed_dictionaries(
    {},
    optional={
        "model_rule": st.sampled_from(["shortest", "lowest"]),
        "model_most": st.sampled_from([2, 5, 30]),
        "model_selector": st.sampled_from(["anova_f", "relieff"]),
        "model_k": st.sampled_from([1, 4, 10, 24]),
        "positive": st.sampled_from(["healthy", "ill"]),
        "specificity": st.sampled_from([0.6, 0.98]),
    },
)


@given(VIEWS)
@settings(max_examples=30)
def test_the_tables_and_findings_describe_the_model_that_predicts(view):
    study, (X, truth) = screening(), patients(60, 1)
    model = study.model(**view)
    predicted = model.predict(X)
    rows = study.table("predictions", **view)
    assert rows.query("set == 'test'").predicted.tolist() == predicted.tolist()
    assert model.features == study.table("model_features", **view).feature.tolist()
    assert len(model.features) <= view.get("model_most", 24)
    figures = study.table("metrics", **view).query("metric == 'sensitivity'")
    for name in ("test", "cross_validation"):
        own = rows[rows["set"] == name]
        for _, row in figures[figures["set"] == name].iterrows():
            members = own[own.truth == row["class"]]
            assert row.value == pytest.approx(np.mean(members.predicted == members.truth))
    error = f"{np.mean(predicted != truth):.1%}"
    assert f"balanced error is {error}" in said(study, "test_error", **view)
    assert f"balanced error is {error}" in str(model)


def test_a_thresholds_corrected_error_is_that_of_its_sensitivity_and_specificity():
    view = {"positive": "ill", "specificity": 0.98}
    figures = screening().table("metrics", **view).query("set == 'corrected'").set_index("metric")
    error, found, cleared = figures.value[["balanced_error", "sensitivity", "specificity"]]
    assert error == pytest.approx(1 - (found + cleared) / 2) and cleared > 0.9 > found
    assert f"{error:.1%}" in said(screening(), "model", **view)


def test_a_call_against_the_odds_gives_its_reason():
    model = screening().model(positive="ill", specificity=0.98)
    table = model.table("predictions", patients(300, 2)[0])
    overruled = table.probability < 0.5
    assert overruled.any() and (table.warning.str.contains("threshold") == overruled).all()


def test_a_kernel_is_tried_at_every_length():
    errors = curved().error.set_index("k").error
    assert errors[10] < 0.1 * curved().error.guessing[0]
    assert all(errors[k] < 1.3 * max(errors[k - 1], errors[k + 1]) for k in range(2, 10))


def test_only_a_linear_model_has_coefficients():
    assert "Gaussian" in str(curved().model("relieff", 6))
    features = curved().table("model_features", model_selector="relieff", model_k=6)
    assert features[["coefficient", "vip"]].isna().all(axis=None)


def test_intervals_answer_to_the_smallest_class():
    y = np.repeat([0, 1], [200, 5])
    cases = cases_of(np.eye(2)[y], np.arange(205), y)
    merits = figures_of_merit(cases, Design.of(y), 0)
    overall = {each.metric.name: each.interval for each in merits if each.label is None}
    found = binomtest(5, 5).proportion_ci(method="wilson").low
    assert overall["balanced_error"].high == pytest.approx((1 - found) / 2, abs=0.001)
    assert overall["auc"].low == pytest.approx(found)

    values = np.random.default_rng(0).normal(size=(205, 12)) + 9 * y[:, None] * np.eye(12)[3]
    study = fsviz.run_study(dataset(values, np.array([*"ab"])[y]), **QUICK)
    assert study.table("metrics").query("set == 'corrected'").high.iloc[0] > 0.2


def test_a_test_set_that_lacks_a_class_has_no_balanced_error():
    X, y = patients(60, 1)
    study = screening().replicate((X[::2], y[::2]))
    figures = study.table("metrics").query("set == 'test'").set_index("metric").value
    assert np.isnan(figures["balanced_error"])
    assert figures["error"] == pytest.approx(np.mean(study.model().predict(X[::2]) != "healthy"))
    assert "“ill”, so there is no balanced error" in said(study, "test_error")


def three_kinds(count, seed, kinds=3):
    rng, y = np.random.default_rng(seed), np.arange(count) % kinds
    values = rng.normal(size=(count, 12)) + 12 * np.eye(12)[y]
    return pd.DataFrame(values).add_prefix("m"), np.array([*"abcdef"])[y]


def test_a_rejected_row_has_no_probability_and_the_model_says_how_often_strangers_pass():
    model = fsviz.run_study(*three_kinds(90, 0), **QUICK).model()
    X, y = three_kinds(80, 1, kinds=4)
    table = model.table("predictions", X)
    assert not table.accepted[y == "d"].any()
    assert table.filter(like="probability")[~table.accepted].isna().all(axis=None)
    assert table.probability[table.accepted].notna().all()
    assert "0% of its samples passed" in str(model)
    alike = fsviz.run_study(*patients(80, 0), **QUICK).model()
    assert float(str(alike).split("left out in turn, ")[1].split("%")[0]) > 70


def test_a_moved_model_of_six_classes_is_as_sure_as_it_is_right():
    model = fsviz.run_study(*three_kinds(120, 0, 6), **QUICK).model(k=12)
    rng, (here, _), (X, y) = np.random.default_rng(5), three_kinds(18, 1, 6), three_kinds(600, 2, 6)
    moved = model.transfer(here + 20 + rng.normal(0, 3, here.shape), standards=here)
    table = moved.table("predictions", X + 20 + rng.normal(0, 3, X.shape)).dropna(axis=0)
    right = np.mean(table.predicted == y[table.index])
    assert right > 0.9 and table.probability.mean() == pytest.approx(right, abs=0.15)
