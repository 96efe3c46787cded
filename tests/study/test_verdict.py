"""One verdict, which every output reads. And words, which change no number."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from made import SAMPLES, dataset, noise, said

import fsviz
from fsviz.cli import commands
from fsviz.export.report import FIGURES
from fsviz.export.tables import TABLES, WIDE
from fsviz.sections.details import SECTIONS
from fsviz.views import notes
from fsviz.views.findings import findings
from fsviz.views.markup import findings_strip

QUICK = {"selectors": "anova_f,relieff", "repeats": 1, "folds": 4}
SIGNAL = noise(shift=3)
DATES = {"day": np.array(["2024-03-01", "2024-05-09"] * 20)}
DATED = dataset(SIGNAL.values, SIGNAL.target.values, columns=DATES)
NO_SIGNAL = noise(seed=1).values, SIGNAL.target.values
# How to get each status; its heading; and words of the warning that then goes everywhere.
CASES = {
    "reliable": (SIGNAL, {}, "A reliable signal", ""),
    "nothing_reliable": (noise(), {}, "Nothing reliable", "may be pure chance"),
    "cannot_tell": (DATED, {}, "Cannot tell", "cannot tell"),
    "did_not_hold": (SIGNAL, {"test": NO_SIGNAL}, "Did not hold", "did not hold"),
}  # fmt: skip

pytestmark = pytest.mark.filterwarnings("ignore:This model's file holds")


@pytest.mark.parametrize("status", CASES)
def test_every_output_gives_the_verdict(status, tmp_path):
    data, settings, heading, warning = CASES[status]
    fsviz.run_study(data, **QUICK | settings).save(tmp_path)
    study = fsviz.open_study(tmp_path / "study.fsviz")
    analysis, view = study._analysis, study._analysis.view()
    assert pd.read_csv(tmp_path / "findings.csv").code[0] == status
    assert heading in findings_strip(findings(analysis, view))
    about = json.loads((tmp_path / "model.json").read_text("utf-8"))["about"]
    assert about["verdict"] == status
    report = (tmp_path / "report.html").read_text("utf-8").split("<main>")[1]
    assert heading in report.split("<h2>")[0]

    drawn = [name for name in FIGURES if name not in SECTIONS or SECTIONS[name].applies(analysis)]
    tables = [pd.read_csv(tmp_path / f"{name}.csv") for name in TABLES.keys() - {*WIDE, "findings"}]
    book, note = openpyxl.load_workbook(tmp_path / "tables.xlsx"), tmp_path / "warning.txt"
    carried = [
        about["warning"],
        note.read_text("utf-8") if note.exists() else "",
        *(study.figure(name).layout.title.text or "" for name in drawn),
        *(table.get("warning", [""])[0] for table in tables if len(table)),
        *(getattr(sheet["A1"].comment, "text", "") for sheet in book.worksheets[1:]),
    ]
    assert all(warning in text and bool(text) == bool(warning) for text in carried)
    results = report.split('id="results"')[1].split("</p>")[0]
    assert not warning or "no evidence" in results or study.findings()[0][:25] in results
    withheld = status in ("nothing_reliable", "cannot_tell")
    assert study.table("bands").confirmed.any() != withheld
    assert ("guessing" in said(study, "model")) or not withheld


def test_another_instrument_is_named_as_the_likely_cause():
    train = fsviz.read(SAMPLES / "corn.csv", target="Protein")
    other = SAMPLES.parent / "benchmarks/data/corn_mp5.csv.gz"
    study = fsviz.run_study(train, test=other, selectors="forward", repeats=1, shuffles=0)
    assert "another instrument" in said(study, "did_not_hold")
    assert {"test", "full_spectrum_test"} <= set(study.table("metrics")["set"])


def test_a_test_set_with_other_class_names_is_refused():
    test = noise(seed=1, shift=3).values, ["x", "y"] * 20
    with pytest.raises(fsviz.InputError, match="it has “x” and “y”, and the study “a” and “b”"):
        fsviz.run_study(SIGNAL, test=test, shuffles=0, **QUICK)


def test_rewording_every_note_changes_no_number(monkeypatch):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(20, 80)).repeat(3, axis=0) + rng.normal(0, 0.05, (60, 80))

    def numbers():
        study = fsviz.run_study(values, np.repeat(["a", "b"] * 10, 3), **QUICK)
        return study.error, study.table("metrics"), study.table("findings").code

    before = numbers()
    for code in notes.WORDS:
        monkeypatch.setitem(notes.WORDS, code, lambda **data: "Other words.")
    assert all(old.equals(new) for old, new in zip(before, numbers(), strict=True))


def test_what_is_printed_shown_and_saved_is_one_model(tmp_path, capsys):
    given = [SAMPLES / "coffee.csv", "--out", tmp_path, "--model-k", 6, "--selectors", "anova_f"]
    quick = ["--repeats", "1", "--shuffles", "0", "--no-figures"]
    commands(["run", *map(str, given), *quick], standalone_mode=False)
    assert "ANOVA F at k = 6" in capsys.readouterr().out
    assert len(fsviz.open_model(tmp_path / "model.json").features) == 6
    assert len(pd.read_csv(tmp_path / "model_features.csv")) == 6
