"""`fsviz inspect`: what was read, and every guess."""

import json
from pathlib import Path
from typing import Any

import click
import numpy as np

from fsviz.cli.options import given, options_for
from fsviz.data import Dataset, InputError, Rankings, Role, listing
from fsviz.notes import with_code
from fsviz.planning.roles import roles_of
from fsviz.planning.settings import Settings
from fsviz.prediction.predictor import Predictor
from fsviz.reading.choices import Choices, Guess
from fsviz.reading.files import File, on_disk
from fsviz.reading.interpret import Reading, interpret
from fsviz.reading.roles.set_marks import held_out_values
from fsviz.reading.table import SHEET
from fsviz.storage.model_file import is_model_file, read_model
from fsviz.storage.study_file import is_study_file, read_study
from fsviz.views.notes import said


@click.command()
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
@options_for(Choices)
def inspect(files: tuple[Path, ...], as_json: bool, **options: Any) -> None:
    """Show what is read from the files, and every guess. Or describe a study or a model."""
    found = on_disk(list(files))
    if saved := _saved(found):
        lines = [f"{name.capitalize()}: {_spelt(fact)}" for name, fact in saved.items() if fact]
        click.echo(json.dumps(saved, indent=2) if as_json else "\n".join(lines))
        return
    choices = Choices.checked(given(Choices, options))
    reading = interpret(found, choices)
    data = reading.data
    if data is None:
        raise InputError(reading.fault)
    notes = said(data.source, "warning", "question", "note")
    if isinstance(data, Dataset) and data.test is None:
        for name, column in data.columns.items():
            if marks := held_out_values(name, column):
                notes.append(f"The rows with {name}={','.join(marks)} are marked as the test set.")
    if as_json:
        guesses = {guess.choice: guess.value for guess in reading.guesses}
        facts = facts_of(reading, found, choices) | {"notes": notes, "guesses": guesses}
        click.echo(json.dumps(facts, indent=2))
    else:
        lines = [data.describe(), *(f"- {note}" for note in notes), "", "Choices:"]
        click.echo("\n".join([*lines, *map(_as_option, reading.guesses)]))


def _saved(files: list[File]) -> dict[str, Any] | None:
    """What is in a study file or a model file."""
    if is_study_file(files):
        study = read_study(files[0])
        return {
            "kind": "study",
            "name": study.name,
            "data": study.results.data.describe(),
            "selectors": list(study.results.selections.runs),
            "settings": study.results.settings.model_dump(mode="json", exclude_none=True),
        }
    if is_model_file(files):
        first, *others = models = list(map(_model_facts, read_model(files[0])))
        several = (
            {"properties": {facts.pop("target"): facts for facts in models}} if others else first
        )
        return {"kind": "model"} | several
    return None


def _model_facts(predictor: Predictor) -> dict[str, Any]:
    return {
        "target": predictor.target,
        "classes": list(predictor.model.classes),
        "needs": predictor.expected.features.describe(),
        "uses": list(predictor.model.features.names),
        "about": predictor.about,
    }


def _spelt(fact: Any) -> str:
    if isinstance(fact, dict):
        return "".join(f"\n  {name}: {_spelt(value)}" for name, value in fact.items())
    return listing(list(map(str, fact)), 12) if isinstance(fact, list) and fact else str(fact)


def facts_of(reading: Reading, files: list[File], choices: Choices) -> dict[str, Any]:
    """What is in the files. That includes quality controls, though a study leaves them out."""
    data = reading.data
    assert data
    if with_code(data.source.notes, "quality_controls"):
        data = interpret(files, choices.model_copy(update={"leave_out": ()})).data or data
    axis = data.features.positions
    facts = {
        "features": len(data.features),
        "axis": None if axis is None else [axis.min(), axis.max()],
        "unit": None if data.features.unit == "none" else data.features.unit,
        "questions": reading.questions,
    }
    if isinstance(data, Rankings):
        return {"kind": "rankings", **facts, "runs": {n: len(s) for n, s in data.scores.items()}}
    roles = _roles(reading.data)
    sheets = data.columns.get(SHEET, np.empty(0, str))
    if tested := held_out_values(SHEET, sheets):
        facts["test_samples"] = int(np.isin(sheets, tested).sum())
        data = data.take(np.flatnonzero(~np.isin(sheets, tested)))
    return {
        "kind": "spectra",
        "roles": roles,
        "samples": len(data.samples),
        **facts,
        "mean": data.values.mean(where=~np.isnan(data.values)),
        "missing": data.missing,
        "technique": data.technique,
        "target": data.target and data.target.name,
        "task": None if data.target is None else data.task,
        "classes": data.classes,
        "groups": None if data.groups is None else len(set(data.groups)),
    }


def _roles(data: Dataset | Rankings | None) -> dict[str, Role]:
    """As a study with no settings would give them."""
    assert isinstance(data, Dataset)
    return roles_of(data, Settings.checked({}))


def _as_option(guess: Guess) -> str:
    value = ",".join(guess.value) if isinstance(guess.value, tuple) else guess.value
    return f"  --{guess.choice.replace('_', '-'):18}{'' if value is None else value}".rstrip()
