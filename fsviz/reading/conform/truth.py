"""What new rows say of themselves: their true labels, and which of them are replicates."""

from dataclasses import replace

import numpy as np

from fsviz.data import Array, InputError
from fsviz.reading import words
from fsviz.reading.choices import NONE
from fsviz.reading.conform.expected import Expected
from fsviz.reading.labels import as_numbers, key, tidied
from fsviz.reading.log import ReadingLog
from fsviz.reading.roles.candidates import candidates
from fsviz.reading.roles.divisions import filled_down
from fsviz.reading.roles.groupings import Grouping, Samples
from fsviz.reading.roles.replicates import choose_groups, is_made_up
from fsviz.reading.table import FILE, FOLDER, Table


def truth_in(table: Table, expected: Expected, log: ReadingLog) -> Array | None:
    """The column with the target's name, or else the one that holds the model's classes."""
    found, known = _labels(table, log), {key(name): name for name in expected.classes}

    def holds_classes(name: str) -> float:
        labels = [key(label) for label in found[name].tolist() if label]
        coded = as_numbers(found[name]) is not None  # any column may have 0s and 1s
        if coded and not (name.startswith(FOLDER) or words.says(name, words.CLASS)):
            return 0
        return sum(label in known for label in labels) / max(1, len(labels))

    given = [name for name in table.annotations if name not in (FILE, FOLDER)]
    guess = next((name for name in given if key(name) == key(expected.target)), NONE)
    if guess == NONE and known and found:
        best = max(found, key=holds_classes)
        guess = best if holds_classes(best) >= 0.5 else NONE
    if not found or (chosen := log.decide("target", guess, [*found, NONE])) == NONE:
        return None
    truth = np.array([known.get(key(label), label) for label in tidied(found[chosen])[0].tolist()])
    return truth if (truth != "").any() else None


def specimens_in(
    table: Table, truth: Array | None, expected: Expected, log: ReadingLog
) -> Grouping | None:
    """Named as in training if they can be, and otherwise as they would be found there."""
    labels = truth
    if truth is not None and not expected.classes:
        labels = as_numbers(truth)
    found = {name: filled_down(column) for name, column in _labels(table, log).items()}
    samples = Samples(_without_folders(table), expected.target, labels)
    wanted = log.choices.groups or (None if is_made_up(expected.specimens) else expected.specimens)
    trial = ReadingLog(log.choices.model_copy(update={"groups": wanted}))
    try:
        grouping = choose_groups(samples, found, trial)
    except InputError:
        if log.choices.groups:
            raise
        trial = ReadingLog()
        grouping = choose_groups(samples, found, trial)
    if truth is not None:  # they matter only to the figures of merit
        log.guesses["groups"] = replace(trial.guesses["groups"], doubt=None)
    return grouping


def _without_folders(table: Table) -> Table:
    """Named as they would be in training."""
    return replace(table, samples=tuple(name.rpartition("/")[2] for name in table.names))


def _labels(table: Table, log: ReadingLog) -> dict[str, Array]:
    found = candidates(_without_folders(table), log.choices)
    return {name: column for name, column in found.items() if name not in table.features.names}
