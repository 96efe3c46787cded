"""What was read, the three questions, and any other that is open."""

from dataclasses import replace
from typing import Any

from dash import html

from fsviz.data import Dataset, counted
from fsviz.figures.rankings_preview import rankings_preview
from fsviz.reading.choices import NONE, Guess
from fsviz.reading.files import TEST
from fsviz.reading.interpret import Reading
from fsviz.reading.roles.groupings import OR_BATCHES
from fsviz.views.finding import on_a_page
from fsviz.views.markup import cells_table
from fsviz.views.notes import said, worded
from fsviz.web.elements import Checklist
from fsviz.web.setup.guesses import CONFIRMED, control, controls_for
from fsviz.web.widgets import data_zone, graph, markup, message

# Each question, with the choices that answer it.
THREE = {
    "What was measured?": ("technique", "unit", "ordinate"),
    "What do you want to tell apart, or predict?": ("target", "task", "properties"),
    "Which rows are one specimen?": ("groups",),
}
NO_TARGET = "Choose it here, or start again and add a table of classes."


def is_waiting(reading: Reading) -> bool:
    """Whether Run must wait."""
    no_target = isinstance(reading.data, Dataset) and reading.data.target is None
    return bool(reading.questions or reading.fault or no_target)


def account(reading: Reading, test_files: list[str]) -> tuple[list[Any], list[Any]]:
    """What goes above Run, and what goes with the table."""
    data, guesses = reading.data, _with_a_menu_for_each_file(reading.guesses)
    above: list[Any] = [html.P(_lead(reading), className="lead")] if data else []
    # With data, a fault is a test file's, unless a question with no answer explains it.
    if reading.fault and not (data and any(g.doubt and g.value is None for g in guesses.values())):
        above.append(message(reading.fault, "error"))
    three = _three(guesses) if isinstance(data, Dataset) and guesses else []
    above += [_other(guess) for guess in guesses.values() if guess.doubt]
    above += three + [_test_file(name) for name in test_files]
    below = controls_for([guess for guess in guesses.values() if not guess.doubt], not data)
    if data:
        above += [message(warning, "warning") for warning in said(data.source, "warning")]
        notes = [html.Li(on_a_page(note)) for note in said(data.source, "note")]
        below.insert(0, html.Ul(notes, className="notes"))
    else:
        above += data_zone("Or drop another file here")
    if data and not isinstance(data, Dataset):
        above.append(graph("rankings-preview", rankings_preview(data)))
    if reading.cells and not reading.shown:
        below.insert(0, markup("cells", cells_table(reading.cells)))
    return above, below


def _with_a_menu_for_each_file(guesses: list[Guess]) -> dict[str, Guess]:
    """In place of the one for all the rankings."""
    found = {guess.choice: guess for guess in guesses}
    if "file_values" in found and "values" in found:
        found["file_values"] = replace(found["file_values"], doubt=found.pop("values").doubt)
    return found


def _lead(reading: Reading) -> str:
    data = reading.data
    assert data
    if isinstance(data, Dataset) and data.groups is not None:
        specimens = counted(len(set(data.groups.tolist())), "specimen")
        return data.describe().replace(",", f" of {specimens},", 1)
    return data.describe()


def _three(guesses: dict[str, Guess]) -> list[html.Div]:
    """Takes its guesses out of those given."""
    blocks = []
    for number, (title, names) in enumerate(THREE.items(), 1):
        first, *others = own = [guesses.pop(name) for name in names if name in guesses]
        menus = [control(first, title=f"{number}. {title}"), *map(control, others)]
        asked = [_asking(guess) for guess in own if guess.doubt]
        if first.choice == "target" and first.value == NONE and not asked:
            asked = [html.Div(f"No class or quantity was found. {NO_TARGET}", className="asking")]
        look = "asked open" if asked else "asked"
        blocks.append(html.Div([html.Div(menus, className="answers"), *asked], className=look))
    return blocks


def _asking(guess: Guess) -> html.Div:
    assert guess.doubt
    parts: list[Any] = [html.Span(on_a_page(worded(guess.doubt)))]
    if guess.value is not None and (guess.choice, guess.value) != ("target", NONE):
        of_specimens = guess.doubt.code in (OR_BATCHES, "one_file_a_class")
        words = "They are specimens" if of_specimens else "As shown"
        parts.append(
            Checklist({"choice": CONFIRMED + guess.choice}, words, {0: words}, [], "confirm")
        )
    if guess.doubt.code == OR_BATCHES and not guess.doubt["column"].startswith("name"):
        pointing: Any = {"data-column": guess.doubt["column"], "data-point": "batch"}
        parts.append(html.Button("They are batches", **pointing))
    return html.Div(parts, className="asking")


def _other(guess: Guess) -> html.Div:
    menus = html.Div(control(guess), className="answers")
    return html.Div([menus, _asking(guess)], className="asked open")


def _test_file(name: str) -> html.P:
    pointing: Any = {"data-column": name, "data-point": "remove"}
    shown = name.removeprefix(TEST)
    remove = html.Button("Remove", title=f"Remove {shown}", **pointing)
    return html.P([f"The test set is {shown}.", remove], className="test-file")
