"""The spectral axis: finding it in headers, and its unit."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from unicodedata import normalize

import numpy as np

from fsviz.data import Features, Floats, Ints, Mask, Unit
from fsviz.reading import words
from fsviz.reading.table import distinct

_HEADER = re.compile(
    r"(\D*?)((?<![^\s(=])-)?(\d+(?:[.,_]\d+)?(?:[eE][-+.]?\d+)?)\.?(\D*|\W*cm\D*1\W*)"
)
# 1 073, 1,073.5 and 1.073,5 can only be in thousands.
_THOUSANDS = re.compile(r"^([1-9]\d?)(?:[\s'’](?=\d{3}(?!\d))|,(?=\d{3}\.\d)|\.(?=\d{3},\d))")
# 1,073 is in thousands beside whole hundreds, such as 998. Without those, the unit decides.
AMBIGUOUS = re.compile(r"(?<![\d.,])[1-9]\d?[.,]\d{3}(?![\d.,eE])")
_UNITS: dict[Unit, str] = {
    "cm-1": r"cm\W*[-−⁻.][1¹]|/\s*cm|wave_?\s?num|raman|^wn|wellenzahl",
    "um": r"[uµμ]m(?![a-z])(?<![a-z]{3})|micro(n|met)",
    "nm": r"(?<![a-z])nm(?![a-z])|nanomet|wave_?\s?length|^wl|lambda",
    "ppm": r"ppm|chemical shift",
    "m/z": r"(?<![a-z])m\W?z(?![a-z])",
}
_AMOUNT = re.compile(r"(?<!\d)(\d{1,9}(?:[.,]\d{1,9})?)[ _-]?(?:[uµμn]m|ppm|micro\w+)\b", re.I)
_PLAIN_PREFIXES = {"", "x", "w", "a", "abs", "spc", "nir", "mir", "spectra", "band"}
_first_group = itemgetter(1)


def unit_in(text: str) -> Unit:
    return next((u for u, pattern in _UNITS.items() if re.search(pattern, text.casefold())), "none")


def positions_in(headers: list[str]) -> tuple[Floats, Unit]:
    """The position in each header of the commonest form, such as nm_938.85; NaN in the others."""
    positions, unit = _positions_in(tuple(headers))
    return positions.copy(), unit


@lru_cache(4)  # a header is looked at several times, and a folder's files share theirs
def _positions_in(headers: tuple[str, ...]) -> tuple[Floats, Unit]:
    tidied = (h if h.isascii() else normalize("NFKC", h).replace("−", "-") for h in headers)
    matches = [_HEADER.fullmatch(_THOUSANDS.sub(_first_group, header)) for header in tidied]
    forms = Counter((m[1], m[4]) for m in matches if m)
    positions = np.full(len(headers), np.nan)
    if not forms:
        return positions, "none"
    prefix, suffix = form = forms.most_common(1)[0][0]
    alike = {j: m for j, m in enumerate(matches) if m and (m[1], m[4]) == form}
    plain = [match[3] for match in alike.values() if not AMBIGUOUS.fullmatch(match[3])]
    whole = bool(plain) and all(re.fullmatch(r"[1-9]\d\d", number) for number in plain)
    marks = str.maketrans(dict.fromkeys(".,_", "" if whole else "."))
    for j, match in alike.items():
        digits = match[3].lower().replace("e.", "e+").translate(marks)  # R writes 1e+3 as 1e.3
        positions[j] = -float(digits) if match[2] else float(digits)
    positions[np.isinf(positions)] = np.nan
    unit, found = unit_in(f"{prefix} {suffix}"), positions[~np.isnan(positions)]
    if form == ("", ""):
        return positions, unit
    counter = unit_in(suffix) == "none" and is_counter(found)  # “1 ppm, 2 ppm” are places
    if counter or (unit == "none" and not _more_than_numbering(found, prefix, suffix)):
        return np.full(len(headers), np.nan), "none"
    return positions, unit


def in_unit(positions: Floats, unit: Unit, wanted: Unit) -> Floats:
    """Between nm, µm and cm⁻¹. An axis that states no unit is taken to be in the wanted one."""
    if unit == wanted or "none" in (unit, wanted):
        return positions
    if not {unit, wanted} <= {"nm", "um", "cm-1"}:
        return -np.abs(positions) - 1e9  # nowhere on the wanted axis
    with np.errstate(divide="ignore"):
        nm = {"nm": positions, "um": positions * 1000, "cm-1": 1e7 / positions}[unit]
        return {"nm": nm, "um": nm / 1000, "cm-1": 1e7 / nm}[wanted].clip(-1e9, 1e9)


def is_counter(values: Floats) -> bool:
    """1, 2, 3, as in wl1, wl2, wl3."""
    return len(values) > 2 and values.min() <= 2 and is_counting(values)


def numbered(headers: list[str]) -> Mask:
    """The headers that differ only in their number, if most do."""
    forms = [re.sub(r"\d+([.,]\d+)?", "0", header) for header in headers]
    form, count = Counter(forms).most_common(1)[0]
    return np.array([own == form and "0" in form and count > len(forms) / 2 for own in forms])


def _more_than_numbering(found: Floats, prefix: str, suffix: str) -> bool:
    """X1743.2 is a place on an axis. M1, 1053_at, RT_4.71 and ENSG00000121410 are names."""
    if len(found) < 3 or not could_be_positions(found) or is_time(f"{prefix} {suffix}"):
        return False
    if (found % 1).any():
        return is_axis_like(found) or _is_plain(prefix)
    steps = np.diff(np.sort(found))
    even = np.median(np.abs(steps - np.median(steps))) <= np.median(steps) / 10
    return bool(
        found.min() >= 100 and even and (np.median(steps) > 1 or _is_plain(prefix + suffix))
    )


def is_time(title: str) -> bool:
    return words.says(title, f"{words.RETENTION} min minutes")


def could_be_positions(values: Floats) -> bool:
    """An instrument's steps change slowly. Ids and the times of peaks come at any distance."""
    if values.max() >= 1e5:
        return False
    if is_regular(values) or overlaps(values) or (len(values) > 300 and (values % 1).any()):
        return True
    # A few wavelengths may have been picked from an even axis.
    steps = np.diff(np.unique(values))
    multiples = steps / steps.min()
    picked = steps.min() > 0.4 and (np.abs(multiples - multiples.round()) < 0.1).mean() > 0.8
    return in_spectral_range(values) and bool(picked or not (values % 1).any())


