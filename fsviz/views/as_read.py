"""The table as fsviz reads it: coloured by role, with a menu on each header."""

from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from fsviz.data import counted
from fsviz.reading.as_read import ROWS, AsRead
from fsviz.reading.choices import TOGETHER
from fsviz.views.markup import render

MENU = {
    "measurement": "Measurement",
    "first": "First measurement",
    "last": "Last measurement",
    "target": "Class or quantity",
    "name": "Sample's name",
    "specimen": "Specimen",
    "batch": "Batch",
    "covariate": "Covariate",
    "nothing": "Not used",
}
OF_A_STUDY = ("batch", "covariate", "nothing")  # all that can change once the file is gone
# These are found, and not chosen.
FOUND = {
    "test marker": "Marks test rows",
    "other outcome": "Another outcome",
    "alias": "The class again",
    "id": "An id",
}


class Column(NamedTuple):
    name: str
    role: str
    menu: dict[str, str]
    cells: list[str]


def as_read_table(
    shown: AsRead, roles: Mapping[str, str], samples: tuple[str, ...], from_files: bool
) -> Markup:
    """`samples` are the names in use."""
    parts = {part: role for name, role in roles.items() for part in name.split(TOGETHER)}
    columns: list[Column | None] = []
    for name, measured in zip(shown.names, shown.measured.tolist(), strict=True):
        if name in shown.cells:
            role = roles.get(name) or parts.get(name) or ("measurement" if measured else "nothing")
            role = "id" if role == "name" and not {*shown.cells[name]} & {*samples} else role
            offered = MENU if from_files else () if measured else OF_A_STUDY
            menu = {role: (MENU | FOUND)[role]} | {option: MENU[option] for option in offered}
            columns.append(Column(name, role, menu, shown.cells[name]))
        elif columns[-1:] != [None]:
            columns.append(None)
    rows = min(ROWS, shown.rows)
    caption = f"The first {rows} of {counted(shown.rows, 'row')}."
    caption += " The file has a sample a column, so it is shown turned." * shown.turned
    return render("as_read.html", columns=columns, rows=rows, caption=caption)
