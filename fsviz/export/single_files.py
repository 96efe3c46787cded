"""One file that the user names: a table of predictions, or a model."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from fsviz.data import InputError
from fsviz.export.ownership import is_table_of_predictions
from fsviz.writing import check_writable, naming, transaction

Opened = AbstractContextManager[IO[bytes]]


def predictions_file(out: Path, overwrite: bool, inputs: Iterable[Path]) -> Opened:
    """It may replace an earlier table of predictions."""
    why = "exists, and is not a table of predictions as fsviz writes them"
    return _file(out, inputs, lambda path: overwrite or is_table_of_predictions(path), why)


def model_file(out: Path, overwrite: bool, inputs: Iterable[Path]) -> Opened:
    return _file(out, inputs, lambda path: overwrite, "exists")


@contextmanager
def _file(
    out: Path, inputs: Iterable[Path], may_replace: Callable[[Path], bool], why_not: str
) -> Iterator[IO[bytes]]:
    if out.exists() and not out.is_file():  # a pipe or a terminal, which holds nothing to lose
        with naming(out), out.open("wb") as pipe:
            yield pipe
        return
    path = out.resolve()

    def check() -> None:
        writing.protect([path.name])
        if path.exists() and not may_replace(path):
            raise InputError(f"{out} {why_not}. Choose another name, or give --overwrite.")
        check_writable(path)

    with transaction(path.parent, path.name, inputs) as writing:
        check()
        with writing.open(path.name) as stream:
            yield stream
        check()  # the file may have appeared meanwhile
        writing.commit()
