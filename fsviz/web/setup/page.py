"""The set-up page."""

from dataclasses import replace
from typing import Any

from dash import (
    ALL,
    ClientsideFunction,
    Dash,
    Input,
    Output,
    State,
    ctx,
    dcc,
    html,
    no_update,
    set_props,
)

from fsviz.checked import split_names
from fsviz.data import Dataset, InputError, counted, listing
from fsviz.planning.estimate import seconds, slow_selectors
from fsviz.planning.partition import Partition
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared, undecided
from fsviz.planning.settings import NONE, Settings
from fsviz.reading.files import File
from fsviz.reading.interpret import Reading
from fsviz.reading.roles.replicates import regrouped
from fsviz.storage.study_file import is_study_file
from fsviz.techniques import technique_of
from fsviz.views.design import design_lines
from fsviz.views.finding import on_a_page
from fsviz.views.treatment import treatment_line, unsteady_line
from fsviz.views.words import sentence
from fsviz.web.setup import comparing, design, form, guesses, samples, steps
from fsviz.web.setup.draft import CORRECTION, Draft, controls, settings_from, step_rows
from fsviz.web.site import Site
from fsviz.web.typed import Empty
from fsviz.web.widgets import duration, fault, field, message

KEPT = (
    Input("draft", "data"),
    Input("choices", "data"),
    Input("name", "value"),
    Input("upload", "data"),
)


def _started_from(
    site: Site, upload: str, query: dict[str, str]
) -> tuple[Draft, dict[str, Any], str]:
    """The draft, the choices and the name: of an earlier study, or empty."""
    if "from" not in query:
        return Draft(), {}, ""
    earlier = site.store.record(query["from"])
    data, settings = site.reading(upload, earlier.choices).data, earlier.settings
    draft = Draft.of(undecided(data, settings) if isinstance(data, Dataset) else settings)
    if "today" in query:
        draft = Draft.for_today(settings)
    if query.get("adjust") == NONE:
        draft.settings["adjust"] = [NONE]
    draft.settings |= {name: NONE for name in (CORRECTION, "test_where") if query.get(name) == NONE}
    if query.get("qc_limit") == "0":
        draft.settings["qc_limit"] = 0
    choices = earlier.choices | ({"groups": NONE} if query.get("groups") == NONE else {})
    draft.omit = sorted(
        set(draft.omit) ^ set(Settings.checked({"omit": query.get("omit") or ()}).omit)
    )
    draft.steps[:0] = step_rows(split_names(query["first"])) if query.get("first") else []
    return draft, choices, earlier.name


def _as_left(site: Site, upload: str, typed: list[Any]) -> tuple[Draft, dict[str, Any], str]:
    """From what view.js kept of KEPT and the form."""
    draft, choices, name, _ = (item.get("value") for item in typed[: len(KEPT)])
    form = dict(zip(controls(Input), typed[len(KEPT) :], strict=True))
    return Draft(**draft).after(form, site.reading(upload, choices).data), choices, name


def layout(site: Site, upload: str, query: dict[str, str], typed: list[Any] | None) -> html.Div:
    files = site.files(upload)
    if "from" not in query and any(is_study_file([file]) for file in files):
        return _opening(site, upload, files)
    draft, choices, name = (
        _as_left(site, upload, typed) if typed else _started_from(site, upload, query)
    )
    reading = site.reading(upload, choices)
    name = name or (reading.data.source.name if reading.data else "")
    above, below = guesses.account(reading)
    read = [
        html.H2("What was read"),
        html.Div(above, id="reading"),
        html.Div(id="choice-message"),
        samples.layout(draft.omit),
        html.Div(below, id="choosing"),
    ]
    study = [
        html.H2("The study"),
        field("Name", dcc.Input(id="name", value=name)),
        _without_own(site, query["from"]) if "from" in query else None,
        html.Div(form.layout(draft, reading.data), id="form"),
        html.Div(design.layout(draft, reading.data, upload), id="design"),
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
            dcc.Store("draft", data=draft.model_dump()),
            dcc.Store("choices", data=choices),
        ],
        className="setup",
    )


def _without_own(site: Site, study: str) -> html.Div | None:
    own = site.jobs.status(study).parts and site.library.analysis(study).selections.own
    if not own:
        return None
    return message(f"Selectors written in Python cannot run here: {listing(list(own))}.", "warning")


def _opening(site: Site, upload: str, files: list[File]) -> html.Div:
    """Study files need no set-up."""
    if others := [file.name for file in files if not is_study_file([file])]:
        raise InputError(f"Study files open on their own. Drop them without {listing(others)}.")
    fresh, opened = not site.store.upload(upload).kept, site.adopt(upload)
    paths = [f"study/{record.id}" for record in opened]
    if fresh and len(opened) == 1:
        site.go_to(paths[0])
        return html.Div("Opening…", className="start")
    links = [
        html.Li(html.Div([dcc.Link(record.name, href=site.url(path)), html.Small(record.summary)]))
        for record, path in zip(opened, paths, strict=True)
    ]
    heading = html.H2("Now among your saved studies")
    return html.Div([heading, html.Ul(links, className="saved")], className="start")


