"""Word of a long reading, for whoever listens."""

import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
INTERVAL = 2.0  # seconds

listener: ContextVar[Callable[[str], None] | None] = ContextVar("listener", default=None)


def reported(items: list[Item], doing: str) -> Iterator[Item]:
    tell, last = listener.get(), time.monotonic()
    for number, item in enumerate(items, 1):
        if tell and time.monotonic() - last >= INTERVAL:
            tell(f"{doing} file {number:,} of {len(items):,}")
            last = time.monotonic()
        yield item
