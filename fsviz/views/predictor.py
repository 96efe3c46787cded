"""The model that is shown, with its origin and what it needs; and its predictions as tables."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fsviz.analysis.anonymous import anonymous_checksums, anonymous_settings, anonymous_title
from fsviz.analysis.findings import model_findings
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing, written
from fsviz.inference.stretches import span_name, unbroken
from fsviz.metrics.intervals import FigureOfMerit
from fsviz.models.declaration import Linear
from fsviz.notes import note
from fsviz.prediction.final import FinalModel
from fsviz.prediction.predictor import Predictions, Predictor
from fsviz.reading.labels import coded
from fsviz.views.findings import finding
from fsviz.views.notes import remarks, worded
from fsviz.views.words import amount, candidate_name, capitalised, caution, with_interval

PREDICTION_COLUMNS = (
    "sample", "predicted", "warning", "truth", "low", "high", "probability", "accepted",
)  # fmt: skip
NO_NOISE = (
    "The readings are simulated from your spectra: the new instrument's own noise is not counted."
)
HOLDS_SPECTRA = (
    "This model's file holds values of the training samples: whoever gets the file gets those."
)


def shown_predictor(
    name: str, analysis: Analysis, view: View, other: FinalModel | None = None
) -> Predictor:
    """`other` is a model near the one shown, which was never tested itself."""
    predictor, results = analysis.models.predictor(view, other), analysis.results
    model, said = (
        predictor.model,
        [finding(analysis, view, n) for n in model_findings(analysis, view)],
    )
    used = candidate_name(analysis, analysis.models.shown(view).candidate)
    used = counted(len(model.features), model.features.noun) if other else used
    about = {
        "study": anonymous_title(name, results),
        "description": (description(analysis, model_kind(analysis, model), model, used)),
        "error": "Its error was not measured."
        if other
        else " ".join(fact.text for fact in said if fact.code != "short_list"),
        "strangers": strangers_line(predictor),
        "to_measure": to_measure(model),
        "verdict": analysis.verdict.status,
        "warning": caution(analysis),
        "privacy": HOLDS_SPECTRA if model.holds_training_rows else "",
        "settings": anonymous_settings(results).model_dump(mode="json"),
        "checksums": dict(anonymous_checksums(results.data.source)),
        "versions": dict(analysis.selections.versions),
    }
    return replace(predictor, about=about)


def description(analysis: Analysis, kind: str, model: FinalModel, used: str) -> str:
    target, count = analysis.target.name, len(analysis.studied.samples)
    if model.power and model.power.name:
        target = f"the {model.power.name} of {target}"
    return f"{capitalised(kind)} of {target} from {used}, fitted on {counted(count, 'sample')}."


def strangers_line(predictor: Predictor) -> str:
    if not predictor.strangers_accepted:
        return ""
    accepted = predictor.strangers_accepted[0]
    return worded(note("strangers", accepted=accepted, moved=bool(predictor.move)))


def model_kind(analysis: Analysis, model: FinalModel) -> str:
    settings = analysis.results.settings
    if not settings.automatic_model:
        return settings.learner.label
    if model.mixture:
        return f"a blend of {counted(len(model.members), 'kernel ridge fit')}"
    if not isinstance(model.lead.fitted, Linear):
        return "a Gaussian kernel fit"
    return "a ridge discriminant" if model.classes else "PLS"


def to_measure(model: FinalModel) -> str:
    """People choose wavelengths to build cheaper instruments, which preprocessing can undo."""
    raw, used = model.lead.preprocessor.features, counted(len(model.features), model.features.noun)
    direct = model.from_readings
    if direct and not direct.needs[1]:
        return _filters_to_measure(model)
    needed, causes = model.needs
    if not causes:
        return (
            f"It needs all {used}."
            if needed.all()
            else f"Only the model's {used} must be measured."
        )
    steps = listing([f"“{cause}”" for cause in causes])
    because = f"Because of {steps}, the model's {used} cannot be measured alone: it takes"
    count = counted(int(needed.sum()), raw.noun)
    if raw.axis is None:
        return f"{because} all {count}."
    where = (
        f"{listing([span_name(raw, run) for run in unbroken(raw, needed)], 12)} {raw.symbol}"
    ).rstrip()
    if np.array_equal(needed, model.lead.preprocessor.sources()[0]):
        return f"{because} the whole range, {where} ({count})."
    return f"{because} their neighbours too, at {where} ({count})."


def _filters_to_measure(model: FinalModel) -> str:
    features, width = model.features, model.lead.preprocessor.filter_width
    assert features.axis is not None and width
    centres = listing([features.position(position) for position in np.sort(features.axis)], 12)
    return (
        f"It needs {counted(len(features), 'filter')}, {written(width)} {features.symbol} wide at "
        f"half height, centred at {centres} {features.symbol}. {NO_NOISE}"
    )


def predictions_table(found: Predictions) -> pd.DataFrame:
    rows, predicted = found.rows, found.predicted
    warnings = list(map(remarks, found.remarks))
    table = pd.DataFrame({"sample": rows.samples, "predicted": predicted, "warning": warnings})
    if rows.truth is not None:
        table["truth"] = rows.truth if found.classes else coded(rows.truth, ())
    if found.intervals is not None:
        table["low"], table["high"] = found.intervals.T
    if found.probabilities is not None:
        table["probability"] = found.probabilities[
            np.arange(len(table)), found.decisions.argmax(axis=1)
        ]
        judged = found.made & ~np.isnan(found.distances)
        table["accepted"] = pd.arrays.BooleanArray(found.distances <= 1, ~judged)
        table[[f"probability_{name}" for name in found.classes]] = found.probabilities
    return table


def readable_predictions(found: Predictions) -> pd.DataFrame:
    """For the page."""
    table = predictions_table(found)
    shown = {"Sample": table["sample"]}
    if found.classes:
        shown["Predicted"] = table.predicted.mask(
            found.made & (found.distances > 1), "None of these; nearest is " + table.predicted
        )
        if "probability" in table:
            shown["Probability"] = table.probability.map(_probability)
        if "truth" in table:
            shown["Truth"] = table.truth
    else:
        size = float(table.predicted.abs().median()) / 10
        if "low" in table:
            size = float((table.high - table.low).median()) / 2 or size
        texts = table.select_dtypes("number").map(lambda value: amount(value, 10 * size))
        shown["Predicted"] = texts.predicted
        if "low" in table:
            shown["95% interval"] = (texts.low + " to " + texts.high).where(found.made, "–")
        if "truth" in table:
            shown["Truth"] = texts.truth
    return pd.DataFrame(shown | {"Warning": table.warning})


def _probability(value: float) -> str:
    return "–" if np.isnan(value) else "over 99%" if value > 0.99 else f"{value:.0%}"


def tally(found: Predictions) -> str:
    text = (
        f"{counted(int(found.made.sum()), 'prediction')}, {(found.warned & found.made).sum()} "
        "with a warning."
    )
    if lost := int((~found.made).sum()):
        text += f" {counted(lost, 'row')} {'has' if lost == 1 else 'have'} none, with the reason."
    return text


def metrics_table(found: Predictions) -> pd.DataFrame:
    rows = [
        (
            merit.metric.name,
            *vars(merit.interval).values(),
            "" if merit.label is None else found.classes[merit.label],
        )
        for merit in found.score.merits
    ]
    return pd.DataFrame(rows, columns=["metric", "value", "low", "high", "class"])


def merit_lines(found: Predictions) -> dict[str, str]:
    """Of new samples, so that RMSE is RMSEP. A figure that has no value is left out."""
    lines = {}
    for merit in found.score.merits:
        label = merit.metric.label.replace("RMSE", "RMSEP")
        label = label if merit.label is None else f"{label} of {found.classes[merit.label]}"
        if np.isfinite(merit.interval.value):
            lines[label] = with_interval(merit.interval, merit.metric.unit)
    return lines


def unexplained_r2(merits: list[FigureOfMerit]) -> str:
    """Why R² is missing or negative, if it is."""
    values = {merit.metric.name: merit.interval.value for merit in merits}
    if "r2" not in values or values["r2"] >= 0:
        return ""
    if np.isnan(values["r2"]):
        return "R², slope and RPD need reference values that differ."
    if values["bias"] ** 2 > values["rmse"] ** 2 / 2:
        return (
            "R² is negative because the predictions are all off the same way, as the bias shows. "
            "RPD leaves the bias out, so it tells what a corrected model could do."
        )
    return "R² is negative because these reference values vary less than the model's errors do."
