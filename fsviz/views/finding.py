"""One finding in plain words, and perhaps something to do about it."""

import json
import re
from dataclasses import dataclass
from urllib.parse import urlencode

from fsviz.notes import Level


@dataclass(frozen=True)
class Action:
    """A button, on the live page alone. view.js answers its data."""

    label: str
    data: dict[str, str | int]

    @classmethod
    def set_up(cls, label: str, **settings: str) -> "Action":
        """Opens the set-up with these settings changed."""
        return cls(label, {"set-up": urlencode(settings)})

    @classmethod
    def show(cls, label: str, **view: str | int | None) -> "Action":
        """Sets fields of the view."""
        controls = {name.replace("_", "-"): value for name, value in view.items()}
        return cls(label, {"show": json.dumps(controls)})


@dataclass(frozen=True)
class Finding:
    text: str
    action: Action | None = None
    brief: tuple[str, str] | None = None  # a heading and a few words, for the strip of findings
    code: str = ""
    level: Level = "note"

    @property
    def tone(self) -> str:
        return {"note": "plain", "question": "warning"}.get(self.level, self.level)


def on_a_page(text: str) -> str:
    """Without the command line's names for what the page has a control for."""
    return re.sub(r" \((--[\w-]+( [^\s()]+)?|fsviz transfer)\)", "", text)
