"""One study, computed in a process of its own. It speaks to the page through the store alone."""

import ctypes
import gc
import logging
import os
import platform
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import closing, suppress

import multiprocess
import psutil

from fsviz.data import InputError, Rankings
from fsviz.execution.workers import workers_for
from fsviz.storage.store import Store
from fsviz.study.stages import Watcher, stages
from fsviz.web.config import Config
from fsviz.web.queue import GLANCE, turn, wait_until_nobody_waits

NICER = 5  # than the server: a quarter of a core that another program wants
TURN = 3  # seconds that are worth loading a study for
CLUSTER_TURN = 120  # there, giving way throws away a shuffle on every worker


def work(config: Config, study: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C on the server prints no traceback here
    warnings.simplefilter("ignore", RuntimeWarning)  # NumPy's, as on the command line
    store = Store(config.data_dir)
    if store.status(study).state != "waiting":
        return
    with store.lock(study):
        if store.status(study).state != "waiting":  # cancelled, or another job came first
            return
        threading.Thread(target=_watch, args=(store, study), daemon=True).start()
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
        elif now - reported > GLANCE or done == total:
            store.update(study, done=done)
        else:
            return
        reported, current = now, stage

    def tell(place: int) -> None:
        store.update(study, place=place)

    finished, gives_way = False, False
    while not finished:
        queue = "rest" if store.status(study).parts else "views"
        if queue == "rest" and not gives_way:
            gives_way = True
            _give_way()
        with turn(store, queue, study, config.slots, tell) as wanted:
            if queue == "rest":  # it would halve the speed of those who still see nothing
                wait_until_nobody_waits(store, "views", config.slots)
            finished = _take_turn(config, store, study, progress, wanted)
        _release_memory()


def _take_turn(
    config: Config, store: Store, study: str, progress: Watcher, wanted: Callable[[], bool]
) -> bool:
    """Whether the study is finished. All that it loads is let go, so a waiting one holds none."""
    until = time.monotonic() + (CLUSTER_TURN if config.scheduler else TURN)
    data, settings = store.part(study, "data"), store.record(study).settings
    known = store.parts_to_go_on_from(study)
    with (
        workers_for(config.scheduler) as workers,
        closing(stages(data, settings, workers, progress, known)) as coming,
    ):
        del known  # the stages let go of what they no longer need
        for parts in coming:
            store.add_parts(study, parts)
            if "selections" in parts:  # first views have a queue of their own
                return isinstance(data, Rankings)
            finished = "verdict" in parts
            del parts
            if time.monotonic() > until and wanted():
                return finished
    return True


def _release_memory() -> None:
    """glibc keeps what was freed, which is a lot where many studies wait."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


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
