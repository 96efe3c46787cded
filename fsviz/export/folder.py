"""A study's files in a folder: all of them, or the folder as it was."""

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xlsxwriter.exceptions import FileCreateError

from fsviz.analysis.wording import caution
from fsviz.data import InputError
from fsviz.export.files import LABELS, Export
from fsviz.export.report import FIGURES

WARNING = "warning.txt"
# All that an earlier study may have left. Anything else in the folder is the user's.
OURS = *LABELS, WARNING, *(f"figures/{name}.{kind}" for name in FIGURES for kind in ("svg", "png"))

Drawer = Callable[[Path], dict[str, bytes]]  # the report → figure files by name


def check_folder(folder: Path, overwrite: bool) -> None:
    """Raises now what would stop the writing later. It leaves no trace."""
    with _writing(folder):
        taken = [name for name in (*LABELS, "figures") if (folder / name).exists()]
        if taken and not overwrite:
            raise InputError(
                f"{folder} already holds {taken[0]}. Choose another folder, or ask to overwrite."
            )
        whole = folder.absolute()
        _hidden(next((path for path in (whole, *whole.parents) if path.exists()), whole)).rmdir()
    for path in (folder / name for name in OURS):
        with _writing(path):
            if path.exists():
                path.open("r+b").close()  # Windows refuses a file that Excel has open


def write_all(export: Export, folder: Path, draw: Drawer = lambda report: {}) -> None:
    """The files are made out of sight, and take the earlier ones' place only when all are whole."""
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        new = _hidden(folder)
    try:
        for name in export.files:
            with _writing(folder / name), (new / name).open("wb") as stream:
                export.write(name, stream)
        more = {f"figures/{name}": each for name, each in draw(new / "report.html").items()}
        if warning := caution(export.analysis):
            more[WARNING] = f"{warning} That holds for every file here.\n".encode()
        for name, content in more.items():
            with _writing(folder / name):
                (new / name).parent.mkdir(exist_ok=True)
                (new / name).write_bytes(content)
        check_folder(folder, overwrite=True)
        _swap(new, folder, [*export.files, *more])
    finally:
        shutil.rmtree(new, ignore_errors=True)


def _swap(new: Path, folder: Path, names: list[str]) -> None:
    with _writing(folder):
        old = _hidden(folder)
    try:
        for source, target, moved in ((folder, old, OURS), (new, folder, names)):
            for name in moved:
                with _writing(folder / name):
                    _move(source / name, target / name)
    except BaseException:  # Ctrl+C too
        for name in names:
            if not (new / name).exists():
                (folder / name).unlink()
        for name in OURS:
            _move(old / name, folder / name)
        shutil.rmtree(old, ignore_errors=True)  # only once they are all back
        raise
    shutil.rmtree(old, ignore_errors=True)


def _move(source: Path, target: Path) -> None:
    if source.exists():
        target.parent.mkdir(exist_ok=True)
        source.replace(target)


def _hidden(folder: Path) -> Path:
    """Not by tempfile, whose private permissions would follow the files out on Windows."""
    path = folder / f".fsviz-{secrets.token_hex(4)}"
    path.mkdir()
    return path


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, FileCreateError) as raised:
        error = raised if isinstance(raised, OSError) else raised.args[0]
        close = " If another program has it open, close it." * isinstance(error, PermissionError)
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}.{close} No file was changed."
        ) from None
