"""Tables as HTML, for the dashboard and the report. The templates escape every value."""

from collections.abc import Callable

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.reading.grid import Grid
from fsviz.views.findings import findings

TEMPLATES = Environment(
    loader=PackageLoader("fsviz.views"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: object) -> Markup:
    return Markup(TEMPLATES.get_template(template).render(values))


def cells_table(grid: Grid) -> Markup:
    """The corners of a sheet, as they are in the file."""

    def ends(count: int, first: int, last: int) -> list[int | None]:
        places = list(range(count))
        return [*places] if count <= first + last else [*places[:first], None, *places[-last:]]

    rows, columns = ends(grid.shape[0], 8, 2), ends(grid.shape[1], 7, 2)
    return render("cells.html", grid=grid, rows=rows, columns=columns)


def number_table(
    table: pd.DataFrame, caption: str, form: Callable[[float], str] = "{:z.3f}".format
) -> Markup:
    return text_table(table.map(lambda value: "–" if pd.isna(value) else form(value)), caption)


def text_table(table: pd.DataFrame, caption: str) -> Markup:
    unbroken = table.map(lambda cell: cell.replace(" to ", "\u00a0to\u00a0"))  # an interval
    return render("numbers.html", table=unbroken, caption=caption)


def findings_list(analysis: Analysis, view: View, live: bool) -> Markup:
    return render("findings.html", findings=findings(analysis, view), live=live)
