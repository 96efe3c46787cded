"""The ordered list of preprocessing steps, with its live preview."""

import json
from typing import Any

import numpy as np
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.exceptions import PreventUpdate

from fsviz.data import Dataset, InputError
from fsviz.figures.class_means import class_means_figure
from fsviz.preprocessing.recipe import DERIVATIVES, Recipe, StepError
from fsviz.preprocessing.steps import STEPS
from fsviz.techniques import technique_of
from fsviz.web.elements import Select
from fsviz.web.setup.draft import step_rows, step_text, typed_rows
from fsviz.web.site import Site
from fsviz.web.typed import Empty
from fsviz.web.widgets import fault, field, fold, graph, number

MOVES = {"up": ("↑", "Move up"), "down": ("↓", "Move down"), "remove": ("✕", "Remove")}


def layout(rows: list[list[Any]], data: Dataset, after: html.Div) -> html.Details:
    spectral = data.features.axis is not None
    options = {s.name: s.label for s in STEPS.values() if s.offered and not s.needs_axis}
    if spectral:
        options = {s.name: s.label for s in STEPS.values() if s.offered}
        options |= {"derivative 1": "First derivative", "derivative 2": "Second derivative"}
    elif not technique_of(data).neighbours:
        options = {name: options[name] for name in ("snv", "normalise", "total", "log")}
    items, names = listed(rows)
    return fold(
        "Preprocessing",
        html.Ol(items, id="steps", className="steps"),
        field("Add a step", Select("add-step", "Add a step", options, None)),
        html.Div(id="steps-preview"),
        after,
        dcc.Store("step-names", data=names),
        open=bool(names),
        id="preprocessing",
    )


def listed(rows: list[list[Any]]) -> tuple[list[html.Li], list[str]]:
    return _rows(rows), [row[0] for row in rows]


def _rows(rows: list[list[Any]]) -> list[html.Li]:
    items = []
    for i, (name, *numbers) in enumerate(rows):
        step = STEPS[name]
        buttons = [
            html.Button(sign, id={"step": i, "move": move}, title=f"{words}: {step.label}")
            for move, (sign, words) in MOVES.items()
        ]
        fields = [
            field(label, number({"step": i, "number": j}, value))
            for j, ((label, _), value) in enumerate(zip(step.parameters, numbers, strict=True))
        ]
        head = html.Div([html.Strong(step.label), *buttons], className="step-head")
        items.append(
            html.Li(
                [
                    head,
                    html.Div(fields, className="step-numbers"),
                    html.Div(id={"step": i, "fault": 0}),
                ]
            )
        )
    return items


def register(app: Dash, site: Site) -> None:
    corrections = [step.name for step in STEPS.values() if step.corrects]
    app.clientside_callback(
        f"names => names.some(name => {json.dumps(corrections)}.includes(name))",
        Output("correction-field", "hidden"),
        Input("step-names", "data"),
    )

    @app.callback(
        Output("steps", "children"),
        Output("step-names", "data"),
        Output("add-step", "value"),
        Input("add-step", "value"),
        Input({"step": ALL, "move": ALL}, "n_clicks"),
        State("step-names", "data"),
        State({"step": ALL, "number": ALL}, "value"),
        prevent_initial_call=True,
    )
    def rearrange(added: str | None, clicks: list[Any], names: list[str], numbers: Any) -> Any:
        rows = typed_rows(names, ctx.states_list[1])
        if added in DERIVATIVES:
            rows += step_rows([str(added)])
        elif added:
            rows.append([added, *(default for _, default in STEPS[added].parameters)])
        elif any(clicks):
            place, move = ctx.triggered_id["step"], ctx.triggered_id["move"]
            row = rows.pop(place)
            if move != "remove":
                rows.insert(max(0, place - 1) if move == "up" else place + 1, row)
        else:
            raise PreventUpdate
        return *listed(rows), None if added else no_update

    @app.callback(
        Output("steps-preview", "children"),
        Output({"step": ALL, "fault": ALL}, "children"),
        Input("step-names", "data"),
        Input({"step": ALL, "number": ALL}, "value"),
        Input("choices", "data"),
        Input("omit", "data"),
        State("upload", "data"),
    )
    def preview(
        names: list[str], numbers: Any, choices: dict[str, Any], omit: list[int], upload: str
    ) -> Any:
        faults: list[Any] = [None] * len(ctx.outputs_list[1])
        data = site.reading(upload, choices).data
        if not names or not isinstance(data, Dataset):
            return None, faults
        texts: list[str] = []
        words: Any
        try:
            for row in typed_rows(names, ctx.inputs_list[1]):
                texts.append(step_text(row))
            kept = data.take(np.flatnonzero(~np.isin(data.row_numbers, omit or ())))
            processed = Recipe.of(kept, tuple(texts)).whole()
            return graph("processed", class_means_figure(processed, tuple(texts))), faults
        except Empty:
            place, words = len(texts), html.Small("Fill in each box to see the result.")
        except InputError as error:
            place = error.place if isinstance(error, StepError) else len(texts)
            words = fault(error, "error")
        return None, [words if i == place else None for i in range(len(faults))]
