"""Where runs are computed, and who is told of their progress."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol, TypeVar

import joblib
from threadpoolctl import threadpool_limits

from fsviz.execution.cluster import connected

Plan = TypeVar("Plan")  # what every task shares
Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # done, total


def unwatched(*progress: object) -> None:
    """Progress that nobody follows."""


class Workers(Protocol):
    def map(
        self, task: Callable[[Plan, Item], Result], plan: Plan, items: Sequence[Item]
    ) -> Generator[Result]:
        """`task(plan, item)` for each item, in order."""


@dataclass(frozen=True)
class Threads:
    """On this machine: the kernels release the GIL, and no child process can be lost."""

    count: int = -1  # every core

    def map(
        self, task: Callable[[Plan, Item], Result], plan: Plan, items: Sequence[Item]
    ) -> Generator[Result]:
        # One BLAS thread a run keeps sums in the same order on any number of cores.
        with threadpool_limits(1):
            pool = joblib.Parallel(self.count, backend="threading", return_as="generator")
            yield from pool(joblib.delayed(task)(plan, item) for item in items)


class InTurn:
    """For work inside a task, which has its core already."""

    def map(
        self, task: Callable[[Plan, Item], Result], plan: Plan, items: Sequence[Item]
    ) -> Generator[Result]:
        yield from (task(plan, item) for item in items)


def workers_for(scheduler: str | None, count: int = -1) -> AbstractContextManager[Workers]:
    return connected(scheduler) if scheduler else nullcontext(Threads(count))
