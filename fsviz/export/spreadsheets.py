"""Tables as CSV and as an Excel workbook, in which text stays text."""

import codecs
import csv
import io
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, Any

import pandas as pd
import xlsxwriter
from fastnumbers import check_real
from xlsxwriter.exceptions import FileCreateError


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    yield list(table.columns)
    step = max(1, 200_000 // max(1, table.shape[1]))
    for start in range(0, len(table), step):
        part = table[start : start + step]
        cells = part.to_numpy(object, copy=True)
        cells[part.isna().to_numpy()] = None
        yield from cells.tolist()


def for_excel(content: bytes) -> bytes:
    """Without the mark, Excel takes µ and ⁻¹ for other letters. Plain text needs none."""
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _inert(cell: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, unless a quote comes first."""
    if (
        isinstance(cell, str)
        and cell.lstrip().startswith(("=", "+", "-", "@"))
        and not check_real(cell)
    ):
        return f"'{cell}"
    return cell


def write_csv(table: pd.DataFrame, stream: IO[bytes]) -> None:
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    csv.writer(text).writerows(map(_inert, row) for row in _rows(table))
    text.detach()


@dataclass(frozen=True)
class Sheet:
    name: str
    table: pd.DataFrame
    about: str  # a line for the summary
    formats: Mapping[str, str] = field(default_factory=dict)  # Excel's, by column


def write_workbook(
    summary: list[tuple[str, str]], sheets: list[Sheet], stream: IO[bytes], warning: str
) -> None:
    """`summary` has a heading and a text for each row of the first sheet."""
    try:
        _fill_workbook(summary, sheets, stream, warning)
    except FileCreateError as error:
        raise error.args[0] from None  # the system's own


def _fill_workbook(
    summary: list[tuple[str, str]], sheets: list[Sheet], stream: IO[bytes], warning: str
) -> None:
    with xlsxwriter.Workbook(stream, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        first = book.add_worksheet("Summary")
        first.set_column(0, 0, 26, bold)
        first.set_column(1, 1, 110, book.add_format({"text_wrap": True, "valign": "top"}))
        for line, cells in enumerate([*summary, *((f"Sheet {s.name}", s.about) for s in sheets)]):
            for column, text in enumerate(cells):
                first.write_string(line, column, text)
        for content in sheets:
            sheet = book.add_worksheet(content.name)
            sheet.freeze_panes(1, 0)
            if warning:  # a note moves no cell
                sheet.write_comment(0, 0, warning, {"visible": True})
            for column, cells in enumerate(zip(*islice(_rows(content.table), 100), strict=True)):
                form = content.formats.get(cells[0])
                look = form and book.add_format({"num_format": form})
                sheet.set_column(column, column, _width(cells), look)
            for line, row in enumerate(_rows(content.table)):
                for column, cell in enumerate(row):
                    if isinstance(cell, bool):
                        sheet.write_boolean(line, column, cell)
                    elif isinstance(cell, float | int) and math.isfinite(cell):
                        sheet.write_number(line, column, cell)
                    elif cell is not None:
                        sheet.write_string(line, column, str(cell), None if line else bold)


def _width(cells: tuple[Any, ...]) -> int:
    return min(60, 3 + max(9, *(len(cell) for cell in cells if isinstance(cell, str)), 0))
