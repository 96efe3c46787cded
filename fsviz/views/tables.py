"""The tables that the dashboard and the report show."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from fsviz.analysis.agreement import comparable, differences, has_k
from fsviz.analysis.bands import Band
from fsviz.analysis.findings import FARTHEST, specimens_needed
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import written
from fsviz.measures.catalogue import MEASURES
from fsviz.measures.sizes import STABILITY_TABLE, up_to
from fsviz.techniques import technique_of
from fsviz.views.band_findings import OUTCOMES, higher, higher_title, pair_names, size_of
from fsviz.views.stability_findings import about, in_common
from fsviz.views.words import percent


def whole_ranking_table(analysis: Analysis, view: View) -> pd.DataFrame:
    """The paper's Table I: measures of whole rankings × selectors."""
    rows = {
        measure.label: _row(analysis, view, measure.name, 0)
        for measure in MEASURES.values()
        if measure.needs == "full"
        and (measure.name in (*view.measures, "spearman", "jensen_shannon_full"))
        and analysis.stability.supporting(measure.name, view.selectors)
    }
    return _by_selector(analysis, view, rows).rename_axis("Measure")


def by_k_table(analysis: Analysis, view: View, measure: str) -> pd.DataFrame:
    """The paper's Table II: k × selectors, the average of those rows, and the current k."""
    if not has_k(analysis, view):
        rows = {"As given": _row(analysis, view, measure, 0)}
        return _by_selector(analysis, view, rows).rename_axis("Subsets")
    shown = [analysis.selections.runs[name] for name in view.selectors]
    sizes = DECLARED[measure].sizes  # a costly measure's curve stops early
    reach = max(int(sizes(runs)[-1]) for runs in shown if runs.kind != "subset")
    largest = min(analysis.stability.largest_k, reach)
    few = (1, 2, 5, 20) if largest < 100 else ()
    rows = {str(k): _row(analysis, view, measure, k) for k in up_to(few + STABILITY_TABLE, largest)}
    rows["Average"] = np.mean(list(rows.values()), axis=0).tolist()
    rows = {f"{view.k} (current)": _row(analysis, view, measure, view.k)} | rows
    return _by_selector(analysis, view, rows).rename_axis("k")


def stability_tables(analysis: Analysis, view: View) -> dict[str, pd.DataFrame]:
    """By their captions."""
    whole = whole_ranking_table(analysis, view)
    shown = {"Stability of whole rankings": whole} if whole.size else {}
    for name in view.measures:
        measure = analysis.stability.measure(name, view.tolerance)
        if measure.needs != "full":
            caption = f"{measure.label} by k" if has_k(analysis, view) else measure.label
            if measure.distance:
                caption += " (a distance: low is stable)"
            shown[caption] = by_k_table(analysis, view, name)
    return shown


def error_by_k_table(analysis: Analysis, view: View) -> pd.DataFrame:
    """The paper's Table III."""
    errors = analysis.results.errors
    assert errors
    curves = np.array([errors.curve(name, view.error) for name in view.selectors])
    rows = dict(zip([*map(str, errors.ks[:-1]), "All"], curves.T.tolist(), strict=True))
    rows["Guessing"] = [errors.trivial_level(view.error)] * len(curves)
    return _by_selector(analysis, view, rows).rename_axis("k")


def differences_table(analysis: Analysis, view: View) -> pd.DataFrame:
    labels = analysis.selections.labels
    rows = {
        f"{labels[d.first]} − {labels[d.second]}": (d.value, max(d.p, 1e-300))
        for d in differences(analysis, view)
    }
    return pd.DataFrame(list(rows.values()), list(rows), ["Difference", "p"]).rename_axis("Pair")


