"""`fsviz inspect`: what was read, and every guess."""

import json
from pathlib import Path
from typing import Any

import click
import numpy as np

from fsviz.cli.options import given, options_for
from fsviz.data import Dataset, InputError, Rankings
from fsviz.reading.choices import Choices, Guess
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import interpret
from fsviz.study.partition import offered_test_set


@click.command()
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
@options_for(Choices)
def inspect(files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Show what is read from the files, and every guess."""
    reading = interpret(on_disk(list(files)), Choices.checked(given(Choices, options)))
    if (data := reading.data) is None:
        raise InputError(reading.fault)
    notes = [*data.source.warnings, *data.source.doubts, *data.source.notes]
    if offer := isinstance(data, Dataset) and offered_test_set(data):
        notes.append(f"A column seems to mark test rows: --test-where {offer} holds them out.")
    if as_json:
        guesses = {guess.choice: guess.value for guess in reading.guesses}
        facts = _facts(data) | {"notes": notes, "guesses": guesses}
        click.echo(json.dumps(facts, indent=2, ensure_ascii=False))
    else:
        lines = [data.describe(), *(f"- {note}" for note in notes), "", "Choices:"]
        click.echo("\n".join([*lines, *map(_as_option, reading.guesses)]))


def _facts(data: Dataset | Rankings) -> dict[str, Any]:
    axis = data.features.axis
    facts = {
        "features": len(data.features),
        "axis": None if axis is None else [axis.min(), axis.max()],
        "unit": None if data.features.unit == "none" else data.features.unit,
    }
    if isinstance(data, Rankings):
        return {"kind": "rankings", **facts, "runs": {n: len(s) for n, s in data.scores.items()}}
    return {
        "kind": "spectra",
        "samples": len(data.samples),
        **facts,
        "mean": data.values.mean(where=~np.isnan(data.values)),
        "missing": data.missing,
        "target": data.target_name,
        "task": None if data.target is None else data.task,
        "classes": data.classes,
        "groups": None if data.groups is None else len(set(data.groups)),
    }


def _as_option(guess: Guess) -> str:
    value = ",".join(guess.value) if isinstance(guess.value, tuple) else guess.value
    return f"  --{guess.choice.replace('_', '-'):18}{'' if value is None else value}".rstrip()
