"""A model in Python: predict with it, move it to another instrument, and save it."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fsviz.api.arguments import PathLike, check_name, rows_or_files
from fsviz.data import Array, InputError, listing
from fsviz.export.formula import formula_table
from fsviz.export.single_files import model_file
from fsviz.prediction.formula import formula_of
from fsviz.prediction.new_rows import predictions_of_each
from fsviz.prediction.predictor import Predictions, Predictor
from fsviz.prediction.transfer import transfer
from fsviz.reading.conform import NewRows, conform
from fsviz.reading.files import on_disk
from fsviz.reading.labels import as_text
from fsviz.storage.model_file import read_model, write_model
from fsviz.views.notes import remarks, said, worded
from fsviz.views.predictor import HOLDS_SPECTRA
from fsviz.views.properties import all_metrics, all_predictions, of_each
from fsviz.views.transfer import recorded
from fsviz.views.words import quoted, sentence
from fsviz.writing import IS_AN_INPUT


class PredictionWarning(UserWarning):
    """The predictions were made, but some should be checked."""


class Model:
    """A study's final model, fitted on all its training samples; or those of several properties.

    `Study.model`, `Studies.model` and `fsviz.open_model` give one.
    """

    def __init__(self, predictors: Sequence[Predictor], inputs: Iterable[Path] = ()) -> None:
        self._predictors = tuple(predictors)
        self._inputs = set(inputs)  # every file that it came from or has read

    def __str__(self) -> str:
        said = "instead", "description", "error", "strangers", "warning"
        return "\n".join(
            sentence(*map(predictor.about.get, said)) for predictor in self._predictors
        )

    @property
    def features(self) -> list[str]:
        """The names of the features that it uses. For filters, those are their centres."""
        names = (name for predictor in self._predictors for name in predictor.model.features.names)
        return list(dict.fromkeys(names))

    def predict(self, X: Any) -> Array | pd.DataFrame:
        """Predict new samples. Odd ones raise a `UserWarning`.

        Parameters
        ----------
        X : path, what `read` gave, DataFrame or array
            Raw rows. A DataFrame's columns go by name, and an array's by order. A model of
            filters also takes just their readings: in an array, in the order of `features`.

        Returns
        -------
        ndarray of shape (rows,), or a DataFrame with a column for each of several properties
            Class names or numbers. A row that cannot be predicted has "" or NaN.
        """
        found = self._predictions(X)
        for text in of_each({name: _warnings(predictions) for name, predictions in found.items()}):
            warnings.warn(text, PredictionWarning, stacklevel=2)
        predicted = {name: predictions.predicted for name, predictions in found.items()}
        if len(predicted) == 1:
            return next(iter(predicted.values()))
        return pd.DataFrame(predicted, X.index if isinstance(X, pd.DataFrame) else None)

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
        found = self._predictions(X)
        if name == "predictions":
            return all_predictions(found)
        if not any(predictions.score.cases for predictions in found.values()):
            why = " ".join(
                worded(note) for predictions in found.values() for note in predictions.score.notes
            )
            raise InputError(why or f"The figures of merit need {listing(quoted(found))}.")
        return all_metrics(found)

    def formula(self) -> pd.DataFrame:
        """A linear model's coefficients, for the values as they are measured.

        Returns
        -------
        DataFrame
            `feature` and `coefficient`, with the intercept last. Classes and properties have a
            column each. `attrs["gives"]` says what the sum is: the target, or perhaps its root.
        """
        return formula_table(list(map(formula_of, self._predictors)))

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
            The reference values or classes of `new`, unless it has them. For several properties,
            a DataFrame with a column for each.

        Returns
        -------
        Model
            For the other instrument. This one is unchanged.
        """
        moved = []
        for predictor in self._predictors:
            rows = self._rows(new, predictor)
            if y is not None:
                own = self._references(y, predictor.target)
                if own.size != len(rows.samples):
                    raise InputError(f"There are {len(rows.samples)} rows, but {own.size} labels.")
                rows = replace(rows, truth=as_text(own))
            old = None if standards is None else self._rows(standards, predictor)
            moved.append(recorded(transfer(predictor, rows, old)))
        return Model(moved, self._inputs)

    def _references(self, y: Any, target: str) -> Array:
        if len(self._predictors) == 1:
            return np.ravel(y)
        if not (isinstance(y, pd.DataFrame) and target in y):
            raise InputError(f"For several properties, y is a DataFrame with a column “{target}”.")
        return y[target].to_numpy()

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model file.

        Parameters
        ----------
        path : path
        overwrite : bool
            Whether to replace a file that is there.
        """
        # A model that was opened knows its training files by their contents alone.
        trained_on = self._predictors[0].about.get("checksums", {}).values()
        if Path(path).resolve().is_file() and _checksum(Path(path)) in trained_on:
            raise InputError(f"{path} {IS_AN_INPUT}")
        if any(predictor.model.holds_training_rows for predictor in self._predictors):
            warnings.warn(HOLDS_SPECTRA, stacklevel=2)
        with model_file(Path(path), overwrite, self._inputs) as stream:
            write_model(self._predictors, stream)

    def _rows(self, X: Any, predictor: Predictor) -> NewRows:
        rows = conform(rows_or_files(X), predictor.expected)
        self._inputs.update(rows.source.locations)
        return rows

    def _predictions(self, X: Any) -> dict[str, Predictions]:
        given, has_filters = rows_or_files(X), self._predictors[0].model.from_readings
        if has_filters and isinstance(X, np.ndarray) and X.shape[-1:] == (len(self.features),):
            given = pd.DataFrame(np.atleast_2d(X), columns=self.features)
        found = predictions_of_each(self._predictors, given)
        self._inputs.update(
            path for predictions in found.values() for path in predictions.rows.source.locations
        )
        return found


def _warnings(found: Predictions) -> list[str]:
    texts = said(found.rows.source, "warning")
    texts += [worded(fact) for fact in found.notes if fact.level == "warning"]
    rows = zip(found.rows.samples, found.remarks, found.warned, strict=True)
    if odd := [f"“{name}”: {remarks(notes)}" for name, notes, warned in rows if warned]:
        texts.append(f"Odd samples: {listing(odd, 10)}.")
    return texts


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
