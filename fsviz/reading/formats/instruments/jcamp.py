"""JCAMP-DX: blocks of labelled records (McDonald and Wilks, Appl. Spectrosc. 42, 151, 1988)."""

import io
import math
import re
from array import array
from dataclasses import dataclass, field, replace

import numpy as np

from fsviz.data import Floats, Ordinate, Unit
from fsviz.notes import Note, note
from fsviz.reading.formats.instruments.guards import CUT_SHORT, Budget, Fault
from fsviz.reading.formats.instruments.jcamp_numbers import Line, ordinates, plain
from fsviz.reading.formats.instruments.spectrum import Spectrum

# A table may have "##Title" among its comments, so one of the format's own labels must be there
# too. Comments and blank lines may come first.
SIGNATURE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|\$\$[^\r\n]*+)*+"
    rb"(?=##)(?s:.*?)## *(?:JCAMP|XY ?DATA|XY ?POINTS|NPOINTS|XUNITS|DATA ?TYPE)[^=\r\n]{0,9}=",
    re.IGNORECASE,
)
TABLES = ("XYDATA", "XYPOINTS")
UNITS: dict[str, Unit] = {
    r"1/CM|CM\^?-1|WAVENUMBER|RAMAN": "cm-1", r"NANOMET|\bNM\b": "nm",
    r"MICROMET|MICRON|\bUM\b": "um", "PPM": "ppm", "M/Z": "m/z",
}  # fmt: skip
ORDINATES: dict[str, Ordinate] = {
    r"ABSORBANCE|^A(BS)?$|LOG ?\(?1/R": "absorbance", r"TRANSMI|^% ?T$": "transmittance",
    r"REFLECT|^% ?R$": "reflectance", "INTENSITY|COUNTS|ABUNDANCE": "intensity",
}  # fmt: skip


