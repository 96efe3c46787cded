"""Whatever the reader records can be put in words."""

import ast
import inspect
from pathlib import Path

import fsviz.reading
from fsviz.views.reading_notes import FOR_METHODS, WORDS

RECORDING = {"note", "warn", "say", "question", "record"}


def recorded():
    """Each code that the reader's source gives, with the names of its data."""
    for path in Path(fsviz.reading.__file__).parent.rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"))
        assigned = {
            node.targets[0].id: node.value
            for node in ast.walk(tree)
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            called = getattr(call.func, "attr", getattr(call.func, "id", ""))
            if called not in RECORDING or path.name == "log.py":
                continue
            code = assigned.get(getattr(call.args[0], "id", ""), call.args[0])
            names = {each.arg for each in call.keywords}
            for each in (code.body, code.orelse) if isinstance(code, ast.IfExp) else (code,):
                yield each.value, names


def test_every_code_has_words_that_take_its_data():
    found = list(recorded())
    for code, names in found:
        inspect.signature(WORDS[code]).bind(**dict.fromkeys(names))
    assert {code for code, _ in found} | {"text", "withheld"} == WORDS.keys() > FOR_METHODS
