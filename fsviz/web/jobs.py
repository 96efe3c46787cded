"""Starting, following and cancelling the background callbacks that compute studies."""

import gc
import importlib
import threading
import time
from contextlib import suppress
from pathlib import Path

import diskcache
import multiprocess
from dash import Dash, DiskcacheManager, Input, set_props

from fsviz.data import InputError
from fsviz.measures.catalogue import compile_measures
from fsviz.storage.store import DISK_FULL, Damaged, Status, Store
from fsviz.web.config import Config
from fsviz.web.job import work

PRELOAD = "fsviz.web.preload"
PATIENCE = 30  # seconds in which a job must show a sign of life


class _Manager(DiskcacheManager):
    def __init__(self, folder: Path) -> None:
        super().__init__(diskcache.Cache(str(folder)))  # type: ignore[no-untyped-call]

    def terminate_job(self, job: str | int | None) -> None:
        """Dash would kill a study when the same tab starts another. Cancel goes by the store."""


class Jobs:
    def __init__(self, config: Config, store: Store) -> None:
        self.config = config
        self.store = store
        self.manager = _Manager(store.folder / "callbacks")
        self.ready_at: float | None = None  # when the kernels were compiled
        self._warming = threading.Lock()

    def register(self, app: Dash) -> None:
        config = self.config  # the callback is pickled for its process, so it must not hold `self`

        @app.callback(
            Input("launch", "data"),
            background=True,
            manager=self.manager,
            interval=5000,
            prevent_initial_call=True,
        )
        def compute(launch: dict[str, str]) -> None:
            work(config, launch["study"])

    def launch(self, study: str) -> None:
        """From a callback: has the page ask for the background callback."""
        set_props("launch", {"data": {"study": study, "at": time.time()}})

    def warm_up(self) -> None:
        """Once: compiles the kernels in the background, and from then on tidies the store."""
        if not self._warming.acquire(blocking=False):
            return
        # A plain fork of a threaded server can hang.
        forks = "forkserver" in multiprocess.get_all_start_methods()
        multiprocess.set_start_method("forkserver" if forks else "spawn", force=True)
        multiprocess.set_forkserver_preload([PRELOAD])

        def wait() -> None:
            process = multiprocess.Process(target=importlib.import_module, args=(PRELOAD,))
            process.start()
            importlib.import_module("sklearn.manifold")  # for the first map
            process.join()
            self.ready_at = time.time()
            compile_measures()  # from the cache, by now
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
            return self._ended(
                study, status, state="interrupted", message=DISK_FULL * self.store.is_full()
            )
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

    def again(self, study: str, afresh: bool = False) -> None:
        if self.status(study).state not in ("waiting", "running", "finished"):
            self.store.update(study, **Status().model_dump(exclude=set() if afresh else {"parts"}))
            self.launch(study)
