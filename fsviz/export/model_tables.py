"""The tables of the model that is shown: its predictions, and the figures that follow from them."""

from typing import Any

import numpy as np
import pandas as pd

from fsviz.analysis.shown_model import Performance, ShownModel
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import InputError
from fsviz.design.specimens import specimen_names
from fsviz.metrics.cases import Cases, cases_of
from fsviz.metrics.intervals import FigureOfMerit, Interval
from fsviz.models.declaration import Linear
from fsviz.prediction.fitting import uses_pls
from fsviz.sections.details import lacking
from fsviz.validation.records import Candidate
from fsviz.views.model import model_features


def shown_model(analysis: Analysis, view: View) -> ShownModel:
    if why := lacking(analysis, "predictions"):
        raise InputError(why)
    return analysis.models.shown(view)


def _of(analysis: Analysis, candidate: Candidate) -> dict[str, Any]:
    settings = analysis.results.settings
    return {
        "selector": candidate.selector or "(all features)",
        "k": candidate.k,
        "model": settings.classifier,
        "protocol": "consensus (optimistic)" if settings.protocol == "consensus" else "nested",
    }


def _validated(analysis: Analysis, shown: ShownModel) -> dict[str, Performance]:
    """By the name of their set, with the one that leads first."""
    models, names = analysis.models, ["cross_validation", "batches_left_out"]
    if models.candidates.by_batch:
        names.reverse()
    both = shown.performance, shown.other_performance
    return {name: performance for name, performance in zip(names, both, strict=True) if performance}


def features(analysis: Analysis, view: View) -> pd.DataFrame:
    shown, table = shown_model(analysis, view), model_features(analysis, view)
    results, classes = analysis.results, analysis.target.classes
    if len(table) and uses_pls(results.settings.learner, results.design):
        names = [f"coefficient_{name}" for name in classes] if classes[2:] else ["coefficient"]
        table[[*names, "vip"]] = np.nan  # a blend or a kernel has neither
        if not shown.final.mixture and isinstance(shown.final.lead.fitted, Linear):
            _, coefficients, vip = analysis.models.pls(shown.candidate)
            table[names], table["vip"] = coefficients.T, vip
    return table.assign(**_of(analysis, shown.candidate))


def predictions(analysis: Analysis, view: View) -> pd.DataFrame:
    shown = shown_model(analysis, view)
    parts = [
        _held_out(analysis, name, performance.cases)
        for name, performance in _validated(analysis, shown).items()
    ]
    decisions = shown.test_decisions
    if decisions is not None:
        test = analysis.results.partition.tested
        cases = cases_of(decisions, np.arange(len(decisions)), test.labels.values)
        columns = {
            "set": "test",
            "sample": test.samples,
            "truth": test.labels.values,
            "predicted": np.where(
                np.isnan(decisions[:, 0]), np.nan, analysis.target.named(cases.predicted)
            ),
        }
        parts.append(pd.DataFrame(columns | _margins(analysis, cases)))
    table = pd.concat(parts, ignore_index=True).astype({"repeat": "Int64", "run": "Int64"})
    return table.assign(**_of(analysis, shown.candidate))


def _held_out(analysis: Analysis, name: str, cases: Cases) -> pd.DataFrame:
    data, design = analysis.studied, analysis.results.design
    # Each repeat of cross-validation tests every row once. Other schemes have no repeats.
    folded = (
        analysis.results.settings.resampling in ("kfold", "batch") or name != "cross_validation"
    )
    repeat = np.arange(len(cases.row)) // len(data.samples) if folded else cases.run
    columns = {
        "set": name,
        "sample": np.array(data.samples, object)[cases.row],
        "truth": data.labels.named(cases.truth),
        "predicted": data.labels.named(cases.predicted),
        "repeat": repeat + 1,
        "run": cases.run + 1,
        "specimen": np.array(specimen_names(data, design), object)[design.specimen[cases.row]],
    }
    return pd.DataFrame(columns | _margins(analysis, cases)).iloc[np.lexsort((cases.row, repeat))]


def _margins(analysis: Analysis, cases: Cases) -> dict[str, Any]:
    by_class = zip(analysis.target.classes, cases.margins.T, strict=True)
    return {f"decision_{name}": margins for name, margins in by_class}


def metrics(analysis: Analysis, view: View) -> pd.DataFrame:
    shown, models, target = shown_model(analysis, view), analysis.models, analysis.target
    rows: list[dict[str, Any]] = []

    def add(
        set: str,
        metric: str,
        interval: Interval,
        of: Candidate,
        label: int | None = None,
        by: str = "sample",
    ) -> None:
        about = {"class": "" if label is None else target.classes[label], "by": by}
        rows.append({"set": set, "metric": metric, **vars(interval)} | about | _of(analysis, of))

    def add_all(set: str, merits: list[FigureOfMerit], of: Candidate, by: str = "sample") -> None:
        for merit in merits:
            add(set, merit.metric.name, merit.interval, of, merit.label, by)

    if shown.corrected:
        add("corrected", target.error_metric, shown.corrected.error, shown.candidate)
        if target.classes:
            add("corrected", "error", shown.corrected.plain, shown.candidate)
        if threshold := shown.threshold:
            for metric in ("sensitivity", "specificity"):
                interval = getattr(threshold, metric)
                add("corrected", metric, interval, shown.candidate, threshold.positive)
    for name, performance in _validated(analysis, shown).items():
        add_all(name, performance.merits, shown.candidate)
        add_all(name, performance.specimen_merits, shown.candidate, "specimen")
    whole = models.whole_spectrum(view)
    add_all("full_spectrum", whole.performance.merits, models.whole)
    add_all("full_spectrum", whole.performance.specimen_merits, models.whole, "specimen")
    for name, each_model in (("test", shown), ("full_spectrum_test", whole)):
        if each_model.tested:
            add_all(name, each_model.tested.merits, each_model.candidate)
    if error := models.published.covariates_error:
        add("covariates", target.error_metric, error, models.whole)
        rows[-1] |= {"selector": "(covariates)", "k": 0, "model": "ridge"}
    return pd.DataFrame(sorted(rows, key=lambda row: (row["by"] != "sample", row["class"] != "")))
