"""Offset, gain and background, told from chemistry by taking most of a spectrum as unchanged.

Each spectrum is corrected with no regard to labels. That lets a true band push the rest the other
way, so each labelling's difference spectrum is then fitted again, robustly, as in LinDA.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from fsviz.data import Array, Floats, Ints, Mask

BLIND_ROUNDS, MEDIAN_ROUNDS, LAST_ROUNDS = 5, 10, 6
LEAST_GAIN = 0.05
MOST_BINS, MOST_ROWS = 500, 300  # that a fit is learnt from
MOST_FOR_A_CONSTANT = 4000  # it is cheap to fit, and a table's neighbours have nothing in common
PROMINENT, TOP = 0.04, 0.1  # of the tallest peak, and of a peak's own height
REACH = 2  # standard errors, at which a point keeps 1/e of its weight
FEWEST_PEAKS = 3  # that stand apart. Of two, nothing says which one moved
MOST_COUPLED = 8  # peaks, among which normalising passes one's change on to the others


@dataclass(frozen=True, eq=False)
class ScatterFit:
    """A weighted least squares fit of each spectrum, on its own."""

    baseline: Floats  # points × terms
    reference: Floats | None  # the mean spectrum, where there is a gain
    weights: Floats
    divides: bool = True  # by the gain; or else takes it off, as it does the baseline

    @classmethod
    def blind(
        cls, values: Floats, baseline: Floats, with_gain: bool, divides: bool = True
    ) -> "ScatterFit":
        """Points that vary in other ways count for less."""
        mean, some = values.mean(axis=0), values[:: -(-len(values) // MOST_ROWS)]
        fit = cls(baseline, mean if with_gain else None, np.ones(len(mean)), divides)
        for _ in range(BLIND_ROUNDS):
            spread = (some - fit.coefficients(some) @ fit.basis.T).std(axis=0)
            floor = max(float(np.median(spread)), 1e-9 * float(np.abs(some).max())) or 1.0
            fit = replace(fit, weights=floor / np.maximum(spread, floor))
        if with_gain and divides and not fit._has_gain(some):
            return cls.blind(values, baseline, with_gain=False)
        return fit

    def _has_gain(self, values: Floats) -> bool:
        """Noise and centred data have none, and that of one or two peaks is what is measured."""
        shape = replace(self, reference=None)(self.basis[:, -1:].T)[0]
        residuals = values - self.coefficients(values) @ self.basis.T
        noise = np.median(np.linalg.norm(residuals * self.weights, axis=1))
        stands_out = np.linalg.norm(shape * self.weights) > noise
        has_blanks = np.quantile(self.gains(values), 0.05) < LEAST_GAIN
        too_few = _has_at_most(_heights(self.basis[:, -1]), FEWEST_PEAKS - 1)
        return bool(stands_out) and not has_blanks and not too_few

    @property
    def basis(self) -> Floats:
        """Points × terms, with the gain's last."""
        if self.reference is None:
            return self.baseline
        return np.column_stack([self.baseline, self.reference])

    def coefficients(self, values: Floats) -> Floats:
        """Rows × terms."""
        weighted = self.basis * self.weights[:, None]
        lengths = np.linalg.norm(weighted, axis=0).clip(np.finfo(float).tiny)
        inverse = np.linalg.pinv(weighted / lengths, 1e-9) / lengths[:, None]
        return np.asarray(values @ (inverse * self.weights).T)

    def gains(self, values: Floats) -> Floats:
        return np.ones(len(values)) if self.reference is None else self.coefficients(values)[:, -1]

    def __call__(self, values: Floats) -> Floats:
        coefficients = self.coefficients(values)
        residuals = values - coefficients @ self.basis.T
        if self.reference is None:
            return residuals
        gains = coefficients[:, -1:].clip(LEAST_GAIN) if self.divides else 1
        return np.asarray(self.reference + residuals / gains)


@dataclass(frozen=True, eq=False)
class Refit:
    """The robust fit of many difference spectra. Arrays are labellings × contrasts × values."""

    coefficients: Array  # of the basis
    gains: Array | None  # each unit's, as that fit sees them
    weights: Floats  # for each point, the least that any contrast of the true labelling gives it


