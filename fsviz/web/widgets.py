"""Small pieces that the pages share."""

from typing import Any

from dash import dcc, html

from fsviz.data import InputError, SamplesAtFault, counted
from fsviz.figures import theme
from fsviz.figures.theme import Figure
from fsviz.views.finding import on_a_page
from fsviz.web.elements import Checklist, Html, Select, Several


def graph(id: str, figure: Figure | None = None, style: Any = None) -> dcc.Graph:
    config: Any = theme.config()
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


def message(text: str, kind: str = "note") -> html.Div:
    """`kind` is note, warning or error."""
    role = "alert" if kind == "error" else "note"
    return html.Div(on_a_page(text), className=f"message {kind}", role=role)


def fault(error: InputError, kind: str) -> html.Div:
    """On the set-up page. Where a few samples are the cause, view.js can leave them out."""
    shown = message(str(error), kind)
    if isinstance(error, SamplesAtFault) and error.numbers:
        data: Any = {"data-omit": ",".join(map(str, error.numbers))}
        button = html.Button(f"Leave out {counted(len(error.numbers), 'sample')}", **data)
        shown.children = [on_a_page(str(error)), " ", button]
    return shown


def field(label: str, control: Any, hint: str = "", **more: Any) -> Any:
    parts = [html.Span(label, className="label"), control]
    around = html.Div if isinstance(control, Several) else html.Label  # it holds labels itself
    return around([*parts, html.Small(hint)] if hint else parts, className="field", **more)


def number(id: Any, value: Any, debounce: float = False) -> dcc.Input:
    """For `typed_number`: a browser's own number box drops a decimal comma.

    By default not debounced, since Run, clicked straight after typing, must see the new value.
    """
    text = f"{value:.12g}" if isinstance(value, int | float) else value or ""
    return dcc.Input(id=id, value=text, debounce=debounce)


def fold(title: str, *children: Any, open: bool = False, **more: Any) -> html.Details:
    return html.Details([html.Summary(title), *children], open=open, **more)


def switch(id: str, label: str, options: dict[Any, str], value: Any) -> Checklist:
    return Checklist(id, label, options, value, "switch")


def markup(name: str, text: str | None = None, look: str = "") -> Html:
    """A place for escaped HTML, which callbacks write to {"markup": name}.data."""
    return Html({"markup": name}, text, look or name)


def drop_zone(title: str, hint: str, next: str, search: str = "") -> list[Any]:
    """upload.js sends the files, and goes on to `next`, the upload's id and `search`."""
    data: Any = {"data-next": next, "data-search": search}
    zone = html.Button(
        [html.Strong(title), html.Span(hint)], id="drop-zone", className="drop-zone", **data
    )
    return [zone, html.Div(id="upload-status", role="status")]


def data_zone(title: str) -> list[Any]:
    hint = (
        "Tables, workbooks or instrument files; one file, many, a folder or a zip. Add a table of "
        "classes if they are not in the data. Study files and model files open here too."
    )
    return drop_zone(title, hint, "setup/")


def sample_controls(
    columns: list[str], colour_by: str | None, spectra: str, page: str = ""
) -> html.Div:
    """`page` begins the ids. Dash calls back whatever watches an id, on any page."""
    options, values = {c: c for c in columns}, {"raw": "Raw", "processed": "Preprocessed"}
    menu = Select(f"{page}colour-by", "Colour by", options, colour_by, "The target", True)
    drawn = switch(f"{page}sample-spectra", "Values", values, spectra)
    return html.Div(
        [drawn, html.Label([html.Span("Colour by"), menu])], className="sample-controls"
    )
