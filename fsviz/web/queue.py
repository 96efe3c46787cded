"""First come, first served, between processes. A ticket lapses when its holder dies."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fsviz.storage.store import Store

GLANCE = 0.1  # seconds
AFTER_ALL = "z"  # sorts after every ticket


@contextmanager
def turn(
    store: Store, queue: str, study: str, slots: int, tell: Callable[[int], None]
) -> Iterator[Callable[[], bool]]:
    """Waits for one of the queue's slots, telling the place in line whenever it changes.

    Gives a function that says whether anyone is waiting for the slot.
    """
    folder = store.folder / "locks" / queue
    folder.mkdir(exist_ok=True)
    with store.lock(f"{queue}.lock"):
        for stale in folder.glob(f"*-{study}"):
            stale.unlink(missing_ok=True)
        last = max((int(other.name.split("-")[0]) for other in folder.iterdir()), default=0)
        ticket = folder / f"{last + 1:012}-{study}"
        ticket.touch()
    try:
        told = 0
        while (place := _ahead(store, ticket, slots) - slots + 1) > 0:
            if place != told:
                told = place
                tell(told)
            time.sleep(GLANCE * min(place, 10))  # or a long queue would keep a core busy
        if told:
            tell(0)
        yield lambda: len(list(folder.iterdir())) > slots
    finally:
        ticket.unlink(missing_ok=True)


def wait_until_nobody_waits(store: Store, queue: str, slots: int) -> None:
    folder = store.folder / "locks" / queue
    while folder.exists() and _ahead(store, folder / AFTER_ALL, slots) > slots:
        time.sleep(5 * GLANCE)


def _ahead(store: Store, ticket: Path, slots: int) -> int:
    """Each watches those with a slot and the one just ahead, so every ticket is watched."""
    earlier = sorted(other for other in ticket.parent.iterdir() if other.name < ticket.name)
    watched = {*earlier[:slots], *earlier[-1:]}
    lapsed = [other for other in watched if not store.is_locked(other.name.split("-")[1])]
    for other in lapsed:
        other.unlink(missing_ok=True)
    return _ahead(store, ticket, slots) if lapsed else len(earlier)
