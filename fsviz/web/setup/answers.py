"""The controls' values, and what was pointed at → the choices. No answer is lost to another."""

from typing import Any

from fsviz.reading.choices import Choices, Guess, roles_in
from fsviz.reading.files import TEST
from fsviz.reading.interpret import Reading, interpret
from fsviz.web.setup.guesses import CONFIRMED, OF_FILE, shown
from fsviz.web.typed import typed_number

Said = dict[str, Any]  # choices, by name
# A change to one of these can give the samples other numbers.
STRUCTURAL = (
    "ignored_files", "sheet", "encoding", "separator", "kind", "samples_in", "header_rows",
    "runs_in",
)  # fmt: skip
# Answers that were about one target, or one way round, and say nothing of another.
MEANT_FOR = {"target": ("task",), "samples_in": ("header_rows",), "runs_in": ("header_rows",)}
OWN_CHOICE = {"target": "target", "specimen": "groups"}  # the roles that have one


def changed(choices: Said, reading: Reading, controls: list[dict[str, Any]]) -> Said:
    """From every control that no longer shows what the reading gave it."""
    guesses = {guess.choice: guess for guess in reading.guesses}
    answers: Said = {}
    for control in controls:
        name, value = control["id"]["choice"], control.get("value")
        guess = guesses.get(name.removeprefix(CONFIRMED))
        if name.startswith(OF_FILE) and "file_values" in guesses:
            file = name.removeprefix(OF_FILE)
            if f"{file}={value}" not in guesses["file_values"].value:
                answers["file_values"] = _pairs(
                    roles_in(choices.get("file_values")) | {file: str(value)}
                )
        elif guess and name != guess.choice and value:
            answers.setdefault(guess.choice, guess.value)
        elif guess and name == guess.choice and (answer := _answer(guess, value)) != guess.value:
            answers[name] = answer
    if "test_files" in answers:  # one that is unticked is removed, and never trained on
        unticked = [f for f in guesses["test_files"].value if f not in answers["test_files"]]
        answers["ignored_files"] = (*choices.get("ignored_files", ()), *unticked)
    return {name: list(a) if isinstance(a, tuple) else a for name, a in answers.items()}


def _answer(guess: Guess, value: Any) -> Any:
    if not guess.options:
        title = str(Choices.model_fields[guess.choice].title)
        return typed_number(value, title) if value is not None and str(value).strip() else None
    keys = list(guess.options)
    if value == shown(guess):
        return guess.value
    if isinstance(value, list):
        return tuple(keys[i] for i in value)
    return None if value is None else keys[value]


def _pairs(named: dict[str, str]) -> list[str]:
    return [f"{name}={value}" for name, value in named.items()]


def pointed(choices: Said, reading: Reading, column: str, action: str) -> Said:
    """From a header's menu, or from a button."""
    table, roles = reading.shown, roles_in(choices.get("roles"))
    if action == "remove":
        others = [name for name in choices.get("test_files", ()) if name != column]
        if column.startswith(TEST):  # it is read only while it is named
            return {"test_files": others or None}
        return {"test_files": others, "ignored_files": [*choices.get("ignored_files", ()), column]}
    if action == "turn":
        now = next((g.value for g in reading.guesses if g.choice == "samples_in"), "rows")
        return {"samples_in": "rows" if now == "columns" else "columns"}
    answers: Said = {
        choice: None for choice in OWN_CHOICE.values() if choices.get(choice) == column
    }
    if action in OWN_CHOICE:  # any other role is kept, for when it is free again
        return answers | {OWN_CHOICE[action]: column}
    if action in ("first", "last") and table:
        first, last = table.ends
        roles.pop(column, None)
        marks = f"{column}:{last}" if action == "first" else f"{first}:{column}"
        return answers | {"features": marks, "roles": _pairs(roles)}
    if action in ("batch", "name"):  # there is only one
        roles = {name: role for name, role in roles.items() if role != action}
    return answers | {"roles": _pairs(roles | {column: action})}


def with_roles(choices: Said, roles: dict[str, str]) -> Said:
    return choices | {"roles": _pairs(roles_in(choices.get("roles")) | roles)} if roles else choices


def revised(choices: Said, answers: Said, reading: Reading, waiting: Said) -> tuple[Said, Said]:
    """The choices that hold now; and those that wait, as they name what is not there just now."""
    stale = {later for name in answers for later in MEANT_FOR.get(name, ())}
    earlier = {n: given for n, given in (choices | waiting).items() if n not in (*stale, *answers)}
    answers, waiting = {n: given for n, given in answers.items() if given is not None}, {}
    while earlier and reading.files:
        after = interpret(reading.files, Choices.checked(earlier | answers))
        name = after.impossible
        if name is None or name not in earlier:
            break
        given = earlier.pop(name)
        waiting.setdefault(name, given)
        offered = next((guess.options for guess in after.guesses if guess.choice == name), {})
        left = [answer for answer in given if answer in offered] if isinstance(given, list) else []
        if 0 < len(left) < len(given):
            earlier[name] = left
    return earlier | answers, waiting
