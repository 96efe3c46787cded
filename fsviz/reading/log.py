"""The record of one attempt to read some files: what was guessed, and what must be said."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from fsviz.data import InputError, Source, listing
from fsviz.notes import Level, Note
from fsviz.reading.as_read import AsRead
from fsviz.reading.choices import NONE, Choices, Guess

Value = TypeVar("Value")
Options = Mapping[Any, str] | Iterable[str]


def record(code: str, level: Level = "note", /, **data: Any) -> Note:
    return Note(code, level, {name: _storable(value) for name, value in data.items()})


def question(code: str, /, **data: Any) -> Note:
    """The dashboard waits for its answer. A script goes on with the safer reading, and warns."""
    return record(code, "question", **data)


def _storable(value: Any) -> Any:
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(map(_storable, value))
    return value.item() if isinstance(value, np.generic) else value


@dataclass
class ReadingLog:
    """With no choices, it serves for a trial look whose notes are thrown away."""

    choices: Choices = field(default_factory=lambda: Choices.checked({}))
    guesses: dict[str, Guess] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    unanswered: str | None = None  # why no study can run until a question is answered
    impossible: str | None = None  # a choice that names what the files do not have
    shown: AsRead | None = None  # the table, as far as it was understood

    def decide(
        self, choice: str, guess: Value, options: Options | None = None, doubt: Note | None = None
    ) -> Value:
        """The user's choice if they made one, and otherwise the guess."""
        options = Choices.alternatives(choice) if options is None else options
        labels = dict(options) if isinstance(options, Mapping) else {o: o for o in options}
        value = guess
        given = getattr(self.choices, choice)
        if given is not None:
            value, doubt = self._known(choice, given, labels, guess), None
        if doubt or choice not in self.guesses:
            self.guesses[choice] = Guess(choice, value, labels, doubt)
        return value

    def _known(self, choice: str, given: Any, labels: dict[Any, str], guess: Any) -> Any:
        if not labels or given in labels or choice in ("encoding", "include"):
            return given
        if isinstance(given, tuple):
            if ",".join(given) in labels:  # one name with commas in it
                return (",".join(given),)
            if given == (NONE,) and NONE not in map(_plain, labels):
                return ()
            return tuple(self._known(choice, item, labels, guess) for item in given if item)
        for option in labels:
            if _plain(option) == _plain(given):
                return option
        self.guesses[choice], self.impossible = Guess(choice, guess, labels), choice
        raise InputError(
            f"{Choices.model_fields[choice].title}: there is no “{given}”. "
            f"There is {listing([f'“{option}”' for option in labels], 12)}."
        )

    def note(self, code: str, /, **data: Any) -> None:
        self.add(record(code, **data))

    def warn(self, code: str, /, **data: Any) -> None:
        self.add(record(code, "warning", **data))

    def add(self, note: Note) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def ordered_guesses(self) -> list[Guess]:
        return [self.guesses[name] for name in Choices.model_fields if name in self.guesses]

    def source(self, name: str, checksums: tuple[tuple[str, str], ...] = ()) -> Source:
        questions = [guess.doubt for guess in self.guesses.values() if guess.doubt]
        made = tuple(self.choices.model_dump(exclude_none=True).items())
        return Source(name, checksums, (*self.notes, *questions), made)


def _plain(name: str) -> str:
    """A MATLAB struct and its field `data` are one thing to a user."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", name.casefold().strip(" :").replace(".data", ""))
