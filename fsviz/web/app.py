"""Builds the dashboard."""

import logging
import mimetypes
from typing import Any
from urllib.parse import parse_qsl

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html, set_props
from flask import Response, request

from fsviz.bundled import bundled
from fsviz.data import InputError
from fsviz.storage.model_file import is_model_file
from fsviz.web import access, filters, guide, properties, routes, start
from fsviz.web.config import Config
from fsviz.web.predict import move
from fsviz.web.predict import page as predict
from fsviz.web.predict.source import ModelSource
from fsviz.web.setup import page as setup
from fsviz.web.site import Site
from fsviz.web.study import page as study
from fsviz.web.widgets import data_zone, message

INDEX = """<!DOCTYPE html>
<html lang="en">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="data:,">{%css%}</head>
<body>{%app_entry%}<div id="lost" role="alert"></div>
<footer>{%config%}{%scripts%}{%renderer%}</footer></body>
</html>"""


def create_app(config: Config | None = None) -> Dash:
    return dashboard(Site(config or Config.checked({})))


def dashboard(site: Site) -> Dash:
    # Windows' registry may call these text/plain, which browsers refuse under nosniff.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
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
    app.renderer = "new DashRenderer(fsvizConnection.hooks);"
    app.layout = html.Div(
        [
            dcc.Location(id="url", refresh="callback-nav"),
            dcc.Store("launch"),
            dcc.Store("typed"),
            html.Header(dcc.Link("fsviz", href=site.url(), className="brand")),
            html.Div(id="trouble"),
            html.Main(id="page"),
        ]
    )

    typed_before = ClientsideFunction("view", "typedBefore")
    app.clientside_callback(typed_before, Output("typed", "data"), Input("url", "pathname"))

    @app.callback(
        Output("page", "children"),
        Output("trouble", "children"),
        Input("url", "pathname"),
        Input("typed", "data"),
        State("url", "search"),
    )
    def show(path: str, typed: Any, search: str | None) -> tuple[Any, None]:
        try:
            return _page(site, path, dict(parse_qsl((search or "")[1:], True)), typed), None
        except InputError as error:
            back = dcc.Link("Back to the start", href=site.url(), className="button")
            parts = [message(str(error), "error"), *data_zone("Drop another file here"), back]
            return html.Div(parts, className="start failed"), None

    for page in (start, setup, study, properties, filters, guide, predict, move):
        page.register(app, site)
    site.jobs.register(app)
    access.guard(app.server, site.config, site.token)
    routes.register(app.server, site)
    app.server.after_request(_without_polyfills)
    # Not at import, which every job's process repeats.
    app.server.before_request(site.jobs.warm_up)
    return app


def _page(site: Site, path: str, query: dict[str, str], typed: Any) -> Any:
    match path.removeprefix(site.url().rstrip("/")).strip("/").split("/"):
        case [""]:
            return start.layout(site)
        case ["measures"]:
            return guide.layout()
        case ["predict"]:
            return predict.without_model()
        case ["predict", "study" | "properties" | "model" as kind, id, *upload] if len(upload) < 2:
            return predict.layout(ModelSource(site, kind, id, query), next(iter(upload), None))
        case ["move", "study" | "properties" | "model" as kind, id, *uploads] if len(uploads) < 3:
            return move.layout(ModelSource(site, kind, id, query), uploads)
        case ["setup", upload] if is_model_file(site.files(upload)):
            return predict.layout(ModelSource(site, "model", upload, {}), None)
        case ["setup", upload]:
            return setup.layout(site, upload, query, typed)
        case ["properties", id]:
            return properties.layout(site, id, query)
        case ["study", id]:
            return study.layout(site, id, query)
    raise InputError("There is no such page.")


def _without_polyfills(response: Response) -> Response:
    """Of Babel's polyfill, Dash needs only module 305, the generators' runtime.

    The rest, for old browsers, slows every regular expression: plotly then draws half as fast.
    Dash has no hook for this, so pyproject.toml bounds its version and a browser test watches it.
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
