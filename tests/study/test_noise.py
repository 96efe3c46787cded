"""Noise looks like noise in every panel and export."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from made import noise

import fsviz
from fsviz.export.report import FIGURES
from fsviz.export.tables import TABLES, WIDE

WARNING = "Nothing reliable was found"


@pytest.fixture(scope="module")
def study():
    return fsviz.run_study(noise(40, 300))


def test_every_figure_and_table_carries_the_warning(study, tmp_path):
    assert all(
        WARNING in study.figure(name).layout.title.text
        for name in FIGURES
        if name not in ("pls", "pairs", "filters")
    )
    study.save(tmp_path)
    for name in TABLES.keys() - {*WIDE, "findings"}:
        assert (
            pd.read_csv(tmp_path / f"{name}.csv")
            .warning.map(lambda text: text.startswith(WARNING))
            .all()
        )
    assert WARNING in (tmp_path / "warning.txt").read_text("utf-8")
    book = openpyxl.load_workbook(tmp_path / "tables.xlsx")
    assert WARNING in book["Summary"]["B3"].value
    assert all(WARNING in sheet["A1"].comment.text for sheet in book.worksheets[1:])
    fsviz.run_study(noise(shift=3), selectors="anova_f", repeats=1).save(tmp_path, overwrite=True)
    assert not (tmp_path / "warning.txt").exists()
    assert WARNING not in (tmp_path / "report.html").read_text("utf-8")


def test_nothing_is_marked_as_good(study):
    assert not study.table("bands").confirmed.any()
    assert not any("front" in trace.name for trace in study.figure("trade_off").data)
    assert study.table("findings").p[0] > 0.05


def test_the_curves_lie_near_their_level_with_shuffled_labels(study):
    table = study.stability.query("measure == 'kuncheva' and k == 20")
    assert table.shuffled.to_numpy() == pytest.approx(table.value, abs=0.15)


def test_the_shuffles_cost_half_of_the_runs():
    calls = []

    def counting(X, y):
        calls.append(len(X))
        return np.abs(X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0))

    assert (
        "a reliable signal"
        in fsviz.run_study(noise(shift=3), selectors=[counting], preprocessing="none").findings()[0]
    )
    assert calls.count(36) == 50 + 8 * 3
    assert (calls.count(40), calls.count(20)) == (1, 20)
