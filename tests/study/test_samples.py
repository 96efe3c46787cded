"""Odd samples, batches and test sets."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from made import SAMPLES, dataset, noise, planned
from made import said as finding
from scipy.spatial.distance import cdist
from scipy.stats import chi2
from sklearn.decomposition import PCA
from sklearn.metrics import balanced_accuracy_score

import fsviz
from fsviz.design.design import Design
from fsviz.design.holdout import kennard_stone
from fsviz.metrics.outliers import domain_of

QUICK = {"selectors": "anova_f", "repeats": 1, "shuffles": 0}


def frame(data, **columns):
    return pd.DataFrame(data.values, columns=data.features.names).assign(
        y=data.target.values, **columns
    )


def test_distances_are_those_of_a_pca_without_the_fold():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(2000, 3)) * [9, 6, 4] @ np.linalg.qr(rng.normal(size=(23, 3)))[0].T
    values += rng.normal(0, 0.1, values.shape)
    fold = np.arange(2000) % 10
    domain, distances = domain_of(values, fold, False)
    peer = PCA(3).fit(values[fold != 4])
    scores = peer.transform(values[fold == 4])
    q = np.square(values[fold == 4] - peer.inverse_transform(scores)).sum(axis=1)
    t2 = (np.square(scores) / peer.explained_variance_).sum(axis=1)
    assert distances[fold == 4] == pytest.approx(np.column_stack([t2, q]), rel=1e-3)
    level = 0.99 ** (1 / 2000)
    assert domain.limits == pytest.approx(
        [chi2.ppf(level, 3), 0.01 * chi2.ppf(level, 20)], rel=0.25
    )


def test_clean_sets_are_flagged_about_one_time_in_a_hundred():
    def flagged(seed):
        values = np.random.default_rng(seed).normal(size=(50, 30)) * np.linspace(3, 0.5, 30)
        domain, distances = domain_of(values, np.arange(50) % 10, False)
        return (distances > domain.limits).any()

    assert sum(map(flagged, range(100))) <= 4  # the 99% point of that binomial


def test_a_few_empty_spectra_do_not_blind_the_limits():
    values = pd.read_csv(SAMPLES / "corn.csv").loc[:, "1100.0":].to_numpy(copy=True)
    values[:3] = 0
    values[10, 300:310] += 0.05
    domain, distances = domain_of(values, np.arange(80) % 10, False)
    assert (distances > domain.limits).any(axis=1)[[0, 1, 2, 10]].all()


def test_a_spectrum_of_noise_is_flagged_and_can_be_left_out_without_a_name(tmp_path):
    corn = pd.read_csv(SAMPLES / "corn.csv")
    values = corn.loc[:, "1100.0":].to_numpy(copy=True)
    values[30] = np.random.default_rng(0).normal(0.4, 0.1, 700)
    given = {"data": values, "target": corn.Oil, "axis": np.arange(1100, 2500, 2)} | QUICK
    table = fsviz.run_study(**given).table("samples")
    assert "unlike" in table.flag[30] and (table.flag != "").sum() <= 5
    study = fsviz.run_study(**given, omit=[31])
    study.save(tmp_path)
    assert study.table("samples").role[30] == "left out"
    without = given | {"data": np.delete(values, 30, 0), "target": corn.Oil.drop(30)}
    assert study.error.equals(fsviz.run_study(**without).error)
    assert "left out (1): “no. 31”" in (tmp_path / "report.html").read_text("utf-8")
    assert (
        fsviz.open_study(tmp_path / "study.fsviz").table("samples").equals(study.table("samples"))
    )


def test_a_wrong_label_or_reference_value_is_flagged():
    data = noise(60, shift=5)
    labels, amounts = data.target.values.copy(), data.values[:, 10] + np.linspace(-0.1, 0.1, 60)
    labels[7], amounts[7] = "a", amounts[7] + 3
    for target, reason in ((labels, "misclassified in 5 of 5"), (amounts, "above its cross")):
        study = fsviz.run_study(dataset(data.values, target), **QUICK | {"repeats": 5})
        flags = study.table("samples").model_flag
        assert flags.index[flags.str.contains(reason)].tolist() == [7]
        assert not study.table("samples").flag.str.contains(reason).any()


def days(seed, shift):
    """Days differ in one band, and nine in ten of a day's samples are of one class."""
    rng, day = np.random.default_rng(seed), np.repeat(np.arange(4), 20)
    y = (day % 2) ^ (np.arange(80) % 10 == 0)
    values = rng.normal(size=(80, 60))
    values[:, 30:40] += 4 * (day % 2)[:, None] + day[:, None]
    values[:, 10:13] += shift * y[:, None]
    return frame(dataset(values, np.array(["a", "b"])[y]), day=[f"day {d}" for d in day])


def test_within_batches_a_days_band_is_not_confirmed_and_a_true_one_is():
    def confirmed(table, **settings):
        found = fsviz.run_study(table, "y", **QUICK | settings).table("bands", k=15)
        return found.query("confirmed").peak.between(1020, 1024).tolist()

    assert confirmed(days(0, 0), adjust="none") == [False] and confirmed(days(0, 0)) == []
    assert sum(bool(confirmed(days(seed, 0), batch="day")) for seed in range(20)) <= 3
    assert confirmed(days(0, 3), batch="day") == [True]
    said = fsviz.run_study(days(0, 0), "y", batch="day", selectors="anova_f", repeats=1).findings()
    assert "Nothing reliable" in said[0]


