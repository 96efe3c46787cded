"""The study again with shuffled labels, to see what luck alone gives."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

import numpy as np

from fsviz.design.streams import Stream, generator
from fsviz.execution.workers import Progress, Threads, Workers, unwatched
from fsviz.measures.catalogue import MEASURES
from fsviz.measures.sizes import curve_sizes
from fsviz.planning.plan import Null, Plan
from fsviz.validation.evaluation import judged_error
from fsviz.validation.evidence import Shuffle
from fsviz.validation.selecting import select

KEPT_RUNS, KEPT_PLACES = 20, 300
STREAMS = {"design": Stream.SHUFFLES, "rows": Stream.ROW_SHUFFLES, "plain": Stream.PLAIN_SHUFFLES}


def shuffles_from(
    first: int, null: Null, plan: Plan, workers: Workers, progress: Progress
) -> Generator[Shuffle]:
    """Here, one at a time on all cores, which bounds the memory. On a cluster, one a worker."""
    planned = plan.settings.shuffles
    if not workers.remote:
        yield from (_shuffle(plan, null, i, workers, progress) for i in range(first, planned))
        return
    progress(first, planned)
    wanted = [(null, index) for index in range(first, planned)]
    with closing(workers.map(_whole_shuffle, plan, wanted)) as coming:
        for done, shuffle in enumerate(coming, first + 1):
            progress(done, planned)
            yield shuffle


def _whole_shuffle(plan: Plan, which: tuple[Null, int]) -> Shuffle:
    return _shuffle(plan, *which, Threads(1), unwatched)


def _shuffle(plan: Plan, null: Null, index: int, workers: Workers, progress: Progress) -> Shuffle:
    def alive(done: int, total: int) -> None:
        progress(index, plan.settings.shuffles)

    settings = plan.settings
    shuffled = plan.shuffled(null, generator(settings.seed, STREAMS[null], index))
    in_full = null == "design" and index < plan.full_shuffles
    # The paper's consensus is of every run, so there it takes them all to judge the first few.
    every_run = in_full or settings.protocol == "consensus"
    selections = select(shuffled, workers, alive) if every_run else None
    best = judged_error(shuffled, workers, selections, alive)
    cheap = [measure for measure in MEASURES.values() if not measure.costly]
    ks, curves, lists = {}, {}, {}
    for name, runs in selections.runs.items() if selections and in_full else ():
        copy = replace(runs)  # takes what the measures cache with it when it goes
        ks[name] = curve_sizes(runs)
        curves[name] = np.full((len(cheap), len(ks[name])), np.nan, np.float32)
        for curve, measure in zip(curves[name], cheap, strict=True):
            if not measure.obstacle(copy):
                curve[:] = measure.over(copy, ks[name])
        # A tolerance is chosen after the study, and some measures are slow, so a few runs are kept.
        if runs.kind == "full":
            lists[name] = runs.order[:KEPT_RUNS, :KEPT_PLACES].copy()
    measures = tuple(measure.name for measure in cheap)
    return Shuffle(best, measures, ks, curves, lists, settings.shuffles, null)
