"""What fsviz has to say, as records. Only `views` puts them in words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Level = Literal["note", "good", "question", "warning"]


@dataclass(frozen=True)
class Note:
    """Codes and their data are stored with a study, so a released one keeps its meaning."""

    code: str
    level: Level = "note"
    data: Mapping[str, Any] = field(default_factory=dict)  # if stored: numbers, texts and tuples

    def __getitem__(self, name: str) -> Any:
        return self.data[name]


def note(code: str, level: Level = "note", /, **data: Any) -> Note:
    return Note(code, level, data)


def with_code(notes: Iterable[Note], code: str) -> Note | None:
    return next((fact for fact in notes if fact.code == code), None)
