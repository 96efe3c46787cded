"""The page that moves a model to another instrument."""

import io
from typing import Any

from dash import Dash, Input, State, dcc, html

from fsviz.data import InputError, listing
from fsviz.storage.model_file import write_model
from fsviz.views.markup import text_table
from fsviz.views.notes import said
from fsviz.views.transfer import errors_table, recorded
from fsviz.views.words import quoted
from fsviz.web.access import current_user
from fsviz.web.predict.source import ModelSource
from fsviz.web.site import Site
from fsviz.web.widgets import drop_zone, markup, message


def layout(source: ModelSource, uploads: list[str]) -> html.Div:
    """`uploads` are the standards on the other instrument, and then on the model's own."""
    target, here = listing(quoted(source.targets)), f"move/{source.kind}/{source.id}/"
    parts: list[Any] = [
        html.H1("Move the model to another instrument"),
        html.P(
            "It takes a few standards: about ten samples like the usual ones, measured on the "
            f"other instrument. They need their {target}, or their spectra from the model's own "
            "instrument too, which usually does better.",
            className="lead",
        ),
    ]
    try:
        rows = source.rows(uploads[0], source.predictors[0]) if uploads else None
    except InputError as error:
        parts.append(message(str(error), "error"))
        rows = None
    if rows is None:
        title = "Drop the standards here, as the other instrument measured them"
        parts += drop_zone(title, "Any files that fsviz reads.", here, source.search())
    else:
        parts += [message(text, "warning") for text in said(rows.source, "warning")]
        if rows.truth is not None or uploads[1:]:
            parts.append(_result(source, uploads))
        title = "Drop the same standards here, as the model's own instrument measured them"
        hint = "They are paired by name, so the file may hold other samples too."
        parts += drop_zone(title, hint, f"{here}{uploads[0]}/", source.search())
    back = f"predict/{source.kind}/{source.id}/{source.query.get('samples', '')}{source.search()}"
    links = [
        dcc.Link("Start again", href=source.site.url(here + source.search())) if uploads else None,
        dcc.Link("Back to Predict", href=source.site.url(back)),
    ]
    state = dcc.Store("moving", data=[source.kind, source.id, uploads, source.query])
    return html.Div([*parts, html.P(links, className="examples"), state], className="start predict")


def _result(source: ModelSource, uploads: list[str]) -> html.Div:
    try:
        made = source.moved(uploads)
    except InputError as error:
        return message(str(error), "error")
    path, parts = "/".join(["move", source.kind, source.id, *uploads]), list[Any]()
    for place, transfer in enumerate(made):
        about, caption = recorded(transfer).about, "On the standards, each being left out in turn"
        caption = f"{transfer.predictor.target}. {caption}" if made[1:] else caption
        parts.append(markup(f"moved-{place}", text_table(errors_table(transfer), caption), "moved"))
        parts.append(html.P(f"{about['description']} {about['error']} {about['to_measure']}"))
    save = source.site.url(f"{path}/model.json{source.search()}")
    buttons = [
        html.A("Save the moved model", href=save, className="button"),
        html.Button("Predict with it", id="use-moved"),
    ]
    return html.Div([*parts, html.P(buttons, className="examples")], className="card")


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Input("use-moved", "n_clicks"), State("moving", "data"), prevent_initial_call=True
    )
    def use_moved(clicks: int | None, page: list[Any]) -> None:
        kind, id, uploads, query = page
        if not clicks:
            return
        stream = io.BytesIO()
        write_model(list(map(recorded, ModelSource(site, kind, id, query).moved(uploads))), stream)
        stream.seek(0)
        upload = site.store.new_upload(current_user())
        site.store.add_file(upload, "model.json", stream, owner=current_user())
        site.go_to(f"predict/model/{upload}/{query.get('samples', '')}")
