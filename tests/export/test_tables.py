import csv
import hashlib

import numpy as np
import openpyxl
import pandas as pd
import pytest
from made import SAMPLES, dataset, noise

import fsviz
from fsviz.data import Features
from fsviz.export.report import FIGURES

FIGURES_OF = ["selector", "measure", "k", "value"]


@pytest.mark.parametrize("settings", [{"seed": 7}, {"ties": "order"}])
@pytest.mark.parametrize("named", [False, True])
def test_exported_ranks_upload_again_to_the_same_figures(tmp_path, settings, named):
    data = noise(shift=1)
    if named:
        data = dataset(
            data.values,
            data.target.values,
            features=Features(tuple(f"gene {i}x" for i in range(60))),
        )
    study = fsviz.run_study(data, repeats=1, shuffles=0, **settings)
    study.save(tmp_path)
    again = fsviz.run_study(fsviz.read(tmp_path / "ranks.csv"))
    first, second = (
        s.stability.query("measure != 'tolerance'")[FIGURES_OF] for s in (study, again)
    )
    pd.testing.assert_frame_equal(first, second)


def test_the_reduced_data_are_the_scored_top_k():
    data = noise(shift=4)
    reduced = fsviz.run_study(data, selectors="info_gain", repeats=1, shuffles=0).table(
        "reduced", k=30
    )
    assert list(reduced.columns) == ["sample", "class", "1020", "1022", "1024", "1026", "1028"]
    assert np.array_equal(reduced.iloc[:, 2:], data.values[:, 10:15])


def test_text_stays_text_and_numbers_stay_numbers(tmp_path):
    names = ("=1+1", "<b>x</b>", "</script><script>alert(1)", *(f"@f{i}" for i in range(9)))
    values = -np.abs(noise().values[:, 8:20])
    values[1::2, :3] -= 5
    data = dataset(values, ["=cmd()", "-1"] * 20, features=Features(names))
    fsviz.run_study(data, selectors="anova_f", repeats=1, shuffles=0).save(tmp_path, k=3)
    header, first, second, *_ = csv.reader(
        (tmp_path / "reduced.csv").read_text("utf-8").splitlines()
    )
    assert (header[2], first[1], second[1], float(first[2])) == (
        "'=1+1",
        "'=cmd()",
        "-1",
        values[0, 0],
    )
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
    assert (book["reduced"]["C1"].value, book["reduced"]["C2"].value) == (
        "=1+1",
        pytest.approx(values[0, 0]),
    )
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in report
    assert "<b>x</b>" not in report and "<script>alert(1)" not in report


def test_the_methods_paragraph_has_the_real_settings(tmp_path, coffee):
    settings = {
        "selectors": "relieff",
        "options": {"relieff": {"neighbours": 4}},
        "folds": 7,
        "repeats": 1,
    }
    fsviz.run_study(
        coffee, seed=12, shuffles=0, classifier="knn", preprocessing="snv", **settings
    ).save(tmp_path)
    report = (tmp_path / "report.html").read_text("utf-8")
    checksum = hashlib.sha256((SAMPLES / "coffee.csv").read_bytes()).hexdigest()
    wanted = [
        "neighbours in each class: 4",
        "7-fold",
        "seed 12",
        "standard normal variate",
        "Cover T",
        np.__version__,
        checksum,
    ]
    assert [words for words in wanted if words not in report] == []


def test_frames_arrays_and_files_give_the_same_numbers(coffee):
    settings = {"selectors": "chi2,svm_rfe", "repeats": 1, "shuffles": 1}
    frame = pd.read_csv(SAMPLES / "coffee.csv")
    file, *others = (
        fsviz.run_study(coffee, **settings),
        fsviz.run_study(frame, "class", **settings),
        fsviz.run_study(coffee.values, coffee.target.values, axis=coffee.features.axis, **settings),
    )
    assert all(
        other.stability.equals(file.stability) and other.error.equals(file.error)
        for other in others
    )
    assert all(
        file.figure(name).data for name in FIGURES if name not in ("pls", "pairs", "filters")
    )
