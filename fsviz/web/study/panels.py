"""The linked views."""

from typing import Any

from dash import Input, Output, Patch, State, dcc, html, no_update

from fsviz.analysis.strips import focus_label
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import caution
from fsviz.data import listing
from fsviz.figures.maps import map_figure
from fsviz.figures.spectrum import spectrum_figure, top_k_caption, top_k_marks, zoomed
from fsviz.figures.stability import k_lines, stability_figure
from fsviz.figures.theme import Figure
from fsviz.preprocessing.recipe import wording
from fsviz.views.sections import main_views
from fsviz.web.study import details
from fsviz.web.study.controls import map_controls, overlay_controls
from fsviz.web.study.following import Follower, Registrar
from fsviz.web.widgets import downloads, graph, message, switch

Drawing = tuple[Figure, dict[str, int], str]  # a figure, the room it needs, and what it shows


def _panel(
    id: str, title: str, hint: Any, *controls: Any, first: Drawing | None = None
) -> html.Section:
    head = html.Div(
        [html.H2(title), html.Div(controls, className="panel-controls")], className="panel-head"
    )
    foot = html.Div(
        [html.P(hint, className="hint", id=f"{id}-hint"), downloads(id)], className="panel-foot"
    )
    figure, style, drawn = first or (None, None, None)
    plot = graph(id, figure, style, lasso=id == "map")
    return html.Section(
        [head, plot, foot, dcc.Store(f"{id}-drawn", data=drawn)], className="card panel"
    )


def layout(analysis: Analysis, view: View, siblings: dict[str, str], guide: str) -> list[Any]:
    source, words = analysis.results.data.source, main_views(analysis, view)
    title, hint = words["stability"]
    hints = [f"{hint} Click to set k. ", dcc.Link("How to read the measures", href=guide)]
    # The usual curves are quick, so they come with the page and wait for no other view.
    first = _curves(analysis, view) if view.measures == analysis.view().measures else None
    curves = _panel("stability", title, hints, overlay_controls(analysis, view), first=first)
    runs = _panel("map", *words["map"], *map_controls(analysis, view))
    spectral = analysis.selections.features.axis is not None
    picked = [html.Span(id="picked-words"), html.Button("Clear", id="unpick")]
    drawn_on = switch("drawn-on", {"raw": "Raw", "processed": "Processed"}, view.spectrum)
    title, hint = words["spectrum"]
    spectrum = _panel(
        "spectrum",
        title,
        hint + " Drag to zoom." * spectral,
        html.Div(picked, id="picked", className="picked", hidden=True),
        html.Div(drawn_on, hidden=not (spectral and analysis.results.settings.preprocessing)),
        html.Button("Whole spectrum", id="whole", hidden=not spectral),
    )
    return [
        *(message(text, "warning") for text in source.warnings),
        details.findings(),
        dcc.Store("caution", data=caution(analysis)),  # redraws the views that show no shuffles
        html.Div([curves, runs], className="side-by-side"),
        spectrum,
        details.layout(analysis, view, siblings),
        _about(analysis),
    ]


def _about(analysis: Analysis) -> html.Ul:
    selections, source = analysis.selections, analysis.results.data.source
    runs = len(next(iter(selections.runs.values())))
    scheme = [f"{runs} runs of each selector, by {selections.scheme}."] if selections.scheme else []
    if steps := wording(analysis.results.settings.preprocessing):
        scheme.append(f"Preprocessing: {listing(steps, 30)}.")
    return html.Ul(
        [html.Li(note) for note in (*scheme, *selections.notes, *source.notes)],
        className="about hint",
    )


def _redrawn(figure: Figure, revision: str) -> Drawing:
    # Dash copies a patched figure. Without a revision, plotly takes the copy for new data.
    figure["layout"]["datarevision"] = revision
    return figure, {"minHeight": figure["layout"].get("meta", 200)}, revision


def _curves_revision(analysis: Analysis, view: View) -> str:
    parts = len(analysis.results.parts)
    return repr((view.selectors, view.measures, view.tolerance, view.overlays, parts))


def _curves(analysis: Analysis, view: View) -> Drawing:
    revision = _curves_revision(analysis, view)  # first, since a shuffle may arrive meanwhile
    return _redrawn(stability_figure(analysis, view), revision)


def register(follows: Follower) -> None:
    # These two remember what they last drew. When only k differs, a small patch is enough.
    def patchable(id: str, *fields: str, **more: Any) -> Registrar:
        outputs = [Output(id, "figure"), Output(id, "style"), Output(f"{id}-drawn", "data")]
        return follows(outputs, "k", *fields, drawn=State(f"{id}-drawn", "data"), **more)

    @patchable("stability", "selectors", "measures", "tolerance", "overlays", growing=True)
    def curves(analysis: Analysis, view: View, drawn: str | None) -> Any:
        if drawn == _curves_revision(analysis, view) and view.selectors:
            patch = Patch()
            patch["layout"]["shapes"] = k_lines(view)
            return patch, no_update, no_update
        return _curves(analysis, view)

    @patchable(
        "spectrum",
        "selectors",
        "focus",
        "spectrum",
        zoom=Input("zoom", "data"),
        warning=Input("caution", "data"),
    )
    def spectrum(
        analysis: Analysis, view: View, drawn: str | None, zoom: dict[str, Any] | None, warning: str
    ) -> Any:
        wanted = repr((view.selectors, view.focus, view.spectrum, zoom, caution(analysis)))
        if analysis.selections.features.axis is None:
            wanted += f" {view.k}"  # the markers themselves show the top k
        elif drawn == wanted and view.selectors:
            patch = Patch()
            for place, mark in enumerate(top_k_marks(analysis, view)):
                patch["layout"]["shapes"][place] = mark
            patch["layout"]["annotations"] = top_k_caption(view)
            return patch, no_update, no_update
        figure = spectrum_figure(analysis, view)
        if zoom and view.selectors:
            figure["layout"]["xaxis"] |= zoomed(analysis.selections.features, zoom["span"])
            figure["layout"]["xaxis"]["uirevision"] = zoom["at"]
        return _redrawn(figure, wanted)

    @follows(
        [Output("map", "figure"), Output("map-hint", "children")],
        *("selectors", "map_measure", "tolerance", "map_points", "map_dimensions", "focus"),
        warning=Input("caution", "data"),
        settled=True,
    )
    def runs_map(analysis: Analysis, view: View, warning: str) -> Any:
        hint = main_views(analysis, view)["map"][1]
        if view.map_points == "runs":
            hint += " Click or lasso runs to see their features below."
        return map_figure(analysis, view), hint

    @follows([Output("picked", "hidden"), Output("picked-words", "children")], "focus", "selectors")
    def picked(analysis: Analysis, view: View) -> Any:
        if not view.focus:
            return True, ""
        return False, f"From the map: {focus_label(analysis.selections, view)}"
