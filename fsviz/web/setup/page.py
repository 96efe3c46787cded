"""The set-up page."""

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
from fsviz.planning.roles import prepared, roles_of, undecided
from fsviz.planning.settings import NONE, Settings
from fsviz.reading.files import File
from fsviz.reading.interpret import Reading
from fsviz.reading.roles.properties import properties_of
from fsviz.storage.study_file import is_study_file
from fsviz.techniques import technique_of
from fsviz.views.design import allowed_for, design_lines, design_warnings
from fsviz.views.finding import on_a_page
from fsviz.views.notes import worded
from fsviz.views.treatment import treatment_line, unsteady_line
from fsviz.views.words import duration, sentence
from fsviz.web.setup import answers, comparing, design, form, questions, samples, steps, table
from fsviz.web.setup.draft import CORRECTION, Draft, controls, settings_from, step_rows, usual
from fsviz.web.site import Site
from fsviz.web.typed import Empty
from fsviz.web.widgets import fault, field, message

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
    if query.get("count_level"):
        draft.settings["count_level"] = True
    draft.settings |= {name: NONE for name in (CORRECTION, "test_where") if query.get(name) == NONE}
    if query.get("qc_limit") == "0":
        draft.settings["qc_limit"] = 0
    choices = earlier.choices | ({"groups": NONE} if query.get("groups") == NONE else {})
    if isinstance(data, Dataset):
        choices = answers.with_roles(choices, _as_roles(draft, data))
    if query.get("covariates") == NONE:
        choices = answers.with_roles(choices, dict.fromkeys(settings.covariates, "nothing"))
    if "ignore" in query:
        choices = answers.with_roles(choices, {query["ignore"]: "nothing"})
    draft.omit = sorted(
        set(draft.omit) ^ set(Settings.checked({"omit": query.get("omit") or ()}).omit)
    )
    draft.steps[:0] = step_rows(split_names(query["first"])) if query.get("first") else []
    return draft, choices, earlier.name


