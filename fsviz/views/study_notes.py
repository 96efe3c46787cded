"""Notes on a study's design, its samples and its predictions, in words."""

from collections.abc import Callable
from typing import Any

from fsviz.data import counted, listing, written
from fsviz.preprocessing.recipe import wording
from fsviz.views.words import amount, quoted

REDUCED = (
    "An error measured on reduced.csv is too low, since its features were chosen on the same "
    "samples."
)
ROLES = {
    "name": "An id", "specimen": "Held out whole", "batch": "The batch", "covariate": "Allowed for",
    "test marker": "Marks the test rows", "other outcome": "Another outcome", "nothing": "Not used",
    "alias": "The target again",
}  # fmt: skip


def _column(name: str, role: str, why: str, share: float, **_: Any) -> str:
    if role == "specimen":
        return (
            f"Each value of “{name}” lies within one class, so each is held out and shuffled "
            "whole. If it makes no difference to the samples, choose the specimens yourself "
            "(--groups)."
        )
    if role == "batch":
        return f"“{name}” is the batch: the test compares samples within each."
    if role == "other outcome":
        return (
            f"“{name}” shares {share:.0%} of its variation with the target, so the bands of the "
            "one cannot be told from those of the other."
        )
    if why == "gives_away":
        return f"“{name}” gives the target away, so it is neither a feature nor allowed for."
    if role == "alias":
        return f"“{name}” follows the classes exactly, and is taken as another name for them."
    return f"“{name}”: {ROLES[role].lower()}."


def _copies(sets: tuple[tuple[str, ...], ...], together: bool) -> str:
    named = [" = ".join(quoted(members[:4])) + (" = …" if members[4:] else "") for members in sets]
    text = f"Some rows are exact copies: {listing(named, 8)}."
    if together:
        return f"{text} Each set counts as one specimen."
    return f"{text} This study could train on one and test on another, so it may look far too good."


def correction_name(steps: tuple[str, ...]) -> str:
    return listing(wording(steps)) or "no correction"


def _correction(steps: tuple[str, ...], times: int, runs: int) -> str:
    text = f"Preprocessing was chosen from the data: {correction_name(steps)}."
    if not runs:
        return text
    agreeing = "every run" if times == runs else f"{times} of {runs} runs"
    return f"{text} Choosing for itself, {agreeing} took the same."


def _gives_away(features: tuple[str, ...]) -> str:
    return (
        f"{listing(quoted(features))} alone tells the target perfectly. A true marker can; but if "
        "it is the outcome under another name, exclude it in the set-up."
    )


def _unknown_labels(count: int, labels: tuple[str, ...], classes: tuple[str, ...]) -> str:
    known = (
        f"the model's classes are {listing(quoted(classes))}" if classes else "a number is needed"
    )
    return (
        f"The figures leave out {counted(count, 'sample')} labelled {listing(quoted(labels))}: "
        f"{known}."
    )


WORDS: dict[str, Callable[..., str]] = {
    "column": _column,
    "copies": _copies,
    "correction": _correction,
    "gives_away": _gives_away,
    "unknown_labels": _unknown_labels,
    "adjusted": lambda columns: (
        f"The verdict and the bands allow for {listing(quoted(columns), 12)}. The curves, the map "
        "and the model do not."
    ),
    "earlier_release": lambda: (
        "An earlier release of fsviz made this study. It is shown as it was published, without "
        "what that release lacked."
    ),
    "no_selector": lambda: "No selector is shown.",
    "optimistic": lambda: (
        "The error is optimistic: the consensus ranking has seen the test samples."
    ),
    "reduced": lambda: REDUCED,
    "selector_failed": lambda label, run, why: (
        f"{label} failed in run {run}: {why.rstrip('.')}. It is left out."
    ),
    "ties_in_order": lambda: (
        "Ties are broken in column order, which makes selectors look more stable than they are."
    ),
    "test_rows_marked": lambda where: (
        f"The rows with {where.replace('=', ' = ')} are held out as the test set. To study them "
        "too, set Test rows to none (--test-where)."
    ),
    "test_copies_left_out": lambda count: (
        "Left out for having a copy or a replicate among the training rows: "
        f"{counted(count, 'test row')}."
    ),
    "test_rows_unusable": lambda where, why: (
        f"The rows with {where.replace('=', ' = ')} seem to be a test set, but were studied. {why}"
    ),
    "classes_lacking": lambda classes: (
        f"No sample here is {listing(quoted(classes)).replace('” and ', '” or ')}, so there is no "
        "balanced error."
    ),
    "too_few_to_score": lambda: "Fewer than two samples have both a label and a prediction.",
    "studied_file": lambda: (
        "The model was made from this file. Its training samples are predicted too well, so do "
        "not report these figures as a test."
    ),
    "another_instrument": lambda odd, count: (
        f"{odd} of {count} samples are odd in the same way, as if from another instrument. The "
        "predictions cannot be trusted until the model is moved to it (fsviz transfer)."
    ),
    "strangers": lambda accepted, moved=False: (
        "A sample of a kind that the model was not trained on may still be given one of its "
        f"classes. With each class left out in turn, {accepted:.0%} of its samples passed for "
        f"another{', and the move has widened the limits since' if moved else ''}."
    ),
    "filter_readings": lambda count: (
        f"The {counted(count, 'value')} of each sample were taken as the filters' readings."
    ),
    # Of one sample.
    "needs_value": lambda features: (
        f"it has no value at {listing(list(features), 4)}, and the prediction depends on that"
    ),
    "by_threshold": lambda likeliest, positive: (
        f"“{likeliest}” is likelier, but the threshold that was set for “{positive}” decides"
    ),
    "cannot_preprocess": lambda why: str(why),
    "far_out": lambda ratio: (
        f"far from the others in their usual ways of varying (T² is {written(ratio, 3)} times its "
        "limit)"
    ),
    "odd_shape": lambda ratio: (
        f"of a shape unlike the others' (Q is {written(ratio, 3)} times its limit)"
    ),
    "fits_no_class": lambda ratio: "it fits none of the classes, and only the nearest is given",
    "filled": lambda count: f"{counted(count, 'missing value')} filled in",
    "no_values": lambda: "it has no values",
    "too_large": lambda: "its values are too large to compute with",
    "misclassified": lambda times, runs: f"misclassified in {times} of {runs} runs",
    "reference_off": lambda residual: (
        f"its reference value is {amount(abs(residual))} {'below' if residual > 0 else 'above'} "
        "its cross-validated prediction"
    ),
}
