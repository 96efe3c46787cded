"""Centring and scaling, learnt from the training rows."""

from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, Ints, Scaling, column_blocks

POWERS: dict[Scaling, float] = {"none": 0, "pareto": 0.5, "unit": 1}  # of the standard deviation


@dataclass(frozen=True, eq=False)
class Scaler:
    means: Floats
    factors: Floats  # 0 for a constant feature

    @classmethod
    def of(cls, train: Floats, scaling: Scaling = "unit") -> "Scaler":
        means, spread = train.mean(axis=0), np.empty(train.shape[1])
        for block in column_blocks(*train.shape):
            known = train[:, block]
            deviation = np.sqrt(np.square(known - means[block]).mean(axis=0))
            spread[block] = np.where(
                np.ptp(known, axis=0) > 0, deviation ** POWERS[scaling], np.inf
            )
        return cls(means, 1 / spread)

    def take(self, features: Ints) -> "Scaler":
        return Scaler(self.means[features], self.factors[features])

    def __call__(self, rows: Floats) -> Floats:
        """Rows × features → features × rows, as models take them."""
        by_feature = np.subtract(rows.T, self.means[:, None], order="C")
        by_feature *= self.factors[:, None]
        return np.asarray(by_feature)
