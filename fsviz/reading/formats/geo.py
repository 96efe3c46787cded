"""GEO series matrices: lines that describe the samples, and then probes × samples."""

import re
from collections import defaultdict
from itertools import takewhile

import numpy as np

from fsviz.data import Array, Features, InputError
from fsviz.limits import limits
from fsviz.reading.files import File
from fsviz.reading.formats.text import decoded, split_rows
from fsviz.reading.grid import Grid
from fsviz.reading.log import ReadingLog
from fsviz.reading.numbers import Notation
from fsviz.reading.table import Table, distinct

SIGNATURE = re.compile(rb'\W{0,3}"?!(Series|Sample)_\w+"?([\t,;])')
DATA_SET = re.compile(rb"\^DATA(BASE|SET) = ")
BEGIN, END = "!series_matrix_table_begin", "!series_matrix_table_end"


def read_geo(file: File, separator: str, log: ReadingLog) -> Table:
    with decoded(file, log) as lines:
        rows = split_rows(lines, separator, file.name, checked=False)
        above = takewhile(lambda row: BEGIN not in "".join(row[1][:1]), rows)
        about = [cells for _, cells in above if cells and cells[0].startswith("!Sample_")]
        grid = Grid.of(f"{file.name}'s table", rows, Notation())
    end = next((i for i in range(grid.shape[0])[::-1] if grid.text(i, 0) == END), None)
    if end is None:
        raise InputError(f"{file.name} is a GEO series matrix that is cut short.")
    if end < 2 or grid.shape[1] < 2:
        raise InputError(
            f"{file.name} is a GEO series matrix without values. For sequencing, GEO keeps "
            "them in the series' supplementary files."
        )
    samples, probes = grid.row(0)[1:], grid.column(0)[1:end]
    limits().check_table(len(samples), len(probes), file.name)
    body = grid.take(np.arange(1, end), np.arange(1, grid.shape[1]))
    for i in np.flatnonzero(grid.widths[:end] != grid.shape[1]).tolist():
        raise InputError(f"{file.name}, {grid.line(i)}, has not one value for each sample.")
    for i, j in np.argwhere(body.is_text | np.isinf(body.numbers)).tolist():
        raise InputError(f"{body.place(i, j)}: “{body.text(i, j)[:40]}” is not a number.")
    annotations, traits = _described(about, len(samples))
    log.note("geo_series")
    return Table(
        file.name,
        np.ascontiguousarray(body.numbers.T),
        Features(tuple(distinct(probes))),
        tuple(samples),
        annotations,
        traits[0] if len(traits) == 1 else None,
    )


def subsets_in(file: File, log: ReadingLog) -> Grid:
    """What a GEO DataSet says of its samples, as a sample sheet."""
    with decoded(file, log) as lines:
        above = "".join(takewhile(lambda line: "_table_begin" not in line, lines))
    traits: dict[str, dict[str, str]] = defaultdict(dict)
    for subset in above.split("^SUBSET")[1:]:
        fields = dict(re.findall(r"(?m)^!subset_(\w+) = (.*?)\s*$", subset))
        for sample in fields.get("sample_id", "").split(","):
            traits[fields.get("type", "")][sample] = fields.get("description", "")
    ids = list(dict.fromkeys(sample for own in traits.values() for sample in own))
    rows = [
        ["sample", *traits],
        *([id, *(own.get(id, "") for own in traits.values())] for id in ids),
    ]
    return Grid.of(f"{file.name}'s subsets", enumerate(rows, 1), Notation())


def _described(about: list[list[str]], count: int) -> tuple[dict[str, Array], list[str]]:
    """Whatever differs between the samples, and which of that the authors gave as traits."""
    traits: dict[str, list[str]] = defaultdict(lambda: [""] * count)
    others = {}
    for title, *cells in about:
        title, cells = title.removeprefix("!Sample_"), [cell.strip() for cell in cells[:count]]
        if title.startswith("characteristics"):
            # A sample that lacks a trait has its later ones a line higher, so the key decides.
            for i, cell in enumerate(cells):
                key, colon, value = cell.partition(": ")
                number = re.fullmatch(r"-?[\d.]+|NA|", value)
                if cell and (len(traits) < 500 or key in traits):
                    name = key if colon else title
                    if colon and title.endswith("ch2"):
                        name += " (ch2)"
                    while traits[name][i]:
                        name += "+"
                    traits[name][i] = value if colon and number else cell
        elif title.startswith(("title", "source_name", "description")) and len(cells) == count:
            others[title] = cells
    varied = {n: np.array(c) for n, c in (traits | others).items() if len(set(c)) > 1}
    return varied, [n for n in traits if n in varied and len(set(varied[n])) <= count / 2]
