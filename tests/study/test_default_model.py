"""The default model: the blend, the choice, and a limit on what is measured."""

import numpy as np
import pytest
from made import SAMPLES, dataset, noise, said
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge as PeerRidge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import fsviz
from fsviz.numerics.kernel_ridge import Ridge, by_size

QUICK = {"selectors": "anova_f,forward", "repeats": 1, "folds": 5, "shuffles": 0}


def test_leaving_out_specimens_equals_refitting_without_them():
    rng, specimen = np.random.default_rng(0), np.r_[np.arange(30) // 3, 10:15]
    X, y = rng.normal(size=(35, 50)), rng.normal(size=35)
    found = Ridge.of_kernel(X @ X.T).left_out(y[:, None], np.array([7.0]), by_size(specimen))
    peer = cross_val_predict(PeerRidge(7), X, y, groups=specimen, cv=LeaveOneGroupOut())
    assert found[0, :, 0] == pytest.approx(y - peer)


def curved(count, seed):
    rng = np.random.default_rng(seed)
    hidden = rng.uniform(-1, 1, (count, 2))
    values = hidden @ np.random.default_rng(9).normal(size=(2, 20)) + rng.normal(
        0, 0.02, (count, 20)
    )
    return values, np.square(hidden).sum(axis=1)


@pytest.mark.filterwarnings("ignore:Odd samples")
def test_a_curved_relation_is_learnt_and_a_strange_spectrum_gets_no_wild_prediction():
    (X, y), (new, truth) = curved(100, 0), curved(200, 1)
    model = fsviz.run_study(dataset(X, y), **QUICK).model(k=20)
    peer = KernelRidge(1e-3, kernel="poly", degree=2).fit(X, y)
    own, theirs = (np.sqrt(np.mean(np.square(each.predict(new) - truth))) for each in (model, peer))
    assert own < min(1.5 * theirs, truth.std() / 5)
    assert np.abs(model.predict(1000 * new)).max() < 4 * np.ptp(y)


def test_a_class_between_two_others_is_recognised():
    y = np.arange(90) % 3
    values = noise(90, 20).values + 4 * y[:, None]
    model = fsviz.run_study(dataset(values, y.astype(str)), **QUICK).model(k=20)
    assert model.table("predictions", noise(30, 20, 1).values + 4).predicted.eq("1").all()


def test_most_counts_what_a_correction_needs_measured_and_that_is_enough():
    data = fsviz.read(SAMPLES / "corn.csv", target="Protein")
    study = fsviz.run_study(data, **QUICK)
    assert study._analysis.samples.steps  # a derivative, which needs its neighbours
    model = study.model(most=8)
    needed = model._predictors[0].expected.needed
    assert needed.sum() <= 8 and "corrected" in set(study.table("metrics", model_most=8)["set"])
    few = np.where(needed, data.values, np.nan)
    assert model.table("predictions", few).predicted.tolist() == pytest.approx(
        model.table("predictions", data).predicted.tolist()
    )
    assert "1 other was tried on this test set" in said(study, "test_error")
