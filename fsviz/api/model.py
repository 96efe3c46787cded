"""A model in Python: predict with it, move it to another instrument, and save it."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fsviz.api.arguments import PathLike, check_name, rows_or_files
from fsviz.data import Array, InputError, listing
from fsviz.export.single_files import model_file
from fsviz.prediction.predictor import Predictor
from fsviz.prediction.transfer import transfer
from fsviz.reading.conform import NewRows, conform
from fsviz.reading.files import on_disk
from fsviz.reading.labels import as_text
from fsviz.storage.model_file import read_model, write_model
from fsviz.views.notes import remarks, said, worded
from fsviz.views.predictor import HOLDS_SPECTRA, metrics_table, predictions_table
from fsviz.views.transfer import recorded
from fsviz.writing import IS_AN_INPUT


class PredictionWarning(UserWarning):
    """The predictions were made, but some should be checked."""


class Model:
    """A study's final model, fitted on all its training samples.

    `Study.model` and `fsviz.open_model` give one.
    """

    def __init__(self, predictor: Predictor, inputs: Iterable[Path] = ()) -> None:
        self._predictor = predictor
        self._inputs = set(inputs)  # every file that it came from or has read

    def __str__(self) -> str:
        about = self._predictor.about
        return " ".join(
            filter(None, map(about.get, ("description", "error", "strangers", "warning")))
        )

    @property
    def features(self) -> list[str]:
        """The names of the features that it uses."""
        return list(self._predictor.model.features.names)

    def predict(self, X: Any) -> Array:
        """Predict new samples. Odd ones raise a `UserWarning`.

        Parameters
        ----------
        X : path, what `read` gave, DataFrame or array
            Raw rows. A DataFrame's columns go by name, and an array's by order.

        Returns
        -------
        ndarray of shape (rows,)
            Class names or numbers. A row that cannot be predicted has "" or NaN.
        """
        found = self._predictor.predict(self._rows(X))
        texts = [
            *said(found.rows.source, "warning"),
            *(worded(each) for each in found.notes if each.level == "warning"),
        ]
        rows = zip(found.rows.samples, found.remarks, found.warned, strict=True)
        if odd := [f"“{name}”: {remarks(notes)}" for name, notes, warned in rows if warned]:
            texts.append(f"Odd samples: {listing(odd, 10)}.")
        for text in texts:
            warnings.warn(text, PredictionWarning, stacklevel=2)
        return found.predicted

    def table(self, name: str, X: Any) -> pd.DataFrame:
        """The predictions for new samples, or their figures of merit.

        Parameters
        ----------
        name : {"predictions", "metrics"}
            For "metrics", `X` must have the target.
        X : path, what `read` gave, DataFrame or array

        Returns
        -------
        DataFrame
        """
        check_name("table", name, ("predictions", "metrics"))
        found = self._predictor.predict(self._rows(X))
        if name == "predictions":
            return predictions_table(found)
        if not found.score.cases:
            why = " ".join(map(worded, found.score.notes))
            raise InputError(why or f"The figures of merit need “{self._predictor.target}”.")
        return metrics_table(found)

    def transfer(self, new: Any, standards: Any = None, y: Any = None) -> "Model":
        """Move the model to another instrument. Printing the result gives its error there.

        Parameters
        ----------
        new : path, what `read` gave, DataFrame or array
            A few samples, measured on the other instrument.
        standards : as `new`, optional
            The same samples, measured on the model's own instrument. They are paired by name or,
            where they have none, by order.
        y : array of shape (rows,), optional
            The reference values or classes of `new`, unless it has them.

        Returns
        -------
        Model
            For the other instrument. This one is unchanged.
        """
        rows = self._rows(new)
        if y is not None:
            if np.size(y) != len(rows.samples):
                raise InputError(f"There are {len(rows.samples)} rows, but {np.size(y)} labels.")
            rows = replace(rows, truth=as_text(np.ravel(y)))
        old = None if standards is None else self._rows(standards)
        return Model(recorded(transfer(self._predictor, rows, old)), self._inputs)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model file.

        Parameters
        ----------
        path : path
        overwrite : bool
            Whether to replace a file that is there.
        """
        # A model that was opened knows its training files by their contents alone.
        trained_on = self._predictor.about.get("checksums", {}).values()
        if Path(path).resolve().is_file() and _checksum(Path(path)) in trained_on:
            raise InputError(f"{path} {IS_AN_INPUT}")
        if self._predictor.model.holds_training_rows:
            warnings.warn(HOLDS_SPECTRA, stacklevel=2)
        with model_file(Path(path), overwrite, self._inputs) as stream:
            write_model(self._predictor, stream)

    def _rows(self, X: Any) -> NewRows:
        rows = conform(rows_or_files(X), self._predictor.expected)
        self._inputs.update(rows.source.locations)
        return rows


def _checksum(path: Path) -> str:
    return on_disk([path.resolve()])[0].checksum()


def open_model(path: PathLike) -> Model:
    """Open a model file, from the dashboard or from `save`.

    Parameters
    ----------
    path : path

    Returns
    -------
    Model
    """
    return Model(read_model(on_disk([Path(path)])[0]), [Path(path).absolute()])
