import html
import inspect
import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from made import SAMPLES, noise

import fsviz
from fsviz.storage.schema import MODEL_SCHEMA, SCHEMA


def test_a_saved_study_opens_whole(tmp_path):
    study = fsviz.run_study(noise(shift=1), repeats=1, shuffles=2, preprocessing="snv")
    study.save(tmp_path)
    opened = fsviz.open_study(tmp_path / "study.fsviz")
    for name in ("stability", "error", "bands", "scores", "reduced", "metrics", "predictions"):
        assert opened.table(name).equals(study.table(name))
    members = zipfile.ZipFile(tmp_path / "study.fsviz").namelist()
    assert {Path(member).suffix for member in members} == {".json", ".npy"}
    with pytest.raises(fsviz.InputError, match="already holds"):
        study.save(tmp_path)


def test_every_field_of_a_record_is_stored_but_the_paths_of_the_users_files():
    """One that is left out takes its default when a study is resumed, and can turn the verdict."""
    left_out = {
        (name, field)
        for name, kind in (*SCHEMA.items(), *MODEL_SCHEMA.items())
        for field in inspect.signature(kind.build).parameters
        if field not in kind.fields.values()
    }
    assert left_out == {("Source", "locations"), ("Dataset", "pools")}  # planning uses those up


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    fsviz.run_study(noise(shift=1), selectors="relieff", repeats=1, shuffles=1).save(folder)
    return folder / "study.fsviz"


@pytest.fixture
def rewritten(saved, tmp_path):
    def rewrite(change):
        with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / "s.fsviz", "w") as new:
            members = {name: old.read(name) for name in old.namelist()}
            document = json.loads(members["study.json"])
            change(document, members)
            for name, content in (members | {"study.json": json.dumps(document)}).items():
                new.writestr(name, content)
        return tmp_path / "s.fsviz"

    return rewrite


@pytest.mark.parametrize(
    "change",
    [
        lambda document, _: document.update(version=5, data=None),
        lambda document, _: document["settings"].update(sharpness=3),
        lambda document, _: document["settings"].update(selectors=["oracle"]),
        lambda document, _: document["parts"]["selections"].update(sharpness=3),
        lambda document, _: document["parts"].update(omens={"$type": "Omens"}),
    ],
    ids=["format", "setting", "selector", "field", "part"],
)
def test_a_newer_file_is_called_newer(rewritten, change):
    with pytest.raises(fsviz.InputError, match="saved by a newer fsviz"):
        fsviz.open_study(rewritten(change))


def test_the_stored_settings_leave_nothing_unsaid(tmp_path):
    def gap(X, y):
        return np.abs(X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0))

    fsviz.run_study(noise(), selectors=["relieff", gap], repeats=1, shuffles=0).save(tmp_path)
    stored = json.loads(zipfile.ZipFile(tmp_path / "study.fsviz").read("study.json"))
    settings = json.loads((tmp_path / "settings.json").read_text())
    assert stored["settings"] == settings["study"]
    unused = {name for name, value in settings["study"].items() if value is None}
    assert unused == {"preset", "test_share"}
    assert settings["study"]["options"] == {"relieff": {"neighbours": 10, "most_samples": 500}}
    assert stored["parts"]["selections"]["own_selectors"] == settings["own_selectors"] == ["gap"]
    assert stored["version"] == settings["version"] == 4


def put(array, where):
    def change(document, members):
        stream = io.BytesIO()
        np.save(stream, array)
        members[where(document["parts"])["$array"]] = stream.getvalue()

    return change


def order(parts):
    return parts["selections"]["runs"]["$items"][0][1]["order"]


@pytest.mark.parametrize(
    "change",
    [
        put(np.array([{}], object), order),
        put(np.full((10, 60), 99, np.int32), order),
        put(np.full(40, 99), lambda parts: parts["validation"]["resampled"]["row"]),
        lambda document, _: document.pop("data"),
    ],
    ids=["a pickle", "features that do not exist", "samples that do not exist", "a missing part"],
)
def test_a_damaged_file_is_refused(rewritten, change):
    with pytest.raises(fsviz.InputError, match="damaged"):
        fsviz.open_study(rewritten(change))


def test_a_file_cut_short_is_refused(saved, tmp_path):
    (tmp_path / "s.fsviz").write_bytes(saved.read_bytes()[:-300])
    with pytest.raises(fsviz.InputError, match="damaged"):
        fsviz.open_study(tmp_path / "s.fsviz")


def test_the_reading_choices_stay_with_a_study(tmp_path):
    data = fsviz.read(SAMPLES / "layouts/spectra_in_rows.csv", unit="nm")
    fsviz.run_study(data, selectors="anova_f", repeats=1, shuffles=0).save(tmp_path / "first")
    fsviz.open_study(tmp_path / "first/study.fsviz").save(tmp_path / "second")
    for folder in (tmp_path / "first", tmp_path / "second"):
        assert json.loads((folder / "settings.json").read_text())["reading"] == {"unit": "nm"}
        report = (folder / "report.html").read_text("utf-8")
        assert '"reading": {"unit": "nm"}' in html.unescape(report)
        assert "Grey shows" not in report
