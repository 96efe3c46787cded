"""Files that are made to be sent to others name nobody."""

import base64
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

import fsviz

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
QUICK = {"selectors": "anova_f", "repeats": 1, "folds": 3, "shuffles": 0}
AXIS = 1000 + 2 * np.arange(40)
NAMES = [f"Quill{a}{b}ton" for a in "aeio" for b in "bcdfg"]


def spectra():
    values = 1 + np.random.default_rng(0).normal(0, 0.1, (20, 40)).round(4)
    values[10:, 5:9] += 1
    values[3], values[7] = values[2], 5 * values[7]  # a copy, and an odd one
    return values


def test_the_report_and_the_model_name_no_file_of_a_folder(tmp_path):
    for row, (name, values) in enumerate(zip(NAMES, spectra(), strict=True)):
        (folder := tmp_path / "in" / ("HIVpos" if row >= 10 else "HIVneg")).mkdir(
            parents=True, exist_ok=True
        )
        shifted = AXIS + 0.5 * (row == 4)
        pd.Series(values, shifted).to_csv(folder / f"{name}.csv", header=False)
    (folder / "Quillbroken.csv").write_bytes(b"\0\1\2" * 50)
    data = fsviz.read(tmp_path / "in", skip_bad_files=True, exclude=NAMES[0])
    study = fsviz.run_study(data, omit=[2], **QUICK)
    study.save(tmp_path / "out", values_at=1010, sample=8, colour_by="file name")
    assert NAMES[7] in (tmp_path / "out/samples.csv").read_text()
    for file in ("report.html", "model.json"):
        assert "Quill" not in (tmp_path / "out" / file).read_text("utf-8")


@pytest.fixture
def table(tmp_path):
    about = {"patient": NAMES, "status": ["well"] * 10 + ["ill"] * 10}
    about |= {"town": [f"Zed{'xy'[row % 2]}ville" for row in range(20)]}
    frame = pd.concat([pd.DataFrame(about), pd.DataFrame(spectra(), columns=AXIS)], axis=1)
    frame.to_csv(tmp_path / "table.csv", index=False)
    return tmp_path / "table.csv"


def test_the_report_holds_no_single_spectrum(table, tmp_path):
    study = fsviz.run_study(fsviz.read(table, target="status"), **QUICK)
    study.save(tmp_path / "out", sample=8)
    report = (tmp_path / "out/report.html").read_text("utf-8")
    drawn = report[report.rindex("fsviz.drawReport(") :]
    assert "Quill" not in report and "no. 8" in report
    numbers = [float(text) for text in re.findall(r"\d+\.\d+", drawn)]
    for packed in re.findall(r'"bdata": ?"([^"]+)"', drawn):
        numbers += np.frombuffer(base64.b64decode(packed), np.float32).tolist()
    assert np.isin(spectra()[7].round(4), np.round(numbers, 4)).mean() < 0.5


def test_an_excluded_column_is_in_no_export(table, tmp_path):
    data = fsviz.read(table, target="status", exclude="patient,town")
    more = pd.read_csv(table).assign(patient=lambda t: t.patient + "e")
    more[list(map(str, AXIS))] += 0.01
    fsviz.run_study(data, test=more, **QUICK).save(tmp_path / "out")
    for path in (tmp_path / "out").iterdir():
        content = path.read_bytes()
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                content = b"".join(map(archive.read, archive.namelist()))
        assert not re.search(rb"Quill|Zed.ville", content.replace(b"\0", b"")), path.name
