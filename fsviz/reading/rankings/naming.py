"""What the name of a run, a column or a file says."""

import re
from collections import Counter
from collections.abc import Sequence

from fsviz.reading import words

FEATURE_COLUMN = f"{words.FEATURE} name names"
ABOUT_RUNS = f"{words.RUN} {words.SELECTOR} id index idx unnamed name tie seed"
SELECTING = "fold importance coef pvalue pval"  # words that no instrument uses
_GENERIC = (
    f"{words.RUN} {words.RANK} {words.SCORE} {words.FEATURE} {words.P_VALUE} {words.SELECTED} "
    "list top value values x v"
)
_KINDS = "|".join(f"{words.RUN} {words.RANK} {words.SCORE} list".split())
_NUMBERED_RUN = re.compile(rf"[\W_]*(?:(?<![a-zA-Z])|(?=[A-Z][a-z]))(?i:{_KINDS})[\W_]*\d+")
_NUMBER_APART = re.compile(r"(?:[\W_]+\d+)+$")
_NUMBER_JOINED = re.compile(r"(?<!chi)(?<!\d)\d+$", re.IGNORECASE)


def selector_in(run_name: str) -> str | None:
    """What is left of a name such as relief_fold3 without the run."""
    stem = _NUMBER_APART.sub("", _NUMBERED_RUN.sub("", run_name))
    if stem == run_name:  # or else the digit is the selector's own, as in l1_fold3
        stem = _NUMBER_JOINED.sub("", stem)
    stem = stem.strip(" _-.")
    nameless = not any(map(str.isalpha, stem)) or words.says_only(stem, _GENERIC)
    return None if nameless else stem


def selectors_in(run_names: list[str]) -> list[str | None]:
    """A number that several runs share, and that does not count them, is a setting: relief_50."""
    owners = [selector_in(name) for name in run_names]
    numbers = [re.findall(r"\d+(?:\.\d+)?", _NUMBERED_RUN.sub("", name)) for name in run_names]
    for owner in set(filter(None, owners)):
        runs = [i for i, other in enumerate(owners) if other == owner]
        for column in zip(*(numbers[i] for i in runs), strict=False):
            shared = Counter(map(float, column))
            counts = min(shared) <= 1 and max(shared) - min(shared) == len(shared) - 1
            if len(shared) > 1 and min(shared.values()) > 1 and not counts:
                for i, number in zip(runs, column, strict=True):
                    owners[i] = f"{owners[i]}_{number}"
    return owners


def mostly_run_names(names: Sequence[str]) -> bool:
    def names_a_run(name: str) -> bool:
        letters = "".join(c if c.isalpha() else " " for c in name)
        return words.says_only(letters, f"{words.RUN} {words.SCORE}") or words.says(name, SELECTING)

    named = [name for name in names if name and not is_feature_column(name)]
    return 2 * sum(map(names_a_run, named)) > len(named)


def is_run_name(name: str) -> bool:
    return not name or words.says(name, f"{words.RUN} list study")


def is_feature_column(name: str) -> bool:
    return words.says_only(name, FEATURE_COLUMN)


def is_summary(name: str) -> bool:
    """A numbered name, such as mean_decrease_3, is still a run."""
    return words.says(name, words.SUMMARY) and not any(map(str.isdigit, name))
