"""What any release stored → today's values. Nothing else knows the earlier formats."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fsviz.data import Dataset, Rankings
from fsviz.planning.settings import Settings
from fsviz.storage import schema
from fsviz.storage.earlier import answers, format_1, format_2, format_3, model_format_1
from fsviz.study.results import Results
from fsviz.validation.evidence import Validation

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
    if version >= 3:
        return Settings.checked(stored)
    read = format_1.settings_of if version == 1 else format_2.settings_of
    return read(stored, data)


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


def assembled(data: Dataset | Rankings, settings: Settings, stored: Mapping[str, Any]) -> Results:
    """From parts under their stored names. It computes nothing, so it is safe before the checks."""
    parts = {PART_NAMES.get(name, name): part for name, part in stored.items()}
    if "ranked" in stored:
        parts["selections"] = format_1.with_own_selectors(stored["ranked"], settings)
    if "predictions" in stored:
        parts["validation"] = Validation(stored["predictions"], 0.0)
    if isinstance(data, Dataset) and parts["selections"].earlier and "bands" not in parts:
        data = answers.with_roles(data, settings, parts["selections"])
    return Results.of(data, settings, parts)


def upgrade(results: Results) -> Results:
    """With the answers that its release worked out on opening, and did not store."""
    if not results.is_earlier or results.bands:
        return results
    if results.validation:
        validation = replace(results.validation, judged_error=answers.judged_error(results))
        results = replace(results, validation=validation, choice=answers.model_choice(results))
    return replace(results, bands=answers.band_test(results), verdict=answers.verdict(results))
