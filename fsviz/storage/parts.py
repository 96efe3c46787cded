"""A study's parts as bytes: a zip of one JSON document and plain arrays, never pickles.

In the JSON, {"$array": "0.npy"} stands for an array, and {"$type": "Runs", ...} for a value.
"""

import io
import json
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np

from fsviz.storage import format_1
from fsviz.storage.schema import SCHEMA, VERSION

SCHEMAS = {1: format_1.SCHEMA, VERSION: SCHEMA}
STORED_NAMES = {kind.build: name for name, kind in SCHEMA.items()}


class Unknown(ValueError):
    """A well-formed name that this fsviz does not know."""


def pack(value: Any) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        document = {"version": VERSION, "value": encode(value, archive)}
        archive.writestr("part.json", json.dumps(document, ensure_ascii=False))
    return buffer.getvalue()


def unpack(packed: bytes) -> Any:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        document = json.loads(archive.read("part.json"))
        if "version" not in document:
            return decode(document, archive, 1)
        return decode(document["value"], archive, document["version"])


def encode(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, np.ndarray):
        name = f"arrays/{len(archive.filelist)}.npy"
        with archive.open(name, "w", force_zip64=True) as member:
            np.lib.format.write_array(member, value, allow_pickle=False)
        return {"$array": name}
    if stored := STORED_NAMES.get(type(value)):
        fields = SCHEMA[stored].fields.items()
        return {"$type": stored} | {key: encode(getattr(value, at), archive) for key, at in fields}
    if isinstance(value, Mapping):  # pairs, so that no name of a user's can pass for a marker
        return {"$items": [[key, encode(item, archive)] for key, item in value.items()]}
    if isinstance(value, tuple):
        return [encode(item, archive) for item in value]
    return value


def decode(value: Any, archive: zipfile.ZipFile, version: int) -> Any:
    if isinstance(value, list):
        return tuple(decode(item, archive, version) for item in value)
    if not isinstance(value, dict):
        return value
    if "$array" in value:
        with archive.open(value["$array"]) as member:
            return np.lib.format.read_array(member, allow_pickle=False)
    if "$items" in value:
        return {key: decode(item, archive, version) for key, item in value["$items"]}
    stored = dict(value)
    if (name := stored.pop("$type")) not in SCHEMAS[version]:
        raise Unknown(name)
    build, fields = SCHEMAS[version][name]
    if unknown := stored.keys() - fields.keys():
        raise Unknown(min(unknown))
    return build(**{fields[key]: decode(item, archive, version) for key, item in stored.items()})
