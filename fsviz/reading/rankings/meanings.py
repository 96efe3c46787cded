"""What the numbers of each run mean, and so which end is best."""

from collections import Counter, defaultdict
from pathlib import PurePosixPath

import numpy as np

from fsviz.data import Floats, InputError, listing
from fsviz.reading.choices import Guess, Values
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.rankings.cells import is_binary
from fsviz.reading.rankings.run import Run, are_ranks, meaning_of

MEANINGS: dict[Values, str] = {
    "ranks": "Ranks: lowest is best",
    "scores": "Scores: highest is best",
    "magnitudes": "Coefficients: farthest from 0 is best",
    "p-values": "p-values: lowest is best",
    "selected": "Selections: 1 or 0",
    "lists": "Lists of names, best first",
}

MOST_MENUS = 30


def answer_for(names: list[str], log: ReadingLog) -> Values | None:
    """What the user said of a file or a selector in particular."""
    given = {answer.casefold() for answer in log.choices.file_values or ()}
    return next((m for n in names for m in MEANINGS if f"{n}={m}".casefold() in given), None)


def meanings_of(runs: list[Run], owners: list[str], log: ReadingLog) -> list[Values]:
    files = list(dict.fromkeys(run.file for run in runs))
    options = {f"{n}={m}": f"{n}: {m}" for n in (*files, *owners) for m in MEANINGS}
    if log.choices.file_values:
        given: tuple[str, ...] = log.decide("file_values", (), options)
        for name, count in Counter(answer.rpartition("=")[0] for answer in set(given)).items():
            if count > 1:
                raise InputError(f"Each file holds: “{name}” has {count} answers. Give it one.")
    answers = [answer_for([r.file, owner], log) for r, owner in zip(runs, owners, strict=True)]
    unranked = {run.file for run in runs if not are_ranks(run.values)}
    # A selector's runs go together if they say the same of themselves, and look the same.
    alike: dict[tuple[str, Values | None, bool], list[int]] = {}
    for i, run in enumerate(runs):
        if not answers[i]:
            alike.setdefault((owners[i], run.meaning, run.file in unranked), []).append(i)
    guesses = {key: _likely_meaning([runs[i] for i in own]) for key, own in alike.items()}
    doubts = list(dict.fromkeys((file, guess) for guess, file in guesses.values() if file))
    if guesses:
        shown = max(guesses.values(), key=lambda guess: bool(guess[1]))[0]
        asked = question("which_end_is_best", guesses=doubts) if doubts else None
        log.decide("values", shown, MEANINGS, asked)
    said = log.choices.values
    for key, (guess, doubt) in guesses.items():
        # An answer goes to the files that raised the question, and leaves the others as they are.
        for i in alike[key]:
            answers[i] = said if said and (doubt or not doubts) else guess
    meanings: list[Values] = [answer or "scores" for answer in answers]
    # A menu for each file, or for each selector of one file.
    holders = [run.file for run in runs] if 1 < len(files) <= MOST_MENUS else owners
    meaning_by_holder = dict(zip(holders, meanings, strict=True))
    if 1 < len(meaning_by_holder) <= MOST_MENUS:
        shown_now = tuple(f"{holder}={meaning}" for holder, meaning in meaning_by_holder.items())
        log.guesses["file_values"] = Guess("file_values", shown_now, options)
    if not (said or log.choices.file_values):
        _check_one_direction(runs, owners)
    for meaning in dict.fromkeys(meanings):
        which = dict.fromkeys(o for o, m in zip(owners, meanings, strict=True) if m == meaning)
        log.note("ranking_values", meaning=meaning, selectors=list(which))
    return meanings


def _check_one_direction(runs: list[Run], owners: list[str]) -> None:
    """In one file, ranks beside scores are likely to be the same runs twice."""
    stated: dict[tuple[str, str], set[Values]] = defaultdict(set)
    for run, owner in zip(runs, owners, strict=True):
        stated[owner, run.file] |= {run.meaning} if run.meaning else set()
    for (owner, file), meanings in stated.items():
        if len({meaning in ("scores", "magnitudes") for meaning in meanings}) > 1:
            mixed = listing(sorted(meanings))
            raise InputError(f"The runs of “{owner}” in {file} mix {mixed}. Keep one form.")


def _likely_meaning(runs: list[Run]) -> tuple[Values, str | None]:
    """With the name of the file, if that leaves a doubt."""
    stated, file = next((run.meaning for run in runs if run.meaning), None), runs[0].file
    if stated != "lists" and all(is_binary(run.values) for run in runs):
        return "selected", None
    if stated:
        return stated, None
    ranked = [are_ranks(run.values) for run in runs]
    if np.mean(ranked) > 0.8:
        from_zero = all((run.values == 0).sum() == 1 for run in runs)
        return "ranks", file if from_zero else None
    if all(_are_mean_ranks(run.values) for run in runs):
        return "ranks", file
    # The file's name is a hint, but “ranking.csv” holds scores as often as ranks.
    hinted = meaning_of(PurePosixPath(file).stem)
    return hinted if hinted in ("p-values", "magnitudes") else "scores", file


def _are_mean_ranks(values: Floats) -> bool:
    """However ranks are averaged, they keep their sum."""
    known = values[np.isfinite(values)]
    return bool(
        known.size and known.min() >= 1 and np.isclose(known.mean(), (len(known) + 1) / 2, 0.01)
    )
