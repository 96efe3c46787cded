"""The workbook's formula, recalculated by LibreOffice, gives what `predict` gives."""

import os
import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

import fsviz

AXIS = 1100.0 + 4 * np.arange(40)
QUICK = {"repeats": 1, "shuffles": 0, "selectors": "anova_f", "axis": AXIS, "groups": "none"}


def recalculated(file, new: pd.DataFrame) -> pd.DataFrame:
    if not (office := shutil.which("soffice")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not installed.")
    book = openpyxl.load_workbook(file)
    sheet = book["Predict"]
    for header in sheet[1]:
        for row, value in enumerate(new.get(header.value, ()), 2):
            sheet.cell(row, header.column, value)
    book.save(pasted := file.with_name("pasted.xlsx"))
    profile, out = f"-env:UserInstallation={(file.parent / 'office').as_uri()}", file.parent / "out"
    command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", out, pasted]
    subprocess.run(command, check=True, capture_output=True)
    return pd.read_excel(out / "pasted.xlsx", "Predict").head(len(new))


@pytest.mark.parametrize(
    ("target", "steps"),
    [
        (lambda level: level, "savgol 7 2 1"),
        (np.exp, ()),
        (lambda level: level**2, ()),  # which no linear model fits
        (lambda level: np.array(["low", "=mid", "high"])[np.digitize(level, [-0.5, 0.5])], ()),
    ],
)
def test_the_sheet_predicts_as_the_best_linear_model(target, steps, tmp_path):
    rng = np.random.default_rng(0)
    level = rng.normal(size=90)
    X = np.outer(level, np.exp(-np.square((AXIS - 1180) / 10))) + rng.normal(20, 0.05, (90, 40))
    y = target(level)[:70]
    study = fsviz.run_study(X[:70], y, preprocessing=steps, linear=y.dtype != float, **QUICK)
    study.save(tmp_path)
    model = study.model(linear=True)
    new = pd.DataFrame(X[70:], columns=list(map(str, AXIS)))
    assert set(model.formula().feature[:-1]) <= set(new)
    found = recalculated(tmp_path / "formula.xlsx", new).iloc[:, 1 if y.dtype == float else 4]
    wanted = model.predict(X[70:])
    assert found.tolist() == (pytest.approx(wanted) if y.dtype == float else wanted.tolist())
