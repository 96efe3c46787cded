"""A study that names no sample and no file, from which files for sharing are made.

A text is kept only if it is known to be something else, so a new kind of note cannot leak one.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, get_args

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.data import UNNAMED, Dataset, Ordinate, Rankings, Source
from fsviz.design.design import codes
from fsviz.notes import Note, note
from fsviz.planning.settings import Settings
from fsviz.reading.choices import NONE, Choices
from fsviz.study.results import Results

# The keys of notes and choices that hold fsviz's own words, or the names of columns and classes.
HARMLESS = {
    "by", "classes", "column", "columns", "encoding", "groups", "into", "leave_out", "meaning",
    "rivals", "role", "roles", "selectors", "source", "spellings", "target", "value_column",
    "features", "properties",
    *(name for name in Choices.model_fields if Choices.alternatives(name)),
}  # fmt: skip


def anonymous(analysis: Analysis) -> Analysis:
    results = analysis.results
    data, names = results.data, _Names(results)
    if isinstance(data, Dataset):
        data = names.dataset(data)
    else:
        spectra = data.spectra and names.dataset(data.spectra)
        data = replace(data, spectra=spectra, source=names.source(data.source))
    nameless = replace(results, data=data, settings=anonymous_settings(results))
    return Analysis(nameless, tried=analysis.tried)


def anonymous_settings(results: Results) -> Settings:
    """Test rows can be marked by their names."""
    settings, numbers = results.settings, _Names(results).numbered
    if not settings.test_column:
        return settings
    values = ",".join(numbers.get(value, value) for value in settings.test_values)
    return settings.model_copy(update={"test_where": f"{settings.test_column}={values}"})


def anonymous_title(name: str, results: Results) -> str:
    """A study of many files is named after the first, until somebody renames it."""
    files = [PurePosixPath(file) for file, _ in results.data.source.checksums]
    data = results.data if isinstance(results.data, Dataset) else results.data.spectra
    if data is None:
        return name
    private = {*data.samples, *(() if data.groups is None else data.groups.tolist())}
    if len(files) > 2:
        private |= {part for file in files for part in (*file.parent.parts, file.stem)}
    words = (
        secret for secret in map(str, private) if any(map(str.isalpha, secret)) and secret in name
    )
    if any(re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", name) for word in words):
        return f"A study of {data.target.name}" if data.target else "A study"
    return name


def anonymous_checksums(source: Source) -> tuple[tuple[str, str], ...]:
    return tuple((f"file {place}", sha) for place, (_, sha) in enumerate(source.checksums, 1))


class _Names:
    def __init__(self, results: Results) -> None:
        self._settings, data = results.settings, results.data
        files = zip(data.source.checksums, anonymous_checksums(data.source), strict=True)
        self.numbered = {file: number for (file, _), (number, _) in files}
        self._public = {*data.features.names, *get_args(Ordinate), NONE}
        if spectra := data.spectra if isinstance(data, Rankings) else data:
            self._public |= set(spectra.columns)
            self.numbered |= zip(spectra.samples, _sample_numbers(spectra), strict=True)
            if spectra.groups is not None:
                self.numbered |= zip(
                    spectra.groups.tolist(), _specimen_numbers(spectra), strict=True
                )

    def dataset(self, data: Dataset) -> Dataset:
        """Of the other columns, those that the study allows for."""
        used = {*self._settings.covariates, self._settings.batch_column}
        columns = {name: cells for name, cells in data.columns.items() if name in used}
        batch = self._settings.batch_column
        if batch in columns:
            columns[batch] = np.char.add("batch ", (codes(columns[batch]) + 1).astype(str))
        return replace(
            data,
            samples=_sample_numbers(data),
            groups=None if data.groups is None else np.array(_specimen_numbers(data)),
            columns=columns,
            source=self.source(data.source),
        )

    def source(self, source: Source) -> Source:
        choices = tuple(self._fields(dict(source.choices)).items())
        notes = tuple(filter(None, map(self._note, source.notes)))
        return Source("Data", anonymous_checksums(source), notes, choices)

    def _note(self, original: Note) -> Note | None:
        if original.code == "column":  # it holds a column's name, and fsviz's own words
            return original
        if original.data.keys() & {"text", "reasons", "why"}:  # sentences, which can name anyone
            return None if original.level == "note" else note("withheld", original.level)
        return replace(original, data=self._fields(original.data))

    def _fields(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        return {
            key: value if key in HARMLESS else self._value(value) for key, value in fields.items()
        }

    def _value(self, value: Any) -> Any:
        if isinstance(value, tuple | list):
            return tuple(map(self._value, value))
        if not isinstance(value, str) or value in self._public:
            return value
        return self.numbered.get(value, UNNAMED)


def _sample_numbers(data: Dataset) -> tuple[str, ...]:
    return tuple(f"no. {number}" for number in data.row_numbers.tolist())


def _specimen_numbers(data: Dataset) -> tuple[str, ...]:
    """They sort as the names do, since specimens get their codes in that order."""
    assert data.groups is not None
    width = len(str(len(data.groups)))
    return tuple(f"specimen {code + 1:0{width}}" for code in codes(data.groups).tolist())