class RobustFit:
    """Of differences between units that a blind fit has corrected, on bins of their points."""

    def __init__(self, blind: ScatterFit, values: Floats) -> None:
        """`values` are centred."""
        points = values.shape[1]
        most = MOST_BINS if blind.basis.shape[1] > 1 else MOST_FOR_A_CONSTANT
        self.bin = np.arange(points) * min(most, points) // points
        basis, values = _binned(blind.basis.T, self.bin).T, _binned(values, self.bin)
        spread = values.std(axis=0)
        spread = np.maximum(spread, np.median(spread[spread > 0]) / 2 if spread.any() else 1)
        votes, height = np.ones(len(spread)), _heights(basis[:, -1])
        self._with_gain = blind.reference is not None and (
            blind.divides or _has_at_most(height, MOST_COUPLED)
        )
        if self._with_gain:
            tall = height > TOP * height.max()
            # The blind fit holds the points that steer it too still.
            relative = float(np.median(spread[tall] / height[tall]))
            spread = np.maximum(spread, relative * height)
            votes = _votes(height, spread) if _stand_apart(height) else votes
        votes = _with_leverage_capped(votes, basis / spread[:, None])
        self.values, self._spread, self._votes = (values / spread).astype(np.float32), spread, votes
        # On orthonormal terms, single precision is enough.
        root = np.sqrt(votes)[:, None]
        _, lengths, axes = np.linalg.svd(basis / spread[:, None] * root, full_matrices=False)
        real = lengths > 1e-10 * lengths[0]
        self._back = axes[real].T / lengths[real]
        self._terms = (basis / spread[:, None] @ self._back).astype(np.float32)
        self._products = np.einsum("pa,pb->pab", self._terms, self._terms).reshape(len(votes), -1)

    def of(self, differences: Array) -> Refit:
        """`differences` are those of `values`: labellings × contrasts × bins."""
        count, contrasts, bins = differences.shape
        differences = differences.reshape(-1, bins)
        votes = self._votes.astype(np.float32)
        fitted = (differences * votes) @ self._terms
        for step in range(MEDIAN_ROUNDS + LAST_ROUNDS):
            residuals = np.abs(differences - fitted @ self._terms.T)
            if step < MEDIAN_ROUNDS:  # towards least absolute deviations, which find the majority
                weights = votes / np.maximum(residuals, 0.05)
            else:  # and then none of the minority's pull is left
                weights = votes * (np.exp(-np.square(residuals / REACH).clip(max=20)) + 1e-4)
            normal = (weights @ self._products).reshape(len(weights), *[fitted.shape[1]] * 2)
            fitted = np.linalg.solve(normal, ((weights * differences) @ self._terms)[..., None])
            fitted = fitted[..., 0]
        gains = None
        if self._with_gain:
            of_gain = np.broadcast_to(self._back[-1:].T.astype(np.float32), (*fitted.shape, 1))
            of_bins = np.linalg.solve(normal, of_gain)[..., 0] @ self._terms.T * weights
            gains = (of_bins @ self.values.T).reshape(count, contrasts, -1)
        coefficients = (fitted @ self._back.T).astype(np.float32).reshape(count, contrasts, -1)
        least = np.sqrt(weights[:contrasts].min(axis=0)) / self._spread
        return Refit(coefficients, gains, least[self.bin])


def _binned(values: Floats, bins: Ints) -> Floats:
    starts = np.flatnonzero(np.diff(bins, prepend=-1))
    return np.asarray(np.add.reduceat(values, starts, axis=1) / np.bincount(bins))


def _heights(mean: Floats) -> Floats:
    """Above the baseline; or below it, where peaks point down."""
    low, high = np.quantile(mean, [0.05, 0.95])
    return np.asarray(np.abs(mean - (low if np.median(mean) < (low + high) / 2 else high)))


def _peaks(height: Floats) -> list[Mask]:
    """The points of each, from valley to valley."""
    from scipy.signal import find_peaks  # slow to import

    tops = find_peaks(np.pad(height, 1), prominence=PROMINENT * height.max())[0] - 1
    valleys = [left + height[left:right].argmin() for left, right in pairwise(tops)]
    peak = np.searchsorted(valleys, np.arange(len(height)))
    return [peak == number for number in range(len(valleys) + 1)]


def _stand_apart(height: Floats) -> bool:
    """Whether the peaks stand on a bare baseline."""
    return bool(np.quantile(height, 0.3) < PROMINENT * height.max())


def _has_at_most(height: Floats, peaks: int) -> bool:
    return _stand_apart(height) and len(_peaks(height)) <= peaks


def _votes(height: Floats, spread: Floats) -> Floats:
    """A peak rises or falls as one, so however wide it is, it pulls no more than a small one."""
    peaks, votes = _peaks(height), np.ones(len(height))
    pulls = [(height / spread)[own & (height >= TOP * height[own].max())].sum() for own in peaks]
    usual = float(np.quantile(pulls, 0.25, method="lower"))
    for own, pull in zip(peaks, pulls, strict=True):
        votes[own & (height > PROMINENT * height.max())] = min(1, usual / pull)
    return votes


def _with_leverage_capped(votes: Floats, terms: Floats) -> Floats:
    """At twice the mean."""
    leverage = np.square(np.linalg.qr(terms * np.sqrt(votes)[:, None])[0]).sum(axis=1)
    return np.asarray(votes / np.maximum(1, leverage / (2 * leverage.mean())))
