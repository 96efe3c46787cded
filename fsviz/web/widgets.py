"""Small pieces that the pages share."""

from typing import Any

from dash import MATCH, ClientsideFunction, Dash, Input, Output, State, dcc, html

from fsviz.figures import theme
from fsviz.figures.theme import Figure


def graph(
    id: str, figure: Figure | None = None, style: Any = None, lasso: bool = False
) -> dcc.Graph:
    config: Any = theme.config(lasso)
    return dcc.Graph(
        id=id, figure=figure or theme.notice(""), style=style or {}, config=config, responsive=True
    )


def downloads(id: str) -> html.Span:
    """Buttons for the graph with this id, which figures.js answers."""

    def button(format: str) -> html.Button:
        data: Any = {"data-figure": id, "data-format": format}
        return html.Button(
            format.upper(), title=f"Download this figure as {format.upper()}", **data
        )

    return html.Span([button("svg"), button("png")], className="downloads")


def message(text: Any, kind: str = "note") -> html.Div:
    """`kind` is note, warning or error."""
    return html.Div(text, className=f"message {kind}", role="alert" if kind == "error" else "note")


def field(label: str, control: Any, hint: str = "", **more: Any) -> html.Label:
    parts = [html.Span(label, className="label"), control]
    return html.Label([*parts, html.Small(hint)] if hint else parts, className="field", **more)


def number(id: Any, value: float | None) -> dcc.Input:
    # Not debounced: Run, clicked straight after typing, must see the new value.
    return dcc.Input(id=id, value=value, type="number", step="any")


def fold(title: str, *children: Any, open: bool = False, **more: Any) -> html.Details:
    return html.Details([html.Summary(title), *children], open=open, **more)


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"about {max(1, round(seconds))} s"
    return f"about {seconds / 60:.0f} min" if seconds < 5400 else f"about {seconds / 3600:.1f} h"


def switch(id: str, options: dict[Any, str], value: Any) -> dcc.RadioItems:
    choices: Any = [{"label": label, "value": key} for key, label in options.items()]
    return dcc.RadioItems(choices, value, id=id, inline=True, className="switch")


def markup(name: str, text: str | None = None) -> html.Div:
    """A place for HTML that `export.markup` has escaped, written to {"markup": name}.data.

    Dash visits every component at every update, so a table made of components slows the slider.
    """
    return html.Div(
        [html.Div(id=f"{name}-markup", className=name), dcc.Store({"markup": name}, data=text)]
    )


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("markup", "write"),
        Output({"markup": MATCH}, "clear_data"),  # with no output, it would not run on a new page
        Input({"markup": MATCH}, "data"),
        State({"markup": MATCH}, "id"),
    )


def drop_zone(title: str, hint: str, next: str, search: str = "") -> list[Any]:
    """upload.js sends the files, and goes on to `next`, the upload's id and `search`."""
    data: Any = {"data-next": next, "data-search": search}
    zone = html.Button(
        [html.Strong(title), html.Span(hint)], id="drop-zone", className="drop-zone", **data
    )
    return [zone, html.Div(id="upload-status", role="status")]


def sample_controls(columns: list[str], colour_by: str | None, spectra: str) -> html.Div:
    menu = dcc.Dropdown(
        columns, colour_by, id="colour-by", placeholder="The target", searchable=False
    )
    drawn = switch("sample-spectra", {"raw": "Raw", "processed": "Preprocessed"}, spectra)
    return html.Div(
        [drawn, html.Label([html.Span("Colour by"), menu])], className="sample-controls"
    )
