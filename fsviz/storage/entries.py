"""What the store knows of an upload and of a study, beside their contents."""

import secrets
import time
from typing import Any, Literal

from pydantic import BaseModel, Field

from fsviz.planning.settings import Settings
from fsviz.storage.schema import VERSION

State = Literal[
    "waiting", "running", "finished", "cancelled", "failed", "interrupted", "unfinished"
]


def new_id() -> str:
    return secrets.token_hex(16)


class Upload(BaseModel):
    owner: str = ""
    created: float = Field(default_factory=time.time)
    names: tuple[str, ...] = ()
    size: int = 0
    kept: bool = False  # a study was made from it, so it can neither change nor lapse


class Record(BaseModel):
    """What a study is."""

    version: int = VERSION
    id: str = Field(default_factory=new_id)
    owner: str = ""
    name: str
    summary: str
    created: float = Field(default_factory=time.time)
    upload: str
    checksums: tuple[str, ...]
    choices: dict[str, Any]
    settings: Settings
    view: dict[str, Any] = {}  # that an imported study was saved with
    together: tuple[str, ...] = ()  # with several properties: the ids of all their studies
    target: str = ""  # likewise: this one's property

    @property
    def title(self) -> str:
        return f"{self.name}, {self.target}" if self.together else self.name

    @property
    def members(self) -> tuple[str, ...]:
        """The studies that are listed, renamed and deleted as one."""
        return self.together or (self.id,)


class Status(BaseModel):
    """How far a study has come."""

    state: State = "waiting"
    since: float = Field(default_factory=time.time)  # when this state or stage began
    place: int = 0  # in the queue
    stage: str = ""
    first: int = 0  # what was already done when the stage began
    done: int = 0
    total: int = 0
    message: str = ""
    parts: tuple[str, ...] = ()
    cancel: bool = False
    verdict: str = ""  # its status, for the list of studies
    tried: tuple[str, ...] = ()  # see `Analysis.tried`

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")
