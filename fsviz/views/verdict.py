"""The verdict, in words."""

from dataclasses import replace

from fsviz.analysis.study import Analysis
from fsviz.data import counted
from fsviz.study.verdict import LEVEL, Tally
from fsviz.views.finding import Action, Finding

WITHHELD = {
    "reliable": "None until the question on replicates is answered",
    "untestable": "None: too few specimens",
    "none": "Nothing reliable: it may be pure chance",
}


def verdict_finding(analysis: Analysis) -> Finding:
    found, tally = _verdict(analysis), analysis.verdict
    if not analysis.results.has_samples:
        brief = "None: it needs the labelled samples"
    elif tally and found.tone == "good":
        brief = f"A reliable signal (p = {tally.p:.2g})"
    elif tally and found.tone == "warning":
        brief = WITHHELD[tally.signal]
    else:
        brief = "None yet: this may be chance"
    return replace(found, brief=("Verdict", brief))


def _verdict(analysis: Analysis) -> Finding:
    if not analysis.results.has_samples:
        return Finding(
            "Rankings alone cannot show whether the signal is real, since even noise can look "
            "stable: for that, run a study on the labelled data."
        )
    if not (tally := analysis.verdict):
        return Finding(
            "The study is unfinished, and has no verdict yet on whether the signal is real."
        )
    more = tally.extended and Action(f"More shuffles ({tally.extended})", {"press": "more"})
    action, shuffles = more or None, f"{counted(tally.done, 'shuffle')} of the labels"
    if tally.signal == "reliable" and analysis.replicates_in_doubt:
        return Finding(
            "There is no verdict until the question on replicates is answered. The real labels "
            f"predict better than shuffled ones (p = {tally.p:.2g}), but so does pure noise when "
            "replicates are split. Choose them, or “none”, under Replicates (--groups).",
            "warning",
        )
    if tally.signal == "reliable":
        beaten = f"all but {tally.as_good} of" if tally.as_good else "all"
        least = f", the least that {tally.done} can give" * (not tally.as_good)
        return Finding(
            f"The data carry a reliable signal: they predict better than {beaten} {shuffles} "
            f"(p = {tally.p:.2g}{least}).",
            "good",
            action,
        )
    if tally.signal == "untestable":
        return Finding(
            "This design cannot show a signal, whether or not there is one: its labels can be "
            f"arranged in only {counted(tally.arrangements or 1, 'different way')}, and a verdict "
            "takes 20. It needs more specimens.",
            "warning",
        )
    if tally.signal == "none":
        return Finding(_nothing(tally, shuffles), "warning", action)
    so_far = f"{tally.as_good or 'none'} of {shuffles} did as well"
    so_far = so_far if tally.done else "the labels have not been shuffled"
    if not tally.finished:
        return Finding(
            f"The study is unfinished, so what follows is provisional and may be chance: {so_far}, "
            f"and the verdict comes after all {tally.planned}."
        )
    return Finding(
        f"What follows is provisional, and may be chance: {so_far}, and a verdict takes at least "
        "19 shuffles.",
        action=action,
    )


def _nothing(tally: Tally, shuffles: str) -> str:
    text = (
        f"Nothing reliable was found: {tally.as_good} of {shuffles} predicted as well as the real "
        "ones, though shuffled labels hold no signal at all."
    )
    if tally.finished and tally.done < tally.planned:
        allowed = int(LEVEL * (tally.planned + 1) + 1e-9) - 1
        text += (
            f" A verdict allows {allowed or 'none'} of the {tally.planned} planned to do so, and "
            "the rest could not change that, so shuffling stopped early."
        )
    return text
