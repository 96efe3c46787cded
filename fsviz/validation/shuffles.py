"""A few runs with shuffled labels, to see what stability luck alone gives."""

from dataclasses import replace

import numpy as np

from fsviz.design.streams import Stream, generator
from fsviz.execution.workers import InTurn, Progress, Workers
from fsviz.measures.catalogue import MEASURES
from fsviz.measures.sizes import curve_sizes
from fsviz.planning.plan import Plan
from fsviz.validation.evidence import Shuffle
from fsviz.validation.selecting import select

KEPT_PLACES = 300


def shuffles_of(plan: Plan, workers: Workers, progress: Progress) -> list[Shuffle]:
    made: list[Shuffle] = []
    progress(0, plan.shuffles)
    for shuffle in workers.map(_shuffle, plan, range(plan.shuffles)):
        made.append(shuffle)
        progress(len(made), plan.shuffles)
    return made


def _shuffle(plan: Plan, index: int) -> Shuffle:
    shuffled = plan.shuffled(generator(plan.settings.seed, Stream.SHUFFLES, index))
    selections = select(shuffled, InTurn())
    # Only a mean over pairs of runs has the same level with a few runs as with many.
    measures = [
        measure for measure in MEASURES.values() if measure.averages_pairs and not measure.costly
    ]
    ks, curves, lists = {}, {}, {}
    for name, runs in selections.runs.items():
        copy = replace(runs)  # takes what the measures cache with it when it goes
        ks[name] = curve_sizes(runs)
        curves[name] = np.full((len(measures), len(ks[name])), np.nan, np.float32)
        for curve, measure in zip(curves[name], measures, strict=True):
            if not measure.obstacle(copy):
                curve[:] = measure.over(copy, ks[name])
        # A tolerance is chosen after the study, and some measures are slow.
        if runs.kind == "full":
            lists[name] = runs.order[:, :KEPT_PLACES].copy()
    return Shuffle(tuple(measure.name for measure in measures), ks, curves, lists)
