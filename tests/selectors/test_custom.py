import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import RFE, SelectFromModel, SelectKBest, f_classif
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from fsviz.data import InputError
from fsviz.selectors.custom import custom
from fsviz.selectors.training import TrainingSet

Y = np.arange(30) % 3
X = np.random.default_rng(0).normal(size=(30, 5)) + np.outer(Y, [0, 3, 0, 2, 0])


def score(source, y=Y):
    return custom(source).score(TrainingSet(X, y, seed=7))


def test_each_kind_of_importance_is_read():
    weights = np.abs(RidgeClassifier().fit(X, Y).coef_).sum(axis=0)
    assert score(f_classif) == pytest.approx(f_classif(X, Y)[0])
    assert score(SelectKBest(k=2)) == pytest.approx(f_classif(X, Y)[0])
    assert score(RidgeClassifier()) == pytest.approx(weights)
    assert score(SelectFromModel(RidgeClassifier())) == pytest.approx(weights)
    assert score(Ridge(), Y / 2) == pytest.approx(np.abs(Ridge().fit(X, Y / 2).coef_))
    rfe = RFE(Ridge(), n_features_to_select=1)
    assert score(rfe) == pytest.approx(6 - rfe.fit(X, Y).ranking_)


@pytest.mark.parametrize(("own", "used"), [(None, 7), (3, 3)])
def test_estimators_are_cloned_and_seeded(own, used):
    forest = ExtraTreesClassifier(3, random_state=own)
    expected = ExtraTreesClassifier(3, random_state=used).fit(X, Y).feature_importances_
    assert score(forest) == pytest.approx(expected)
    assert score(make_pipeline("passthrough", forest)) == pytest.approx(expected)
    assert forest.random_state == own
    assert not hasattr(forest, "estimators_")


def test_what_a_pipeline_drops_ranks_last():
    scores = score(make_pipeline(StandardScaler(), SelectKBest(k=2), Ridge()))
    assert scores[[1, 3]] == pytest.approx(np.abs(Ridge().fit(scale(X[:, [1, 3]]), Y).coef_))
    assert scores[0] == scores[2] == scores[4] < scores[[1, 3]].min()


def test_a_function_may_overwrite_its_input():
    def careless(values, labels):
        values[:], labels[:] = 0, 0
        return range(5)

    assert score(careless).tolist() == [0, 1, 2, 3, 4]
    assert X.any()
    assert Y.any()


def test_nan_ranks_last():
    scores = score(lambda X, y: [np.nan, -np.inf, -5, 0, np.inf])
    assert scores[0] == -np.inf and np.isfinite(scores[1:]).all()
    assert (np.diff(scores) > 0).all()


def test_names_and_tasks():
    assert [custom(s).name for s in (f_classif, Ridge())] == ["f_classif", "Ridge"]
    assert custom(Ridge(), "Mine").label == "Mine"
    assert custom(RidgeClassifier()).tasks == ("classification",)
    assert "regression" in custom(Ridge()).tasks


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (lambda X, y: [1, 2], "each of 5 features"),
        (lambda X, y: None, "not None"),
        (lambda X, y: list("abcde"), "must be numbers"),
        (KNeighborsClassifier(), "KNeighborsClassifier gives no importances"),
        (make_pipeline(PCA(), Ridge()), "PCA makes new features"),
        (Ridge, "Pass an instance"),
        (3, "function or an estimator"),
    ],
)
def test_what_cannot_work_is_explained(source, message):
    with pytest.raises(InputError, match=message):
        score(source)
