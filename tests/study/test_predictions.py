"""What a lab relies on: intervals, probabilities, strangers, a threshold, and a transfer."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made import ROOT, SAMPLES, dataset, noise, said
from scipy.ndimage import shift
from scipy.special import expit

import fsviz
from fsviz.cli import commands

QUICK = {"selectors": "anova_f", "repeats": 2, "folds": 5, "shuffles": 0}
M5, MP5 = pd.read_csv(SAMPLES / "corn.csv"), pd.read_csv(ROOT / "benchmarks/data/corn_mp5.csv.gz")
TEST, STANDARDS = M5["set"] == "test", M5.query("set == 'train'").index[::6]

pytestmark = pytest.mark.filterwarnings("ignore:This model's file holds")


@pytest.fixture(scope="module")
def protein():
    return fsviz.run_study(M5, "Protein", unit="nm", **QUICK | {"selectors": "cars"}).model()


def rmsep(model, table):
    return model.table("metrics", table[TEST]).value[0]


@given(st.lists(st.integers(0, 9), min_size=1, max_size=6))
def test_a_rows_prediction_does_not_depend_on_its_neighbours(protein, rows):
    values = M5.iloc[:10, 6:].to_numpy(copy=True)
    values[1, 200], values[2], values[3], values[4, :400] = np.nan, np.nan, 0, np.nan
    alone = [protein.table("predictions", values[[row]]).iloc[0] for row in rows]
    together = protein.table("predictions", values[rows])
    assert together.warning.tolist() == [each.warning for each in alone]
    assert together.predicted.tolist() == pytest.approx(
        [each.predicted for each in alone], nan_ok=True
    )


def test_intervals_cover_new_samples():
    def drawn(count, seed):
        values = noise(count, 20, seed).values
        return values, values[:, 3] + np.random.default_rng(seed + 9).normal(0, 0.5, count)

    new, truth = drawn(2000, 1)
    table = fsviz.run_study(dataset(*drawn(200, 0)), **QUICK).model().table("predictions", new)
    assert 0.92 < np.mean((table.low <= truth) & (truth <= table.high)) < 0.99


def test_probabilities_are_near_bayess():
    new = noise(2000, 20, 1, shift=0.8)
    model = fsviz.run_study(noise(300, 20, shift=0.8), **QUICK).model()
    bayes = expit(0.8 * (new.values[:, 10:15] - 0.4).sum(axis=1))
    assert np.abs(model.table("predictions", new.values).probability_b - bayes).mean() < 0.1


def test_a_stranger_is_accepted_by_no_class():
    model = fsviz.run_study(noise(100, 20, shift=4), **QUICK).model()
    own = noise(400, 20, 1, shift=4).values
    assert model.table("predictions", own).accepted.mean() > 0.9
    strangers = model.table("predictions", own + 4 * (np.arange(20) < 5))
    assert strangers.accepted.mean() < 0.05 and strangers.predicted.isin(["a", "b"]).all()


def test_a_stranger_with_one_small_band_is_seen_through_the_scatter(tmp_path):
    rng, axis, y = np.random.default_rng(0), np.arange(1000, 1200), np.arange(240) % 2
    waves = np.sin(np.outer(np.linspace(0.5, 8, 16), axis - 1000) / 64)
    values = 3 + np.sin(axis / 9) + np.outer(y, np.sin(axis / 14))
    values += rng.normal(0, 0.02, (240, 16)) @ waves + rng.normal(0, 1e-3, values.shape)
    values *= rng.uniform(0.7, 1.3, (240, 1))
    study = fsviz.run_study(values[:40], y[:40], axis=axis, preprocessing="none", **QUICK)
    study.model().save(tmp_path / "model.json")
    model, band = fsviz.open_model(tmp_path / "model.json"), np.exp(-np.square(axis - 1100) / 9)
    assert model.table("predictions", values[40:]).accepted.mean() > 0.9
    assert model.table("predictions", values[40:] + 0.25 * band).accepted.mean() < 0.2


def test_a_threshold_is_saved_and_gives_its_specificity_on_new_samples(tmp_path):
    study = fsviz.run_study(noise(300, 20, shift=0.7), **QUICK)
    view = {"positive": "a", "specificity": 0.95, "prevalence": 0.1}
    study.save(tmp_path, **view)
    new = noise(4000, 20, 1, shift=0.7)
    called = fsviz.open_model(tmp_path / "model.json").table("predictions", new.values).predicted
    assert (called[1::2] == "b").mean() == pytest.approx(0.95, abs=0.035)
    assert "Where 10% are “a”" in said(study, "threshold", **view)


def test_figures_that_cannot_be_worked_out_are_left_out(protein, tmp_path, capsys):
    protein.save(tmp_path / "model.json")
    M5[:5].assign(Protein=9).to_csv(tmp_path / "new.csv", index=False)
    given = [tmp_path / "model.json", tmp_path / "new.csv", "--out", tmp_path / "out.csv"]
    commands(["predict", *map(str, given)], standalone_mode=False)
    printed = capsys.readouterr().out
    assert "RMSEP" in printed and "nan" not in printed and "-inf" not in printed


def test_figures_of_merit_on_the_training_file_are_said_to_be_no_test(tmp_path, capsys):
    corn = SAMPLES / "corn.csv"
    study = fsviz.run_study(fsviz.read(corn, target="Oil"), selectors="anova_f", repeats=1)
    study.model().save(tmp_path / "model.json")
    other = tmp_path / "other.csv"
    other.write_text("".join(corn.read_text().splitlines(keepends=True)[:11]))
    for file in (corn, other):
        given = [tmp_path / "model.json", file, "--out", tmp_path / f"{file.stem}_predicted.csv"]
        commands(["predict", *map(str, given)], standalone_mode=False)
        assert ("was made from this file" in "".join(capsys.readouterr())) == (file == corn)


def test_another_instrument_is_noticed(protein):
    with pytest.warns(UserWarning, match="another instrument"):
        protein.predict(MP5)


@pytest.mark.parametrize("by", ["pairs", "references"])
def test_a_moved_model_works_on_the_other_instrument(protein, by, tmp_path):
    new = MP5.loc[STANDARDS]
    moved = (
        protein.transfer(new.drop(columns="Protein"), M5[::-1])
        if by == "pairs"
        else protein.transfer(new)
    )
    moved.save(tmp_path / "moved.json")
    moved = fsviz.open_model(tmp_path / "moved.json")
    assert rmsep(moved, MP5) < 0.2 < 0.5 < rmsep(protein, MP5)
    table = moved.table("predictions", MP5[TEST])
    assert table.truth.between(table.low, table.high).mean() >= 0.85
    assert (table.warning != "").mean() <= 0.1
    record = json.loads((tmp_path / "moved.json").read_text("utf-8"))["about"]["transfer"]
    assert record["standards"] == 10 and record["after"] < record["before"] / 2
    with pytest.raises(fsviz.InputError, match=r"exists|one of the inputs"):
        moved.save(tmp_path / "moved.json")


def test_a_shifted_axis_and_a_gain_are_undone(protein):
    old = M5.iloc[:, 6:].to_numpy()
    new = 1.1 * shift(old, (0, 0.6), mode="nearest")
    moved = protein.transfer(new[STANDARDS], standards=old[STANDARDS])
    own, there = protein.table("predictions", old), moved.table("predictions", new)
    assert np.abs(own.predicted - there.predicted).mean() < M5.Protein.std() / 20


def test_a_classifier_is_moved_by_standards_of_one_class():
    model = fsviz.run_study(noise(60, shift=4), **QUICK).model()
    new = noise(60, seed=1, shift=4)
    lifted = new.values + 6
    moved = model.transfer(lifted[:20:2], y=["a"] * 10)
    assert (moved.table("predictions", lifted).predicted == new.target.values).mean() > 0.95


@pytest.mark.parametrize(
    ("rows", "old", "reason"),
    [
        (slice(2), None, "at least 3"),
        (slice(5), 7, "cannot be paired"),
        (slice(5), 0, "need their"),
    ],
)
def test_standards_that_cannot_serve_are_refused(protein, rows, old, reason):
    new = MP5[rows] if old is None else MP5.iloc[rows, 6:].to_numpy()
    with pytest.raises(fsviz.InputError, match=reason):
        protein.transfer(new, M5.iloc[:old, 6:].to_numpy() if old else None)
