"""The controls for a study's settings, drawn from their declarations."""

from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, set_props
from dash.exceptions import PreventUpdate

from fsviz.data import Dataset, InputError, Rankings, Task
from fsviz.models.catalogue import MODELS
from fsviz.selectors.catalogue import SELECTORS
from fsviz.study.settings import PAPER, SCHEMES, SELECTOR_SETS, USUAL_SELECTORS, Settings
from fsviz.web.setup import steps
from fsviz.web.widgets import field, fold, number

TIES = {"random": "At random (recommended)", "order": "In column order"}
PROTOCOLS = {"nested": "Select inside each fold", "consensus": "Consensus (optimistic)"}
COMPONENT_CHOICES = {"tuned": "Tuned inside each run", "fixed": "Always the most"}
SCALINGS = {"none": "None (centred only)", "unit": "Unit variance", "pareto": "Pareto"}
COMPARE = "Compare preprocessing"
PAIRINGS = {"unpaired": "Not paired", "paired": "Paired"}
ONLY_FOR = {
    "folds": "kfold",
    "repeats": "kfold",
    "runs": "bootstrap subsample",
    "fraction": "subsample",
}


def layout(settings: Settings, data: Dataset | Rankings | None) -> list[Any]:
    if not isinstance(data, Dataset):
        return [_chance(settings)] if data else []
    usual = list(USUAL_SELECTORS[data.task])
    others = [name for name, s in SELECTORS.items() if data.task in s.tasks and name not in usual]
    settings = settings.resolved(data)
    chosen = settings.selectors or ()
    more = [_selector_list(others, chosen, "more"), _ensembles(settings, usual + others)]
    return [
        _sets(data.task),
        _selector_list(usual, chosen, "usual"),
        fold(
            "More selectors, and ensembles",
            *more,
            open=bool({*chosen} & {*others} or settings.bagged or settings.consensus),
            id="more-selectors",
        ),
        steps.layout(settings, data),
        html.Div([html.Button(COMPARE, id="compare-steps"), html.Div(id="trials")]),
        _resampling(settings),
        _parameters(settings, usual + others),
        _error(settings, data.task),
        _chance(settings),
        *([_preset(settings)] if data.classes else []),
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


def _selector_list(names: list[str], chosen: tuple[str, ...], part: str) -> dcc.Checklist:
    options: Any = [
        {"value": s.name, "label": html.Span([html.Strong(s.label), html.Small(s.explanation)])}
        for s in (SELECTORS[name] for name in names)
    ]
    ticked = [name for name in names if name in chosen]
    return dcc.Checklist(options, ticked, id={"selectors": part}, className="selector-list")


def _control(
    settings: Settings, name: str, options: dict[Any, str] | None = None, hint: str = ""
) -> Any:
    id, value = {"setting": name}, getattr(settings, name)
    widget: Any
    if options:
        several = isinstance(value, tuple)
        choices: Any = [{"label": label, "value": key} for key, label in options.items()]
        widget = dcc.Dropdown(
            choices,
            value,
            id=id,
            multi=several,
            clearable=several or name == "pairing",
            searchable=False,
            placeholder="None" if several else "From the data",
        )
    else:
        widget = number(id, value)
    only = {"data-only": ONLY_FOR[name]} if name in ONLY_FOR else {}
    return field(Settings.model_fields[name].title or name, widget, hint, **only)


def _ensembles(settings: Settings, names: list[str]) -> html.Div:
    labels = {name: SELECTORS[name].label for name in names}
    controls = [
        _control(
            settings, "bagged", labels, "Averaged over bootstraps of each run's training rows."
        ),
        _control(settings, "bags"),
        _control(settings, "consensus", labels, "The mean rank of two selectors or more."),
    ]
    return html.Div(controls, className="fields")


def _resampling(settings: Settings) -> html.Details:
    controls = [_control(settings, name) for name in ONLY_FOR]
    grid = html.Div([_control(settings, "resampling", SCHEMES), *controls], className="fields")
    return fold("Resampling", html.Div(grid, id="scheme", className=settings.resampling))


def _parameters(settings: Settings, names: list[str]) -> html.Details:
    controls = [
        field(
            f"{SELECTORS[name].label}: {option.label}",
            number(
                {"selector": name, "option": option.name}, settings.options_of(name)[option.name]
            ),
        )
        for name in names
        for option in SELECTORS[name].options
    ]
    return fold("Selector parameters", html.Div(controls, className="fields"))


def _error(settings: Settings, task: Task) -> html.Details:
    models = {name: model.label for name, model in MODELS.items() if task in model.tasks}
    controls = [
        _control(settings, "classifier", models),
        _control(settings, "protocol", PROTOCOLS),
        _control(settings, "shuffles", hint="A verdict on the signal takes 19."),
        _control(settings, "components", hint="At most."),
        _control(settings, "component_choice", COMPONENT_CHOICES),
        _control(settings, "scaling", SCALINGS),
        _control(
            settings,
            "pairing",
            PAIRINGS,
            "Paired means that each specimen was measured in several conditions, such as before "
            "and after.",
        ),
    ]
    return fold("Model, error and shuffles", html.Div(controls, className="fields"))


def _chance(settings: Settings) -> html.Details:
    hint = "A fixed order makes noise look stable. Use it only to compare with other tools."
    controls = [_control(settings, "ties", TIES, hint), _control(settings, "seed")]
    return fold("Ties and seed", html.Div(controls, className="fields"))


def _preset(settings: Settings) -> html.Div:
    hint = (
        "Six selectors, 5 × 10-fold, the Spearman map, the MLP and the optimistic consensus error."
    )
    chosen = dcc.Input(id={"setting": "preset"}, value=settings.preset, type="hidden")
    button = html.Button("Use the paper's protocol", id="paper")
    return html.Div(
        [button, html.Small(hint, id="paper-hint"), html.Div(chosen, hidden=True)],
        className="preset",
    )


def reading(kind: type[Input] | type[State]) -> dict[str, Any]:
    """A callback's argument for the whole form."""
    return {
        "settings": kind({"setting": ALL}, "value"),
        "selectors": kind({"selectors": ALL}, "value"),
        "options": kind({"selector": ALL, "option": ALL}, "value"),
        "omit": kind("omit", "data"),
        "steps": kind("step-names", "data", allow_optional=True),
        "numbers": kind({"step": ALL, "number": ALL}, "value"),
    }


def settings_from(form: dict[str, Any]) -> Settings:
    """From Dash's account of `reading`: an id and a value for each control."""
    values: dict[str, Any] = {item["id"]["setting"]: item.get("value") for item in form["settings"]}
    values["omit"] = form["omit"].get("value") or ()
    if form["selectors"]:
        ticked = {name for part in form["selectors"] for name in part["value"]}
        values["selectors"] = [name for name in SELECTORS if name in ticked]
        values["preprocessing"] = steps.as_text(
            steps.rows_in(form["steps"]["value"], form["numbers"])
        )
    used = {
        name for part in ("selectors", "bagged", "consensus") for name in values.get(part) or ()
    }
    values["options"] = {}
    for item in form["options"]:
        if (name := item["id"]["selector"]) in used:
            if item.get("value") is None:
                raise InputError(f"A parameter of {SELECTORS[name].label} is empty.")
            values["options"].setdefault(name, {})[item["id"]["option"]] = item["value"]
    return Settings.checked(values)


def register(app: Dash) -> None:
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
            [each["value"] for each in options if each["value"] in names] for options in lists
        ]
        return ticked, bool(ticked[-1])

    @app.callback(
        Output("paper-hint", "children"), Input("paper", "n_clicks"), prevent_initial_call=True
    )
    def use_paper(clicks: int) -> str:
        settings = PAPER | {"preset": "paper", "bagged": [], "consensus": []}
        set_props({"selectors": "usual"}, {"value": settings.pop("selectors")})
        set_props({"selectors": "more"}, {"value": []})
        for name, value in settings.items():
            set_props({"setting": name}, {"value": value})
        return "The settings are now the paper's. Its error is optimistic, and it has no shuffles."
