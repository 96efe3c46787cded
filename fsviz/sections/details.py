"""The parts of a study, as both the dashboard and the report present them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from markupsafe import Markup

from fsviz.analysis.agreement import comparable, has_k
from fsviz.analysis.bands import Band
from fsviz.analysis.filters import filters_of
from fsviz.analysis.findings import model_findings, samples_needed
from fsviz.analysis.selectors import ratings
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures.agreement import agreement_figure
from fsviz.figures.caution import cautioned
from fsviz.figures.error import error_figure, trade_off_figure
from fsviz.figures.filters import filters_figure
from fsviz.figures.forecast import forecast_figure
from fsviz.figures.model import model_figure
from fsviz.figures.pairs import pairs_figure
from fsviz.figures.pls import pls_figure
from fsviz.figures.samples import samples_figure, scores_figure
from fsviz.figures.theme import Figure
from fsviz.prediction.fitting import uses_pls
from fsviz.preprocessing.corrections import derivative_reach
from fsviz.preprocessing.recipe import parsed
from fsviz.techniques import technique_of
from fsviz.views import filters as filter_views
from fsviz.views import tables
from fsviz.views.band_findings import pair_names
from fsviz.views.findings import finding
from fsviz.views.markup import number_table, render, text_table
from fsviz.views.model import model_hint, model_tables
from fsviz.views.samples import HINT, samples_tables, spectra_flags
from fsviz.views.selectors import readable_selectors, selectors
from fsviz.views.words import (
    capitalised,
    caution,
    error_name,
    error_text,
    list_name,
    sentence,
    specimen_word,
)

MOST_BANDS = 60
Need = Literal["selections", "samples", "halves", "error", "predictions"]


def lacking(analysis: Analysis, need: Need) -> str | None:
    """Why the study cannot give what is needed, if it cannot."""
    results = analysis.results
    if need != "selections" and not results.has_samples:
        return (
            "This needs the labelled samples, which uploaded rankings do not have. Run a study on "
            "the data themselves."
        )
    made = {"halves": results.refits, "error": results.errors, "predictions": results.choice}
    if made.get(need, True):
        return None
    return (
        "This study does not hold this." if results.verdict else "This has not been computed yet."
    )


@dataclass(frozen=True)
class Section:
    title: str | Callable[[Analysis], str]
    hint: str | Callable[[Analysis, View], str]
    content: Callable[[Analysis, View, bool], Markup]  # the last says whether the page is live
    figure: Callable[[Analysis, View], Figure] | None = None
    needs: Need = "selections"
    applies: Callable[[Analysis], bool] = lambda analysis: True
    only_for: str = ""  # which studies it applies to
    shared_figure: Callable[[Analysis, View], Figure] | None = None  # in the report, if another
    drawn_with: Need = "selections"  # what the figure needs besides

    def drawn(self, analysis: Analysis, view: View) -> Figure | None:
        return (
            self.figure(analysis, view)
            if self.figure and not lacking(analysis, self.drawn_with)
            else None
        )

    def tables(self, analysis: Analysis, view: View, live: bool) -> Markup:
        content, warning = self.content(analysis, view, live), caution(analysis)
        return render("chance.html", text=warning) + content if content and warning else content

    def heading(self, analysis: Analysis) -> str:
        return self.title if isinstance(self.title, str) else self.title(analysis)

    def words(self, analysis: Analysis, view: View) -> str:
        return self.hint if isinstance(self.hint, str) else self.hint(analysis, view)

    def missing(self, analysis: Analysis, view: View) -> str | None:
        """Why there is nothing to show, if so."""
        if not self.applies(analysis):
            return f"This is shown for {self.only_for}."
        if why := lacking(analysis, self.needs):
            return why
        if not view.selectors and self.needs not in ("samples", "predictions"):
            return "Choose a selector above."
        if self.figure is _filters_figure and not filters_of(analysis, view):
            return "Under “Measure at most”, say how many filters the instrument may have."
        if self.needs == "halves" and not comparable(analysis, view):
            return f"No selector shown scores as many as {view.k} features. Lower k."
        return None


def _place(analysis: Analysis, band: Band) -> dict[str, float] | None:
    """What view.js shows for a click: the band, with enough on each side to see its shape."""
    axis = analysis.selections.features.axis
    if band.span is None or axis is None:
        return {"data-at": band.peak} if analysis.results.spectra else None
    (low, high), at = band.span, float(axis[band.peak])
    margin = max(high - low, float(np.ptp(axis)) / 30)
    return {"data-at": at, "data-from": round(low - margin, 4), "data-to": round(high + margin, 4)}


def _bands(analysis: Analysis, view: View, live: bool) -> Markup:
    found, top = analysis.bands.listed(view, MOST_BANDS + 1), list_name(analysis, view)
    if not found:
        return Markup("<p>No feature was scored in most runs, so there is nothing to list.</p>")
    caption = f"{_regions(analysis)} in {top}"
    if any(band.confirmed for band in found):
        caption = f"Confirmed {_regions(analysis).lower()}, and then the rest of {top}"
    if len(view.selectors) > 1:
        caption += " of the selectors shown"
    listed = _band_table(analysis, view, found, caption, live)
    if live and analysis.verdict.withholds:
        return render("folded.html", title=f"Show {top} all the same", inside=listed)
    return listed


def _band_table(
    analysis: Analysis, view: View, found: list[Band], caption: str, live: bool
) -> Markup:
    if len(found) > MOST_BANDS:
        caption += f" (the first {MOST_BANDS}; the export has them all)"
    table = tables.readable_bands(analysis, view, found[:MOST_BANDS])
    places = [_place(analysis, band) for band in found if live]
    return render("bands.html", table=table, places=places, caption=caption)


def _regions(analysis: Analysis) -> str:
    return f"{analysis.selections.features.region.capitalize()}s"


def _bands_hint(analysis: Analysis, view: View) -> str:
    part = ", or a part of it," if analysis.selections.features.axis is not None else ""
    if derivative_reach(analysis.selections.correction):
        part = ", or a flank of it,"
    share = (
        f"Share of runs: how many runs have it{part} in their "
        f"{'top k' if has_k(analysis, view) else 'subset'}."
    )
    if not (test := analysis.bands.test):
        return f"{share} Confirming it, and finding it again, need the labelled samples."
    again = (
        "Found again: the same for runs on half of the samples; it errs high, as the list was "
        "drawn from all of them."
    )
    steps, values = [parsed(text)[0] for text in analysis.results.settings.steps], ""
    if test.scatter and not analysis.bands.is_raw(view):
        values = f"Direction and size allow for {technique_of(analysis.studied).nuisance}."
    elif any(step.normalises for step in steps):
        values = "After your normalisation, a true difference pushes the rest the opposite way."
    confirmed = "Nothing can be confirmed in this study."
    if level := analysis.bands.level:
        confirmed = (
            "Confirmed: it differs by more than luck would give anywhere in the data (adjusted p "
            f"≤ {level:g}). The test looks at one feature at a time, so one that helps only "
            "beside another can matter to the model and not be confirmed."
        )
    return sentence(confirmed, share, again if analysis.halves else "", values)


def _pairs(analysis: Analysis, view: View, live: bool) -> Markup:
    pairs, noun = analysis.bands.pairs, analysis.selections.features.region
    if view.pair is not None:
        found = analysis.bands.confirmed(view, view.pair)
        caption = f"Confirmed between {' and '.join(pair_names(analysis, pairs[view.pair]))}"
    else:
        found = [band for i in range(len(pairs)) for band in analysis.bands.confirmed(view, i)[:3]]
        caption = f"Up to three {noun}s for each pair; the export has them all"
    if not found:
        return render("lead.html", text=f"No single {noun} is confirmed here.")
    return _band_table(analysis, view, found, caption, live)


def _forecast(analysis: Analysis, view: View, live: bool) -> Markup:
    needed = samples_needed(analysis, view)
    lead = render("lead.html", text=finding(analysis, view, needed).text) if needed else Markup()
    caption = (
        f"Features that two studies would share at k = {view.k} (range), and that as agreement "
        f"beyond luck; by their number of {specimen_word(analysis)}s"
    )
    return lead + text_table(tables.forecast_table(analysis, view), caption)


def _forecast_hint(analysis: Analysis, view: View) -> str:
    measured = (
        "On the right, the error as measured with fewer samples to learn from; it is not extended."
    )
    return sentence(
        "Agreement is the share of the list that both studies would pick, beyond luck. It is "
        "forecast from separate halves of your samples, and is less sure the farther it reaches.",
        measured if analysis.results.learning else "",
    )


@cautioned
def _samples_figure(analysis: Analysis, view: View) -> Figure:
    processed, flags = view.sample_spectra == "processed", spectra_flags(analysis.samples.screening)
    return samples_figure(analysis.samples.screening, flags, view.colour_by, processed, view.sample)


@cautioned
def _scores_figure(analysis: Analysis, view: View) -> Figure:
    screening = analysis.samples.screening
    return scores_figure(screening, spectra_flags(screening), view.colour_by)


def _has_pls(analysis: Analysis) -> bool:
    results = analysis.results
    return results.has_samples and uses_pls(results.settings.learner, results.design)


def _pls_hint(analysis: Analysis, view: View) -> str:
    settings, candidate = analysis.results.settings, analysis.models.shown(view).candidate
    whose = "The final model, fitted on all the training samples."
    model = analysis.models.shown(view).final
    if model.mixture or model.holds_training_rows:
        whose = "The model itself is not PLS. This is PLS on the same features, to help to read it."
    inner = ""
    if settings.component_choice == "tuned":
        inner = (
            "The large point is the number of components that was kept. That curve serves only to "
            "choose it: the features were selected on the same samples, so it lies too low."
        )
        kept = len(analysis.models.pls(candidate)[0].loadings)
        if kept == settings.components and not settings.automatic_model:
            inner += (
                " It is the most that the set-up allowed, so allowing more may lower the error."
            )
    return sentence(
        whose,
        inner,
        "A coefficient is the change in the prediction for one unit of a preprocessed value, and a "
        "VIP above 1 is more important than the list's average.",
    )


def _selectors(analysis: Analysis, view: View, live: bool) -> Markup:
    rated, lead = ratings(analysis, view), Markup()
    if live and rated.judged and len(rated.compared) > 1:
        lead = render("lead.html", text=selectors(analysis, view, rated).text)
    at = f" at k = {view.k}" if has_k(analysis, view) else ""
    if rated.error_k not in (None, view.k):
        at += f"; error at k = {rated.error_k}"
    caption = f"The selectors{at} (intervals)" if live else ""
    return lead + text_table(readable_selectors(analysis, rated), caption)


def _selectors_hint(analysis: Analysis, view: View) -> str:
    if not analysis.results.has_samples:
        return "The interval is the precision of resampling. Comparing errors needs the samples."
    if analysis.verdict.withholds:
        return "With no signal to find, no selector is marked as best."
    return (
        "Selectors are compared in pairs, on the same halves and the same held-out samples, so a "
        "difference can be clear though intervals overlap. The errors are uncorrected."
    )


@cautioned
def _filters_figure(analysis: Analysis, view: View) -> Figure:
    chosen = filters_of(analysis, view)
    assert chosen
    return filters_figure(chosen)


def _filters(analysis: Analysis, view: View, live: bool) -> Markup:
    chosen, (model, *_) = filters_of(analysis, view), model_findings(analysis, view)
    assert chosen
    lead = render("lead.html", text=finding(analysis, view, model).text) if live else Markup()
    return lead + filter_views.filters_table(chosen)


def _error(analysis: Analysis, view: View, live: bool) -> Markup:
    return number_table(
        tables.error_by_k_table(analysis, view),
        f"{capitalised(error_name(analysis, view.error))} by k",
        lambda value: error_text(analysis, value),
    )


def _agreement(analysis: Analysis, view: View, live: bool) -> Markup:
    table = tables.differences_table(analysis, view)
    if not live:
        return Markup()
    at = f" at k = {view.k}" if has_k(analysis, view) else ""
    caption = f"Differences in Kuncheva stability{at}. The p-values speak of these resamples alone"
    return (
        number_table(table, caption, lambda v: "< 0.001" if 0 < v < 5e-4 else f"{v:z.3f}")
        if len(table)
        else Markup()
    )


def _stability(analysis: Analysis, view: View, live: bool) -> Markup:
    shown = tables.stability_tables(analysis, view)
    return Markup().join(number_table(table, caption) for caption, table in shown.items())


def _tables_hint(analysis: Analysis, view: View) -> str:
    by_k = has_k(analysis, view) and any(DECLARED[name].needs != "full" for name in view.measures)
    return "The average is over the table's own rows of k." if by_k else ""


SECTIONS = {
    "bands": Section(_regions, _bands_hint, _bands),
    "pairs": Section(
        "Pairs of classes",
        "Each pair has its own test, whatever the top k holds, and the p-values allow for all "
        "features and pairs. Pick a pair to show it in the figure above.",
        _pairs,
        pairs_figure,
        needs="samples",
        applies=lambda analysis: bool(analysis.bands.pairs),
        only_for="three classes or more",
    ),
    "forecast": Section("How many samples?", _forecast_hint, _forecast, forecast_figure, "halves"),
    "model": Section("Model", model_hint, model_tables, model_figure, needs="predictions"),
    "pls": Section(
        "PLS",
        _pls_hint,
        lambda analysis, view, live: Markup(),
        pls_figure,
        needs="predictions",
        applies=_has_pls,
        only_for="a study whose model is PLS",
    ),
    "samples": Section(
        "Samples",
        HINT,
        samples_tables,
        _samples_figure,
        needs="samples",
        shared_figure=_scores_figure,
    ),
    "error": Section(
        "Error against k",
        "The error on samples that each run did not train on, ± one standard error. The lowest "
        "point flatters: among many, some are low by luck.",
        _error,
        error_figure,
        needs="error",
    ),
    "trade_off": Section(
        "Which selector?", _selectors_hint, _selectors, trade_off_figure, drawn_with="error"
    ),
    "filters": Section(
        "Filters",
        filter_views.HINT,
        _filters,
        _filters_figure,
        needs="predictions",
        applies=lambda analysis: bool(analysis.results.settings.filter_width),
        only_for="a study with the step “filters”",
    ),
    "agreement": Section(
        "Agreement",
        "The diagonal is each selector's own stability; an outline marks equivalent pairs. A "
        "selector that scored fewer than k features has a dash.",
        _agreement,
        agreement_figure,
    ),
    "tables": Section("Tables", _tables_hint, _stability),
}


def tab_groups(analysis: Analysis) -> dict[str, list[str]]:
    groups = {
        _regions(analysis): ("bands", "pairs"),
        "Selectors": ("trade_off", "forecast", "error", "agreement", "tables"),
        "Model": ("model", "filters", "pls"),
        "Samples": ("samples",),
    }
    return {
        title: [name for name in names if SECTIONS[name].applies(analysis)]
        for title, names in groups.items()
    }
