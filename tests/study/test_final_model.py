"""The choice of a model, its corrected error, and the model itself."""

import numpy as np
import pandas as pd
import pytest
from made import analysed, dataset, noise, planned, random_ranks, said
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fsviz
from fsviz.api import Study
from fsviz.design.design import Design
from fsviz.design.splits import draws
from fsviz.design.streams import Stream, generator
from fsviz.metrics.optimism import Losses
from fsviz.models.catalogue import LEARNERS

QUICK = {"selectors": "anova_f,relieff", "repeats": 1, "shuffles": 0}
SIZES = np.array([1, 2, 5, 1, 2, 5, 9])


def plain_choice(losses, classes):
    by_class = [losses[classes == c] for c in set(classes)]
    errors = np.mean([each.mean(axis=0) for each in by_class], axis=0)
    variance = sum(each[:, errors.argmin()].var(ddof=1) / len(each) for each in by_class)
    near = errors <= errors.min() + np.sqrt(variance) / len(by_class)
    return min(np.flatnonzero(near), key=lambda j: (SIZES[j], errors[j]))


@pytest.mark.parametrize("quantity", [False, True])
def test_the_correction_equals_a_plain_bootstrap(quantity):
    rng = np.random.default_rng(0)
    classes = np.zeros(45, int) if quantity else np.repeat([0, 1], [20, 25])
    design = Design.of(np.arange(45.0) if quantity else classes)
    losses = rng.random((45, 7)) ** 3 * [1.6, 1.3, 1, 1.5, 1.2, 1.1, 1]
    scores = []
    for copies in draws(design, 1000, generator(3, Stream.CORRECTION)):
        drawn = np.repeat(np.arange(45), copies)
        out = losses[:, plain_choice(losses[drawn], classes[drawn])]
        scores.append(np.mean([out[(copies == 0) & (classes == c)].mean() for c in set(classes)]))
    table = Losses(values=losses, design=design, sizes=SIZES, whole=losses[:, -1])
    found, root = table.corrected("shortest", 3).error, 0.5 if quantity else 1
    assert table.choice("shortest") == plain_choice(losses, classes)
    assert found.value == pytest.approx(np.mean(scores) ** root)
    low, high = np.percentile(np.power(scores, root), [2.5, 97.5])
    assert found.low <= low + 1e-12 and found.high >= high - 1e-12
    if quantity:
        factor = max(found.value / low, high / found.value) ** np.sqrt(2)
        assert (found.low, found.high) == pytest.approx(found.value * factor ** np.array([-1, 1]))


def figure(study, set, **view):
    return study.table("metrics", **view).query("set == @set").iloc[0]


@pytest.mark.parametrize("unit", [1, 1e-12, 1e9])
def test_of_selectors_with_one_list_the_first_is_chosen_in_any_unit(unit):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 40))
    y = X[:, [10, 20, 30]].sum(axis=1) + 0.01 * rng.normal(size=120)
    selectors = "anova_f,pls_vip,elastic_net,cars,forward"
    study = fsviz.run_study(X, y * unit, selectors=selectors, repeats=1, shuffles=0)
    chosen = figure(study, "corrected")
    assert (chosen.selector, chosen.k) == ("anova_f", 3)


def test_on_noise_the_correction_undoes_the_luck_of_choosing():
    studies = [
        fsviz.run_study(noise(40, 100, seed), classifier="ridge", **QUICK) for seed in range(15)
    ]
    raw, corrected = (
        np.mean([figure(study, set, model_rule="lowest").value for study in studies])
        for set in ("cross_validation", "corrected")
    )
    assert raw < 0.42 and corrected == pytest.approx(0.5, abs=0.06)


def test_the_headline_is_the_corrected_error_whichever_selectors_are_shown():
    study = fsviz.run_study(noise(60, shift=1), **QUICK)
    corrected = figure(study, "corrected")
    headline = said(study, "model")
    assert f"{corrected.value:.1%} ({corrected.low:.1%} to {corrected.high:.1%})" in headline
    assert "50.0% for guessing" in headline
    assert [said(study, "model", selectors=s) for s in ("anova_f", "relieff")] == [headline] * 2
    assert "corrected" not in set(study.table("metrics", model_k=50)["set"])


