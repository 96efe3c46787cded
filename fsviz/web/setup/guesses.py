"""A control for each guess of the reader."""

from collections.abc import Sequence
from typing import Any

from dash import html

from fsviz.reading.choices import Choices, Guess
from fsviz.reading.rankings.meanings import MEANINGS
from fsviz.web.elements import Select, Several
from fsviz.web.widgets import field, fold, number

ABOUT_THE_FILE = ("encoding", "separator", "decimal", "kind", "samples_in")
MOST_OPTIONS = 10_000
CONFIRMED = "confirmed "  # before a choice's name, in the id of the box that confirms its guess
OF_FILE = "values of "  # before a file's name, in the id of its menu


def controls_for(guesses: Sequence[Guess], unfolded: bool = False) -> list[Any]:
    """Those about the file's format are folded away."""
    plain = [control(guess) for guess in guesses if guess.choice not in ABOUT_THE_FILE]
    technical = [control(guess) for guess in guesses if guess.choice in ABOUT_THE_FILE]
    parts: list[Any] = [html.Div(plain, className="fields")]
    if technical:
        parts.append(fold("File format", html.Div(technical, className="fields"), open=unfolded))
    return parts


def control(guess: Guess, kind: str = "choice", title: str = "") -> Any:
    id, title = {kind: guess.choice}, title or str(Choices.model_fields[guess.choice].title)
    if guess.choice == "file_values":
        return _menu_for_each_file(guess)
    if not guess.options:
        return field(title, number(id, guess.value, debounce=True))
    # Values go by number, since the browser would turn True into "true".
    offered = list(enumerate(guess.options.values()))
    if len(offered) > MOST_OPTIONS:
        offered = offered[: MOST_OPTIONS // 2] + offered[-MOST_OPTIONS // 2 :]
    if isinstance(guess.value, tuple):
        several = Several(id, title, dict(offered), shown(guess), None, len(offered) > 10)
        return field(title, several)
    return field(title, Select(id, title, dict(offered), shown(guess)))


def _menu_for_each_file(guess: Guess) -> html.Div:
    menus = [
        field(name, Select({"choice": OF_FILE + name}, name, dict(MEANINGS.items()), meaning))
        for name, _, meaning in (item.rpartition("=") for item in guess.value)
    ]
    return html.Div(menus, className="each-file")


def shown(guess: Guess) -> Any:
    """The value of its control."""
    keys = list(guess.options)
    if isinstance(guess.value, tuple):
        return [keys.index(value) for value in guess.value if value in keys]
    return keys.index(guess.value) if guess.value in keys else None if keys else guess.value
