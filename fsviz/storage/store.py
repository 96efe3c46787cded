"""Uploads, studies and the state of their jobs, kept with diskcache as bytes and JSON."""

import errno
import json
import os
import re
import shutil
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

import diskcache
from filelock import FileLock, Timeout
from pydantic import BaseModel

from fsviz.data import InputError
from fsviz.limits import limits
from fsviz.reading.files import File
from fsviz.storage.entries import Record, State, Status, Upload, new_id
from fsviz.storage.parts import pack, unpack, version_of
from fsviz.storage.schema import VERSION
from fsviz.storage.stored_choices import upgraded_choices
from fsviz.storage.upgrade import opened, settings_of
from fsviz.study.results import Results

ABANDONED_AFTER = 24 * 3600  # seconds
DISK_FULL = (
    "The disk that holds fsviz's data is full. Saved studies are unharmed: free some space, "
    "and try again."
)

Value = TypeVar("Value")


class Damaged(InputError):
    """Something that was stored cannot be read back."""


class _Disk(diskcache.Disk):  # type: ignore[misc]
    _latest = threading.local()

    def filename(self, *arguments: Any, **named: Any) -> tuple[str, str]:
        self._latest.name, path = super().filename(*arguments, **named)
        return self._latest.name, path

    def store(self, *arguments: Any, **named: Any) -> Any:
        """diskcache would leave half a file behind, just when space is short."""
        self._latest.name = None
        try:
            return super().store(*arguments, **named)
        except BaseException:
            if self._latest.name:
                self.remove(self._latest.name)
            raise

    def fetch(self, mode: int, *arguments: Any) -> Any:
        """Nothing is ever stored as a pickle, so none is loaded."""
        return b"" if mode == diskcache.core.MODE_PICKLE else super().fetch(mode, *arguments)


def _status_in(parts: dict[str, Any]) -> dict[str, str]:
    """The verdict, for the list of studies."""
    if "verdict" in parts:
        return {"verdict": parts["verdict"].status}
    return {"verdict": parts["bands"].verdict.status} if "bands" in parts else {}


