"""How sure a prediction is, learnt from held-out ones: an interval, or probabilities."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from fsviz.data import Floats
from fsviz.design.design import Design
from fsviz.metrics.cases import Cases

COVERED = 0.95
BEYOND_LUCK = 1.0  # the gain in log-likelihood for which an interval's width follows the prediction


@dataclass(frozen=True)
class Growth:
    """How errors grow with the prediction, beside those at its mean."""

    lowest: float  # prediction. Below it they are taken to shrink no further
    centre: float
    slope: float

    def __call__(self, predicted: Floats) -> Floats:
        return 1 + self.slope * (np.maximum(predicted, self.lowest) - self.centre)

    @classmethod
    def of(cls, predicted: Floats, errors: Floats, weights: Floats) -> "Growth | None":
        """The likeliest, for errors with a Laplace distribution."""
        lowest, centre = float(np.quantile(predicted, 0.2)), float(predicted.mean())
        if not (centre > lowest and errors.any()):
            return None

        def likelihood(growth: Growth) -> float:
            sizes = growth(predicted)
            mean = np.average(errors / sizes, weights=weights)
            return -float(weights @ np.log(sizes * mean))

        tried = [
            cls(lowest, centre, candidate / (centre - lowest))
            for candidate in np.arange(0, 0.8, 0.05)
        ]
        best = max(tried, key=likelihood)
        return best if likelihood(best) > likelihood(tried[0]) + BEYOND_LUCK else None


@dataclass(frozen=True, eq=False)
class Calibration:
    half_width: float | None = None  # of a quantity's 95% interval
    slope: float = 0.0  # from a class's margin to its log-odds
    offsets: Floats | None = None  # for each class
    growth: Growth | None = None  # of the half-width

    @classmethod
    def of(cls, cases: Cases, design: Design, expected: float | None) -> "Calibration":
        """`expected` is the corrected error, which allows for the choice of this model."""
        specimen = design.specimen[cases.row]
        weights, count = 1 / np.bincount(specimen)[specimen], len(np.unique(specimen))
        if cases.classes:
            return cls(None, *_logistic(cases, weights, expected))
        errors = np.abs(cases.predicted - cases.truth)
        level = min(1, COVERED * (count + 1) / count)
        growth = Growth.of(cases.predicted, errors, weights)
        relative = errors / growth(cases.predicted) if growth else errors
        width = np.quantile(relative, level, method="inverted_cdf", weights=weights)
        rmse = np.sqrt(weights @ np.square(errors) / weights.sum())
        return cls(
            float(width * max(1, expected / rmse if expected and rmse else 1)), growth=growth
        )

    def half_widths(self, predicted: Floats) -> Floats:
        assert self.half_width is not None
        return self.half_width * (
            self.growth(predicted) if self.growth else np.ones(len(predicted))
        )

    def probabilities(self, margins: Floats) -> Floats:
        """Rows × classes, for samples with the training set's mix of classes."""
        assert self.offsets is not None
        return np.asarray(softmax(self.slope * np.minimum(margins, 0) + self.offsets, axis=1))


def _logistic(cases: Cases, weights: Floats, expected: float | None) -> tuple[float, Floats]:
    """Platt's scaling, for any number of classes."""
    behind = np.minimum(cases.margins, 0)  # each class's decision, less the best one's
    scale = float(np.abs(behind).mean()) or 1.0
    sizes = weights @ cases.members
    # No class is certain after a few samples, and a chosen model did better than it will.
    missed = np.mean(
        (weights * (cases.predicted != cases.truth)) @ cases.members / sizes.clip(1e-9)
    )
    doubt = 1 / (sizes[cases.truth] + 2) + max(0, (expected or 0) - missed) / 2
    wrong = (1 - cases.members) / (cases.classes - 1)
    targets = (1 - doubt[:, None]) * cases.members + doubt[:, None] * wrong

    def loss(parameters: Floats) -> tuple[float, Floats]:
        logs = log_softmax(parameters[0] * behind / scale + parameters[1:], axis=1)
        slack = weights[:, None] * (np.exp(logs) - targets)
        gradient = np.r_[(slack * behind).sum() / scale, slack.sum(axis=0) + parameters[1:]]
        value = parameters[1:] @ parameters[1:] / 2 - weights @ (targets * logs).sum(axis=1)
        return float(value), gradient

    start, bounds = (
        np.r_[1.0, np.zeros(cases.classes)],
        [(0, None)] + [(None, None)] * cases.classes,
    )
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(best[0] / scale), best[1:]
