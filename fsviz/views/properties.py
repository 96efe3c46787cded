"""Several properties in words and tables: the overview, their models and their predictions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fsviz.analysis.properties import Properties, PropertyModel, own_model
from fsviz.analysis.study import Analysis
from fsviz.data import counted, listing
from fsviz.metrics.calibration import Calibration
from fsviz.metrics.intervals import UNKNOWN, Interval, leading
from fsviz.prediction.predictor import Predictions, Predictor
from fsviz.reading.table import distinct
from fsviz.views.predictor import (
    description,
    metrics_table,
    model_kind,
    predictions_table,
    readable_predictions,
    shown_predictor,
)
from fsviz.views.verdict import HEADINGS
from fsviz.views.words import (
    candidate_name,
    capitalised,
    caution,
    p_text,
    quoted,
    sentence,
    with_interval,
)

SUFFIXES = {"predicted": "", "low": "_low", "high": "_high", "truth": "_truth"}


def _used(model: PropertyModel) -> str:
    analysis, features = model.analysis, model.model.features
    noun = "filter" if analysis.results.settings.filter_width else features.noun
    if model.shared:
        return counted(len(features), f"shared {noun}")
    return candidate_name(analysis, analysis.models.shown(analysis.view()).candidate)


def _kind(model: PropertyModel) -> str:
    return "a ridge regression" if model.shared else model_kind(model.analysis, model.model)


def _test_error(model: PropertyModel) -> Interval:
    return leading(model.tested.merits).interval if model.tested and model.tested.cases else UNKNOWN


def _models(properties: Properties, most: int | None) -> dict[str, PropertyModel]:
    """Those that there are so far."""
    if properties.has_models:
        return properties.models(most)
    ready = {
        name: analysis for name, analysis in properties.analyses.items() if analysis.results.choice
    }
    return {} if most else {name: own_model(analysis) for name, analysis in ready.items()}


def properties_table(properties: Properties, most: int | None) -> pd.DataFrame:
    models, rows = _models(properties, most), []
    for name, analysis in properties.analyses.items():
        model = models.get(name)
        error, tested = (model.error, _test_error(model)) if model else (UNKNOWN, UNKNOWN)
        rows.append(
            {
                "property": name,
                "verdict": analysis.verdict.status,
                "p": analysis.verdict.p,
                "samples": len(analysis.studied.samples),
                "specimens": analysis.results.design.count,
                "bands": len(properties.bands[name]),
                "error": error.value,
                "low": error.low,
                "high": error.high,
                "rpd": model.rpd if model else np.nan,
                "model": f"{capitalised(_kind(model))} on {_used(model)}" if model else "",
                "features": len(model.model.features) if model else np.nan,
                "test_error": tested.value,
                "test_low": tested.low,
                "test_high": tested.high,
                "warning": caution(analysis),
            }
        )
    return pd.DataFrame(rows)


def overview_table(properties: Properties, most: int | None) -> pd.DataFrame:
    rows = {}
    for row in properties_table(properties, most).to_dict("records"):
        error = Interval(row["error"], row["low"], row["high"])
        tested = Interval(row["test_error"], row["test_low"], row["test_high"])
        replicated = row["specimens"] < row["samples"]
        rows[row["property"]] = {
            "Verdict": HEADINGS[row["verdict"]] + (f" ({p_text(row['p'])})" if row["p"] else ""),
            "Samples": f"{row['specimens']} in {row['samples']} rows"
            if replicated
            else str(row["samples"]),
            "Confirmed": counted(row["bands"], properties.first.selections.features.region),
            "RMSE to expect (95% interval)": with_interval(error, "target"),
            "RPD": "–" if np.isnan(row["rpd"]) else f"{row['rpd']:.1f}",
            "RMSE on the test set": with_interval(tested, "target"),
            "Model": row["model"] or "–",
        }
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("Property")
    return (
        table
        if properties.first.results.partition.held_out
        else table.drop(columns=table.columns[5])
    )


def overview_hint(most: int | None) -> str:
    how = "RMSE is corrected for the choosing of each model."
    if most:
        how = "RMSE is cross-validated, with the shared set chosen anew in every fold."
    return f"{how} RPD is the property's standard deviation over that RMSE."


def properties_caution(properties: Properties) -> str:
    doubted: dict[str, list[str]] = {}
    for name, analysis in properties.analyses.items():
        doubted.setdefault(caution(analysis), []).append(name)
    return sentence(*(f"{listing(quoted(n))}: {text}" for text, n in doubted.items() if text))


def predictors_of(name: str, properties: Properties, most: int | None) -> list[Predictor]:
    return [_predictor(name, model) for model in properties.models(most).values()]


def _predictor(name: str, model: PropertyModel) -> Predictor:
    analysis = model.analysis
    if not model.shared:
        return shown_predictor(name, analysis, analysis.view())
    predictor = shown_predictor(name, analysis, analysis.view(), model.model)
    about = {
        "description": description(analysis, _kind(model), model.model, _used(model)),
        "error": shared_error(model),
    }
    calibration = Calibration.of(model.performance.cases, analysis.results.design, None)
    return replace(predictor, calibration=calibration, about=predictor.about | about)


def shared_error(model: PropertyModel) -> str:
    text = (
        f"With {_used(model)}, chosen anew in every fold, its cross-validated RMSE is "
        f"{with_interval(model.error, 'target')}."
    )
    if model.tested and model.tested.cases:
        text += f" On the test set it is {with_interval(_test_error(model), 'target')}."
    return text


def linear_predictor(name: str, analysis: Analysis, **view: object) -> Predictor:
    """The model of that view, or else the best one that has a formula."""
    linear, own = analysis.with_linear_model(analysis.view(**view))
    predictor = shown_predictor(name, linear, own)
    if linear is analysis:
        return predictor
    words = "The study's own model is not linear. This is the best one found that is."
    return replace(predictor, about=predictor.about | {"instead": words})


def linear_predictors(name: str, properties: Properties, most: int | None) -> list[Predictor]:
    if most:
        return predictors_of(name, properties, most)
    return [linear_predictor(name, analysis) for analysis in properties.analyses.values()]


def _warnings(tables: dict[str, pd.Series]) -> list[str]:
    """For each row. What all the properties' models say is said once."""
    merged = []
    for said in zip(*tables.values(), strict=True):
        whose: dict[str, list[str]] = {}
        for name, text in zip(tables, said, strict=True):
            whose.setdefault(text, []).append(name)
        whose.pop("", None)
        parts = [
            text if len(names) == len(tables) else f"{', '.join(names)}: {text}"
            for text, names in whose.items()
        ]
        merged.append(". ".join(parts))
    return merged


