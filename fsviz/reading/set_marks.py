"""A column that says which rows are for training and which for testing."""

from fsviz.data import Array
from fsviz.reading.labels import key

TRAINING = (
    "train", "cal", "learn", "kal", "lern", "entren", "entraîn", "apprent", "étalon", "trein",
    "addestr", "ucz", "eğit", "обуч", "калибр", "训练", "校正", "訓練", "学習",
)  # fmt: skip
TESTING = (
    "test", "pred", "préd", "holdout", "hold-out", "prueba", "prova", "prüf", "extern", "тест",
    "测试", "预测", "テスト",
)  # fmt: skip
VALIDATING = ("val", "wal", "валид", "провер", "验证", "検証")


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
