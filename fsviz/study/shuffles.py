"""The study again with shuffled labels, to see what luck alone gives."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

import numpy as np

from fsviz.design.streams import Stream, generator
from fsviz.measures.catalogue import MEASURES
from fsviz.measures.sizes import curve_sizes
from fsviz.study.evaluation import evaluate
from fsviz.study.evidence import Shuffle
from fsviz.study.plan import Plan
from fsviz.study.verdict import ENOUGH_FOR_A_BAND, first_repeat
from fsviz.study.workers import Progress, Threads, Workers, unwatched

STAGE = "Shuffling the labels"
KEPT_RUNS, KEPT_PLACES = 20, 300


def shuffles_from(
    first: int, plan: Plan, workers: Workers, progress: Progress
) -> Generator[Shuffle]:
    """Here, one at a time on all cores, which bounds the memory. On a cluster, one a worker."""
    planned = plan.settings.shuffles
    if not workers.remote:
        yield from (_shuffle(plan, i, workers, progress) for i in range(first, planned))
        return
    progress(STAGE, first, planned)
    with closing(workers.map(_whole_shuffle, plan, range(first, planned))) as coming:
        for done, shuffle in enumerate(coming, first + 1):
            progress(STAGE, done, planned)
            yield shuffle


def _whole_shuffle(plan: Plan, index: int) -> Shuffle:
    return _shuffle(plan, index, Threads(1), unwatched)


def _shuffle(plan: Plan, index: int, workers: Workers, progress: Progress) -> Shuffle:
    def alive(stage: str, done: int, total: int) -> None:
        progress(STAGE, index, plan.settings.shuffles)

    settings = plan.settings
    shuffled = plan.shuffled(generator(settings.seed, Stream.SHUFFLES, index))
    judged = replace(
        shuffled, splits=shuffled.splits[: first_repeat(len(shuffled.splits), settings)]
    )
    in_full = index < ENOUGH_FOR_A_BAND
    # The paper's consensus is of every run, so there it takes them all to judge the first few.
    needed = shuffled if in_full or settings.protocol == "consensus" else judged
    selections = evaluate(needed, workers, alive).selections
    best = evaluate(judged, workers, alive, selections).predictions.errors.best
    cheap = [measure for measure in MEASURES.values() if not measure.costly]
    ks, curves, lists = {}, {}, {}
    for name, runs in selections.runs.items() if in_full else ():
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
    return Shuffle(best, measures, ks, curves, lists, settings.shuffles)
