"""Runs and shuffles on a Dask cluster."""

import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

from threadpoolctl import threadpool_limits

from fsviz.data import InputError

PATIENCE = 10  # seconds


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._sent: dict[Any, Any] = {}

    def map(
        self, task: Callable[[Any, Any], Any], plan: Any, items: Sequence[Any]
    ) -> Generator[Any]:
        from distributed import KilledWorker

        if plan not in self._sent:
            # As a task and not scattered, so that the scheduler can replace a lost worker's copy.
            with warnings.catch_warnings(action="ignore"):
                self._sent[plan] = self._client.submit(_unwrapped, _Opaque(plan), pure=False)
        futures = [
            self._client.submit(
                _run, task, self._sent[plan], _Opaque(item), pure=False, priority=-i
            )
            for i, item in enumerate(items)
        ]
        try:
            for future in futures:
                yield self._awaited(future)
        except KilledWorker:
            raise InputError(
                "One task ended several of the cluster's workers in turn. They may lack memory."
            ) from None
        finally:
            with suppress(Exception):  # a lost scheduler has nothing to cancel
                self._client.cancel(futures)

    def _awaited(self, future: Any) -> Any:
        """Dask would wait for ever for a worker to come back."""
        seconds = 0
        while True:
            seconds += 1  # longer each time, so that a large result has time to arrive
            try:
                return future.result(timeout=seconds)
            except TimeoutError:
                if future.status == "error":  # the task's own
                    raise
            _need_a_worker(self._client, "has lost its last worker")


def _need_a_worker(client: Any, otherwise: str) -> None:
    from distributed.exceptions import WorkerStartTimeoutError

    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except WorkerStartTimeoutError:
        raise InputError(f"The cluster {otherwise}. Start one, and run again.") from None


class _Opaque:
    """Dask would search a tuple or a dataclass for tasks, and rebuild it."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _unwrapped(wrapped: _Opaque) -> Any:
    threadpool_limits(1)
    return wrapped.value


def _run(task: Callable[[Any, Any], Any], plan: Any, item: _Opaque) -> Any:
    return task(plan, _unwrapped(item))


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    try:
        from distributed import Client
        from distributed.comm.core import CommClosedError
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise InputError("A cluster needs Dask: install fsviz with the extra [cluster].") from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"The cluster's scheduler at {address} cannot be reached. Check that it is running."
        ) from None
    # The client logs a traceback for each try to reach a lost scheduler.
    with silence_logging_cmgr("critical"), client:
        try:
            _need_a_worker(client, f"at {address} has no workers")
            _check_versions(client)
            yield Cluster(client)
        except Exception as error:
            # What Dask raises depends on the call that it was in.
            cut = isinstance(error, CancelledError | CommClosedError)
            if client.status == "running" and not cut:
                raise
            raise InputError(
                f"The connection to the cluster's scheduler at {address} was lost. Check that it "
                "is running, and run again."
            ) from None


def _check_versions(client: Any) -> None:
    try:
        theirs = set(client.run(version, "fsviz").values())
    except ImportError:
        theirs = set()
    if theirs != {version("fsviz")}:
        raise InputError(f"Every worker of the cluster needs fsviz {version('fsviz')}.")
