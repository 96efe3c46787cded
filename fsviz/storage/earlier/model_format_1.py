"""Model files of format 1: one pipeline, and limits on all its preprocessed features."""

from typing import Any

import numpy as np

from fsviz.prediction.checks import Checks
from fsviz.prediction.final import FinalModel, Pipeline
from fsviz.storage.schema import MODEL_SCHEMA, kind


def _model(classes: tuple[str, ...], features: Any, **pipeline: Any) -> FinalModel:
    return FinalModel((Pipeline(**pipeline),), classes)


SCHEMA = MODEL_SCHEMA | {
    "Model": kind(_model, "preprocessor columns features scaler fitted classes")
}


def parts(model: FinalModel, limits: Any) -> dict[str, Any]:
    preprocessor = model.lead.preprocessor
    return {"model": model, "checks": Checks(preprocessor, np.arange(preprocessor.count), limits)}
