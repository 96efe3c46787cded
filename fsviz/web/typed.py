"""Numbers as people type them."""

import math
import re
from typing import Any

from fsviz.data import InputError


class Empty(InputError):
    """A box has not been filled in yet, which is no fault until the study is to run."""


def typed_number(typed: Any, box: str) -> float:
    """With a decimal point or a decimal comma. Whole numbers come as int."""
    text = "".join(str("" if typed is None else typed).split()).replace("−", "-")
    if not text:
        raise Empty(f"“{box}” is empty.")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"“{box}”: write {text} as {text.replace(',', '')} or {text.replace(',', '.')}."
        )
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"“{box}” should be a number, and “{text}” is not.")
    return int(number) if number.is_integer() else number
