"""The agreement between two independent studies, from that between two halves of one.

A selector's scores in two studies are taken to be normal, with a correlation that grows with the
samples as the Spearman-Brown formula has it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, owens_t

from fsviz.data import Floats

SPREAD, FLOOR = 1.5, 0.08  # of the range: times the pairs' deviation, and its least half-width
_CORRELATIONS = 1 - np.square(np.linspace(1, 0, 201))  # dense near 1, where agreement is steep


def _agreements(share: float) -> Floats:
    """Kuncheva's index at each of the correlations, for lists of this share of the features."""
    r = _CORRELATIONS
    both = share - 2 * owens_t(ndtri(1 - share), np.sqrt((1 - r) / (1 + r)))
    return np.asarray((both - share**2) / (share * (1 - share)))


@dataclass(frozen=True)
class Forecast:
    on_halves: float  # the mean agreement between halves, beyond chance
    deviation: float  # of that, over the pairs of halves
    share: float  # of one list, that luck would put in the other

    @classmethod
    def of(cls, pairs: Floats, share: float) -> "Forecast":
        pairs = pairs[np.isfinite(pairs)]
        if len(pairs) < 2:
            return cls(0.0, 0.0, float(np.clip(share, 1e-9, 1 - 1e-9)))
        return cls(
            float(pairs.mean()), float(pairs.std(ddof=1)), float(np.clip(share, 1e-9, 1 - 1e-9))
        )

    def at(self, times: float | Floats = 1) -> Floats:
        """The agreement, and the ends of its range, for studies of so many times the specimens."""
        margin = np.hypot(SPREAD * self.deviation, FLOOR)
        agreements, halves = _agreements(self.share), 2 * np.asarray(times)[..., None]
        r = np.interp(self.on_halves + np.array([0, -margin, margin]), agreements, _CORRELATIONS)
        return np.asarray(
            np.interp(halves * r / (1 + (halves - 1) * r), _CORRELATIONS, agreements)
        ).clip(0, 1)

    def in_common(self, k: float, times: float = 1) -> Floats:
        """How many of its k features another study would pick too, and the range."""
        return k * (self.share + (1 - self.share) * self.at(times))

    def times_needed(self, agreement: float) -> float:
        """The specimens for this agreement, as a multiple of the study's. It may be infinite."""
        now, wanted = np.interp([self.on_halves, agreement], _agreements(self.share), _CORRELATIONS)
        return float(wanted * (1 - now) / (now * (1 - wanted)) / 2) if now > 0 else np.inf
