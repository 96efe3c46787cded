"""Roughly how long a study will take, from the declared cost of each part on one core."""

import joblib

from fsviz.measures.sizes import error_sizes
from fsviz.models.catalogue import MODELS
from fsviz.study.plan import Plan
from fsviz.study.verdict import ENOUGH_FOR_A_BAND, first_repeat

SAMPLES, FEATURES = 120, 1687  # at which the costs of models and curves hold
REFITS = 10  # runs that cost as much as the final selection and the halves
CURVES = 2  # ms a run, for each selector of a shuffle
SLOW = 300  # seconds


def seconds(plan: Plan) -> tuple[float, float]:
    """Until the first views, and until the end."""
    settings, costs = plan.settings, _milliseconds(plan)
    n, p = len(plan.splits[0].train) / SAMPLES, len(plan.features) / FEATURES
    # A member of the consensus that also runs alone is computed once.
    twice = set(settings.consensus) & set(costs)
    ranking = sum(cost for name, cost in costs.items() if name not in twice)
    each = MODELS[settings.model].cost
    error = len(plan.selectors) * (len(error_sizes(len(plan.features))) * each + p) * max(0.3, n**2)
    curves = _full_shuffles(plan) * CURVES * len(plan.selectors) * p
    rest = (1 + settings.shuffles * _judged(plan)) * error + curves
    return 1 + _wall(plan, ranking), 1 + _wall(plan, _passes(plan) * ranking + rest)


def slow_selectors(plan: Plan) -> list[tuple[str, float]]:
    """The label and wall seconds, over the whole study, of each slow selector; slowest first."""
    taken = [
        (plan.selectors[name].selector.label, _wall(plan, _passes(plan) * cost))
        for name, cost in _milliseconds(plan).items()
    ]
    return sorted((each for each in taken if each[1] > SLOW), key=lambda each: -each[1])


def _milliseconds(plan: Plan) -> dict[str, float]:
    """Of one run of each selector."""
    size = len(plan.splits[0].train), len(plan.features), len(plan.data.classes or ())
    return {
        name: each.selector.milliseconds(*size, **each.options)
        for name, each in plan.selectors.items()
    }


def _wall(plan: Plan, milliseconds: float) -> float:
    """Seconds on every core, for work that takes this long in each run."""
    return float(milliseconds * len(plan.splits) / 1000 / joblib.cpu_count())


def _passes(plan: Plan) -> float:
    """How many times over the selectors do the runs, with the refits and the shuffles."""
    full = _full_shuffles(plan)
    return 1 + REFITS / len(plan.splits) + full + (plan.settings.shuffles - full) * _judged(plan)


def _full_shuffles(plan: Plan) -> int:
    shuffles = plan.settings.shuffles
    return shuffles if plan.settings.protocol == "consensus" else min(shuffles, ENOUGH_FOR_A_BAND)


def _judged(plan: Plan) -> float:
    """The share of the runs on which the verdict rests."""
    return first_repeat(len(plan.splits), plan.settings) / len(plan.splits)
