"""Where the samples differ, as tables: overall, and for each pair of classes."""

from dataclasses import astuple, replace
from typing import Any

import numpy as np
import pandas as pd

from fsviz.analysis.bands import Band
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Features
from fsviz.preprocessing.peaks import unsteady
from fsviz.views.band_findings import higher, higher_title, pair_names, size_of

FEATURE_COLUMNS = (
    "feature", "position", "size", "p_adjusted", "q", "confirmed", "fold_change", "qc_rsd",
    "size_of", "band", "name", "set_aside",
)  # fmt: skip


def _places(found: list[Band]) -> dict[str, Any]:
    low, high = np.reshape([band.span or (np.nan, np.nan) for band in found], (-1, 2)).T
    return {"band": [band.name for band in found], "from": low, "to": high}


def _sizes(found: list[Band]) -> dict[str, Any]:
    sizes = [astuple(band.size) for band in found]
    return dict(zip(("size", "size_low", "size_high"), np.reshape(sizes, (-1, 3)).T, strict=True))


def _tests(found: list[Band]) -> dict[str, Any]:
    return {
        "p_adjusted": [band.p_adjusted for band in found],
        "confirmed": np.array([band.confirmed for band in found], bool),
    }


def _replications(found: list[Band]) -> dict[str, Any]:
    replications = [band.replication for band in found]
    p = np.array([one and one.p for one in replications], float)
    outcomes = [one.outcome if one else "" for one in replications]
    replicated = pd.arrays.BooleanArray(np.array(outcomes, object) == "replicated", np.isnan(p))
    return {"p_test": p, "replicated": replicated, "in_test_set": outcomes}


def direction_column(analysis: Analysis) -> str:
    spectra = analysis.results.spectra
    labelled = spectra and spectra.target
    return higher_title(analysis).lower().replace(" ", "_") if labelled else "higher_in"


def bands(analysis: Analysis, view: View) -> pd.DataFrame:
    axis, found = analysis.selections.features.axis, analysis.bands.listed(view)
    return pd.DataFrame(
        {
            **_places(found),
            "peak": [np.nan if axis is None else axis[band.peak] for band in found],
            "points": [len(band.members) for band in found],
            "share_of_runs": [band.share for band in found],
            "selectors": [", ".join(band.selectors) for band in found],
            direction_column(analysis): [higher(analysis, band) for band in found],
            "assignment_hint": [band.hint for band in found],
            "air": [band.air for band in found],
            "k": view.k,
            **_tests(found),
            "found_again": [band.found_again for band in found],
            **_sizes(found),
            "size_of": [size_of(analysis, band) for band in found],
            "explained_by": [band.explained_by for band in found],
            **_replications(found),
        }
    )


def pairs(analysis: Analysis, view: View) -> pd.DataFrame:
    """Each pair's own confirmed bands, and then the other pairs' leading ones that it lacks."""
    tested, found = analysis.bands, list[Band]()
    for pair, leading in enumerate(tested.by_pair(view)):
        found += [*tested.confirmed(view, pair), *(b for b in leading if not b.confirmed)]
    if tested.test and len(analysis.target.classes) == 2:
        found = [
            replace(band, pair=(0, 1), effect=tested.between(band, (0, 1), tested.is_raw(view)))
            for band in tested.confirmed(view)
        ]
    names = [pair_names(analysis, band.pair) for band in found if band.pair]
    classes = {"first": [pair[0] for pair in names], "second": [pair[1] for pair in names]}
    return pd.DataFrame(
        _places(found) | classes | _sizes(found) | _tests(found) | _replications(found)
    )


def features(analysis: Analysis, view: View) -> pd.DataFrame:
    """A row for every feature. Those that the QC pools set aside come last, with no test."""
    bands, table = analysis.bands, _named(analysis.selections.features, False)
    if not (tested := bands.comparison(view)):
        return table.assign(confirmed=False).reindex(columns=[*FEATURE_COLUMNS])
    raw, classes = bands.is_raw(view), analysis.target.classes
    single, folds = bands.single_features(raw), bands.fold_changes(raw)
    compared: Any = "r"
    if single.first is not None and single.last is not None:
        pairs = zip(single.first, single.last, strict=True)
        compared = [f"{classes[first]} − {classes[last]}, in SD" for first, last in pairs]
    names = np.array([band.name for band in bands.confirmed(view)] + [""], object)
    table = table.assign(
        size=single.size,
        p_adjusted=tested.p,
        q=single.q,
        confirmed=tested.band >= 0,
        fold_change=np.nan if folds is None else folds,
        size_of=compared,
        band=names[tested.band],
    )
    every, settings = analysis.studied.features, analysis.results.settings
    if settings.steps_for(analysis.studied) != settings.steps:
        aside = _named(every.take(np.flatnonzero(unsteady(every, settings.qc_limit))), True)
        table = pd.concat([table, aside.assign(confirmed=False, size_of="", band="")])
    return table.reindex(columns=[*FEATURE_COLUMNS]).reset_index(drop=True)


def _named(features: Features, set_aside: bool) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "feature": features.names,
            "position": np.nan if features.positions is None else features.positions,
            "qc_rsd": np.nan if features.qc_rsd is None else features.qc_rsd,
            "name": features.labels or "",
            "set_aside": set_aside,
        }
    )
