"""The report: one HTML file that needs no network."""

import json
from collections.abc import Callable

from markupsafe import Markup
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.bundled import bundled
from fsviz.figures import theme
from fsviz.figures.maps import map_figure
from fsviz.figures.spectrum import spectrum_figure
from fsviz.figures.stability import stability_figure
from fsviz.figures.theme import Figure
from fsviz.storage.settings_file import SettingsFile
from fsviz.views.markup import findings_list, render
from fsviz.views.methods import methods
from fsviz.views.sections import SECTIONS, main_views

MAIN: dict[str, Callable[[Analysis, View], Figure]] = {
    "stability": stability_figure, "map": map_figure, "spectrum": spectrum_figure,
}  # fmt: skip
FIGURES = MAIN | {name: section.figure for name, section in SECTIONS.items() if section.figure}


def report(name: str, analysis: Analysis, view: View) -> str:
    parts = [
        {"name": part, "title": title, "hint": hint, "tables": ""}
        for part, (title, hint) in main_views(analysis, view).items()
    ]
    figures = {part: draw(analysis, view) for part, draw in MAIN.items()}
    for part, section in SECTIONS.items():
        if not section.applies(analysis):
            continue
        missing = section.missing(analysis, view)
        tables = "" if missing else section.tables(analysis, view, False)
        parts.append(
            {
                "name": part,
                "title": section.title,
                "hint": missing or section.words(analysis, view),
                "tables": tables,
            }
        )
        if section.figure and not missing:
            figures[part] = section.figure(analysis, view)
    paragraph, works = methods(analysis, view)
    source = analysis.results.data.source
    return render(
        "report.html",
        name=name,
        summary=analysis.results.data.describe(),
        findings=findings_list(analysis, view, live=False),
        warnings=(*source.warnings, *source.doubts),
        notes=source.notes,
        checksums=source.checksums,
        parts=parts,
        figures=json.loads(to_json_plotly(figures)),
        config=theme.config(),
        methods=paragraph,
        works=works,
        settings=json.dumps(
            SettingsFile.of(analysis.results, view.saved()).model_dump(mode="json"),
            ensure_ascii=False,
        ),
        style=Markup(_asset("style.css") + _asset("report.css")),
        script=Markup(get_plotlyjs() + ";\n" + _asset("figures.js")),
    )


def _asset(name: str) -> str:
    return (bundled("assets") / name).read_text("utf-8")
