"""The tables that the dashboard and the report show."""

import numpy as np
import pandas as pd

from fsviz.analysis.agreement import differences
from fsviz.analysis.bands import Band, higher_title, size_of
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import has_k
from fsviz.measures.catalogue import MEASURES
from fsviz.measures.sizes import STABILITY_TABLE, up_to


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
            caption = measure.label + " by k" * has_k(analysis, view)
            caption += " (a distance: low is stable)" * measure.distance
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
    features, labels = analysis.selections.features, analysis.selections.labels
    spectra = analysis.results.spectra
    axis, unit = features.axis, f" ({features.symbol})" * bool(features.symbol)
    columns = {"Feature" if axis is None else f"Band{unit}": [band.name for band in found]}
    if axis is not None:
        columns[f"Peak{unit}"] = [features.position(axis[band.peak]) for band in found]
    if analysis.p_adjusted is not None:
        columns["Confirmed"] = ["✓ yes" if band.confirmed else "no" for band in found]
        columns["Adjusted p"] = [f"{band.p_adjusted:.3f}" for band in found]
    columns["Share of runs"] = [f"{band.share:.0%}" for band in found]
    if analysis.results.refits:
        columns["Found again"] = [f"{band.found_again:.0%}" for band in found]
    columns["Selectors that agree"] = [
        f"all {len(view.selectors)}" if len(band.selectors) == len(view.selectors) > 2
        else ", ".join(labels[name] for name in band.selectors)
        for band in found
    ]  # fmt: skip
    if spectra and spectra.target is not None:
        columns[higher_title(analysis.processed)] = [band.higher for band in found]
        title = "Size in SD" if spectra.classes else "Correlation r"
        columns[f"{title} (95% interval)"] = [_size(analysis, band) for band in found]
    columns["Assignment (a hint)"] = [band.hint for band in found]
    columns["Air absorbs here"] = [band.air for band in found]
    return pd.DataFrame({name: cells for name, cells in columns.items() if any(cells)})


def _size(analysis: Analysis, band: Band) -> str:
    if not band.effect or not np.isfinite(band.effect.size.value):
        return ""
    size, classes = band.effect.size, analysis.samples.classes or ()
    pair = f", {size_of(analysis, band.effect).removesuffix(', in SD')}" * (len(classes) > 2)
    return f"{size.value:z.2f} ({size.low:z.2f} to {size.high:z.2f}){pair}"


def _row(analysis: Analysis, view: View, measure: str, k: int) -> list[float]:
    able = analysis.stability.supporting(measure, view.selectors)
    return [
        analysis.stability.value(s, measure, k, view.tolerance) if s in able else np.nan
        for s in view.selectors
    ]


def _by_selector(analysis: Analysis, view: View, rows: dict[str, list[float]]) -> pd.DataFrame:
    labels = [analysis.selections.labels[name] for name in view.selectors]
    return pd.DataFrame(list(rows.values()), list(rows), labels)
