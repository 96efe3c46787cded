"""The tables that a study exports."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from fsviz.analysis.findings import FARTHEST, specimens_needed
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Array, Features, Rankings
from fsviz.export import band_tables, model_tables
from fsviz.measures.catalogue import MEASURES
from fsviz.reading.table import distinct
from fsviz.selection import Runs, usual_top
from fsviz.views.findings import findings
from fsviz.views.samples import model_flags, spectra_flags
from fsviz.views.selectors import selectors_table
from fsviz.views.study_notes import REDUCED
from fsviz.views.words import caution


def _findings(analysis: Analysis, view: View) -> pd.DataFrame:
    rows = [(finding.code, finding.level, finding.text) for finding in findings(analysis, view)]
    if analysis.results.spectra:
        rows.append(("reduced", "note", REDUCED))
    table = pd.DataFrame(rows, columns=["code", "level", "text"]).assign(p=np.nan)
    table.loc[0, "p"] = analysis.verdict.p
    return table


def _forecast(analysis: Analysis, view: View) -> pd.DataFrame:
    halves, rows = analysis.halves, []
    for name in analysis.stability.supporting("kuncheva", view.selectors) if halves else ():
        assert halves
        forecast, size = halves.forecast(name, view.k), halves.size(name, view.k)
        count, needed = analysis.results.design.count, specimens_needed(analysis, view, name)
        rows += [
            (
                *(name, view.k, times * count, *forecast.at(times)),
                *(forecast.in_common(size, times)[0], size * forecast.share),
                *(view.agreement, needed),
            )
            for times in range(1, FARTHEST + 1)
        ]
    columns = ["selector", "k", "specimens", "kuncheva", "low", "high", "in_common", "by_luck"]
    return pd.DataFrame(rows, columns=[*columns, "agreement_wanted", "specimens_needed"])


def _stability(analysis: Analysis, view: View) -> pd.DataFrame:
    """The plain curves, the tolerance curve and those in view. Some measures have no k."""
    stability, delta, parts = analysis.stability, view.tolerance, []
    spectral = ["tolerance"] if analysis.selections.features.axis is not None else []
    for name, runs in stability.runs.items():
        for key in dict.fromkeys([*MEASURES, *spectral, *view.measures]):
            if not stability.supporting(key, (name,)):
                continue
            curve, shuffled = (
                stability.curve(name, key, delta),
                analysis.shuffled.curve(name, key, delta),
            )
            separate = analysis.halves.curve(name, key, delta) if analysis.halves else None
            part = pd.DataFrame(
                {
                    "selector": name,
                    "measure": key.removesuffix("_full"),
                    "k": pd.array(curve.ks, dtype="Int64"),
                    "value": curve.values,
                    "shuffled": shuffled[1] if shuffled else np.nan,
                    "random": stability.random_curve(name, key, delta).values,
                    "delta": view.tolerance if spectral and key not in MEASURES else np.nan,
                    "separate": np.nan if separate is None else separate,
                }
            )
            if DECLARED[key].needs == "full" or runs.kind == "subset":
                part = part[:1].assign(k=pd.array([None], dtype="Int64"))
            parts.append(part)
    return pd.concat(parts, ignore_index=True)


def _error(analysis: Analysis, view: View) -> pd.DataFrame:
    """Error as a fraction, or RMSE for a quantity, in long form. The last k is every feature."""
    errors, results = analysis.results.errors, analysis.results
    columns = ["selector", "k", "error", "standard_error", "balanced_error", "guessing", "protocol"]
    if not errors:
        return pd.DataFrame(columns=columns)
    protocol = "consensus (optimistic)" if results.settings.protocol == "consensus" else "nested"
    quantity = errors.tested.shape[1] == 1
    parts = []
    for name in errors.losses:
        plain = errors.curve(name, "plain"), errors.standard_error(name, "plain")
        balanced = np.nan if quantity else errors.curve(name, "balanced")
        cells = name, errors.ks, *plain, balanced, errors.trivial_level("plain"), protocol
        parts.append(pd.DataFrame(dict(zip(columns, cells, strict=True))))
    return pd.concat(parts, ignore_index=True)


def _consensus(analysis: Analysis, view: View) -> pd.DataFrame:
    features, parts = analysis.selections.features, []
    for name, runs in analysis.selections.runs.items():
        consensus, order = runs.consensus, runs.consensus.order
        columns = {
            "selector": name,
            "place": np.arange(1, len(order) + 1),
            "feature": np.array(features.names, object)[order],
            "position": np.nan if features.axis is None else features.axis[order],
            "median_rank": np.where(np.isinf(consensus.median), np.nan, consensus.median)[order],
            "mean_rank": consensus.mean[order],
            "share_in_top_k": runs.top(view.k).mean(axis=0)[order],
            "k": view.k,
            "scored": consensus.scored[order],
        }
        part = pd.DataFrame(columns)
        parts.append(
            part.assign(median_rank=np.nan, mean_rank=np.nan) if runs.kind == "subset" else part
        )
    return pd.concat(parts, ignore_index=True)


def _by_run(analysis: Analysis, cells: Callable[[Runs], Array]) -> pd.DataFrame:
    """A run a row. With the seed, an upload breaks the ties at k just as this study did."""
    every, data = analysis.selections.runs, analysis.results.data
    seed = data.tie_seed if isinstance(data, Rankings) else None
    labels = pd.DataFrame(
        [(name, i + 1) for name, runs in every.items() for i in range(len(runs))],
        columns=["selector", "run"],
    )
    labels["tie_seed"] = analysis.results.settings.seed if seed is None else seed
    values = np.vstack(
        [runs.scores if runs.kind == "subset" else cells(runs) for runs in every.values()]
    )
    return pd.concat(
        [
            labels,
            pd.DataFrame(values.astype(float), columns=list(analysis.selections.features.names)),
        ],
        axis=1,
    )


def _ranks(analysis: Analysis, view: View) -> pd.DataFrame:
    return _by_run(analysis, lambda runs: np.where(np.isinf(runs.midranks), np.nan, runs.midranks))


def _scores(analysis: Analysis, view: View) -> pd.DataFrame:
    return _by_run(analysis, lambda runs: np.where(np.isneginf(runs.scores), np.nan, runs.scores))


def _map(analysis: Analysis, view: View) -> pd.DataFrame:
    if not analysis.stability.supporting(view.map_measure, view.selectors):
        return pd.DataFrame()
    parts: list[pd.DataFrame] = []
    for drawn in (
        analysis.maps.of(view.model_copy(update={"map_points": of})) for of in ("runs", "selectors")
    ):
        names, runs = zip(*drawn.points, strict=True)
        axes = {f"mds_{i}": values for i, values in enumerate(drawn.coordinates.T, 1)}
        about = {"measure": view.map_measure, "k": view.k, "stress": drawn.stress}
        if view.map_measure not in MEASURES:
            about["delta"] = view.tolerance
        numbers = pd.array([None if run is None else run + 1 for run in runs], dtype="Int64")
        points = {
            "map": "selectors" if parts else "runs",
            "selector": [n or "(random)" for n in names],
            "run": numbers,
        }
        parts.append(pd.DataFrame(points | axes | about))
    return pd.concat(parts, ignore_index=True)


def _reduced(analysis: Analysis, view: View) -> pd.DataFrame:
    """The samples at the top k of the selectors shown, as the selectors saw them."""
    if not analysis.results.spectra or not view.selectors:
        return pd.DataFrame()
    pooled = [analysis.selections.runs[n] for n in analysis.stability.voters(view.selectors)]
    data = analysis.samples.processed
    top = np.sort(usual_top(pooled, view.k, analysis.stability.pooled(view.selectors)))
    about = [
        ("sample", data.samples),
        (data.target.name, data.target.values) if data.target else (None, None),
        (data.groups_name, data.groups),
    ]
    labels = [pd.Series(column, name=name) for name, column in about if column is not None]
    values = pd.DataFrame(data.values[:, top], columns=[data.features.names[j] for j in top])
    return pd.concat([*labels, values], axis=1)


def _samples(analysis: Analysis, view: View) -> pd.DataFrame:
    if not analysis.results.has_samples:
        return pd.DataFrame(columns=["sample", "t2", "q", "flag"])
    found = analysis.samples.screening
    (t2, q), limits, data = found.distances.T, found.domain.limits, found.data
    own: dict[str, Any] = {
        "sample": data.samples,
        "t2": t2,
        "q": q,
        "flag": spectra_flags(found),
    }
    own |= {"number": data.row_numbers, "role": found.sets}
    own["model_flag"] = model_flags(analysis, view)
    own |= {"t2_limit": limits[0], "q_limit": limits[1]}
    own |= {f"pc{i}": scores for i, scores in enumerate(found.scores.T[:2], 1)}
    given = {data.labels.name: data.labels.values, **data.columns}
    if data.groups is not None:
        given[str(data.groups_name)] = data.groups
    return pd.DataFrame(
        dict(zip(distinct([*own, *given]), [*own.values(), *given.values()], strict=True))
    )


MODEL_TABLES = {
    "model_features": ("The final model's features", model_tables.features),
    "metrics": ("The model's figures of merit", model_tables.metrics),
    "predictions": ("The model's predictions", model_tables.predictions),
}
TABLES: dict[str, tuple[str, Callable[[Analysis, View], pd.DataFrame]]] = {
    "findings": ("Findings", _findings),
    "selectors": ("The selectors, compared", selectors_table),
    "stability": ("Stability curves", _stability),
    "error": ("Error against k", _error),
    "bands": ("Bands", band_tables.bands),
    "features": ("Every feature's size and p-values", band_tables.features),
    "pairs": ("Each pair of classes", band_tables.pairs),
    "forecast": ("Agreement with another study", _forecast),
    "consensus": ("Consensus ranks", _consensus),
    "ranks": ("Every run's ranks", _ranks),
    "scores": ("Every run's scores", _scores),
    "map": ("Map coordinates", _map),
    "reduced": ("The data at the pooled top k", _reduced),
    "samples": ("The samples, and what is odd", _samples),
    **MODEL_TABLES,
}
# Programs read every column of these as a feature, so a warning must go beside them.
WIDE = ("ranks", "scores", "reduced")


def table(name: str, analysis: Analysis, view: View) -> pd.DataFrame:
    made, warning = TABLES[name][1](analysis, view), caution(analysis)
    made.attrs["warning"] = warning
    return made.assign(warning=warning) if warning and name not in (*WIDE, "findings") else made


def label(name: str, features: Features) -> str:
    return f"{features.region.capitalize()}s" if name == "bands" else TABLES[name][0]
