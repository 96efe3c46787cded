"""Which samples are repeats of one specimen."""

import re

import numpy as np

from fsviz.data import FEWEST_SPECIMENS, Array
from fsviz.reading import words
from fsviz.reading.choices import NONE, Inquiry
from fsviz.reading.labels import same_partition, tidied
from fsviz.reading.table import Table

NAME, STEM = "name", "name without its last part"
_WORDED = re.compile(r"[_\-\s.](run|rep|replicate|scan|visit|[rv])[_\-\s]?(\d{1,2}|[a-z])$", re.I)
_BARE = re.compile(r"(?<=\w)[_\-\s.](\d{1,2}|[a-z])$|(?<=\d)[a-f]$", re.I)
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{2,4}")


def choose_groups(
    table: Table,
    found: dict[str, Array],
    target: str | None,
    labels: Array | None,
    inquiry: Inquiry,
) -> tuple[str, Array] | None:
    classes = labels if labels is not None and labels.dtype.kind != "f" else None
    options = {name: tidied(column)[0] for name, column in found.items() if name != target}
    names = _from_names(table.samples or ())
    options |= {name: column for name, column in names.items() if name not in options}
    ids = [n for n in table.annotations if n != target and _names_specimens(n)]
    guess, doubt = NONE, None
    for name in (*ids, *names):
        column, combined = options[name], f"{target} + {name}"
        if not _repeats(column) or _DATE.match(column[0]):
            continue
        nested = labels is None or len(set(zip(column, labels, strict=True))) == len(set(column))
        if classes is not None and not nested:
            options[combined] = np.char.add(np.char.add(classes, " / "), column)
        if guess != NONE or (classes is not None and same_partition(column, classes)):
            continue
        if nested or words.says(name, words.SUBJECT) or (name == STEM and _worded(table.samples)):
            guess, doubt = name, None
        elif combined in options and _repeats(options[combined]):
            guess = combined
            doubt = (
                f"“{name}” repeats in several classes. Was each class numbered on its "
                "own, as assumed?"
            )
        elif name in ids and words.says(name, "id specimen"):
            doubt = (
                f"“{name}” repeats across classes. If these are the same specimens, choose it "
                "under Replicates."
            )
    if guess != NONE and not _enough(options[guess], classes):
        doubt = (
            f"“{guess}” repeats, but in too few groups for a study, so it was not used. Are "
            "these replicates?"
        )
        guess = NONE
    wanted = inquiry.choices.groups
    offered = [
        n
        for n, c in options.items()
        if n == wanted or (len(set(c)) < len(c) and n not in table.features.names)
    ]
    chosen = inquiry.decide("groups", guess, {NONE: "None"} | {n: n for n in offered}, doubt)
    if chosen == NONE:
        return None
    groups = np.array([group or f"(sample {i + 1})" for i, group in enumerate(options[chosen])])
    if len(set(groups)) < len(groups):
        inquiry.note(f"Replicates stay together: {len(set(groups))} groups, by “{chosen}”.")
    else:
        inquiry.warn(f"No value of “{chosen}” repeats, so every row counts as its own specimen.")
    return chosen, groups


def _names_specimens(name: str) -> bool:
    ids = words.says(name, words.SPECIMEN) or name.casefold().endswith("id")
    return (ids and not words.says(name, words.CLASS_HINT)) or words.says_only(
        name, "group groups replicate"
    )


def _worded(samples: tuple[str, ...] | None) -> bool:
    return sum(bool(_WORDED.search(name)) for name in samples or ()) > len(samples or ()) / 4


def _from_names(samples: tuple[str, ...]) -> dict[str, Array]:
    if not samples:
        return {}
    ending = _WORDED if _worded(samples) else _BARE
    stems = np.array([ending.sub("", name) for name in samples])
    small = np.unique(stems, return_counts=True)[1].max() <= 12  # more, and the stem is a class
    return {NAME: np.array(samples)} | ({STEM: stems} if small else {})


def _repeats(column: Array) -> bool:
    counts = np.unique(column[column != ""], return_counts=True)[1]
    return len(counts) > 3 and (counts > 1).sum() >= 2


def _enough(groups: Array, classes: Array | None) -> bool:
    each = [] if classes is None else [len(set(groups[classes == c])) for c in set(classes)]
    return len(set(groups)) >= FEWEST_SPECIMENS and min(each, default=2) >= 2
