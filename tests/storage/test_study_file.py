import html
import io
import json
import shutil
import zipfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made import SAMPLES, noise

import fsviz
from fsviz.export.files import LABELS
from fsviz.web.app import create_app
from fsviz.web.config import Config
from fsviz.web.site import Site

VERSION_1 = Path(__file__).parent / "version_1"


def test_a_saved_study_opens_whole(tmp_path):
    study = fsviz.run_study(noise(shift=1), repeats=1, shuffles=2, preprocessing="snv")
    study.save(tmp_path)
    opened = fsviz.open_study(tmp_path / "study.fsviz")
    for name in ("stability", "error", "bands", "scores", "reduced"):
        assert opened.table(name).equals(study.table(name))
    members = zipfile.ZipFile(tmp_path / "study.fsviz").namelist()
    assert {Path(member).suffix for member in members} == {".json", ".npy"}
    with pytest.raises(fsviz.InputError, match="already holds"):
        study.save(tmp_path)


def test_version_1_study_files_open():
    spectra = fsviz.open_study(VERSION_1 / "spectra.fsviz")
    table = pd.read_csv(SAMPLES / "layouts/spectra_in_rows.csv")
    binned = table[["1752", "1746"]].mean(axis=1)
    assert spectra.table("reduced", k=8)["1749"].tolist() == pytest.approx(binned.tolist())
    assert (
        len(spectra.error)
        and spectra.stability.query("measure == 'kuncheva'").shuffled.notna().all()
    )

    rankings = fsviz.open_study(VERSION_1 / "rankings.fsviz")
    runs = pd.read_csv(SAMPLES / "layouts/scores_long.csv").query("selector == 'forest'")
    tops = [set(run.nlargest(4, "score").feature) for _, run in runs.groupby("run")]
    expected = np.mean([(len(a & b) * 12 - 16) / 32 for a, b in combinations(tops, 2)])
    found = rankings.stability.query("selector == 'forest' and measure == 'kuncheva' and k == 4")
    assert found.value.item() == pytest.approx(expected)


def test_a_version_1_data_folder_opens(tmp_path):
    config = Config(data_dir=shutil.copytree(VERSION_1 / "data", tmp_path / "data"))
    site, client = Site(config), create_app(config).server.test_client()
    assert {record.name for record in site.store.records()} == {"spectra", "rankings"}
    for record in site.store.records():
        assert site.reading(record.upload, record.choices).required().describe() == record.summary
        files = {name: client.get(f"/study/{record.id}/{name}") for name in LABELS}
        assert {response.status_code for response in files.values()} == {200}
        same = fsviz.open_study(VERSION_1 / f"{record.name}.fsviz").stability.value
        assert pd.read_csv(io.BytesIO(files["stability.csv"].data)).value.tolist() == pytest.approx(
            same.tolist(), nan_ok=True
        )


def rewritten(tmp_path, change):
    with (
        zipfile.ZipFile(VERSION_1 / "spectra.fsviz") as old,
        zipfile.ZipFile(tmp_path / "s.fsviz", "w") as new,
    ):
        members = {name: old.read(name) for name in old.namelist()}
        document = json.loads(members["study.json"])
        change(document, members)
        for name, content in (members | {"study.json": json.dumps(document)}).items():
            new.writestr(name, content)
    return tmp_path / "s.fsviz"


def test_a_newer_file_is_refused(tmp_path):
    with pytest.raises(fsviz.InputError, match="newer fsviz, in format 2"):
        fsviz.open_study(rewritten(tmp_path, lambda document, _: document.update(version=2)))


def put(array):
    def change(document, members):
        stream = io.BytesIO()
        np.save(stream, array)
        members[document["parts"]["ranked"]["runs"]["$items"][0][1]["order"]["$array"]] = (
            stream.getvalue()
        )

    return change


@pytest.mark.parametrize(
    "change",
    [
        put(np.array([{}], object)),
        put(np.full((6, 9), 99, np.int32)),
        lambda document, _: document.pop("data"),
    ],
    ids=["a pickle", "features that do not exist", "a missing part"],
)
def test_a_damaged_file_is_refused(tmp_path, change):
    with pytest.raises(fsviz.InputError, match="damaged"):
        fsviz.open_study(rewritten(tmp_path, change))


def test_a_file_cut_short_is_refused(tmp_path):
    (tmp_path / "s.fsviz").write_bytes((VERSION_1 / "spectra.fsviz").read_bytes()[:-300])
    with pytest.raises(fsviz.InputError, match="damaged"):
        fsviz.open_study(tmp_path / "s.fsviz")


def test_the_reading_choices_stay_with_a_study(tmp_path):
    data = fsviz.read(SAMPLES / "layouts/spectra_in_rows.csv", unit="nm")
    fsviz.run_study(data, selectors="anova_f", repeats=1, shuffles=0).save(tmp_path / "first")
    fsviz.open_study(tmp_path / "first/study.fsviz").save(tmp_path / "second")
    for folder in (tmp_path / "first", tmp_path / "second"):
        assert json.loads((folder / "settings.json").read_text())["reading"] == {"unit": "nm"}
        report = (folder / "report.html").read_text("utf-8")
        assert '{"reading": {"unit": "nm"}' in html.unescape(report)
        assert "Grey shows" not in report
