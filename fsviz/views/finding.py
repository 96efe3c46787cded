"""One finding: a claim in plain words, and perhaps something to do about it."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Action:
    """A button, on the live page alone. view.js answers its data."""

    label: str
    data: dict[str, str | int]


@dataclass(frozen=True)
class Finding:
    text: str
    tone: Literal["plain", "good", "warning"] = "plain"
    action: Action | None = None
