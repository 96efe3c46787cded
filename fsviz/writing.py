"""The one way that fsviz writes a user's files: all of them, or the folder as it was.

Files are made in a hidden folder, whose lock keeps a second writer out. When all are whole, a
journal lists those that they replace, and they change places. Whoever next finds the hidden
folder unlocked finishes a swap that has a journal, and throws away one that has none.
"""

import errno
import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

from fsviz.data import InputError

HIDDEN = ".fsviz-writing-"
IS_AN_INPUT = (
    "is one of the inputs, and fsviz never writes over those. Write elsewhere, or move that file."
)
NO_LOCKS = errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP


class NotWritten(InputError):
    """The system refused a write."""


class Transaction:
    """Files on their way into a folder. Names are relative to it, with forward slashes."""

    def __init__(self, folder: Path, hidden: Path, inputs: Iterable[Path] = ()) -> None:
        self.folder = folder
        self._inputs = {_identity(path) for path in inputs} - {None}
        self._new, self._old = hidden / "new", hidden / "old"
        self._journal = hidden / "journal.json"

    def staged(self, name: str) -> Path:
        return self._new / name

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        """A file that fails half way is not kept."""
        path, earlier = self.staged(name), self.folder / name
        try:
            with naming(earlier):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as stream:
                    if earlier.is_file():  # a private file stays private
                        with suppress(OSError):
                            shutil.copymode(earlier, path)
                    yield stream
                    stream.flush()
                    os.fsync(stream.fileno())
        except BaseException:
            path.unlink(missing_ok=True)
            raise

    def protect(self, names: Iterable[str]) -> None:
        """Refuses a file that is one of the inputs, under any name or link."""
        for path in (self.folder / name for name in names):
            if _identity(path) in self._inputs:
                raise InputError(f"{path} {IS_AN_INPUT}")

    def commit(self, outdated: Iterable[str] = ()) -> None:
        """Puts the new files in place. The `outdated` ones go, even if nothing replaces them."""
        incoming = _files_in(self._new)
        leaving = {name: _stamp(self.folder / name) for name in (*incoming, *outdated)}
        self.protect(leaving)
        with naming(self.folder):
            self._journal.write_text(json.dumps(leaving))
        try:
            self._swap(leaving)
        except BaseException:  # Ctrl+C too
            for name in incoming:
                if not self.staged(name).exists():
                    _move(self.folder / name, self.staged(name))
            for name in _files_in(self._old):
                _move(self._old / name, self.folder / name)
            self._journal.unlink()
            raise
        self._journal.unlink()

    def _swap(self, leaving: dict[str, list[int] | None]) -> None:
        """Safe to repeat from any point. A file that has changed since the journal stays."""
        for name, stamp in leaving.items():
            path = self.folder / name
            with naming(path):
                if stamp and _stamp(path) == stamp:
                    _move(path, self._old / name)
                if self.staged(name).exists() and not os.path.lexists(path):
                    _move(self.staged(name), path)

    def finish(self) -> None:
        """Completes a swap that was cut short, and clears the rest away."""
        with suppress(FileNotFoundError, ValueError):  # without a whole journal, nothing had moved
            leaving = dict(json.loads(self._journal.read_bytes()))
            roots = self.folder, self._new, self._old
            self._swap({n: s for n, s in leaving.items() if all(_holds(r, n) for r in roots)})
        self._journal.unlink(missing_ok=True)
        for folder in (self._new, self._old):
            shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def transaction(folder: Path, what: str, inputs: Iterable[Path] = ()) -> Iterator[Transaction]:
    """Claims `what` in the folder, for as long as it takes. Without a commit it leaves no trace."""
    folder = folder.resolve()  # or "nowhere/.." would be another folder once "nowhere" is made
    hidden = folder / (HIDDEN + hashlib.sha256(os.fsencode(what)).hexdigest()[:8])
    absent = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        with naming(folder):
            hidden.mkdir(parents=True, exist_ok=True)
            lock = _locked(hidden)
        if lock is None:
            raise InputError(
                f"Another fsviz is writing {what} in {folder}. Wait for it, or write elsewhere."
            )
        try:
            recover(folder)
            writing = Transaction(folder, hidden, inputs)
            writing.finish()
            yield writing
        finally:
            _leave(hidden, lock)
    finally:
        for path in (hidden, *absent):
            with suppress(OSError):  # only an empty one goes
                path.rmdir()


def _locked(hidden: Path) -> BaseFileLock | None:
    """None if a writer that is alive holds it."""
    try:
        return _acquired(FileLock(hidden / "lock"), patience=0)
    except OSError as error:
        if error.errno not in NO_LOCKS:
            raise
    (hidden / "lock").unlink(missing_ok=True)
    # Some shares have no locks. A file that names its process serves, and takes a moment to break.
    return _acquired(SoftFileLock(hidden / "owner"), patience=0.2)


def _acquired(lock: BaseFileLock, patience: float) -> BaseFileLock | None:
    try:
        lock.acquire(timeout=patience)
    except Timeout:
        return None
    return lock


def recover(folder: Path) -> None:
    """Finishes or clears what killed writers left in the folder, if it can be written."""
    for hidden in folder.glob(f"{HIDDEN}*"):
        if hidden.is_symlink():
            continue
        with suppress(OSError, InputError):
            if lock := _locked(hidden):
                try:
                    Transaction(folder, hidden).finish()
                finally:
                    _leave(hidden, lock)


def _leave(hidden: Path, lock: BaseFileLock) -> None:
    """A journal that is still there means that the user's files are not all back in sight."""
    if not (hidden / "journal.json").exists():
        for name in ("new", "old"):
            shutil.rmtree(hidden / name, ignore_errors=True)
        with suppress(OSError):  # Windows keeps an open file, until the release removes it
            (hidden / "lock").unlink()
    lock.release()
    with suppress(OSError):
        hidden.rmdir()


def check_writable(path: Path) -> None:
    with naming(path):
        if path.exists():
            path.open("r+b").close()  # Windows refuses a file that Excel has open


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        words = f"{path} cannot be written: {error.strerror or error}."
        if isinstance(error, PermissionError):
            words += " If another program has it open, close it."
        raise NotWritten(f"{words} No file was changed.") from None


def _identity(path: Path) -> tuple[int, int] | Path | None:
    try:
        status = path.stat()
    except OSError:
        return None
    # Some network drives number no file.
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def _stamp(path: Path) -> list[int] | None:
    """Enough to tell that a file is still the one that it was."""
    if not os.path.lexists(path):
        return None
    status = path.lstat()
    return [status.st_size, status.st_mtime_ns, status.st_ino]


def _holds(folder: Path, name: str) -> bool:
    """A journal may have come with a stranger's folder, so it cannot reach outside."""
    return not folder.is_symlink() and (folder / name).resolve().is_relative_to(folder.resolve())


def _files_in(folder: Path) -> list[str]:
    found = (path for path in folder.rglob("*") if not path.is_dir())
    return sorted(path.relative_to(folder).as_posix() for path in found)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