def in_spectral_range(values: Floats) -> bool:
    return bool(values.min() >= 190 and values.max() <= 15_000)


def is_regular(values: Floats) -> bool:
    steps = np.diff(np.unique(values))
    if len(steps) < 4:
        return True
    rounding = steps.min() if steps.max() < 2.5 * steps.min() else 0
    slack = np.maximum(steps[1:] / 3, rounding * 1.01)
    return bool((np.abs(np.diff(steps)) <= slack).mean() > 0.7)


def unit_in_title(title: str, positions: Floats) -> Unit:
    """“A 50 µm cell” or “a 785 nm laser” is not about the axis, unless it ends there."""
    low, high = positions.min(), positions.max()

    def unless_an_end(amount: re.Match[str]) -> str:
        near = np.isclose(float(amount[1].replace(",", ".")), (low, high), rtol=0.02).any()
        return amount[0] if near else " "

    unit = unit_in(_AMOUNT.sub(unless_an_end, title))
    fits = {"um": high < 200, "ppm": high < 350, "nm": low > 100}
    return unit if fits.get(unit, True) else "none"


def _is_plain(prefix: str) -> bool:
    return prefix.casefold().strip(" ._-") in _PLAIN_PREFIXES


def is_axis_like(values: Floats) -> bool:
    """In order, or evenly spaced when put in order, as an axis is and measurements are not."""
    if len(values) < 3 or not np.isfinite(values).all():
        return False
    steps, gaps = np.diff(values), np.diff(np.sort(values))
    if (steps > 0).all() or (steps < 0).all() or overlaps(values):
        return True
    if len(np.unique(values)) > 30 and ((steps >= 0).all() or (steps <= 0).all()):
        return bool(gaps.max() < 20 * gaps.mean())  # rounded so far that neighbours repeat
    usual = np.median(gaps)
    return bool(usual > 0 and gaps.all() and (np.abs(gaps - usual) < usual / 4).mean() > 0.8)


def overlaps(values: Floats) -> bool:
    """Whether it steps back once or a few times, where a detector begins before another ends."""
    x = values if values[-1] > values[0] else -values
    runs = np.split(x, np.flatnonzero(np.diff(x) < 0)[:4] + 1)
    if not 2 <= len(runs) <= 4 or min(map(len, runs)) < 8:
        return False
    return all(a[0] < b[0] and a[-1] < b[-1] for a, b in pairwise(runs)) and all(
        map(is_regular, runs)
    )


def rising(values: Floats) -> Ints:
    """The places of the positions from low to high, without a detector's overlap or repeats."""
    kept = np.arange(len(values))
    if overlaps(values):
        x = values if values[-1] > values[0] else -values
        kept = np.flatnonzero(x >= np.maximum.accumulate(x))
    return np.asarray(kept[np.unique(values[kept], return_index=True)[1]])


def features_at(positions: Floats, unit: Unit) -> Features:
    return Features(tuple(distinct([f"{x:.10g}" for x in positions.tolist()])), positions, unit)


def is_counting(values: Floats) -> bool:
    """Whole numbers, mostly one apart: a row number or an id as likely as an axis."""
    whole = len(values) > 1 and np.isfinite(values).all() and not (values % 1).any()
    return bool(whole and np.median(np.diff(np.sort(values))) <= 1)


def features_named(names: list[str]) -> Features:
    """Features, with an axis if every name is a position."""
    positions, unit = positions_in(names)
    if np.isnan(positions).any():
        return Features(tuple(names))
    return Features(tuple(names), positions, unit)
