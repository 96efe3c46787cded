"""The controls that make up a view."""

import json
from functools import partial
from typing import Any

import numpy as np
from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html

from fsviz.analysis.agreement import has_k
from fsviz.analysis.findings import ranked_by
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import OVERLAYS, View
from fsviz.data import InputError
from fsviz.figures import theme
from fsviz.measures.catalogue import ADJUSTED
from fsviz.measures.sizes import error_sizes, ladder
from fsviz.sections.details import lacking
from fsviz.views.band_findings import pair_names
from fsviz.web import filters
from fsviz.web.elements import Checklist, Count, Select, Several
from fsviz.web.study.address import CONTROLS, PERCENT, percent, typed_share
from fsviz.web.widgets import number, switch

STRIPS = {"pooled": "Pooled", "each": "By selector"}


def chips(analysis: Analysis, view: View) -> list[dict[str, Any]]:
    """The one legend. Each has the stability at k, by the measure that the findings rank by."""
    stability, labels = analysis.stability, analysis.selections.labels
    every = view.model_copy(update={"selectors": tuple(labels)})
    measure, options = ranked_by(analysis, every), []
    for name, style in theme.styles(analysis.selections).items():
        option = {"value": style.number, "label": labels[name], "glyph": style.glyph}
        if measure and stability.supporting(measure.name, (name,)):
            value = stability.value(name, measure.name, view.k, view.tolerance)
            option["figure"] = "–" if np.isnan(value) else f"{value:z.2f}"
            at = f" at k = {view.k}" * (measure.needs != "full" and has_k(analysis, every))
            option["title"] = f"{measure.label}{at}. Click to hide or show it."
        options.append(option | {"colour": style.colour})
    return options


def toolbar(analysis: Analysis, view: View, guide: str) -> html.Div:
    names = list(analysis.selections.runs)
    shown = [names.index(name) for name in view.selectors]
    stops = ladder(analysis.stability.largest_k).tolist()
    k = html.A("k", href=f"{guide}#k", target="guide", title="How many features are kept")
    return html.Div(
        [
            Checklist("selectors", "Selectors shown", chips(analysis, view), shown, "chips"),
            html.Button("Show all", id="show-all"),
            Several("measures", "Measures", _measure_options(analysis), view.measures, "Measures"),
            _tolerance(analysis, view),
            html.Div(
                [k, Count("k", "k, features kept", stops, view.k)],
                className="k-control",
                hidden=not has_k(analysis, analysis.view()),
            ),
            dcc.Store("settled-k", data=view.k),
            dcc.Store("lifted"),
            dcc.Store("focus", data=[[names.index(name), run] for name, run in view.focus]),
        ],
        className="toolbar",
    )


def _tolerance(analysis: Analysis, view: View) -> html.Label:
    """Shown only beside a measure that uses it."""
    features = analysis.selections.features
    users: Any = {"data-for": " ".join(ADJUSTED) if features.axis is not None else ""}
    return html.Label(
        ["± δ", number("tolerance", view.tolerance, 0.3), features.symbol],
        id="tolerance-control",
        className="tolerance",
        hidden=True,
        **users,
    )


def curve_controls(analysis: Analysis, view: View) -> list[Any]:
    results = analysis.results
    halved = results.selections.design is not None
    shuffled = results.has_samples and results.settings.shuffles > 0
    available = {"shuffled": shuffled, "separate": halved, "each": halved}
    options = {name: label for name, label in OVERLAYS.items() if available.get(name, True)}
    curves: list[dict[str, Any]] = [
        {"value": "runs", "label": "Between runs"},
        {"value": "forecast", "label": "With another study", "disabled": not halved},
    ]
    why = None if halved else lacking(analysis, "halves")
    return [
        html.Div(Checklist("curves", "The curves", curves, view.curves, "switch"), title=why),
        Several("overlays", "References", options, view.overlays, "References"),
    ]


def map_controls(analysis: Analysis, view: View) -> list[Any]:
    options = [
        {"value": m.name, "label": m.label, "disabled": bool(analysis.stability.obstacle(m.name))}
        for m in DECLARED.values()
        if m.pairwise
    ]
    points = {"runs": "Runs", "selectors": "Selectors"}
    return [
        Select("map-measure", "Map measure", options, view.map_measure),
        switch("map-points", "Points of the map", points, view.map_points),
        switch("map-dimensions", "Dimensions of the map", {2: "2D", 3: "3D"}, view.map_dimensions),
    ]


def spectrum_controls(analysis: Analysis, view: View) -> list[Any]:
    results = analysis.results
    profiles = {name: name.capitalize() for name in analysis.profiles}
    if profiles and not results.spectra:
        profiles["means"] = "Ranks"
    spectral = analysis.selections.features.axis is not None
    if analysis.has_volcano:
        profiles = {"means": "Volcano", "scores": "By selector"}
    drawn_on = switch(
        "drawn-on", "Spectrum", {"raw": "Raw", "processed": "Preprocessed"}, view.spectrum
    )
    picked = [html.Span(id="picked-words"), html.Button("Clear", id="unpick")]
    back = "Whole spectrum" if spectral else "Close the samples"
    pairs = [" and ".join(pair_names(analysis, pair)) for pair in analysis.bands.pairs]
    pair = Select("pair", "Pair of classes", dict(enumerate(pairs)), view.pair, "All classes", True)
    return [
        html.Div(picked, id="picked", className="picked", hidden=True),
        html.Button(f"← {back}", id="whole", hidden=True),
        html.Div(pair, hidden=not pairs),
        html.Div(drawn_on, className="drawn-on", hidden=not (spectral and analysis.samples.steps)),
        html.Div(switch("profile", "Along the axis", profiles, view.profile), hidden=not profiles),
        html.Div(switch("strips", "Strips", STRIPS, view.strips), hidden=not spectral),
        dcc.Store("zoom", data=view.zoom),
        dcc.Store("values-at", data=view.values_at),
    ]


