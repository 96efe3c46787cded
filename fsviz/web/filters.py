"""The box for the filters' width, beside “Measure at most”. Its button starts a study for them."""

from typing import Any

from dash import Dash, Input, Output, State, html

from fsviz.data import Features, InputError
from fsviz.planning.settings import Settings
from fsviz.views.finding import on_a_page
from fsviz.web.site import Site
from fsviz.web.typed import typed_number
from fsviz.web.widgets import number

USUAL_COUNT = 6


def layout(features: Features, settings: Settings) -> html.Div:
    box = number("filter-width", settings.filter_width)
    return html.Div(
        [
            html.Label(["Filters' width", box, features.symbol], className="tolerance"),
            html.Button("Choose filters", id="choose-filters", title="Runs a study for this width"),
            html.Small(id="filter-fault", className="fault", role="alert"),
        ],
        className="filter-control",
        hidden=features.axis is None,
    )


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("filter-fault", "children"),
        Input("choose-filters", "n_clicks"),
        Input("filter-width", "n_submit"),
        State("filter-width", "value"),
        State("heading", "data"),
        State("model-most", "value", allow_optional=True),
        State("shared-most", "value", allow_optional=True),
        prevent_initial_call=True,
    )
    def choose(clicks: int, enters: int, typed: Any, page: Any, own: Any, shared: Any) -> str:
        try:
            if clicks or enters:
                width, most = typed_number(typed, "Filters' width"), own or shared or USUAL_COUNT
                site.with_filters(page["study"], width, int(most), page["together"])
        except InputError as error:
            return on_a_page(str(error))
        return ""
