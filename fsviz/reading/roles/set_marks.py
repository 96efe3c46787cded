"""A column that says which rows are for training and which for testing."""

import re

from fsviz.data import Array
from fsviz.reading import words
from fsviz.reading.labels import key

# The short ones must be whole words: Calabria and Valencia are classes.
TRAINING = re.compile(
    r"train|[ck]al(ibr|ib\b|\b|set)|learn|lern|entren|entraîn|apprent|étalon|trein|addestr|ucz|eğit"
    r"|обуч|калибр|训练|校正|訓練|学習"
)
TESTING = re.compile(
    r"test(e|ing|s|set|ow\w+)?\b|pr[eé]d(i[ck]|\b)|hold.?out|prueba|prova|prüf|extern|тест|测试|预测"
    r"|テスト"
)
VALIDATING = re.compile(r"[vw]al(id|\b|set)|валид|провер|验证|検証")
TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def held_out_values(name: str, column: Array) -> list[str]:
    """The values that mark test rows, if the column is such a marker; otherwise none."""
    levels = [level for level in dict.fromkeys(column.tolist()) if level]
    if not 2 <= len(levels) <= 4:
        return []
    if all(key(level) in TRUTHS for level in levels):
        return _by_header(name, column, levels)
    training, testing, validating = (
        [
            level
            for level in levels
            if re.search(rf"\b(?:{pattern.pattern})", " ".join(words.words_in(level)))
        ]
        for pattern in (TRAINING, TESTING, VALIDATING)
    )
    training = [level for level in training if level not in testing + validating]
    if not training or len({*training, *testing, *validating}) < len(levels):
        return []
    return testing or validating


def _by_header(name: str, column: Array, levels: list[str]) -> list[str]:
    """Such as `train` or `is_test`, of 1 and 0."""
    said = [word for word in words.words_in(name) if word not in ("is", "in", "set", "flag")]
    if len(said) != 1:
        return []
    yes = [level for level in levels if TRUTHS[key(level)]]
    if TRAINING.match(said[0]) and said != ["trained"]:
        return [level for level in levels if level not in yes]
    # A diagnostic test has results too, but a test set is the smaller part.
    few = sum(cell in yes for cell in column.tolist()) < 0.45 * len(column)
    return yes if few and (TESTING.match(said[0]) or VALIDATING.match(said[0])) else []
