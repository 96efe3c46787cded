"""Columns of labels: tidying them, telling what they could be, and finding them in names."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any
from unicodedata import normalize

import numpy as np
from fastnumbers import try_array

from fsviz.data import FEWEST_SPECIMENS, Array, Floats
from fsviz.reading.grid import NO_LABEL
from fsviz.reading.numbers import Notation
from fsviz.reading.written import written_amounts

_BREAKS = re.compile(r"[_\-\s#/]+|\.(?!\d)")
_MISSING = ("nan", "<NA>", "NaT")

DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3})[-/. ]\d\d(\d\d)?"
    r"|(19|20)\d\d[01]\d[0-3]\d)(?!\d)"
)


@lru_cache(1 << 16)
def key(label: str) -> str:
    """What two spellings of one label or id have in common."""
    label = " ".join(normalize("NFKC", label).casefold().replace("\u200b", "").split())
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", label)


def tidied(labels: Array) -> tuple[Array, list[tuple[str, str]]]:
    """Each label in its commonest spelling, empty where missing; and the spellings merged."""
    texts = [str(label).strip() for label in labels.tolist()]
    spellings = Counter(texts)
    usual: dict[str, str] = dict.fromkeys(NO_LABEL, "")
    for spelling, _ in spellings.most_common():
        usual.setdefault(key(spelling), spelling)
    merged = [(s, usual[key(s)]) for s in spellings if usual[key(s)] not in (s, "")]
    return np.array([usual[key(text)] for text in texts], str), merged


def as_text(cells: Any) -> Array:
    """An array or a Series as a file would spell it: 1 and not 1.0, and nothing where missing."""
    cells = np.asarray(cells)
    spelt = ["" if cell is None else str(cell).strip() for cell in cells.tolist()]
    if cells.dtype.kind == "f":
        spelt = [cell.removesuffix(".0") for cell in spelt]
    return np.array([cell if cell not in _MISSING else "" for cell in spelt], str)


def as_numbers(labels: Array) -> Floats | None:
    """The labels as numbers, NaN where empty; None unless nearly all of them are numbers."""
    levels, places = np.unique(labels, return_inverse=True)
    if sum(level[:1].isalpha() for level in levels.tolist()) > 20:
        return None
    numbers = np.asarray(try_array(levels.tolist(), on_fail=Notation(",").parse_odd))
    odd = np.isnan(numbers) & (levels != "")
    if odd.any():
        numbers[odd] = written_amounts(levels[odd].tolist())
    numbers = np.where(np.isinf(numbers), np.nan, numbers)[places]
    present = (labels != "").sum()
    return numbers if present and (~np.isnan(numbers)).sum() > 0.8 * present else None


def is_amount(labels: Array) -> bool:
    """Measured or counted. Numbers that name groups count up, or fill their range evenly."""
    numbers = as_numbers(labels)
    if numbers is None:
        return False
    numbers = numbers[~np.isnan(numbers)]
    with_unit = sum(cell[-1:].isalpha() for cell in labels.tolist()) > len(numbers) / 2
    if with_unit or (numbers % 1).any():
        return True
    steps, counts = np.diff(numbers), np.unique(numbers, return_counts=True)[1]
    count_up = (steps < 0).sum() <= 0.15 * (steps != 0).sum()  # and begin again in each class
    dense = len(counts) >= 0.9 * (np.ptp(numbers) + 1)
    flat = counts.max() <= 2 * counts.min() or np.bincount(counts).max() >= 0.9 * len(counts)
    return not (count_up or (dense and flat))


def holds_dates(labels: Array) -> bool:
    dated = sum(bool(DATE.match(cell)) for cell in labels.tolist())
    return bool(dated > 0.9 * (labels != "").sum())


def is_class_like(labels: Array) -> bool:
    if len(set(labels.tolist())) > 200:
        return False
    labels = tidied(labels)[0]
    counts = np.unique(labels[labels != ""], return_counts=True)[1]
    if not 2 <= len(counts) <= min(30, counts.sum() / 2) or (counts > 1).sum() < 2:
        return False
    numbers = as_numbers(labels)
    return numbers is None or len(counts) == 2 or not (np.nan_to_num(numbers) % 1).any()


def is_specimen_like(labels: Array) -> bool:
    """Many small groups, where classes are few and large."""
    counts = np.unique(labels[labels != ""], return_counts=True)[1]
    return len(counts) >= FEWEST_SPECIMENS and bool(np.median(counts) <= len(counts))


def same_partition(a: Array, b: Array) -> bool:
    return len(set(zip(a, b, strict=True))) == len(set(a)) == len(set(b))


def parts_of(name: str) -> list[str]:
    return [part for part in _BREAKS.split(name.strip()) if part]


def name_parts(names: Array, source: str = "name") -> dict[str, Array]:
    """The pieces of names such as Pork_FarmA_3, any of which could be a class."""
    split = [parts_of(name) for name in names.tolist()]
    most = min(5, max(map(len, split), default=0))
    parts = {
        f"{source}, part {i + 1}": np.array(
            [pieces[i] if i < len(pieces) else "" for pieces in split]
        )
        for i in range(most if most > 1 else 0)
    }
    parts[f"{source}, letters"] = np.array(
        [re.split(r"[\W_]*\d", str(name))[0] for name in names], str
    )
    return {label: part for label, part in parts.items() if 1 < len(set(part)) < len(part)}


def coded(truth: Array, classes: tuple[str, ...]) -> Floats:
    """Texts as a model's labels; NaN where there is none that it knows."""
    if not classes:
        amounts = as_numbers(truth)
        return np.full(len(truth), np.nan) if amounts is None else amounts
    code = {key(name): i for i, name in enumerate(classes)}
    return np.array([code.get(key(label), np.nan) for label in truth.tolist()], float)
