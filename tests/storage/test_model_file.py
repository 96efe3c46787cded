"""A saved model predicts as its study did, from any door."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from made import SAMPLES, dataset, noise
from sklearn.metrics import root_mean_squared_error

import fsviz
from fsviz.cli import commands
from fsviz.models.catalogue import LEARNERS
from fsviz.preprocessing.recipe import Recipe
from fsviz.views.predictor import to_measure

QUICK = {"selectors": "anova_f", "repeats": 1, "shuffles": 0}
CORN = pd.read_csv(SAMPLES / "corn.csv")
TEST = CORN.query("set == 'test'")


def command(*arguments):
    commands(list(map(str, arguments)), standalone_mode=False)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corn")
    command(
        "run", SAMPLES / "corn.csv", "--target", "Protein", "--test-where", "set=test",
        "--out", folder, "--selectors", "forward", "--repeats", 1, "--shuffles", 0, "--no-figures",
        "--preprocessing", "keep 1200 2400,savgol 9 2 1,msc",
    )  # fmt: skip
    return folder


def predicted(saved, table, tmp_path):
    table.to_csv(tmp_path / "new.csv", index=False)
    command("predict", saved / "model.json", tmp_path / "new.csv", "--out", tmp_path / "out.csv")
    return pd.read_csv(tmp_path / "out.csv", dtype={"warning": str}).fillna({"warning": ""})


def test_it_gives_the_studys_own_test_predictions_and_figures(saved, tmp_path, capsys):
    own = pd.read_csv(saved / "predictions.csv").query("set == 'test'")
    found = predicted(saved, TEST, tmp_path)
    assert list(found.columns[:3]) == ["sample", "predicted", "warning"]
    assert (
        found[["sample", "predicted"]].values.tolist()
        == own[["sample", "predicted"]].values.tolist()
    )
    rmse = root_mean_squared_error(own.truth, own.predicted)
    said = re.search(r"RMSEP: ([\d.]+)", capsys.readouterr().out)[1]
    assert float(said) == pytest.approx(rmse, rel=0.01)
    model = fsviz.open_model(saved / "model.json")
    assert model.table("metrics", TEST).value[0] == pytest.approx(rmse)
    for given in (TEST, TEST.iloc[:, 6:].to_numpy(), tmp_path / "new.csv"):
        assert model.table("predictions", given).predicted.tolist() == pytest.approx(
            own.predicted.tolist()
        )


def test_a_single_spectrum_in_two_columns(saved, tmp_path):
    spectrum = TEST.iloc[0, 6:].rename_axis("nm").reset_index(name="absorbance")
    expected = predicted(saved, TEST, tmp_path).predicted[0]
    assert predicted(saved, spectrum[::-1], tmp_path).predicted.item() == pytest.approx(expected)


def test_unlabelled_odd_and_unusable_rows_all_get_a_line(saved, tmp_path):
    table = TEST.reset_index(drop=True)
    table.loc[2, "Protein"] = np.nan
    table.iloc[4, 6:] = np.random.default_rng(0).normal(0.4, 0.1, 700)
    table.iloc[6, 6:] = 0.0
    found = predicted(saved, table, tmp_path)
    assert len(found) == 20 and found.predicted.isna().tolist() == [i == 6 for i in range(20)]
    assert "unlike" in found.warning[4] and "flat" in found.warning[6]
    assert (found.warning != "").sum() <= 5
    with pytest.warns(UserWarning, match="Odd samples"):
        fsviz.open_model(saved / "model.json").predict(table)


def test_another_axis_is_interpolated_if_it_covers_what_is_needed(saved, tmp_path, capsys):
    spectra, axis = TEST.iloc[:, 6:].to_numpy(), np.arange(1100, 2500, 2)
    finer = np.arange(1190.25, 2410, 0.5)
    table = pd.DataFrame([np.interp(finer, axis, row) for row in spectra], columns=finer)
    expected = predicted(saved, TEST, tmp_path).predicted.tolist()
    assert predicted(saved, table, tmp_path).predicted.tolist() == pytest.approx(expected, abs=0.05)
    assert "were interpolated" in capsys.readouterr().out
    for lacking in (table.loc[:, 1300:], table.drop(columns=finer[500:700])):
        with pytest.raises(fsviz.InputError, match="do not cover"):
            predicted(saved, lacking, tmp_path)


@pytest.mark.parametrize("name", LEARNERS)
def test_every_model_is_saved_whole(name, tmp_path, recwarn):
    data = dataset(noise(60, shift=2).values + 9, [*"abcb"] * 15)
    steps = "log 5,absorbance,bin 2,emsc"
    study = fsviz.run_study(data, classifier=name, preprocessing=steps, **QUICK)
    study.save(tmp_path)
    holds = '"known"' in (tmp_path / "model.json").read_text("utf-8")
    assert any("holds values of the training" in str(each.message) for each in recwarn) == holds
    new, opened = noise(seed=1).values + 9, fsviz.open_model(tmp_path / "model.json")
    assert opened.features == study.model().features
    assert opened.table("predictions", new).equals(study.model().table("predictions", new))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda d: d.update(version=4), "newer"),
        (
            lambda d: d["model"]["members"][0]["preprocessor"]["transforms"][0].update(
                step="magic"
            ),
            "newer",
        ),
        (lambda d: d.update(format="other"), "not an fsviz model"),
        (lambda d: d.pop("checks"), "damaged"),
        (lambda d: d["model"]["members"][0]["scaler"].update(means={"$array": [1.0]}), "damaged"),
        (lambda d: d["model"]["members"][0]["columns"]["$array"].__setitem__(0, 9999), "damaged"),
        (
            lambda d: d["model"]["members"][0]["fitted"].update(weights={"$array": ["os.system"]}),
            "damaged",
        ),
    ],
)
def test_a_damaged_or_foreign_file_gets_a_clear_error(saved, tmp_path, change, reason):
    document = json.loads((saved / "model.json").read_text("utf-8"))
    change(document)
    (tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(fsviz.InputError, match=reason):
        fsviz.open_model(tmp_path / "model.json")
    with pytest.raises(fsviz.InputError, match="not an fsviz model"):
        fsviz.open_model(saved / "study.fsviz")


@pytest.mark.parametrize(
    "steps",
    [
        "keep 1010 1100",
        "savgol 7 2,bin 2",  # in a bin of three, one point's weights happen to cancel
        "cut 1050 1060,baseline",
        "keep 1010 1100,snv",
        "log 9,detrend",
    ],
)
def test_what_must_be_measured_is_what_changes_the_features(steps):
    data, columns = noise(), np.array([0, 9])
    fitted = Recipe.of(data, tuple(steps.split(","))).fit(np.arange(40))[0]
    changed = fitted(data.values[0] + np.eye(60) / 2).values - fitted(data.values[:1]).values
    assert (
        fitted.sources(columns)[0].tolist()
        == (np.abs(changed[:, columns]) > 1e-12).any(axis=1).tolist()
    )


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ("none", "Only the model's 1"),
        ("savgol 5,none", "neighbours too"),
        ("snv", "whole range, 1118–1000"),
    ],
)
def test_the_model_says_what_must_be_measured(steps, said):
    model = fsviz.run_study(noise(shift=5), preprocessing=steps, **QUICK).model(k=1)
    assert said in to_measure(model._predictors[0].model)
