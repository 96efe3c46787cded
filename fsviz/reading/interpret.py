"""Files and choices → a reading."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import TypeVar

import numpy as np

from fsviz.data import Dataset, InputError, Rankings, Source, counted, listing
from fsviz.reading.as_read import AsRead
from fsviz.reading.choices import Choices, Guess
from fsviz.reading.conform import Unusable, with_test_set
from fsviz.reading.contents import Content, content_of
from fsviz.reading.files import TEST, File, locations, natural_order
from fsviz.reading.formats.foreign import READS, refuse_cubes
from fsviz.reading.formats.unpacking import Unpacker
from fsviz.reading.grid import Grid
from fsviz.reading.layout.axis_file import AxisFile
from fsviz.reading.layout.exports.layouts import made_plain
from fsviz.reading.layout.exports.long_form import pivoted
from fsviz.reading.layout.folders import About, described, folder_lines
from fsviz.reading.layout.pairs import unpaired
from fsviz.reading.layout.remarks import without_remarks
from fsviz.reading.layout.sample_sheet import SampleSheet, with_sheets
from fsviz.reading.layout.stacking import stacked
from fsviz.reading.layout.tables import table_from
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.progress import reported
from fsviz.reading.rankings.layouts import runs_from
from fsviz.reading.rankings.merging import rankings_from
from fsviz.reading.rankings.recognition import rankings_among
from fsviz.reading.roles.dataset import dataset_from
from fsviz.reading.table import Table

MOST_OFFERED = 6  # files; among more, each is a sample or a run

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Reading:
    """The outcome, good or bad, with the guesses that led to it."""

    data: Dataset | Rankings | None
    fault: str | None  # with data, a question that is still to be answered
    guesses: list[Guess]
    cells: Grid | None  # the largest sheet, as it is in the file
    files: list[File] = field(default_factory=list)
    impossible: str | None = None  # the choice at fault, if it names what the files do not have
    shown: AsRead | None = None

    @property
    def questions(self) -> list[str]:
        """The choices that are open."""
        return [guess.choice for guess in self.guesses if guess.doubt]

    def required(self) -> Dataset | Rankings:
        if self.data is None or self.fault:
            raise InputError(self.fault)
        return self.data


@np.errstate(all="ignore")  # any cell may be infinite, and every result is checked
def interpret(files: list[File], choices: Choices) -> Reading:
    log, grids = ReadingLog(choices), []
    data: Dataset | Rankings | None = None
    try:
        studied, tested = _apart(files, log)
        contents = _contents(studied, log)
        grids = [grid for content in contents for grid in content.grids]
        data = _understood(contents, log)
        data, fault = replace(data, source=_source(studied, log)), log.unanswered
        if tested and not fault:
            data = _with_test_files(data, tested, log)
    except InputError as error:
        fault = str(error)
    cells = max(grids, key=lambda grid: grid.numbers.size, default=None)
    return Reading(data, fault, log.ordered_guesses(), cells, files, log.impossible, log.shown)


def _apart(files: list[File], log: ReadingLog) -> tuple[list[File], list[File]]:
    """The files to study, and the test files."""
    names = [file.name for file in files]
    ignored: tuple[str, ...] = log.decide("ignored_files", (), names) if len(files) > 1 else ()
    tests = {name for name in names if name.startswith(TEST)}
    plain = [name for name in names if name not in (*tests, *ignored)]
    named = set(log.choices.test_files or ()) - tests - set(ignored)
    if named or 2 <= len(plain) <= MOST_OFFERED:
        tests |= set(log.decide("test_files", (), names if log.choices.test_files else plain))
    files = [file for file in files if file.name not in ignored]
    return [f for f in files if f.name not in tests], [f for f in files if f.name in tests]


def _with_test_files(data: Dataset | Rankings, files: list[File], log: ReadingLog) -> Dataset:
    try:
        return with_test_set(data, files)
    except Unusable as error:
        # The questions that the test files raise can be answered with the same controls.
        log.guesses |= {guess.choice: guess for guess in error.guesses if guess.doubt}
        raise


def _contents(files: list[File], log: ReadingLog) -> list[Content]:
    with Unpacker() as unpacker:
        members = unpacker.members(files)
        if not members:
            raise InputError("There are no files to read.")
        refuse_cubes(members)
        alone = len(members) == 1
        contents = _each(
            members, lambda file: content_of(file, unpacker, alone, log), log, "Reading"
        )
    if documents := [content.document for content in contents if content.document]:
        if len(documents) == len(contents):
            raise InputError(f"There are only documents or pictures: {listing(documents)}. {READS}")
        log.note("documents_passed_over", files=documents)
    return contents


def _each(
    items: list[Item], read: Callable[[Item], Result], log: ReadingLog, doing: str = "Laying out"
) -> list[Result]:
    """Reads them all, so that every bad file is named at once and can be skipped."""
    results, faults = [], []
    for item in reported(items, doing):
        try:
            results.append(read(item))
        except InputError as error:
            faults.append(str(error))
    if not faults:
        return results
    account = " ".join(faults[:5]) + (f" And {len(faults) - 5} more." if len(faults) > 5 else "")
    if not results:
        raise InputError(account)
    options = {False: "Stop", True: "Skip them"}
    if not log.decide("skip_bad_files", False, options, question("skip_bad_files")):
        raise InputError(
            f"{counted(len(faults), 'file')} of {len(items)} cannot be read, and can be "
            f"skipped. {account}"
        )
    log.warn("files_skipped", reasons=faults)
    return results


def _understood(contents: list[Content], log: ReadingLog) -> Dataset | Rankings:
    tables = [table for content in contents for table in content.tables]
    runs = [run for content in contents for run in content.runs]
    grids = [grid for content in contents for grid in content.grids]
    if log.choices.kind != "rankings":
        tables, grids = _converted(tables, grids, made_plain, log)
    grids, about = folder_lines(grids, log)
    grids = without_remarks(grids, tables, log)
    if axis_file := None if tables else AxisFile.among(grids):
        grids = [axis_file.oriented(grid) for grid in grids if grid not in axis_file.grids]
    ranked = rankings_among(grids, bool(tables), log)
    measured = [grid for grid in grids if grid not in ranked]
    # Only now, as rankings have a long form too.
    tables, measured = _converted(tables, measured, pivoted, log)
    runs += [run for found in _each(ranked, lambda g: runs_from(g, log), log) for run in found]
    others = [grid for content in contents for grid in content.other_sheets]
    spectra = (
        _dataset(tables, measured, others, axis_file, about, log) if tables or measured else None
    )
    return rankings_from(runs, spectra, log) if runs or not spectra else spectra


def _converted(
    tables: list[Table],
    grids: list[Grid],
    convert: Callable[[Grid, ReadingLog], Table | Grid | None],
    log: ReadingLog,
) -> tuple[list[Table], list[Grid]]:
    found = [convert(grid, log) or grid for grid in reported(grids, "Examining")]
    return (
        tables + [content for content in found if isinstance(content, Table)],
        [content for content in found if isinstance(content, Grid)],
    )


def _dataset(
    tables: list[Table],
    grids: list[Grid],
    other_sheets: list[Grid],
    axis_file: AxisFile | None,
    about: About,
    log: ReadingLog,
) -> Dataset:
    largest = max((int(grid.is_number.sum()) for grid in grids), default=0)
    small = [g for g in grids if not g.sheet and (tables or g.is_number.sum() < largest / 2)]
    sheets = {grid: sheet for grid in small if (sheet := SampleSheet.of(grid))}
    known_ids = {id for sheet in sheets.values() for id in sheet.ids}
    parts = [part for grid in grids if grid not in sheets for part in unpaired(grid, log)]
    for sheet in sheets.values() if len(parts) == 1 else ():
        parts = [sheet.oriented(parts[0])]
    tables = tables + _each(parts, lambda grid: table_from(grid, known_ids, log), log)
    if not tables:
        raise InputError("The files hold no measurements.")
    if axis_file:
        tables = [axis_file.given_to(table, log) for table in tables]
    tables = [described(table, about) for table in tables]
    if not any(grid.sheet for grid in grids):  # sheets stay in their workbook's order
        tables.sort(key=lambda table: natural_order(PurePosixPath(table.name).parts))
    table = with_sheets(stacked(tables, log), list(sheets.values()), other_sheets, log)
    return dataset_from(table, log)


def _source(files: list[File], log: ReadingLog) -> Source:
    first = files[0].path
    name = first.stem
    if len(files) > 2:
        name = first.parts[0] if len(first.parts) > 2 else f"{name} and {len(files) - 1} more"
    source = log.source(name, tuple((file.name, file.checksum()) for file in files))
    return replace(source, locations=locations(files))
