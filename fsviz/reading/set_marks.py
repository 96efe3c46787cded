"""A column that says which rows are for training and which for testing."""

from fsviz.data import Array
from fsviz.reading.labels import key

TRAINING = ("train", "cal", "learn", "kal", "entren", "apprent", "étalon")
TESTING = ("test", "pred", "holdout", "hold-out", "prueba", "extern")
VALIDATING = ("val",)


def held_out_values(column: Array) -> list[str]:
    """The values that mark test rows, if the column is one of these; otherwise none."""
    levels = [level for level in dict.fromkeys(column.tolist()) if level]
    if not 2 <= len(levels) <= 4:
        return []
    training, testing, validating = (
        [level for level in levels if key(level).startswith(starts)]
        for starts in (TRAINING, TESTING, VALIDATING)
    )
    if not training or len(training + testing + validating) < len(levels):
        return []
    return testing or validating
