import numpy as np
import openpyxl
import pandas as pd
from made import noise

import fsviz
from fsviz.export import workbook

QUICK = {"selectors": "anova_f,pls_vip", "repeats": 1, "shuffles": 0}


def opened(study, folder):
    study.save(folder)
    return openpyxl.load_workbook(folder / "tables.xlsx")


def test_it_opens_on_the_verdict_and_the_warning(tmp_path):
    book = opened(fsviz.run_study(noise(), **QUICK | {"shuffles": 19}), tmp_path)
    summary = dict(book.active.values)
    assert book.active.title == "Summary"
    assert "pure chance" in summary["Warning"] and "Nothing reliable" in summary["Verdict"]
    assert {"bands", "confusion", "agreement", "differences", "error table"} < {*book.sheetnames}
    assert sum(sum(row[1:]) for row in list(book["confusion"].values)[1:]) == 40


def test_headers_are_readable_with_units_and_fit_their_columns(tmp_path):
    data = noise()
    frame = pd.DataFrame(data.values, columns=np.arange(1100, 1220, 2))
    frame.insert(0, "fat (%)", data.values[:, 5] * 3)
    study = fsviz.run_study(frame, "fat (%)", unit="nm", **QUICK)
    book = opened(study, tmp_path)
    assert [cell.value for cell in book["error"][1]][:3] == ["Selector", "k", "RMSE of fat (%)"]
    assert book["bands"]["A1"].value == "Band (nm)"
    assert book["error"].column_dimensions["C"].width > len("RMSE of fat (%)")
    assert np.allclose([cell.value for cell in book["error"]["C"][1:]], study.error.error)


def test_a_table_that_is_too_large_is_named_and_left_to_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_CELLS", 1000)
    book = opened(fsviz.run_study(noise(), **QUICK), tmp_path)
    assert "ranks" not in book.sheetnames
    assert "see ranks.csv" in dict(book.active.values)["Every run's ranks"]
