"""Amounts as people write them beside their samples: “7 years”, “6y 11m” and “<0.5”."""

import re

import numpy as np

from fsviz.data import Floats

_NUMBER, _UNIT = r"\d+(?:[.,]\d+)?", r"°?[^\W\d_]+(?:/[^\W\d_]+)?\.?"
_AMOUNT = re.compile(rf"([<>≤≥]=?)?\s*(-?{_NUMBER})\s*({_UNIT})?(?:,?\s+({_NUMBER})\s*({_UNIT}))?")
_MASSES = {"mg": 1e-3, "g": 1, "kg": 1e3}
_YEARS = {"y": 1, "j": 1, "a": 1, "m": 1 / 12, "w": 1 / 52, "d": 1 / 365}  # by the first letter


def is_below_limit(cell: str) -> bool:
    return cell.startswith(("<", "≤"))


def written_amounts(cells: list[str]) -> Floats:
    """NaN for any other text. What lies below a limit counts as half of it."""
    found = [_AMOUNT.fullmatch(cell) for cell in cells]
    scales = _scales({unit for m in found if m for unit in (m[3], m[5]) if unit})
    amounts = np.full(len(cells), np.nan)
    for place, match in enumerate(found):
        if match and (match[3] is None or scales):
            parts = ((match[2], match[3]), (match[4] or "0", match[5]))
            amount = sum(float(n.replace(",", ".")) * scales.get(unit, 1) for n, unit in parts)
            amounts[place] = amount / 2 if is_below_limit(cells[place]) else amount
    return amounts


def _scales(units: set[str]) -> dict[str, float]:
    """Empty unless they are one unit, or convert into each other: 1a and 1b are names."""
    plain = {unit: unit.casefold().rstrip(".") for unit in units}
    shortest = min(plain.values(), key=len, default="")
    if set(plain.values()) <= _MASSES.keys() and len(set(plain.values())) > 1:
        return {unit: _MASSES[plain[unit]] for unit in units}
    if all(unit.startswith(shortest) and len(unit) <= len(shortest) + 2 for unit in plain.values()):
        return dict.fromkeys(units, 1)  # “year” and “years”
    times = {unit: _YEARS.get(plain[unit][0], 0) for unit in units}
    ages = any(
        unit[0] == "y" or (len(unit) > 2 and _YEARS.get(unit[0]) == 1) for unit in plain.values()
    )
    return times if ages and all(times.values()) else {}
