"""The controls for the test set."""

from typing import Any

import numpy as np
from dash import html

from fsviz.data import Dataset, Rankings
from fsviz.planning.roles import marked_test_rows
from fsviz.planning.settings import NONE
from fsviz.web.setup.draft import Draft, usual
from fsviz.web.setup.form import control
from fsviz.web.widgets import fold

MOST_MARKS = 6
UNSET = "From the data"


def layout(draft: Draft, data: Dataset | Rankings | None, upload: str) -> Any:
    """The menus depend on the columns, so they follow the reading."""
    if not isinstance(data, Dataset):
        return None
    values = dict(usual(data)) | draft.settings
    named = {**data.columns, **({data.groups_name: data.groups} if data.groups_name else {})}
    levels = {
        name: list(dict.fromkeys(filter(None, np.asarray(column).tolist())))
        for name, column in named.items()
    }
    offer = marked_test_rows(data)
    marks = [f"{n}={v}" for n, held in levels.items() if 2 <= len(held) <= MOST_MARKS for v in held]
    tests = {mark: mark.replace("=", " = ") for mark in filter(None, [offer, *marks])}
    given = values.get("test_where")
    if given and given.rpartition("=")[0] in levels:
        tests[given] = given.replace("=", " = ")
    none = {NONE: "None"}
    controls = [
        control(
            values,
            "test_where",
            "They take part in nothing but the last test.",
            none | tests,
            UNSET,
        ),
        control(values, "test_share", "In place of test rows, such as 0.25."),
        control(values, "test_split"),
    ]
    adding: Any = {"data-beside": upload, "data-tell": "test-files"}
    used = any(values.get(name) for name in ("test_where", "test_share"))
    return fold(
        "A test set",
        html.Div(controls, className="fields"),
        html.Button("Add a test file…", id="add-test", **adding),
        html.Div(id="upload-status", role="status"),
        open=bool(offer or used or data.test is not None),
    )
