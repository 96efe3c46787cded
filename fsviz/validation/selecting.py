"""Each selector's selection in each run of a plan."""

from collections.abc import Callable

import numpy as np

from fsviz.data import Array, InputError, Ints
from fsviz.execution.workers import Progress, Workers, unwatched
from fsviz.notes import Note, note
from fsviz.planning.plan import Plan
from fsviz.preprocessing.corrections import Correction
from fsviz.selection import Runs, Selection, best_first, usual_top
from fsviz.validation.evidence import Selections, versions

Lists = Array | list[Ints]  # an order, which each k cuts; or the features at each k
Selected = dict[str, tuple[Selection | Note, Ints]]  # or why it failed; and its order of features


def select(plan: Plan, workers: Workers, progress: Progress = unwatched) -> Selections:
    count = len(plan.splits)
    made = {name: list[Selection | None]() for name in plan.selectors}
    orders = {name: np.empty((count, len(plan.features)), np.int32) for name in plan.selectors}
    failures: dict[str, Note] = {}
    progress(0, count)
    for run, found in enumerate(workers.map(_select_run, plan, range(count))):
        for name, (selection, order) in found.items():
            made[name].append(None if isinstance(selection, Note) else selection)
            orders[name][run] = order
            if isinstance(selection, Note):
                failures.setdefault(name, selection)
        progress(run + 1, count)
    kept = {n: c for n, c in plan.selectors.items() if plan.keeps_failures or n not in failures}
    if not kept:
        raise InputError(
            " ".join(
                f"{f['label']} failed in run {f['run']}: {f['why']}" for f in failures.values()
            )
        )
    return Selections(
        runs={name: _runs(plan, name, made.pop(name), orders[name]) for name in kept},
        labels={name: c.selector.label for name, c in kept.items()},
        features=plan.features,
        versions=versions(),
        same_splits=True,
        methods=tuple((c.wording, c.selector.citation) for c in kept.values()),
        failures=tuple(failures.values()),
        own=tuple(name for name, c in plan.selectors.items() if c.own),
        design=plan.design,
        splits=plan.splits,
        held_out=plan.held_out,
        correction=plan.correction,
    )


def _runs(plan: Plan, name: str, made: list[Selection | None], orders: Array) -> Runs:
    selector = plan.selectors[name].selector
    return Runs.of(made, orders, plan.settings.ties == "random", selector.zero_is_unscored)


def _select_run(plan: Plan, run: int, correction: Correction | None = None) -> Selected:
    training = plan.training(run, plan.correction if correction is None else correction)
    priority, found = training.tie_order, Selected()
    for name, configured in plan.selectors.items():
        try:
            selection = training.selection(configured.selector, **configured.options)
            scores = selection.scores
            if scores.shape != priority.shape or np.isnan(scores).any():
                raise InputError("it did not give a score for every feature")
            found[name] = selection, best_first(scores, priority)
        except Exception as error:  # one selector's failure must not cost the others' results
            about = {"label": configured.selector.label, "run": run + 1, "why": str(error)}
            found[name] = note("selector_failed", "warning", **about), priority
    return found


def runs_after(plan: Plan, run: int, correction: Correction) -> list[Runs]:
    """One run of each selector, after another correction than the plan's."""
    return [
        _runs(plan, name, [None if isinstance(selection, Note) else selection], order[None])
        for name, (selection, order) in _select_run(plan, run, correction).items()
    ]


def lists_of(runs: Runs, ks: Ints, consensus: bool = False) -> Callable[[int], Lists]:
    """For a run, the features that its models get at these k."""
    if not runs.unordered:
        if consensus:
            return lambda run: runs.consensus.order
        empty = np.isneginf(runs.scores.max(axis=1))
        return lambda run: [np.arange(0)] * len(ks) if empty[run] else runs.order[run]
    if consensus:
        usual = [np.sort(usual_top([runs], k)) for k in ks]
        return lambda run: usual
    tops = [runs.top(k) for k in ks]
    return lambda run: [np.flatnonzero(top[run]) for top in tops]
