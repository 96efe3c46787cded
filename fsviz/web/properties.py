"""The overview of several properties. It follows their studies as they come in."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html, no_update

from fsviz.analysis.properties import Properties
from fsviz.data import InputError
from fsviz.export.properties import FILES
from fsviz.figures import theme
from fsviz.figures.properties import properties_figure, shared_filters_figure
from fsviz.storage.entries import Record
from fsviz.validation.sharing import MOST_SHARED
from fsviz.views import filters as filter_views
from fsviz.views.finding import on_a_page
from fsviz.views.markup import render
from fsviz.views.predictor import to_measure
from fsviz.views.properties import overview_hint, overview_table, properties_caution
from fsviz.web import filters
from fsviz.web.elements import Select
from fsviz.web.site import Site
from fsviz.web.study import menu, progress
from fsviz.web.widgets import downloads, graph, markup

PAUSE = 700  # milliseconds between questions about progress


def most_in(query: dict[str, str]) -> int | None:
    typed = query.get("most", "")
    return min(int(typed), MOST_SHARED) or None if typed.isdecimal() else None


def layout(site: Site, study: str, query: dict[str, str]) -> html.Div:
    record, most = site.store.record(study), most_in(query)
    if not record.together:
        raise InputError("There is no such page.")
    features = site.store.part(study, "data").features
    counts = {count: str(count) for count in range(1, MOST_SHARED + 1)}
    limit = Select("shared-most", "Measure at most", counts, most, "Any number", True)
    controls = [
        html.Label(["Measure at most", limit]),
        filters.layout(features, record.settings),
        html.Button("Predict new samples", **{"data-press": "to-predict"}),  # type: ignore[arg-type]
    ]
    head = [html.H2("Properties"), html.Div(controls, className="model-controls")]
    return html.Div(
        [
            menu.heading(site, record, FILES, f"most={most}" if most else "", together=True),
            html.Div(id="properties-progress", role="status"),
            html.Section(
                [html.Div(head, className="panel-head"), markup("overview")], className="card panel"
            ),
            html.Section(
                [_figure("Filters", "shared-filters"), markup("shared-filters")],
                id="shared-filters-panel",
                className="card panel",
                hidden=True,
            ),
            html.Section(
                _figure(f"Confirmed {features.region}s of each property", "properties"),
                className="card panel",
            ),
            dcc.Store("properties-drawn"),
            dcc.Interval(id="properties-poll", interval=PAUSE),
        ],
        className="properties",
    )


def _figure(title: str, id: str) -> html.Div:
    return html.Div([html.Div([html.H2(title), downloads(id)], className="panel-head"), graph(id)])


def _progress(site: Site, members: list[Record]) -> tuple[list[Any], bool]:
    """A line for each that is not finished, and whether any is still at work."""
    statuses, lines = [site.jobs.status(member.id) for member in members], []
    for record, status in zip(members, statuses, strict=True):
        if status.state != "finished":
            words = progress.wording(status, site.jobs.ready_at is not None)
            link = dcc.Link(record.target, href=site.url(f"study/{record.id}"))
            look = "active" if status.active else status.state
            lines.append(html.Div([link, html.Span(words)], className=f"progress {look}"))
    return lines, any(status.active for status in statuses)


def _overview(site: Site, members: list[Record], properties: Properties, most: int | None) -> Any:
    table = overview_table(properties, most)
    links = {member.target: site.url(f"study/{member.id}") for member in members}
    needs = ""
    if most and properties.has_models:
        needs = to_measure(next(iter(properties.models(most).values())).model)
    elif most:
        needs = "The shared set is chosen once every property has its model."
    return render(
        "overview.html",
        table=table,
        links=links,
        lines=[properties_caution(properties), needs],
        hint=f"{overview_hint(most)} Click a property for its whole study.",
    )


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("properties-progress", "children"),
        Output("properties-poll", "disabled"),
        Output("properties-drawn", "data"),
        Input("properties-poll", "n_intervals"),
        State("heading", "data"),
        State("properties-drawn", "data"),
        running=[(Output("properties-poll", "max_intervals"), 0, -1)],
    )
    def follow(tick: int, page: Any, drawn: Any) -> Any:
        members = list(map(site.store.record, site.store.record(page["study"]).together))
        lines, active = _progress(site, members)
        shown = {"bands", "choice", "verdict"}
        now = [len(shown.intersection(site.store.status(member.id).parts)) for member in members]
        return lines, not active, no_update if now == drawn else now

    app.clientside_callback(
        "most => dash_clientside.view.writeAddress(['most'], [], [most])",
        Input("shared-most", "value"),
        prevent_initial_call=True,
    )

    @app.callback(
        Output({"markup": "overview"}, "data"),
        Output("properties", "figure"),
        Output("properties", "style"),
        Output("shared-filters-panel", "hidden"),
        Output("shared-filters", "figure"),
        Output({"markup": "shared-filters"}, "data"),
        Input("properties-drawn", "data"),
        Input("shared-most", "value"),
        State("heading", "data"),
        running=[(Output({"markup": "overview"}, "className"), "overview stale", "overview")],
    )
    def show(drawn: Any, most: int | None, page: Any) -> Any:
        members = list(map(site.store.record, site.store.record(page["study"]).together))
        if not (properties := site.library.properties(page["study"])):
            return "", theme.notice(""), {}, True, no_update, ""
        figure = properties_figure(properties)
        bands = figure, {"height": figure["layout"].get("meta", 120)}
        if len(properties.analyses) < len(members):
            most = None
        try:
            overview = _overview(site, members, properties, most)
        except InputError as error:
            return render("missing.html", text=on_a_page(str(error))), *bands, True, no_update, ""
        if not (chosen := properties.filters(most)):
            return overview, *bands, True, no_update, ""
        words = filter_views.filters_table(chosen) + render("hint.html", text=filter_views.HINT)
        return overview, *bands, False, shared_filters_figure(properties, most), words
