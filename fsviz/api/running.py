"""Reading data and running a study, from Python."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fsviz.api.arguments import PathLike, rows_and_labels
from fsviz.api.study import Study
from fsviz.data import Dataset, InputError, Rankings
from fsviz.execution.workers import workers_for
from fsviz.planning.settings import Settings
from fsviz.reading.arrays import dataset_of
from fsviz.reading.choices import Choices
from fsviz.reading.conform import with_test_set
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import interpret
from fsviz.selectors.custom import custom
from fsviz.study.stages import run_to_end
from fsviz.views.notes import said, worded


class ReadingWarning(UserWarning):
    """The data were read, but the reading should be checked."""


def read(*paths: PathLike, **choices: Any) -> Dataset | Rankings:
    """Read spectra or rankings.

    Parameters
    ----------
    *paths
        Files, folders or zips.
    **choices
        Corrections of any guess, such as ``target="origin"`` or ``unit="nm"``.

    Returns
    -------
    object
        For `run_study` or `Model.predict`.
    """
    data = interpret(on_disk(list(map(Path, paths))), Choices.checked(choices)).required()
    _warn(data)
    return data


def _warn(data: Dataset | Rankings) -> None:
    for text in said(data.source, "warning", "question"):
        warnings.warn(text, ReadingWarning, stacklevel=3)


def run_study(
    data: Any,
    target: Any = None,
    *,
    groups: Any = None,
    axis: Any = None,
    test: Any = None,
    workers: int = -1,
    scheduler: str | None = None,
    **settings: Any,
) -> Study:
    """Run a study.

    Parameters
    ----------
    data : what `read` gave, DataFrame, or array of shape (samples, features)
    target, groups : column name or array of shape (samples,), optional
        For a DataFrame or an array: the classes or quantity, and each row's specimen.
    axis : array of shape (features,), optional
        For a DataFrame or an array: each feature's position.
    test : path, what `read` gave, DataFrame with the target, or (X, y), optional
    workers : int
        The cores to use; -1 is all.
    scheduler : str, optional
        The address of a Dask cluster.
    **settings
        As for `fsviz run`. `selectors` may also hold functions and scikit-learn estimators, and
        `batch` may have a value for each row. A DataFrame or an array takes reading choices too.

    Returns
    -------
    Study

    Examples
    --------
    >>> study = run_study(read("coffee.csv"))
    >>> study.table("bands", k=20)
    """
    if not isinstance(data, Dataset | Rankings):
        choices = {
            name: settings.pop(name) for name in settings.keys() & Choices.model_fields.keys()
        }
        data = dataset_of(data, target, groups, axis, **choices)
        _warn(data)
    elif not (target is groups is axis is None):
        raise InputError("For files, give the target and groups to fsviz.read.")
    if not isinstance(batch := settings.get("batch"), str | None):
        data, settings["batch"] = _with_batches(data, batch), "batch"
    if test is not None:
        data = with_test_set(data, *rows_and_labels(test))
    given, own = settings.get("selectors"), []
    if given is not None and not isinstance(given, str):
        named = given.items() if isinstance(given, Mapping) else [(None, each) for each in given]
        own = [custom(each, name) for name, each in named if not isinstance(each, str)]
        settings["selectors"] = [each for _, each in named if isinstance(each, str)]
    checked = Settings.checked(settings)
    with workers_for(scheduler, workers) as working:
        results = run_to_end(data, checked, working, custom=own)
    for failure in results.selections.failures:
        warnings.warn(worded(failure), RuntimeWarning, stacklevel=2)
    return Study(data.source.name, results)


def _with_batches(data: Dataset | Rankings, batch: Any) -> Dataset:
    if not isinstance(data, Dataset) or np.ndim(batch) != 1 or len(batch) < data.row_numbers.max():
        raise InputError("`batch` is the name of a column, or has a value for each sample.")
    labels = np.array(["" if pd.isna(cell) else str(cell) for cell in batch])
    return replace(data, columns={**data.columns, "batch": labels[data.row_numbers - 1]})
