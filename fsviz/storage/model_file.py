"""A model as one JSON file, as in docs/model-file.md. Arrays are written out, never pickled."""

import io
import json
from collections.abc import Sequence
from typing import IO, Any

import numpy as np

from fsviz.data import Array, InputError, Source
from fsviz.limits import PastLimit, limits
from fsviz.prediction.predictor import Predictor
from fsviz.reading.conform import NewRows
from fsviz.reading.files import File
from fsviz.storage.codec import Codec, Unknown
from fsviz.storage.documents import read_document
from fsviz.storage.upgrade import MODEL_SCHEMAS, model_about, model_parts

FORMAT, VERSION = "fsviz model", 3
PARTS = (
    "model", "checks", "own_checks", "calibration", "threshold", "move", "specimens", "class_means",
    "spreads", "strangers_accepted",
)  # fmt: skip
SEVERAL = "properties"
HEADING = "format", "version", "target", "about"


def _array(values: Any) -> Array:
    array = np.array(values)
    if array.dtype.kind not in "if" or not np.isfinite(array).all():
        raise ValueError("not numbers")
    return array


def _codec(version: int) -> Codec:
    return Codec(MODEL_SCHEMAS[version], np.ndarray.tolist, _array)


def write_model(predictors: Sequence[Predictor], stream: IO[bytes]) -> None:
    """Of one target, or of several properties."""
    encode = _codec(VERSION).encode
    models = [
        {"target": one.target, "about": one.about} | {p: encode(getattr(one, p)) for p in PARTS}
        for one in predictors
    ]
    document = {"format": FORMAT, "version": VERSION} | (
        {SEVERAL: models} if models[1:] else models[0]
    )
    stream.write(json.dumps(document, ensure_ascii=False, allow_nan=False).encode())


def is_model_file(files: list[File]) -> bool:
    return len(files) == 1 and FORMAT.encode() in files[0].read(200)


def read_model(file: File) -> tuple[Predictor, ...]:
    with file.open() as stream:
        size = stream.seek(0, io.SEEK_END) / 1e6
    limits().check("upload_mb", size, f"{file.name} is too large: its size in MB")
    try:
        document = read_document(file, file.name, number=1, byte=1 / 24)
        if document["format"] != FORMAT:
            raise ValueError(document["format"])
        if document["version"] > VERSION:
            raise Unknown(f"format {document['version']}")
        version, codec = document["version"], _codec(document["version"])
        found = tuple(
            _predictor(stored, version, codec) for stored in document.get(SEVERAL, [document])
        )
        if len({model.target for model in found}) != len(found) or not found:
            raise ValueError("its properties repeat")
    except PastLimit:
        raise
    except Unknown as newer:
        raise InputError(
            f"{file.name} was saved by a newer fsviz ({newer}): update fsviz to use it."
        ) from None
    except Exception:  # whatever is wrong inside, the file is of no use
        raise InputError(
            f"{file.name} is damaged, or is not an fsviz model. A study's model is its model.json."
        ) from None
    return found


def _predictor(document: dict[str, Any], version: int, codec: Codec) -> Predictor:
    stored = {name: codec.decode(part) for name, part in document.items() if name not in HEADING}
    parts = model_parts(version, stored)
    if unknown := parts.keys() - set(PARTS):
        raise Unknown(min(unknown))
    about = model_about(version, dict(document["about"]))
    predictor = Predictor(target=str(document["target"]), about=about, **parts)
    _try_out(predictor)
    return predictor


def _try_out(predictor: Predictor) -> None:
    """NumPy would stretch an array of one number to any length, so lengths are compared too."""
    model, raw = predictor.model, predictor.model.lead.preprocessor
    fitting = raw.fill.shape == predictor.spreads.shape == (len(raw.features),)
    for member in model.members:
        used = member.columns.shape
        fitting &= used == member.scaler.means.shape == member.scaler.factors.shape
        fitting &= bool(member.columns.min() >= 0)
    for checks in filter(None, (predictor.checks, predictor.checks.shapes, predictor.own_checks)):
        for pca in (checks.domain.pca, *(domain.pca for domain in checks.classes)):
            fitting &= pca.means.shape == pca.factors.shape == checks.columns.shape
    if predictor.move:
        fitting &= predictor.move.offset.shape == raw.fill.shape
    if predictor.class_means is not None:
        fitting &= predictor.class_means.shape == (len(model.classes), len(raw.features))
    if not fitting or model.decided(raw.fill[None])[0].shape != (1, max(1, len(model.classes))):
        raise ValueError("its parts do not fit together")
    predictor.predict(NewRows(("mean",), raw.fill[None], (None,), ((),), None, None, Source()))
