"""Slow requests take turns. Python runs one thread at a time, so each more holds up the slider."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

AT_ONCE = 2
LEASE = 2  # seconds after which a very slow one no longer keeps others waiting

_places = threading.Semaphore(AT_ONCE)


@contextmanager
def in_turn() -> Iterator[None]:
    once = threading.Lock()

    def leave() -> None:
        if once.acquire(blocking=False):
            _places.release()

    _places.acquire()
    lease = threading.Timer(LEASE, leave)
    try:
        lease.start()
        yield
    finally:
        lease.cancel()
        leave()
