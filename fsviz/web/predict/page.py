"""The Predict page: a study's model or a model file, and the samples that are dropped on it."""

import json
from dataclasses import replace
from typing import Any

import pandas as pd
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update, set_props

from fsviz.data import InputError
from fsviz.figures.predictions import predictions_figure
from fsviz.notes import with_code
from fsviz.prediction.predictor import Predictions
from fsviz.reading.choices import Guess
from fsviz.reading.conform import Unusable
from fsviz.reading.interpret import Reading
from fsviz.views.finding import on_a_page
from fsviz.views.markup import render, text_table
from fsviz.views.notes import said, worded
from fsviz.views.predictor import merit_lines, readable_predictions, tally, unexplained_r2
from fsviz.web.predict.source import READING, ModelSource
from fsviz.web.setup import guesses
from fsviz.web.setup.answers import changed
from fsviz.web.site import Site
from fsviz.web.widgets import downloads, drop_zone, fold, graph, markup, message

MOST_SHOWN = 200
CHOICE = "new-choice"  # the set-up's callbacks answer to its own name for these controls


def without_model() -> html.Div:
    hint = "It is the model.json of a study's Export menu. The new samples come next."
    zone = drop_zone("Drop a model file here, or click to choose it", hint, "predict/model/")
    return html.Div([html.H1("Predict new samples"), *zone], className="start")


def layout(source: ModelSource, upload: str | None) -> html.Div:
    predictor, site = source.predictor, source.site
    about = {name: str(value) for name, value in predictor.about.items()}
    links = [dcc.Link("Move this model to another instrument", href=_move(source, upload))]
    if source.kind == "study":
        links.append(
            dcc.Link("Back to the study", href=site.url(f"study/{source.id}{source.search()}"))
        )
    parts = [
        html.H1(f"Predict {predictor.target}"),
        html.P(about.get("description"), className="lead"),
        message(about["warning"], "warning") if about.get("warning") else None,
        html.P(f"{about.get('error', '')} {about.get('to_measure', '')}", className="hint"),
        *drop_zone(
            "Drop new samples here, or click to choose files",
            "Any files that fsviz reads, measured as the training samples were and not "
            f"preprocessed. If they have “{predictor.target}”, you also get the figures of merit.",
            f"predict/{source.kind}/{source.id}/",
            source.search(),
        ),
        html.Div(_outcome(source, upload) if upload else None, id="outcome"),
        html.P(links, className="examples"),
        dcc.Store("predicting", data=[source.kind, source.id, upload, source.query]),
    ]
    return html.Div(parts, className="start predict")


def _move(source: ModelSource, upload: str | None) -> str:
    search = source.search(samples=upload) if upload else source.search()
    return source.site.url(f"move/{source.kind}/{source.id}{search}")


def _outcome(source: ModelSource, upload: str) -> list[Any]:
    try:
        rows = source.rows(upload)
    except InputError as error:
        return [message(str(error), "error"), _controls(getattr(error, "guesses", ()), True)]
    found = source.predictor.predict(rows)
    kept = {READING: source.query[READING]} if READING in source.query else {}
    search = source.search(**kept, **{"for": "excel"})
    link = source.site.url(f"predict/{source.kind}/{source.id}/{upload}/predictions.csv{search}")
    offer = dcc.Link("Move the model to it…", href=_move(source, upload), className="button")
    doubts = said(rows.source, "warning", "question")
    return [
        html.H2(f"{rows.source.name}: {tally(found)}"),
        *(message(text, "warning") for text in doubts),
        *(message(worded(each), each.level) for each in found.notes),
        html.P(offer) if with_code(found.notes, "another_instrument") else None,
        html.Ul(
            [html.Li(on_a_page(text)) for text in said(rows.source, "note")], className="notes"
        ),
        _controls(rows.guesses, bool(doubts) or not found.made.all()),
        html.P(html.A("Download as CSV", href=link, className="button")),
        html.Div(_results(source, found), className="card"),
    ]


def _controls(made: tuple[Guess, ...], open: bool) -> html.Details | None:
    fields = html.Div([guesses.control(guess, CHOICE) for guess in made], className="fields")
    return fold("How the files are read", fields, open=open) if made else None


def _results(source: ModelSource, found: Predictions) -> list[Any]:
    table = readable_predictions(found)
    caption = (
        f"The first {MOST_SHOWN}; the download has them all" if table[MOST_SHOWN:].size else ""
    )
    shown = render("bands.html", table=table[:MOST_SHOWN], places=None, caption=caption)
    if merits := merit_lines(found):
        figures = pd.DataFrame({"Value (95% interval)": merits}).rename_axis("Figure")
        why = render("lead.html", text=text) if (text := unexplained_r2(found.score.merits)) else ""
        shown = text_table(figures, "Figures of merit on these samples") + why + shown
    figure = predictions_figure(found, source.predictor.target)
    plot = [graph("predicted", figure), downloads("predicted")] if found.made.any() else []
    return [*plot, markup("predictions", shown)]


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("outcome", "children"),
        Output("predicting", "data"),
        Input({CHOICE: ALL}, "value"),
        State("predicting", "data"),
        prevent_initial_call=True,
    )
    def read_again(answers: list[Any], page: list[Any]) -> Any:
        kind, id, upload, query = page
        source = ModelSource(site, kind, id, query)
        try:
            made = source.rows(upload).guesses
        except Unusable as error:
            made = error.guesses
        controls = [each | {"id": {"choice": each["id"][CHOICE]}} for each in ctx.inputs_list[0]]
        answered = changed(source.choices, Reading(None, None, list(made), None), controls)
        choices = {
            n: given for n, given in (source.choices | answered).items() if given is not None
        }
        if choices == source.choices:
            return no_update
        reading = {READING: json.dumps(choices)}
        set_props("url", {"search": source.search(**reading)})  # for a reload
        source = replace(source, query=query | reading)
        return _outcome(source, upload), [kind, id, upload, source.query]
