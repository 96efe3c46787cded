"""One study, computed in a process of its own. It speaks to the page through the store alone."""

import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import multiprocess
import psutil

from fsviz.data import InputError
from fsviz.storage.store import Store
from fsviz.study.stages import stages
from fsviz.study.workers import workers_for
from fsviz.web.config import Config
from fsviz.web.queue import GLANCE, turn

NICER = 5  # than the server: a quarter of a core that another program wants


def work(config: Config, study: str) -> None:
    store = Store(config.data_dir)
    if store.status(study).state != "waiting":
        return
    with store.lock(study):
        if store.status(study).state != "waiting":  # cancelled, or another job came first
            return
        threading.Thread(target=_watch, args=(store, study), daemon=True).start()
        _give_way()
        try:
            store.update(study, state="running", since=time.time())
            _compute(config, store, study)
            store.update(study, state="finished")
        except InputError as error:
            _fail(store, study, str(error))
        except MemoryError:
            _fail(store, study, "The machine ran out of memory. Try fewer runs, or binning.")
        except Exception as error:
            logging.getLogger("fsviz").exception("A study failed")
            _fail(store, study, f"Something went wrong: {error!r}.")


def _fail(store: Store, study: str, message: str) -> None:
    with suppress(InputError):  # on a full disk even this fails, and the server works out why
        store.update(study, state="failed", message=message)


def _compute(config: Config, store: Store, study: str) -> None:
    reported, current = 0.0, ""

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal reported, current
        now = time.time()
        if stage != current:
            store.update(study, stage=stage, first=done, done=done, total=total, since=now)
        elif now - reported > GLANCE:
            store.update(study, done=done)
        else:
            return
        reported, current = now, stage

    def tell(place: int) -> None:
        store.update(study, place=place)

    def parts() -> Iterator[tuple[str, Any]]:
        data, settings = store.part(study, "data"), store.record(study).settings
        finished = {name: store.part(study, name) for name in store.status(study).parts}
        with workers_for(config.scheduler) as workers:
            yield from stages(data, settings, workers, progress, finished)

    # First views have a queue of their own. The rest takes turns, a shuffle at a time.
    coming = parts()
    while True:
        first = not store.status(study).parts
        with turn(store, "views" if first else "rest", study, config.slots, tell):
            if not (part := next(coming, None)):
                return
            store.add_part(study, *part)


def _give_way() -> None:
    """To the server, whose users wait on a slider. Any lower, and a busy program starves a job."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICER)


def _watch(store: Store, study: str) -> None:
    """Ends the process on Cancel, or with the server. A compiled kernel cannot be interrupted."""
    server = multiprocess.parent_process()
    try:
        while server.is_alive() and not store.status(study).cancel:
            time.sleep(GLANCE)
    finally:
        os._exit(0)
