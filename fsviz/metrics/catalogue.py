"""Every figure of merit, declared once.

Each formula takes weights, as draws × cases, so that one call gives a whole bootstrap.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsviz.data import Floats
from fsviz.metrics.cases import Cases
from fsviz.target import Task

Formula = Callable[[Cases, Floats], Floats]


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    task: Task
    formula: Formula  # → draws, or draws × classes
    unit: Literal["share", "target", "none"]
    # For a metric of each class, the specimens that it rests on.
    of_class: Literal["own", "others", "all"] | None = None


def _mean(values: Floats, weights: Floats) -> Floats:
    return np.asarray(weights @ values / weights.sum(axis=1))


def _share_among(hits: Floats, among: Floats, weights: Floats) -> Floats:
    return np.asarray(weights @ (hits * among) / (weights @ among))


def _over_classes(values: Floats) -> Floats:
    """The mean, over the classes that have cases."""
    return np.asarray(np.nansum(values, axis=1) / np.isfinite(values).sum(axis=1))


def _sensitivity(cases: Cases, weights: Floats) -> Floats:
    return _share_among(np.eye(cases.classes)[cases.predicted], cases.members, weights)


def _specificity(cases: Cases, weights: Floats) -> Floats:
    return _share_among(1 - np.eye(cases.classes)[cases.predicted], 1 - cases.members, weights)


def _auc(cases: Cases, weights: Floats) -> Floats:
    """How often a case of the class has a higher margin than another case. A tie is half."""
    areas = []
    for own, margins in zip(cases.members.T > 0, cases.margins.T, strict=True):
        others = np.flatnonzero(~own)[np.argsort(margins[~own])]
        below = np.pad(weights[:, others].cumsum(axis=1), ((0, 0), (1, 0)))
        first = np.searchsorted(margins[others], margins[own], "left")
        last = np.searchsorted(margins[others], margins[own], "right")
        beaten = (weights[:, own] * (below[:, first] + below[:, last])).sum(axis=1) / 2
        areas.append(beaten / (below[:, -1] * weights[:, own].sum(axis=1)))
    return np.column_stack(areas)


def _covariance(a: Floats, b: Floats, weights: Floats) -> Floats:
    a, b = a - a.mean(), b - b.mean()  # or a large offset would cost the digits
    return _mean(a * b, weights) - _mean(a, weights) * _mean(b, weights)


def _squared_error(cases: Cases, weights: Floats) -> Floats:
    return _mean(np.square(cases.predicted - cases.truth), weights)


def _variance(cases: Cases, weights: Floats) -> Floats:
    """NaN where the reference values are all alike, so that nothing is divided by it."""
    variance = _covariance(cases.truth, cases.truth, weights)
    rounding = 1e-12 * cases.truth.var() + np.square(1e-12 * cases.truth[0])
    return np.where(variance > rounding, variance, np.nan)


def _rpd(cases: Cases, weights: Floats) -> Floats:
    residuals = cases.predicted - cases.truth
    return np.sqrt(_variance(cases, weights) / _covariance(residuals, residuals, weights))


def _of_classes(
    name: str,
    label: str,
    formula: Formula,
    unit: Literal["share", "none"] = "share",
    of_class: Literal["own", "others", "all"] | None = None,
) -> Metric:
    return Metric(name, label, "classification", formula, unit, of_class)


def _of_quantity(
    name: str, label: str, formula: Formula, unit: Literal["target", "none"] = "none"
) -> Metric:
    return Metric(name, label, "regression", formula, unit)


METRICS = (
    _of_classes("balanced_error", "Balanced error", lambda c, w: 1 - _sensitivity(c, w).mean(1)),
    _of_classes("error", "Error", lambda c, w: _mean(c.predicted != c.truth, w)),
    _of_classes("auc", "AUC", lambda c, w: _over_classes(_auc(c, w)), "none"),
    _of_classes("sensitivity", "Sensitivity", _sensitivity, of_class="own"),
    _of_classes("specificity", "Specificity", _specificity, of_class="others"),
    _of_classes("auc", "AUC", _auc, "none", of_class="all"),
    _of_quantity("rmse", "RMSE", lambda c, w: np.sqrt(_squared_error(c, w)), "target"),
    _of_quantity("r2", "R²", lambda c, w: 1 - _squared_error(c, w) / _variance(c, w)),
    _of_quantity("bias", "Bias", lambda c, w: _mean(c.predicted - c.truth, w), "target"),
    _of_quantity(
        "slope", "Slope", lambda c, w: _covariance(c.predicted, c.truth, w) / _variance(c, w)
    ),
    _of_quantity("rpd", "RPD", _rpd),
)
