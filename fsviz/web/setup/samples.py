"""The samples on the set-up page: look at them, and leave some out."""

import json
from functools import lru_cache
from typing import Any

import numpy as np
from dash import (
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

from fsviz.data import Dataset, InputError
from fsviz.figures import theme
from fsviz.figures.samples import samples_figure
from fsviz.planning.correcting import Corrections
from fsviz.planning.partition import Partition
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.prediction.screening import Screening
from fsviz.views.design import columns_table
from fsviz.views.markup import text_table
from fsviz.views.samples import HINT, odd_samples, spectra_flags
from fsviz.web.setup import draft
from fsviz.web.site import Site
from fsviz.web.typed import Empty
from fsviz.web.widgets import fold, graph, markup, sample_controls

SHAPING = (
    "preprocessing",
    "missing",
    "qc_limit",
    "omit",
    "batch",
    "adjust",
    "test_where",
    "test_share",
    "test_split",
    "seed",
    "preset",
)


def layout(omit: list[int]) -> html.Div:
    return html.Div(
        [
            sample_controls([], None, "raw", "setup-"),
            graph("preview"),
            html.P(f"{HINT} Click a point to see its values.", className="hint"),
            markup("odd"),
            dcc.Store("setup-sample"),
            dcc.Store("omit", data=omit),
            dcc.Store("omit-toggled"),
            dcc.Store("screened"),
        ],
        id="samples-panel",
    )


def register(app: Dash, site: Site) -> None:
    @lru_cache(2)
    def screened(upload: str, choices: str, settings: str) -> Screening:
        read = site.reading(upload, json.loads(choices)).data
        assert read
        data, chosen = prepared(read, Settings.model_validate_json(settings))
        assert isinstance(data, Dataset)
        partition, correction = Partition.of(data, chosen), data.treatment
        if data.target:
            design = partition.design(chosen)
            corrections = Corrections.of(partition.studied, chosen)
            correction = corrections.chosen(design, np.arange(len(design.y)))
        return Screening.of(partition, chosen, correction)

    site.on_submit.append(screened.cache_clear)

    @app.callback(
        output=[
            Output("samples-panel", "hidden"),
            Output("preview", "figure"),
            Output({"markup": "odd"}, "data"),
            Output("columns", "children"),
            Output("screened", "data"),
        ],
        inputs={
            "controls": draft.controls(Input),
            "choices": Input("choices", "data"),
            "colour_by": Input("setup-colour-by", "value"),
            "spectra": Input("setup-sample-spectra", "value"),
            "picked": Input("setup-sample", "data"),
            "upload": State("upload", "data"),
            "drawn": State("screened", "data"),
        },
    )
    def show(
        choices: dict[str, Any],
        colour_by: str | None,
        spectra: str,
        picked: int | None,
        upload: str,
        drawn: str | None,
        **_: Any,
    ) -> Any:
        if not isinstance(site.reading(upload, choices).data, Dataset):
            return True, theme.notice(""), "", None, None
        try:
            settings = draft.settings_from(ctx.args_grouping["controls"])
            key = json.dumps(choices), settings.model_dump_json(include=set(SHAPING))
            wanted = repr((key, colour_by, spectra, picked))
            if wanted == drawn:
                return [no_update] * 5
            screening = screened(upload, *key)
        except Empty:
            return [no_update] * 5
        except InputError:  # it is said beside its cause, or above Run
            waiting = theme.notice("The samples show here once the set-up has no fault.")
            return False, waiting, "", None, None
        set_props(
            "setup-colour-by", {"options": [{"value": n, "label": n} for n in screening.colourings]}
        )
        flags, table = spectra_flags(screening), columns_table(screening.data)
        roles = markup("roles", text_table(table, "The other columns"))
        columns = fold("Why each column has its role", roles) if len(table) else None
        return (
            False,
            samples_figure(screening, flags, colour_by, spectra == "processed", picked),
            odd_samples(screening, flags, picked, "set-up"),
            columns,
            wanted,
        )

    app.clientside_callback(
        "click => click?.points[0].customdata ?? dash_clientside.no_update",
        Output("setup-sample", "data", allow_duplicate=True),
        Input("preview", "clickData"),
        prevent_initial_call=True,
    )
    app.clientside_callback(
        ClientsideFunction("view", "toggleSamples"),
        Output("omit", "data", allow_duplicate=True),
        Input("omit-toggled", "data"),
        State("omit", "data"),
        prevent_initial_call=True,
    )
