"""The controls for a study's settings, drawn from their declarations."""

from collections.abc import Mapping
from typing import Any

from dash import ALL, ClientsideFunction, Dash, Input, Output, State, ctx, dcc, html, set_props
from dash.exceptions import PreventUpdate

from fsviz.data import Dataset, Rankings
from fsviz.models.catalogue import LEARNERS
from fsviz.planning.correcting import has_choice
from fsviz.planning.settings import AUTOMATIC, NONE, PAPER, SELECTOR_SETS, USUAL_SELECTORS, Settings
from fsviz.selectors.catalogue import SELECTORS
from fsviz.target import Task
from fsviz.techniques import technique_of
from fsviz.views.settings import ONLY_WITH, VALUES
from fsviz.web.elements import Checklist, Select, Several
from fsviz.web.setup import comparing, steps
from fsviz.web.setup.draft import CORRECTION, Draft, usual
from fsviz.web.widgets import field, fold, number

Values = Mapping[str, Any]


def layout(draft: Draft, data: Dataset | Rankings | None) -> tuple[Any, list[Any]]:
    """The menu of selectors, and the other settings."""
    default = usual(data)
    values = dict(default) | draft.settings
    if not isinstance(data, Dataset):
        return None, [_chance(values)] if data else []
    first = list(USUAL_SELECTORS[data.task])
    others = [name for name, s in SELECTORS.items() if data.task in s.tasks and name not in first]
    chosen = first if draft.selectors is None else draft.selectors
    if chosen and not {*chosen} & {*first, *others}:  # they were all for the other task
        chosen = first
    models = {name: model.label for name, model in LEARNERS.items() if data.task in model.tasks}
    if values["classifier"] not in models:
        values["classifier"] = default.classifier
    more = [_selector_list(others, chosen, "more"), _ensembles(values, first + others)]
    opened = bool({*chosen} & {*others} or values["bagged"] or values["consensus"])
    lists = [
        _sets(data.task),
        _selector_list(first, chosen, "usual"),
        fold("More selectors, and ensembles", *more, open=opened, id="more-selectors"),
    ]
    summary = html.Summary(html.Span(id="selectors-chosen"), className="button")
    menu = html.Details([summary, html.Div(lists, className="card")], className="menu")
    return menu, [
        steps.layout(draft.steps, data, _correction(values, data)),
        html.Div(comparing.layout(), hidden=not has_choice(data, default)),
        _resampling(values),
        _parameters(draft, first + others),
        _error(values, models),
        _chance(values),
        *([_preset(values)] if data.classes else []),
    ]


def _sets(task: Task) -> html.Div:
    """Those whose selectors all take this task."""
    sets = {"The usual": USUAL_SELECTORS[task]} | {
        title: names
        for title, names in SELECTOR_SETS.items()
        if all(task in SELECTORS[name].tasks for name in names)
    }
    titles = {names: title for title, names in sets.items()}  # of two alike, the more telling name
    buttons = [
        html.Button(
            title,
            id={"set": ",".join(names)},
            title=", ".join(SELECTORS[name].label for name in names),
        )
        for names, title in titles.items()
    ]
    return html.Div([html.Span("Selectors", className="label"), *buttons], className="sets")


def _selector_list(names: list[str], chosen: list[str], part: str) -> Checklist:
    options = [
        {"value": name, "label": SELECTORS[name].label, "note": SELECTORS[name].explanation}
        for name in names
    ]
    ticked = [name for name in names if name in chosen]
    return Checklist(
        {"selectors": part}, f"{part.capitalize()} selectors", options, ticked, "listed"
    )


def control(
    values: Values,
    name: str,
    hint: str = "",
    options: Mapping[Any, str] | None = None,
    unset: str = "",
) -> Any:
    """With `unset`, its words for no choice, a menu can be left without one."""
    id, value, title = {"setting": name}, values[name], Settings.model_fields[name].title or name
    options = VALUES.get(name) if options is None else options
    widget: Any
    if options is None:
        widget = number(id, value)
    elif isinstance(value, tuple | list):
        widget = Several(
            id,
            title,
            options,
            [item for item in value if item in options],
            placeholder=unset or "None",
        )
    else:
        widget = Select(id, title, options, value if value in options else None, unset, bool(unset))
    other, *wanted = ONLY_WITH.get(name, ("",))
    only = {"data-only": " ".join(wanted)} if other == "resampling" else {}
    return field(title, widget, hint, **only)


