"""Tables as CSV and as an Excel workbook, in which text stays text."""

import csv
import io
import math
from collections.abc import Iterator, Mapping
from typing import IO, Any

import pandas as pd
import xlsxwriter
from fastnumbers import check_real

EXCEL_COLUMNS, EXCEL_ROWS = 16_384, 1_048_576


def _rows(table: pd.DataFrame) -> Iterator[list[Any]]:
    yield list(table.columns)
    step = max(1, 200_000 // max(1, table.shape[1]))
    for start in range(0, len(table), step):
        part = table[start : start + step]
        cells = part.to_numpy(object, copy=True)
        cells[part.isna().to_numpy()] = None
        yield from cells.tolist()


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


def write_workbook(
    tables: Mapping[str, pd.DataFrame], stream: IO[bytes], warning: str = ""
) -> None:
    with xlsxwriter.Workbook(stream, {"constant_memory": True, "use_zip64": True}) as book:
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            rows: Iterator[Any] = _rows(table)
            if table.shape[1] > EXCEL_COLUMNS:
                rows = zip(*rows, strict=True)
            for number, row in enumerate(rows):
                page, line = divmod(number, EXCEL_ROWS)
                if not line:
                    sheet = book.add_worksheet(f"{name} {page + 1}" if page else name)
                    sheet.freeze_panes(1, 0)
                    if warning:  # a note moves no cell
                        sheet.write_comment(0, 0, warning, {"visible": True})
                for column, cell in enumerate(row):
                    if isinstance(cell, float | int) and math.isfinite(cell):
                        sheet.write_number(line, column, +cell)
                    elif cell is not None:
                        sheet.write_string(line, column, str(cell), None if number else bold)
