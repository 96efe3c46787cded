"""What a user can say about their files, and what was guessed instead."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from fsviz.checked import Checked, Names
from fsviz.data import InputError, Ordinate, TechniqueName, Unit
from fsviz.notes import Note
from fsviz.target import Task

Values = Literal["ranks", "scores", "magnitudes", "p-values", "selected", "lists"]
NONE = "none"
KINDS = {"spectra": "Spectra or other measurements", "rankings": "Rankings"}

TEXT_OPTIONS = {False: "Refuse it", True: "Count it as missing"}
TOGETHER = " + "  # between columns that name a specimen together

ROLES = ("measurement", "target", "name", "specimen", "batch", "covariate", "nothing")


def _choice(title: str, description: str, **bounds: Any) -> Any:
    return Field(None, title=title, description=description, **bounds)


def _together(names: Any) -> Any:
    return TOGETHER.join(map(str, names)) if isinstance(names, list | tuple) else names


def _role_pairs(given: Any) -> Any:
    """A mapping, or texts such as “Age=covariate”. A column's name may hold commas."""
    if isinstance(given, Mapping):
        given = [f"{name}={role}" for name, role in given.items()]
    elif isinstance(given, str):
        given = re.findall(r"(.+?=\w+)(?:,\s*|$)", given) or [given]
    for pair in given or ():
        if str(pair).rpartition("=")[2] not in ROLES:
            raise InputError(f"Write “{pair}” as COLUMN=ROLE, with one of {', '.join(ROLES)}.")
    return given


def roles_in(pairs: Iterable[str] | None) -> dict[str, str]:
    return dict(pair.rpartition("=")[::2] for pair in pairs or ())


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
    features: str | None = _choice(
        "First and last measurement", "By their headers or their numbers, such as M1:M149."
    )
    roles: Annotated[tuple[str, ...] | None, BeforeValidator(_role_pairs)] = _choice(
        "Roles", f"COLUMN=ROLE, with one of {', '.join(ROLES)}."
    )
    text_as_missing: bool | None = _choice("Text among the numbers", "Count it as missing.")
    keep_excluded: bool | None = _choice("What a MATLAB DataSet excludes", "Keep it.")
    keep_mixed: bool | None = _choice("Mixed kinds of values", "Keep them as they are.")
    keep_outside: bool | None = _choice("Numbers outside the measured block", "Use them too.")
    join_by_order: bool | None = _choice("Labels without ids", "Take them in the samples' order.")
    target: str | None = _choice(
        "Class or quantity",
        "The column or row that holds it; or several quantities, as in Oil,Protein.",
    )
    properties: Names | None = _choice("Also predict", "Further quantities, each with a study.")
    task: Task | None = _choice("Treat it as", "Classes, or a quantity.")
    leave_out: Names | None = _choice("Classes left out", "QC and blanks by default, or “none”.")
    groups: Annotated[str | None, BeforeValidator(_together)] = _choice(
        "Specimens", "What names each specimen: “pig”, “farm + pig”, “every 3 rows” or “none”."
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

    @model_validator(mode="before")
    @classmethod
    def _from_roles(cls, values: Any) -> Any:
        """The target and the specimen have choices of their own, which win."""
        roles = roles_in(_role_pairs(values.get("roles")))
        for choice, role in (("target", "target"), ("groups", "specimen")):
            named = [name for name in roles if roles[name] == role]
            if named and values.get(choice) is None:
                values = {**values, choice: TOGETHER.join(named)}
        return values

    def with_role(self, *roles: str) -> list[str]:
        """The columns that were given one of these."""
        return [name for name, role in roles_in(self.roles).items() if role in roles]


@dataclass(frozen=True)
class Guess:
    choice: str
    value: Any
    options: Mapping[Any, str]  # empty for a number
    doubt: Note | None = None  # a question, where another reading is plausible
