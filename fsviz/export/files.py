"""Every file that a study can give, by name."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import IO

import pandas as pd

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.export.report import report
from fsviz.export.settings_file import settings_file
from fsviz.export.spreadsheets import write_csv, write_workbook
from fsviz.export.study_file import SUFFIX, write_study
from fsviz.export.tables import TABLES

STUDY_FILE = f"study{SUFFIX}"
LABELS = {
    "report.html": "Report, with methods",
    "tables.xlsx": "All tables, for Excel",
    STUDY_FILE: "Study file, for another fsviz",
    "settings.json": "Settings, for the command line",
} | {f"{name}.csv": label for name, (label, _) in TABLES.items()}


@dataclass
class Export:
    name: str
    analysis: Analysis
    view: View

    def __post_init__(self) -> None:
        self.table: Callable[[str], pd.DataFrame] = cache(
            lambda name: TABLES[name][1](self.analysis, self.view)
        )

    def write(self, file: str, stream: IO[bytes]) -> None:
        if file == "report.html":
            stream.write(report(self.name, self.analysis, self.view).encode())
        elif file == "tables.xlsx":
            write_workbook(
                {name: self.table(name) for name in TABLES if self.table(name).size}, stream
            )
        elif file == STUDY_FILE:
            write_study(self.name, self.analysis.results, stream)
        elif file == "settings.json":
            settings = settings_file(self.analysis.results, self.view)
            stream.write(json.dumps(settings, indent=2).encode())
        else:
            write_csv(self.table(file.removesuffix(".csv")), stream)

    def download_name(self, file: str) -> str:
        plain = re.sub(r"[^\w .()-]+", "_", self.name).strip(" ._-")[:80]
        return f"{plain or 'fsviz'} {file}"
