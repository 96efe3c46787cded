"""What the page says while a study runs, and when it has stopped short."""

import math
import time
from typing import Any

from fsviz.storage.entries import Status
from fsviz.views.design import STAGES
from fsviz.views.words import duration

STOPPED = {
    "cancelled": "The study was cancelled.",
    "interrupted": "The study was interrupted: its process or the server stopped before the end.",
    "failed": "The study failed.",
    "unfinished": "This study is unfinished: its file was saved before the end.",
}
COMPILING = "Preparing the fast routines. This takes a little longer the first time."
PREPARING = "Preparing the first views…"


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
    if is_ranked(status):
        return PREPARING
    words = f"{STAGES.get(status.stage, status.stage)}: {status.done} of {status.total}"
    left = seconds_left(status)
    return f"{words}, {duration(left)} left" if left < math.inf else words


def is_ranked(status: Status) -> bool:
    """Every run is done. Their ranks are still to be sorted, saved and drawn."""
    return status.active and not status.parts and 0 < status.total == status.done


def seconds_left(status: Status) -> float:
    """Of this stage. Infinite until there is a pace to go by."""
    if not status.first < status.done < status.total:
        return math.inf
    return (
        (time.time() - status.since) / (status.done - status.first) * (status.total - status.done)
    )


def shown(status: Status, compiled: bool) -> dict[str, Any]:
    return {
        "words": "" if status.state == "finished" else wording(status, compiled),
        "bar": str(status.done / status.total) if status.total and not is_ranked(status) else None,
        "look": f"progress {'active' if status.active else status.state}",
        "idle": not status.active,
    }