def _make_private(path: Path, data_folder: Path) -> None:
    with suppress(OSError):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (path.is_dir() and os.access(path, os.W_OK | os.X_OK)):
        raise InputError(
            f"The data folder {data_folder} cannot be written by this account. Choose another with "
            "--data-dir; or, with Docker, give --user the folder's owner."
        )


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._studies: tuple[str | None, list[str]] = None, []  # a mark, and the ids at that mark
        for path in (folder, *(folder / name for name in ("studies", "locks", "callbacks"))):
            _make_private(path, folder)
        try:
            with self.lock("probe"):
                pass
        except OSError as error:
            raise InputError(
                f"The data folder {folder} has no file locks ({error.strerror}), as on some "
                "shares. Choose one on a local disk with --data-dir."
            ) from None
        try:
            with self._writing():
                self._cache = diskcache.Cache(
                    str(folder / "studies"), disk=_Disk, eviction_policy="none", tag_index=True
                )
                self._cache.add("format", str(VERSION))
        except sqlite3.DatabaseError as error:
            raise Damaged(
                f"The index of {folder} is damaged ({error}). Restore a backup."
            ) from None
        if int(self._cache["format"]) > VERSION:
            raise InputError(
                f"{folder} was written by a newer fsviz. Update fsviz, or use another data folder."
            )
        if int(self._cache["format"]) < VERSION:
            # This one write keeps older releases out. Every entry says its own format, so the
            # rest can be upgraded one by one as it is read, and stop at any point.
            with self._writing():
                self._cache["format"] = str(VERSION)

    def is_full(self) -> bool:
        return shutil.disk_usage(self.folder).free < 1_000_000

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            no_room = getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT)
            if no_room or "full" in str(error) or self.is_full():
                raise InputError(DISK_FULL) from None
            raise

    def _get(
        self, kind: str, id: str, item: str, parse: Callable[[Any], Value], **how: bool
    ) -> Value:
        key = f"{kind}/{id}/{item}"
        if not (
            isinstance(id, str)
            and re.fullmatch("[0-9a-f]{32}", id)
            and f"{kind}/{id}/record" in self._cache
        ):
            raise InputError(f"This {kind} is not here. It may have been deleted.")
        try:
            stored = self._cache.get(key, **how)
            if stored is not None:
                return parse(stored)
        except MemoryError:
            raise
        except Exception:  # whatever is wrong with the bytes
            pass
        raise Damaged(f"A stored part of this {kind} ({item}) is damaged.")

    def _set(self, kind: str, id: str, item: str, value: BaseModel | bytes | IO[bytes]) -> None:
        stored = value.model_dump_json() if isinstance(value, BaseModel) else value
        with self._writing():
            self._cache.set(
                f"{kind}/{id}/{item}",
                stored,
                read=not isinstance(stored, bytes | str),
                tag=id,
                retry=True,
            )

    def _ids(self, kind: str) -> list[str]:
        """Walking every key takes seconds on a busy server, so studies are walked on a change."""
        mark, (seen, ids) = self._cache.get("changed", ""), self._studies
        if kind != "study" or mark != seen:
            keys = (key for key in self._cache if key.startswith(kind) and key.endswith("/record"))
            ids = [key.split("/")[1] for key in keys]
        if kind == "study":
            self._studies = mark, ids
        return ids

    @contextmanager
    def _changing_the_list(self) -> Iterator[None]:
        with self._writing(), self._cache.transact(retry=True):
            yield
            self._cache["changed"] = new_id()

    def _remove(self, kind: str, id: str) -> None:
        with self._changing_the_list():
            self._cache.delete(f"{kind}/{id}/record", retry=True)
        with self._writing():
            self._cache.evict(id, retry=True)
        self._remove_locks(id)

    def _remove_locks(self, id: str) -> None:
        """Its lock, and its tickets in the queues."""
        for path in list((self.folder / "locks").rglob(f"*{id}")):
            with suppress(OSError):  # Windows keeps a file that is open
                path.unlink()

    def new_upload(self, owner: str = "") -> str:
        id = new_id()
        self._set("upload", id, "record", Upload(owner=owner))
        return id

    def upload(self, id: str) -> Upload:
        return self._get("upload", id, "record", Upload.model_validate_json)

    def add_file(
        self, id: str, name: str, stream: IO[bytes], size: int = 0, owner: str = ""
    ) -> None:
        self.upload(id)
        with self.lock(id):
            upload = self.upload(id)
            if upload.kept or upload.owner != owner:
                raise InputError("This upload is closed. Start a new one.")
            limits().check("upload_mb", (upload.size + size) / 1e6, "The upload, in MB,")
            limits().check("samples", len(upload.names) + 1, "The number of files")
            self._set("upload", id, str(len(upload.names)), stream)
            grown = {"names": (*upload.names, name), "size": upload.size + size}
            self._set("upload", id, "record", upload.model_copy(update=grown))

    def open_upload(self, id: str, owner: str) -> str:
        """One with the same files that can take more: this one, or a copy if it is closed."""
        upload = self.upload(id)
        if not upload.kept and upload.owner == owner:
            return id
        copy = self.new_upload(owner)
        for file in self.files(id):
            with file.open() as stream:
                self.add_file(copy, file.name, stream, owner=owner)
        self._set(
            "upload", copy, "record", self.upload(copy).model_copy(update={"size": upload.size})
        )
        return copy

    def files(self, id: str) -> list[File]:
        def file(index: int, name: str) -> File:
            return File(
                name, lambda: self._get("upload", id, str(index), lambda stream: stream, read=True)
            )

        return [file(index, name) for index, name in enumerate(self.upload(id).names)]

    def clean_up(self, now: float) -> None:
        """Removes uploads from which no study was made, and stray locks. Nothing else lapses."""
        locked = {path.name for path in (self.folder / "locks").glob("?" * 32)}
        for id in locked - {*self._ids("upload"), *self._ids("study")}:
            self._remove_locks(id)
        for id in self._ids("upload"):
            with suppress(InputError):
                upload = self.upload(id)
                if not upload.kept and now - upload.created > ABANDONED_AFTER:
                    self._remove("upload", id)

    def add_study(
        self, record: Record, data: Any, parts: dict[str, Any], state: State = "waiting"
    ) -> None:
        upload = self.upload(record.upload)
        verdict = _status_in(parts).get("verdict", "")
        try:
            for name, value in {"data": data, **parts}.items():
                self._set("study", record.id, name, pack(value))
            self.save_status(record.id, Status(state=state, parts=tuple(parts), verdict=verdict))
            self._set("upload", record.upload, "record", upload.model_copy(update={"kept": True}))
            with self._changing_the_list():
                self.save_record(record)  # last: now it exists
        except InputError:
            self._remove("study", record.id)
            raise

    def record(self, study: str) -> Record:
        def parse(text: str) -> Record:
            stored = json.loads(text)
            return (
                Record(**stored)
                if stored.get("version") == VERSION
                else self._upgraded(study, text)
            )

        return self._get("study", study, "record", parse)

    def _upgraded(self, study: str, text: str) -> Record:
        """An earlier record, with the defaults of its release written into its settings."""
        stored = json.loads(text)
        version = stored.pop("version", 1)
        try:
            settings = settings_of(version, stored["settings"], self.part(study, "data"))
        except Damaged:  # it must stay in the list, to be reported and deleted
            return Record(**stored)
        choices = upgraded_choices(stored["choices"], version)
        record = Record(**stored | {"settings": settings, "choices": choices})
        with suppress(InputError), self._writing(), self._cache.transact(retry=True):
            if self._cache.get(f"study/{study}/record") == text:  # not renamed or deleted since
                self.save_record(record)
        return record

    def save_record(self, record: Record) -> None:
        self._set("study", record.id, "record", record)

    def records(self) -> list[Record]:
        """Those that can be read, newest first."""
        found = []
        for id in self._ids("study"):
            with suppress(InputError):
                found.append(self.record(id))
        return sorted(found, key=lambda record: -record.created)

    def waiting(self) -> list[str]:
        """The studies whose jobs have not begun."""
        found = []
        for id in self._ids("study"):
            with suppress(InputError):
                found += [id] * (self.status(id).state == "waiting")
        return found

    def count_studies(self) -> int:
        return len(self._ids("study"))

    def delete(self, study: str) -> None:
        upload = self.record(study).upload
        self._remove("study", study)
        others = self.records()
        if len(others) == self.count_studies() and all(other.upload != upload for other in others):
            self._remove("upload", upload)

    def status(self, study: str) -> Status:
        return self._get("study", study, "status", Status.model_validate_json)

    def save_status(self, study: str, status: Status) -> None:
        self._set("study", study, "status", status)

    def update(self, study: str, **changes: Any) -> Status:
        with self._writing(), self._cache.transact(retry=True):
            status = self.status(study).model_copy(update=changes)
            self.save_status(study, status)
        return status

    def add_parts(self, study: str, parts: dict[str, Any]) -> None:
        """They appear together."""
        for name, value in parts.items():
            self._set("study", study, name, pack(value))
        self.update(study, parts=(*self.status(study).parts, *parts), **_status_in(parts))

    def part(self, study: str, name: str) -> Any:
        return self._get("study", study, name, unpack)

    def results(self, study: str, names: tuple[str, ...], known: Results | None = None) -> Results:
        """Of these parts. Those of an earlier stage, which are `known`, are not read again."""
        if not names:
            raise InputError("This study has no results yet.")
        parts = known.parts if known else {}
        stored = {name: parts.get(name) or self.part(study, name) for name in names}
        data = known.data if known else self.part(study, "data")
        return opened(data, self.record(study).settings, stored)

    def parts_to_go_on_from(self, study: str) -> dict[str, Any]:
        """None, if they were made by other methods than today's. Then they are dropped."""
        names = self.status(study).parts
        if any(self._version_of(study, name) != VERSION for name in names[:1]):
            self.update(study, parts=(), verdict="")
            return {}
        return {name: self.part(study, name) for name in names}

    def _version_of(self, study: str, name: str) -> int:
        return self._get("study", study, name, version_of)

    def replace_data(self, record: Record, data: Any) -> None:
        """For a study that starts again."""
        self.update(record.id, parts=(), verdict="")
        self._set("study", record.id, "data", pack(data))
        self.save_record(record)

    def lock(self, name: str) -> FileLock:
        """The system frees it when its holder dies, which is how a dead job is noticed."""
        return FileLock(self.folder / "locks" / name)

    def is_locked(self, name: str) -> bool:
        if not (self.folder / "locks" / name).exists():  # trying it would make the file
            return False
        try:
            with self.lock(name).acquire(blocking=False):
                return False
        except Timeout:
            return True
