"""Builds the dashboard."""

import logging
import mimetypes
from typing import Any
from urllib.parse import parse_qsl

from dash import Dash, Input, Output, State, dcc, html, set_props
from flask import Response, request

from fsviz.bundled import bundled
from fsviz.data import InputError
from fsviz.storage.model_file import is_model_file
from fsviz.web import access, guide, predict, routes, start, widgets
from fsviz.web.config import Config
from fsviz.web.setup import page as setup
from fsviz.web.site import Site
from fsviz.web.study import page as study
from fsviz.web.widgets import message

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="data:,">{%css%}</head>
<body>{%app_entry%}<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""


def create_app(config: Config | None = None) -> Dash:
    # Windows' registry may call these text/plain, which browsers refuse under nosniff.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    site = Site(config or Config.checked({}))
    app = Dash(
        __name__,
        title="fsviz",
        update_title=None,
        index_string=INDEX,
        assets_folder=str(bundled("assets")),
        suppress_callback_exceptions=True,
        url_base_pathname=site.config.prefix,
        enable_mcp=False,
        on_error=_report,
    )
    app.layout = html.Div(
        [
            dcc.Location(id="url", refresh="callback-nav"),
            dcc.Store("launch"),
            html.Header(dcc.Link("fsviz", href=site.url(), className="brand")),
            html.Div(id="trouble"),
            html.Main(id="page"),
        ]
    )

    @app.callback(
        Output("page", "children"),
        Output("trouble", "children"),
        Input("url", "pathname"),
        State("url", "search"),
    )
    def show(path: str, search: str | None) -> tuple[Any, None]:
        try:
            return _page(site, path, dict(parse_qsl((search or "")[1:], True))), None
        except InputError as error:
            back = dcc.Link("Back to the start", href=site.url(), className="button")
            return html.Div([message(str(error), "error"), back], className="start"), None

    for page in (start, setup, study, guide):
        page.register(app, site)
    widgets.register(app)
    site.jobs.register(app)
    access.guard(app.server, site.config)
    routes.register(app.server, site)
    app.server.after_request(_without_polyfills)
    # Not at import, which every job's process repeats.
    app.server.before_request(site.jobs.warm_up)
    return app


def _page(site: Site, path: str, query: dict[str, str]) -> Any:
    match path.removeprefix(site.url().rstrip("/")).strip("/").split("/"):
        case [""]:
            return start.layout(site)
        case ["measures"]:
            return guide.layout()
        case ["predict"]:
            return predict.without_model()
        case ["predict", "study" | "model" as kind, id, *upload] if len(upload) < 2:
            return predict.layout(site, kind, id, next(iter(upload), None), query)
        case ["setup", upload] if is_model_file(site.store.files(upload)):
            return predict.layout(site, "model", upload, None, {})
        case ["setup", upload]:
            return setup.layout(site, upload, query)
        case ["study", id]:
            return study.layout(site, id, query)
    raise InputError("There is no such page.")


def _without_polyfills(response: Response) -> Response:
    """Of Babel's polyfill, Dash needs only module 305, the generators' runtime.

    The rest, for old browsers, slows every regular expression: plotly then draws half as fast.
    """
    if "/dash/deps/polyfill@7." in request.path:
        response.data = response.data.replace(b",{},[306]);", b",{},[305]);")
    return response


def _report(error: Exception) -> None:
    """No callback fails in silence."""
    words = str(error)
    if not isinstance(error, InputError):
        logging.getLogger("fsviz").error("A page could not be updated", exc_info=error)
        words = f"Something went wrong ({error!r}). Your saved studies are unharmed."
    set_props("trouble", {"children": message(words, "error")})