def test_when_every_feature_matters_selection_is_said_not_to_help():
    values = np.random.default_rng(0).normal(size=(120, 12))
    study = fsviz.run_study(dataset(values, values.sum(axis=1)), **QUICK)
    assert "No short list was clearly as good" in said(study, "short_list")
    assert len(study.model().features) == 12


@pytest.mark.parametrize(
    ("labels", "settings", "reason"),
    [("aa" + "b" * 18, {}, "takes 3"), ("ab" * 10, {"protocol": "consensus"}, "has no corrected")],
)
def test_without_a_corrected_error_the_findings_say_why(labels, settings, reason):
    study = fsviz.run_study(dataset(noise(20).values, list(labels)), **QUICK | settings)
    assert reason in " ".join(study.findings())
    assert "corrected" not in set(study.table("metrics")["set"])


def test_the_final_model_reruns_the_selector_on_all_samples(tmp_path):
    rng = np.random.default_rng(0)
    values, new = rng.normal(size=(2, 50, 60)) + np.arange(60)
    y = values[:, 10] - values[:, 30] + rng.normal(0, 0.3, 50)
    study = fsviz.run_study(dataset(values, y), classifier="ridge", preprocessing="msc", **QUICK)
    study.save(tmp_path)

    def corrected(rows):
        fits = [np.polyfit(values.mean(axis=0), row, 1) for row in rows]
        return np.array(
            [(row - offset) / gain for row, (gain, offset) in zip(rows, fits, strict=True)]
        )

    top = np.argsort(-fsviz.selectors.relieff(corrected(values), y))[:4]
    peer = make_pipeline(StandardScaler(), Ridge(0.1 * 50)).fit(corrected(values)[:, top], y)
    model = fsviz.open_study(tmp_path / "study.fsviz").model(selector="relieff", k=4)
    assert model.features == [f"{1000 + 2 * j}" for j in top]
    assert model.predict(new) == pytest.approx(peer.predict(corrected(new)[:, top]))
    frame = pd.DataFrame(new, columns=1000.0 + 2 * np.arange(60)).iloc[:, ::-1].assign(day="Monday")
    assert model.predict(frame) == pytest.approx(model.predict(new))
    listed = pd.read_csv(tmp_path / "model_features.csv", dtype={"feature": str})
    assert listed.feature.tolist() == study.model().features
    assert len(listed) == figure(study, "corrected").k
    with pytest.raises(fsviz.InputError, match="rows of all 60"):
        model.predict(new[:, :4])


@pytest.mark.parametrize("name", LEARNERS)
def test_every_final_model_names_the_classes_of_new_rows(name):
    model = fsviz.run_study(noise(shift=12), classifier=name, **QUICK).model()
    new = noise(seed=1, shift=12)
    assert model.predict(new.values).tolist() == new.target.values.tolist()


def test_rankings_have_no_model_and_say_why():
    study = Study("", analysed({"mine": random_ranks(5, 30)}).results)
    with pytest.raises(fsviz.InputError, match="needs the labelled samples"):
        study.model()
    assert study.table("bands").p_adjusted.isna().all() and study.stability.separate.isna().all()
    assert "needs a study of the labelled samples" in " ".join(study.findings())


def test_separate_is_the_mean_over_pairs_of_disjoint_halves():
    data = dataset(noise(60, shift=1).values, np.repeat(["a", "b"] * 15, 2), np.arange(60) // 2)
    halves = [split.train for split in planned(data).refits().splits[1:]]
    tops = [
        set(np.argsort(-fsviz.selectors.anova_f(data.values[r], data.y[r]))[:10]) for r in halves
    ]
    expected = [(len(a & b) * 60 - 100) / 500 for a, b in zip(tops[::2], tops[1::2], strict=True)]
    for first, second in zip(halves[::2], halves[1::2], strict=True):
        assert len(first) + len(second) == 60 and not set(first // 2) & set(second // 2)
    study = fsviz.run_study(data, **QUICK | {"selectors": "anova_f"})
    found = study.stability.query("measure == 'kuncheva' and k == 10").separate.item()
    assert len(expected) == 10 and found == pytest.approx(np.mean(expected))
    band = study.table("bands", k=10).iloc[0]
    members = set(range(int(band["from"] - 1000) // 2, int(band.to - 1000) // 2 + 1))
    assert band.found_again == np.mean([bool(top & members) for top in tops])
