"""Which column is the class, or the quantity."""

import re
from collections import Counter
from enum import IntEnum, auto

import numpy as np

from fsviz.data import Array, InputError, Mask, written
from fsviz.reading import words
from fsviz.reading.choices import NONE, TEXT_OPTIONS, roles_in
from fsviz.reading.labels import (
    as_numbers,
    holds_dates,
    is_amount,
    is_class_like,
    is_specimen_like,
    same_partition,
    tidied,
)
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.roles.candidates import LEVEL, is_whole_part
from fsviz.reading.roles.distances import RowDistances
from fsviz.reading.roles.identifiers import is_identifier
from fsviz.reading.roles.left_out import named_after
from fsviz.reading.roles.set_marks import held_out_values
from fsviz.reading.table import FILE, FOLDER, Table
from fsviz.reading.written import is_below_limit
from fsviz.target import Task

MOST_CODES = 12  # different numbers, that could be classes


class Evidence(IntEnum):
    """That a column is the target, the strongest first."""

    DECLARED = auto()  # by the file's format
    CALLED_CLASS = auto()  # “label”
    MENTIONS_CLASS = auto()  # “tumour class”
    CALLED_A_KIND = auto()  # “species”
    CODES_OF_A_KIND = auto()  # “group”, of numbers
    LEVEL_OF_FOLDERS = auto()
    ONLY_CALLED_CLASS = auto()  # though it has one value, or too many
    REPEATED_WORDS = auto()
    REPEATED_CODES = auto()
    AMOUNTS = auto()
    # From here on, the user is asked.
    START_OF_NAMES = auto()  # oak_1
    LETTERS_OF_NAMES = auto()  # oak1
    COULD_BE_SPECIMENS = auto()  # many small classes
    ROUTINE_WORDS = auto()  # “sex”, “batch”
    ROUTINE_AMOUNTS = auto()  # “age”, “time”, “X”
    WORD_IN_NAMES = auto()
    AMOUNTS_AND_TEXT = auto()


def choose_target(
    table: Table, found: dict[str, Array], distances: RowDistances, log: ReadingLog
) -> str | None:
    evidence = {
        name: sign
        for name, column in found.items()
        if name in table.annotations or name not in table.features.names
        if name not in roles_in(log.choices.roles) and name != log.choices.groups
        if (sign := _evidence(name, tidied(column)[0], table, distances))
    }
    guess, doubt = NONE, None
    ranked = sorted(evidence, key=evidence.__getitem__)
    one_class = any(words.says(name, words.CLASS_HINT) for name in _constant(table))
    if ranked and not (one_class and evidence[ranked[0]] == Evidence.ROUTINE_WORDS):
        best = evidence[ranked[0]]
        twins = [name for name in ranked if same_partition(found[name], found[ranked[0]])]
        if best in (Evidence.AMOUNTS, Evidence.ROUTINE_AMOUNTS):
            twins = ranked[:1]
        worded = [n for n in twins if n in table.annotations and as_numbers(found[n]) is None]
        guess = (worded or twins)[0]  # names before codes that say the same
        if guess == FOLDER:  # and one level before a whole path
            guess = next((name for name in twins if name.startswith(LEVEL)), guess)
        doubted = _rival_evidence(best, found[guess], distances)
        others = [name for name in ranked if name not in twins and not named_after(name, guess)]
        rivals = [name for name in others if evidence[name] in doubted]
        if rivals and not log.choices.properties:
            doubt = question("which_target", column=guess, rivals=rivals)
        elif best == Evidence.COULD_BE_SPECIMENS:
            doubt = question("classes_or_specimens", column=guess)
        elif best >= Evidence.START_OF_NAMES or not (
            guess in table.annotations or guess.startswith(LEVEL)
        ):
            doubt = question("target_unsure", column=guess, in_names=guess not in table.annotations)
    elif any(
        len(set(cells)) < len(cells)
        for name, cells in table.annotations.items()
        if name not in _constant(table)
    ):
        doubt = question("no_target")
    options = {name: _described(name, tidied(found[name])[0]) for name in (*ranked, *found)}
    chosen = log.decide("target", guess, options | {NONE: "None"}, doubt)
    if chosen == NONE and log.choices.target is None:
        _note_one_class(table, log)
    return None if chosen == NONE else chosen


