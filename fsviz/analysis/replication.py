"""Whether bands that the training rows confirmed are there in the test set too."""

from dataclasses import replace

import numpy as np

from fsviz.data import Floats, InputError, Ints
from fsviz.design.design import Design
from fsviz.design.specimens import specimens_of
from fsviz.inference.contrasts import Contrasts, Effect
from fsviz.planning.partition import with_nuisances
from fsviz.prediction.predictor import coded
from fsviz.study.results import Results


def replication_p(
    results: Results, values: Floats, claims: list[tuple[Effect, Ints]], sign: int
) -> Floats:
    """For each claim of a direction at some points: one-sided, with Holm's correction."""
    test, classes = results.partition.tested, results.partition.studied.labels.classes
    y = coded(test.labels.values.astype(str), classes)
    rows = np.flatnonzero(~np.isnan(y + values[:, 0]))
    if len(rows) < 4 or not claims:
        return np.full(len(claims), np.nan)
    test = test.take(rows)
    design = Design.of(y[rows].astype(int) if classes else y[rows], specimens_of(test))
    try:
        design = with_nuisances(design, test, results.settings)
    except InputError:  # the test rows have no batch
        design = with_nuisances(design, test, results.settings.model_copy(update={"batch": None}))
    levels = np.column_stack([values[np.ix_(rows, points)].mean(axis=1) for _, points in claims])
    contrasts = Contrasts.of(levels, design)
    return _holm(np.array([_one_sided(contrasts, i, c, sign) for i, (c, _) in enumerate(claims)]))


def _one_sided(contrasts: Contrasts, column: int, claim: Effect, sign: int) -> float:
    if not contrasts.design.quantity:
        if min((contrasts.design.y == label).sum() for label in (claim.first, claim.last)) < 2:
            return np.nan
        contrasts = contrasts.between(claim.first, claim.last)
    found = replace(contrasts, values=contrasts.values[:, [column]]).effect(np.array([0]), sign)
    if np.isnan(found.size.value * claim.size.value):
        return np.nan
    same = (
        found.size.value * claim.size.value > 0 if contrasts.design.quantity else found.first == 1
    )
    return found.p / 2 if same else 1 - found.p / 2


def _holm(p: Floats) -> Floats:
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = p.copy()
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
