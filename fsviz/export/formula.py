"""A linear model to take away: its coefficients, and a sheet that predicts from pasted readings."""

from collections.abc import Sequence
from typing import IO, Any

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_col_to_name

from fsviz.data import Floats, InputError
from fsviz.prediction.formula import Formula, formula_of
from fsviz.prediction.predictor import Predictor

AUTHOR = "fsviz"
INTERCEPT = "(intercept)"
ROWS, MOST_READINGS = 200, 16_000
ABOUT = ("instead", "description", "error", "warning", "to_measure")
HOW = (
    "On the sheet Predict, paste each sample's readings in a row, under their headers. Give them "
    "as measured: any preprocessing is in the coefficients. The first row is an example, the mean "
    "of the training samples. Unlike fsviz, the sheet does not notice an odd sample."
)


def formula_table(formulas: Sequence[Formula]) -> pd.DataFrame:
    """A row for each reading, and last the intercept. Each output has a column."""
    columns = {}
    for formula in formulas:
        names = [*formula.features.names, INTERCEPT]
        both = np.column_stack([formula.coefficients, formula.intercepts])
        for output, values in zip(formula.outputs, both, strict=True):
            columns[f"coefficient_{output}"] = pd.Series(values, names)
    table = pd.DataFrame(columns).reindex([*_readings(formulas), INTERCEPT]).fillna(0)
    if len(columns) == 1:
        table.columns = pd.Index(["coefficient"])
    table = table.rename_axis("feature").reset_index()
    table.attrs["gives"] = {formula.target: _gives(formula) for formula in formulas}
    return table


def _readings(formulas: Sequence[Formula]) -> dict[str, float]:
    """Their names in the order of the axis, each with its usual value."""
    usual, places = dict[str, float](), dict[str, float]()
    for formula in formulas:
        features = formula.features
        usual |= dict(zip(features.names, formula.usual.tolist(), strict=True))
        if features.axis is not None:
            places |= dict(zip(features.names, features.axis.tolist(), strict=True))
    axis = formulas[0].features.axis
    sign = -1 if axis is not None and axis[0] > axis[-1] else 1
    return {name: usual[name] for name in sorted(usual, key=lambda n: sign * places.get(n, 0))}


def _gives(formula: Formula) -> str:
    if formula.classes:
        return "a score for each class, of which the highest wins"
    power = formula.power
    if not (power and power.name):
        return formula.target
    if power.exponent:
        return f"the square root of {formula.target}"
    return f"the natural logarithm of ({formula.target} + {power.offset!r})"


def write_formula(predictors: Sequence[Predictor], stream: IO[bytes]) -> None:
    formulas = list(map(formula_of, predictors))
    readings = _readings(formulas)
    if len(readings) > MOST_READINGS:
        raise InputError(f"This model takes {len(readings):,} readings, more than a sheet holds.")
    try:
        with xlsxwriter.Workbook(
            stream, {"strings_to_formulas": False, "strings_to_urls": False}
        ) as book:
            book.set_properties({"author": AUTHOR})
            bold = book.add_format({"bold": True})
            _live_sheet(book.add_worksheet("Predict"), formulas, readings, bold)
            _coefficients(book.add_worksheet("Coefficients"), formula_table(formulas), bold)
            _about(book, predictors, formulas)
    except FileCreateError as error:
        raise error.args[0] from None  # the system's own


def _coefficients(sheet: Any, table: pd.DataFrame, bold: Any) -> None:
    sheet.write_row(0, 0, list(table.columns), bold)
    sheet.set_column(0, table.shape[1], 22)
    for row, cells in enumerate(table.itertuples(index=False), 1):
        sheet.write_string(row, 0, cells[0])
        sheet.write_row(row, 1, cells[1:])


def _live_sheet(sheet: Any, formulas: list[Formula], readings: dict[str, float], bold: Any) -> None:
    classes, count = formulas[0].classes, len(readings)
    titles = [f"Score of {name}" for name in classes] or [formula.target for formula in formulas]
    titles = ["Sample", *titles, *[formulas[0].target] * bool(classes)]
    for column, title in enumerate([*titles, *readings]):
        sheet.write_string(0, column, title, bold)
    sheet.set_column(0, len(titles) - 1, 16)
    sheet.freeze_panes(1, len(titles))
    sheet.write_string(1, 0, "Example")
    sheet.write_row(1, len(titles), list(readings.values()))
    first, last = xl_col_to_name(len(titles)), xl_col_to_name(len(titles) + count - 1)
    outputs = [(formula, value) for formula in formulas for value in _example(formula).tolist()]
    for row in range(2, ROWS + 2):
        cells = f"{first}{row}:{last}{row}"
        for column, (formula, example) in enumerate(outputs, 1):
            own = xl_col_to_name(column)
            weights = f"Coefficients!${own}$2:${own}${count + 1}"
            total = f"SUMPRODUCT(MMULT({cells},{weights}))+Coefficients!${own}${count + 2}"
            text = f'=IF(COUNT({cells})={count},{_as_amount(total, formula)},"")'
            sheet.write_formula(row - 1, column, text, None, example if row == 2 else "")
        if classes:
            end = xl_col_to_name(len(classes))
            scores = f"B{row}:{end}{row}"
            best = f"INDEX($B$1:${end}$1,MATCH(MAX({scores}),{scores},0))"
            text = f'=IF(COUNT({scores})>0,MID({best},{len("Score of ") + 1},999),"")'
            example = classes[_example(formulas[0]).argmax()] if row == 2 else ""
            sheet.write_formula(row - 1, len(classes) + 1, text, None, example)


def _example(formula: Formula) -> Floats:
    total = formula.coefficients @ formula.usual + formula.intercepts
    return formula.power.amounts(total) if formula.power else total


def _as_amount(total: str, formula: Formula) -> str:
    """The model's own limits and way back, in a spreadsheet's words."""
    if formula.bounds is not None:
        low, high = formula.bounds.tolist()
        total = f"MIN(MAX({total},{low!r}),{high!r})"
    if not (power := formula.power):
        return total
    if not power.exponent:
        total = f"EXP(MIN({total},700))-{power.offset!r}"
    total = f"MAX({total},0)" + "^2" * (power.exponent == 0.5)
    return total if power.ceiling is None else f"MIN({total},{power.ceiling!r})"


def _about(book: Any, predictors: Sequence[Predictor], formulas: list[Formula]) -> None:
    sheet = book.add_worksheet("About")
    sheet.set_column(0, 0, 22, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 110, book.add_format({"text_wrap": True, "valign": "top"}))
    rows = [("How to use it", HOW)]
    for predictor, formula in zip(predictors, formulas, strict=True):
        said = [*filter(None, map(predictor.about.get, ABOUT))]
        said.append(f"Readings times coefficients, plus the intercept, give {_gives(formula)}.")
        rows.append((predictor.target, " ".join(said)))
    for row, cells in enumerate(rows):
        for column, text in enumerate(cells):
            sheet.write_string(row, column, text)
