"""What the page says while a study runs, and when it has stopped short."""

import math
import time
from typing import Any

from fsviz.storage.store import Status
from fsviz.web.widgets import duration

STOPPED = {
    "cancelled": "The study was cancelled.",
    "interrupted": "The study was interrupted: its process or the server stopped before the end.",
    "failed": "The study failed.",
    "unfinished": "This study is unfinished: its file was saved before the end.",
}
COMPILING = "Compiling the fast routines. After installing, this takes about half a minute, once."


def wording(status: Status, compiled: bool) -> str:
    if status.state in STOPPED:
        kept = "What was finished is shown below." if status.parts else ""
        return " ".join(filter(None, [STOPPED[status.state], status.message, kept]))
    if status.cancel:
        return "Cancelling…"
    if status.place:
        return f"Waiting for other studies: number {status.place} in the queue."
    if not compiled:
        return COMPILING
    if not status.total:
        return "Starting…"
    words = f"{status.stage}: {status.done} of {status.total}"
    left = seconds_left(status)
    return f"{words}, {duration(left)} left" if left < math.inf else words


def seconds_left(status: Status) -> float:
    """Of this stage. Infinite until there is a pace to go by."""
    if status.done <= status.first:
        return math.inf
    return (
        (time.time() - status.since) / (status.done - status.first) * (status.total - status.done)
    )


def shown(status: Status, compiled: bool) -> dict[str, Any]:
    return {
        "words": "" if status.state == "finished" else wording(status, compiled),
        "bar": str(status.done / status.total) if status.total else None,
        "look": f"progress {'active' if status.active else status.state}",
        "idle": not status.active,
    }
