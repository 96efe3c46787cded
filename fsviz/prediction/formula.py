"""A linear model as coefficients of what is measured, with its preprocessing folded in."""

from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import Features, Floats, InputError, column_blocks
from fsviz.models.power import Power
from fsviz.prediction.predictor import Predictor

NOT_LINEAR = (
    "This model is not linear in what is measured, so it has no formula. For the best one that "
    "is, use its study's formula.xlsx, or study.model(linear=True)."
)


@dataclass(frozen=True, eq=False)
class Formula:
    """A weighted sum of the readings, kept within `bounds` and then taken back from `power`."""

    target: str
    classes: tuple[str, ...]  # with any, there is a sum for each, and the highest wins
    features: Features  # in the order of the axis
    coefficients: Floats  # outputs × features
    intercepts: Floats
    bounds: Floats | None
    power: Power | None
    usual: Floats  # readings, as an example

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.classes or (self.target,)


def formula_of(predictor: Predictor) -> Formula:
    if predictor.move:
        raise InputError("A moved model has no formula. Use its model file to predict.")
    if not predictor.model.is_linear:
        raise InputError(NOT_LINEAR)
    model = predictor.model.from_readings or predictor.model
    bounds = model.mixture.bounds if model.mixture else None
    model = replace(model, mixture=model.mixture and replace(model.mixture, bounds=None))
    raw, needed = model.lead.preprocessor, np.flatnonzero(model.needs[0])
    # Each coefficient is the answer to a step in one reading. A large step keeps the digits.
    step, at_usual = np.abs(raw.fill).max() or 1, model.fitted(raw.fill[None])[0]
    answers = []
    for block in column_blocks(len(raw.fill), len(needed)):
        moved = raw.fill + step * (np.arange(len(raw.fill)) == needed[block, None])
        answers.append((model.fitted(moved)[0] - at_usual) / step)
    coefficients = np.vstack(answers).T
    called = predictor.threshold.shifted(at_usual) if predictor.threshold else at_usual
    return Formula(
        target=predictor.target,
        classes=model.classes,
        features=raw.features.take(needed),
        coefficients=coefficients,
        intercepts=called[0] - coefficients @ raw.fill[needed],
        bounds=bounds,
        power=model.power,
        usual=raw.fill[needed],
    )
