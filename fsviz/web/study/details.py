"""The findings at the top of a study, and the tabs at its foot."""

from typing import Any

from dash import Input, Output, State, dcc, html, no_update

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import InputError
from fsviz.export.files import COMPARISON
from fsviz.figures import theme
from fsviz.prediction.screening import colourings
from fsviz.sections.details import SECTIONS, tab_groups
from fsviz.techniques import SPECTRA, technique_of
from fsviz.views.findings import findings
from fsviz.views.markup import findings_list, findings_strip, render
from fsviz.views.terms import linked
from fsviz.views.words import caution
from fsviz.web.elements import Select, Tabs
from fsviz.web.study.address import address_of
from fsviz.web.study.controls import model_controls, percent_box
from fsviz.web.study.following import Follower
from fsviz.web.widgets import downloads, graph, markup, sample_controls, switch

MODEL = (
    "model_rule", "model_selector", "model_k", "model_most", "positive", "specificity",
    "prevalence",
)  # fmt: skip


def verdict_key(analysis: Analysis) -> str:
    """When this changes, the views that show no shuffles are drawn again too."""
    return f"{caution(analysis)} {analysis.bands.level}"


def findings_card() -> html.Details:
    brief = html.Summary([markup("strip"), html.Span("Findings", className="more")])
    return html.Details([brief, markup("findings")], id="findings", className="card")


def layout(analysis: Analysis, view: View, siblings: dict[str, str]) -> html.Section:
    others = ({view.compare: "Another study"} if view.compare else {}) | siblings
    compare = Select("compare", "Compare with", others, view.compare, "No other study", True)
    comparing = html.Label(["Compare with", compare], className="compare", hidden=not others)
    options = [
        {"value": name, "label": SECTIONS[name].heading(analysis), "group": group}
        for group, names in tab_groups(analysis).items()
        for name in names
    ]
    tabs = Tabs("tab", "Details", options, view.tab)
    columns = list(colourings(analysis.results.partition)) if analysis.results.has_samples else []
    kinds = switch(
        "error", "Kind of error", {"plain": "Error", "balanced": "Balanced error"}, view.error
    )
    technique = technique_of(analysis.studied) if analysis.results.has_samples else SPECTRA
    scatter = {"corrected": f"Allow for {technique.nuisance_in_a_word}", "raw": "Raw"}
    values, test = (
        switch("bands-on", "The bands' values", scatter, view.bands_on),
        analysis.bands.test,
    )
    wanted = percent_box("agreement", "Agreement wanted", view.agreement)
    spectra = analysis.results.spectra
    classes = bool(analysis.results.has_samples and spectra and spectra.classes)
    return html.Section(
        [
            html.H2("Details", className="unseen"),
            tabs,
            html.Div(
                [
                    comparing,
                    html.Div(values, className="bands-on", hidden=not (test and test.raw)),
                    html.Div(wanted, className="wanted", hidden=not analysis.results.has_samples),
                    model_controls(analysis, view),
                    sample_controls(columns, view.colour_by, view.sample_spectra),
                    html.Div(kinds, className="kinds", hidden=not classes),
                ],
                className="tab-controls",
            ),
            markup("comparison"),
            html.Div(
                [
                    html.Div([graph("detail"), downloads("detail")], id="detail-figure"),
                    markup("detail"),
                ],
                className="detail-body",
            ),
            markup("detail-hint", look="hint"),
            dcc.Store("sample", data=view.sample),
            dcc.Store("returned"),  # to this tab, from one where a study may have been deleted
        ],
        className="card panel details",
    )


def register(follows: Follower) -> None:
    site = follows.site
    guide = site.url("measures")

    # A callback of its own, since the views that take the caution wait for whatever may change it.
    @follows.app.callback(
        Output("caution", "data"),
        Input("parts", "data"),
        State("study", "data"),
        State("caution", "data"),
        prevent_initial_call=True,
    )
    def warn(parts: int, study: str, known: str) -> Any:
        with site.library.using(study) as analysis:
            now = verdict_key(analysis)
        return no_update if now == known else now

    @follows(
        [Output({"markup": "strip"}, "data"), Output({"markup": "findings"}, "data")],
        *("selectors", "measures", "tolerance", "agreement", "bands_on", *MODEL),
        settled=True,
        growing=True,
    )
    def sentences(analysis: Analysis, view: View) -> Any:
        found = findings(analysis, view)
        return findings_strip(found), findings_list(found, guide, True)

    @follows(
        [
            Output("detail", "figure"),
            Output("detail", "style"),
            Output("detail-figure", "hidden"),
            Output({"markup": "detail"}, "data"),
            Output({"markup": "detail-hint"}, "data"),
        ],
        *("tab", "selectors", "measures", "tolerance", "error"),
        *("agreement", "bands_on", "pair", "sample", "colour_by", "sample_spectra", *MODEL),
        settled=True,
        growing=True,
    )
    def detail(analysis: Analysis, view: View) -> Any:
        section, empty = SECTIONS[view.tab], theme.notice("")
        if missing := section.missing(analysis, view):
            return empty, {}, True, render("missing.html", text=missing), ""
        drawn = section.drawn(analysis, view)
        figure = drawn or empty
        room, hint = {"minHeight": figure["layout"].get("meta", 440)}, section.words(analysis, view)
        tables = section.tables(analysis, view, True)
        return figure, room, not drawn, tables, linked(hint, guide)

    @follows(
        [Output({"markup": "comparison"}, "data"), Output("compare", "options")],
        *("compare", "selectors", "tab", "bands_on"),
        own=State("study", "data"),
        back=Input("returned", "data"),
        settled=True,
    )
    def comparison(analysis: Analysis, view: View, own: str, back: Any) -> Any:
        if not view.compare or view.tab != "bands":
            return "", no_update
        others = site.siblings(own)
        try:
            link = site.url(f"study/{own}/{COMPARISON}?{address_of(analysis, view)}&for=excel")
            shown = site.comparison(own, view).markup() + render("link.html", link=link)
        except InputError as error:
            shown = render("missing.html", text=error)
        return shown, [{"value": id, "label": label} for id, label in others.items()]