def test_a_column_that_decides_the_target_leaves_no_verdict_unless_it_is_just_its_number():
    table = frame(noise(shift=3), code=[1, 2] * 20, sex=[*"ffmm"] * 10)
    assert "warning" not in set(fsviz.run_study(table, "y", **QUICK).table("findings").level)
    dated = table.assign(measured=["2024-03-01", "2024-05-09"] * 20)
    assert "decided by “measured”" in finding(fsviz.run_study(dated, "y", **QUICK), "cannot_tell")
    within = fsviz.run_study(table, "y", batch="code", **QUICK)
    assert "cannot show a signal" in within.findings()[0]
    assert (within.table("bands").p_adjusted == 1).all()


@pytest.mark.parametrize("count", [2, 4])
def test_one_batch_is_left_out_at_a_time(count):
    batch = np.arange(40) * count // 40
    study = fsviz.run_study(noise(shift=3), batch=batch, resampling="batch", selectors="anova_f")
    assert study.table("predictions").run.tolist() == (batch + 1).tolist()
    assert "a reliable signal" in study.findings()[0]


def test_a_batch_among_named_features_is_no_feature():
    table = frame(noise()).add_prefix("gene ").assign(plate=np.arange(40) // 10)
    study = fsviz.run_study(table, "gene y", batch="plate", **QUICK)
    assert "plate" not in study.table("ranks").columns and "plate" in study.table("samples")


@pytest.mark.parametrize("given", ["where", "pair", "frame", "file"])
def test_test_rows_take_part_in_nothing(given, tmp_path):
    table = frame(noise(60, shift=1.5), set=["train"] * 40 + ["test"] * 20)
    train, settings = table[:40].drop(columns="set"), QUICK | {"preprocessing": "msc"}

    def study(test):
        if given == "where":
            return fsviz.run_study(
                pd.concat([table[:40], test]), "y", test_where="set=Test", **settings
            )
        test = test.drop(columns="set")
        test.to_csv(tmp_path / "test.csv", index=False)
        forms = {"pair": (test.iloc[:, :60].values, test.y), "frame": test}
        return fsviz.run_study(train, "y", test=forms.get(given, tmp_path / "test.csv"), **settings)

    true, false = study(table[40:]), study(table[40:].assign(y=["b", "c"] * 10))
    alone, cases = fsviz.run_study(train, "y", **settings), true.table("predictions")
    assert cases.predicted.equals(false.table("predictions").predicted)
    for name in ("error", "bands", "model_features"):
        same = alone.table(name).columns.drop(
            ["p_test", "replicated", "in_test_set"], errors="ignore"
        )
        assert true.table(name)[same].equals(alone.table(name)[same])
    tested = cases.query("set == 'test'")
    assert tested.predicted.tolist() == alone.model().predict(table[40:]).tolist()
    figure = true.table("metrics").query("set == 'test'").iloc[0]
    assert figure.value == pytest.approx(
        1 - balanced_accuracy_score(tested.truth, tested.predicted)
    )
    assert f"20 test samples its balanced error is {figure.value:.1%}" in finding(
        true, "test_error"
    )


def test_a_column_of_train_and_test_is_no_class_and_is_held_out():
    table = frame(noise(), split=["train"] * 30 + ["test"] * 10).assign(y=np.linspace(1, 2, 40))
    study = fsviz.run_study(table, **QUICK)
    assert "rmse" in set(study.table("metrics").metric)
    assert study.table("samples").role.tolist() == ["training"] * 30 + ["test"] * 10
    assert "test" not in set(
        fsviz.run_study(table, test_where="none", **QUICK).table("samples").role
    )


def test_a_specimen_on_both_sides_is_refused_by_name():
    table = frame(noise(), pig=[f"pig {i % 20}" for i in range(40)], set=[*"r" * 39, "t"])
    with pytest.raises(fsviz.InputError, match="“pig 19” would be in both"):
        fsviz.run_study(table, "y", groups="pig", test_where="set=t")


def test_a_share_is_held_out_by_specimen_within_classes():
    data = replace(noise(80), groups=np.arange(80) % 40)
    held = planned(data, test_share=0.25).held_out.test
    assert np.bincount(data.y[held]).tolist() == [10, 10] and np.array_equal(held[:40], held[40:])


def test_kennard_stone_equals_a_plain_version():
    values = noise(30).values
    distances = cdist(values, values)
    taken = list(np.unravel_index(distances.argmax(), distances.shape))
    while len(taken) < 21:
        taken.append(distances[taken].min(axis=0).argmax())
    held = kennard_stone(Design.of(np.arange(30.0)), values, 0.3)
    assert set(np.flatnonzero(~held)) == set(taken)
    study = fsviz.run_study(noise(shift=1), test_share=0.3, test_split="kennard_stone", **QUICK)
    assert "likely too low" in finding(study, "test_error")
