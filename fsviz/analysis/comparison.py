"""Which confirmed bands survive from one study of some data to another."""

from dataclasses import dataclass

import numpy as np

from fsviz.analysis.bands import Band
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Features


@dataclass(frozen=True, eq=False)
class Match:
    """A band of one study, and those of the other that it meets."""

    here: Band | None
    there: tuple[Band, ...]
    studied_in_both: bool


def compared(analysis: Analysis, view: View, other: Analysis) -> list[Match]:
    """Confirmed bands, whatever k is. Rankings have none, so theirs are those most chosen."""
    here, there = analysis.selections.features, other.selections.features
    if analysis.bands.test and other.bands.test:
        own, theirs = analysis.bands.confirmed(view), other.bands.confirmed(other.view())
    else:
        k = min(view.k, other.stability.largest_k)
        own, theirs = analysis.bands.listed(view), other.bands.listed(other.view(k=k))
    reach = _half_step(here) + _half_step(there)
    met = [tuple(twin for twin in theirs if _meet(band, twin, reach)) for band in own]
    matched = {twin for twins in met for twin in twins}
    return [
        *(Match(band, twins, _studied(band, there)) for band, twins in zip(own, met, strict=True)),
        *(Match(None, (twin,), _studied(twin, here)) for twin in theirs if twin not in matched),
    ]


def _half_step(features: Features) -> float:
    """A point stands for the axis halfway to its neighbours, which after binning is far."""
    if features.axis is None:
        return 0.0
    return float(np.median(np.diff(np.unique(features.axis)))) / 2 * (1 - 1e-3)


def _meet(band: Band, twin: Band, reach: float) -> bool:
    if band.span is None or twin.span is None:
        return band.name == twin.name
    return band.span[0] < twin.span[1] + reach and twin.span[0] < band.span[1] + reach


def _studied(band: Band, features: Features) -> bool:
    """A study cannot find what was cut from it."""
    if band.span is None or features.axis is None:
        return band.name in features.titles
    away = np.maximum(band.span[0] - features.axis, features.axis - band.span[1])
    return bool(away.min() <= 2 * _half_step(features))
