"""What commit 579ecfd stored opens with the answers that it gave."""

import gzip
import json
import shutil
from pathlib import Path

import pytest
from released import assert_same, assert_same_places, table_of, with_todays_intervals

import fsviz
from fsviz.cli import commands
from fsviz.storage.store import Store
from fsviz.web.app import create_app
from fsviz.web.config import Config

FIXTURES = Path(__file__).parent / "format_2"
EXPECTED = json.loads(gzip.decompress((FIXTURES / "expected.json.gz").read_bytes()))
VERDICTS = {
    "nothing": "nothing_reliable", "withheld": "cannot_tell", "rankings": "cannot_tell",
    **dict.fromkeys(("classes", "quantity", "marked", "batches"), "reliable"),
    **dict.fromkeys(("unfinished", "ranked_only", "paper", "svm", "knn"), "provisional"),
}  # fmt: skip

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def as_released(csv, name, table):
    found, expected = table_of(csv), table_of(EXPECTED[name][table])
    expected = expected.drop(columns="warning", errors="ignore")
    if table == "stability":  # between two lists, a divergence has another scale
        expected.loc[expected.measure.str.startswith("jensen"), "separate"] = None
    if "confirmed" in expected and name == "withheld":  # claimed beside a withheld verdict
        expected["confirmed"] = False
    if "metric" in found:
        found, expected = with_todays_intervals(found, expected)
    elif "set" in found:
        found = found[found["set"].isin(expected["set"])].reset_index(drop=True)
    (assert_same_places if table == "bands" else assert_same)(found, expected)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_study_file_gives_the_same_answers_also_when_saved_again(name, tmp_path):
    first = fsviz.open_study(FIXTURES / f"{name}.fsviz")
    first.save(tmp_path)
    for study in (first, fsviz.open_study(tmp_path / "study.fsviz")):
        assert study.table("findings").code[0] == VERDICTS[name]
        for table in EXPECTED[name].keys() - {"findings", "lowest", "new"}:
            as_released(study.table(table).to_csv(index=False), name, table)
        if "new" in EXPECTED[name]:
            lowest = study.table("metrics", model_rule="lowest")
            as_released(lowest.to_csv(index=False), name, "lowest")
            predicted = study.model().predict(FIXTURES / "new.csv").tolist()
            assert predicted == pytest.approx(EXPECTED[name]["new"])


@pytest.mark.parametrize("name", ["classes", "quantity", "paper", "svm", "knn"])
def test_a_model_file_predicts_as_it_did_also_when_saved_again(name, tmp_path):
    first = fsviz.open_model(FIXTURES / f"{name}_model.json")
    first.save(tmp_path / "model.json")
    for model in (first, fsviz.open_model(tmp_path / "model.json")):
        assert model.predict(FIXTURES / "new.csv").tolist() == pytest.approx(EXPECTED[name]["new"])


def test_a_settings_file_repeats_its_study(tmp_path):
    given = [FIXTURES / "spectra.csv", "--settings", FIXTURES / "settings.json", "--out", tmp_path]
    commands(["run", *map(str, given), "--no-figures"], standalone_mode=False)
    for table in ("error", "predictions"):
        as_released((tmp_path / f"{table}.csv").read_text("utf-8"), "marked", table)


def test_a_settings_file_written_by_hand_gets_todays_defaults(tmp_path):
    (tmp_path / "mine.json").write_text('{"study": {"repeats": 1, "folds": 3, "shuffles": 0}}')
    given = [FIXTURES / "spectra.csv", "--settings", tmp_path / "mine.json", "--target", "class"]
    commands(
        ["run", *map(str, given), "--out", str(tmp_path / "out"), "--no-figures"],
        standalone_mode=False,
    )
    used = json.loads((tmp_path / "out/settings.json").read_text())["study"]
    assert (used["classifier"], used["preprocessing"]) == ("auto", ["auto"])


def test_a_data_folder_opens(tmp_path):
    folder = shutil.copytree(FIXTURES / "data", tmp_path / "data")
    client = create_app(Config(data_dir=folder, token="none")).server.test_client()
    records = Store(folder).records()
    assert {record.name for record in records} == {"marked", "batches", "unfinished", "rankings"}
    for record in records:
        for table in EXPECTED[record.name].keys() & {"error", "bands", "metrics"}:
            as_released(client.get(f"/study/{record.id}/{table}.csv").text, record.name, table)
        assert client.get(f"/study/{record.id}/report.html").status_code == 200
