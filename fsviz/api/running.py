"""Reading data and running a study, from Python."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fsviz.api.arguments import PathLike, rows_and_labels
from fsviz.api.studies import Studies
from fsviz.api.study import Study
from fsviz.data import Dataset, InputError, Rankings
from fsviz.execution.workers import workers_for
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared_together
from fsviz.planning.settings import Settings
from fsviz.reading.arrays import dataset_of
from fsviz.reading.choices import Choices
from fsviz.reading.conform import with_test_set
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import interpret
from fsviz.reading.roles.properties import each_property, names_in, properties_of
from fsviz.selectors.custom import custom
from fsviz.selectors.declaration import Selector
from fsviz.study.results import Results
from fsviz.study.stages import run_prepared, run_to_end
from fsviz.views.notes import said, worded
from fsviz.views.properties import of_each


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
        data = dataset_of(data, target, groups, axis, **_taken_choices(settings))
        _warn(data)
    elif not (target is groups is axis is None):
        raise InputError("For files, give the target and groups to fsviz.read.")
    if properties_of(data):
        raise InputError("These data have several targets. Give them to fsviz.run_studies.")
    (data,), checked, own = _set_up([data], test, settings)
    with workers_for(scheduler, workers) as working:
        return _study(run_to_end(data, checked, working, custom=own))


def run_studies(
    data: Any,
    targets: Any = None,
    *,
    groups: Any = None,
    axis: Any = None,
    test: Any = None,
    workers: int = -1,
    scheduler: str | None = None,
    **settings: Any,
) -> Studies:
    """Run a study for each of several quantities, with the same test rows.

    Parameters
    ----------
    data : what `read` gave, DataFrame, or array of shape (samples, features)
    targets : list of column names, or a DataFrame with a column for each property
        By default those that `read` was given. A sample that lacks one serves the others.
    groups, axis, test, workers, scheduler, **settings
        As for `run_study`.

    Returns
    -------
    Studies

    Examples
    --------
    >>> studies = run_studies(read("corn.csv"), ["Oil", "Protein"])
    >>> studies.table("properties")
    """
    if isinstance(data, Dataset | Rankings):
        if not (groups is axis is None):
            raise InputError("For files, give the groups to fsviz.read.")
        datasets = _read_again(data, targets)
    else:
        datasets = _from_memory(data, targets, groups, axis, _taken_choices(settings))
    for text in of_each(
        {one.labels.name: said(one.source, "warning", "question") for one in datasets}
    ):
        warnings.warn(text, ReadingWarning, stacklevel=2)
    tested, checked, own = _set_up(list(datasets), test, settings)
    ready = prepared_together([one for one in tested if isinstance(one, Dataset)], checked)
    for one in ready:  # before the wait for any
        Plan.of(*one, own)
    with workers_for(scheduler, workers) as working:
        studies = {d.labels.name: _study(run_prepared(d, s, working, custom=own)) for d, s in ready}
    return Studies(datasets[0].source.name, studies)


def _read_again(data: Dataset | Rankings, targets: Any) -> list[Dataset]:
    """Its samples are those that have one target, so the files are read for each."""
    source = data.source
    if not isinstance(data, Dataset):
        raise InputError("Several properties need samples, and these are rankings.")
    files = on_disk(list(source.locations))
    if {sha for _, sha in source.checksums} != {file.checksum() for file in files}:
        raise InputError("The files have changed since they were read. Read them again.")
    columns = [*data.columns, *data.features.names, *([data.target.name] if data.target else [])]
    choices = {name: given for name, given in source.choices if name != "ignored_files"}
    return each_property(
        _several(properties_of(data) if targets is None else targets, columns),
        choices,
        lambda own: interpret(files, Choices.checked(own)).required(),
    )


def _from_memory(
    values: Any, targets: Any, groups: Any, axis: Any, choices: dict[str, Any]
) -> list[Dataset]:
    columns = values.columns if isinstance(values, pd.DataFrame) else ()
    given = dict(targets.items()) if isinstance(targets, pd.DataFrame | Mapping) else None
    names = _several(targets if given is None else list(given), list(map(str, columns)))

    def read(own: dict[str, Any]) -> Dataset:
        name = own["target"]
        others = {key: value for key, value in own.items() if key != "target"}
        if given is None:
            apart = [column for column in columns if str(column) in names and str(column) != name]
            features = values if axis is None else values.drop(columns=apart)
            return dataset_of(features, name, groups, axis, **others)
        amounts = {str(key): column for key, column in given.items()}[name]
        data = dataset_of(values, np.asarray(amounts), groups, axis, **others)
        return replace(data, target=replace(data.labels, name=name))

    return each_property(names, choices, read)


def _several(targets: Any, columns: list[str]) -> list[str]:
    names = names_in(targets, columns) if isinstance(targets, str) else targets
    names = [] if np.ndim(names) != 1 else list(dict.fromkeys(map(str, names)))
    if len(names) < 2:
        raise InputError("Name two properties or more. For one, there is fsviz.run_study.")
    return names


def _taken_choices(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: settings.pop(name) for name in settings.keys() & Choices.model_fields.keys()}


def _set_up(
    datasets: list[Dataset | Rankings], test: Any, settings: dict[str, Any]
) -> tuple[list[Dataset | Rankings], Settings, list[Selector]]:
    """The data with their batches and test rows, the settings, and the caller's own selectors."""
    batch = settings.get("batch")
    if not isinstance(batch, str | None):
        datasets, settings["batch"] = [_with_batches(data, batch) for data in datasets], "batch"
    if test is not None:
        rows, labels = rows_and_labels(test)
        datasets = [
            with_test_set(data, rows, _own_labels(labels, data, len(datasets))) for data in datasets
        ]
    given, own = settings.get("selectors"), []
    if given is not None and not isinstance(given, str):
        named = given.items() if isinstance(given, Mapping) else [(None, one) for one in given]
        own = [custom(one, name) for name, one in named if not isinstance(one, str)]
        settings["selectors"] = [one for _, one in named if isinstance(one, str)]
    return datasets, Settings.checked(settings), own


def _own_labels(labels: Any, data: Dataset | Rankings, targets: int) -> Any:
    if labels is None or targets == 1 or not isinstance(data, Dataset):
        return labels
    if not (isinstance(labels, pd.DataFrame | Mapping) and data.labels.name in labels):
        raise InputError(f"The test set's reference values need a column “{data.labels.name}”.")
    return np.asarray(labels[data.labels.name])


def _study(results: Results) -> Study:
    for failure in results.selections.failures:
        warnings.warn(worded(failure), RuntimeWarning, stacklevel=3)
    return Study(results.data.source.name, results)


def _with_batches(data: Dataset | Rankings, batch: Any) -> Dataset:
    if not isinstance(data, Dataset) or np.ndim(batch) != 1 or len(batch) < data.row_numbers.max():
        raise InputError("`batch` is the name of a column, or has a value for each sample.")
    labels = np.array(["" if pd.isna(cell) else str(cell) for cell in batch])
    return replace(data, columns={**data.columns, "batch": labels[data.row_numbers - 1]})