def _as_roles(draft: Draft, data: Dataset) -> dict[str, str]:
    """Takes the batch and the covariates out of the draft: here they are set in the table."""
    batch, adjust = draft.settings.pop("batch", None), draft.settings.pop("adjust", None)
    if draft.settings.get("preset"):
        return {}
    found = roles_of(data, Settings.checked({}))
    said = {"batch": [batch] if batch else None, "covariate": adjust}
    roles = {name: "nothing" for name, role in found.items() if said.get(role) is not None}
    roles |= {name: role for role, names in said.items() for name in names or () if name != NONE}
    if adjust == [NONE]:
        draft.settings["count_level"] = True
    return roles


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
    above, below = questions.account(reading, choices.get("test_files", []))
    selectors, settings = form.layout(draft, reading.data)
    run = html.Button("Run", id="run", className="primary", disabled=questions.is_waiting(reading))
    start = [
        field("Name", dcc.Input(id="name", value=name)),
        html.Div(selectors, id="selector-menu"),
        run,
    ]
    first = [
        html.Div(above, id="reading"),
        html.Div(id="choice-message"),
        html.Div(id="allowed-for"),
        _without_own(site, query["from"]) if "from" in query else None,
        html.Div(start, className="go"),
        html.P("Run waits for your answer above.", className="hint waiting"),
        html.Div(id="run-message"),
        html.Div(id="estimate"),
    ]
    more = [
        html.H2("More settings"),
        html.Div(design.layout(draft, reading.data, upload), id="design"),
        html.Div(settings, id="form"),
    ]
    return html.Div(
        [
            html.H1("Set-up", className="unseen"),
            html.Section([html.Div(first), samples.layout(draft.omit)], className="card first"),
            html.Section(table.layout(below), className="card"),
            html.Section(more, className="card"),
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
    return data.task, technique_of(data), bool(data.pools), usual(data).repeats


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
    table.register(app, site)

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
            "form": (Output("selector-menu", "children"), Output("form", "children")),
            "waiting": Output("run", "disabled"),
            "design": Output("design", "children"),
            "omit": Output("omit", "data"),
            "draft": Output("draft", "data"),
            "upload": Output("upload", "data"),
        },
        inputs={
            "menus": Input({"choice": ALL}, "value"),
            "added": Input("test-files", "data"),
            "pointed": Input("pointed", "data"),
            "upload": State("upload", "data"),
            "choices": State("choices", "data"),
            "earlier": State("draft", "data"),
            "typed": controls(State),
        },
        prevent_initial_call=True,
    )
    def read_again(
        added: dict[str, Any] | None,
        pointed: dict[str, str] | None,
        upload: str,
        choices: dict[str, Any],
        earlier: Any,
        **_: Any,
    ) -> Any:
        before = site.reading(upload, choices)
        draft = Draft(**earlier).after(ctx.args_grouping["typed"], before.data)
        adding = added if ctx.triggered_id == "test-files" else None
        try:
            said = answers.changed(choices, before, ctx.args_grouping["menus"])
            if pointed and ctx.triggered_id == "pointed":
                said = answers.pointed(choices, before, pointed["column"], pointed["action"])
            revised = choices
            if adding:
                upload, revised = _with_test_files(site, choices, **adding)
            elif said:
                revised, draft.waiting = answers.revised(choices, said, before, draft.waiting)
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
        moved = any(revised.get(name) != choices.get(name) for name in answers.STRUCTURAL)
        same = _form_kind(after) == _form_kind(before)
        return {
            "choices": revised,
            "account": questions.account(after, revised.get("test_files", [])),
            "waiting": questions.is_waiting(after),
            "form": (no_update, no_update) if same else form.layout(draft, after.data),
            "design": design.layout(draft, after.data, upload),
            "omit": [] if moved else no_update,
            "draft": draft.model_dump(),
            "upload": upload,
        }

    @app.callback(
        output=[Output("allowed-for", "children"), Output("estimate", "children")],
        inputs={
            "form": controls(Input),
            "choices": Input("choices", "data"),
            "upload": State("upload", "data"),
        },
    )
    def estimate(form: Any, choices: dict[str, Any], upload: str) -> Any:
        data = site.reading(upload, choices).data
        if not isinstance(data, Dataset) or data.target is None:
            return None, None
        try:
            data, settings = prepared(data, settings_from(ctx.args_grouping["form"]))
            assert isinstance(data, Dataset)
            plan = Plan.of(data, settings)
        except Empty:
            return no_update, None
        except InputError as error:
            return None, fault(error, "warning")
        properties, (to_views, to_end) = len(properties_of(data)), seconds(plan)
        first, last = duration(to_views), duration(to_end * max(1, properties))
        for_each = f" for each of {properties} properties" if properties else ""
        runs = counted(len(plan.splits), "run")
        words = f"{runs}{for_each}: first views in {first}, everything in {last}."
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
        warnings = [message(text, "warning") for text in design_warnings(data)]
        hint = html.P(on_a_page(sentence(words, *lines)), className="hint")
        return [html.P(allowed_for(settings)), *warnings], [*slow, hint]

    @app.callback(
        output=Output("run-message", "children"),
        inputs={
            "clicks": Input("run", "n_clicks"),
            "form": controls(State),
            "menus": State({"choice": ALL}, "value"),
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
            if said := answers.changed(choices, before, ctx.args_grouping["menus"]):
                choices = answers.revised(choices, said, before, {})[0]  # given just before
            reading = site.reading(upload, choices)
            data = reading.required()
            for guess in reading.guesses:
                if guess.doubt:
                    raise InputError(f"Run waits for your answer. {worded(guess.doubt)}")
            settings = settings_from(ctx.args_grouping["form"])
            site.submit((name or "").strip() or data.source.name, data, settings, upload, choices)
        except InputError as error:
            return fault(error, "error")
        return None
