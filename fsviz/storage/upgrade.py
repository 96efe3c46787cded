"""What any release stored → today's values. Nothing else knows the earlier formats."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fsviz.data import Dataset, InputError, Rankings
from fsviz.notes import note
from fsviz.planning.settings import BY_SIZE, Settings
from fsviz.selectors.catalogue import SELECTORS
from fsviz.selectors.declaration import EVERY_SAMPLE
from fsviz.storage import schema
from fsviz.storage.earlier import answers, format_1, format_2, format_3, model_format_1
from fsviz.storage.earlier.format_3 import BandTest
from fsviz.study.results import Results
from fsviz.validation.evidence import Selections, Validation

SCHEMAS = {
    1: format_1.SCHEMA,
    2: format_2.SCHEMA,
    3: format_3.SCHEMA,
    schema.VERSION: schema.SCHEMA,
}
MODEL_SCHEMAS = {1: model_format_1.SCHEMA, 2: schema.MODEL_SCHEMA, 3: schema.MODEL_SCHEMA}
PART_NAMES = format_1.PART_NAMES | {"predictions": "validation"}


def settings_of(version: int, stored: Mapping[str, Any], data: Dataset | Rankings) -> Settings:
    """What they leave unsaid takes the default of their own release."""
    if version >= 4:
        return Settings.checked(stored)
    if version == 3:
        return _whatever_the_size(Settings.checked(stored))
    read = format_1.settings_of if version == 1 else format_2.settings_of
    return _whatever_the_size(read(stored, data))


def _whatever_the_size(settings: Settings) -> Settings:
    """Up to format 3, a large study had as many runs, and no selector took it in parts."""
    options = dict(settings.options)
    for name in {*(settings.selectors or ()), *settings.bagged, *settings.consensus}:
        if any(option.name == "most_samples" for option in SELECTORS[name].options):
            options[name] = {"most_samples": EVERY_SAMPLE} | options.get(name, {})
    runs = {name: getattr(settings, name) for name in BY_SIZE}  # so that they count as given
    return settings.model_copy(update=runs | {"options": options})


def settings_version(document: Mapping[str, Any]) -> int:
    """A file with no version is the first release's, or was written by hand for today's."""
    unnumbered = 1 if format_1.wrote(document.get("study", {})) else schema.VERSION
    return int(document.get("version", unnumbered))


def model_parts(version: int, stored: dict[str, Any]) -> dict[str, Any]:
    parts = model_format_1.parts(**stored) if version == 1 else stored
    if version < 3:
        # They kept no spreads. A table's gaps are filled as before; a spectrum's size stands in.
        raw = parts["model"].lead.preprocessor
        spread = 0 if raw.features.axis is None else raw.fill.std()
        parts["spreads"] = np.full(len(raw.fill), spread)
    return parts


def model_about(version: int, about: dict[str, Any]) -> dict[str, Any]:
    """Earlier files named their inputs, which must not be handed on when one is moved or saved."""
    if version >= 3:
        return about
    sums = about.get("checksums", {}).values()
    numbered = {f"file {place}": sha for place, sha in enumerate(sums, 1)}
    return about | {"checksums": numbered} | ({"study": "A study"} if len(sums) > 2 else {})


def opened(
    data: Dataset | Rankings,
    settings: Settings,
    stored: Mapping[str, Any],
    check: Callable[[Results], None] = lambda results: None,
) -> Results:
    """From parts under their stored names. `check` sees them before anything is computed."""
    parts = {PART_NAMES.get(name, name): part for name, part in stored.items()}
    if "ranked" in stored:
        parts["selections"] = format_1.with_own_selectors(stored["ranked"], settings)
    if "predictions" in stored:
        parts["validation"] = Validation(stored["predictions"])
    unanswered = isinstance(parts["selections"], format_2.Unanswered)
    for name in parts.keys() & {"selections", "refits"}:
        parts[name] = Selections(**vars(parts[name]))
    if not isinstance(data, Dataset) or not (
        unanswered or isinstance(parts.get("bands"), BandTest)
    ):
        results = Results.of(data, settings, parts)
        if results.has_samples and not results.bands:
            raise InputError("Its permutation test is missing.")
        check(results)
        return results
    if unanswered:
        data = answers.with_roles(data, settings, parts["selections"])
    test, verdict = parts.pop("bands", None), parts.pop("verdict", None)
    results = Results.of(data, settings, parts)
    check(results)
    if unanswered:  # its release worked these out on opening
        test, verdict = answers.band_test(results), answers.verdict(results)
        if results.validation:
            results = replace(results, choice=answers.model_choice(results))
    results = format_3.with_todays_records(_with_exclusions_noted(results), test, verdict)
    check(results)
    return results


def _with_exclusions_noted(results: Results) -> Results:
    """Formats 1 and 2 have their notes as sentences, which the methods paragraph cannot use."""
    source = results.data.source
    notes, choices = list(source.notes), dict(source.choices)
    left_out = tuple(name for key in ("exclude", "leave_out") for name in choices.get(key, ()))
    if any(left_out) and all(fact.code == "text" for fact in notes):
        notes.append(note("excluded", names=left_out))
    return replace(results, data=replace(results.data, source=replace(source, notes=tuple(notes))))
