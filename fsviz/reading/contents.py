"""One file → what it holds, by its format."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from fsviz.data import Features, InputError
from fsviz.limits import limits
from fsviz.reading.axis import features_at
from fsviz.reading.files import File, stem
from fsviz.reading.formats import geo, r_data, workbook
from fsviz.reading.formats.arff import read_arff
from fsviz.reading.formats.foreign import Document, is_prose, refuse_foreign
from fsviz.reading.formats.instruments.formats import is_instrument_file, read_instrument
from fsviz.reading.formats.matlab import read_matlab
from fsviz.reading.formats.text import read_text
from fsviz.reading.formats.unpacking import Unpacker
from fsviz.reading.formats.variables import grid_of
from fsviz.reading.formats.weka import read_weka
from fsviz.reading.grid import Grid
from fsviz.reading.layout.sheets import chosen_sheets
from fsviz.reading.log import ReadingLog
from fsviz.reading.rankings.run import Run
from fsviz.reading.table import Table

_WEKA = re.compile(rb"=== (Attribute [Ss]election|Run information)|Ranked attributes:")
_ARFF = re.compile(rb"^[^\w\n]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Content:
    """A grid is yet to be understood. Tables and runs come from formats that explain them."""

    grids: list[Grid] = field(default_factory=list)
    other_sheets: list[Grid] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    document: str | None = None  # the name of a README or a picture, which holds no data


def content_of(file: File, unpacker: Unpacker, alone: bool, log: ReadingLog) -> Content:
    head = file.read(4096)
    inner = unpacker.decompressed(file, head)
    if inner is not file:
        file, head = inner, inner.read(4096)
    suffix = file.path.suffix.lower()
    letters = head.replace(b"\0", b"")  # as they are in UTF-16 too
    if not head:
        raise InputError(f"{file.name} is empty.")
    try:
        refuse_foreign(file, head)
    except Document:
        if alone:
            raise
        return Content(document=file.name)
    in_r = r_data.SIGNATURE.match(head)
    if in_r or head.startswith(b"MATLAB") or suffix == ".mat":
        return Content([grid_of(file.name, (r_data.read_r if in_r else read_matlab)(file), log)])
    if head.startswith(workbook.SIGNATURES):
        return Content(*chosen_sheets(file.name, *workbook.read_workbook(file, log), log))
    if is_instrument_file(file.name, head):
        return Content(tables=_instrument_tables(file, log))
    if _ARFF.search(letters) or (suffix == ".arff" and letters.lstrip()[:4].count(b"%")):
        return Content([read_arff(file, log)])
    if _WEKA.search(letters):
        return Content(runs=read_weka(file, log))
    if mark := geo.SIGNATURE.match(letters):
        return Content(tables=[geo.read_geo(file, mark[2].decode(), log)])
    if geo.DATA_SET.match(letters):
        return Content([read_text(file, log)], [geo.subsets_in(file, log)])
    if not alone and is_prose(file, head):
        return Content(document=file.name)
    return Content([read_text(file, log)])


def _instrument_tables(file: File, log: ReadingLog) -> list[Table]:
    spectra = read_instrument(file.name, file.read(), limits().features, limits().cells)
    tables: list[Table] = []
    features = Features(())
    for spectrum in spectra:
        for note in spectrum.notes:
            log.add(note)
        if features.axis is None or not np.array_equal(features.axis, spectrum.x):
            features = features_at(spectrum.x, spectrum.unit)
        name = f"{stem(file.name)} {spectrum.label}".strip()
        table = Table(file.name, spectrum.y[None], features, (name,), ordinate=spectrum.ordinate)
        tables.append(replace(table, raman=spectrum.raman))
    return tables
