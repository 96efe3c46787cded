"""What commit 7fa8955 stored opens with its verdict, p-values, model and predictions."""

import gzip
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from made import noise
from released import assert_same, assert_same_places, table_of, with_todays_intervals

import fsviz
from fsviz.cli import commands
from fsviz.storage.settings_file import SettingsFile
from fsviz.storage.store import Store
from fsviz.web.app import create_app
from fsviz.web.config import Config

FIXTURES = Path(__file__).parent / "format_3"
EXPECTED = json.loads(gzip.decompress((FIXTURES / "expected.json.gz").read_bytes()))
STUDIES, NEW = EXPECTED["studies"], FIXTURES / "new.csv"
TABLES = {"stability", "error", "bands", "metrics", "predictions", "model_features"}

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def as_released(found, csv):
    expected = table_of(csv).drop(columns="warning", errors="ignore")
    if "measure" in expected:  # its level with shuffled labels depends on the number of runs
        expected.loc[expected.measure.str.startswith("jensen"), "shuffled"] = found.shuffled
    if "vip" in expected:  # for a kernel or a blend, they were another model's
        expected.loc[found.vip.isna(), ["coefficient", "vip"]] = None
    if "metric" in expected:
        found, expected = with_todays_intervals(found, expected)
    (assert_same_places if "band" in expected else assert_same)(found, expected)


def written(study, table, **view):
    return table_of(study.table(table, **view).to_csv(index=False))


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_file_gives_the_same_answers_also_when_saved_again(name, tmp_path):
    first, then = fsviz.open_study(FIXTURES / f"{name}.fsviz"), STUDIES[name]
    first.save(tmp_path)
    for study in (first, fsviz.open_study(tmp_path / "study.fsviz")):
        assert study.table("findings").code[0] == table_of(then["findings"]).code[0]
        for table in TABLES & then.keys():
            as_released(written(study, table), then[table])
        if "p" in then:
            assert study.table("features").p_adjusted.tolist() == then["p"]
        if "new" in then:
            as_released(written(study, "metrics", model_rule="lowest"), then["lowest"])
            assert study.model().predict(NEW).tolist() == pytest.approx(then["new"])


@pytest.mark.parametrize("name", ["classes", "quantity"])
@pytest.mark.parametrize("most", [4, 6, 13])
def test_the_model_within_a_limit_is_the_same(name, most):
    study, then = fsviz.open_study(FIXTURES / f"{name}.fsviz"), STUDIES[name]
    assert study.model(most=most).predict(NEW).tolist() == pytest.approx(then[f"new {most}"])
    found, expected = written(study, "metrics", model_most=most), table_of(then[f"most {most}"])
    assert found.value.tolist() == pytest.approx(expected.value.tolist())


@pytest.mark.parametrize("k", [4, 5, 6])
def test_a_picked_list_keeps_the_kind_of_model_that_was_tested(k):
    model = fsviz.open_study(FIXTURES / "curved.fsviz").model("relieff", k)
    assert model.predict(NEW).tolist() == pytest.approx(STUDIES["curved"][f"picked {k}"])


@pytest.mark.parametrize("name", EXPECTED["models"])
def test_a_model_file_predicts_as_it_did_also_when_saved_again(name, tmp_path):
    first, then = fsviz.open_model(FIXTURES / f"{name}_model.json"), EXPECTED["models"][name]
    first.save(tmp_path / "model.json")
    for model in (first, fsviz.open_model(tmp_path / "model.json")):
        assert model.predict(NEW).tolist() == pytest.approx(table_of(then).predicted.tolist())


def test_a_settings_file_selects_the_same_data_and_selectors(tmp_path):
    given = [FIXTURES / "spectra.csv", "--settings", FIXTURES / "settings.json", "--out", tmp_path]
    commands(["run", *map(str, given), "--no-figures"], standalone_mode=False)
    then = table_of(STUDIES["marked"]["predictions"])
    assert_same(pd.read_csv(tmp_path / "predictions.csv"), then[["set", "sample", "truth", "run"]])
    assert set(pd.read_csv(tmp_path / "error.csv").selector) == {"relieff", "anova_f"}


def test_a_settings_file_that_names_no_runs_keeps_fifty_however_many_the_samples():
    data = noise(600, 5)
    then, today = (SettingsFile(version=n).settings({}, data).resolved(data) for n in (3, 4))
    assert then.folds * then.repeats == 50 > today.folds * today.repeats


def test_a_data_folder_opens(tmp_path):
    folder = shutil.copytree(FIXTURES / "data", tmp_path / "data")
    client = create_app(Config(data_dir=folder, token="none")).server.test_client()
    records = Store(folder).records()
    assert {record.name for record in records} == {"marked", "unfinished", "ranked_only"}
    for record in records:
        then = STUDIES[record.name]
        for table in then.keys() & {"bands", "metrics"}:
            as_released(table_of(client.get(f"/study/{record.id}/{table}.csv").text), then[table])
        assert client.get(f"/study/{record.id}/report.html").status_code == 200
