"""The report: one HTML file that needs no network."""

import json
from collections.abc import Callable

from markupsafe import Markup
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from fsviz.analysis.anonymous import anonymous, anonymous_title
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.bundled import bundled
from fsviz.figures import theme
from fsviz.figures.maps import map_figure
from fsviz.figures.sample_values import picked_feature, values_figure
from fsviz.figures.spectrum import spectrum_figure
from fsviz.figures.stability import stability_figure
from fsviz.figures.theme import Figure
from fsviz.sections.captions import CAPTIONS
from fsviz.sections.details import SECTIONS
from fsviz.storage.settings_file import SettingsFile
from fsviz.views.comparison import Comparison
from fsviz.views.design import covariates_table
from fsviz.views.finding import on_a_page
from fsviz.views.findings import findings
from fsviz.views.markup import findings_list, findings_strip, render, text_table
from fsviz.views.methods import methods
from fsviz.views.notes import said
from fsviz.views.settings import in_words
from fsviz.views.words import summary

MAIN: dict[str, Callable[[Analysis, View], Figure]] = {
    "stability": stability_figure, "map": map_figure, "spectrum": spectrum_figure,
}  # fmt: skip
FIGURES = MAIN | {name: section.figure for name, section in SECTIONS.items() if section.figure}


def report(name: str, analysis: Analysis, view: View, compared: Comparison | None = None) -> str:
    """It is made to be sent to others, so it names no sample and shows no single spectrum."""
    name, given = anonymous_title(name, analysis.results), SettingsFile.of(analysis.results, {})
    analysis = anonymous(analysis)
    view = view.model_copy(update={"sample": None})
    settings = SettingsFile.of(analysis.results, view.saved())
    repeatable = (settings.reading, settings.study) == (given.reading, given.study)
    parts = [
        {"name": part, "title": title, "hint": hint, "tables": ""}
        for part, caption in CAPTIONS.items()
        for title, hint in [caption(analysis, view)]
    ]
    figures = {part: draw(analysis, view) for part, draw in MAIN.items()}
    if picked_feature(analysis, view) is not None:
        figures["values"] = values_figure(analysis, view)
        parts.append({"name": "values", "title": "The samples' values", "hint": "", "tables": ""})
    for part, section in SECTIONS.items():
        if not section.applies(analysis):
            continue
        missing = section.missing(analysis, view)
        tables = "" if missing else section.tables(analysis, view, False)
        parts.append(
            {
                "name": part,
                "title": section.heading(analysis),
                "hint": missing or section.words(analysis, view),
                "tables": tables,
            }
        )
        if section.figure and not missing:
            figures[part] = (section.shared_figure or section.figure)(analysis, view)
    if covariates := analysis.results.settings.covariates:
        table = covariates_table(analysis.studied, analysis.results.design, covariates)
        tables = text_table(table, f"By {analysis.target.name}")
        parts.append({"name": "covariates", "title": "Covariates", "hint": "", "tables": tables})
    if compared:
        tables = compared.markup()
        parts.append({"name": "comparison", "title": "Comparison", "hint": "", "tables": tables})
    found = findings(analysis, view)
    paragraph, works = methods(analysis, view)
    source = analysis.results.data.source
    return render(
        "report.html",
        name=name,
        summary=summary(analysis.results),
        answers=findings_strip(found),
        findings=findings_list(found),
        linked_views=len(CAPTIONS),
        notes=map(on_a_page, said(source, "note")),
        checksums=source.checksums,
        parts=parts,
        figures=json.loads(to_json_plotly(figures)),
        config=theme.config(),
        methods=paragraph,
        works=works,
        in_words=in_words(analysis.results.settings, dict(source.choices)),
        settings=repeatable and json.dumps(settings.model_dump(mode="json"), ensure_ascii=False),
        style=Markup(_asset("style.css") + _asset("report.css")),
        script=Markup(get_plotlyjs() + ";\n" + _asset("figures.js")),
    )


def _asset(name: str) -> str:
    return (bundled("assets") / name).read_text("utf-8")
