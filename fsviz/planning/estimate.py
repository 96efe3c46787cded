"""Roughly how long a study will take. `python -m benchmarks estimate` holds it against the truth.

Costs are declared in milliseconds on one core of one machine, and scaled by this machine's speed.
"""

import timeit
from contextlib import suppress
from functools import cache

import joblib
import numpy as np

from fsviz.data import InputError
from fsviz.measures.sizes import error_sizes
from fsviz.planning.plan import RUNS_A_SHUFFLE, Plan

YARDSTICK = 14  # ms for the sort in `slowness`, at which the costs hold as declared
SLOW = 300  # seconds


@cache
def slowness() -> float:
    """How many times longer this machine takes. The best of several is the least disturbed."""
    values = np.sin(np.arange(50_000.0) ** 2)
    best = min(timeit.repeat(lambda: values.argsort(kind="stable"), number=1, repeat=8))
    return 1000 * best / YARDSTICK


def seconds(plan: Plan, cores: int | None = None) -> tuple[float, float]:
    """Until the first views, and until the end."""
    settings, runs, count = plan.settings, len(plan.splits), len(plan.selectors)
    n, p, _ = _size(plan)
    # A member of the consensus that also runs alone is computed once.
    once = [cost for name, cost in _costs(plan).items() if name not in settings.consensus]
    ranking, every_ranking = np.sum(once, axis=0)
    rows = 0.6 + 3e-6 * n * p + _preprocessing(plan)
    handling = rows + count * (0.1 + 1.5e-4 * p)  # each selector's scores are sorted
    error, on_half = (rows + _models(plan, size) + _blend(plan, size) for size in (n, n // 2))
    errors = runs * error + (_small_runs(plan) - plan.effort.halvings) * on_half
    curves = plan.shuffles * count * (10 + RUNS_A_SHUFFLE * (0.3 + 1.5e-3 * p))
    test = _permutation_test(plan)  # on one core
    first = _wall(plan, runs * (ranking + handling), cores) + _wall(plan, test, 1)
    shared = _wall(
        plan, every_ranking + (_runs_in_all(plan) + _small_runs(plan)) * handling + errors, cores
    )
    return 1 + first, 1 + shared + _wall(plan, curves, cores) + _wall(plan, test, 1)


def slow_selectors(plan: Plan) -> list[tuple[str, float]]:
    """The label and wall seconds, over the whole study, of each slow selector; slowest first."""
    taken = [
        (plan.selectors[name].selector.label, _wall(plan, whole))
        for name, (_, whole) in _costs(plan).items()
    ]
    return sorted((entry for entry in taken if entry[1] > SLOW), key=lambda entry: -entry[1])


def _size(plan: Plan) -> tuple[int, int, int]:
    return len(plan.splits[0].train), len(plan.features), len(plan.data.classes or ())


def _models(plan: Plan, n: int) -> float:
    """Milliseconds for one run's models, on so many rows."""
    _, p, classes = _size(plan)
    lists = len(plan.selectors) * len(error_sizes(p)) * plan.settings.learner.cost(n, p, classes)
    return float(1.5 + n * p * (3e-5 + 7e-8 * min(n, p)) + lists)


def _blend(plan: Plan, n: int) -> float:
    """Milliseconds for one run's whole-spectrum model, which tries every correction."""
    if not plan.settings.automatic_model:
        return 0
    return n * (1.5 + 3e-4 * len(plan.features) * len(plan.corrections.model_recipes))


def _costs(plan: Plan) -> dict[str, tuple[float, float]]:
    """Each selector's milliseconds in one run, and in the whole study."""
    (n, p, classes), rank, found = _size(plan), _rank(plan), {}
    for name, configured in plan.selectors.items():
        run, half = (
            configured.selector.milliseconds(
                rows, p, classes, min(rank, rows), **configured.options
            )
            for rows in (n, len(plan.design.y) // 2)
        )
        found[name] = run, _runs_in_all(plan) * run + _small_runs(plan) * half
    return found


def _preprocessing(plan: Plan) -> float:
    """Milliseconds for the steps that each run fits anew, timed on a few rows."""
    if plan.corrections.base.same_in_every_run:
        return 0
    train = plan.splits[0].train
    few = train[:: -(-len(train) // 30)]
    with suppress(InputError):  # a step may refuse these few
        taken = min(timeit.repeat(lambda: plan.corrections.base.fit(few), number=1, repeat=2))
        return 1000 * taken * len(train) / len(few) / slowness()
    return 0


def _rank(plan: Plan) -> float:
    """The participation ratio of a sample of the table: a few for spectra, hundreds for noise."""
    values = plan.corrections.base.start.values
    values = np.nan_to_num(values[:: -(-len(values) // 600), :: -(-values.shape[1] // 1000)])
    values = values - values.mean(axis=0)
    spread = values.std(axis=0)
    values /= np.where(spread > 0, spread, 1)
    gram = values @ values.T
    return float(np.trace(gram) ** 2 / (np.vdot(gram, gram) or 1))


def _wall(plan: Plan, milliseconds: float, cores: int | None = None) -> float:
    """Seconds for work that runs share."""
    busy = min(cores or joblib.cpu_count(), len(plan.splits))
    return float(milliseconds / 1000 * slowness() / busy)


def _runs_in_all(plan: Plan) -> float:
    """With the shuffles and the final selection, but not the halves."""
    return 1 + len(plan.splits) + plan.shuffles * RUNS_A_SHUFFLE


def _small_runs(plan: Plan) -> int:
    """On halves and on quarters of the specimens."""
    return 2 * plan.effort.halvings + 4 * plan.effort.quarterings


def _permutation_test(plan: Plan) -> float:
    """Milliseconds. Each pair of classes is tested too."""
    n, p, classes = _size(plan)
    contrasts = 1 if classes < 3 else classes + min(classes * (classes - 1) // 2, 15) / 2
    return contrasts * (300 + p * (0.3 + 1e-3 * n))