def readable_bands(analysis: Analysis, view: View, found: list[Band]) -> pd.DataFrame:
    """Columns that are empty throughout are left out."""
    features, labels = analysis.selections.features, analysis.selections.labels
    spectra, axis = analysis.results.spectra, features.axis
    unit = f" ({features.symbol})" if features.symbol else ""
    columns = {"Feature" if axis is None else f"Band{unit}": [band.name for band in found]}
    columns["Pair"] = [" − ".join(pair_names(analysis, b.pair)) if b.pair else "" for b in found]
    if axis is not None:
        columns[f"Peak{unit}"] = [features.position(axis[band.peak]) for band in found]
    if analysis.bands.test:
        columns["Confirmed"] = ["✓ yes" if band.confirmed else "no" for band in found]
        columns["Adjusted p"] = [f"{band.p_adjusted:.3f}" for band in found]
    if analysis.bands.test and technique_of(analysis.studied).volcano:
        columns |= _as_amounts(analysis, view, found)
    columns["Explained by"] = [band.explained_by for band in found]
    columns["In the test set"] = [
        OUTCOMES[band.replication.outcome] if band.replication else "" for band in found
    ]
    columns["Share of runs"] = [_share(band.share) for band in found]
    columns["Found again"] = [_share(band.found_again) for band in found]
    columns["Selectors that agree"] = [_agreeing(band.selectors, view, labels) for band in found]
    if spectra and spectra.target:
        columns[higher_title(analysis)] = [higher(analysis, band) for band in found]
        title = "Size in SD" if spectra.classes else "Correlation r"
        columns[f"{title} (95% interval)"] = [_size(analysis, band) for band in found]
    columns["Assignment (a hint)"] = [band.hint for band in found]
    columns["Air absorbs here"] = [band.air for band in found]
    return pd.DataFrame({name: cells for name, cells in columns.items() if any(cells)})


def _as_amounts(analysis: Analysis, view: View, found: list[Band]) -> dict[str, list[str]]:
    """The fold change is that of the class named as higher, over the lowest."""
    bands, raw = analysis.bands, analysis.bands.is_raw(view)
    rsd, q, folds = analysis.selections.features.qc_rsd, [], []
    for band in found:
        q.append(f"{bands.single_features(raw, band.pair).q[band.peak]:.2g}".replace("-", "−"))
        changes = bands.fold_changes(raw, band.pair)
        fold = np.nan if changes is None else changes[band.peak]
        folds.append("" if np.isnan(fold) else written(max(fold, 1 / fold), 3))
    steadiness = ["" if rsd is None else _share(rsd[band.peak]) for band in found]
    return {"q": q, "Fold change": folds, "RSD in QC": steadiness}


def _agreeing(names: Sequence[str], view: View, labels: Mapping[str, str]) -> str:
    others = [labels[name] for name in view.selectors if name not in names]
    if len(names) <= max(2, 2 * len(others)):
        return ", ".join(labels[name] for name in names)
    return f"all but {', '.join(others)}" if others else f"all {len(names)}"


def _share(share: float) -> str:
    return "" if np.isnan(share) else f"{share:.0%}"


def _size(analysis: Analysis, band: Band) -> str:
    size = band.size
    if not np.isfinite(size.value):
        return ""
    text = f"{size.value:z.2f} ({size.low:z.2f} to {size.high:z.2f})"
    if len(analysis.target.classes) > 2 and not band.pair:
        text += f", {size_of(analysis, band).removesuffix(', in SD')}"
    return text


def forecast_table(analysis: Analysis, view: View) -> pd.DataFrame:
    """Selectors × sizes of study, and the specimens that the agreement wanted would take."""
    halves, count, rows = analysis.halves, analysis.results.design.count, {}
    assert halves
    for name in comparable(analysis, view):
        forecast, cells = halves.forecast(name, view.k), {}
        for times in range(1, FARTHEST + 1):
            shared, beyond = in_common(analysis, view, name, times), forecast.at(times)[0]
            cells[f"With {times * count}"] = f"{shared}: {beyond:.0%}"
        if not analysis.verdict.withholds:
            needed = specimens_needed(analysis, view, name)
            words = f"Over {FARTHEST * count}" if np.isnan(needed) else about(analysis, needed)
            cells[f"For {percent(view.agreement)}"] = words
        rows[analysis.selections.labels[name]] = cells
    return pd.DataFrame.from_dict(rows, "index").rename_axis("Selector")


def _row(analysis: Analysis, view: View, measure: str, k: int) -> list[float]:
    able = analysis.stability.supporting(measure, view.selectors)
    return [
        analysis.stability.value(s, measure, k, view.tolerance) if s in able else np.nan
        for s in view.selectors
    ]


def _by_selector(analysis: Analysis, view: View, rows: dict[str, list[float]]) -> pd.DataFrame:
    labels = [analysis.selections.labels[name] for name in view.selectors]
    return pd.DataFrame(list(rows.values()), list(rows), labels)
