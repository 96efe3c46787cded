"""The captions of a report's figures and tables. Each must be understood without the dashboard."""

from fsviz.analysis.agreement import has_k
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.sections.captions import CAPTIONS, Caption
from fsviz.views.predictor import NO_NOISE
from fsviz.views.words import error_name, sentence

FILTERS = (
    "Left: the passbands on the mean spectrum, and under them the nearest centres that each "
    f"resampled training set chose. Right: the error against the number of filters. {NO_NOISE}"
)


def printed_caption(name: str, analysis: Analysis, view: View) -> Caption:
    at = f" at k = {view.k}" if has_k(analysis, view) else ""
    if name == "map" and view.map_points == "runs":
        return f"Map of the runs{at}", (
            "Each point is one selector's list from one training set, and similar lists lie close "
            "together. A larger point is several identical lists. Stress is the map's distortion."
        )
    if name in CAPTIONS:
        return CAPTIONS[name](analysis, view, False)
    if name == "filters":
        return "The filters", FILTERS
    if name == "ratings":
        return f"The selectors{at}", _ratings(analysis, view)
    if name == "trade_off":
        return "Stability against error", "Bars are the intervals of the table above."
    if analysis.target.classes:
        return "The final model on held-out samples", (
            "Left: counts of predictions over all repeats, and their share of each true class. "
            "Right: the ROC curve. Neither is corrected for model selection."
        )
    return "The final model on held-out samples", (
        "Left: each sample's mean prediction against its reference value. Right: the residuals."
    )


def _ratings(analysis: Analysis, view: View) -> str:
    errors, error = analysis.results.errors, ""
    if errors:
        k = errors.ks[errors.nearest(view.k)]
        error = f"The {error_name(analysis)} is at k = {k}, uncorrected, with its 95% interval."
    forecast = "That with another study is a forecast, with its range." if analysis.halves else ""
    return sentence(
        "Kuncheva's index is 0 for random lists and 1 for identical ones.", forecast, error
    )