def _evidence(name: str, labels: Array, table: Table, distances: RowDistances) -> Evidence | None:
    numeric, class_like = as_numbers(labels) is not None, is_class_like(labels)
    if name == table.declared_class:
        return Evidence.DECLARED
    if held_out_values(name, labels):
        return None
    if name not in table.annotations:
        return _in_names(name, labels, table) if class_like else None
    coordinate = name.casefold() in ("x", "y", "z") and {"x", "y"} <= set(
        map(str.casefold, table.annotations)
    )
    if coordinate:  # of a map
        return None
    if words.says_only(name, words.CLASS):
        return Evidence.CALLED_CLASS if class_like or numeric else Evidence.ONLY_CALLED_CLASS
    if class_like and words.says(name, words.CLASS):
        return Evidence.MENTIONS_CLASS
    if class_like and words.says(name, words.CLASS_HINT):
        return Evidence.CODES_OF_A_KIND if numeric else Evidence.CALLED_A_KIND
    if numeric and is_identifier(name, labels, table, distances):
        return None
    routine = words.says(name, f"{words.BOOKKEEPING} {words.COVARIATE}") and name != FILE
    routine |= holds_dates(labels)
    many_amounts = is_amount(labels) and len(set(labels)) > MOST_CODES
    if class_like and not (numeric and routine) and not many_amounts:
        return _repeated(name, labels, routine, table)
    if not numeric or len(set(labels)) < 2 or words.says(name, f"{words.SPECIMEN} batch"):
        return None
    if _text_among(labels).any():
        return Evidence.AMOUNTS_AND_TEXT
    return Evidence.ROUTINE_AMOUNTS if routine else Evidence.AMOUNTS


def _repeated(name: str, labels: Array, routine: bool, table: Table) -> Evidence | None:
    """A few values that repeat, under a header that does not call them classes."""
    levels, numbers = set(labels.tolist()), as_numbers(labels)
    if words.says(name, words.SUBJECT) and len(levels) > 3:
        return None
    if routine:
        return Evidence.ROUTINE_WORDS
    numbered = _are_numbered(labels) and len(levels) > 2
    spaced = numbers is not None and np.nanmedian(np.diff(np.unique(numbers))) != 1
    amounts = spaced or is_amount(labels)
    # T01, T02, … beside one class, or counted through their scans, are specimens.
    alone = any(
        len(set(column)) == 1 or words.says(other, words.REPEAT)
        for other, column in table.annotations.items()
    )
    if not amounts and numbered and alone and is_specimen_like(labels):
        return None
    if not amounts and (is_specimen_like(labels) or (numbered and alone)):
        return Evidence.COULD_BE_SPECIMENS
    return Evidence.REPEATED_WORDS if numbers is None else Evidence.REPEATED_CODES


def _in_names(name: str, labels: Array, table: Table) -> Evidence | None:
    """Scraps are no classes: numbers, letters of replicates, and words that few names have."""
    if name.startswith(LEVEL):
        return (
            Evidence.COULD_BE_SPECIMENS if is_specimen_like(labels) else Evidence.LEVEL_OF_FOLDERS
        )
    levels, counts = np.unique(labels, return_counts=True)
    odd = counts[(levels == "") | (counts == 1)].sum() > len(labels) / 10
    specimens = is_specimen_like(labels) and _are_numbered(labels)
    lettered = all(any(map(str.isalpha, level)) for level in levels if level)
    if odd or specimens or not lettered:
        return None
    if name.endswith("part 1"):
        return Evidence.LEVEL_OF_FOLDERS if name.startswith(FOLDER) else Evidence.START_OF_NAMES
    if name.endswith("letters"):
        return Evidence.LETTERS_OF_NAMES
    worded = all(len(w) > 1 and not words.says(f"{w} {w[:-1]}", words.REPEAT) for w in levels if w)
    if worded and not _are_numbered(labels) and is_whole_part(name, table):
        return Evidence.WORD_IN_NAMES
    return None


