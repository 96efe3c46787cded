"""New samples for a model: whole spectra or, for filters, just what those read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from fsviz.data import InputError
from fsviz.notes import note, with_code
from fsviz.prediction.predictor import Predictions, Predictor
from fsviz.reading.conform import NewRows, conform

MOST_FILTERS = 50  # more are a spectrum, whose points are no filter's readings


def predictions_of(
    predictor: Predictor, given: Any, choices: Mapping[str, Any] | None = None
) -> Predictions:
    try:
        rows = conform(given, predictor.expected, choices)
    except InputError:
        direct = predictor.from_readings
        if not direct or not (readings := _readings(direct, given, choices)):
            raise
        return direct.predict(readings)
    return predictor.predict(rows)


def _readings(direct: Predictor, given: Any, choices: Mapping[str, Any] | None) -> NewRows | None:
    with suppress(InputError):
        rows = conform(given, direct.expected, choices)
        measured, notes = int((~np.isnan(rows.values)).any(axis=0).sum()), rows.source.notes
        if measured <= MOST_FILTERS and not with_code(notes, "interpolated"):
            said = note("filter_readings", count=measured)
            return replace(rows, source=replace(rows.source, notes=(*notes, said)))
    return None


def predictions_of_each(
    predictors: Sequence[Predictor], given: Any, choices: Mapping[str, Any] | None = None
) -> dict[str, Predictions]:
    """By property."""
    if predictors[1:] and choices and choices.get("target"):
        raise InputError("With several properties, reference values go by their columns' names.")
    found = {
        predictor.target: predictions_of(predictor, given, choices) for predictor in predictors
    }
    if len({predictions.rows.samples for predictions in found.values()}) > 1:
        raise InputError("The properties' models read different rows here. Check the header.")
    return found
