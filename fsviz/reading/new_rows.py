"""A program's rows, checked against the features that a model was trained on."""

from typing import Any

import numpy as np
import pandas as pd

from fsviz.data import Features, Floats, InputError
from fsviz.reading.axis import positions_in


def rows_of(given: Any, features: Features) -> Floats:
    """A DataFrame's columns go by their names or positions, and an array's by their order."""
    if isinstance(given, pd.Series):
        given = given.to_frame().T
    if isinstance(given, pd.DataFrame) and not given.columns.equals(pd.RangeIndex(len(features))):
        given = given.iloc[:, _columns([str(name) for name in given.columns], features)]
    try:
        rows = np.atleast_2d(np.asarray(given, float))
    except (TypeError, ValueError) as error:
        raise InputError(f"The rows must be numbers ({error}).") from None
    if rows.ndim != 2 or rows.shape[1] != len(features) or not len(rows):
        raise InputError(
            f"The model takes rows of all {features.describe()}, as they were before any "
            f"preprocessing, but these have the shape {rows.shape}."
        )
    if (unusable := np.isinf(rows).any(axis=1) | np.isnan(rows).all(axis=1)).any():
        raise InputError(f"Row {unusable.argmax() + 1} is empty, or has an infinite value.")
    return rows


def _columns(headers: list[str], features: Features) -> list[int]:
    by_name = {name: j for j, name in enumerate(headers)}
    by_position = {position: j for j, position in enumerate(positions_in(headers)[0].tolist())}
    positions = [None] * len(features) if features.axis is None else features.axis.tolist()
    found = []
    for name, position in zip(features.names, positions, strict=True):
        if (column := by_name.get(name, by_position.get(position))) is None:
            raise InputError(f"The model needs the column “{name}”, which these rows lack.")
        found.append(column)
    return found