def _rival_evidence(best: Evidence, labels: Array, distances: RowDistances) -> list[Evidence]:
    """The kinds of evidence that make another column as plausible."""
    if best <= Evidence.CALLED_CLASS:
        return []
    if best in (Evidence.CALLED_A_KIND, Evidence.LEVEL_OF_FOLDERS):  # those are only hints
        return [best, Evidence.REPEATED_WORDS]
    if best in (Evidence.REPEATED_WORDS, Evidence.REPEATED_CODES):
        # Training and test rows, whatever they are called, are few sets that are like each other.
        sets = len(set(labels)) <= 3 and not distances.bind(labels)
        return [best, Evidence.AMOUNTS] if sets else [best]
    if best == Evidence.CODES_OF_A_KIND and len(set(labels)) > 2:
        return [best, Evidence.AMOUNTS]
    if best == Evidence.AMOUNTS:
        return [best, Evidence.START_OF_NAMES, Evidence.COULD_BE_SPECIMENS]
    return [best]


def _constant(table: Table) -> list[str]:
    return [name for name, cells in table.annotations.items() if len(set(cells)) == 1 and cells[0]]


def _text_among(labels: Array) -> Mask:
    numbers = as_numbers(labels)
    return np.asarray((labels != "") & (True if numbers is None else np.isnan(numbers)))


def _note_one_class(table: Table, log: ReadingLog) -> None:
    constant = _constant(table)
    constant.sort(key=lambda name: not words.says(name, words.CLASS_HINT))
    if constant and len(table.values) > 1:
        log.warn("one_class", column=constant[0], value=table.annotations[constant[0]][0])


def _are_numbered(labels: Array) -> bool:
    return bool(np.mean([any(map(str.isdigit, label)) for label in set(labels)]) > 0.5)


def _described(name: str, labels: Array) -> str:
    """With an example from the file, such as “Diagnosis: healthy 14, ill 14”."""
    numbers, counts = as_numbers(labels), Counter(filter(None, labels.tolist()))
    if numbers is not None and len(counts) > MOST_CODES:
        return f"{name}: {written(np.nanmin(numbers), 4)} to {written(np.nanmax(numbers), 4)}"
    sizes = [f"{level[:20]} ({count})" for level, count in list(counts.items())[:4]]
    return f"{name}: {', '.join(sizes if len(counts) < 4 else [*sizes[:3], '…'])}"


def typed_target(name: str, column: Array, samples: tuple[str, ...], log: ReadingLog) -> Array:
    """Class names, empty where missing; or floats, NaN where missing."""
    labels, merged = tidied(column)
    numbers = as_numbers(labels)
    task: Task = "classification"
    if numbers is not None or log.choices.task:
        levels = len(set(labels))
        coded = words.says(name, "class classes label labels group") and levels <= len(labels) / 2
        few = levels <= 2 or (is_class_like(labels) and levels <= min(MOST_CODES, len(labels) / 3))
        doubt = None
        if few and not coded and levels > (4 if "0" in labels else 2):  # codes begin at 0
            doubt = question("classes_or_quantity", column=name, count=levels)
        few &= not (is_specimen_like(labels) and is_amount(labels))
        options = {"classification": "Classes", "regression": "A quantity"}
        task = log.decide(
            "task", "classification" if coded or few else "regression", options, doubt
        )
    if task == "classification":
        if merged:
            log.note("labels_merged", spellings=merged)
        return np.array([re.sub(r"^(-?\d+)\.0+$", r"\1", label) for label in labels.tolist()], str)
    if below := [label for label in labels.tolist() if is_below_limit(label)]:
        log.note("below_the_limit", column=name, count=len(below))
    for i in np.flatnonzero(_text_among(labels))[:1]:
        fault = f"“{name}” of sample “{samples[i]}” is “{labels[i]}”, which is not a number."
        if numbers is None:
            raise InputError(fault)
        if not log.decide("text_as_missing", False, TEXT_OPTIONS, question("text_as_missing")):
            raise InputError(
                f"{fault} Correct it, or count such text as missing (--text-as-missing)."
            )
    return np.full(len(labels), np.nan) if numbers is None else numbers
