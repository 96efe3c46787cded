"""The study page: it follows the job through the store, so it survives a reload."""

import threading
import time
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from dash import Dash, Input, Output, State, dcc, html, no_update, set_props

from fsviz.data import InputError
from fsviz.export.files import LABELS, OF_SAMPLES, will_have
from fsviz.export.tables import label
from fsviz.figures.maps import map_figure
from fsviz.storage.entries import Status
from fsviz.storage.store import Damaged
from fsviz.web.queue import GLANCE
from fsviz.web.site import Site
from fsviz.web.study import controls, details, menu, panels, progress
from fsviz.web.study.address import address_of, view_in
from fsviz.web.study.following import Follower

WAIT = 1  # seconds for which the server holds a question about progress
PAUSE = 50  # milliseconds before the page asks again


def layout(site: Site, study: str, query: dict[str, str]) -> html.Div:
    record = site.store.record(study)
    if record.view and not query and site.jobs.status(study).parts:
        with suppress(InputError):  # a later release's view is no reason to refuse the study
            analysis = site.library.analysis(study)
            query = dict(parse_qsl(address_of(analysis, analysis.view(**record.view)), True))
    status, body = _opened(site, study, site.jobs.status(study), query)
    now = progress.shown(status, site.jobs.ready_at is not None)
    return html.Div(
        [
            menu.heading(site, record, _exports(site, study, status), urlencode(query)),
            html.Div(
                [
                    html.Span(now["words"], id="progress-words", role="status"),
                    html.Progress(id="progress-bar", value=now["bar"], max="1", title="Progress"),
                    html.Button("Cancel", id="cancel", hidden=not site.is_own(record)),
                    html.Button("Run again", id="again", hidden=not site.may_continue(study)),
                ],
                id="progress",
                className=now["look"],
            ),
            html.Div(id="upload-status", role="status"),
            html.Div(body, id="body"),
            dcc.Store("study", data=study),
            dcc.Store("query", data=query),
            dcc.Store("parts", data=len(status.parts)),
            dcc.Interval(id="poll", interval=PAUSE, disabled=now["idle"]),
        ]
    )


def _exports(site: Site, study: str, status: Status) -> dict[str, str]:
    """Those that the study has, or will have, with their labels."""
    labels = LABELS | {
        "reduced.csv": f"{LABELS['reduced.csv']} (an error measured on it is too low)"
    }
    if not status.parts:
        studied = site.store.record(study).settings.classifier
        return {name: text for name, text in labels.items() if studied or name not in OF_SAMPLES}
    results = site.library.analysis(study).results
    labels["bands.csv"] = label("bands", results.selections.features)
    return {name: text for name, text in labels.items() if will_have(results, name)}


def _awaited(site: Site, study: str) -> Status:
    """Waiting here opens the views at once, without a busy page that slows the ranking."""
    until, status = time.monotonic() + WAIT, site.jobs.status(study)
    told = progress.is_ranked(status)
    while status.active and not status.parts and time.monotonic() < until:
        if progress.is_ranked(status) and not told:  # or the page's count would stand still
            break
        nearly = told or progress.seconds_left(status) < 3 * GLANCE
        time.sleep(WAIT if status.place else GLANCE / 3 if nearly else GLANCE)
        status = site.jobs.status(study)
    return status


def _opened(site: Site, study: str, status: Status, query: dict[str, str]) -> tuple[Status, Any]:
    """The views, if there are results. The status changes if those turn out to be damaged."""
    if not status.parts:
        return status, None
    try:
        analysis = site.library.analysis(study)
    except Damaged as damage:
        site.library.forget(study)
        return site.jobs.start_over(study, damage), None
    view = view_in(analysis, query)
    views = panels.layout(analysis, view, site.siblings(study), site.url("measures"))
    if view.map_measure == analysis.view().map_measure:
        # Once this answer has left, the server is idle while the browser draws the curves.
        threading.Timer(0.05, map_figure, (analysis, view)).start()
    return status, [controls.toolbar(analysis, view, site.url("measures")), *views]


def register(app: Dash, site: Site) -> None:
    controls.register(app)
    menu.register(app, site)
    panels.register(Follower(app, site))
    details.register(Follower(app, site))

    @app.callback(
        output={
            "words": Output("progress-words", "children"),
            "bar": Output("progress-bar", "value"),
            "look": Output("progress", "className"),
            "idle": Output("poll", "disabled"),
            "parts": Output("parts", "data"),
            "pace": Output("poll", "interval"),
            "body": Output("body", "children"),
        },
        inputs=[
            Input("poll", "n_intervals"),
            State("study", "data"),
            State("parts", "data"),
            State("query", "data"),
        ],
        # Dash drops an answer once it has asked again, so on a slow link none would arrive.
        running=[(Output("poll", "max_intervals"), 0, -1)],
        # It asks as the page opens, so that an answer still due to another study's is dropped.
        prevent_initial_call=False,
    )
    def follow(tick: int, study: str, parts: int, query: dict[str, str]) -> dict[str, Any]:
        status = _awaited(site, study)
        status, body = (status, None) if parts else _opened(site, study, status, query)
        news = no_update if len(status.parts) == parts else len(status.parts)
        now = progress.shown(status, site.jobs.ready_at is not None)
        pace = 1000 if status.parts else PAUSE
        return now | {"parts": news, "pace": pace, "body": body or no_update}

    @app.callback(Input("cancel", "n_clicks"), State("study", "data"), prevent_initial_call=True)
    def cancel(clicks: int, study: str) -> None:
        site.jobs.cancel(site.to_change(study).id)

    @app.callback(
        Output("poll", "disabled", allow_duplicate=True),
        Input("again", "n_clicks"),
        State("study", "data"),
        prevent_initial_call=True,
    )
    def run_again(clicks: int, study: str) -> bool:
        had = site.jobs.status(study).parts
        site.run_again(study)
        if had and not site.jobs.status(study).parts:  # so the page is drawn again
            set_props("typed", {"data": None})
        return False