@dataclass
class JcampBlock:
    records: dict[str, Line] = field(default_factory=dict)
    table: Line | None = None  # the record that names the table's form
    rows: list[Line] = field(default_factory=list)

    def text(self, label: str) -> str:
        return self.records.get(label, (0, ""))[1]

    def number(self, label: str, default: float | None = None) -> float:
        if not (words := self.text(label).split()):
            if default is None:
                raise Fault(f"the table has no ##{label}.", self.table[0] if self.table else None)
            return default
        try:
            value = float(words[0].replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise Fault(f"##{label} is not a number.", self.records[label][0])
        return value


def read(content: bytes, budget: Budget) -> list[Spectrum]:
    blocks = _blocks(content.decode("utf-8-sig", errors="replace"))
    tables = [block for block in blocks if block.table]
    if not tables:
        if any("NTUPLES" in block.records for block in blocks):
            raise Fault("it is in the NTUPLES form. Export each spectrum as plain XYDATA or text.")
        if any("PEAKTABLE" in block.records for block in blocks):
            raise Fault("it holds a list of peaks, not a whole spectrum.")
        raise Fault("it holds no spectrum (no ##XYDATA or ##XYPOINTS).")
    spectra = [_spectrum(block, budget) for block in tables]
    if others := sum(not b.table and bool({"NTUPLES", "PEAKTABLE"} & {*b.records}) for b in blocks):
        left_out = note("jcamp_blocks_left_out", count=others)
        spectra = [replace(spectrum, notes=(*spectrum.notes, left_out)) for spectrum in spectra]
    if len(spectra) == 1:
        return spectra
    labels = [block.text("TITLE") for block in tables]
    if not all(labels) or len(set(labels)) < len(labels):
        labels = [f"{title} {n}".strip() for n, title in enumerate(labels, 1)]
    return [replace(s, label=label) for s, label in zip(spectra, labels, strict=True)]


def _blocks(text: str) -> list[JcampBlock]:
    """Every block, in the file's order. Those of a LINK file stand inside an outer one."""
    blocks: list[JcampBlock] = []
    unclosed: list[JcampBlock] = []
    rows: list[Line] | None = None
    number = 0
    for number, raw in enumerate(io.StringIO(text, newline=None), 1):
        line = raw.partition("$$")[0].strip()
        if not line.startswith("##"):
            if line and rows is not None:
                rows.append((number, line))
            continue
        name, _, value = line[2:].partition("=")
        label, rows = re.sub(r"[\s/_-]", "", name).upper(), None
        if label == "END":
            del unclosed[-1:]
            continue
        if not unclosed or (label == "TITLE" and "TITLE" in unclosed[-1].records):
            blocks.append(JcampBlock())
            unclosed.append(blocks[-1])
        block = unclosed[-1]
        block.records[label] = number, value.strip()
        if label in TABLES:
            if block.table:
                raise Fault("a second table begins before the ##END of the first.", number)
            block.table, rows = block.records[label], block.rows
    # A forgotten ##END does no harm where the counts show that nothing else is lost.
    for block in unclosed:
        counted_out = "NPOINTS" in block.records and block.table and text.endswith(("\n", "\r"))
        if not counted_out and not 0 < block.number("BLOCKS", 0) < len(blocks):
            raise Fault(CUT_SHORT, number)
    return blocks


def _spectrum(block: JcampBlock, budget: Budget) -> Spectrum:
    assert block.table
    line, form = block.table[0], re.sub(r"\s", "", block.table[1]).upper()
    notes: tuple[Note, ...] = ()
    if re.fullmatch(r"\(X\+\+\(([YR])\.\.+\1\)+", form):
        x, y, notes = _even(block, budget, line)
    elif re.fullmatch(r"\(XY(\.\.+XY)?\)", form):
        x, y = _pairs(block, budget, line)
    else:
        raise Fault("the table is neither (X++(Y..Y)) nor (XY..XY).", line)
    if not (factor := block.number("YFACTOR", 1)):
        raise Fault("##YFACTOR is zero.", block.records["YFACTOR"][0])
    x_units, y_units = block.text("XUNITS").upper(), block.text("YUNITS").upper()
    unit: Unit = next((u for mark, u in UNITS.items() if re.search(mark, x_units)), "none")
    kind: Ordinate = next((k for m, k in ORDINATES.items() if re.search(m, y_units)), "unknown")
    raman = "RAMAN" in x_units + y_units + block.text("DATATYPE").upper()
    return Spectrum(x, y * factor, unit, kind, "", notes, raman)


def _even(block: JcampBlock, budget: Budget, line: int) -> tuple[Floats, Floats, tuple[Note, ...]]:
    points = int(block.number("NPOINTS"))
    budget.claim(points, line=block.records["NPOINTS"][0])
    y, starts = ordinates(block.rows, points)
    _count(y.size, points, block.rows[-1][0] if block.rows else line)
    x = np.linspace(block.number("FIRSTX"), block.number("LASTX"), points)
    # The X that begins each line is rounded, and often a point off, so it only serves as a check.
    factor = block.number("XFACTOR", 1)
    slack = 2 * abs(x[-1] - x[0]) / max(points - 1, 1) + abs(factor)
    if any(abs(x[index] - start * factor) > slack for index, start in starts):
        return x, y, (note("jcamp_positions_differ"),)
    return x, y, ()


def _pairs(block: JcampBlock, budget: Budget, line: int) -> tuple[Floats, Floats]:
    points = int(block.number("NPOINTS", 0))
    if points:
        budget.claim(points, line=block.records["NPOINTS"][0])
    values = array("d")
    for line, text in block.rows:
        row = plain(text, line)
        if len(row) % 2:
            raise Fault("a position has no value.", line)
        values.extend(row)
        if len(values) > 2 * (points or budget.most_points):
            break
    if points:
        _count(len(values) // 2, points, line)
    else:
        budget.claim(len(values) // 2, line=line)
    x, y = np.array(values).reshape(-1, 2).T
    return x * block.number("XFACTOR", 1), y


def _count(found: int, points: int, line: int) -> None:
    if found != points:
        held = "more" if found > points else f"only {found:,}"
        raise Fault(f"NPOINTS declares {points:,} points, but the table holds {held}.", line)
