"""Error against k, from each run's summed losses."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fsviz.data import Floats, Ints, Mask

ErrorKind = Literal["plain", "balanced"]


@dataclass(frozen=True, eq=False)
class Errors:
    """Misclassified test rows, by true class; or, for a quantity, squared errors in one column."""

    ks: Ints  # the last is every feature
    losses: dict[str, Floats]  # runs × k × classes
    trivial: Floats  # runs × classes, of guessing the training rows' majority or mean
    tested: Floats  # runs × classes
    test_share: float  # of all samples, those that one run tests

    def curve(self, selector: str, kind: ErrorKind) -> Floats:
        return self._level(self.losses[selector].sum(axis=0), kind)

    def nearest(self, k: int) -> int:
        """The place of the tested list whose length is nearest."""
        return int(np.abs(np.log(self.ks[:-1] / k)).argmin())

    def trivial_level(self, kind: ErrorKind) -> float:
        """Of naming the largest class. Between equal ones, a run's own majority is always wrong."""
        sizes = self.tested.sum(axis=0)
        if len(sizes) == 1:
            return float(self._level(self.trivial.sum(axis=0), kind))
        return float(1 - 1 / len(sizes) if kind == "balanced" else 1 - sizes.max() / sizes.sum())

    @property
    def best(self) -> float:
        """Over all selectors and k. Balanced, so that ignoring a small class gains nothing."""
        return min(float(self.curve(name, "balanced").min()) for name in self.losses)

    def standard_error(self, selector: str, kind: ErrorKind) -> Floats:
        """The runs' standard deviation over √folds. Repeats add no samples, so do not count."""
        weights = self._weights(kind) * len(self.tested)
        shares = (self.tested @ weights)[:, None]
        mean = self.losses[selector].sum(axis=0) @ self._weights(kind)
        spread = (self.losses[selector] @ weights - shares * mean).std(axis=0, ddof=1)
        spread *= np.sqrt(self.test_share)
        quantity = self.tested.shape[1] == 1
        return np.asarray(spread / np.where(mean > 0, 2 * np.sqrt(mean), 1) if quantity else spread)

    def _weights(self, kind: ErrorKind) -> Floats:
        totals = self.tested.sum(axis=0)
        if kind == "plain":
            return np.full(len(totals), 1 / totals.sum())
        return np.asarray((totals > 0) / np.maximum(totals, 1) / (totals > 0).sum())

    def _level(self, losses: Floats, kind: ErrorKind) -> Floats:
        mean = losses @ self._weights(kind)
        return np.asarray(np.sqrt(mean) if self.tested.shape[1] == 1 else mean)


def at_most(errors: Floats | float, level: Floats | float) -> Mask:
    """Allowing for rounding, whatever the unit."""
    return np.asarray(errors <= level * (1 + 1e-9))
