"""The guide: the words of a study on a real example, and then experiments with the measures."""

from functools import cache
from typing import Any

from dash import Dash, Input, Output, html, no_update

from fsviz.analysis.experiments import Sizes, experiments
from fsviz.analysis.study import Analysis
from fsviz.api import read
from fsviz.bundled import bundled
from fsviz.data import InputError
from fsviz.execution.workers import Threads
from fsviz.figures.experiments import experiment_figure
from fsviz.figures.stability import stability_figure
from fsviz.planning.settings import Settings
from fsviz.study.stages import run_to_end
from fsviz.views.guide import K, guide_parts, steadier
from fsviz.web.site import Site
from fsviz.web.typed import Empty, typed_number
from fsviz.web.widgets import field, graph, markup, message, number

LABELS = {"runs": "N, runs", "features": "p, features", "k": "k, list size"}
EXAMPLE = {"selectors": ["anova_f", "one_r"], "preprocessing": "none", "classifier": "ridge"}


@cache
def _example() -> Analysis:
    coffee = read(bundled("sample_data") / "coffee.csv", unit="cm-1")
    return Analysis(run_to_end(coffee, Settings.checked(EXAMPLE), Threads()))


def layout() -> html.Div:
    example = _example()
    before, after = guide_parts(example)
    curves = stability_figure(
        example, example.view(k=K, measures="kuncheva", selectors=steadier(example))
    )
    controls = [
        field(label, number(f"guide-{name}", Sizes.model_fields[name].default, 0.5))
        for name, label in LABELS.items()
    ]
    return html.Div(
        [
            markup("guide", before),
            html.Div(graph("example", curves), className="card"),
            markup("guide-rest", after, "guide"),
            html.Div(controls, className="fields"),
            html.Div(id="experiments", className="experiments"),
        ],
        className="start",
    )


def register(app: Dash, site: Site) -> None:
    @app.callback(
        Output("experiments", "children"), [Input(f"guide-{name}", "value") for name in LABELS]
    )
    def run(*values: Any) -> Any:
        try:
            sizes = {n: typed_number(v, LABELS[n]) for n, v in zip(LABELS, values, strict=True)}
            found = experiments(Sizes.checked(sizes))
        except Empty:
            return no_update
        except InputError as error:
            return message(str(error), "error")
        return [
            html.Section(
                [
                    html.H3(measure.title),
                    graph(f"experiment-{i}", experiment_figure(measure)),
                    html.P(measure.lesson, className="hint"),
                ],
                className="card",
            )
            for i, measure in enumerate(found)
        ]
