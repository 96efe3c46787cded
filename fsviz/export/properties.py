"""The files of several properties: those of all together, and a folder for each one's study."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from fsviz.analysis.properties import Properties
from fsviz.export.files import FORMULA_FILE, LABELS, MODEL_FILE, PROPERTIES_FILE, file_name
from fsviz.export.folder import claimed
from fsviz.export.formula import write_formula
from fsviz.export.properties_report import properties_report
from fsviz.export.spreadsheets import write_csv
from fsviz.storage.model_file import write_model
from fsviz.views.properties import (
    linear_predictors,
    predictors_of,
    properties_caution,
    properties_table,
)
from fsviz.writing import Transaction

FILES = {name: LABELS[name] for name in ("report.html", MODEL_FILE, FORMULA_FILE)} | {
    PROPERTIES_FILE: "The overview, as CSV"
}
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|figures)", re.IGNORECASE)


@dataclass
class PropertiesExport:
    name: str
    properties: Properties
    most: int | None = None

    @property
    def files(self) -> list[str]:
        return list(FILES)

    @property
    def warning(self) -> str:
        return properties_caution(self.properties)

    @property
    def model_holds_samples(self) -> bool:
        return any(m.model.holds_training_rows for m in self.properties.models(self.most).values())

    def write(self, file: str, stream: IO[bytes]) -> None:
        given = self.name, self.properties, self.most
        if file == MODEL_FILE:
            write_model(predictors_of(*given), stream)
        elif file == FORMULA_FILE:
            write_formula(linear_predictors(*given), stream)
        elif file == PROPERTIES_FILE:
            write_csv(properties_table(self.properties, self.most), stream)
        else:
            stream.write(properties_report(*given).encode())

    def download_name(self, file: str) -> str:
        return f"{file_name(self.name)} {file}"


def folder_names(properties: Sequence[str]) -> list[str]:
    """That every system allows, and that differ even where case does not count."""
    names: list[str] = []
    for name in (file_name(name).replace(".", "_") for name in properties):
        while RESERVED.fullmatch(name) or name.casefold() in map(str.casefold, names):
            name += "_"
        names.append(name)
    return names


@contextmanager
def each_claimed(
    folder: Path,
    names: Sequence[str],
    overwrite: bool,
    inputs: Iterable[Path],
    figures: bool = False,
) -> Iterator[list[Transaction]]:
    """A folder for each property, within one that is claimed already."""
    with ExitStack() as stack:
        yield [
            stack.enter_context(claimed(folder / name, overwrite, list(inputs), figures))
            for name in folder_names(names)
        ]
