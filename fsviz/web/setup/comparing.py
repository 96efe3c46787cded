"""The choice among corrections, as the study will make it. It follows the set-up."""

from typing import Any

import numpy as np
from dash import ALL, Dash, Input, Output, State, ctx, html, no_update
from dash.exceptions import PreventUpdate

from fsviz.data import Dataset, InputError
from fsviz.planning.correcting import Corrections
from fsviz.planning.partition import Partition
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.preprocessing.recipe import parsed
from fsviz.preprocessing.steps import STEPS
from fsviz.views.study_notes import correction_name
from fsviz.views.words import amount, capitalised
from fsviz.web.setup import draft, steps
from fsviz.web.site import Site
from fsviz.web.typed import Empty
from fsviz.web.widgets import message


def layout() -> html.Div:
    return html.Div(
        [html.Button("Compare preprocessing", id="compare-steps"), html.Div(id="trials")]
    )


def _table(data: Dataset, settings: Settings) -> list[Any]:
    own = tuple(step for step in settings.steps if not parsed(step)[0].corrects)
    automatic = settings.model_copy(update={"preprocessing": (*own, "auto")})
    treated, automatic = prepared(data, automatic)
    assert isinstance(treated, Dataset)
    partition = Partition.of(treated, automatic)
    design, corrections = partition.design(automatic), Corrections.of(partition.studied, automatic)
    every = np.arange(len(design.y))
    chosen, errors = corrections.chosen(design, every), corrections.errors(design, every)
    rows = []
    for correction, error in errors.items():
        name = capitalised(correction_name(correction))
        use = html.Button("Use", id={"trial": ",".join(correction)}, title=f"Use: {name}")
        text = f"{error:.1%}" if data.classes else amount(error)
        title = f"{name} (the automatic choice)" if correction == chosen else name
        look = "strong" if correction == chosen else ""
        rows.append(
            html.Tr([html.Th(title, scope="row"), html.Td(text), html.Td(use)], className=look)
        )
    head = [
        html.Th(t, scope="col")
        for t in ("Correction", "Balanced error" if data.classes else "RMSE")
    ]
    hint = (
        "A ridge model on every feature, with each specimen left out in turn. The automatic choice "
        "is the simplest whose fit no other clearly beats. The study's error allows for that "
        "choice, but not for one that you make from this table."
    )
    table = html.Table([html.Thead(html.Tr([*head, html.Td()])), html.Tbody(rows)])
    return [table, html.P(hint, className="hint")]


def register(app: Dash, site: Site) -> None:
    @app.callback(
        output=Output("trials", "children"),
        inputs={
            "clicks": Input("compare-steps", "n_clicks"),
            "controls": draft.controls(Input),
            "choices": Input("choices", "data"),
            "upload": State("upload", "data"),
        },
        prevent_initial_call=True,
    )
    def compare(clicks: int | None, choices: dict[str, Any], upload: str, **_: Any) -> Any:
        if not clicks:
            return no_update
        try:
            data = site.reading(upload, choices).required()
            assert isinstance(data, Dataset)
            return _table(data, draft.settings_from(ctx.args_grouping["controls"]))
        except Empty:
            return None
        except InputError as error:
            return message(str(error), "warning")

    @app.callback(
        Output("steps", "children", allow_duplicate=True),
        Output("step-names", "data", allow_duplicate=True),
        Output({"setting": draft.CORRECTION}, "value"),
        Output("preprocessing", "open"),
        Input({"trial": ALL}, "n_clicks"),
        State("step-names", "data"),
        State({"step": ALL, "number": ALL}, "value"),
        prevent_initial_call=True,
    )
    def use(clicks: list[int | None], names: list[str], numbers: Any) -> Any:
        """Ranges and conversions stay."""
        if not any(clicks):
            raise PreventUpdate
        rows = draft.typed_rows(names, ctx.states_list[1])
        rows = [row for row in rows if not STEPS[row[0]].corrects]
        added = draft.step_rows(list(filter(None, ctx.triggered_id["trial"].split(","))))
        return *steps.listed(rows + [row for row in added if row not in rows]), "none", True
