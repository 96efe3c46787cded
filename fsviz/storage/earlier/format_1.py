"""Format 1, as it was released: its types, and the defaults that its settings left unsaid."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from fsviz.data import Array, Dataset, Features, Ints, Rankings
from fsviz.metrics.errors import Errors
from fsviz.planning.settings import Settings
from fsviz.reading.ordinate import technique_of_axis
from fsviz.selection import Runs
from fsviz.storage.earlier import format_2
from fsviz.storage.earlier.format_3 import JudgedShuffle
from fsviz.storage.schema import kind
from fsviz.target import Task
from fsviz.validation.evidence import Selections, Shuffle

PART_NAMES = {"ranked": "selections", "errors": "losses"}

_BY_TASK: dict[Task, dict[str, Any]] = {
    "classification": {"selectors": format_2.SIX, "classifier": "ridge"},
    "regression": {
        "selectors": ("relieff", "anova_f", "pls_vip", "selectivity_ratio", "elastic_net"),
        "classifier": "pls",
    },
}
_DEFAULTS = {
    "bagged": (), "bags": 20, "consensus": (), "preprocessing": (), "resampling": "kfold",
    "folds": 10, "repeats": 5, "runs": 50, "fraction": 0.8, "components": 10,
    "protocol": "nested", "shuffles": 19, "seed": 0, "ties": "random",
    "scaling": "unit", "component_choice": "fixed",
}  # fmt: skip
_PAPER = {"selectors": format_2.SIX, "classifier": "mlp", "protocol": "consensus", "shuffles": 0}
_OPTIONS: dict[str, dict[str, float]] = {
    "relieff": {"neighbours": 10},
    "one_r": {"folds": 10, "min_bucket": 6},
    "svm_rfe": {"C": 1.0, "one_by_one": 5000},
    "pls_vip": {"components": 5},
    "selectivity_ratio": {"components": 5},
    "elastic_net": {"penalty": 0.05, "l1_ratio": 0.5},
    "random_forest": {"trees": 100, "min_leaf": 3},
}


def settings_of(stored: Mapping[str, Any], data: Dataset | Rankings) -> Settings:
    values: dict[str, Any] = _DEFAULTS | (_PAPER if stored.get("preset") else {}) | dict(stored)
    if isinstance(data, Dataset):
        values |= {name: v for name, v in _BY_TASK[data.task].items() if values.get(name) is None}
    given = Settings.checked(values).options
    options = {name: _OPTIONS.get(name, {}) | given.get(name, {}) for name in _OPTIONS | given}
    return format_2.settings_of(values | {"options": options}, data)


def wrote(study: Mapping[str, Any]) -> bool:
    """Whether it wrote a settings file that has no version. It left none of these unsaid."""
    return study.keys() >= _DEFAULTS.keys() - {"scaling", "component_choice"}


def with_own_selectors(selections: Selections, settings: Settings) -> Selections:
    """Format 1 did not name them: they are those that the settings do not account for."""
    known = {*(settings.selectors or ()), *(f"bagged_{name}" for name in settings.bagged)}
    known |= {"consensus"} if settings.consensus else set()
    own = tuple(name for name in selections.runs if name not in known)
    return replace(selections, own=own) if selections.same_splits else selections


def _ranked(scheme: str | None, **fields: Any) -> Selections:
    return format_2.selections("", same_splits=scheme is not None, **fields)


def _shuffle(ks: Ints, curves: dict[str, Array], **fields: Any) -> Shuffle:
    return JudgedShuffle(ks=dict.fromkeys(curves, ks), curves=curves, **fields)


def _dataset(**fields: Any) -> Dataset:
    return format_2.dataset(
        technique=technique_of_axis(fields["features"], fields["ordinate"]), **fields
    )


SCHEMA = {
    "Dataset": kind(
        _dataset, "values features samples target target_name groups groups_name ordinate source"
    ),
    "Rankings": kind(Rankings, "scores features zero_is_unscored spectra source tie_seed"),
    "Features": kind(Features, "names axis unit"),
    "Source": kind(partial(format_2.source, 1), "name checksums notes warnings doubts choices"),
    "Runs": kind(Runs, "scores order keep_ties zero_is_unscored"),
    "Ranked": kind(_ranked, "runs labels features versions scheme methods notes failures"),
    "Errors": kind(Errors, "ks losses trivial tested test_share"),
    "Shuffle": kind(_shuffle, "measures ks curves lists best_error"),
}
