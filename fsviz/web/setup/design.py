"""The controls for batches and the test set."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from dash import ALL, Dash, Input, ctx, dcc, html, set_props

from fsviz.data import Dataset, Rankings
from fsviz.reading.alignment import FROM_TEST_FILE
from fsviz.study.partition import offered_test_set
from fsviz.study.settings import Settings
from fsviz.web.widgets import field, fold, number

TEST_SPLITS = {"random": "At random", "kennard_stone": "By Kennard-Stone"}
MOST_MARKS = 6


def layout(values: Mapping[str, Any], data: Dataset | Rankings | None, closed: bool) -> Any:
    """The menus depend on the columns, so they follow the reading."""
    if not isinstance(data, Dataset):
        return None
    named = {**data.columns, **({data.groups_name: data.groups} if data.groups_name else {})}
    levels = {
        name: list(dict.fromkeys(filter(None, np.asarray(column).tolist())))
        for name, column in named.items()
        if name != FROM_TEST_FILE
    }
    batches = {
        name: name for name, held in levels.items() if 2 <= len(held) <= len(data.samples) / 2
    }
    offer = offered_test_set(data)
    marks = [f"{n}={v}" for n, held in levels.items() if 2 <= len(held) <= MOST_MARKS for v in held]
    tests = {mark: mark.replace("=", " = ") for mark in filter(None, [offer, *marks])}
    if (given := values.get("test_where")) and given.rpartition("=")[0] in levels:
        tests[given] = given.replace("=", " = ")

    def menu(name: str, options: dict[str, str], hint: str = "") -> Any:
        offered: Any = [{"label": label, "value": key} for key, label in options.items()]
        value = values.get(name) if values.get(name) in options else None
        usual = Settings.model_fields[name].default
        control = dcc.Dropdown(
            offered, value or usual, id={"setting": name}, placeholder="None", searchable=False,
            clearable=usual is None,
        )  # fmt: skip
        return field(Settings.model_fields[name].title or name, control, hint)

    share = number({"setting": "test_share"}, values.get("test_share"))
    controls = [
        menu("batch", batches, "A day, plate or supplier. Resampling can then leave each one out."),
        menu("test_where", tests, "They take part in nothing but the last test."),
        field("Or a share held out", share, "Such as 0.25."),
        menu("test_split", TEST_SPLITS),
    ]
    noticed = offer and html.Div(
        [f"{tests[offer]} seems to mark test rows. ", html.Button("Use them", id={"offer": offer})],
        className="message offer",
        hidden=bool(values.get("test_where")),
        id="test-offer",
    )
    adding = [
        html.Button("Add a test file…", id="add-test"),
        html.Div(id="upload-status", role="status"),
    ]
    used = any(values.get(name) for name in ("batch", "test_where", "test_share"))
    return fold(
        "Batches and a test set",
        noticed,
        html.Div(controls, className="fields"),
        html.Div(adding, hidden=closed),
        open=bool(offer or used or FROM_TEST_FILE in data.columns),
    )


def register(app: Dash) -> None:
    @app.callback(Input({"offer": ALL}, "n_clicks"), prevent_initial_call=True)
    def use_offer(clicks: list[int | None]) -> None:
        if any(clicks):
            set_props({"setting": "test_where"}, {"value": ctx.triggered_id["offer"]})
            set_props({"setting": "test_share"}, {"value": None})
            set_props("test-offer", {"hidden": True})
