"""The parts of a study, as both the dashboard and the report present them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from fsviz.analysis.bands import bands
from fsviz.analysis.candidates import shown_model, without_model
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import caution, error_name, error_text
from fsviz.data import Dataset
from fsviz.figures.agreement import agreement_figure
from fsviz.figures.error import error_figure, shows_shuffled_errors, trade_off_figure
from fsviz.figures.model import model_figure
from fsviz.figures.pls import pls_figure
from fsviz.figures.theme import Figure
from fsviz.models.catalogue import MODELS
from fsviz.views import tables
from fsviz.views.markup import number_table, render
from fsviz.views.model import model_hint, model_tables
from fsviz.views.samples import HINT, samples_tables, study_samples_figure

MOST_BANDS = 60
NORMALISING = {"snv", "msc", "emsc", "normalise"}


@dataclass(frozen=True)
class Section:
    title: str
    hint: str | Callable[[Analysis, View], str]
    content: Callable[[Analysis, View, bool], Markup]  # the last says whether the page is live
    figure: Callable[[Analysis, View], Figure] | None = None
    needs: Literal["selections", "samples", "error", "predictions"] = "selections"
    latent: bool = False  # only for a model with components

    def applies(self, analysis: Analysis) -> bool:
        results = analysis.results
        return not self.latent or (results.has_samples and MODELS[results.settings.model].latent)

    def tables(self, analysis: Analysis, view: View, live: bool) -> Markup:
        content, warning = self.content(analysis, view, live), caution(analysis)
        return render("chance.html", text=warning) + content if content and warning else content

    def words(self, analysis: Analysis, view: View) -> str:
        return self.hint if isinstance(self.hint, str) else self.hint(analysis, view)

    def missing(self, analysis: Analysis, view: View) -> str | None:
        """Why there is nothing to show, if so."""
        if not self.applies(analysis):
            return "This is shown for a study whose model is PLS."
        if self.needs == "samples":
            return None if analysis.results.has_samples else "This needs a study of the samples."
        if self.needs == "predictions":
            return without_model(analysis.results)
        if not view.selectors:
            return "Choose a selector above."
        if self.needs == "error" and not isinstance(analysis.results.data, Dataset):
            return (
                "Error needs the labelled samples and each run's training rows, which uploaded "
                "rankings do not have. Run a study on the data themselves."
            )
        if self.needs == "error" and not analysis.results.errors:
            return "The error has not been computed yet."
        return None


def main_views(analysis: Analysis, view: View) -> dict[str, tuple[str, str]]:
    """The title of each main view, and how to read it."""
    subsets = all(runs.kind == "subset" for runs in analysis.selections.runs.values())
    by = "how often chosen" if subsets else "median rank"
    marks = "Dark is best and grey is unscored. Shading marks the selector's top k."
    spectrum = f"Mean spectrum, coloured by {by}", marks
    if analysis.selections.features.axis is None:
        spectrum = (
            f"Leading features, by {by}",
            "Dark is best and grey is unscored. Squares are in the selector's top k.",
        )
    elif analysis.results.spectra is None:
        spectrum = "Rank profile", f"High and {marks[0].lower()}{marks[1:]}"
    if analysis.results.has_samples and analysis.selections.features.axis is not None:
        spectrum = (
            spectrum[0],
            f"{marks} Behind the class means, any confirmed stretch is green.",
        )
    noise = " Grey shows how stable noise looks." * analysis.has_shuffles
    if analysis.results.has_samples and not analysis.results.lacks_evidence:
        noise += (
            " Thin dotted curves compare separate halves, nearer to what new samples would give."
        )
    maps = {
        "runs": "A tight cloud is a stable selector. Random only sets the scale: nearness to it "
        "means nothing.",
        "selectors": "Selectors that lie close together choose the same features.",
    }
    return {
        "stability": (
            "Stability against k",
            f"1 means that every run picks the same features.{noise}",
        ),
        "map": ("Map", maps[view.map_points]),
        "spectrum": spectrum,
    }


def _bands(analysis: Analysis, view: View, live: bool) -> Markup:
    found = bands(analysis, view, MOST_BANDS + 1)
    noun = "Features" if analysis.selections.features.axis is None else "Bands"
    caption = f"{noun} in the top {view.k} of all the selectors shown, taken together"
    if len(found) > MOST_BANDS:
        caption += f" (the first {MOST_BANDS}; the export has them all)"
    if not found:
        return Markup("<p>No feature was scored in most runs, so there are no bands.</p>")
    table = tables.readable_bands(analysis, view, found[:MOST_BANDS])
    spans = [band.span if live else None for band in found]
    listed = render("bands.html", table=table, spans=spans, caption=caption)
    if live and caution(analysis):
        return render("folded.html", title=f"Show the top {view.k} all the same", inside=listed)
    return listed


def _bands_hint(analysis: Analysis, view: View) -> str:
    share = "Share of runs: how many runs have it, or a part of it, in their top k."
    if not analysis.results.has_samples:
        return f"{share} Confirming it, and finding it again, need the labelled samples."
    again = (
        "Found again: the same for runs on half of the samples; it errs high, as the band was "
        "drawn from all of them."
        if analysis.results.refits
        else "Found again: Run again to get this." * analysis.results.lacks_evidence
    )
    steps = {step.split()[0] for step in analysis.results.settings.preprocessing}
    scaled = " After a normalisation, a true band pushes the others the opposite way." * bool(
        steps & NORMALISING
    )
    return (
        "Confirmed: it differs by more than luck would give anywhere in the data (adjusted p ≤ "
        "0.05). The test looks at one feature at a time, so one that helps only beside another "
        f"can matter to the model and not be confirmed. {share} {again} Direction and size are "
        f"those of the preprocessed values.{scaled}"
    )


def _pls_hint(analysis: Analysis, view: View) -> str:
    tuned = analysis.results.settings.component_choice == "tuned"
    inner = (
        "The large point is the number of components that was kept. That curve serves only to "
        "choose it: the features were selected on the same samples, so it lies too low. "
    )
    pls = analysis.final_model(shown_model(analysis, view).candidate).pls
    if tuned and pls and len(pls.loadings) == analysis.results.settings.components:
        inner += "It is the most that the set-up allowed, so allowing more may lower the error. "
    return (
        f"The final model, fitted on all the training samples. {inner * tuned}"
        "A coefficient is the change in the prediction for one unit of a preprocessed value, and a "
        "VIP above 1 is more important than the list's average."
    )


def _error_hint(analysis: Analysis, view: View) -> str:
    text = (
        "The error on samples that each run did not train on, ± one standard error. The lowest "
        "point of many curves is too low"
    )
    if not analysis.results.shuffles:
        return f"{text}."
    if not shows_shuffled_errors(analysis, view):
        return f"{text}. Choose Balanced error to see how low shuffled labels get."
    return f"{text}: grey shows how low it gets with shuffled labels, by luck alone."


def _trade_off_hint(analysis: Analysis, view: View) -> str:
    text = "Low and to the right is best, at the nearest k where error was measured."
    if caution(analysis):
        return f"{text} With no signal to find, no selector is marked as best."
    return f"{text} No selector beats one on the Pareto front in both. The errors are uncorrected."


def _error(analysis: Analysis, view: View, live: bool) -> Markup:
    name = error_name(analysis.results, view)
    return number_table(
        tables.error_by_k_table(analysis, view),
        f"{name[0].upper()}{name[1:]} by k",
        lambda value: error_text(analysis.results, value),
    )


def _agreement(analysis: Analysis, view: View, live: bool) -> Markup:
    table = tables.differences_table(analysis, view)
    caption = f"Differences in Kuncheva stability at k = {view.k} (resampling precision)"
    return (
        number_table(table, caption, lambda v: "< 0.001" if 0 < v < 5e-4 else f"{v:z.3f}")
        if len(table)
        else Markup()
    )


def _stability(analysis: Analysis, view: View, live: bool) -> Markup:
    whole = tables.whole_ranking_table(analysis, view)
    shown = [number_table(whole, "Stability of whole rankings")] if whole.size else []
    for name in view.measures:
        measure = analysis.stability.measure(name, view.tolerance)
        if measure.needs != "full":
            caption = f"{measure.label} by k" + " (a distance: low is stable)" * measure.distance
            shown.append(number_table(tables.by_k_table(analysis, view, name), caption))
    return Markup().join(shown)


SECTIONS = {
    "bands": Section(
        "Bands",
        _bands_hint,
        _bands,
    ),
    "model": Section("Model", model_hint, model_tables, model_figure, needs="predictions"),
    "pls": Section(
        "PLS",
        _pls_hint,
        lambda analysis, view, live: Markup(),
        pls_figure,
        needs="predictions",
        latent=True,
    ),
    "samples": Section("Samples", HINT, samples_tables, study_samples_figure, needs="samples"),
    "error": Section(
        "Error against k",
        _error_hint,
        _error,
        error_figure,
        needs="error",
    ),
    "trade_off": Section(
        "Stability against error",
        _trade_off_hint,
        lambda analysis, view, live: Markup(),
        trade_off_figure,
        needs="error",
    ),
    "agreement": Section(
        "Agreement",
        "The diagonal is each selector's own stability; ≈ marks equivalent pairs, and – a selector "
        "that scored fewer than k features. The p-values speak of these resamples only: they "
        "shrink with more repeats, and say nothing of fresh samples.",
        _agreement,
        agreement_figure,
    ),
    "tables": Section("Tables", "The average is over the table's own rows of k.", _stability),
}
