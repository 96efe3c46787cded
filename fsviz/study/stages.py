"""A whole study, stage by stage, so that results can be shown as they arrive."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from typing import Any

from fsviz.data import Dataset, Rankings
from fsviz.selectors.declaration import Selector
from fsviz.study.evaluation import evaluate
from fsviz.study.plan import Plan, resolved
from fsviz.study.results import Results
from fsviz.study.settings import Settings
from fsviz.study.shuffles import shuffles_from
from fsviz.study.uploaded import adopt_rankings, check_rankings
from fsviz.study.verdict import Tally
from fsviz.study.workers import Progress, Workers, unwatched

HALVES = "Selecting on separate halves"


def check(data: Dataset | Rankings, settings: Settings) -> str:
    """Says what will be studied, or raises at once what would stop the study after it has begun."""
    if isinstance(data, Dataset):
        return data.describe(Plan.of(data, settings).features)
    check_rankings(data)
    return data.describe()


def stages(
    data: Dataset | Rankings,
    settings: Settings,
    workers: Workers,
    progress: Progress,
    finished: Mapping[str, Any] | None = None,
    custom: Sequence[Selector] = (),
) -> Generator[tuple[str, Any]]:
    """Each part that is not `finished` yet, under its name, as `Results.of` takes them."""
    parts = dict(finished or {})
    del finished

    def add(name: str, part: Any) -> tuple[str, Any]:
        parts[name] = part
        return name, part

    if isinstance(data, Rankings):
        if not parts:
            yield "selections", adopt_rankings(data, settings)
        return
    plan = Plan.of(data, settings, custom)
    evidence = evaluate(plan, workers, progress, parts.get("selections"))
    if "selections" not in parts:
        yield add("selections", evidence.selections)
    if "refits" not in parts:
        refits = plan.only(evidence.selections.runs).refits()
        halving = evaluate(refits, workers, lambda _, done, total: progress(HALVES, done, total))
        yield add("refits", halving.selections)
        del halving
    if "predictions" not in parts:
        yield add("predictions", evidence.predictions)
    results = Results.of(data, settings, parts)
    plan = plan.only(results.selections.runs)
    tally = Tally.of(results)
    del evidence, results, parts["selections"], parts["refits"]  # makes room for a shuffle's runs
    with closing(shuffles_from(tally.done, plan, workers, progress)) as coming:
        while not tally.finished:
            shuffle = next(coming)
            tally = tally.after(shuffle)
            yield f"shuffle {tally.done}", shuffle


def run_to_end(
    data: Dataset | Rankings,
    settings: Settings,
    workers: Workers,
    progress: Progress = unwatched,
    custom: Sequence[Selector] = (),
) -> Results:
    settings = resolved(data, settings)
    return Results.of(data, settings, dict(stages(data, settings, workers, progress, None, custom)))
