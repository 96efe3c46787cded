"""The numbers in a JCAMP-DX table, plain (AFFN, PAC) or compressed (SQZ, DIF, DUP)."""

import math
import re
from array import array
from contextlib import suppress

import numpy as np

from fsviz.data import Floats
from fsviz.reading.formats.instruments.guards import Fault

Line = tuple[int, str]  # its number in the file, and its text

# A letter stands for a sign and a first digit, and tells what kind of number it begins.
DIGITS = [*"0123456789", *(f"-{digit}" for digit in range(1, 10))]
SQUEEZED = dict(zip("@ABCDEFGHIabcdefghi", DIGITS, strict=True))
DIFFERENCES = dict(zip("%JKLMNOPQRjklmnopqr", DIGITS, strict=True))
REPEATS = dict(zip("STUVWXYZs", "123456789", strict=True))
# An exponent needs its sign here, since E and e are also squeezed digits.
TOKEN = re.compile(
    r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[Ee][+-][0-9]+)?"
    r"|[@%A-Ra-r][0-9]*\.?[0-9]*|[S-Zs][0-9]{0,15}|\?)|([^\s,;])"
)


def ordinates(lines: list[Line], points: int) -> tuple[Floats, list[tuple[int, float]]]:
    """The values of an (X++(Y..Y)) table, and for each line the index and X that it begins at."""
    values = array("d")
    starts = []
    checked = False
    for number, text in lines:
        x, row, ends_in_difference = _row(text, number, points - len(values) + checked)
        if not row:
            continue
        # After a difference, the next line repeats the last value as a check.
        if checked and not math.isclose(row[0], values[-1], rel_tol=1e-12, abs_tol=1e-6):
            # Some programs close the table with a zero in place of the check.
            if row == [0] and len(values) == points:
                continue
            raise Fault("its check value differs from the line before, so one is damaged.", number)
        starts.append((len(values) - checked, x))
        values.extend(row[checked:])
        checked = ends_in_difference
    return np.array(values), starts


def plain(text: str, number: int) -> list[float]:
    """The numbers on a line of X, Y pairs."""
    try:
        return [math.nan if w == "?" else float(w) for w in re.findall(r"[^\s,;()]+", text)]
    except ValueError:
        raise Fault("pairs of numbers were expected.", number) from None


def _row(text: str, number: int, room: int) -> tuple[float, list[float], bool]:
    """A line's X, its values, and whether the last of them was given as a difference."""
    too_many = "there are more values than NPOINTS declares."
    words = text.replace(",", " ").split()
    if len(words) > 1:
        with suppress(ValueError):
            x, *row = map(float, words)
            if len(row) > room:
                raise Fault(too_many, number)
            return x, row, False

    row, step = [], None
    for match in TOKEN.finditer(text):
        token, stray = match.groups()
        if stray:
            raise Fault(f"{stray!r} is not part of a number.", number)
        lead, rest = token[0], token[1:]
        times = int(REPEATS[lead] + rest) - 1 if lead in REPEATS else 1
        if len(row) + times > room + 1:
            raise Fault(too_many, number)
        if (lead in REPEATS or lead in DIFFERENCES) and len(row) < 2:
            raise Fault("a difference or repeat has no value before it.", number)
        if lead in DIFFERENCES:
            step = float(DIFFERENCES[lead] + rest)
            row.append(row[-1] + step)
        elif lead in REPEATS:
            last = row[-1]
            row.extend(last + (step or 0) * n for n in range(1, times + 1))
        else:
            step = None
            row.append(math.nan if lead == "?" else float(SQUEEZED.get(lead, lead) + rest))
    return (row[0] if row else math.nan), row[1:], step is not None
