"""Files, a data set, a DataFrame or an array → a row for each row given, in order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from fsviz.data import Array, Dataset, Features, Floats, InputError, Mask, Source
from fsviz.notes import Note, with_code
from fsviz.reading.choices import Choices, Guess
from fsviz.reading.conform.expected import Expected, aligned, bridged, conversions
from fsviz.reading.conform.finding import Faults, rows_in
from fsviz.reading.conform.in_memory import rows_of
from fsviz.reading.conform.truth import specimens_in, truth_in
from fsviz.reading.contents import Content, content_of
from fsviz.reading.files import TEST, File, locations, stem
from fsviz.reading.formats.unpacking import Unpacker
from fsviz.reading.grid import Grid
from fsviz.reading.layout.axis_file import AxisFile
from fsviz.reading.layout.exports.layouts import made_plain
from fsviz.reading.layout.exports.long_form import pivoted
from fsviz.reading.layout.pairs import unpaired
from fsviz.reading.layout.sample_sheet import SampleSheet, with_sheets
from fsviz.reading.layout.stacking import one_above_another
from fsviz.reading.layout.tables import table_from
from fsviz.reading.layout.trimming import without_orange_rows
from fsviz.reading.layout.units import UNITS
from fsviz.reading.log import ReadingLog, record
from fsviz.reading.ordinate import converted
from fsviz.reading.progress import reported
from fsviz.reading.table import Table

Given = Any  # a list of files, what `fsviz.read` gave, a DataFrame or an array
UNUSABLE = "unusable"


@dataclass(frozen=True, eq=False)
class NewRows:
    """An entry for each input row, in order."""

    samples: tuple[str, ...]
    values: Floats  # on the expected features. NaN is not measured, and could not be filled
    faults: tuple[Note | None, ...]  # why a row cannot be predicted
    remarks: tuple[tuple[Note, ...], ...]  # what was done to a row, such as filling a gap
    truth: Array | None  # text, empty where unknown; None if the input has no target
    groups: Array | None  # each row's specimen, if there are replicates
    source: Source  # with the notes of reading
    guesses: tuple[Guess, ...] = ()  # for the reading controls
    columns: Mapping[str, Array] | None = None  # whatever else the input says of the rows
    groups_name: str | None = None
    bridged: Mask | None = None  # the cells that were filled from their neighbours
    named: bool = False  # the samples have names, and not only their places


class Unusable(InputError):
    """With the guesses so far, so that a page can offer the controls that would mend it."""

    def __init__(self, message: str, guesses: tuple[Guess, ...] = ()) -> None:
        super().__init__(message)
        self.guesses = guesses


@dataclass(frozen=True, eq=False)
class _Part:
    """The rows of one file or sheet, on the expected features."""

    table: Table
    faults: Faults
    remarks: list[tuple[Note, ...]]
    bridged: Mask
    named: bool


def are_files(given: Given) -> bool:
    return isinstance(given, list) and bool(given) and isinstance(given[0], File)


@np.errstate(all="ignore")  # any cell may be infinite, and every result is checked
def conform(given: Given, expected: Expected, choices: Mapping[str, Any] | None = None) -> NewRows:
    log = ReadingLog(Choices.checked({"keep_excluded": True} | dict(choices or {})))
    sheets: list[SampleSheet] = []
    others: list[Grid] = []
    try:
        if are_files(given):
            parts = _usable(list(_read(given, expected, sheets, others, log)), log)
        else:
            parts = [_conformed(*rows_of(given, expected, log), expected, log)]
        tables = [part.table for part in parts]
        table = one_above_another(tables, (table.values for table in tables), expected.features)
        table = with_sheets(table, sheets, others, log)
        if log.unanswered:
            raise InputError(log.unanswered)
        table = _without_excluded(table, log)
        truth = truth_in(table, expected, log)
        grouping = specimens_in(table, truth, expected, log)
    except InputError as error:
        raise Unusable(str(error), tuple(log.ordered_guesses())) from None
    source = given.source if isinstance(given, Dataset) else log.source("Data")
    if are_files(given):
        source = log.source(given[0].path.stem, tuple((f.name, f.checksum()) for f in given))
        source = replace(source, locations=locations(given))
    said = [(p.faults.get(i), remarks) for p in parts for i, remarks in enumerate(p.remarks)]
    faults, remarks = zip(*(said[number - 1] for number in table.row_numbers), strict=True)
    return NewRows(
        table.names,
        table.values,
        faults,
        remarks,
        truth,
        grouping.groups if grouping else None,
        replace(source, notes=log.source("").notes),
        tuple(log.ordered_guesses()),
        table.annotations,
        grouping.name if grouping else None,
        np.vstack([part.bridged for part in parts])[table.row_numbers - 1],
        all(part.named for part in parts),
    )


def _read(
    files: list[File],
    expected: Expected,
    sheets: list[SampleSheet],
    others: list[Grid],
    log: ReadingLog,
) -> Iterator[_Part]:
    """Files and sheets that only describe the samples are added to `sheets` and `others`."""
    contents: dict[File, Content | InputError] = {}
    with Unpacker() as unpacker:
        members = unpacker.members(files)
        for file in reported(members, "Reading"):
            try:
                contents[file] = content_of(file, unpacker, len(members) == 1, log)
            except InputError as error:
                contents[file] = error
    read = [content for content in contents.values() if isinstance(content, Content)]
    others += [grid for content in read for grid in content.other_sheets]
    if documents := [content.document for content in read if content.document]:
        log.note("documents_passed_over", files=documents)
    axis_file = AxisFile.among([grid for content in read for grid in content.grids])
    for file, content in contents.items():
        try:
            if isinstance(content, InputError):
                raise content
            if content.runs:
                raise InputError(f"{file.name} holds rankings, and not samples.")
            found: list[tuple[Table, Faults]] = [(table, {}) for table in content.tables]
            for grid in content.grids:
                if not axis_file:
                    found += _laid_out(grid, expected, sheets if len(members) > 1 else None, log)
                elif grid not in axis_file.grids:
                    table = table_from(axis_file.oriented(grid), set(), log)
                    found.append((axis_file.given_to(table, log), {}))
            parts = [_conformed(table, faults, expected, log) for table, faults in found]
        except InputError as error:
            nothing = np.full((1, len(expected.features)), np.nan)
            unread = Table(file.name, nothing, expected.features, None)
            fault = record(UNUSABLE, "warning", reason=str(error))
            parts = [_Part(unread, {0: fault}, [()], nothing > 0, True)]
        for part in parts:
            names = _names(part.table, file, len(parts) == 1, len(members) == 1)
            named = part.named or len(names) == 1  # by its file
            yield replace(part, table=replace(part.table, samples=names), named=named)


def _laid_out(
    grid: Grid, expected: Expected, sheets: list[SampleSheet] | None, log: ReadingLog
) -> Iterator[tuple[Table, Faults]]:
    plain = made_plain(grid, log)
    if isinstance(plain, Grid):
        plain = pivoted(plain, log) or plain
    if isinstance(plain, Table):
        yield plain, {}
        return
    for part in unpaired(without_orange_rows(plain), log):
        # Whoever counts the header's lines has the file read as a training file is.
        if log.choices.header_rows is None and (found := rows_in(part, expected, log)):
            yield found
            continue
        sheet = SampleSheet.of(part)
        if sheets is not None and sheet and sheet.describes(expected.target):
            sheets.append(sheet)
        else:  # to say what it has, and what it lacks
            yield table_from(part, set(), log), {}


def _names(table: Table, file: File, whole: bool, alone: bool) -> tuple[str, ...]:
    """A file of one spectrum gives it its own name, with its folders."""
    path = str(PurePosixPath(file.name.removeprefix(TEST)).with_name(stem(file.name) or "?"))
    if whole and len(table.values) == 1 and table.samples in (None, (stem(file.name),)):
        return (path,)
    return table.names if table.samples or alone else tuple(f"{path} {n}" for n in table.names)


def _without_excluded(table: Table, log: ReadingLog) -> Table:
    """An excluded feature counts as not measured."""
    if not log.choices.exclude:
        return table
    names: tuple[str, ...] = log.decide("exclude", (), [*table.features.names, *table.names])
    log.note("excluded", names=names)
    table = replace(
        table, values=np.where(np.isin(table.features.names, names), np.nan, table.values)
    )
    rows = np.flatnonzero(~np.isin(table.names, names))
    if not rows.size:
        raise InputError("Every sample is excluded.")
    return table.take(rows)


def _usable(parts: list[_Part], log: ReadingLog) -> list[_Part]:
    bad = {p: fault["reason"] for p in parts if (fault := with_code(p.faults.values(), UNUSABLE))}
    if len(bad) == len(parts):
        raise InputError(" ".join(list(bad.values())[:5]) or "The files hold no samples.")
    if not bad or not log.decide("skip_bad_files", False, {False: "List them", True: "Skip them"}):
        return parts
    log.warn("files_skipped", reasons=list(bad.values()))
    return [part for part in parts if part not in bad]


def _conformed(table: Table, faults: Faults, expected: Expected, log: ReadingLog) -> _Part:
    count, features, own = len(table.values), expected.features, table.features
    if not count:
        raise InputError(f"{table.name} has a header but no samples.")
    if own.axis is not None:
        unit = log.decide("unit", features.unit if own.unit == "none" else own.unit, UNITS)
        own = Features(own.names, own.axis, unit if log.choices.unit else own.unit)
    values, measured, interpolated = aligned(replace(table, features=own), expected)
    if interpolated and own.axis is not None:
        log.note("interpolated", low=np.min(own.axis), high=np.max(own.axis), points=len(own))
    for i, j in np.argwhere(np.isinf(values) & expected.needed).tolist():
        faults[i] = record("not_a_number", "warning", text="inf", place=f"“{features.names[j]}”")
    values = np.where(np.isinf(values), np.nan, values)
    remarks: list[tuple[Note, ...]] = [()] * count
    filled = np.zeros(values.shape, bool)
    if features.axis is not None and features.unit != "m/z":
        said = log.decide("ordinate", table.ordinate)
        for (source, wanted), rows in conversions(values, said, expected).items():
            values[rows] = converted(values[rows], source, wanted)
            for i in np.flatnonzero(rows).tolist():
                remarks[i] = (record("row_converted", source=source, into=wanted),)
        for i in np.flatnonzero((np.isnan(values) & measured).any(axis=1)).tolist():
            gaps, values[i] = np.isnan(values[i]), bridged(values[i], measured, features.axis)
            filled[i] = gaps & ~np.isnan(values[i])
            if used := (filled[i] & expected.needed).sum():
                remarks[i] += (record("gap_filled", count=used),)
    for i in np.flatnonzero(np.isnan(values[:, expected.needed]).all(axis=1)).tolist():
        faults.setdefault(i, record("empty_row", "warning"))
    values[list(faults)] = np.nan
    return _Part(
        replace(table, values=values, features=features),
        faults,
        remarks,
        filled,
        table.samples is not None,
    )