def all_predictions(found: dict[str, Predictions]) -> pd.DataFrame:
    """A row for each sample: of one target as ever, or each property's value and interval."""
    tables = {name: predictions_table(predictions) for name, predictions in found.items()}
    first, *others = tables.values()
    if not others:
        return first
    names, columns = ["sample", "warning"], [first["sample"]]
    for name, table in tables.items():
        names += [name + suffix for column, suffix in SUFFIXES.items() if column in table]
        columns += [table[column] for column in SUFFIXES if column in table]
    sample, warning, *names = distinct(names)
    table = pd.concat(columns, axis=1).set_axis([sample, *names], axis=1)
    return table.assign(**{warning: _warnings({n: own.warning for n, own in tables.items()})})


def all_readable(found: dict[str, Predictions]) -> pd.DataFrame:
    """For the page."""
    tables = {name: readable_predictions(predictions) for name, predictions in found.items()}
    first, *others = tables.values()
    if not others:
        return first
    cells = {
        f"{name} (95% interval)": table.Predicted
        + (" (" + table["95% interval"].str.replace(" ", "\u00a0") + ")").where(
            found[name].made, ""
        )
        for name, table in tables.items()
    }
    warnings = _warnings({name: table.Warning for name, table in tables.items()})
    return pd.DataFrame({"Sample": first.Sample, **cells, "Warning": warnings})


def all_metrics(found: dict[str, Predictions]) -> pd.DataFrame:
    if len(found) == 1:
        return metrics_table(*found.values())
    scored = {name: predictions for name, predictions in found.items() if predictions.score.cases}
    tables = [metrics_table(score).assign(property=name) for name, score in scored.items()]
    return pd.concat(tables, ignore_index=True)


def of_each(texts: dict[str, list[str]]) -> list[str]:
    """What is said of every property is said once, and the rest with the property's name."""
    common = [text for text in next(iter(texts.values())) if all(text in t for t in texts.values())]
    own = [f"{name}: {t}" for name, said in texts.items() for t in said if t and t not in common]
    return [*filter(None, common), *own]
