"""What a user can say about their files, and what was guessed instead."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from fsviz.checked import Checked, Names
from fsviz.data import Ordinate, TechniqueName, Unit
from fsviz.notes import Note
from fsviz.target import Task

Values = Literal["ranks", "scores", "magnitudes", "p-values", "selected", "lists"]
NONE = "none"
KINDS = {"spectra": "Spectra or other measurements", "rankings": "Rankings"}
TOGETHER = " + "  # between columns that name a specimen together


def _choice(title: str, description: str, **bounds: Any) -> Any:
    return Field(None, title=title, description=description, **bounds)


def _together(names: Any) -> Any:
    return TOGETHER.join(map(str, names)) if isinstance(names, list | tuple) else names


class Choices(Checked):
    """None leaves a choice to fsviz. Each choice can change what the later ones mean."""

    ignored_files: Names | None = _choice("Files removed", "Those of the files not to be read.")
    skip_bad_files: bool | None = _choice("Files that cannot be read", "Skip them, with a warning.")
    test_files: Names | None = _choice("Test files", "Those of the files that are the test set.")
    sheet: str | None = _choice("Sheet", "The workbook's sheet, or the MATLAB variable.")
    encoding: str | None = _choice("Text encoding", "Such as utf_8, cp1252 or shift_jis.")
    separator: Literal["comma", "semicolon", "tab", "space", "bar", "none"] | None = _choice(
        "Separator", "What stands between cells."
    )
    decimal: Literal["point", "comma"] | None = _choice("Decimal mark", "1.5 or 1,5.")
    kind: Literal["spectra", "rankings"] | None = _choice("Contents", "What the files hold.")
    samples_in: Literal["rows", "columns"] | None = _choice("Samples are in", "Rows or columns.")
    header_rows: int | None = _choice(
        "Header lines", "Rows (or columns) of names before the first sample.", ge=0, le=100
    )
    text_as_missing: bool | None = _choice("Text among the numbers", "Count it as missing.")
    keep_excluded: bool | None = _choice("What a MATLAB DataSet excludes", "Keep it.")
    keep_mixed: bool | None = _choice("Mixed kinds of values", "Keep them as they are.")
    keep_outside: bool | None = _choice("Numbers outside the measured block", "Use them too.")
    join_by_order: bool | None = _choice("Labels without ids", "Take them in the samples' order.")
    target: str | None = _choice("Class or quantity", "The column or row that holds it.")
    task: Task | None = _choice("Treat it as", "Classes, or a quantity.")
    leave_out: Names | None = _choice("Classes left out", "QC and blanks by default, or “none”.")
    groups: Annotated[str | None, BeforeValidator(_together)] = _choice(
        "Replicates", "What names each specimen: “pig”, “farm + pig”, “every 3 rows” or “none”."
    )
    include: Names | None = _choice("Use as features after all", "Columns that were set aside.")
    exclude: Names | None = _choice(
        "Exclude", "Features, other columns or samples to drop, by name."
    )
    values: Values | None = _choice("The rankings hold", "What their numbers mean.")
    file_values: Names | None = _choice(
        "Each file holds", "Where files or selectors differ, such as lasso.csv=magnitudes."
    )
    runs_in: Literal["rows", "columns", "long"] | None = _choice("Runs are in", "Their layout.")
    value_column: str | None = _choice("Ranked by", "In long form, the column to rank by.")
    selector_from: Literal["table", "file", "none"] | None = _choice(
        "Selector names", "From the table, from the file names, or one selector for all."
    )
    feature_set: Literal["shared", "all"] | None = _choice(
        "Features compared", "Those that every run has, or all of them."
    )
    total_features: int | None = _choice(
        "Total number of features", "How many the partial lists were chosen from.", ge=2
    )
    unit: Unit | None = _choice("Axis unit", "The unit of the spectral axis.")
    ordinate: Ordinate | None = _choice("The values are", "Tells which class absorbs more.")
    technique: TechniqueName | None = _choice("What was measured", "It decides the treatment.")


@dataclass(frozen=True)
class Guess:
    choice: str
    value: Any
    options: Mapping[Any, str]  # empty for a number
    doubt: Note | None = None  # a question, where another reading is plausible
