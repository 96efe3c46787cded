"""How many files of a folder are read as its expected.json says.

    python -m benchmarks.reader FOLDER...

expected.json maps each file or subfolder to what is true of it, under the names that
`fsviz inspect --json` prints. A wrong reading counts as asked only if a question
is about the very thing that is wrong. data/techniques.json adds what some public files measured.
"""

import json
import os
import sys
import time
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import lab_tables, sized
from fsviz.cli.inspect import facts_of
from fsviz.reading.choices import Choices
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import interpret
from fsviz.reading.layout import orientation
from fsviz.reading.roles import alike, groupings

LAB_TABLES = sized(300, 3)
RULES = [(groupings, "IDS"), (alike, "TESTS"), *((orientation, n) for n in ("STRONG", "WEAK"))]
LAYOUT = {"sheet", "samples_in", "header_rows", "include", "encoding"}  # these can mend anything
MENDS = {
    "technique": {"technique", "unit"},
    "classes": {"target", "task"},
    "target": {"target"},
    "groups": {"groups", "target"},
    "no_groups": {"groups"},
}


def main() -> None:
    folders = os.environ.get("FSVIZ_CORPUS", "")
    if not folders:
        print("\nReader: set FSVIZ_CORPUS to folders that have an expected.json.")
    for folder in filter(None, folders.split(os.pathsep)):
        score(Path(folder))
    print(f"\nLab tables, made at random\n  {dict(lab_tables.score(LAB_TABLES))}")


def score(folder: Path) -> Counter:
    outcomes, began = Counter(), time.process_time()
    print(f"\nReading {folder.name}")
    asked = 0
    for name, truth in truths(folder).items():
        outcome, why, questions = judged(folder, name, truth)
        outcomes[outcome] += 1
        asked += len(questions)
        if outcome != "right":
            print(f"  {outcome:14}{name}: {why}")
    counts = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    print(f"  {counts}; {asked} questions, in {time.process_time() - began:.1f} s")
    return outcomes


def truths(folder: Path) -> dict[str, dict]:
    found = json.loads((folder / "expected.json").read_text("utf-8"))
    named = json.loads((Path(__file__).parent / "data/techniques.json").read_text("utf-8"))
    for technique, files in named.items():
        for name in found.keys() & set(files) | {n for n in found if n.split("/")[0] in files}:
            found[name]["technique"] = technique
    return found


def judged(folder: Path, name: str, truth: dict) -> tuple[str, str, list[str]]:
    """The outcome, its reason, and the questions."""
    paths = [folder / name / each for each in truth.get("files", [""])]
    # A file of classes is named where the target is described.
    beside = folder / str(truth.get("target_is")).partition(":")[0]
    if beside.is_file():
        paths.append(beside)
    files, choices = on_disk(paths), Choices.checked({})
    reading = interpret(files, choices)
    if reading.data is None:
        return "right" if truth.get("refused") else "refused", str(reading.fault)[:150], []
    facts, asked = facts_of(reading, files, choices), reading.questions
    facts["ordinate"] = getattr(reading.data, "ordinate", None)
    if wrong := differences(facts, truth):
        mended = all(set(asked) & (MENDS.get(fact, set()) | LAYOUT) for fact in wrong)
        why = f"{'; '.join(wrong.values())} {asked}"
        return "wrong, asked" if mended else "WRONG", why, asked
    return "right, asked" if asked else "right", ", ".join(asked), asked


def differences(facts: dict, truth: dict) -> dict[str, str]:
    runs = list(facts.get("runs", {}).values())
    found = facts | {
        "n_features": facts["features"],
        "n_runs": sum(runs),
        "selectors": len(runs),
        "no_groups": facts.get("groups") is None,
    }
    unstated = {name for name in ("mean", "target") if truth.get(name) is None}
    wrong = {
        name: f"{name} is {found[name]}, not {value}"
        for name, value in truth.items()
        if name in found.keys() - unstated and not agrees(name, found[name], value)
    }
    if truth.get("ordinate_is_not", "") == facts["ordinate"]:
        wrong["technique"] = f"the values are not {facts['ordinate']}"
    return wrong


def agrees(name: str, found, true) -> bool:
    if found is None or true is None:
        return found is true
    if name in ("mean", "axis"):
        return bool(np.allclose(found, true, rtol=1e-5))
    if name == "target":  # described in words, such as "Water (or Fibre)" or "columns 25-27"
        return found.casefold() in true.casefold() or found.split()[-1] in true
    return found == true


def rules() -> None:
    """Each rule is taken out in turn. It has earned its place only if something gets worse."""
    folders = [Path(each) for each in os.environ.get("FSVIZ_CORPUS", "").split(os.pathsep) if each]
    files = [(folder, name, truth) for folder in folders for name, truth in truths(folder).items()]
    tables = [lab_tables.lab_table(seed) for seed in range(LAB_TABLES // 3)]

    def tally() -> str:
        found = [judged(*each)[::2] for each in files]
        found += [lab_tables.outcome(table)[::2] for table in tables]
        right = sum(outcome.startswith("right") for outcome, _ in found)
        return f"{right} of {len(found)} right, {sum(len(asked) for _, asked in found)} questions"

    print(f"\n{'With every rule':40}{tally()}")
    for module, name in RULES:
        every = getattr(module, name)
        for rule in every:
            with patch.object(module, name, tuple(each for each in every if each is not rule)):
                print(f"{rule.__name__:40}{tally()}", flush=True)


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        score(Path(argument))
