"""The Model tab: what the model is, and its figures of merit."""

import pandas as pd
from markupsafe import Markup

from fsviz.analysis.candidates import every_feature, shown_model
from fsviz.analysis.model import Validation
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import candidate_name, with_interval
from fsviz.data import counted
from fsviz.metrics.intervals import Merit
from fsviz.models.catalogue import MODELS
from fsviz.views.markup import render, text_table


def model_tables(analysis: Analysis, view: View, live: bool) -> Markup:
    shown = shown_model(analysis, view)
    parts = [render("lead.html", text=_lead(analysis, view, shown)), _overall(analysis, shown)]
    if analysis.samples.classes:
        parts.append(_by_class(analysis, shown.merits, "Each class against the others"))
        if shown.specimen_merits:
            parts.append(_by_class(analysis, shown.specimen_merits, "Each class, by specimen"))
    return Markup().join(parts)


def _lead(analysis: Analysis, view: View, shown: Validation) -> str:
    settings = analysis.results.settings
    picked = view.model_selector or view.model_k
    text = (
        f"{'Your choice' if picked else 'Suggested'}: {MODELS[settings.model].label} on "
        f"{candidate_name(analysis, shown.candidate)}, from "
        f"{counted(len(shown.cases.row), 'prediction')} of samples that were held out."
    )
    if view.model_k and view.model_k != shown.candidate.k:
        text += f" It is the nearest to k = {view.model_k} that was tested."
    if settings.protocol == "consensus":
        return f"{text} The figures are optimistic: the consensus has seen those samples."
    return f"{text} Figures picked as the best of many are optimistic."


def _overall(analysis: Analysis, shown: Validation) -> Markup:
    columns = {"This model": shown.merits, "By specimen": shown.specimen_merits}
    if shown.candidate.selector:
        whole = every_feature(analysis)
        title = candidate_name(analysis, whole).removeprefix("the ").capitalize()
        columns[title] = analysis.validation(whole).merits
    cells = {
        title: {
            _label(analysis, merit): with_interval(merit.interval, merit.metric.unit)
            for merit in merits
            if merit.label is None
        }
        for title, merits in columns.items()
        if merits
    }
    table = pd.DataFrame(cells).rename_axis("Figure")
    return text_table(table, "Cross-validated figures of merit (95% interval)")


def _label(analysis: Analysis, merit: Merit) -> str:
    metric = merit.metric
    label = "RMSECV" if metric.name == "rmse" else metric.label
    return f"{label} of {analysis.samples.target_name}" if metric.unit == "target" else label


def _by_class(analysis: Analysis, merits: list[Merit], caption: str) -> Markup:
    names, cells = list(analysis.samples.classes or ()), dict[str, dict[str, str]]()
    for merit in merits:
        if merit.label is not None:
            text = with_interval(merit.interval, merit.metric.unit)
            cells.setdefault(merit.metric.label, {})[names[merit.label]] = text
    return text_table(pd.DataFrame(cells).rename_axis("Class"), f"{caption} (95% interval)")


def model_hint(analysis: Analysis, view: View) -> str:
    intervals = " Intervals resample specimens. Point at the plot for the samples' names."
    if analysis.results.spectra and analysis.results.spectra.task == "regression":
        return (
            "A point is a sample's mean prediction, and a good model keeps to the line. RMSECV is "
            "the typical error, bias the mean one, and RPD the spread of the measured values over "
            f"that of the errors.{intervals}"
        )
    return (
        "Sensitivity is the share of a class that is recognised, and specificity the share of the "
        f"others that is not taken for it. An AUC of 0.5 is guessing, and 1 is perfect.{intervals}"
    )
