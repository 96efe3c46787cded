"""The study's heading: export, rename and delete."""

from typing import Any

from dash import Dash, Input, Output, State, dcc, html, set_props

from fsviz.data import InputError
from fsviz.export.files import FORMULA_FILE, MODEL_FILE
from fsviz.storage.entries import Record
from fsviz.views.finding import on_a_page
from fsviz.web.site import Site, path_of
from fsviz.web.widgets import field, switch

WIDTHS = {"180": "Two columns, 180 mm", "90": "One, 90 mm"}
IDS: dict[str, Any] = {MODEL_FILE: {"id": "save-model"}, FORMULA_FILE: {"id": "save-formula"}}


def export_link(site: Site, label: str, path: str, query: str, **more: Any) -> html.A:
    """view.js keeps the query that of the view on screen."""
    also = more["data-also"] = "&for=excel" if path.endswith(".csv") else ""
    href = site.url(f"{path}?{query}{also}".rstrip("?"))
    return html.A(label, href=href, className="export", **more)


def heading(
    site: Site, record: Record, exports: dict[str, str], query: str, together: bool = False
) -> html.Div:
    """With `together`, that of the overview of several properties."""
    here = f"{'properties' if together else 'study'}/{record.id}"
    labels = dict(exports)
    if MODEL_FILE in labels and record.settings.classifier in ("knn", "auto"):
        labels[MODEL_FILE] += " (may hold your samples' values)"
    links = {
        name: export_link(site, label, f"{here}/{name}", query, **IDS.get(name, {}))
        for name, label in labels.items()
    }
    if MODEL_FILE in links:
        predict = "Predict new samples…", f"predict/{here}", query
        links["predict"] = export_link(site, *predict, id="to-predict")
    export = [
        *(link for name, link in links.items() if not name.endswith(".csv")),
        html.Strong("One table, as CSV"),
        *(link for name, link in links.items() if name.endswith(".csv")),
        html.Strong("Width of the SVG and PNG beside each figure"),
        switch("figure-width", "Width of figures", WIDTHS, "180"),
    ]
    adding: Any = {"data-beside": record.upload, "data-tell": "later-test"}
    manage = [
        field("Name", dcc.Input(id="new-name", value=record.name, maxLength=200)),
        html.Button("Rename", id="rename"),
        dcc.ConfirmDialogProvider(
            html.Button("Delete this study…"), id="delete", message=_deleting(record)
        ),
    ]
    title: list[Any] = [html.H1(record.name if together else record.title, id="study-name")]
    if record.together and not together:
        title.append(dcc.Link("← All properties", href=site.url(path_of(record))))
    set_up = site.url(f"setup/{record.upload}?from={record.members[0]}")
    tests = MODEL_FILE in links and not together
    return html.Div(
        [
            html.Div([*title, None if together else html.P(record.summary)], className="title"),
            dcc.Link("Change set-up", href=set_up, className="button", id="change-setup"),
            html.Button("Add a test set…", id="add-test", hidden=not tests, **adding),
            dcc.Store("later-test"),
            dcc.Store("heading", data={"study": record.id, "together": together}),
            _menu("Rename or delete", manage) if site.is_own(record) else None,
            _menu("Export", export),
        ],
        className="study-head",
    )


def _deleting(record: Record) -> str:
    every = f", with all {len(record.together)} properties," if record.together else ""
    return f"Delete “{record.name}”{every} for good? This cannot be undone."


def _menu(title: str, items: list[Any]) -> html.Details:
    return html.Details(
        [html.Summary(title, className="button"), html.Div(items, className="card")],
        className="menu",
    )


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("study-name", "children"),
        Output("delete", "message"),
        Input("rename", "n_clicks"),
        Input("new-name", "n_submit"),
        State("new-name", "value"),
        State("heading", "data"),
        prevent_initial_call=True,
    )
    def rename(clicks: int, enters: int, name: str | None, page: Any) -> tuple[str, str]:
        now = site.rename(page["study"], name or "")
        return now.name if page["together"] else now.title, _deleting(now)

    @app.callback(
        Input("delete", "submit_n_clicks"), State("heading", "data"), prevent_initial_call=True
    )
    def delete(confirmed: int | None, page: Any) -> None:
        if confirmed:
            site.delete(page["study"])
            site.go_to("")

    @app.callback(Input("later-test", "data"), State("heading", "data"), prevent_initial_call=True)
    def add_test_set(added: dict[str, Any] | None, page: Any) -> None:
        try:
            if added:
                set_props("later-test", {"data": None})
                site.add_test_set(page["study"], added["upload"], added["names"])
        except InputError as error:
            set_props(
                "upload-status", {"children": on_a_page(str(error)), "className": "message error"}
            )
