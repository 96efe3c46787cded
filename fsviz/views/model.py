"""The Model tab: what the model is, and its figures of merit."""

from dataclasses import replace

import numpy as np
import pandas as pd
from markupsafe import Markup

from fsviz.analysis.findings import model_findings
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted
from fsviz.metrics.intervals import FigureOfMerit
from fsviz.target import natural_order
from fsviz.views.findings import finding
from fsviz.views.markup import findings_list, render, text_table
from fsviz.views.predictor import HOLDS_SPECTRA, model_kind, to_measure, unexplained_r2
from fsviz.views.words import candidate_name, capitalised, with_interval

MOST_FEATURES = 50


def model_tables(analysis: Analysis, view: View, live: bool) -> Markup:
    classes, model = analysis.target.classes, analysis.models.shown(view)
    shown, tested = model.performance, model.tested
    said = [finding(analysis, view, note) for note in model_findings(analysis, view)]
    parts = [findings_list(said, buttons=live), _overall(analysis, view)]
    if tested and (why := unexplained_r2(tested.merits)):
        parts.append(render("lead.html", text=why))
    if classes:
        by_title = {"Each class against the others, uncorrected": shown.merits}
        by_title |= {"Each class, by specimen": shown.specimen_merits}
        by_title |= {"Each class, in the test set": tested.merits if tested else []}
        parts += [
            _by_class(classes, merits, caption) for caption, merits in by_title.items() if merits
        ]
    if model.columns.size:
        final = model.final
        kind = model_kind(analysis, final)
        if final.power and final.power.name:
            kind += f", fitted to the {final.power.name} of {analysis.target.name}"
        needs = f"The model is {kind}. {to_measure(final)}"
        private = HOLDS_SPECTRA if final.holds_training_rows else ""
        formula = "Its formula" if final.is_linear else "The formula of the best linear model"
        parts.append(
            render("use_model.html", needs=needs, private=private, formula=formula, live=live)
        )
    if model.candidate.selector:
        parts.append(_features(analysis, view))
    return Markup().join(parts)


def _features(analysis: Analysis, view: View) -> Markup:
    listed, features = model_features(analysis, view), analysis.selections.features
    names = listed.feature.map(dict(zip(features.names, features.titles, strict=True)))
    if features.axis is not None:
        names = listed.position.map(features.position)
    cells = {"Confirmed alone": listed.confirmed.map({True: "✓ yes", False: "no"})}
    if listed.share_of_runs.notna().all():
        cells = {"In its runs' lists": listed.share_of_runs.map("{:.0%}".format)} | cells
    title = features.noun.capitalize() + (f" ({features.symbol})" if features.symbol else "")
    table = pd.DataFrame(cells).set_axis(pd.Index(names, name=title))
    caption = f"The final model's {counted(len(table), features.noun)}"
    caption += ", chosen on all the training samples"
    if len(table) > MOST_FEATURES:
        caption += f" (the first {MOST_FEATURES}; the export has them all)"
    return text_table(table[:MOST_FEATURES], caption)


def model_features(analysis: Analysis, view: View) -> pd.DataFrame:
    """The list that the model's error describes."""
    candidate, features = analysis.models.shown(view).candidate, analysis.selections.features
    columns, tested = analysis.models.candidates.columns(candidate), analysis.bands.comparison(view)
    assert tested
    share = np.full(len(features), np.nan if candidate.uncorrected else 1.0)
    if candidate.selector and not candidate.uncorrected:
        k = int(analysis.errors.ks[candidate.place])
        share = analysis.selections.runs[candidate.selector].top(k).mean(axis=0)
    return pd.DataFrame(
        {
            "feature": np.array(features.names, object)[columns],
            "position": np.nan if features.positions is None else features.positions[columns],
            "share_of_runs": share[columns],
            "p_adjusted": tested.p[columns],
            "confirmed": analysis.bands.points(view)[columns],
        }
    )


def _overall(analysis: Analysis, view: View) -> Markup:
    """A row for each model and way of testing, so that the table stays narrow."""
    models, rows = analysis.models, dict[str, list[FigureOfMerit]]()
    shown, whole = models.shown(view), models.whole_spectrum(view)
    ways = ["cross-validated", "batches left out"][:: -1 if models.candidates.by_batch else 1]
    for one in [shown] if whole is shown else [shown, whole]:
        name = "This model"
        if one is not shown:
            name = capitalised(candidate_name(analysis, one.candidate))
        rows[f"{name}, {ways[0]}, uncorrected"] = one.performance.merits
        if one is shown:
            rows[f"{name}, by specimen, uncorrected"] = one.performance.specimen_merits
        if one.other_performance:
            rows[f"{name}, {ways[1]}"] = one.other_performance.merits
        if one.tested:
            rows[f"{name}, test set"] = one.tested.merits
    if shown.corrected:
        errors = [shown.corrected.error, shown.corrected.plain][
            : 2 if analysis.target.classes else 1
        ]
        merits = zip(shown.performance.merits, errors, strict=False)
        rows = {"This model, corrected": [replace(m, interval=e) for m, e in merits]} | rows
    cells = {
        title: {
            m.metric.label: with_interval(m.interval, m.metric.unit)
            for m in merits
            if m.label is None
        }
        for title, merits in rows.items()
        if merits
    }
    table = (
        pd.DataFrame.from_dict(cells, "index").reindex(list(cells)).fillna("–").rename_axis("Model")
    )
    return text_table(table, "Figures of merit (95% interval)")


def _by_class(names: tuple[str, ...], merits: list[FigureOfMerit], caption: str) -> Markup:
    cells = dict[str, dict[str, str]]()
    for merit in merits:
        if merit.label is not None:
            text = with_interval(merit.interval, merit.metric.unit)
            cells.setdefault(merit.metric.label, {})[names[merit.label]] = text
    table = pd.DataFrame(cells).loc[[names[i] for i in natural_order(names)]]
    return text_table(table.rename_axis("Class"), f"{caption} (95% interval)")


def model_hint(analysis: Analysis, view: View) -> str:
    intervals = " Intervals resample specimens."
    if not analysis.target.classes:
        return (
            "A point is a sample's mean prediction, and a good model keeps to the line. RMSE is "
            "the typical error: RMSECV in cross-validation, and RMSEP on a test set. Bias is the "
            "mean error, and RPD the spread of the measured values over that of the "
            f"errors.{intervals}"
        )
    return (
        "Sensitivity is the share of a class that is recognised, and specificity the share of the "
        f"others that is not taken for it. An AUC of 0.5 is guessing, and 1 is perfect.{intervals}"
    )
