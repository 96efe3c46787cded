"""Roughly how long a study will take, from the cost of each part at 120 × 1687 on one core."""

import joblib

from fsviz.measures.sizes import error_sizes
from fsviz.models.catalogue import MODELS
from fsviz.study.plan import Plan
from fsviz.study.verdict import ENOUGH_FOR_A_BAND, first_repeat

# Milliseconds a run, and the powers of samples and of features with which they grow.
RANKING = {
    "relieff": (3, 2, 1), "one_r": (15, 1, 1), "svm_rfe": (35, 2, 1.2),
    "random_forest": (70, 1.2, 0.5),
}  # fmt: skip
OTHERS = (3, 1, 1)
REFITS = 10  # runs that cost as much as the final selection and the halves
CURVES = 2  # ms a run, for each selector of a shuffle


def seconds(plan: Plan) -> tuple[float, float]:
    """Until the first views, and until the end."""
    settings = plan.settings
    n, p = len(plan.splits[0].train) / 120, len(plan.features) / 1687
    against_rest = len(plan.data.classes or ()) if len(plan.data.classes or ()) > 2 else 1

    def cost(name: str) -> float:
        each, by_samples, by_features = RANKING.get(name, OTHERS)
        return float(
            each * n**by_samples * p**by_features * (against_rest if name == "svm_rfe" else 1)
        )

    ranking = sum(map(cost, {*(settings.selectors or ()), *settings.consensus}))
    ranking += settings.bags * sum(map(cost, settings.bagged))
    each = MODELS[settings.model].cost
    error = len(plan.selectors) * (len(error_sizes(len(plan.features))) * each + p) * max(0.3, n**2)
    scale = len(plan.splits) / 1000 / joblib.cpu_count()
    runs = len(plan.splits)
    full = min(settings.shuffles, ENOUGH_FOR_A_BAND)
    if settings.protocol == "consensus":
        full = settings.shuffles
    judged = first_repeat(runs, settings) / runs
    rankings = 1 + REFITS / runs + full + (settings.shuffles - full) * judged
    rest = (1 + settings.shuffles * judged) * error + full * CURVES * len(plan.selectors) * p
    return 1 + ranking * scale, 1 + (rankings * ranking + rest) * scale
