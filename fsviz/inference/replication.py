"""Whether the bands that the training rows confirmed are there in the test set too."""

from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np

from fsviz.data import Floats, InputError, Ints
from fsviz.design.design import Design
from fsviz.design.specimens import specimens_of
from fsviz.inference.contrasts import Contrasts
from fsviz.inference.records import LEVEL, Comparison, Inference, Replication
from fsviz.planning.partition import Partition, with_nuisances
from fsviz.planning.settings import Settings
from fsviz.reading.labels import coded

FEWEST = 4  # test rows


def replicated(
    inference: Inference, partition: Partition, design: Design, settings: Settings
) -> Inference:
    """With each confirmed band's outcome. It never changes what is confirmed."""
    if not partition.held_out:
        return inference

    @cache
    def preprocessed(raw: bool) -> list[Floats]:
        both = partition.studied, partition.tested
        return [inference.preprocessed(data.values, raw) for data in both]

    def tested(comparison: Comparison, raw: bool = False) -> Comparison:
        studied, test = (
            inference.corrected(values, raw, comparison.pair) for values in preprocessed(raw)
        )
        own, theirs = Contrasts.of(studied, design), _test_units(test, partition, settings)
        outcomes = [_one_sided(own, theirs, comparison, band) for band in comparison.members()]
        return replace(comparison, replications=_adjusted(outcomes))

    return replace(
        inference,
        overall=tested(inference.overall),
        raw=inference.raw and tested(inference.raw, raw=True),
        pairs=tuple(map(tested, inference.pairs)),
    )


def _test_units(values: Floats, partition: Partition, settings: Settings) -> Contrasts | None:
    test, classes = partition.tested, partition.studied.labels.classes
    y = coded(test.labels.values.astype(str), classes)
    rows = np.flatnonzero(~np.isnan(y + values[:, 0]))
    if len(rows) < FEWEST:
        return None
    test = test.take(rows)
    design = Design.of(y[rows].astype(int) if classes else y[rows], specimens_of(test))
    design = replace(design, paired=settings.pairing == "paired" and bool(design.mixed.size))
    with suppress(InputError):  # the test rows may have no batch
        return Contrasts.of(values[rows], with_nuisances(design, test, settings))
    design = with_nuisances(design, test, settings.model_copy(update={"batch": None}))
    return Contrasts.of(values[rows], design)


def _one_sided(
    own: Contrasts, theirs: Contrasts | None, comparison: Comparison, band: Ints
) -> float | Replication:
    """The p-value of the band's mean, in the direction that it has in training."""
    if theirs is None:
        return Replication("too_few")
    own, theirs = own.mean_of(band), theirs.mean_of(band)
    if not own.design.quantity:
        claim = own.effect()
        first, second = comparison.pair or (claim.first, claim.last)
        y = theirs.design.y
        sizes = (y == first).sum(), (y != first if second is None else y == second).sum()
        if min(sizes) < 2:
            return Replication("too_few" if min(sizes) else "lacks_class")
        own, theirs = own.between(first, second), theirs.between(first, second)
    found = theirs.effect()
    if np.isnan(found.size.value):
        return Replication("constant")
    same = own.correlations()[-1, 0] * theirs.correlations()[-1, 0] > 0
    return found.p / 2 if same else 1 - found.p / 2


def _adjusted(outcomes: list[float | Replication]) -> tuple[Replication, ...]:
    p = np.array([np.nan if isinstance(outcome, Replication) else outcome for outcome in outcomes])
    return tuple(
        outcome
        if isinstance(outcome, Replication)
        else Replication(
            "replicated" if same <= LEVEL else "reversed" if opposite <= LEVEL else "absent",
            float(same),
        )
        for outcome, same, opposite in zip(outcomes, _holm(p), _holm(1 - p), strict=True)
    )


def _holm(p: Floats) -> Floats:
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = p.copy()
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
