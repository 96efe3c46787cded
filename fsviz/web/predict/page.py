"""The Predict page: a study's model or a model file, and the samples that are dropped on it."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update, set_props

from fsviz.data import InputError, listing
from fsviz.figures.predictions import predictions_figure
from fsviz.notes import Level, with_code
from fsviz.prediction.predictor import Predictions
from fsviz.reading.choices import Guess
from fsviz.reading.conform import Unusable
from fsviz.reading.interpret import Reading
from fsviz.views.finding import on_a_page
from fsviz.views.markup import render, text_table
from fsviz.views.notes import said, worded
from fsviz.views.predictor import merit_lines, tally, unexplained_r2
from fsviz.views.properties import all_readable, of_each
from fsviz.views.words import quoted, sentence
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
    site, several = source.site, bool(source.predictors[1:])
    links = [dcc.Link("Move this model to another instrument", href=_move(source, upload))]
    if source.kind != "model":
        back = site.url(f"{source.kind}/{source.id}{source.search()}")
        links.append(dcc.Link("Back to the study", href=back))
    facts = source.about(*["description"] * several, "error", "to_measure")
    readings = ""
    if all(predictor.from_readings for predictor in source.predictors):
        readings = " Whole spectra will do, or just the filters' readings, headed by their centres."
    hints = [html.P(text, className="hint") for text in (facts if several else [sentence(*facts)])]
    parts = [
        html.H1(f"Predict {listing(source.targets, 8)}"),
        None if several else html.P(sentence(*source.about("description")), className="lead"),
        *(message(text, "warning") for text in source.about("warning")),
        *([fold("The models and their errors", *hints)] if several else hints),
        *drop_zone(
            "Drop new samples here, or click to choose files",
            "Any files that fsviz reads, measured as the training samples were and not "
            f"preprocessed.{readings} If they have {listing(quoted(source.targets))}, you also get "
            "the figures of merit.",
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
        found = source.predictions(upload)
    except InputError as error:
        return [
            message(str(error), "error"),
            _controls(source, getattr(error, "guesses", ()), True),
        ]

    def of_all(texts: Callable[[Predictions], list[str]]) -> list[str]:
        return of_each({name: texts(made) for name, made in found.items()})

    def noted(level: Level) -> list[str]:
        return of_all(lambda made: [worded(note) for note in made.notes if note.level == level])

    rows = next(iter(found.values())).rows
    kept = {READING: source.query[READING]} if READING in source.query else {}
    search = source.search(**kept, **{"for": "excel"})
    link = source.site.url(f"predict/{source.kind}/{source.id}/{upload}/predictions.csv{search}")
    offer = dcc.Link("Move the model to it…", href=_move(source, upload), className="button")
    doubts = of_all(lambda made: said(made.rows.source, "warning", "question"))
    notes = of_all(lambda made: said(made.rows.source, "note"))
    elsewhere = any(with_code(made.notes, "another_instrument") for made in found.values())
    complete = all(made.made.all() for made in found.values())
    return [
        html.H2(f"{rows.source.name}: {sentence(*of_all(lambda made: [tally(made)]))}"),
        *(message(text, "warning") for text in (*doubts, *noted("warning"))),
        *map(message, noted("note")),
        html.P(offer) if elsewhere else None,
        html.Ul([html.Li(on_a_page(text)) for text in notes], className="notes"),
        _controls(source, rows.guesses, bool(doubts) or not complete),
        html.P(html.A("Download as CSV", href=link, className="button")),
        html.Div(_results(found), className="card"),
    ]


def _controls(source: ModelSource, made: tuple[Guess, ...], open: bool) -> html.Details | None:
    if source.predictors[1:]:  # each property finds its own column
        made = tuple(guess for guess in made if guess.choice != "target")
    fields = html.Div([guesses.control(guess, CHOICE) for guess in made], className="fields")
    return fold("How the files are read", fields, open=open) if made else None


def _results(found: dict[str, Predictions]) -> list[Any]:
    table = all_readable(found)
    caption = ""
    if len(table) > MOST_SHOWN:
        kept = np.argsort(table["Warning"].to_numpy() == "", kind="stable")[:MOST_SHOWN]
        table = table.iloc[np.sort(kept)]
        caption = f"{MOST_SHOWN} rows: those with a warning, and the first. The download has all"
    shown = render("bands.html", table=table, places=None, caption=caption)
    merits = {name: lines for name, made in found.items() if (lines := merit_lines(made))}
    if merits:
        titles = list(merits) if len(found) > 1 else ["Value"]
        figures = pd.DataFrame(merits).set_axis(titles, axis=1).fillna("–").rename_axis("Figure")
        reasons = of_each({n: [unexplained_r2(found[n].score.merits)] for n in merits})
        why = render("lead.html", text=sentence(*reasons)) if reasons else ""
        shown = (
            text_table(figures, "Figures of merit on these samples (95% interval)") + why + shown
        )
    plots = []
    for place, (name, made) in enumerate(found.items()):
        id = f"predicted-{place}" if place else "predicted"
        plots += [graph(id, predictions_figure(made, name)), downloads(id)] * int(made.made.any())
    tables = markup("predictions", shown)
    return [tables, *plots] if len(found) > 1 else [*plots, tables]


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
            made = next(iter(source.predictions(upload).values())).rows.guesses
        except Unusable as error:
            made = error.guesses
        controls = [item | {"id": {"choice": item["id"][CHOICE]}} for item in ctx.inputs_list[0]]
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
