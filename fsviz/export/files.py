"""Every file that a study can give, by name."""

import json
import re
from dataclasses import dataclass
from typing import IO

import pandas as pd

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.caching import cached_method
from fsviz.data import InputError
from fsviz.export.formula import MOST_READINGS, write_formula
from fsviz.export.model_tables import shown_model
from fsviz.export.report import report
from fsviz.export.spreadsheets import write_csv, write_workbook
from fsviz.export.tables import MODEL_TABLES, TABLES, table
from fsviz.export.workbook import sheets, summary_rows
from fsviz.storage.model_file import write_model
from fsviz.storage.settings_file import SettingsFile
from fsviz.storage.study_file import SUFFIX, write_study
from fsviz.study.results import Results
from fsviz.views.comparison import Comparison
from fsviz.views.predictor import shown_predictor
from fsviz.views.properties import linear_predictor
from fsviz.views.words import caution

STUDY_FILE = f"study{SUFFIX}"
MODEL_FILE, FORMULA_FILE = "model.json", "formula.xlsx"
PROPERTIES_FILE = "properties.csv"  # of several properties together
COMPARISON = "comparison.csv"  # from the dashboard alone
LABELS = {
    "report.html": "Report, with methods",
    "tables.xlsx": "All tables, for Excel",
    STUDY_FILE: "Study file, for another fsviz",
    MODEL_FILE: "Model file, to predict with",
    FORMULA_FILE: "Formula of a linear model, for Excel",
    "settings.json": "Settings, for the command line",
} | {f"{name}.csv": label for name, (label, _) in TABLES.items()}
DOUBTS = {
    "nothing_reliable": "may be pure chance", "cannot_tell": "cannot tell",
    "provisional": "provisional", "did_not_hold": "did not hold",
}  # fmt: skip
MODEL_FILES = MODEL_FILE, FORMULA_FILE, *(f"{name}.csv" for name in MODEL_TABLES)


OF_SAMPLES = *MODEL_FILES, "error.csv", "samples.csv", "pairs.csv", "forecast.csv", "reduced.csv"


def will_have(results: Results, file: str) -> bool:
    """Whether the file has anything in it, once the study is finished."""
    if file == "reduced.csv":
        return results.spectra is not None
    if not results.has_samples:
        return file not in OF_SAMPLES
    if file == "pairs.csv":
        return bool(results.partition.studied.classes)
    if results.verdict and file in (*MODEL_FILES, "forecast.csv"):
        return bool(results.choice if file in MODEL_FILES else results.refits)
    return True


@dataclass
class Export:
    name: str
    analysis: Analysis
    view: View
    compared: Comparison | None = None

    @property
    def files(self) -> list[str]:
        """Those that this study has."""
        lacking: tuple[str, ...] = MODEL_FILES
        if self.analysis.results.choice:
            shown, lacking = self.analysis.models.shown(self.view), (MODEL_FILE, FORMULA_FILE)
            if shown.columns.size:
                # A calibration gets the best linear model unasked. That takes a study of its own.
                wanted = shown.final.is_linear or not shown.final.classes
                fits = len(self.analysis.studied.features) <= MOST_READINGS
                lacking = () if wanted and fits else (FORMULA_FILE,)
        return [file for file in LABELS if file not in lacking]

    @property
    def warning(self) -> str:
        return caution(self.analysis)

    @property
    def model_holds_samples(self) -> bool:
        if MODEL_FILE not in self.files:
            return False
        return self.analysis.models.shown(self.view).final.holds_training_rows

    @cached_method(None)
    def table(self, name: str) -> pd.DataFrame:
        return table(name, self.analysis, self.view)

    def write(self, file: str, stream: IO[bytes]) -> None:
        if file == "report.html":
            stream.write(report(self.name, self.analysis, self.view, self.compared).encode())
        elif file == "tables.xlsx":
            # The summary has the findings.
            names = [n for n in TABLES if f"{n}.csv" in self.files and n != "findings"]
            made, left = sheets(self.analysis, self.view, names, self.table, self.compared)
            summary = summary_rows(self.name, self.analysis, self.view)
            write_workbook(summary + left, made, stream, caution(self.analysis))
        elif file == COMPARISON:
            if not self.compared:
                raise InputError("There is no study to compare with.")
            write_csv(self.compared.table.assign(Compared=self.compared.what), stream)
        elif file == STUDY_FILE:
            view = self.view.model_dump(mode="json", exclude={"compare"})
            write_study(self.name, self.analysis.results, stream, view, self.analysis.tried)
        elif file == MODEL_FILE:
            shown_model(self.analysis, self.view)  # says why, if there is none
            write_model([shown_predictor(self.name, self.analysis, self.view)], stream)
        elif file == FORMULA_FILE:
            shown_model(self.analysis, self.view)
            write_formula([linear_predictor(self.name, self.analysis, **dict(self.view))], stream)
        elif file == "settings.json":
            settings = SettingsFile.of(self.analysis.results, self.view.saved())
            stream.write(json.dumps(settings.model_dump(mode="json"), indent=2).encode())
        else:
            write_csv(self.table(file.removesuffix(".csv")), stream)

    def download_name(self, file: str) -> str:
        plain = file_name(self.name)
        if caution(self.analysis) and file.endswith(".csv"):
            plain += f" ({DOUBTS[self.analysis.verdict.status]})"
        return f"{plain} {file}"


def file_name(name: str) -> str:
    return re.sub(r"[^\w .()-]+", "_", name)[:80].strip(" ._-") or "fsviz"
