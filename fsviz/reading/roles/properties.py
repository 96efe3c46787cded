"""Several quantities of the same samples, each of which gets a study of its own."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from fsviz.data import Array, Dataset, InputError, Rankings
from fsviz.reading.choices import Choices, roles_in
from fsviz.reading.labels import as_numbers
from fsviz.reading.log import ReadingLog

FEWEST_AMOUNTS = 3


def with_targets_apart(choices: Choices, columns: Collection[str]) -> Choices:
    """“Oil,Protein” becomes a target and its further properties."""
    first, *others = names_in(choices.target or "", columns) or [""]
    if not others:
        return choices
    return choices.model_copy(
        update={"target": first, "properties": tuple(others), "task": "regression"}
    )


def names_in(text: str, columns: Collection[str]) -> list[str]:
    """A column whose own name has a comma wins. With no column among them, there are none."""
    known = {name.casefold().strip(): name for name in columns} | {n: n for n in columns}
    pieces, names = text.split(","), []
    while pieces:
        longest_first = [",".join(pieces[:end]).strip() for end in range(len(pieces), 0, -1)]
        found = next((n for n in longest_first if {n, n.casefold()} & known.keys()), None)
        name = longest_first[-1] if found is None else found
        names.append(known.get(name) or known.get(name.casefold(), name))
        pieces = pieces[name.count(",") + 1 :]
    return list(dict.fromkeys(names)) if set(names) & set(columns) else []


def choose_properties(
    target: str | None, labels: Array | None, found: Mapping[str, Array], log: ReadingLog
) -> tuple[str, ...]:
    amounts = [
        name
        for name, cells in found.items()
        if name != target and len(set(cells)) >= FEWEST_AMOUNTS and as_numbers(cells) is not None
    ]
    if amounts and labels is not None and labels.dtype.kind == "f":
        return log.decide("properties", (), amounts)
    if log.choices.properties:
        log.impossible = "properties"
        raise InputError("Several targets must all be quantities. Study classes on their own.")
    return ()


def properties_of(data: Dataset | Rankings) -> tuple[str, ...]:
    """All of them, if there are several."""
    others = dict(data.source.choices).get("properties")
    return (data.labels.name, *others) if others and isinstance(data, Dataset) else ()


def each_property(
    names: Sequence[str], choices: Mapping[str, Any], read: Callable[[dict[str, Any]], Any]
) -> list[Dataset]:
    """Each is read as for a study of its own, so that it keeps every sample that has it."""
    found = []
    for name in names:
        own = {**choices, "target": name, "properties": None}
        data = read(own)
        if not isinstance(data, Dataset):
            raise InputError("Several properties need samples, and these are rankings.")
        among_features = dict.fromkeys(set(names) & set(data.features.names), "nothing")
        if among_features or data.task != "regression":
            roles = roles_in(Choices.checked(own).roles) | among_features
            data = read(own | {"task": "regression", "roles": roles or None})
        found.append(data)
    return found
