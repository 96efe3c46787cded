"""What the first release stored opens with the numbers that it gave."""

import json
import shutil
from itertools import combinations
from pathlib import Path

import diskcache
import numpy as np
import pandas as pd
import pytest
from made import SAMPLES
from released import assert_same, assert_same_places, table_of

import fsviz
from fsviz.cli import commands
from fsviz.storage.store import Store
from fsviz.web.app import create_app
from fsviz.web.config import Config

FIXTURES = Path(__file__).parent / "format_1"
NAMES = [path.stem for path in sorted(FIXTURES.glob("*.fsviz"))]


def as_released(csv, name):
    expected = pd.read_csv(FIXTURES / f"expected/{name}.csv.gz", dtype={"band": str})
    (assert_same_places if name.endswith("_bands") else assert_same)(
        table_of(csv.decode()), expected
    )


def csv_of(study, table):
    return study.table(table).to_csv(index=False).encode()


@pytest.mark.parametrize("name", NAMES)
def test_a_study_file_gives_the_same_numbers_also_when_saved_again(name, tmp_path):
    study = fsviz.open_study(FIXTURES / f"{name}.fsviz")
    study.save(tmp_path)
    again = fsviz.open_study(tmp_path / "study.fsviz")
    for table in ("stability", "error", "bands", "ranks"):
        as_released(csv_of(study, table), f"{name}_{table}")
        as_released(csv_of(again, table), f"{name}_{table}")
    assert again.findings() == study.findings()
    own = json.loads((tmp_path / "settings.json").read_text())["own_selectors"]
    assert own == ["gap"] * (name == "own")


def test_what_needs_predictions_says_why_it_is_missing(tmp_path):
    study = fsviz.open_study(FIXTURES / "classes.fsviz")
    assert "a reliable signal" in study.findings()[0]
    for ask in (lambda: study.table("metrics"), lambda: study.figure("model")):
        with pytest.raises(fsviz.InputError, match="does not hold this"):
            ask()
    study.save(tmp_path)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "An earlier release" in report and "The final model on held-out samples" not in report


@pytest.mark.parametrize("name", ["unfinished", "ranked_only"])
def test_an_unfinished_study_says_so(name):
    assert "is provisional" in fsviz.open_study(FIXTURES / f"{name}.fsviz").findings()[0]


@pytest.mark.parametrize(
    ("file", "name"), [("settings", "quantity"), ("sparse_settings", "sparse")]
)
def test_a_settings_file_keeps_the_defaults_of_its_release(file, name, tmp_path):
    # The first release wrote no version. The sparse file is by hand, so it must give one.
    version = {"version": 1} if name == "sparse" else {}
    stored = json.loads((FIXTURES / f"{file}.json").read_text()) | version
    (tmp_path / "given.json").write_text(json.dumps(stored))
    given = [FIXTURES / "spectra.csv", "--settings", tmp_path / "given.json", "--out", tmp_path]
    commands(["run", *map(str, given), "--no-figures"], standalone_mode=False)
    found, expected = (
        pd.read_csv(path).query("selector != 'bagged_anova_f'")  # bags are drawn otherwise now
        for path in (tmp_path / "error.csv", FIXTURES / f"expected/{name}_error.csv.gz")
    )
    if name == "quantity":  # longer lists predicted negative amounts, which are now 0
        assert (found.error <= expected.error * (1 + 1e-7)).all()
        found, expected = found.query("k <= 2"), expected.query("k <= 2")
    pd.testing.assert_frame_equal(found[expected.columns], expected, rtol=1e-7)


def test_a_newer_settings_file_is_called_newer(tmp_path):
    (tmp_path / "new.json").write_text('{"version": 5, "omens": []}')
    given = [FIXTURES / "spectra.csv", "--settings", tmp_path / "new.json", "--out", tmp_path]
    with pytest.raises(fsviz.InputError, match="newer fsviz"):
        commands(["run", *map(str, given)], standalone_mode=False)


@pytest.mark.parametrize("writes", [0, 1, 3, 99])
def test_a_data_folder_opens_wherever_its_upgrade_stopped(writes, tmp_path, monkeypatch):
    folder, written = shutil.copytree(FIXTURES / "data", tmp_path / "data"), []

    def limited(self, *arguments, write=diskcache.Cache.set, **how):
        if len(written) == writes:
            raise KeyboardInterrupt
        written.append(arguments[0])
        return write(self, *arguments, **how)

    with monkeypatch.context() as patch:
        patch.setattr(diskcache.Cache, "set", limited)
        try:
            Store(folder).records()
        except KeyboardInterrupt:
            assert len(written) == writes
    client, store = (
        create_app(Config(data_dir=folder, token="none")).server.test_client(),
        Store(folder),
    )
    records = {record.name: record for record in store.records()}
    assert records.keys() == {"classes", "quantity", "rankings", "unfinished"}
    assert records["quantity"].settings.classifier == "pls"
    for name, record in records.items():
        assert (
            store.files(record.upload)[0].read()
            == (FIXTURES / store.files(record.upload)[0].name).read_bytes()
        )
        for table in ("error", "ranks", "stability")[: 3 if writes == 99 else 1]:
            as_released(client.get(f"/study/{record.id}/{table}.csv").data, f"{name}_{table}")
    with diskcache.Cache(folder / "studies") as cache:
        assert cache["format"] == "4"
        assert all(
            json.loads(cache[f"study/{r.id}/record"])["version"] == 4 for r in records.values()
        )


def test_the_earliest_data_folder_opens(tmp_path):
    folder = shutil.copytree(FIXTURES / "early/data", tmp_path / "data")
    client = create_app(Config(data_dir=folder, token="none")).server.test_client()
    records = Store(folder).records()
    assert {record.name for record in records} == {"spectra", "rankings"}
    for record in records:
        for name in ("report.html", "tables.xlsx", "study.fsviz", "settings.json"):
            assert client.get(f"/study/{record.id}/{name}").status_code == 200


def test_the_earliest_study_files_open():
    spectra = fsviz.open_study(FIXTURES / "early/spectra.fsviz")
    table = pd.read_csv(SAMPLES / "layouts/spectra_in_rows.csv")
    binned = table[["1752", "1746"]].mean(axis=1)
    assert spectra.table("reduced", k=8)["1749"].tolist() == pytest.approx(binned.tolist())
    assert (
        len(spectra.error)
        and spectra.stability.query("measure == 'kuncheva'").shuffled.notna().all()
    )

    rankings = fsviz.open_study(FIXTURES / "early/rankings.fsviz")
    runs = pd.read_csv(SAMPLES / "layouts/scores_long.csv").query("selector == 'forest'")
    tops = [set(run.nlargest(4, "score").feature) for _, run in runs.groupby("run")]
    expected = np.mean([(len(a & b) * 12 - 16) / 32 for a, b in combinations(tops, 2)])
    found = rankings.stability.query("selector == 'forest' and measure == 'kuncheva' and k == 4")
    assert found.value.item() == pytest.approx(expected)
