"""A second file, or sheet, that describes each sample or each specimen: joined by id."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

import numpy as np

from fsviz.data import Array, InputError, listing
from fsviz.reading import axis, words
from fsviz.reading.files import stem
from fsviz.reading.grid import Grid
from fsviz.reading.labels import as_numbers, is_class_like, key
from fsviz.reading.layout.trimming import trimmed
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.table import Table, distinct

WIDEST = 60
MOST_ADDUCTS = 4  # features of one compound
_LAST_PART = re.compile(r"[_\-\s.#]+[^_\-\s.#]*$|(?<=\d)[a-z]$")


@dataclass(frozen=True, eq=False)
class SampleSheet:
    name: str
    columns: dict[str, Array]

    @classmethod
    def of(cls, grid: Grid) -> "SampleSheet | None":
        """The grid as a sample sheet, if it could be one."""
        if grid.shape[1] > WIDEST or grid.shape[0] < 3 or grid.margins:
            return None
        try:
            grid = trimmed(grid, ReadingLog())[0]
        except InputError:
            return None
        if not grid.is_text[1:].any() and axis.is_axis_like(grid.numbers[1:, 0]):
            named = words.says(" ".join(grid.row(0)), f"{words.SPECIMEN} {words.CLASS}")
            if not (
                named or any(is_class_like(column.astype(str)) for column in grid.numbers[1:].T)
            ):
                return None  # a spectrum
        columns = [grid.column(j) for j in range(grid.shape[1])]
        headed = all(c[0] not in c[1:] for c in columns) and not grid.is_number[0].any()
        names = [c[0] if headed and c[0] else f"Column {j}" for j, c in enumerate(columns, 1)]
        cells = [np.array(column[headed:], str) for column in columns]
        return cls(grid.name, dict(zip(distinct(names), cells, strict=True)))

    @property
    def rows(self) -> int:
        return len(next(iter(self.columns.values())))

    @property
    def has_classes(self) -> bool:
        header = " ".join(self.columns)
        if words.says(header, f"{words.CLASS} {words.SPECIMEN} file"):
            return True
        ranked = words.says(header, f"{words.RUN} {words.SELECTOR}")
        return not ranked and any(map(is_class_like, self.columns.values()))

    def describes(self, target: str) -> bool:
        """Whether it has a column of that name, or else little but ids and classes."""
        return key(target) in map(key, self.columns) or (len(self.columns) < 4 and self.has_classes)

    @property
    def ids(self) -> set[str]:
        unique = [c for c in self.columns.values() if len(set(c)) > 0.9 * len(c)]
        return {key(cell) for column in unique for cell in column}

    def oriented(self, grid: Grid) -> Grid:
        """With no ids to go by, the samples lie along the side that is as long as this sheet."""
        if grid.samples_in or any(
            as_numbers(c) is None for c in self.columns.values() if len(set(c)) == len(c)
        ):
            return grid
        down, across = (size - self.rows in (0, 1) for size in grid.shape)
        return grid if down == across else replace(grid, samples_in="rows" if down else "columns")

    def feature_labels(self, table: Table) -> tuple[str, tuple[str, ...]] | None:
        """If it is about the features: the column that names them, and each one's name there."""
        wanted = [key(name) for name in table.features.names]
        found = {name: len({*map(key, c)}.intersection(wanted)) for name, c in self.columns.items()}
        ids = max(found, key=found.__getitem__)
        if found[ids] <= len(wanted) / 2:
            return None
        texts = [n for n, c in self.columns.items() if n != ids and as_numbers(c) is None]
        if not texts:
            return ids, ()
        naming = f"{words.FEATURE} name label"
        title = max(texts, key=lambda n: (words.says(n, naming), len(set(self.columns[n]))))
        names = dict(zip(map(key, self.columns[ids]), self.columns[title].tolist(), strict=True))
        # Pathways and "unknown" repeat, and name nothing.
        counts = Counter(names.values())
        labels = (names.get(name, "") for name in wanted)
        return title, tuple(label if counts[label] <= MOST_ADDUCTS else "" for label in labels)

    def matched(self, table: Table) -> tuple[str, list[str]] | None:
        """The id column, and each sample's id in it, if most samples are found."""
        sides = [np.array(table.samples or ()), *table.annotations.values()]
        sides = [side for side in sides if len(set(side)) > 2 and not _are_amounts(side)]
        found = []
        for name, column in self.columns.items():
            known = set(map(_id, column))
            if len(known) <= len(column) / 2:
                continue
            for side in sides:
                ids = [_id_among(sample, known) for sample in side.tolist()]
                share, used = np.mean([id in known for id in ids]), len(known.intersection(ids))
                # Scans 1, 2 and 3 are found among any numbers.
                if share >= 0.5 and (used > len(known) / 2 or not is_class_like(np.array(ids))):
                    found.append((round(share, 1), used, name, ids))
        return max(found, key=lambda match: match[:2])[2:] if found else None

    def joined_by_id(self, table: Table, id_column: str, ids: list[str], log: ReadingLog) -> Table:
        rows: dict[str, int] = {}
        for row, id in enumerate(self.columns[id_column]):
            earlier = rows.setdefault(_id(id), row)
            if any(key(c[row]) != key(c[earlier]) for c in self.columns.values()):
                raise InputError(f"{self.name} has two different rows for “{id}”.")
        log.note("joined_by_id", file=self.name, column=id_column)
        if not rows.keys() >= set(ids):
            names = [name for name, id in zip(table.names, ids, strict=True) if id not in rows]
            spare = [self.columns[id_column][rows[id]] for id in sorted(rows.keys() - set(ids))]
            log.warn("samples_not_in_sheet", file=self.name, samples=names, spare=spare)
        added = {
            name: np.array([column[rows[id]] if id in rows else "" for id in ids])
            for name, column in self.columns.items()
        }
        # Where it joins several rows, and no column has it yet, the id names their specimen.
        if len(set(ids)) == len(ids) or any(
            ids == list(map(_id, c)) for c in table.annotations.values()
        ):
            del added[id_column]
        return _with(table, added)

    def joined_by_order(self, table: Table, log: ReadingLog) -> Table:
        count = self.rows
        if count != len(table.values) or (len(self.columns) > 1 and self.ids and table.samples):
            names = listing([f"“{name}”" for name in table.samples or ()], 3) or "unnamed"
            ids = max(self.columns.values(), key=lambda column: len(set(column)))
            raise InputError(
                f"{self.name} seems to describe the samples, but its ids do not match. It has "
                f"{listing([f'“{id}”' for id in ids], 3)}; the {len(table.values)} samples are "
                f"{names}. Make them alike, or remove that file (--ignored-files)."
            )
        options = {True: "Take them in order", False: "Do not use them"}
        doubt = question("join_by_order", file=self.name)
        agreed: bool | None = log.decide("join_by_order", None, options, doubt)
        if agreed:
            log.note("joined_by_order", file=self.name)
        elif agreed is None:
            log.unanswered = (
                f"{self.name} has no ids to match. Add them, or agree that its rows are in the "
                "samples' order (--join-by-order)."
            )
        return table if agreed is False else _with(table, self.columns)


