"""A study's files in a folder, in place of an earlier study's and beside the user's own."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Protocol

from fsviz.data import InputError, listing
from fsviz.export.files import LABELS, PROPERTIES_FILE, STUDY_FILE
from fsviz.export.ownership import WARNING_END, is_result
from fsviz.export.report import FIGURES
from fsviz.writing import NotWritten, Transaction, check_writable, transaction

FIGURE_FILES = [
    f"figures/{name}.{kind}"
    for name in (*FIGURES, "difference", "properties")
    for kind in ("svg", "png")
]
# The second is for a folder where the user has a file of the first name.
WARNING_FILES = "warning.txt", "fsviz-warning.txt"
Drawer = Callable[[Path], dict[str, bytes]]  # the report → figure files by name


@contextmanager
def claimed(
    folder: Path, overwrite: bool, inputs: Iterable[Path], figures: bool = False
) -> Iterator[Transaction]:
    """Raises at once what would stop the writing later, and keeps other runs out."""
    with transaction(folder, "a study", inputs) as writing:
        wanted = [*LABELS, *(FIGURE_FILES if figures else ())]
        earlier = _earlier_results(writing.folder)
        writing.protect([*wanted, *earlier])
        _check_free(writing.folder, wanted, earlier)
        if earlier and not overwrite:
            raise InputError(
                f"{folder} already holds {earlier[0]}. Choose another folder, or ask to overwrite."
            )
        yield writing


class Files(Protocol):
    @property
    def files(self) -> list[str]: ...

    @property
    def warning(self) -> str: ...

    def write(self, file: str, stream: IO[bytes]) -> None: ...


def write_all(export: Files, writing: Transaction, draw: Drawer = lambda report: {}) -> None:
    """A file that fsviz fails to make costs only itself, and is reported once the rest are in."""
    folder, failed = writing.folder, {}
    for name in export.files:
        try:
            with writing.open(name) as stream:
                export.write(name, stream)
        except Exception as error:
            if isinstance(error, NotWritten) or name == STUDY_FILE:
                raise
            logging.getLogger("fsviz").debug("An export failed", exc_info=error)
            failed[name] = f"{folder / name} ({error})"
    more, earlier = {}, _earlier_results(folder)
    if "report.html" not in failed:
        drawn = draw(writing.staged("report.html"))
        more = {f"figures/{name}": content for name, content in drawn.items()}
    if warning := export.warning:
        free = [name for name in WARNING_FILES if name in earlier or not (folder / name).exists()]
        more |= dict.fromkeys(free[:1], f"{warning}{WARNING_END}".encode())
    for name, content in more.items():
        with writing.open(name) as stream:
            stream.write(content)
    _check_free(folder, [*export.files, *more], earlier)
    writing.commit(earlier)
    if failed:
        raise InputError(
            f"fsviz failed to make {listing(list(failed.values()))}. The study and its other files "
            f"are in {folder}."
        )


def _earlier_results(folder: Path) -> list[str]:
    return [
        name
        for name in (*LABELS, PROPERTIES_FILE, *FIGURE_FILES, *WARNING_FILES)
        if is_result(folder / name)
    ]


def _check_free(folder: Path, wanted: list[str], earlier: list[str]) -> None:
    for name in (*wanted, *earlier):
        check_writable(folder / name)
        if name not in earlier and os.path.lexists(folder / name):
            raise NotWritten(
                f"{folder / name} is in the way, and is not a file that fsviz wrote. Move it, or "
                "choose another folder."
            )
