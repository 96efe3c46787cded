"""A caller's own X, y and options: checked, and described once for every selector."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fsviz.data import Array, Floats, InputError, Ints, Scaling
from fsviz.documenting import Function, numpydoc
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector
from fsviz.selectors.training import TrainingSet
from fsviz.target import Task

SEED = Option("seed", "Seed", 0, 0, 2**64 - 1)
SHARED = {
    "X": "array of shape (samples, features)\nFinite numbers.",
    "y": "array of shape (samples,)\nA class label for each sample; with a `task`, or a quantity.",
    "task": "{'classification', 'regression'}\nBy default, numbers with fractions are a quantity.",
    "seed": "int\nFor the selector's random draws.",
    "scaling": "{'none', 'unit', 'pareto'}\nOf the features, before PLS.",
    "axis": "array of shape (features,)\nEach feature's position.",
}


def scorer(selector: Selector) -> Callable[[Function], Function]:
    """Completes the docstring of a selector's public function."""
    options = {
        option.name: f"{type(option.default).__name__}\n{option.label}, from {option.lowest:g} to "
        f"{option.highest:g}."
        for option in selector.options
    }
    return numpydoc(SHARED | options, "ndarray of shape (features,)\nHigher is better.")


def scores(
    selector: Selector,
    X: ArrayLike,
    y: ArrayLike,
    seed: int = 0,
    task: Task | None = None,
    scaling: Scaling = "unit",
    axis: ArrayLike | None = None,
    **options: float,
) -> Floats:
    if scaling not in get_args(Scaling):
        raise InputError(f"scaling must be “none”, “unit” or “pareto”, not {scaling!r}.")
    check_option(SEED, seed)
    for option in selector.options:
        check_option(option, options[option.name])
    values = _values(X)
    target = checked_target(
        y, len(values), task if "regression" in selector.tasks else "classification"
    )
    positions = None if axis is None else _positions(axis, values.shape[1])
    training = TrainingSet(values, target, seed, axis=positions, scaling=scaling)
    return selector.score(training, **options)


def check_option(option: Option, value: object) -> None:
    whole = isinstance(option.default, int)
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral if whole else Real)
        or not option.lowest <= float(value) <= option.highest
    ):
        raise InputError(
            f"{option.name} must be a {'whole number' if whole else 'number'} from "
            f"{option.lowest:,} to {option.highest:,}, not {value!r}."
        )


def _values(X: ArrayLike) -> Floats:
    try:
        values = np.asarray(X, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"X must be a dense table of numbers ({error}).") from None
    if values.ndim != 2 or not values.size:
        raise InputError(f"X must be samples × features, but its shape is {values.shape}.")
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        fault = "missing (NaN)" if np.isnan(values[row, column]) else "infinite"
        raise InputError(f"X[{row}, {column}] is {fault}. Fill it in, or leave the sample out.")
    return values


def _positions(axis: ArrayLike, features: int) -> Floats:
    try:
        positions = np.asarray(axis, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"axis must be numbers ({error}).") from None
    if positions.shape != (features,) or not np.isfinite(positions).all():
        raise InputError(f"axis needs a finite position for each of {features} features.")
    return positions


def checked_target(y: ArrayLike, samples: int, task: Task | None) -> Array:
    if task is not None and task not in BOTH_TASKS:
        raise InputError(f"task must be “classification” or “regression”, not {task!r}.")
    labels = np.asarray(y, dtype=object)
    if labels.shape not in ((samples,), (samples, 1)):
        raise InputError(
            f"y needs one label for each of {samples} samples, but its shape is {labels.shape}."
        )
    labels = labels.ravel()
    if task == "regression" or (task is None and _has_fractions(labels)):
        return _quantity(labels)
    return _class_codes(labels)


def _has_fractions(labels: Array) -> bool:
    known = labels[~pd.isna(labels)]
    return all(isinstance(value, Real) for value in known) and not all(
        float(value).is_integer() for value in known
    )


def _quantity(labels: Array) -> Floats:
    try:
        amounts = np.where(pd.isna(labels), np.nan, labels).astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"A quantity y must be numbers ({error}).") from None
    if not np.isfinite(amounts).all():
        row = np.isfinite(amounts).argmin()
        fault = "missing" if np.isnan(amounts[row]) else "infinite"
        raise InputError(f"y[{row}] is {fault}. Fill it in, or leave the sample out.")
    if np.ptp(amounts) == 0:
        raise InputError("y is the same in every sample.")
    return amounts


def _class_codes(labels: Array) -> Ints:
    codes, classes = pd.factorize(labels, sort=True)
    if codes.min() < 0:
        raise InputError(f"y[{codes.argmin()}] is missing. Label the sample, or leave it out.")
    if len(classes) < 2:
        raise InputError(f"y has only one class, “{classes[0]}”. A selector needs at least two.")
    if len(classes) == len(labels) > 2:
        raise InputError(
            "Every value of y is different, so they are not class labels. For a quantity, "
            'use a selector that takes task="regression".'
        )
    return codes
