"""The scale on which an amount is fitted, and the way back to amounts that can exist."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import skew

from fsviz.data import Floats
from fsviz.models.kernels import Labels, Tuned
from fsviz.numerics.kernel_ridge import Ridge

SKEWED = 0.5
FARTHEST = 3  # times the largest training amount


@dataclass(frozen=True)
class Power:
    """Of an amount that was never negative: 1 is itself, 0.5 its root and 0 its logarithm."""

    exponent: float = 1
    offset: float = 0  # added before a logarithm, since an amount can be 0
    ceiling: float | None = None  # the way back is steep, and must not run wild

    def __call__(self, amounts: Floats) -> Floats:
        return amounts**self.exponent if self.exponent else np.log(amounts + self.offset)

    def amounts(self, fitted: Floats) -> Floats:
        if self.exponent:
            return np.asarray(fitted.clip(0) ** (1 / self.exponent)).clip(0, self.ceiling)
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(fitted) - self.offset).clip(0, self.ceiling)

    def labels(self, labels: Labels) -> Labels:
        return Labels(self(labels.y), labels.specimen)

    @property
    def name(self) -> str:
        return {0.5: "square root", 0: "logarithm"}.get(self.exponent, "")


def powers_for(y: Floats, transforms: bool = True) -> tuple[Power, ...]:
    """To choose among. There are none for classes, or for a quantity that can be negative."""
    if y.dtype.kind != "f" or y.min() < 0:
        return ()
    if not (transforms and np.ptp(y) and skew(y) > SKEWED):
        return (Power(),)
    ceiling = FARTHEST * float(y.max())
    return Power(), Power(0.5, 0, ceiling), Power(0, float(y.mean()) / 10, ceiling)


def best_power(
    powers: Sequence[Power], ridges: Sequence[Ridge], shares: Floats, labels: Labels
) -> Power | None:
    """With which this mixture of fits best predicts the amounts of a specimen left out."""

    def error(power: Power) -> float:
        own = power.labels(labels)
        residuals = np.tensordot(shares, [Tuned.of(ridge, own).residuals for ridge in ridges], 1)
        return float(labels.losses(power.amounts(own.targets - residuals) - labels.targets).sum())

    return min(powers, key=error) if powers[1:] else next(iter(powers), None)
