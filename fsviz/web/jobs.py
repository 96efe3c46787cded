"""Starting, following and cancelling the background callbacks that compute studies."""

import gc
import importlib
import os
import threading
import time
from contextlib import suppress

import diskcache
import multiprocess
from dash import Dash, DiskcacheManager, Input, Output

from fsviz.data import InputError
from fsviz.storage.entries import Status
from fsviz.storage.store import DISK_FULL, Damaged, Store
from fsviz.web import compiling
from fsviz.web.config import Config
from fsviz.web.job import work

PRELOAD = "fsviz.web.preload"
PATIENCE = 120  # seconds in which a job must show a sign of life; many may be spawned at once


class Jobs:
    def __init__(self, config: Config, store: Store) -> None:
        self.config = config
        self.store = store
        self.ready_at: float | None = None  # when the kernels were compiled
        self._warming = threading.Lock()
        self._restarting = threading.Lock()

    def register(self, app: Dash) -> None:
        self._app = app
        config = self.config  # the callback is pickled for its process, so it must not hold `self`
        cache = diskcache.Cache(str(self.store.folder / "callbacks"))

        @app.callback(
            Output("launch", "clear_data"),
            Input("launch", "data"),
            background=True,
            manager=DiskcacheManager(cache, expire=60),
            prevent_initial_call=True,
        )
        def compute(study: str) -> None:
            work(config, study)

    def launch(self, study: str) -> None:
        """The server asks itself for the background callback, as a page would.

        A page might be closed before it had asked, and Dash ends a page's job when it starts
        another. The request is Dash's own, which every test that runs a study relies on.
        """
        server, path = self._app.server, f"{self.config.prefix}_dash-update-component"
        request = {
            "output": "launch.clear_data",
            "outputs": {"id": "launch", "property": "clear_data"},
            "inputs": [{"id": "launch", "property": "data", "value": study}],
        }

        def ask() -> None:
            with server.test_request_context(path, method="POST", json=request):
                server.dispatch_request()

        threading.Thread(target=ask, daemon=True).start()  # it waits for the kernels

    def warm_up(self) -> None:
        """Once: compiles the kernels in the background, and from then on tidies the store."""
        if not self._warming.acquire(blocking=False):
            return
        # Jobs use one BLAS thread. Idle ones would spin for a while as each job starts.
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        # A plain fork of a threaded server can hang.
        forks = "forkserver" in multiprocess.get_all_start_methods()
        multiprocess.set_start_method("forkserver" if forks else "spawn", force=True)
        multiprocess.set_forkserver_preload([PRELOAD])
        left_waiting = self.store.waiting()  # by a server that stopped before their jobs began

        rest = threading.Thread(target=compiling.for_the_rest, daemon=True)
        rest.start()

        def wait() -> None:
            process = multiprocess.Process(target=importlib.import_module, args=(PRELOAD,))
            process.start()
            for study in left_waiting:
                self.launch(study)
            process.join()
            self.ready_at = time.time()
            rest.join()
            gc.freeze()  # or each full collection walks all these modules, and stalls the slider
            while True:
                self.store.clean_up(time.time())
                time.sleep(3600)

        threading.Thread(target=wait, daemon=True).start()

    def status(self, study: str) -> Status:
        """The stored status, corrected if its job has ended without a word."""
        try:
            status = self.store.status(study)
        except Damaged as damage:
            return self.start_over(study, damage)
        if not status.active or self.store.is_locked(study):
            return status
        status = self.store.status(study)  # the job may have finished since the first look
        if status.active and status.cancel:
            return self._ended(study, status, state="cancelled")
        waited = time.time() - max(status.since, self.ready_at or time.time())
        lost = status.state == "running" or (status.state == "waiting" and waited > PATIENCE)
        if lost and not self.store.is_locked(study):
            why = DISK_FULL if self.store.is_full() else ""
            return self._ended(study, status, state="interrupted", message=why)
        return status

    def _ended(self, study: str, status: Status, **changes: str) -> Status:
        with suppress(InputError):  # on a full disk the page is told all the same
            self.store.update(study, **changes)
        return status.model_copy(update=changes)

    def start_over(self, study: str, damage: Damaged) -> Status:
        """Results follow from the data and the seed, so damaged ones can be computed again."""
        status = Status(state="failed", message=str(damage), cancel=True)
        self.store.save_status(study, status)
        return status

    def cancel(self, study: str) -> None:
        self.store.update(study, cancel=True)

    def again(self, study: str) -> None:
        with self._restarting:  # a second click finds it waiting
            if self.status(study).state in ("waiting", "running", "finished"):
                return
            self.store.update(study, **Status().model_dump(exclude={"parts", "tried"}))
        self.launch(study)
