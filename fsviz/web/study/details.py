"""The findings at the top of a study, and the tabs at its foot."""

from typing import Any

from dash import Input, Output, State, dcc, html, no_update

from fsviz.analysis.comparison import compared_bands
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import caution
from fsviz.figures import theme
from fsviz.study.screening import colourings
from fsviz.views.markup import findings_list, render
from fsviz.views.sections import SECTIONS
from fsviz.web.study.controls import model_controls
from fsviz.web.study.following import Follower
from fsviz.web.widgets import downloads, graph, markup, sample_controls, switch


def findings() -> html.Section:
    return html.Section([html.H2("Findings"), markup("findings")], className="card findings-card")


def layout(analysis: Analysis, view: View, siblings: dict[str, str]) -> html.Section:
    others: Any = [{"value": id, "label": label} for id, label in siblings.items()]
    compare = dcc.Dropdown(others, id="compare", placeholder="Another study…", searchable=False)
    comparing = html.Label(["Compare bands with", compare], className="compare", hidden=not others)
    titles = {name: each.title for name, each in SECTIONS.items() if each.applies(analysis)}
    tabs = switch("tab", titles, view.tab)
    columns = list(colourings(analysis.results.partition)) if analysis.results.has_samples else []
    kinds = switch("error", {"plain": "Error", "balanced": "Balanced error"}, view.error)
    spectra = analysis.results.spectra
    classes = bool(analysis.results.has_samples and spectra and spectra.classes)
    return html.Section(
        [
            html.H2("Details", className="unseen"),
            html.Div(
                [
                    tabs,
                    comparing,
                    model_controls(analysis, view),
                    sample_controls(columns, view.colour_by, view.sample_spectra),
                    html.Div(kinds, className="kinds", hidden=not classes),
                ],
                className="panel-head",
            ),
            html.Div(
                [
                    html.Div([graph("detail"), downloads("detail")], id="detail-figure"),
                    markup("detail"),
                ],
                className="detail-body",
            ),
            html.P(id="detail-hint", className="hint"),
            dcc.Store("zoom"),
            dcc.Store("sample", data=view.sample),
        ],
        className="card panel details",
    )


def register(follows: Follower) -> None:
    @follows(
        [Output({"markup": "findings"}, "data"), Output("caution", "data")],
        *("selectors", "error", "model_rule"),
        known=State("caution", "data"),
        settled=True,
        growing=True,
    )
    def sentences(analysis: Analysis, view: View, known: str) -> Any:
        news = no_update if caution(analysis) == known else caution(analysis)
        return findings_list(analysis, view, live=True), news

    @follows(
        [
            Output("detail", "figure"),
            Output("detail-figure", "hidden"),
            Output({"markup": "detail"}, "data"),
            Output("detail-hint", "children"),
        ],
        *(
            "tab",
            "selectors",
            "measures",
            "tolerance",
            "error",
            "model_rule",
            "model_selector",
            "model_k",
        ),
        *("sample", "colour_by", "sample_spectra"),
        compare=Input("compare", "value"),
        settled=True,
        growing=True,
    )
    def detail(analysis: Analysis, view: View, compare: str | None) -> Any:
        section = SECTIONS[view.tab]
        if missing := section.missing(analysis, view):
            again = section.needs == "predictions" and analysis.results.lacks_evidence
            return theme.notice(""), True, render("missing.html", text=missing, again=again), ""
        figure = section.figure(analysis, view) if section.figure else theme.notice("")
        tables = section.tables(analysis, view, True)
        if compare and view.tab == "bands":
            table, k = compared_bands(analysis, view, follows.site.library.analysis(compare))
            caption = (
                f"Bands here, and in the top {k} of “{follows.site.store.record(compare).name}”"
            )
            compared = render("bands.html", table=table[:100], spans=[None] * 100, caption=caption)
            tables = compared + tables
        return figure, not section.figure, tables, section.words(analysis, view)
