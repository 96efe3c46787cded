"""The table as fsviz reads it. view.js reports what is pointed at."""

from typing import Any

from dash import Dash, Input, Output, State, ctx, dcc, html

from fsviz.data import Dataset, InputError
from fsviz.planning.roles import roles_of
from fsviz.planning.settings import Settings
from fsviz.views.as_read import as_read_table
from fsviz.web.setup import draft
from fsviz.web.site import Site
from fsviz.web.widgets import markup


def layout(controls: list[Any]) -> list[Any]:
    pointing: Any = {"data-point": "turn"}
    head = [html.H2("The table as fsviz reads it"), html.Button("Turn it", id="turn", **pointing)]
    return [
        html.Div(head, className="table-head"),
        markup("as-read"),
        html.Div(id="columns"),
        html.Div(controls, id="choosing"),
        dcc.Store("pointed"),
    ]


def register(app: Dash, site: Site) -> None:
    @app.callback(
        output=[Output({"markup": "as-read"}, "data"), Output("turn", "hidden")],
        inputs={
            "choices": Input("choices", "data"),
            "form": draft.controls(Input),
            "upload": State("upload", "data"),
        },
    )
    def show(choices: dict[str, Any], upload: str, **_: Any) -> tuple[str, bool]:
        reading = site.reading(upload, choices)
        can_turn = any(guess.choice == "samples_in" for guess in reading.guesses)
        if reading.shown is None:
            return "", not can_turn
        try:
            settings = draft.settings_from(ctx.args_grouping["form"])
        except InputError:  # it is said beside its cause
            settings = Settings.checked({})
        data = reading.data if isinstance(reading.data, Dataset) else None
        roles, samples = (roles_of(data, settings), data.samples) if data else ({}, ())
        return as_read_table(reading.shown, roles, samples, bool(reading.guesses)), not can_turn