def _form_kind(reading: Reading) -> Any:
    data = reading.data
    if not isinstance(data, Dataset):
        return type(data)
    return data.task, technique_of(data), bool(data.pools)


def _with_test_files(
    site: Site, choices: dict[str, Any], upload: str, names: list[str]
) -> tuple[str, dict[str, Any]]:
    """Files that cannot be a test set are refused, and change nothing."""
    revised = choices | {
        "test_files": list(dict.fromkeys([*choices.get("test_files", ()), *names])),
        "ignored_files": [name for name in choices.get("ignored_files", ()) if name not in names],
    }
    if why := site.reading(upload, revised).fault:
        raise InputError(why)
    return upload, revised


def register(app: Dash, site: Site) -> None:
    form.register(app)
    steps.register(app, site)
    comparing.register(app, site)
    samples.register(app, site)

    keep = ClientsideFunction("view", "keepTyped")
    app.clientside_callback(keep, *KEPT, *controls(Input).values(), prevent_initial_call=True)
    app.clientside_callback(
        "() => null",
        Output("run-message", "children", allow_duplicate=True),
        Input("choices", "data"),
        *controls(Input).values(),
        prevent_initial_call=True,
    )

    @app.callback(
        output={
            "choices": Output("choices", "data"),
            "account": (Output("reading", "children"), Output("choosing", "children")),
            "form": Output("form", "children"),
            "design": Output("design", "children"),
            "omit": Output("omit", "data"),
            "draft": Output("draft", "data"),
            "upload": Output("upload", "data"),
        },
        inputs={
            "answers": Input({"choice": ALL}, "value"),
            "added": Input("test-files", "data"),
            "batches": Input({"as-batch": ALL}, "n_clicks"),
            "upload": State("upload", "data"),
            "choices": State("choices", "data"),
            "earlier": State("draft", "data"),
            "typed": controls(State),
        },
        prevent_initial_call=True,
    )
    def read_again(
        added: dict[str, Any] | None, batches: list[int | None], upload: str,
        choices: dict[str, Any], earlier: Any, **_: Any,
    ) -> Any:  # fmt: skip
        before = site.reading(upload, choices)
        draft = Draft(**earlier).after(ctx.args_grouping["typed"], before.data)
        adding = added if ctx.triggered_id == "test-files" else None
        try:
            revised = guesses.revised(choices, before, ctx.args_grouping["answers"])
            if adding:
                upload, revised = _with_test_files(site, choices, **adding)
            elif any(batches) and isinstance(before.data, Dataset):
                draft.settings["batch"] = column = str(before.data.groups_name)
                revised = choices | {"groups": regrouped(before.data, [column]).groups_name or NONE}
            after = site.reading(upload, revised)
        except InputError as error:
            if adding:
                set_props(
                    "upload-status",
                    {"children": on_a_page(str(error)), "className": "message error"},
                )
            else:
                set_props("choice-message", {"children": message(str(error), "error")})
            return no_update
        set_props("choice-message", {"children": None})
        if revised == choices and not adding:
            return no_update
        # Samples go by their numbers, which another layout gives to other samples.
        moved = any(revised.get(name) != choices.get(name) for name in guesses.STRUCTURAL)
        same = _form_kind(after) == _form_kind(before)
        return {
            "choices": revised,
            "account": guesses.account(after),
            "form": no_update if same else form.layout(draft, after.data),
            "design": design.layout(draft, after.data, upload),
            "omit": [] if moved else no_update,
            "draft": draft.model_dump(),
            "upload": upload,
        }

    @app.callback(
        output=Output("estimate", "children"),
        inputs={
            "form": controls(Input),
            "choices": Input("choices", "data"),
            "upload": State("upload", "data"),
        },
    )
    def estimate(form: Any, choices: dict[str, Any], upload: str) -> Any:
        data = site.reading(upload, choices).data
        if not isinstance(data, Dataset) or data.target is None:
            return None
        try:
            data, settings = prepared(data, settings_from(ctx.args_grouping["form"]))
            assert isinstance(data, Dataset)
            plan = Plan.of(data, settings)
        except Empty:
            return None
        except InputError as error:
            return fault(error, "warning")
        first, last = map(duration, seconds(plan))
        words = f"{counted(len(plan.splits), 'run')}: first views in {first}, everything in {last}."
        slow = [
            message(
                f"{label} alone takes {duration(time)} on these data. Binning, a narrower range "
                "or fewer repeats would shorten that.",
                "warning",
            )
            for label, time in slow_selectors(plan)
        ]
        sizes = len(plan.splits), len(plan.features)
        lines = design_lines(Partition.of(data, settings), plan.design, settings, *sizes)
        lines[:0] = treatment_line(data), unsteady_line(data, settings)
        return [*slow, html.P(on_a_page(sentence(*lines, words)), className="hint")]

    @app.callback(
        output=Output("run-message", "children"),
        inputs={
            "clicks": Input("run", "n_clicks"),
            "form": controls(State),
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
            left = tuple(
                each for each in data.source.notes if each.level != "question" or each["open"]
            )
            data = replace(data, source=replace(data.source, notes=left))
            settings = settings_from(ctx.args_grouping["form"])
            site.submit((name or "").strip() or data.source.name, data, settings, upload, choices)
        except InputError as error:
            return fault(error, "error")
        return None
