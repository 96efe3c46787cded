"""The parts of a study, as both the dashboard and the report present them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from markupsafe import Markup

from fsviz.analysis.bands import bands
from fsviz.analysis.candidates import RULE, without_model
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import error_name, error_text
from fsviz.data import Dataset
from fsviz.figures.agreement import agreement_figure
from fsviz.figures.error import error_figure, trade_off_figure
from fsviz.figures.model import model_figure
from fsviz.figures.theme import Figure
from fsviz.views import tables
from fsviz.views.markup import number_table, render
from fsviz.views.model import model_hint, model_tables

MOST_BANDS = 60
CHANCE = Markup(
    '<p class="chance">Nothing reliable was found, so this list may be pure chance.</p>'
)


@dataclass(frozen=True)
class Section:
    title: str
    hint: str | Callable[[Analysis, View], str]
    tables: Callable[[Analysis, View, bool], Markup]  # the last says whether the page is live
    figure: Callable[[Analysis, View], Figure] | None = None
    needs: Literal["selections", "error", "predictions"] = "selections"

    def words(self, analysis: Analysis, view: View) -> str:
        return self.hint if isinstance(self.hint, str) else self.hint(analysis, view)

    def missing(self, analysis: Analysis, view: View) -> str | None:
        """Why there is nothing to show, if so."""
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
    noise = " Grey shows how stable noise looks." * analysis.has_shuffles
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
    judged = analysis.verdict
    chance = judged is not None and judged.signal == "none"
    return CHANCE * chance + render("bands.html", table=table, spans=spans, caption=caption)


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
        "Share of runs: how many runs have it, or a part of it, in their top k.",
        _bands,
    ),
    "model": Section("Model", model_hint, model_tables, model_figure, needs="predictions"),
    "error": Section(
        "Error against k",
        "The error on samples that each run did not train on, ± one standard error.",
        _error,
        error_figure,
        needs="error",
    ),
    "trade_off": Section(
        "Stability against error",
        "Low and to the right is best, at the nearest k where error was measured. No selector "
        f"beats one on the Pareto front in both. The findings suggest {RULE}; the error of such a "
        "choice is slightly optimistic.",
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