def with_sheets(
    table: Table, files: list[SampleSheet], others: list[Grid], log: ReadingLog
) -> Table:
    """Files must fit the samples. A workbook's `others` sheets are used if they do."""
    for sheet in files:
        if about := sheet.feature_labels(table):
            table = _labelled(table, sheet, about, log)
            continue
        match = sheet.matched(table)
        table = (
            sheet.joined_by_id(table, *match, log) if match else sheet.joined_by_order(table, log)
        )
    features = set(map(key, table.features.names)) if others else set()
    for sheet in filter(None, map(SampleSheet.of, others)):
        if about := sheet.feature_labels(table):
            table = _labelled(table, sheet, about, log)
        of_features = len(features & {*sheet.ids, *map(key, sheet.columns)}) > len(features) / 2
        if of_features or not (match := sheet.matched(table)):
            continue
        # Beside classes, further numbers are as likely to be results as descriptions.
        classless = not any(
            is_class_like(c) and as_numbers(c) is None for c in table.annotations.values()
        )
        wanted = {
            n: c for n, c in sheet.columns.items() if classless or n == match[0] or is_class_like(c)
        }
        if len(wanted) > 1 and len(set(map(_id, wanted[match[0]]))) == len(wanted[match[0]]):
            table = replace(sheet, columns=wanted).joined_by_id(table, *match, log)
    return table


def _labelled(
    table: Table, sheet: SampleSheet, about: tuple[str, tuple[str, ...]], log: ReadingLog
) -> Table:
    column, labels = about
    log.note("features_named", file=sheet.name, column=column, count=sum(map(bool, labels)))
    return replace(table, features=replace(table.features, labels=labels if any(labels) else None))


def _are_amounts(column: Array) -> bool:
    numbers = as_numbers(column)
    return numbers is not None and bool((np.nan_to_num(numbers) % 1).any())


def _id(name: str) -> str:
    """Sample sheets name files with or without their folder and suffix."""
    name = PurePosixPath(name.replace("\\", "/")).name if "." in name[-6:] else name
    plain = key(stem(name) if re.search(r"\.[^\W\d]\w+$", name) else name)
    return re.sub(r"^x(?=\d)", "", re.sub(r"[-+/ ]", ".", plain))  # R writes “10-L” as “X10.L”


def _id_among(name: str, known: set[str]) -> str:
    """A sheet may name only the specimen of A01_1 and A01_2, or of OPUS's soil1.0 and soil1.1."""
    for whole in (_id(name), _id(name.rpartition("/")[2])):
        id = whole
        while id not in known and (shorter := key(_LAST_PART.sub("", id))) != id:
            id = shorter
        if id and id in known:
            return id
    return whole


def _with(table: Table, added: dict[str, Array]) -> Table:
    names = distinct([*table.annotations, *added])
    columns = [*table.annotations.values(), *added.values()]
    return replace(table, annotations=dict(zip(names, columns, strict=True)))
