"""What was read, and a control for each guess."""

from typing import Any

from dash import dcc, html

from fsviz.data import Dataset
from fsviz.figures.rankings_preview import rankings_preview
from fsviz.reading.choices import Choices, Guess
from fsviz.reading.interpret import Reading
from fsviz.views.markup import cells_table
from fsviz.web.widgets import field, fold, graph, markup, message

ABOUT_THE_FILE = ("encoding", "separator", "decimal", "kind", "header_rows")
# A change to one of these changes which columns there are, so later choices start afresh.
STRUCTURAL = ("sheet", "encoding", "separator", "kind", "samples_in", "header_rows", "runs_in")
MOST_OPTIONS = 10_000


def account(reading: Reading) -> tuple[list[Any], list[Any]]:
    """What goes above the picture of the samples, and what goes below."""
    data = reading.data
    parts: list[Any] = []
    if data:
        parts.append(html.P(data.describe(), className="lead"))
    elif reading.fault:
        parts.append(message(reading.fault, "error"))
    parts += [_question(guess) for guess in reading.guesses if guess.doubt]
    below: list[Any] = []
    if data:
        parts += [message(warning, "warning") for warning in data.source.warnings]
        if isinstance(data, Dataset) and data.target is None:
            parts.append(
                message(
                    "No class was found. Choose it below, or start again and add a "
                    "table of classes.",
                    "warning",
                )
            )
        if not isinstance(data, Dataset):
            parts.append(graph("rankings-preview", rankings_preview(data)))
        below.append(html.Ul([html.Li(note) for note in data.source.notes], className="notes"))
    settled = [guess for guess in reading.guesses if not guess.doubt]
    plain = [_control(guess) for guess in settled if guess.choice not in ABOUT_THE_FILE]
    technical = [_control(guess) for guess in settled if guess.choice in ABOUT_THE_FILE]
    below.append(html.Div(plain, className="fields"))
    if technical:
        below.append(fold("File format", html.Div(technical, className="fields"), open=not data))
    if reading.cells:
        below.append(markup("cells", cells_table(reading.cells)))
    return parts, below


def _question(guess: Guess) -> html.Div:
    return html.Div([html.Span(guess.doubt), _control(guess)], className="message warning question")


def _control(guess: Guess) -> html.Label:
    id, several = {"choice": guess.choice}, isinstance(guess.value, tuple)
    control: Any = dcc.Input(id=id, value=guess.value, type="number", step=1, debounce=True)
    if guess.options:
        # Values go by number, since the browser would turn True into "true".
        offered = list(enumerate(guess.options.items()))
        if len(offered) > MOST_OPTIONS:
            offered = offered[: MOST_OPTIONS // 2] + offered[-MOST_OPTIONS // 2 :]
        options: Any = [{"value": i, "label": label} for i, (_, label) in offered]
        control = dcc.Dropdown(
            options, _shown(guess), id=id, multi=several, clearable=several,
            placeholder="Choose" if guess.needs_answer else "None",
            searchable=len(options) > 10, debounce=several, labels={"select_all": ""},
        )  # fmt: skip
    return field(Choices.model_fields[guess.choice].title or "", control)


def _shown(guess: Guess) -> Any:
    if guess.needs_answer:  # left blank, so that “None” too can be chosen
        return None
    keys = list(guess.options)
    if isinstance(guess.value, tuple):
        return [keys.index(value) for value in guess.value if value in keys]
    return keys.index(guess.value) if guess.value in keys else None if keys else guess.value


def revised(
    choices: dict[str, Any], reading: Reading, controls: list[dict[str, Any]]
) -> dict[str, Any]:
    """The choices, with every control that no longer shows what the reading gave it."""
    guesses, order = {guess.choice: guess for guess in reading.guesses}, list(Choices.model_fields)
    for control in controls:
        name, value = control["id"]["choice"], control.get("value")
        if name not in guesses or value == _shown(guesses[name]):
            continue
        if keys := list(guesses[name].options):
            value = (
                [keys[i] for i in value]
                if isinstance(value, list)
                else None
                if value is None
                else keys[value]
            )
        stale = (
            order[order.index(name) :]
            if name in STRUCTURAL
            else ["task", "leave_out", "groups"] * (name == "target")
        )
        choices = {key: given for key, given in choices.items() if key not in stale} | {name: value}
    return choices
