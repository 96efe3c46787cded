"""What was read, and a control for each guess."""

from collections.abc import Sequence
from typing import Any

from dash import html

from fsviz.data import Dataset
from fsviz.figures.rankings_preview import rankings_preview
from fsviz.notes import Note
from fsviz.reading.choices import Choices, Guess
from fsviz.reading.interpret import Reading, interpret
from fsviz.reading.roles.groupings import OR_BATCHES
from fsviz.views.finding import on_a_page
from fsviz.views.markup import cells_table
from fsviz.views.notes import said, worded
from fsviz.web.elements import Checklist, Select, Several
from fsviz.web.typed import typed_number
from fsviz.web.widgets import data_zone, field, fold, graph, markup, message, number

ABOUT_THE_FILE = ("encoding", "separator", "decimal", "kind", "header_rows")
# A change to one of these can give the samples other numbers.
STRUCTURAL = (
    "ignored_files", "sheet", "encoding", "separator", "kind", "samples_in", "header_rows",
    "runs_in",
)  # fmt: skip
# Answers that were about one target, or one way round, and say nothing of another.
MEANT_FOR = {"target": ("task",), "samples_in": ("header_rows",), "runs_in": ("header_rows",)}
MOST_OPTIONS = 10_000
CONFIRMED = "confirmed "  # before a choice's name, in the id of the box that confirms its guess


def account(reading: Reading) -> tuple[list[Any], list[Any]]:
    """What goes above the picture of the samples, and what goes below."""
    data = reading.data
    parts: list[Any] = []
    if data:
        parts.append(html.P(data.describe(), className="lead"))
    # With data, a fault is a test file's, unless a question with no answer explains it.
    if reading.fault and not (data and any(g.doubt and g.value is None for g in reading.guesses)):
        parts.append(message(reading.fault, "error"))
    parts += [_question(guess, guess.doubt) for guess in reading.guesses if guess.doubt]
    below: list[Any] = []
    if data:
        parts += [message(warning, "warning") for warning in said(data.source, "warning")]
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
        below.append(
            html.Ul(
                [html.Li(on_a_page(note)) for note in said(data.source, "note")], className="notes"
            )
        )
    below += controls_for([guess for guess in reading.guesses if not guess.doubt], not data)
    if not data:
        below += data_zone("Or drop another file here")
    if reading.cells:
        below.append(markup("cells", cells_table(reading.cells)))
    return parts, below


def controls_for(guesses: Sequence[Guess], unfolded: bool = False) -> list[Any]:
    """Those about the file's format are folded away."""
    plain = [control(guess) for guess in guesses if guess.choice not in ABOUT_THE_FILE]
    technical = [control(guess) for guess in guesses if guess.choice in ABOUT_THE_FILE]
    parts: list[Any] = [html.Div(plain, className="fields")]
    if technical:
        parts.append(fold("File format", html.Div(technical, className="fields"), open=unfolded))
    return parts


def _question(guess: Guess, doubt: Note) -> html.Div:
    answers = [control(guess)]
    if guess.value is not None:
        id = {"choice": CONFIRMED + guess.choice}
        of_specimens = doubt.code in (OR_BATCHES, "one_file_a_class")
        words = "They are specimens" if of_specimens else "That is right"
        answers.append(Checklist(id, words, {0: words}, [], "listed"))
    if doubt.code == OR_BATCHES:
        answers.append(html.Button("They are batches", id={"as-batch": doubt["column"]}))
    asked = html.Span(on_a_page(worded(doubt)))
    return html.Div([asked, html.Div(answers)], className="message warning question")


def control(guess: Guess, kind: str = "choice") -> Any:
    id, title = {kind: guess.choice}, Choices.model_fields[guess.choice].title or ""
    if not guess.options:
        return field(title, number(id, guess.value, debounce=True))
    # Values go by number, since the browser would turn True into "true".
    offered = list(enumerate(guess.options.values()))
    if len(offered) > MOST_OPTIONS:
        offered = offered[: MOST_OPTIONS // 2] + offered[-MOST_OPTIONS // 2 :]
    if isinstance(guess.value, tuple):
        return field(
            title, Several(id, title, dict(offered), _shown(guess), None, len(offered) > 10)
        )
    return field(title, Select(id, title, dict(offered), _shown(guess)))


def _shown(guess: Guess) -> Any:
    keys = list(guess.options)
    if isinstance(guess.value, tuple):
        return [keys.index(value) for value in guess.value if value in keys]
    return keys.index(guess.value) if guess.value in keys else None if keys else guess.value


def revised(
    choices: dict[str, Any], reading: Reading, controls: list[dict[str, Any]]
) -> dict[str, Any]:
    """The choices, with every control that no longer shows what the reading gave it."""
    guesses = {guess.choice: guess for guess in reading.guesses}
    answers: dict[str, Any] = {}
    for control in controls:
        name, value = control["id"]["choice"], control.get("value")
        guess = guesses.get(name.removeprefix(CONFIRMED))
        if guess and name != guess.choice and value:
            answers.setdefault(guess.choice, guess.value)
        elif guess and name == guess.choice and (answer := _answer(guess, value)) != guess.value:
            answers[name] = answer
    if "test_files" in answers:  # one that is unticked is removed, and never trained on
        unticked = [f for f in guesses["test_files"].value if f not in answers["test_files"]]
        answers["ignored_files"] = (*choices.get("ignored_files", ()), *unticked)
    if "file_values" in answers:
        answers["file_values"] = _one_for_each_file(answers["file_values"], guesses["file_values"])
    if not answers:
        return choices
    stale = {later for name in answers for later in MEANT_FOR.get(name, ())}
    kept = {name: given for name, given in choices.items() if name not in stale}
    changed = {name: list(a) if isinstance(a, tuple) else a for name, a in answers.items()}
    return _still_possible(kept, changed, reading)


def _answer(guess: Guess, shown: Any) -> Any:
    if not guess.options:
        title = str(Choices.model_fields[guess.choice].title)
        return typed_number(shown, title) if shown is not None and str(shown).strip() else None
    keys = list(guess.options)
    if shown == _shown(guess):
        return guess.value
    if isinstance(shown, list):
        return tuple(keys[i] for i in shown)
    return None if shown is None else keys[shown]


def _one_for_each_file(answers: tuple[str, ...], before: Guess) -> tuple[str, ...]:
    """A new tick replaces the one that its file had."""
    oldest_first = sorted(answers, key=lambda answer: answer not in before.value)
    return tuple({answer.rpartition("=")[0]: answer for answer in oldest_first}.values())


def _still_possible(
    earlier: dict[str, Any], changed: dict[str, Any], reading: Reading
) -> dict[str, Any]:
    """Only an earlier answer that names what is no longer there is given up."""
    while earlier.keys() - changed.keys():
        after = interpret(reading.files, Choices.checked(earlier | changed))
        name = after.impossible
        if name is None or name in changed or name not in earlier:
            break
        offered = next(guess.options for guess in after.guesses if guess.choice == name)
        given = earlier.pop(name)
        if isinstance(given, list) and 0 < len(left := [g for g in given if g in offered]) < len(
            given
        ):
            earlier[name] = left
    return earlier | changed
