"""A model fitted on all of a study's samples, which predicts from raw rows."""

from dataclasses import dataclass

import numpy as np

from fsviz.data import Array, Dataset, Features, Floats, InputError, Ints
from fsviz.design.streams import Stream, generator
from fsviz.models.catalogue import MODELS
from fsviz.models.declaration import Fitted, Fold
from fsviz.models.scaling import Scaler
from fsviz.preprocessing.recipe import Preprocessor, Recipe
from fsviz.study.evaluation import lists_of
from fsviz.study.results import Results


def final_list(results: Results, selector: str | None, k: int) -> Ints:
    """The features that the tested procedure takes when it is given every sample, best first."""
    if selector is None:
        return np.arange(len(results.selections.features))
    assert results.refits
    consensus = results.settings.protocol == "consensus"
    runs = (results.selections if consensus else results.refits).runs[selector]
    lists = lists_of(runs, np.array([k]), consensus)(0)
    return lists[:k] if isinstance(lists, np.ndarray) else lists[0]


@dataclass(frozen=True, eq=False)
class FinalModel:
    preprocessor: Preprocessor
    columns: Ints  # among the preprocessed features
    features: Features  # those columns
    scaler: Scaler
    fitted: Fitted
    classes: tuple[str, ...]  # none for a quantity

    @classmethod
    def of(cls, results: Results, columns: Ints) -> "FinalModel":
        data, settings = results.spectra, results.settings
        assert isinstance(data, Dataset)
        if not columns.size:
            raise InputError("Given every sample, this selector chose no feature.")
        recipe = Recipe.of(data, settings.preprocessing)
        preprocessor, spectra = recipe.fit(np.arange(len(data.samples)))
        values = spectra.values[:, columns]
        scaler = Scaler.of(values)
        seed = int(generator(settings.seed, Stream.MODEL, 0).integers(2**31))
        fold = Fold(scaler(values), data.y, seed, settings.components)
        (fitted,) = MODELS[settings.model].fit(fold, np.array([len(columns)]))
        features = spectra.features.take(columns)
        return cls(preprocessor, columns, features, scaler, fitted, tuple(data.classes or ()))

    def decisions(self, rows: Floats) -> Floats:
        return self.fitted.decisions(self.scaler(self.preprocessor(rows).values[:, self.columns]))

    def predict(self, rows: Floats) -> Array:
        decisions = self.decisions(rows)
        if not self.classes:
            return np.asarray(decisions[0])
        return np.asarray(np.array(self.classes)[decisions.argmax(axis=0)])
