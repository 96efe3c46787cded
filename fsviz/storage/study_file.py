"""A whole study as one file: a zip of JSON and plain arrays, as in docs/study-file.md."""

import json
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from typing import IO, Any

from fsviz.data import InputError
from fsviz.limits import PastLimit
from fsviz.reading.files import File, check_zip
from fsviz.storage.checks import check
from fsviz.storage.codec import Unknown
from fsviz.storage.documents import read_document
from fsviz.storage.parts import codec
from fsviz.storage.schema import VERSION
from fsviz.storage.upgrade import PART_NAMES, opened, settings_of
from fsviz.study.results import SINGLE_PARTS, Results
from fsviz.validation.evidence import Shuffle

SUFFIX = ".fsviz"
DOCUMENT = "study.json"


@dataclass(frozen=True, eq=False)
class SavedStudy:
    name: str
    results: Results
    view: dict[str, Any]  # what was on screen
    tried: tuple[str, ...] = ()  # see `Analysis.tried`


def write_study(
    name: str,
    results: Results,
    stream: IO[bytes],
    view: dict[str, Any] | None = None,
    tried: Iterable[str] = (),
) -> None:
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        encode = codec(archive).encode
        document = {
            "format": "fsviz study",
            "version": VERSION,
            "name": name,
            "settings": results.settings.model_dump(mode="json"),
            "view": view or {},
            "tried": sorted(tried),
            "data": encode(results.data),
            "parts": {part: encode(value) for part, value in results.parts.items()},
        }
        archive.writestr(DOCUMENT, json.dumps(document, ensure_ascii=False))


def is_study_file(files: list[File]) -> bool:
    return len(files) == 1 and files[0].path.suffix.lower() == SUFFIX


def read_study(file: File) -> SavedStudy:
    check_zip(file)
    try:
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            document = read_document(
                File(DOCUMENT, lambda: archive.open(DOCUMENT)), file.name, number=10, byte=1
            )
            if document["version"] <= VERSION:
                return _opened(document, archive, file.name)
        newer = f"in format {document['version']}. This one reads up to format {VERSION}"
    except PastLimit:
        raise
    except Unknown as unknown:
        newer = f"and has something that this one does not know ({unknown})"
    except Exception as error:  # whatever is wrong inside, the file is of no use
        detail = f" {error}" if isinstance(error, InputError) else ""
        raise InputError(f"{file.name} is damaged, or is not an fsviz study.{detail}") from None
    raise InputError(f"{file.name} was saved by a newer fsviz, {newer}: update fsviz to open it.")


def _opened(document: dict[str, Any], archive: zipfile.ZipFile, name: str) -> SavedStudy:
    version, stored = document["version"], document["settings"]
    decode = codec(archive, version, name).decode
    data = decode(document["data"])
    parts = {key: decode(part) for key, part in document["parts"].items()}
    try:  # The zip's checksums have held, so settings that are refused were valid when written.
        settings = settings_of(version, stored, data)
    except InputError as error:
        raise Unknown(str(error).split(". ")[0]) from None
    known = {*SINGLE_PARTS, *PART_NAMES, *(key for key in parts if isinstance(parts[key], Shuffle))}
    if unknown := parts.keys() - known:
        raise Unknown(min(unknown))
    results = opened(data, settings.resolved(data), parts, check)
    tried = tuple(map(str, document.get("tried", ())))
    return SavedStudy(str(document["name"]), results, dict(document.get("view", {})), tried)