def _correction(values: Values, data: Dataset) -> html.Div:
    """The menu is hidden while one of the user's steps is a correction."""
    technique, automatic = technique_of(data), "Automatic"
    if technique.levelling:
        automatic = f"The standard for {technique.measurements}"
    elif has_choice(data, usual(data)):
        automatic = "Chosen from the data"
    options = {AUTOMATIC: automatic, NONE: "None"}
    menu = Select({"setting": CORRECTION}, "Correction", options, values.get(CORRECTION, AUTOMATIC))
    controls = [
        html.Div(field("Correction", menu, "After your steps."), id="correction-field"),
        control(values, "missing"),
    ]
    if data.pools or data.features.qc_rsd is not None:
        controls.append(control(values, "qc_limit", "Of the relative deviation. 0 keeps all."))
    return html.Div(controls, className="fields")


def _ensembles(values: Values, names: list[str]) -> html.Div:
    labels = {name: SELECTORS[name].label for name in names}
    controls = [
        control(values, "bagged", "Averaged over bootstraps of each run's training rows.", labels),
        control(values, "bags"),
        control(values, "consensus", "The mean rank of two selectors or more.", labels),
    ]
    return html.Div(controls, className="fields")


def _resampling(values: Values) -> html.Details:
    names = ("resampling", "folds", "repeats", "runs", "fraction")
    grid = html.Div([control(values, name) for name in names], className="fields")
    return fold("Resampling", html.Div(grid, id="scheme", className=values["resampling"]))


def _parameters(draft: Draft, names: list[str]) -> html.Details:
    controls = [
        field(
            f"{SELECTORS[name].label}: {option.label}",
            number(
                {"selector": name, "option": option.name},
                draft.options.get(name, {}).get(option.name, option.default),
            ),
        )
        for name in names
        for option in SELECTORS[name].options
    ]
    return fold("Selector parameters", html.Div(controls, className="fields"))


def _error(values: Values, models: dict[str, str]) -> html.Details:
    paired = (
        "Paired means that each specimen was measured in several conditions, such as before and "
        "after."
    )
    controls = [
        control(values, "classifier", options=models),
        control(values, "linear", "So that it has a formula."),
        control(values, "protocol"),
        control(values, "shuffles", "For the curves' reference. 0 turns it off."),
        control(values, "components", "At most."),
        control(values, "component_choice"),
        control(values, "scaling"),
        control(values, "count_level", "As a signal, if it is what you measure."),
        control(values, "pairing", paired, unset="From the data"),
    ]
    return fold("Model, error and shuffles", html.Div(controls, className="fields"))


def _chance(values: Values) -> html.Details:
    hint = "A fixed order makes noise look stable. Use it only to compare with other tools."
    controls = [control(values, "ties", hint), control(values, "seed")]
    return fold("Ties and seed", html.Div(controls, className="fields"))


def _preset(values: Values) -> html.Div:
    hint = (
        "That of Guzmán-Martínez et al.: six selectors, 5 × 10-fold, the Spearman map, the MLP and "
        "the optimistic consensus error."
    )
    chosen = dcc.Input(id={"setting": "preset"}, value=values["preset"], type="hidden")
    button = html.Button("Use the paper's protocol", id="paper")
    return html.Div(
        [button, html.Small(hint, id="paper-hint"), html.Div(chosen, hidden=True)],
        className="preset",
    )


def register(app: Dash) -> None:
    app.clientside_callback(
        ClientsideFunction("view", "selectorsChosen"),
        Output("selectors-chosen", "children"),
        Input({"selectors": ALL}, "value"),
        State({"selectors": ALL}, "options"),
    )
    app.clientside_callback(
        "scheme => scheme", Output("scheme", "className"), Input({"setting": "resampling"}, "value")
    )

    @app.callback(
        Output({"selectors": ALL}, "value"),
        Output("more-selectors", "open"),
        Input({"set": ALL}, "n_clicks"),
        State({"selectors": ALL}, "options"),
        prevent_initial_call=True,
    )
    def use_set(clicks: list[int | None], lists: list[list[dict[str, Any]]]) -> Any:
        if not any(clicks):
            raise PreventUpdate
        names = ctx.triggered_id["set"].split(",")
        ticked = [
            [option["value"] for option in options if option["value"] in names] for options in lists
        ]
        return ticked, bool(ticked[-1])

    @app.callback(
        Output("paper-hint", "children"), Input("paper", "n_clicks"), prevent_initial_call=True
    )
    def use_paper(clicks: int) -> str:
        settings = PAPER | {"preset": "paper", "bagged": [], "consensus": []}
        settings |= {CORRECTION: NONE, "missing": "mean"}
        set_props({"selectors": "usual"}, {"value": settings.pop("selectors")})
        set_props({"selectors": "more"}, {"value": []})
        for name, value in settings.items():
            set_props({"setting": name}, {"value": value})
        return "The settings are now the paper's. Its error is optimistic."
