"""Which rows of a table are names, taking the samples to be in rows."""

import re
from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import Floats, Ints, Mask, Unit
from fsviz.reading import axis, words
from fsviz.reading.grid import EMPTY, Grid

DEEPEST = 12
NAMED = f"{words.CLASS} {words.CLASS_HINT} {words.BOOKKEEPING} {words.FEATURE} name code"


@dataclass(frozen=True, eq=False)
class Header:
    depth: int
    names: list[str]  # of every column; empty text where there is none
    numeric: Mask  # columns whose cells below are mostly numbers
    positions: Floats | None  # on the spectral axis, and NaN for columns beside it
    unit: Unit = "none"
    corner: str = ""  # the words before the axis

    @classmethod
    def of(cls, grid: Grid, depth: int | None = None) -> "Header":
        top = grid.margins[0] if grid.margins else 0
        if depth is None:
            below = top or min(DEEPEST, grid.shape[0] // 3)
            depth = _depth(grid, _numeric_columns(grid, below), top)
        numeric = _numeric_columns(grid, depth)
        rows = [grid.row(i) for i in range(depth)]
        for i in range(1, min(top, depth)):  # a vector such as the mean spectrum names nothing
            own = grid.numbers[i, grid.is_number[i]]
            if grid.text(i, 0) and (own % 1).any() and not axis.is_axis_like(own):
                rows[i] = [""] * grid.shape[1]
        if rows:
            rows[0][0] = re.sub(r"^[#% ]+(?=[^(\s#%])", "", rows[0][0])  # but “% (w/w)” stays
        found = [(i, *axis.positions_in(row)) for i, row in enumerate(rows)]
        axes = [
            (i, p, unit) for i, p, unit in found if _is_axis_row(grid, i, p, unit, numeric, depth)
        ]
        # Features that have a retention time are peaks, whatever else is known of them.
        titles = (
            row[j]
            for i, row in enumerate(rows)
            for j in np.flatnonzero(grid.is_text[i])[:3]
            if grid.is_number[i].mean() > 0.5 and not numeric[j]
        )
        if axes and not any(map(axis.is_time, titles)):
            # Of a row of column numbers and a row of wavenumbers, the wavenumbers.
            row, positions, unit = min(axes, key=lambda a: axis.is_counting(a[1][~np.isnan(a[1])]))
            beside = np.flatnonzero(np.isnan(positions))
            names = list(rows[row])
            for j in beside:
                names[j] = next((r[j] for r in rows if r[j]), "")
            # The unit of a quantity, such as “Size (µm)”, is not that of the axis.
            titling = [j for j in beside[:20] if j == 0 or not numeric[j]]
            corner = " ".join(r[j] for r in (rows[row], *rows) for j in titling)
            units = " ".join(r[int(np.nanargmax(positions))] for r in rows)
            if unit == "none" and (unit := axis.unit_in(f"{corner} {units}")) in ("um", "ppm"):
                unit = axis.unit_in_title(f"{corner} {units}", positions[~np.isnan(positions)])
            return cls(depth, names, numeric, positions, unit, corner)
        ranked = sorted(range(depth), key=lambda i: _fitness_as_names(grid, i, rows[i], numeric))
        names = [next((rows[i][j] for i in ranked if rows[i][j]), "") for j in range(grid.shape[1])]
        return cls(depth, names, numeric, None)

    def over(self, columns: Ints) -> "Header":
        """With an axis if these columns, which the user marked, all have a place on one."""
        if self.positions is not None and not np.isnan(self.positions[columns]).any():
            return self
        found, unit = axis.positions_in([self.names[j] for j in columns])
        if not found.size or np.isnan(found).any():
            return replace(self, positions=None)
        positions = np.full(len(self.names), np.nan)
        positions[columns] = found
        return replace(self, positions=positions, unit=unit)


def _numeric_columns(grid: Grid, depth: int) -> Mask:
    numbers, text = grid.is_number[depth:], grid.is_text[depth:]
    # Where lines of flags alternate with lines of values, only the values count.
    counts = numbers.sum(axis=1, dtype=np.int32)
    lines = counts >= counts.max(initial=0) / 10
    if not lines.all():
        numbers, text = numbers[lines], text[lines]
    numeric, mixed = np.asarray(numbers.any(axis=0)), np.flatnonzero(text.any(axis=0))
    numeric[mixed] &= numbers[:, mixed].sum(axis=0) >= text[:, mixed].sum(axis=0)
    return numeric


def _depth(grid: Grid, numeric: Mask, top: int) -> int:
    depth = top
    if not numeric.any():
        return top or 1
    for i in range(top, min(top + DEEPEST, grid.shape[0] - 1)):
        text, numbers = grid.is_text[i, numeric].sum(), grid.is_number[i, numeric].sum()
        if text > numbers:
            varied = len(set(grid.row(i)[:200])) > min(200, grid.shape[1]) / 2
            if i == depth or (varied and i <= depth + 2):
                depth = i + 1
        elif i == depth and _is_numeric_header(grid, i, numeric):
            depth = i + 1
    return depth


def _is_numeric_header(grid: Grid, i: int, numeric: Mask) -> bool:
    """A row of numbers that names the columns, and is no sample."""
    values = grid.numbers[i, numeric]
    values = values[~np.isnan(values)]
    beside = [grid.text(i, j) for j in np.flatnonzero(~grid.is_number[i])[:20]]
    if any(
        axis.unit_in(text) != "none" and not any(map(str.isdigit, text[:-2])) for text in beside
    ):
        return True
    if any(words.says_only(text, words.FEATURE_NOTE + " index time") for text in beside):
        return True
    below = grid.numbers[i + 1 : i + 6][:, numeric & grid.is_number[i]]
    if i == 0:
        blank_corner = grid.kinds[0, 0] == EMPTY and (grid.kinds[1:, 0] != EMPTY).all()
        text_over_numbers = (grid.is_text[0] & numeric).any() and not grid.is_text[
            1:, numeric
        ].any()
        titled = any(
            words.says_only(text := grid.text(0, j), NAMED)
            and grid.column(j).count(text) < 1 + grid.shape[0] / 10
            for j in np.flatnonzero(grid.is_text[0])[:20]
        )
        # A sample with one empty or spoilt cell is still like those below it.
        sample = (values % 1).any() and np.isclose(below, values, rtol=0.3).mean() > 0.7
        names = len(set(values)) == len(values) and (axis.is_axis_like(values) or not sample)
        if titled or (names and (blank_corner or text_over_numbers)):
            return True
    # Spectra that merely rise are like the rows below them; an axis is not.
    unlike = not any(axis.is_axis_like(row) and np.allclose(row, values, rtol=0.5) for row in below)
    apart = (
        not np.nanmin(below, initial=np.inf) / 2
        <= np.median(values)
        <= np.nanmax(below, initial=-np.inf) * 2
        if len(values)
        else False
    )
    return axis.is_axis_like(values) and unlike and (len(values) > 10 or bool(apart))


def _is_axis_row(
    grid: Grid, i: int, positions: Floats, unit: Unit, numeric: Mask, depth: int
) -> bool:
    found = positions[~np.isnan(positions)]
    if len(found) < max(2, numeric.sum() / 2) and not (
        len(found) >= 20 and axis.is_axis_like(found)
    ):
        return False
    if depth > 2 and axis.is_counter(found):  # the numbers of peaks, among what else is known
        return False
    if unit != "none" or axis.unit_in(grid.text(i, 0)) != "none":
        return True
    if len(np.unique(found)) < len(found) / 10 + 1 or not axis.could_be_positions(found):
        return False
    # Beside real names, uneven numbers are a property such as retention time.
    named = any(
        grid.is_text[r, numeric].mean() > 0.5 and len(set(grid.row(r))) > len(found) / 2
        for r in range(depth)
        if r != i
    )
    gaps = np.diff(np.sort(found))
    even = (np.abs(gaps - np.median(gaps)) <= np.median(gaps) / 4).mean() > 0.8
    if named:
        even |= axis.is_regular(found) and axis.in_spectral_range(found)
        return bool(
            even and np.median(gaps) > 0 and (not axis.is_counting(found) or found.min() > 2)
        )
    return axis.is_axis_like(found) or bool((found % 1).any())


def _fitness_as_names(grid: Grid, i: int, row: list[str], numeric: Mask) -> tuple[bool, float, int]:
    """Lower is better: text, then distinct, then short."""
    numbers = numeric.any() and grid.is_number[i, numeric].mean() > 0.5
    numbers |= np.median(list(map(len, row))) > 40  # such as each peak's whole spectrum
    return bool(numbers), -round(len(set(row)) / len(row), 2), sum(map(len, row))
