"""A study's parts as bytes: a zip of one JSON document and plain arrays, never pickles."""

import io
import json
import zipfile
from functools import cache
from typing import Any

import numpy as np

from fsviz.data import Array
from fsviz.limits import limits
from fsviz.storage.codec import Codec
from fsviz.storage.schema import VERSION
from fsviz.storage.upgrade import SCHEMAS

HEADER = 128  # bytes before an array's values


def codec(archive: zipfile.ZipFile, version: int = VERSION, file: str | None = None) -> Codec:
    """With the name of a user's `file`, arrays are held to the limits."""

    def put(array: Array) -> str:
        name = f"arrays/{len(archive.filelist)}.npy"
        with archive.open(name, "w", force_zip64=True) as member:
            np.lib.format.write_array(member, array, allow_pickle=False)
        return name

    @cache  # or a small file could name one large array a thousand times
    def get(name: str) -> Array:
        if file:
            cells = (archive.getinfo(name).file_size - HEADER) / 8
            limits().check("cells", cells, f"{file} is too large: the size of one of its arrays")
        with archive.open(name) as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    return Codec(SCHEMAS[version], put, get)


def pack(value: Any) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        document = {"version": VERSION, "value": codec(archive).encode(value)}
        archive.writestr("part.json", json.dumps(document, ensure_ascii=False))
    return buffer.getvalue()


def unpack(packed: bytes) -> Any:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        document = json.loads(archive.read("part.json"))
        if "version" not in document:
            return codec(archive, 1).decode(document)
        return codec(archive, document["version"]).decode(document["value"])


def version_of(packed: bytes) -> int:
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return int(json.loads(archive.read("part.json")).get("version", 1))
