"""Training data and a test set → one data set, with the test rows marked."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from fsviz.data import Array, Dataset, InputError, Mask, Rankings, listing
from fsviz.notes import Note, with_code
from fsviz.reading.choices import NONE, Guess
from fsviz.reading.conform.expected import Expected
from fsviz.reading.conform.rows import Given, NewRows, Unusable, are_files, conform
from fsviz.reading.formats.text import unicode_of
from fsviz.reading.labels import as_numbers, as_text, key, tidied
from fsviz.reading.log import question, record
from fsviz.reading.roles.left_out import is_quality_control, without_columns
from fsviz.reading.roles.replicates import is_made_up
from fsviz.reading.table import distinct
from fsviz.target import Target

CARRIED = ("text_as_missing", "skip_bad_files", "join_by_order", "keep_excluded")
IF_THEY_APPLY = ("decimal", "separator", "sheet")
SAID = ("interpolated", "features_by_order", "excluded_by_file")


def with_test_set(data: Dataset | Rankings, test: Given, y: Any = None) -> Dataset:
    """The training data, followed by the test rows. `y` has their labels, if they lack them."""
    if not isinstance(data, Dataset):
        raise InputError("A test set needs spectra to train on, and not rankings.")
    if data.target is None:
        return data
    title = (
        f"The test file {listing([f.name for f in test], 3)}" if are_files(test) else "The test set"
    )
    try:
        new = _conformed(data, test)
        truth = new.truth if y is None else tidied(as_text(np.ravel(y)))[0]
        if truth is None:
            raise InputError(f"It has no “{data.labels.name}”. For such samples, use Predict.")
        if len(truth) != len(new.samples):
            raise InputError(f"It has {len(new.samples)} rows, but {len(truth)} labels.")
        excluded = dict(data.source.choices).get("exclude", ())
        gone = {name: cells for name, cells in (new.columns or {}).items() if name in excluded}
        kept, notes = _kept(data, new, truth)
        if any(np.array_equal(cells, new.samples) for cells in gone.values()):
            notes = [_by_number(fact, new.samples, data.row_numbers.max()) for fact in notes]
    except InputError as error:
        raise Unusable(f"{title} cannot be used. {error}", getattr(error, "guesses", ())) from None
    joined = _joined(data, new, truth, kept, notes)
    gone = {name: cells[kept] for name, cells in gone.items()}
    return without_columns(joined, gone, np.asarray(joined.test))


def _by_number(said: Note, samples: tuple[str, ...], before: int) -> Note:
    if "samples" not in said.data:
        return said
    numbers = tuple(str(before + 1 + samples.index(name)) for name in said["samples"])
    return replace(said, data={**said.data, "samples": numbers})


def _conformed(data: Dataset, test: Given) -> NewRows:
    made = dict(data.source.choices)
    choices = {"keep_excluded": False} | {name: made[name] for name in CARRIED if name in made}
    everything = np.ones(len(data.features), bool)
    expected = Expected(
        data.features,
        data.ordinate,
        everything,
        data.labels.name,
        data.labels.classes,
        data.groups_name,
        data.mean(),
    )
    # As much as fits of what the user said of the training files. Unicode needs no telling.
    said = [(name, made[name]) for name in IF_THEY_APPLY if name in made]
    if "encoding" in made and are_files(test) and not all(map(unicode_of, test)):
        choices["encoding"] = made["encoding"]
    for count in range(len(said), 0, -1):
        for some in combinations(said, count):
            with suppress(Unusable):
                return conform(test, expected, choices | dict(some))
    return conform(test, expected, choices)


def _kept(data: Dataset, new: NewRows, truth: Array) -> tuple[Mask, list[Note]]:
    """Without the rows that would be left out of the training set. Other faults are refused."""
    made, names = dict(data.source.choices), np.array(new.samples)
    for name, fault in zip(new.samples, new.faults, strict=True):
        if fault and fault.code != "empty_row":
            where = fault.data.get("place") or fault.data.get("line")
            reason = fault.data.get("reason", f"Sample “{name}” cannot be read ({where}).")
            raise Unusable(reason, tuple(_asked(guess) for guess in new.guesses))
    empty = np.array([fault is not None for fault in new.faults])
    unwanted = {key(label) for label in made.get("leave_out", ())}
    if with_code(data.source.notes, "quality_controls"):
        unwanted = {key(label) for label in set(truth) if is_quality_control(label)}
    kept = ~empty & (truth != "") & ~np.isin(names, made.get("exclude", ()))
    if data.classes:
        kept &= [key(label) not in unwanted for label in truth.tolist()]
    elif (numbers := as_numbers(truth)) is None or np.isnan(numbers[kept]).any():
        raise InputError(f"Its “{data.labels.name}” must be a number in every row.")
    if not kept.any():
        raise InputError("None of its rows has both values and a label that is studied.")
    theirs = dict.fromkeys(truth[kept].tolist())
    if data.classes and not theirs.keys() & data.classes.keys():
        raise InputError(
            f"It has none of the study's classes: it has {listing([f'“{c}”' for c in theirs])}, "
            f"and the study {listing([f'“{c}”' for c in data.classes])}."
        )
    notes = [fact for fact in new.source.notes if fact.level != "note" or fact.code in SAID]
    if not kept.all():
        notes.append(record("test_rows_left_out", samples=names[~kept]))
    for code in ("row_converted", "gap_filled"):
        changed = [n for n, r in zip(new.samples, new.remarks, strict=True) if with_code(r, code)]
        if changed:
            notes.append(
                record("test_rows_changed", converted=code == "row_converted", samples=changed)
            )
    return kept, notes


def _asked(guess: Guess) -> Guess:
    """The controls that would let the reading go on become questions."""
    if guess.choice == "skip_bad_files":
        return replace(guess, doubt=question("skip_bad_files"))
    if guess.choice == "text_as_missing":
        return replace(guess, doubt=question("text_as_missing"))
    return guess


def _joined(data: Dataset, new: NewRows, truth: Array, kept: Mask, notes: list[Note]) -> Dataset:
    labels = np.asarray(truth if data.classes else as_numbers(truth))[kept]
    names, given = np.array(new.samples), {key(n): c for n, c in (new.columns or {}).items()}
    nothing = np.full(len(kept), "")
    columns = {n: np.r_[c, given.get(key(n), nothing)[kept]] for n, c in data.columns.items()}
    groups, groups_name = data.groups, data.groups_name
    if (
        groups is None
        and new.groups is not None
        and dict(data.source.choices).get("groups") != NONE
    ):
        groups, groups_name = np.array(distinct(list(data.samples))), new.groups_name
    if groups is not None:
        own = np.array(distinct(names.tolist())) if new.groups is None else new.groups
        # Only names from the same column can be those of training specimens.
        if new.groups_name != data.groups_name or is_made_up(data.groups_name):
            own = np.char.add("(test) ", own)
        groups = np.r_[groups, own[kept]]
    return replace(
        data,
        values=np.vstack([data.values, new.values[kept]]),
        samples=data.samples + tuple(names[kept].tolist()),
        target=Target.of(data.labels.name, np.r_[data.labels.values, labels]),
        groups=groups,
        groups_name=groups_name,
        columns=columns,
        test=np.repeat([False, True], [len(data.samples), len(labels)]),
        rows=np.r_[data.row_numbers, data.row_numbers.max() + 1 + np.flatnonzero(kept)],
        source=replace(
            data.source,
            checksums=data.source.checksums + new.source.checksums,
            locations=data.source.locations + new.source.locations,
            notes=(*data.source.notes, *(n for n in notes if n not in data.source.notes)),
        ),
    )
