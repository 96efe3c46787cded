"""The linked views."""

from typing import Any

from dash import Input, Output, Patch, State, dcc, html, no_update

from fsviz.analysis.strips import focus_label
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures import theme
from fsviz.figures.maps import map_figure
from fsviz.figures.sample_values import picked_feature, values_figure
from fsviz.figures.spectrum import spectrum_figure, top_k_marks, top_k_notes
from fsviz.figures.stability import k_lines, stability_figure
from fsviz.figures.theme import Figure
from fsviz.sections.captions import CAPTIONS
from fsviz.views.design import about_study
from fsviz.views.finding import on_a_page
from fsviz.views.notes import said
from fsviz.views.terms import linked
from fsviz.web.study import details
from fsviz.web.study.controls import chips, curve_controls, map_controls, spectrum_controls
from fsviz.web.study.following import Follower, Registrar
from fsviz.web.widgets import downloads, graph, markup

FIGURES = {"stability": stability_figure, "map": map_figure, "spectrum": spectrum_figure}


def _drawn(id: str, analysis: Analysis, view: View, guide: str, revision: str) -> tuple[Any, ...]:
    """A figure, the room it needs, what it shows, its title and its hint: they change together."""
    figure: Figure = FIGURES[id](analysis, view)
    # Dash copies a patched figure. Without a revision, plotly takes the copy for new data.
    figure["layout"]["datarevision"] = revision
    if id != "spectrum":  # the chips are the legend. figures.js puts this one back for print
        figure["layout"]["showlegend"] = False
    if id == "stability":
        figure["layout"]["margin"]["r"] = 8
    title, hint = CAPTIONS[id](analysis, view, True)
    rows = -(-len(view.measures) // 2) if id == "stability" and view.curves == "runs" else 1
    room = {"minHeight": figure["layout"].get("meta", 250) if id == "spectrum" else 250 * rows}
    return (
        figure,
        room,
        revision,
        linked(title, guide),
        linked(hint if figure["data"] else "", guide),
    )


def _panel(id: str, controls: list[Any], first: tuple[Any, ...], *beside: Any) -> html.Section:
    figure, room, revision, title, hint = first
    heading = html.H2(markup(f"{id}-title", title))
    return html.Section(
        [
            html.Div(
                [heading, html.Div(controls, className="panel-controls")], className="panel-head"
            ),
            html.Div([graph(id, figure, room), *beside], className="plots"),
            html.Div([markup(f"{id}-hint", hint, "hint"), downloads(id)], className="panel-foot"),
            dcc.Store(f"{id}-drawn", data=revision),
        ],
        className="card panel view",
    )


def layout(analysis: Analysis, view: View, siblings: dict[str, str], guide: str) -> list[Any]:
    def waiting(id: str) -> tuple[Any, ...]:
        return None, None, None, linked(CAPTIONS[id](analysis, analysis.view(), True)[0], guide), ""

    # The usual curves are quick, so they come with the page and wait for no other view.
    first = waiting("stability")
    if view.measures == analysis.view().measures:
        first = _drawn("stability", analysis, view, guide, _curves_revision(analysis, view))
    curves = _panel("stability", curve_controls(analysis, view), first)
    runs = _panel("map", map_controls(analysis, view), waiting("map"))
    values = html.Div([graph("values"), downloads("values")], id="values-figure", hidden=True)
    return [
        details.findings_card(),
        dcc.Store("caution", data=details.verdict_key(analysis)),
        html.Div([curves, runs], className="side-by-side"),
        _panel("spectrum", spectrum_controls(analysis, view), waiting("spectrum"), values),
        details.layout(analysis, view, siblings),
        _about(analysis),
    ]


def _about(analysis: Analysis) -> html.Ul:
    lines = [*about_study(analysis), *said(analysis.results.data.source, "note")]
    return html.Ul([html.Li(on_a_page(line)) for line in lines], className="about hint")


def _curves_revision(analysis: Analysis, view: View) -> str:
    parts = len(analysis.results.parts)
    return repr((view.selectors, view.measures, view.tolerance, view.overlays, view.curves, parts))


def _outputs(id: str) -> list[Output]:
    words = [Output({"markup": f"{id}-{part}"}, "data") for part in ("title", "hint")]
    return [Output(id, "figure"), Output(id, "style"), Output(f"{id}-drawn", "data"), *words]


def register(follows: Follower) -> None:
    guide = follows.site.url("measures")

    # These two remember what they last drew. When only k differs, a small patch is enough.
    def patchable(id: str, *fields: str, **more: Any) -> Registrar:
        return follows(_outputs(id), "k", *fields, drawn=State(f"{id}-drawn", "data"), **more)

    @patchable(
        "stability", "selectors", "measures", "tolerance", "overlays", "curves", growing=True
    )
    def curves(analysis: Analysis, view: View, drawn: str | None) -> Any:
        wanted = _curves_revision(analysis, view)  # first, since a shuffle may arrive meanwhile
        if drawn == wanted and view.selectors:
            patch = Patch()
            patch["layout"]["shapes"] = k_lines(analysis, view)
            return patch, *[no_update] * 4
        return _drawn("stability", analysis, view, guide, wanted)

    along = (
        "selectors",
        "focus",
        "spectrum",
        "profile",
        "zoom",
        "values_at",
        "pair",
        "bands_on",
        "strips",
        "lifted",
    )

    @patchable("spectrum", *along, warning=Input("caution", "data"))
    def spectrum(analysis: Analysis, view: View, drawn: str | None, warning: str) -> Any:
        wanted = repr([details.verdict_key(analysis), *(getattr(view, name) for name in along)])
        if analysis.selections.features.axis is None:
            wanted += f" {view.k}"  # the markers themselves show the top k
        elif drawn == wanted and view.selectors:
            patch = Patch()
            for place, mark in enumerate(top_k_marks(analysis, view)):
                patch["layout"]["shapes"][place] = mark
            patch["layout"]["annotations"] = top_k_notes(analysis, view)
            return patch, *[no_update] * 4
        return _drawn("spectrum", analysis, view, guide, wanted)

    mapped = ("selectors", "map_measure", "tolerance", "map_points", "map_dimensions", "focus")

    @follows(
        [*_outputs("map"), Output("map", "config")],
        *mapped,
        warning=Input("caution", "data"),
        settled=True,
    )
    def runs_map(analysis: Analysis, view: View, warning: str) -> Any:
        shown = repr([view.k, *(getattr(view, name) for name in mapped)])
        tools = theme.config(theme.TOOLS[view.map_dimensions])
        return *_drawn("map", analysis, view, guide, shown), tools

    @follows(
        [Output("values", "figure"), Output("values-figure", "hidden"), Output("whole", "hidden")],
        *("values_at", "zoom", "bands_on"),
        warning=Input("caution", "data"),
    )
    def values(analysis: Analysis, view: View, warning: str) -> Any:
        none = picked_feature(analysis, view) is None
        return no_update if none else values_figure(analysis, view), none, none and not view.zoom

    @follows([Output("selectors", "options")], "measures", "tolerance", settled=True)
    def legend(analysis: Analysis, view: View) -> Any:
        return [chips(analysis, view)]

    @follows([Output("picked", "hidden"), Output("picked-words", "children")], "focus", "selectors")
    def picked(analysis: Analysis, view: View) -> Any:
        if not view.focus:
            return True, ""
        return False, f"From the map: {focus_label(analysis.selections, view)}"
