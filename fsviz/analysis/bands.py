"""The contiguous regions in the consensus top k."""

from dataclasses import dataclass

import numpy as np

from fsviz.analysis.assignments import air_between, assignment
from fsviz.analysis.strips import Strip
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Dataset, Features, Ints, Mask, cut_edges
from fsviz.design.design import Design

WIDEST_GAP = 2  # points
CLEAR = 2  # standard errors between class means


@dataclass(frozen=True, eq=False)
class Band:
    members: Ints  # features, along the axis
    peak: int  # the best-ranked of them
    span: tuple[float, float] | None  # on the axis, lowest first
    name: str
    share: float  # of all runs, those with part of the band in their top k
    selectors: tuple[str, ...]  # those whose own consensus top k touches it
    higher: str  # the class that absorbs more
    hint: str
    air: str


def bands(analysis: Analysis, view: View, most: int | None = None) -> list[Band]:
    """Most often chosen first. Without an axis, each feature is a band."""
    if not view.selectors:
        return []
    features, runs = analysis.selections.features, analysis.selections.runs
    pooled = Strip(
        None, "", [runs[name] for name in view.selectors], analysis.pooled(view.selectors)
    )
    top = pooled.top(view.k)
    place = np.argsort(pooled.consensus.order)
    chosen = np.vstack([r.top(view.k) & ~r.unscored for r in pooled.pooled])
    own = {
        name: np.isin(
            np.arange(len(features)),
            Strip(name, "", [runs[name]], runs[name].consensus).top(view.k),
        )
        for name in view.selectors
    }
    regions = [
        (r, float(chosen[:, r].any(axis=1).mean()))
        for r in _regions(features, top, pooled.consensus.scored)
    ]
    regions.sort(key=lambda region: (-region[1], place[region[0]].min()))
    return [
        _band(analysis, members, int(members[place[members].argmin()]), share, own)
        for members, share in regions[:most]
    ]


def _regions(features: Features, top: Ints, scored: Mask) -> list[Ints]:
    if features.axis is None or not top.size:
        return list(top[:, None])
    order = np.argsort(features.axis, kind="stable")
    places = np.flatnonzero(np.isin(order, top))
    barriers = np.cumsum(~scored[order]) + np.searchsorted(
        cut_edges(features.axis), features.axis[order]
    )
    breaks = (np.diff(places) > WIDEST_GAP + 1) | (np.diff(barriers[places]) > 0)
    return [order[run[0] : run[-1] + 1] for run in np.split(places, np.flatnonzero(breaks) + 1)]


def _band(analysis: Analysis, members: Ints, peak: int, share: float, own: dict[str, Mask]) -> Band:
    features, spectra = analysis.selections.features, analysis.results.spectra
    agreeing = tuple(name for name, top in own.items() if top[members].any())
    span, name, hint, air = None, features.names[peak], "", ""
    if features.axis is not None:
        span = float(features.axis[members].min()), float(features.axis[members].max())
        ends = dict.fromkeys(map(features.position, span[::-1] if features.descending else span))
        name = "–".join(ends)
        if features.unit == "cm-1" and (spectra is None or spectra.ordinate != "intensity"):
            hint, air = assignment(features.axis[peak]), air_between(*span)
    higher = ""
    if spectra is not None and spectra.target is not None:
        higher = _higher(spectra, analysis.design, _columns(spectra.features, span, name))
    return Band(members, peak, span, name, share, agreeing, higher, hint, air)


def _columns(raw: Features, span: tuple[float, float] | None, name: str) -> Ints:
    """The band among the features as they were measured, before any binning or derivative."""
    if span is None or raw.axis is None:
        return np.array([raw.names.index(name)])
    outside = np.maximum(np.maximum(span[0] - raw.axis, raw.axis - span[1]), 0)
    return np.flatnonzero(outside == outside.min())


def higher_title(spectra: Dataset) -> str:
    absorbs = spectra.ordinate in ("absorbance", "transmittance", "reflectance")
    if spectra.task == "regression":
        return f"{'Absorption' if absorbs else 'Value'} with {spectra.target_name}"
    return "Absorbs more" if absorbs else "Higher in"


def _higher(spectra: Dataset, design: Design, columns: Ints) -> str:
    values = spectra.values[:, columns]
    complete = ~np.isnan(values).any(axis=1)
    if not complete.any():
        return "unclear"
    # Replicates are one observation.
    _, first, case, sizes = np.unique(design.condition[complete], True, True, True)
    level = np.bincount(case, values[complete].mean(axis=1)) / sizes
    y = spectra.y[complete]
    y = y[first] if spectra.classes else np.bincount(case, y) / sizes
    if spectra.ordinate in ("transmittance", "reflectance"):
        level = -level
    if len(set(y)) < 2 or np.ptp(level) == 0:
        return "unclear"
    if spectra.classes is None:
        r = np.corrcoef(level, y)[0, 1]
        return (
            "unclear"
            if r**2 * (len(y) - 2) < CLEAR**2 * (1 - r**2)
            else "rises"
            if r > 0
            else "falls"
        )
    first, second = sorted(set(y), key=lambda code: -level[y == code].mean())[:2]
    a, b = level[y == first], level[y == second]
    names = list(spectra.classes)
    if a.mean() - b.mean() >= CLEAR * np.sqrt(
        a.var() / max(1, len(a) - 1) + b.var() / max(1, len(b) - 1)
    ):
        return names[first]  # type: ignore[no-any-return]
    return "unclear" if len(names) == 2 else f"{names[first]} or {names[second]}"
