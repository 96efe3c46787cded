"""The set-up page."""

from dataclasses import replace
from typing import Any

from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.exceptions import PreventUpdate

from fsviz.data import Dataset, InputError, listing
from fsviz.reading.files import File
from fsviz.reading.interpret import Reading
from fsviz.storage.study_file import is_study_file, read_study
from fsviz.study.estimate import seconds, slow_selectors
from fsviz.study.plan import Plan, open_again
from fsviz.study.settings import Settings
from fsviz.web.setup import design, form, guesses, samples, steps, trials
from fsviz.web.site import Site
from fsviz.web.widgets import duration, field, message


def layout(site: Site, upload: str, query: dict[str, str]) -> html.Div:
    earlier = site.store.record(query["from"]) if "from" in query else None
    settings, choices = (
        (earlier.settings, earlier.choices) if earlier else (Settings.checked({}), {})
    )
    if not earlier and is_study_file(files := site.store.files(upload)):
        return _opening(site, upload, files[0])
    reading = site.reading(upload, choices)
    if earlier and reading.data:
        settings = open_again(reading.data, settings)
    if toggled := query.get("omit"):
        omit = set(settings.omit) ^ set(Settings.checked({"omit": toggled}).omit)
        settings = settings.model_copy(update={"omit": tuple(sorted(omit))})
    if added := query.get("add"):
        steps_wanted = (*settings.preprocessing, *added.split(","))
        settings = Settings.checked(dict(settings) | {"preprocessing": steps_wanted})
    kept = site.store.upload(upload).kept
    name = earlier.name if earlier else reading.data.source.name if reading.data else ""
    above, below = guesses.account(reading)
    read = [
        html.H2("What was read"),
        html.Div(above, id="reading"),
        samples.layout(settings),
        html.Div(below, id="choosing"),
    ]
    study = [
        html.H2("The study"),
        field("Name", dcc.Input(id="name", value=name)),
        _without_own(site, earlier.id) if earlier else None,
        html.Div(form.layout(settings, reading.data), id="form"),
        html.Div(design.layout(dict(settings), reading.data, kept), id="design"),
        html.Div(id="estimate"),
        html.Div(id="run-message"),
        html.Button("Run", id="run", className="primary"),
    ]
    return html.Div(
        [
            html.H1("Set-up", className="unseen"),
            html.Section(read, className="card"),
            html.Section(study, className="card"),
            dcc.Store("upload", data=upload),
            dcc.Store("test-files"),
            dcc.Store("choices", data=choices),
        ],
        className="setup",
    )


def _without_own(site: Site, study: str) -> html.Div | None:
    own = site.jobs.status(study).parts and site.library.analysis(study).selections.own
    if not own:
        return None
    return message(f"Selectors written in Python cannot run here: {listing(list(own))}.", "warning")


def _opening(site: Site, upload: str, file: File) -> html.Div:
    """A study file needs no set-up. The Back button must not add it a second time."""
    if opened := next((r for r in site.own_studies() if r.upload == upload), None):
        link = dcc.Link(
            f"Open “{opened.name}”", href=site.url(f"study/{opened.id}"), className="button"
        )
        return html.Div(link, className="start")
    saved = read_study(file)
    results = saved.results
    site.submit(saved.name, results.data, results.settings, upload, {}, results)
    return html.Div("Opening…", className="start")


def _form_kind(reading: Reading) -> Any:
    data = reading.data
    return (data.task, data.features.axis is None) if isinstance(data, Dataset) else type(data)


def register(app: Dash, site: Site) -> None:
    form.register(app)
    design.register(app)
    steps.register(app, site)
    trials.register(app, site)
    samples.register(app, site)

    @app.callback(
        Output("choices", "data"),
        Output("reading", "children"),
        Output("choosing", "children"),
        Output("form", "children"),
        Output("design", "children"),
        Output("omit", "data"),
        Output("run-message", "children", allow_duplicate=True),
        Input({"choice": ALL}, "value"),
        Input("test-files", "data"),
        State("upload", "data"),
        State("choices", "data"),
        State({"setting": ALL}, "value"),
        prevent_initial_call=True,
    )
    def read_again(
        values: Any, added: list[str] | None, upload: str, choices: dict[str, Any], typed: Any
    ) -> tuple[Any, ...]:
        before = site.reading(upload, choices)
        revised = guesses.revised(choices, before, ctx.inputs_list[0])
        if ctx.triggered_id == "test-files":
            revised = choices | {"test_files": [*choices.get("test_files", ()), *(added or ())]}
        if revised == choices:
            raise PreventUpdate
        after = site.reading(upload, revised)
        same = _form_kind(after) == _form_kind(before)
        settings = no_update if same else form.layout(Settings.checked({}), after.data)
        typed = {item["id"]["setting"]: item.get("value") for item in ctx.states_list[2]}
        menus = design.layout(typed, after.data, site.store.upload(upload).kept)
        # Samples go by their numbers, which another layout gives to other samples.
        moved = any(revised.get(name) != choices.get(name) for name in guesses.STRUCTURAL)
        return revised, *guesses.account(after), settings, menus, [] if moved else no_update, None

    @app.callback(
        output=Output("estimate", "children"),
        inputs={
            "controls": form.reading(Input),
            "choices": Input("choices", "data"),
            "upload": State("upload", "data"),
        },
    )
    def estimate(controls: Any, choices: dict[str, Any], upload: str) -> Any:
        data = site.reading(upload, choices).data
        if not isinstance(data, Dataset) or data.target is None:
            return None
        try:
            plan = Plan.of(data, form.settings_from(ctx.args_grouping["controls"]))
        except InputError as error:
            return message(str(error), "warning")
        first, last = map(duration, seconds(plan))
        words = f"{len(plan.splits)} runs: first views in {first}, everything in {last}."
        slow = [
            message(
                f"{label} alone takes {duration(time)} on these data. Binning, a narrower range "
                "or fewer repeats would shorten that.",
                "warning",
            )
            for label, time in slow_selectors(plan)
        ]
        return [*slow, html.P(" ".join([*plan.notes, words]), className="hint")]

    @app.callback(
        output=Output("run-message", "children"),
        inputs={
            "clicks": Input("run", "n_clicks"),
            "controls": form.reading(State),
            "answers": State({"choice": ALL}, "value"),
            "choices": State("choices", "data"),
            "upload": State("upload", "data"),
            "name": State("name", "value"),
        },
        running=[(Output("run", "disabled"), True, False)],
        prevent_initial_call=True,
    )
    def run(choices: dict[str, Any], upload: str, name: str | None, **_: Any) -> Any:
        try:
            before = site.reading(upload, choices)
            choices = guesses.revised(choices, before, ctx.args_grouping["answers"])
            reading = site.reading(upload, choices)
            data = reading.required()
            # The questions were on the screen, so Run confirms the answers that were shown.
            left = tuple(str(guess.doubt) for guess in reading.guesses if guess.needs_answer)
            data = replace(data, source=replace(data.source, doubts=left))
            settings = form.settings_from(ctx.args_grouping["controls"])
            site.submit((name or "").strip() or data.source.name, data, settings, upload, choices)
        except InputError as error:
            return message(str(error), "error")
        return None
