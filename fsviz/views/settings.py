"""A study's settings in words: for the report's table, and to tell studies apart."""

from collections.abc import Mapping
from typing import Any

from fsviz.data import written
from fsviz.models.catalogue import LEARNERS
from fsviz.planning.settings import SCHEMES, Settings
from fsviz.preprocessing.recipe import wording
from fsviz.reading.choices import Choices
from fsviz.selectors.catalogue import SELECTORS

# The words for each value, here and in the set-up's menus.
VALUES: dict[str, Mapping[Any, str]] = {
    "resampling": SCHEMES,
    "ties": {"random": "At random", "order": "In column order"},
    "protocol": {"nested": "Select inside each fold", "consensus": "Consensus (optimistic)"},
    "component_choice": {"tuned": "Tuned inside each run", "fixed": "Always the most"},
    "scaling": {"none": "None (centred only)", "unit": "Unit variance", "pareto": "Pareto"},
    "missing": {"auto": "As suits the data", "mean": "Always the training mean"},
    "count_level": {False: "No", True: "Yes"},
    "linear": {False: "No", True: "Yes"},
    "pairing": {"unpaired": "Not paired", "paired": "Paired"},
    "test_split": {"random": "At random", "kennard_stone": "By Kennard-Stone"},
    "classifier": {name: model.label for name, model in LEARNERS.items()},
    **{
        setting: {name: selector.label for name, selector in SELECTORS.items()}
        for setting in ("selectors", "bagged", "consensus")
    },
}
# A setting that counts only where another has one of these values, or with none given, any value.
ONLY_WITH: dict[str, tuple[str, ...]] = {
    "folds": ("resampling", "kfold"),
    "repeats": ("resampling", "kfold"),
    "runs": ("resampling", "bootstrap", "subsample"),
    "fraction": ("resampling", "subsample"),
    "bags": ("bagged",),
    "test_split": ("test_share",),
}
OF_RANKINGS = ("ties", "seed")


def counts(name: str, values: Mapping[str, Any]) -> bool:
    if name not in ONLY_WITH:
        return True
    other, *wanted = ONLY_WITH[name]
    value = values.get(other, Settings.model_fields[other].default)
    return value in wanted if wanted else bool(value)


def _words(name: str, value: Any) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(_words(name, item) for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        written(value) if isinstance(value, float) else VALUES.get(name, {}).get(value, str(value))
    )


def in_words(settings: Settings, choices: Mapping[str, Any]) -> dict[str, str]:
    """By their titles, without those that are unset or play no part."""
    steps = wording(settings.steps) + (["automatic"] if settings.chooses_correction else [])
    values = dict(settings) | {"preprocessing": steps or ["none"]}
    if settings.qc_limit == Settings.model_fields["qc_limit"].default:
        del values["qc_limit"]  # most studies have no pools
    unsaid = {name for name in ("count_level", "linear") if not values[name]} | {"test_numbers"}
    values = {name: value for name, value in values.items() if name not in unsaid}
    if settings.selectors is None:
        values = {name: values[name] for name in OF_RANKINGS}
    found = {
        str(Choices.model_fields[name].title): _words(name, value)
        for name, value in choices.items()
        if value is not None
    }
    for name, value in values.items():
        if name == "options":
            found |= {
                f"{SELECTORS[selector].label}: {option.label}": written(given[option.name])
                for selector, given in settings.options.items()
                for option in SELECTORS[selector].options
                if option.name in given
            }
        elif counts(name, values) and (value or (value == 0 and name != "preprocessing_tried")):
            found[str(Settings.model_fields[name].title)] = _words(name, value)
    return found


def differences(studies: list[dict[str, str]]) -> list[str]:
    """For each of some studies' `in_words`, what the others do not all share."""
    titles = dict.fromkeys(title for study in studies for title in study)
    # A selector's parameters come and go with it, which says nothing more.
    telling = [
        title
        for title in titles
        if len({s.get(title) for s in studies if title in s or ": " not in title}) > 1
    ]
    return [
        "; ".join(
            f"{title}: {s.get(title, 'not set')}"
            for title in telling
            if title in s or ": " not in title
        )
        for s in studies
    ]
