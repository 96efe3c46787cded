"""Where the samples differ beyond chance, whatever the selectors chose."""

from dataclasses import dataclass

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.data import Dataset, Features, Floats, Ints, Mask, cut_edges
from fsviz.study.verdict import LEVEL

OFFSET_SHARE = 0.5  # of the spectrum


@dataclass(frozen=True, eq=False)
class Stretch:
    members: Ints  # features, along the axis
    p: float


def stretches(analysis: Analysis, level: float = LEVEL) -> list[Stretch]:
    """Unbroken runs of confirmed points, surest and then widest first."""
    p, axis = analysis.p_adjusted, analysis.selections.features.axis
    if p is None or not (p <= level).any():
        return []
    sure = p <= level
    runs = list(np.flatnonzero(sure)[:, None]) if axis is None else unbroken(axis, sure)
    found = [Stretch(members, float(p[members].min())) for members in runs]
    return sorted(found, key=lambda stretch: (stretch.p, -len(stretch.members)))


def unbroken(axis: Floats, marked: Mask) -> list[Ints]:
    order = np.argsort(axis, kind="stable")
    places = np.flatnonzero(marked[order])
    uncut = np.searchsorted(cut_edges(axis), axis[order[places]])
    return np.split(order[places], np.flatnonzero(np.diff(places + uncut) > 1) + 1)


def span_name(features: Features, members: Ints) -> str:
    if features.axis is None:
        return features.names[int(members[0])]
    span = features.axis[members].min(), features.axis[members].max()
    return "–".join(
        dict.fromkeys(map(features.position, span[:: -1 if features.descending else 1]))
    )


def is_offset(analysis: Analysis) -> bool:
    """Whether so much of the spectrum differs one way that chemistry is not the likely cause."""
    p = analysis.p_adjusted
    if p is None or analysis.selections.features.axis is None or p.min() > LEVEL:
        return False
    return analysis.contrasts.one_way_share > OFFSET_SHARE


def offset_correction(processed: Dataset, steps: tuple[str, ...]) -> tuple[str, ...]:
    """The steps to add, of those not tried yet."""
    tried = {step.split()[0] for step in steps}
    if processed.ordinate == "transmittance" and processed.values.min() > 0:
        return "absorbance", "baseline 7", "normalise"
    return ("snv",) if "snv" not in tried else ("savgol 11 2 1",)
