"""Which of a measurement's channels is the result: not the dark, the reference or the raw one."""

import re

import numpy as np

from fsviz.data import Floats, Ordinate
from fsviz.reading.choices import Inquiry
from fsviz.reading.ordinate import ordinate_in

MOST_CHANNELS = 10
_STANDARD = re.compile(r"dark|dunkel|white|\bwr|r[eé]f(?!le)|background|\bbg\b|blank")
_CORRECTED = re.compile(r"subtr|correct|korrig|process|spectrum")


def computed(channels: Floats) -> tuple[int, Ordinate] | None:
    """The channel that follows from the others as a ratio, its logarithm or a difference."""
    picks = np.linspace(0, len(channels) - 1, min(len(channels), 31)).astype(int)
    y = channels[picks].T
    if len(y) < 3:
        return None
    with np.errstate(all="ignore"):
        differences = y[:, None] - y
        ratios = (y[:, None] / y).reshape(-1, len(picks))
        darkened = (differences[:, None] / differences).reshape(-1, len(picks))
        ratios = np.vstack([ratios, darkened])
        forms: list[tuple[Floats, Ordinate]] = [
            (-np.log10(ratios), "absorbance"),
            (np.vstack([ratios, 100 * ratios]), "unknown"),
            (differences.reshape(-1, len(picks)), "intensity"),
        ]
        # To count, a formula must fit far better than a constant or any other channel does.
        apart = np.abs(differences).mean(axis=2)
        apart[~(apart > 0)] = np.inf
        spread = np.abs(y - y.mean(axis=1, keepdims=True)).mean(axis=1)
        allowed = np.minimum(apart.min(axis=1), spread) / 25
        for formulas, ordinate in forms:
            # a = b / c means that c = b / a too, and exports put the result after its parts.
            for j in reversed(range(len(y))):
                if ((np.abs(formulas - y[j]) < allowed[j]).mean(axis=1) > 0.8).any():
                    return j, ordinate
    return None


def result_of(channels: Floats, names: list[str]) -> tuple[int, Ordinate, bool] | None:
    """The result's column, its kind, and whether that is certain. None if they are no channels."""
    plain = [name.casefold().replace("_", " ") for name in names]
    standards = [j for j, name in enumerate(plain) if _STANDARD.search(name)]
    live = [j for j in range(len(names)) if j not in standards and np.ptp(channels[:, j]) != 0]
    kinds = {j: ordinate_in(plain[j]) for j in live}
    stated = [j for j in live if kinds[j] not in ("unknown", "intensity")]
    corrected = [
        j for j, name in enumerate(plain) if _CORRECTED.search(name) and "raw" not in name
        and np.ptp(channels[:, j]) != 0 and (j in live or re.search("subtr|correct", name))
    ]  # fmt: skip
    found = computed(channels)
    # Samples side by side may include a reference too, but then their names are alike.
    named = [*(stated if len({kinds[j] for j in stated}) == len(stated) else ()), *corrected[-1:]]
    alike = len({re.sub(r"[\W\d]", "", plain[j]) for j in live}) < len(live)
    if found and (found[0] in named or not (named or found[0] in standards)):
        kind = ordinate_in(plain[found[0]])
        return found[0], found[1] if kind == "unknown" else kind, True
    if (found or (standards and not alike)) and (named or len(live) == 1):
        j = (named or live)[0]
        return j, ordinate_in(plain[j]), bool(found or named)
    return (*found, False) if found else None


def chosen_channel(names: list[str], guess: int, sure: bool, inquiry: Inquiry) -> int:
    """A channel is chosen as a workbook's sheet is."""
    if inquiry.choices.sheet in (None, *names):
        doubt = f"Is “{names[guess]}” the spectrum, and are the other channels no samples?"
        guess = names.index(inquiry.decide("sheet", names[guess], names, None if sure else doubt))
    others = ", ".join(f"“{name}”" for j, name in enumerate(names) if j != guess)
    inquiry.note(f"The spectrum is the channel “{names[guess]}”. Passed over: {others}.")
    return guess
