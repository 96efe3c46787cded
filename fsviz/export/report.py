"""A study's report: what a paper needs, and the rest in a folded supplement."""

import json
from collections.abc import Callable, Iterator

from fsviz.analysis.anonymous import anonymous, anonymous_title
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.export.document import Part, document, numbers_of
from fsviz.figures.maps import map_figure
from fsviz.figures.sample_values import picked_feature, values_figure
from fsviz.figures.spectrum import spectrum_figure
from fsviz.figures.stability import stability_figure
from fsviz.figures.theme import Figure
from fsviz.sections.details import SECTIONS
from fsviz.sections.printed import printed_caption
from fsviz.storage.settings_file import SettingsFile
from fsviz.views.band_findings import corrected_for
from fsviz.views.comparison import Comparison
from fsviz.views.design import covariates_table
from fsviz.views.finding import on_a_page
from fsviz.views.findings import findings
from fsviz.views.markup import findings_list, findings_strip, render, text_table
from fsviz.views.methods import Works, further_methods, methods
from fsviz.views.notes import said
from fsviz.views.results import results_paragraph
from fsviz.views.settings import in_words
from fsviz.views.tables import readable_bands
from fsviz.views.words import caution, sentence

MAIN: dict[str, Callable[[Analysis, View], Figure]] = {
    "stability": stability_figure, "map": map_figure, "spectrum": spectrum_figure,
}  # fmt: skip
FIGURES = MAIN | {name: section.figure for name, section in SECTIONS.items() if section.figure}


MOST_BANDS = 10
ADJUSTED = "The p-values are adjusted for all features."
MAIN_COLUMNS = (
    "Feature", "Band", "Peak", "Adjusted p", "q", "Fold change", "Absorbs", "Absorption", "Higher",
    "Value", "Size", "Correlation", "In the test set",
)  # fmt: skip
# The part that each finding refers to.
SHOWN_IN = {
    "bands": ("confirmed", "spectrum", "difference"),
    "bands_untested": ("spectrum",),
    "bands_withheld": ("spectrum",),
    "stability": ("stability", "map"),
    "selectors": ("ratings", "trade_off"),
    "model": ("model", "filters"),
}


def report(name: str, analysis: Analysis, view: View, compared: Comparison | None = None) -> str:
    """It is made to be sent to others, so it names no sample and shows no single spectrum."""
    name, given = anonymous_title(name, analysis.results), SettingsFile.of(analysis.results, {})
    analysis = anonymous(analysis)
    view = view.model_copy(update={"sample": None, "lifted": None, "strips": "each"})
    main, works = list(_main(analysis, view)), Works()
    numbers = numbers_of(main)
    shown_in = {
        code: "; ".join(known)
        for code, names in SHOWN_IN.items()
        if (known := [numbers[name] for name in names if name in numbers])
    }
    found, source = findings(analysis, view), analysis.results.data.source
    supplement = [Part("findings", "All findings", tables=findings_list(found))]
    supplement += _supplement(analysis, view, compared, set(numbers))
    settings = SettingsFile.of(analysis.results, view.saved())
    repeatable = (settings.reading, settings.study) == (given.reading, given.study)
    return document(
        main,
        supplement,
        name=name,
        answers=findings_strip(found),
        results=[results_paragraph(analysis, view, shown_in)],
        methods=methods(analysis, view, works),
        further=[*further_methods(analysis, view, works), *map(on_a_page, said(source, "note"))],
        works=works,
        checksums=source.checksums,
        in_words=in_words(analysis.results.settings, dict(source.choices)),
        settings=repeatable and json.dumps(settings.model_dump(mode="json"), ensure_ascii=False),
    )


def _main(analysis: Analysis, view: View) -> Iterator[Part]:
    if confirmed := analysis.bands.confirmed(view):
        table = readable_bands(analysis, view, confirmed[:MOST_BANDS])
        table = table.loc[:, [title.startswith(MAIN_COLUMNS) for title in table.columns]]
        noun = analysis.selections.features.region
        rest = f"The first {MOST_BANDS} of {len(confirmed)}." * (len(confirmed) > MOST_BANDS)
        nuisance = corrected_for(analysis, view)
        corrected = f"Directions and sizes are after correction for {nuisance}." * bool(nuisance)
        yield Part(
            "confirmed",
            f"Confirmed {noun}s, by p-value and then by size",
            sentence(rest, ADJUSTED, corrected, caution(analysis)),
            tables=render("bands.html", table=table, places=None, caption=""),
        )
    for name in ("spectrum", "stability", "map"):
        yield Part(name, *printed_caption(name, analysis, view), MAIN[name](analysis, view))
        if name == "spectrum" and confirmed:
            yield from _difference(analysis, view)
    for name in ("trade_off", "model", "filters"):
        section = SECTIONS[name]
        if section.missing(analysis, view):
            continue
        if name == "trade_off":
            tables = section.content(analysis, view, False)
            yield Part("ratings", *printed_caption("ratings", analysis, view), tables=tables)
        if figure := section.drawn(analysis, view):
            yield Part(name, *printed_caption(name, analysis, view), figure)


def _difference(analysis: Analysis, view: View) -> Iterator[Part]:
    """A correction can turn a band round, so that the mean spectra seem to contradict the table."""
    wanted = "difference" in analysis.profiles and view.profile != "difference"
    if wanted and corrected_for(analysis, view):
        own = view.model_copy(update={"profile": "difference", "strips": "pooled"})
        caption = printed_caption("spectrum", analysis, own)
        yield Part("difference", *caption, spectrum_figure(analysis, own))


def _supplement(
    analysis: Analysis, view: View, compared: Comparison | None, drawn: set[str]
) -> Iterator[Part]:
    if picked_feature(analysis, view) is not None:
        yield Part("values", "The samples' values", figure=values_figure(analysis, view))
    for name, section in SECTIONS.items():
        if name == "trade_off" or section.missing(analysis, view):
            continue
        draw = None if name in drawn else section.shared_figure or section.figure
        yield Part(
            name,
            section.heading(analysis),
            section.words(analysis, view),
            draw(analysis, view) if draw else None,
            section.tables(analysis, view, False),
        )
    if covariates := analysis.results.settings.covariates:
        table = covariates_table(analysis.studied, analysis.results.design, covariates)
        yield Part(
            "covariates", "Covariates", tables=text_table(table, f"By {analysis.target.name}")
        )
    if compared:
        yield Part("comparison", "Comparison", tables=compared.markup())
