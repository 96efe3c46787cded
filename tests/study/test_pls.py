"""PLS with tuned components, beside scikit-learn's; and the hints on assignments."""

import numpy as np
import pandas as pd
import pytest
from made import SAMPLES
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import fsviz
from fsviz.analysis.assignments import assignment
from fsviz.models.declaration import Fold
from fsviz.models.pls import fits
from fsviz.techniques import TECHNIQUES

CORN = pd.read_csv(SAMPLES / "corn.csv")
X = CORN.loc[:, "1100.0":].to_numpy()
QUICK = {"selectors": "anova_f", "repeats": 1, "shuffles": 0}


def pls(components):
    return PLSRegression(components, scale=False, tol=1e-20, max_iter=5000)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_components_are_chosen_by_the_inner_folds(classes):
    y = pd.qcut(CORN.Oil, classes, labels=False).to_numpy() if classes else CORN.Oil.to_numpy()
    values = X[:, np.random.default_rng(0).permutation(700)] - 0.4
    values -= values.mean(axis=0)
    fold = Fold(np.ascontiguousarray(values.T), y, components=15, inner=np.arange(80) % 5)
    for k, found in zip((6, 700), fits(fold, np.array([6, 700])), strict=True):
        rows, targets, folds = values[:, :k], fold.targets, PredefinedSplit(fold.inner)
        rmse = [
            np.sqrt(
                np.mean(np.square(cross_val_predict(pls(a), rows, targets, cv=folds) - targets))
            )
            for a in range(1, min(k, 15) + 1)
        ]
        assert found.inner_rmse == pytest.approx(rmse, rel=1e-4)
        peer = pls(int(np.argmin(rmse)) + 1).fit(rows, targets)
        assert pytest.approx(peer.predict(rows), abs=1e-5) == found.model.decisions(rows.T).T


@pytest.mark.parametrize(("scaling", "power"), [(None, 0), ("pareto", 0.5), ("unit", 1)])
def test_the_final_models_coefficients_and_vip(scaling, power):
    y, axis = CORN.Protein.to_numpy(), np.arange(1100, 2500, 2)
    settings = {
        "scaling": scaling,
        "components": 6,
        "component_choice": "fixed",
        "preprocessing": "none",
    }
    study = fsviz.run_study(X, y, axis=axis, **QUICK | settings)
    spread = X.std(axis=0) ** power
    peer = pls(6).fit(X / spread, y)
    explained = np.square(peer.y_loadings_[0]) * np.square(peer.x_scores_).sum(axis=0)
    table = study.table("model_features", model_k=700)
    assert table.coefficient.tolist() == pytest.approx(peer.coef_[0] / spread, abs=1e-6)
    vip = np.sqrt(700 * np.square(peer.x_weights_) @ explained / explained.sum())
    assert table.vip.tolist() == pytest.approx(vip, rel=1e-5)
    assert "6 components" in study.figure("pls", model_k=700).layout.annotations[0].text


def test_corn_moisture_has_its_textbook_pair():
    data = fsviz.read(SAMPLES / "corn.csv", target="Moisture")
    study = fsviz.run_study(data, repeats=1, shuffles=0)
    assert sorted(map(float, study.model().features)) == [1908, 2108]


@pytest.mark.parametrize(
    ("position", "unit", "technique", "hint"),
    [
        (1940, "nm", "near_infrared", "may be O–H combination, as of water"),
        (5155, "cm-1", "near_infrared", "may be O–H combination, as of water"),
        (1003, "cm-1", "raman", "may be breathing of a benzene ring"),
        (1003, "cm-1", "infrared", "may be C–O and C–C stretch"),
        (1003, "cm-1", "unknown", ""),
    ],
)
def test_hints_follow_the_kind_of_spectrum(position, unit, technique, hint):
    assert assignment(position, unit, TECHNIQUES[technique]) == hint


@pytest.mark.parametrize(
    ("file", "choices", "technique"),
    [
        ("corn.csv", {}, "near_infrared"),
        ("plastics.csv", {}, "infrared"),
        ("simulated_fat.csv", {}, "infrared"),
        ("simulated_fat.csv", {"technique": "raman"}, "raman"),
    ],
)
def test_the_kind_of_spectrum_is_known_or_given(file, choices, technique):
    assert fsviz.read(SAMPLES / file, **choices).technique == technique
