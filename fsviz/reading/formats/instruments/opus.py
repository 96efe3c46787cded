"""Bruker OPUS: a directory of blocks, where each block of values has one that describes it."""

import re
from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, Ordinate, Unit
from fsviz.notes import Note, note
from fsviz.reading.formats.instruments.guards import Budget, Fault, fields, numbers, part
from fsviz.reading.formats.instruments.spectrum import Spectrum

SIGNATURE = re.compile(rb"\n\n\xfe\xfe")
MOST_BLOCKS = 2000  # real files have a few dozen
TYPE_BITS, DESCRIPTION = (1 << 22) - 1, 1 << 4
REFERENCE = 2
SERIES, COMPACT, REPORT = 2, 4, 5

UNITS: dict[str, Unit] = {"WN": "cm-1", "MI": "um", "NM": "nm"}
# The kinds of spectrum, the most wanted first.
KINDS: dict[int, tuple[str, Ordinate]] = {
    4: ("absorbance", "absorbance"),
    16: ("ATR", "absorbance"),
    15: ("log reflectance", "absorbance"),
    6: ("Kubelka-Munk", "unknown"),
    5: ("transmittance", "transmittance"),
    12: ("reflectance", "reflectance"),
    10: ("Raman", "intensity"),
    11: ("emission", "intensity"),
    17: ("photoacoustic", "intensity"),
    19: ("calculated absorbance", "absorbance"),
    18: ("calculated transmittance", "transmittance"),
    14: ("power", "intensity"),
    1: ("single-channel", "intensity"),
}


@dataclass(frozen=True, eq=False)
class OpusBlock:
    code: int
    start: int
    body: memoryview

    @property
    def kind(self) -> int:
        return self.code >> 10 & 31

    @property
    def layout(self) -> int:
        return self.code >> 19 & 7

    @property
    def is_reference(self) -> bool:
        return self.code >> 2 & 3 == REFERENCE

    @property
    def derivative(self) -> int:
        return self.code >> 17 & 3

    @property
    def is_spectrum(self) -> bool:
        return not self.code >> 4 & 63 and self.kind in KINDS and self.layout != REPORT

    def preference(self) -> tuple[int, ...]:
        """Lowest for the block to read. OPUS appends, so the last of a kind is the final one."""
        channel = self.code >> 15 & 3
        return (
            self.is_reference,
            self.derivative,
            list(KINDS).index(self.kind),
            channel,
            self.layout != SERIES,
            self.layout == COMPACT,
            -self.start,
        )


@dataclass(frozen=True)
class Description:
    block: OpusBlock
    figures: dict[str, float]
    unit: Unit

    @property
    def points(self) -> int:
        return int(self.figures["NPT"])


def read(content: bytes, budget: Budget) -> list[Spectrum]:
    blocks = _directory(content)
    candidates = [block for block in blocks if block.is_spectrum]
    if not candidates:
        raise Fault("it holds no spectrum. If it has an interferogram, transform that in OPUS.")
    block = min(candidates, key=OpusBlock.preference)
    description = _description(block, blocks, budget)
    if block.layout == SERIES:
        rows, notes = _series(block, description, budget)
    else:
        budget.claim(description.points)
        rows, notes = [_single(block, description)], ()
    x = np.linspace(description.figures["FXV"], description.figures["LXV"], description.points)

    title, ordinate = KINDS[block.kind]
    if block.is_reference:
        title += " reference"
    if block.derivative:
        title += " derivative"
    alike = sum(other.code & TYPE_BITS == block.code & TYPE_BITS for other in candidates)
    notes = (note("opus_block", kind=title, count=alike), *notes)
    return [Spectrum(x, y, description.unit, ordinate, "", notes, "Raman" in title) for y in rows]


def _directory(content: bytes) -> list[OpusBlock]:
    directory, room = fields("<ii", content, 12)
    blocks: list[OpusBlock] = []
    for index in range(room):
        code, words, start = fields("<Iii", content, directory + 12 * index)
        if start <= 0:
            break
        if index == MOST_BLOCKS:
            raise Fault("its list of contents is damaged.")
        blocks.append(OpusBlock(code, start, part(content, start, 4 * words)))
    return blocks


def _description(block: OpusBlock, blocks: list[OpusBlock], budget: Budget) -> Description:
    wanted = block.code & TYPE_BITS | DESCRIPTION
    found = [_parameters(other) for other in blocks if other.code & TYPE_BITS == wanted]
    if block.layout != SERIES:
        found = [d for d in found if 0 < 4 * d.points <= len(block.body)]
    if not found:
        raise Fault("its spectrum has no axis that fits, so it is damaged.")
    if len(found) == 1:
        return found[0]

    def fit(description: Description) -> tuple[bool, bool, int]:
        """Versions of one spectrum are told apart by the extremes that each description records."""
        same = False
        if block.layout != SERIES and description.points <= budget.most_points:
            y = _single(block, description)
            recorded = [description.figures.get(key, np.nan) for key in ("MNY", "MXY")]
            same = np.allclose([y.min(), y.max()], recorded, rtol=1e-6, atol=0)
        return same, description.block.code == block.code | DESCRIPTION, description.block.start

    return max(found, key=fit)


def _parameters(block: OpusBlock) -> Description:
    figures: dict[str, float] = {}
    unit: Unit = "none"
    place = 0
    while (
        place < len(block.body) and (key := str(block.body[place : place + 3], "latin-1")) != "END"
    ):
        form, words = fields("<4xHH", block.body, place)
        value = part(block.body, place + 8, 2 * words)
        if form in (0, 1):
            (figures[key],) = fields("<d" if form else "<i", value)
        elif key == "DXU":
            unit = UNITS.get(str(value, "latin-1").partition("\0")[0], "none")
        place += 8 + 2 * words
    if not np.isfinite([figures.get(key, np.nan) for key in ("NPT", "FXV", "LXV")]).all():
        raise Fault("the description of its axis is damaged.")
    return Description(block, figures, unit)


def _values(stored: memoryview, start: int, description: Description) -> Floats:
    dtype = "<i4" if description.figures.get("DPF") == 2 else "<f4"
    return numbers(dtype, stored, start, description.points) * description.figures.get("CSF", 1.0)


def _single(block: OpusBlock, description: Description) -> Floats:
    """A compact block has other matter before its values; a plain one may be padded after them."""
    start = len(block.body) - 4 * description.points if block.layout == COMPACT else 0
    return _values(block.body, start, description)


def _series(
    block: OpusBlock, description: Description, budget: Budget
) -> tuple[list[Floats], tuple[Note, ...]]:
    count, first, size, gap = fields("<4xIIII", block.body)
    # OPUS counts the spectra that it measured, and may have stored fewer.
    starts = range(first, len(block.body), max(size + gap, 1))[:count]
    budget.claim(description.points, len(starts))
    rows = [_values(part(block.body, start, size), 0, description) for start in starts]
    if len(rows) < count:
        return rows, (note("series_cut_short", stored=len(rows), planned=count),)
    return rows, ()
