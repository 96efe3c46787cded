"""The controls that make up a view, and the view in the page's address."""

import json
from contextlib import suppress
from typing import Any, get_args, get_origin

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html
from pydantic import TypeAdapter

from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import OVERLAYS, View
from fsviz.figures import theme
from fsviz.measures.catalogue import ADJUSTED
from fsviz.measures.sizes import error_sizes, ladder
from fsviz.web.widgets import switch


def _control(name: str) -> tuple[str, str]:
    id, prop = (View.about(name)["control"] or f"{name.replace('_', '-')}.value").split(".")
    return id, prop


CONTROLS = {name: _control(name) for name in View.model_fields}


def watching(*fields: str, settled: bool = False) -> dict[str, Any]:
    """A callback's view argument: these fields trigger it, and the others are only read.

    With `settled`, it waits for the slider to rest, so that slow views never hold up quick ones.
    """
    wanted: dict[str, Any] = {
        name: (Input if name in fields else State)(id, prop)
        for name, (id, prop) in CONTROLS.items()
    }
    return wanted | ({"k": Input("settled-k", "data")} if settled else {})


def view_of(analysis: Analysis, chosen: dict[str, Any]) -> View:
    """The page and its address know selectors by number, since their names can be anything."""
    names = {str(i): name for i, name in enumerate(analysis.selections.runs)}
    chosen = dict(chosen)
    if "selectors" in chosen:
        chosen["selectors"] = [names.get(str(i), "?") for i in chosen["selectors"]]
    if "focus" in chosen:
        chosen["focus"] = [(names.get(str(i), "?"), run) for i, run in chosen["focus"]]
    chosen["model_selector"] = names.get(str(chosen.get("model_selector")))
    if chosen.get("tolerance") is not None:
        chosen["tolerance"] = max(0, float(chosen["tolerance"]))
    return analysis.view(**chosen)


def _from_address(name: str, text: str) -> Any:
    """Commas part the items of a list, and points those of a pair."""
    kind: Any = View.model_fields[name].annotation
    if get_origin(kind) is not tuple:
        return TypeAdapter(kind).validate_python(text)
    items = [item for item in text.split(",") if item]
    return [item.split(".") for item in items] if get_origin(get_args(kind)[0]) else items


def view_in(analysis: Analysis, query: dict[str, str]) -> View:
    """The view that an address asks for. A mangled part falls back to its default."""
    chosen: dict[str, Any] = {}
    for name in CONTROLS.keys() & query.keys():
        with suppress(ValueError):
            part = {name: _from_address(name, query[name])}
            view_of(analysis, part)
            chosen |= part
    return view_of(analysis, chosen)


def toolbar(analysis: Analysis, view: View) -> html.Div:
    names, styles = list(analysis.selections.runs), theme.styles(analysis.selections)
    chips: Any = [
        {"value": i, "label": [_glyph(styles[name]), html.Span(analysis.selections.labels[name])]}
        for i, name in enumerate(names)
    ]
    shown = [names.index(name) for name in view.selectors]
    stops = ladder(analysis.stability.largest_k).tolist()
    marks: Any = {i: str(k) for i, k in enumerate(stops) if str(k).rstrip("0") == "1"}
    subsets = all(runs.kind == "subset" for runs in analysis.selections.runs.values())
    nearest = min(range(len(stops)), key=lambda i: abs(stops[i] - view.k))
    slider = dcc.Slider(
        0, max(1, len(stops) - 1), 1, id="k-slider", marks=marks, value=nearest,
        updatemode="drag", allow_direct_input=False,
    )  # fmt: skip
    box = dcc.Input(id="k-box", type="number", value=view.k, step=1, debounce=0.25)
    measures = dcc.Dropdown(
        _measure_options(analysis), list(view.measures), id="measures", multi=True,
        clearable=False, searchable=False, placeholder="Measures", maxHeight=520,
    )  # fmt: skip
    return html.Div(
        [
            dcc.Checklist(chips, shown, id="selectors", inline=True, className="chips"),
            html.Label([html.Span("Measures"), measures], className="measures"),
            html.Div(
                [html.Label("k", htmlFor="k-box", title="How many features are kept"), slider, box],
                className="k-control",
                hidden=subsets,
            ),
            _tolerance(analysis, view),
            dcc.Store("k", data=view.k),
            dcc.Store("settled-k", data=view.k),
            dcc.Store("k-stops", data=stops),
            dcc.Store("focus", data=[[names.index(name), run] for name, run in view.focus]),
        ],
        className="toolbar",
    )


def _tolerance(analysis: Analysis, view: View) -> html.Label:
    """Shown only beside a measure that uses it."""
    features = analysis.selections.features
    box = dcc.Input(
        id="tolerance", type="number", value=view.tolerance, min=0, step="any", debounce=0.3
    )
    users: Any = {"data-for": " ".join(ADJUSTED) if features.axis is not None else ""}
    return html.Label(
        ["± δ", box, features.symbol],
        id="tolerance-control",
        className="tolerance",
        hidden=True,
        **users,
    )


