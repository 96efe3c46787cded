"""The controls that make up a view, and the view in the page's address."""

from contextlib import suppress
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from fsviz.analysis.stability import DECLARED, name_of
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import OVERLAYS, View
from fsviz.data import InputError
from fsviz.figures import theme
from fsviz.measures.catalogue import ADJUSTED
from fsviz.measures.sizes import ladder
from fsviz.web.widgets import switch


def _names(text: str) -> list[str]:
    return [name for name in text.split(",") if name]


def _runs(text: str) -> list[tuple[int, ...]]:
    return [tuple(map(int, run.split("."))) for run in text.split(",")]


# Each field of a View: the control that holds it, and how the address spells it.
CONTROLS: dict[str, tuple[str, str, Any]] = {
    "k": ("k", "data", int),
    "selectors": ("selectors", "value", lambda text: list(map(int, _names(text)))),
    "measures": ("measures", "value", _names),
    "overlays": ("overlays", "value", _names),
    "tolerance": ("tolerance", "value", float),
    "spectrum": ("drawn-on", "value", str),
    "error": ("error", "value", str),
    "tab": ("tab", "value", str),
    "map_measure": ("map-measure", "value", str),
    "map_points": ("map-points", "value", str),
    "map_dimensions": ("map-dimensions", "value", int),
    "focus": ("focus", "data", _runs),
}


def watching(*fields: str, settled: bool = False) -> dict[str, Any]:
    """A callback's view argument: these fields trigger it, and the others are only read.

    With `settled`, it waits for the slider to rest, so that slow views never hold up quick ones.
    """
    wanted: dict[str, Any] = {
        name: (Input if name in fields else State)(id, prop)
        for name, (id, prop, _) in CONTROLS.items()
    }
    return wanted | ({"k": Input("settled-k", "data")} if settled else {})


def view_of(analysis: Analysis, chosen: dict[str, Any]) -> View:
    """The page and its address know selectors by number, since their names can be anything."""
    names = dict(enumerate(analysis.ranked.runs))
    chosen = dict(chosen)
    if "selectors" in chosen:
        chosen["selectors"] = [names.get(i) for i in chosen["selectors"]]
    if "focus" in chosen:
        chosen["focus"] = [(names.get(i), run) for i, run in chosen["focus"]]
    if chosen.get("tolerance") is not None:
        chosen["tolerance"] = max(0, chosen["tolerance"])
    return analysis.view(**chosen)


def view_in(analysis: Analysis, query: dict[str, str]) -> View:
    """The view that an address asks for. A mangled part falls back to its default."""
    chosen: dict[str, Any] = {}
    for name in CONTROLS.keys() & query.keys():
        with suppress(InputError, ValueError):
            part = {name: CONTROLS[name][2](query[name])}
            view_of(analysis, part)
            chosen |= part
    return view_of(analysis, chosen)


def toolbar(analysis: Analysis, view: View) -> html.Div:
    names, styles = list(analysis.ranked.runs), theme.styles(analysis.ranked)
    chips: Any = [
        {"value": i, "label": [_glyph(styles[name]), html.Span(analysis.ranked.labels[name])]}
        for i, name in enumerate(names)
    ]
    shown = [names.index(name) for name in view.selectors]
    stops = ladder(analysis.stability.largest_k).tolist()
    marks: Any = {i: str(k) for i, k in enumerate(stops) if str(k).rstrip("0") == "1"}
    subsets = all(runs.kind == "subset" for runs in analysis.ranked.runs.values())
    nearest = min(range(len(stops)), key=lambda i: abs(stops[i] - view.k))
    slider = dcc.Slider(
        0, max(1, len(stops) - 1), 1, id="k-slider", marks=marks, value=nearest,
        updatemode="drag", allow_direct_input=False,
    )  # fmt: skip
    box = dcc.Input(id="k-box", type="number", value=view.k, step=1, debounce=0.25)
    measures = dcc.Dropdown(
        _measure_options(analysis), list(map(name_of, view.measures)), id="measures", multi=True,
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
    features = analysis.ranked.features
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
    options: Any = [
        {
            "value": name,
            "label": label,
            "disabled": name == "shuffled" and not analysis.has_shuffles,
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
        options, name_of(view.map_measure), id="map-measure", clearable=False, searchable=False
    )
    return [
        html.Label([html.Span("Map measure", className="unseen"), measure]),
        switch("map-points", {"runs": "Runs", "selectors": "Selectors"}, view.map_points),
        switch("map-dimensions", {2: "2D", 3: "3D"}, view.map_dimensions),
    ]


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
    in_browser("writeAddress", *(Input(id, prop) for id, prop, _ in CONTROLS.values()))