def model_controls(analysis: Analysis, view: View) -> html.Div:
    results, names = analysis.results, list(analysis.selections.runs)
    features = len(analysis.selections.features)
    ks = (
        results.errors.ks
        if results.errors
        else error_sizes(features, results.settings.automatic_model)
    ).tolist()

    def menu(name: str, label: str, options: dict[Any, str], value: Any, unset: str) -> html.Label:
        return html.Label([label, Select(CONTROLS[name][0], label, options, value, unset, True)])

    rules = {"shortest": "Shortest list", "lowest": "Lowest error"}
    selector = view.model_selector and names.index(view.model_selector)
    selectors = dict(enumerate(analysis.selections.labels.values()))
    sizes = {k: "All" if k == features else str(k) for k in ks}
    limits = {k: str(k) for k in sorted({*ks[:-1], view.model_most or ks[0]})}
    classes = analysis.target.classes if results.has_samples else ()
    two = {name: name for name in classes} if len(classes) == 2 else {}
    threshold = [
        menu("positive", "Positive class", two, view.positive, "Choose…"),
        percent_box("specificity", "Specificity", view.specificity),
        percent_box("prevalence", "Prevalence", view.prevalence),
    ]
    controls = [
        switch("model-rule", "How the model is chosen", rules, view.model_rule),
        menu("model_most", "Measure at most", limits, view.model_most, "Any number"),
        filters.layout(analysis.selections.features, results.settings),
        menu("model_selector", "Selector", selectors, selector, "As chosen"),
        menu("model_k", "Features", sizes, view.model_k, "As chosen"),
        html.Div(threshold, className="threshold", hidden=not two),
    ]
    return html.Div(controls, className="model-controls", hidden=not results.has_samples)


def percent_box(id: str, label: str, share: float | None) -> html.Label:
    fault = html.Small(id=f"{id}-fault", className="fault", role="alert")
    return html.Label([label, number(id, percent(share), 0.4), "%", fault], className="tolerance")


def _fault_in(name: str, typed: Any) -> str:
    try:
        typed_share(name, typed)
    except InputError as error:
        usual = View.model_fields[name].default
        return f"{error} Until then, {f'{percent(usual)}% is' if usual else 'none is'} used."
    return ""


def _measure_options(analysis: Analysis) -> list[dict[str, Any]]:
    families = list(dict.fromkeys(measure.family for measure in DECLARED.values()))
    return [
        {
            "value": measure.name,
            "label": f"{measure.label} (distance)" if measure.distance else measure.label,
            "note": f"Not available: it {obstacle}." if obstacle else measure.explanation,
            "group": measure.family and f"More: {measure.family}",
            "disabled": bool(obstacle),
        }
        for measure in sorted(DECLARED.values(), key=lambda m: families.index(m.family))
        for obstacle in [analysis.stability.obstacle(measure.name)]
    ]


def register(app: Dash) -> None:
    def in_browser(name: str, *dependencies: Any, initially: bool = False) -> None:
        function = ClientsideFunction("view", name)
        app.clientside_callback(function, *dependencies, prevent_initial_call=not initially)

    in_browser(
        "clickK",
        Output("k", "data"),
        [Input("stability", "clickData"), Input("detail", "clickData")],
        [State("k", "stops"), State("tab", "value")],
    )
    # A new limit asks for the best model within it, so an earlier pick gives way.
    app.clientside_callback(
        "() => [null, null]",
        [Output("model-selector", "value"), Output("model-k", "value")],
        Input("model-most", "value"),
        prevent_initial_call=True,
    )
    in_browser("settleK", Input("k", "data"))
    in_browser(
        "pickRuns",
        Output("focus", "data"),
        [Input("map", "clickData"), Input("map", "selectedData"), Input("unpick", "n_clicks")],
    )
    in_browser(
        "pickSample",
        [Output("sample", "data"), Output("tab", "value")],
        [Input("detail", "clickData"), Input("values", "clickData")],
    )
    in_browser("pickInDetail", Input("detail", "clickData"), State("tab", "value"))
    in_browser("zoomSpectrum", Output("zoom", "data"), Input("spectrum", "relayoutData"))
    in_browser("pickFeature", Input("spectrum", "clickData"))
    for name in PERCENT:
        app.callback(Output(f"{name}-fault", "children"), Input(name, "value"))(
            partial(_fault_in, name)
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
    kept = {name: control for name, control in CONTROLS.items() if name != "lifted"}
    names = f"{json.dumps(list(kept))}, ['focus', 'zoom']"
    app.clientside_callback(
        f"(...values) => dash_clientside.view.writeAddress({names}, values)",
        *(Input(id, prop) for id, prop in kept.values()),
        prevent_initial_call=True,
    )
