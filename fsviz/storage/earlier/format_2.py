"""Format 2, as it was released: its types, and the defaults that its settings left unsaid."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from fsviz.data import Dataset, Rankings, Source
from fsviz.notes import note
from fsviz.planning.settings import Settings
from fsviz.storage.earlier import format_3
from fsviz.storage.schema import kind
from fsviz.storage.stored_choices import upgraded_choices
from fsviz.target import Target
from fsviz.validation.evidence import Selections

SIX = ("chi2", "info_gain", "gain_ratio", "relieff", "one_r", "svm_rfe")
_BY_TASK: dict[str, dict[str, Any]] = {
    "classification": {"selectors": SIX, "classifier": "ridge"},
    "regression": {
        "selectors": (
            "relieff", "anova_f", "pls_vip", "selectivity_ratio", "elastic_net", "cars", "forward",
        ),
        "classifier": "pls",
    },
}  # fmt: skip
_NOT_YET_AUTOMATIC = {"missing": "mean", "batch": "none", "adjust": ("none",), "test_where": "none"}


class Unanswered(Selections):
    """Of a release that stored no answers."""


def settings_of(stored: Mapping[str, Any], data: Dataset | Rankings) -> Settings:
    if not isinstance(data, Dataset):
        return Settings.checked(stored)
    values = dict(Settings.checked(stored))
    unsaid = _BY_TASK[data.task] | _NOT_YET_AUTOMATIC
    values |= {name: value for name, value in unsaid.items() if values[name] is None}
    if not {"auto", "none"} & set(values["preprocessing"]):
        values["preprocessing"] += ("none",)
    return Settings.checked(values).resolved(data)


def source(
    version: int, notes: Any, warnings: Any, doubts: Any, choices: Any = (), **fields: Any
) -> Source:
    said = [note("text", text=text) for text in notes]
    said += [note("text", "warning", text=text) for text in warnings]
    said += [note("text", "question", text=text) for text in doubts]
    chosen = tuple(upgraded_choices(dict(choices), version).items())
    return Source(notes=tuple(said), choices=chosen, **fields)


def dataset(target: Any, target_name: str | None, **fields: Any) -> Dataset:
    marks = fields.get("columns", {}).pop("(test file)", None)
    return Dataset(
        target=None if target is None else Target.of(str(target_name), target),
        test=None if marks is None else marks == "yes",
        **fields,
    )


def selections(scheme: str, notes: Any, failures: Any, **fields: Any) -> Selections:
    """Its sentences on the resampling and the design now follow from the settings."""
    failed = tuple(note("text", "warning", text=f"{text.rstrip('.')}.") for text in failures)
    return Unanswered(failures=failed, **fields)


SCHEMA = format_3.SCHEMA | {
    "Dataset": kind(
        dataset,
        "values features samples target target_name groups groups_name ordinate source technique "
        "columns rows",
    ),
    "Source": kind(partial(source, 2), "name checksums notes warnings doubts choices"),
    "Selections": kind(
        selections,
        "runs labels features versions same_splits scheme methods notes failures design splits "
        "held_out",
        own_selectors="own",
    ),
}
