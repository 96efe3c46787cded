"""A whole study, stage by stage, so that results can be shown as they arrive."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from threadpoolctl import threadpool_limits

from fsviz.data import Dataset, Rankings
from fsviz.design import splits
from fsviz.design.streams import Stream, generator
from fsviz.execution.workers import Progress, Workers, unwatched
from fsviz.inference.band_test import inference_of
from fsviz.inference.replication import replicated
from fsviz.planning.partition import Partition
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.selectors.declaration import Selector
from fsviz.study.results import Results
from fsviz.study.uploaded import adopt_rankings, check_rankings
from fsviz.study.verdict import final_verdict
from fsviz.validation.choice import batches_can_lead, model_choice
from fsviz.validation.evaluation import Family, evaluate
from fsviz.validation.evidence import Learning, Selections, Validation
from fsviz.validation.selecting import select
from fsviz.validation.shuffles import shuffles_of

Stage = Literal["ranking", "halves", "error", "batches", "learning", "shuffles"]
Watcher = Callable[[Stage, int, int], None]  # stage, done, total
FEWEST_IN_A_QUARTER = 2  # specimens of each class


def check(data: Dataset | Rankings, settings: Settings) -> str:
    """Says what will be studied, or raises at once what would stop the study after it has begun."""
    if isinstance(data, Dataset):
        plan = Plan.of(data, settings)
        return plan.data.describe(plan.features)
    check_rankings(data)
    return data.describe()


def stages(
    data: Dataset | Rankings,
    settings: Settings,
    workers: Workers,
    watcher: Watcher,
    finished: Mapping[str, Any] | None = None,
    custom: Sequence[Selector] = (),
) -> Generator[dict[str, Any]]:
    """The parts that are not `finished` yet, by name. Those that come together belong together."""
    parts = dict(finished or {})
    del finished
    # Sums then keep their order on any number of cores, and no idle BLAS thread spins.
    with threadpool_limits(1):
        if isinstance(data, Dataset):
            yield from _of_samples(Plan.of(data, settings, custom), data, parts, workers, watcher)
        elif not parts:
            yield {"selections": adopt_rankings(data, settings)}


def _of_samples(
    plan: Plan, data: Dataset, parts: dict[str, Any], workers: Workers, watcher: Watcher
) -> Generator[dict[str, Any]]:
    settings = plan.settings

    def added(**new: Any) -> dict[str, Any]:
        parts.update(new)
        return new

    def so_far() -> Results:
        return Results.of(data, settings, parts)

    if "selections" not in parts:
        selections = select(plan.corrected(), workers, partial(watcher, "ranking"))
        partition = Partition.stored(data, settings, plan.held_out)
        bands = replicated(inference_of(plan), partition, plan.design, settings)
        yield added(selections=selections, bands=bands)
    plan = replace(plan.only(parts["selections"].runs), correction=parts["selections"].correction)
    if "refits" not in parts:
        yield added(refits=select(plan.refits(), workers, partial(watcher, "halves")))
    if "validation" not in parts:
        parts["validation"] = _validation(plan, so_far(), workers, watcher)
        yield added(
            validation=parts["validation"], choice=model_choice(so_far().evidence, plan.corrections)
        )
    if "learning" not in parts:
        yield added(
            learning=_learning(plan, parts["refits"], workers, partial(watcher, "learning"))
        )
    if "verdict" not in parts:
        shuffles = shuffles_of(plan, workers, partial(watcher, "shuffles"))
        named = {f"shuffle {number}": shuffle for number, shuffle in enumerate(shuffles, 1)}
        yield added(**named, verdict=final_verdict(so_far()))


def _validation(plan: Plan, results: Results, workers: Workers, watcher: Watcher) -> Validation:
    runs, settings = len(plan.splits), plan.settings
    # A correction can need the whole spectrum, so short lists are also tried without one.
    pointwise = plan.corrections.pointwise
    plain = (
        settings.automatic_model and plan.correction != pointwise and settings.protocol == "nested"
    )
    other, by_batch = plan.by_batch(), {}
    if other:
        wanted: dict[Family, int] = {"own": len(other.splits)}
        wanted |= {"uncorrected": len(other.splits)} if plain else {}
        by_batch = evaluate(other, workers, wanted, None, partial(watcher, "batches"))
    batches_lead = bool(other) and batches_can_lead(by_batch["own"], plan.design)
    wanted = {"own": runs}
    wanted |= {"uncorrected": runs} if plain and not batches_lead else {}
    found = evaluate(plan, workers, wanted, results.selections, partial(watcher, "error"))
    final = replace(plan.on(plan.refits().splits[:1]), correction=pointwise)
    return Validation(
        found["own"],
        by_batch.get("own"),
        (by_batch if batches_lead else found).get("uncorrected"),
        select(final, workers) if plain else None,
        plan.kernel_at,
        tried_powers=True,
    )


def _learning(plan: Plan, refits: Selections, workers: Workers, progress: Progress) -> Learning:
    count = plan.effort.halvings
    halves = replace(refits, runs={n: r.take(slice(1, count + 1)) for n, r in refits.runs.items()})
    on_halves = plan.on(refits.splits[1 : count + 1])
    half = evaluate(on_halves, workers, {"own": count}, halves, progress)["own"].errors
    if plan.design.per_class.min() < 4 * FEWEST_IN_A_QUARTER:
        return Learning(None, half)
    rng = generator(plan.settings.seed, Stream.QUARTERS)
    quarters = plan.on(splits.quarters(plan.design, plan.effort.quarterings, rng))
    found = evaluate(quarters, workers, {"own": len(quarters.splits)}, None, progress)
    return Learning(found["own"].errors, half)


def run_to_end(
    data: Dataset | Rankings,
    settings: Settings,
    workers: Workers,
    watcher: Watcher = unwatched,
    custom: Sequence[Selector] = (),
) -> Results:
    return run_prepared(*prepared(data, settings), workers, watcher, custom)


def run_prepared(
    data: Dataset | Rankings,
    settings: Settings,
    workers: Workers,
    watcher: Watcher = unwatched,
    custom: Sequence[Selector] = (),
) -> Results:
    parts: dict[str, Any] = {}
    for made in stages(data, settings, workers, watcher, None, custom):
        parts |= made
    return Results.of(data, settings, parts)
