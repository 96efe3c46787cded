import numpy as np
import pandas as pd
import pytest
from made import noise
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import fsviz
from fsviz import SelectTopK

DATA = noise(60, 30, shift=2)
FRAME = pd.DataFrame(DATA.values, columns=DATA.features.names)


@pytest.mark.parametrize("name", ["anova_f", "cars", "shrinkage_lda", "chi2"])
@pytest.mark.filterwarnings("ignore")
def test_it_passes_scikit_learns_checks(name):
    check_estimator(SelectTopK(name, k=2))


def test_it_keeps_what_select_k_best_keeps_with_their_names():
    own, peer = SelectTopK("anova_f", k=7), SelectKBest(f_classif, k=7)
    kept = [
        each.set_output(transform="pandas").fit_transform(FRAME, DATA.y) for each in (own, peer)
    ]
    assert kept[0].equals(kept[1])


@pytest.mark.parametrize("name", [*fsviz.selectors.__all__, f_classif])
def test_every_selector_finds_the_signal_with_groups(name):
    kept = SelectTopK(name, k=5).fit(FRAME, DATA.target.values, groups=np.arange(60) % 30)
    assert kept.get_support()[10:15].any() and kept.get_support().sum() <= 5


def test_a_grid_search_tunes_it():
    pipeline = make_pipeline(SelectTopK("relieff"), LogisticRegression())
    search = GridSearchCV(pipeline, {"selecttopk__k": [1, 5]}, scoring="neg_log_loss")
    assert search.fit(FRAME, DATA.y).best_params_ == {"selecttopk__k": 5}


@pytest.mark.parametrize("features", [8, 80])
def test_shrinkage_lda_equals_its_formula(features):
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    X = (rng.normal(size=(40, features)) + rng.normal(size=(40, 1))) * rng.uniform(1, 9, features)
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    within = X - means[y]
    shrunk = 0.2 * np.corrcoef(within.T) + 0.8 * np.eye(features)
    expected = np.abs(np.linalg.solve(shrunk, (means[1] - means[0]) / within.std(axis=0)))
    found = fsviz.selectors.shrinkage_lda(X, y)
    assert found / found.max() == pytest.approx(expected / expected.max())


def test_a_failed_fit_leaves_it_unfitted():
    X, y = np.random.default_rng(0).normal(size=(20, 6)), np.arange(20) % 2
    selector = SelectTopK(k=2).fit(X, y)
    with pytest.raises(ValueError, match="k must be"):
        selector.set_params(k=0).fit(X, y)
    with pytest.raises(NotFittedError):
        selector.transform(X)


def test_options_reach_your_own_selector():
    def nearest(X, y, to=0):
        return -np.abs(np.arange(X.shape[1]) - to) - 2.0

    X, y = np.random.default_rng(0).normal(size=(20, 6)), np.arange(20) % 2
    assert SelectTopK(nearest, 1, options={"to": 4}).fit(X, y).get_support(True).tolist() == [4]
    stiff = SelectTopK(RidgeClassifier(), 1, options={"alpha": 1e6}).fit(X, y)
    assert stiff.scores_ == pytest.approx(np.abs(RidgeClassifier(1e6).fit(X, y).coef_).ravel())