def overlay_controls(analysis: Analysis, view: View) -> dcc.Checklist:
    halved = analysis.selections.design is not None
    available = {"shuffled": analysis.has_shuffles, "separate": halved}
    options: Any = [
        {
            "value": name,
            "label": label,
            "disabled": not available.get(name, True),
        }
        for name, label in OVERLAYS.items()
    ]
    return dcc.Checklist(
        options, list(view.overlays), id="overlays", inline=True, className="overlays"
    )


def map_controls(analysis: Analysis, view: View) -> list[Any]:
    options: Any = [
        {"value": m.name, "label": m.label, "disabled": bool(analysis.stability.obstacle(m.name))}
        for m in DECLARED.values()
        if m.pairwise
    ]
    measure = dcc.Dropdown(
        options, view.map_measure, id="map-measure", clearable=False, searchable=False
    )
    return [
        html.Label([html.Span("Map measure", className="unseen"), measure]),
        switch("map-points", {"runs": "Runs", "selectors": "Selectors"}, view.map_points),
        switch("map-dimensions", {2: "2D", 3: "3D"}, view.map_dimensions),
    ]


def model_controls(analysis: Analysis, view: View) -> html.Div:
    names, features = list(analysis.selections.runs), len(analysis.selections.features)
    options = {
        "model_selector": dict(enumerate(analysis.selections.labels.values())),
        "model_k": {k: "All" if k == features else str(k) for k in error_sizes(features).tolist()},
    }
    values = {
        "model_selector": view.model_selector and names.index(view.model_selector),
        "model_k": view.model_k,
    }
    rules = {"shortest": "Shortest list", "lowest": "Lowest error"}
    controls: list[Any] = [switch(CONTROLS["model_rule"][0], rules, view.model_rule)]
    for name, label in (("model_selector", "Selector"), ("model_k", "Features")):
        offered: Any = [{"value": value, "label": text} for value, text in options[name].items()]
        menu = dcc.Dropdown(
            offered, values[name], id=CONTROLS[name][0], placeholder="As chosen", searchable=False
        )
        controls.append(html.Label([html.Span(label), menu]))
    return html.Div(controls, className="model-controls", hidden=not analysis.results.has_samples)


def _glyph(style: theme.Style) -> html.Span:
    hidden: Any = {"aria-hidden": "true"}
    return html.Span(style.glyph, className="glyph", style={"color": style.colour}, **hidden)


def _measure_options(analysis: Analysis) -> list[Any]:
    options: list[Any] = []
    families = list(dict.fromkeys(measure.family for measure in DECLARED.values()))
    for family in families:
        if family:
            heading = html.Span(f"More: {family}", className="family")
            options.append({"value": family, "label": heading, "disabled": True})
        for measure in (m for m in DECLARED.values() if m.family == family):
            obstacle = analysis.stability.obstacle(measure.name)
            # The style sheet shows this line: each further component would slow every update.
            why = f"Not available: it {obstacle}." if obstacle else measure.explanation
            line: Any = {"data-line": why}
            name = measure.label + " (distance)" * measure.distance
            label = html.Span(name, className="explained", **line)
            options.append({"value": measure.name, "label": label, "disabled": bool(obstacle)})
    return options


def register(app: Dash) -> None:
    def in_browser(name: str, *dependencies: Any, initially: bool = False) -> None:
        function = ClientsideFunction("view", name)
        app.clientside_callback(function, *dependencies, prevent_initial_call=not initially)

    in_browser(
        "moveK",
        [Output("k", "data"), Output("k-slider", "value"), Output("k-box", "value")],
        [
            Input("k-slider", "value"),
            Input("k-box", "value"),
            Input("stability", "clickData"),
            Input("detail", "clickData"),
        ],
        [State("k-stops", "data"), State("k", "data"), State("tab", "value")],
    )
    in_browser(
        "pickRuns",
        Output("focus", "data"),
        [Input("map", "clickData"), Input("map", "selectedData"), Input("unpick", "n_clicks")],
    )
    app.clientside_callback(
        "click => click?.points[0].customdata ?? dash_clientside.no_update",
        Output("sample", "data"),
        Input("detail", "clickData"),
        prevent_initial_call=True,
    )
    in_browser(
        "followMeasures",
        Output("map-measure", "value"),
        Input("measures", "value"),
        [State("map-measure", "value"), State("map-measure", "options")],
    )
    in_browser(
        "showTolerance",
        Output("tolerance-control", "hidden"),
        [Input("measures", "value"), Input("map-measure", "value")],
        State("tolerance-control", "data-for"),
        initially=True,
    )
    app.clientside_callback(
        f"(...values) => dash_clientside.view.writeAddress({json.dumps(list(CONTROLS))}, values)",
        *(Input(id, prop) for id, prop in CONTROLS.values()),
        prevent_initial_call=True,
    )
