"""Linear and Gaussian kernel ridge, each tuned by leaving out one specimen at a time."""

from dataclasses import dataclass

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array, Floats, Ints
from fsviz.design.design import codes
from fsviz.models.declaration import Linear
from fsviz.numerics.kernel_ridge import Ridge, by_size

PENALTIES = np.logspace(-8, 1, 19)  # times a row's mean variance
WIDTHS = (0.003, 0.03, 0.3)  # γ, times the median squared distance between rows
MOST_EXACT = 500  # rows. Beyond that the cubic cost is capped, by as many landmarks
BEYOND_LINEAR = 1.5  # times the most that a Gaussian fit departed from the linear one in training


@dataclass(frozen=True, eq=False)
class Labels:
    """Training labels, as tuning needs them. Each class counts equally."""

    y: Array  # class codes without gaps, or the quantity
    specimen: Ints

    @classmethod
    def of(cls, y: Array, specimen: Ints) -> "Labels":
        return cls(y if y.dtype.kind == "f" else codes(y), codes(specimen))

    def take(self, rows: Ints) -> "Labels":
        return Labels.of(self.y[rows], self.specimen[rows])

    @property
    def is_quantity(self) -> bool:
        return self.y.dtype.kind == "f"

    @cached_attribute
    def targets(self) -> Floats:
        return self.y[:, None] if self.is_quantity else np.eye(self.y.max() + 1)[self.y]

    @cached_attribute
    def weights(self) -> Floats:
        weights = np.ones(len(self.y)) if self.is_quantity else 1 / np.bincount(self.y)[self.y]
        return np.asarray(weights / weights.sum())

    @cached_attribute
    def specimens(self) -> list[Ints]:
        return by_size(self.specimen)

    def losses(self, residuals: Floats) -> Floats:
        """… × rows × targets → … × rows, which sum to the mean squared error."""
        return np.asarray(np.square(residuals).sum(axis=-1) * self.weights)

    def standard_error(self, losses: Floats) -> float:
        """Of the sum of the rows' losses, over specimens."""
        by_specimen = np.bincount(self.specimen, losses)
        return float(by_specimen.std() * np.sqrt(len(by_specimen)))

    def some(self, most: int) -> Ints:
        """The rows of specimens spread evenly over the labels, about so many in all."""
        if len(self.y) <= most:
            return np.arange(len(self.y))
        first = np.unique(self.specimen, return_index=True)[1]
        count = min(len(first), max(20, most * len(first) // len(self.y)))
        places = np.linspace(0, len(first) - 1, count).round().astype(int)
        taken = np.argsort(self.y[first], kind="stable")[places]
        rows = np.flatnonzero(np.isin(self.specimen, taken))
        return rows[:: max(1, len(rows) // most)]


@dataclass(frozen=True, eq=False)
class Tuned:
    """A ridge at its best penalty."""

    ridge: Ridge
    penalty: float
    residuals: Floats  # rows × targets, left out
    losses: Floats  # for each row

    @classmethod
    def of(cls, ridge: Ridge, labels: Labels) -> "Tuned":
        penalties = PENALTIES * ridge.scale
        residuals = ridge.left_out(labels.targets, penalties, labels.specimens)
        losses = labels.losses(residuals)
        best = int(losses.sum(axis=1).argmin())
        return cls(ridge, float(penalties[best]), residuals[best], losses[best])

    @property
    def error(self) -> float:
        return float(self.losses.sum())


@dataclass(frozen=True, eq=False)
class Gaussian:
    """It departs from its linear twin by no more than `reach`, so it cannot run wild."""

    known: Floats  # features × training rows
    gamma: float
    coefficients: Floats  # outputs × training rows
    intercepts: Floats
    twin: Linear
    reach: Floats  # for each output

    def decisions(self, values: Floats) -> Floats:
        lengths = _lengths(self.known)[:, None] + _lengths(values)
        kernel = np.exp(-self.gamma * np.maximum(lengths - 2 * self.known.T @ values, 0))
        own = self.coefficients @ kernel + self.intercepts[:, None]
        linear, reach = self.twin.decisions(values), self.reach[:, None]
        return np.asarray(linear + np.clip(own - linear, -reach, reach))


def landmarks(rows: int) -> Ints:
    return np.linspace(0, rows - 1, min(rows, MOST_EXACT)).round().astype(np.intp)


def _lengths(values: Floats) -> Floats:
    """Each row's squared length, in a table of features × rows."""
    return np.asarray(np.einsum("ij,ij->j", values, values))


@dataclass(frozen=True, eq=False)
class Kernels:
    """The fits on one table of centred features × rows, which share its inner products."""

    values: Floats
    labels: Labels

    @cached_attribute
    def landmarks(self) -> Ints:
        return landmarks(self.values.shape[1])

    @cached_attribute
    def _known(self) -> Floats:
        exact = len(self.landmarks) == self.values.shape[1]
        return self.values if exact else self.values[:, self.landmarks]

    @cached_attribute
    def _gram(self) -> Floats:
        """Rows × landmarks."""
        return self.values.T @ self._known

    @cached_attribute
    def _distances(self) -> Floats:
        lengths = _lengths(self.values)
        squares = lengths[:, None] + lengths[self.landmarks] - 2 * self._gram
        return np.asarray(np.maximum(squares, 0))

    @cached_attribute
    def _usual_distance(self) -> float:
        return float(np.median(self._distances[::3])) or 1.0

    @property
    def _by_features(self) -> bool:
        return len(self.values) < len(self.landmarks)

    def _ridge(self, kernel: Floats) -> Ridge:
        exact = kernel.shape[0] == kernel.shape[1]
        return Ridge.of_kernel(kernel) if exact else Ridge.of_landmarks(kernel, self.landmarks)

    @cached_attribute
    def ridge(self) -> Ridge:
        """The linear one."""
        return Ridge.of_features(self.values.T) if self._by_features else self._ridge(self._gram)

    @cached_attribute
    def linear(self) -> Tuned:
        return Tuned.of(self.ridge, self.labels)

    def gaussian(self, width: float) -> Tuned:
        kernel = np.exp(-width / self._usual_distance * self._distances)
        return Tuned.of(self._ridge(kernel), self.labels)

    def linear_model(self) -> Linear:
        coefficients, intercepts = self.ridge.solved(self.labels.targets, self.linear.penalty)
        weights = coefficients if self._by_features else coefficients @ self._known.T
        return Linear(weights, intercepts)

    def gaussian_model(self, width: float, tuned: Tuned) -> Gaussian:
        coefficients, intercepts = tuned.ridge.solved(self.labels.targets, tuned.penalty)
        reach = BEYOND_LINEAR * np.abs(tuned.residuals - self.linear.residuals).max(axis=0)
        gamma = width / self._usual_distance
        return Gaussian(self._known, gamma, coefficients, intercepts, self.linear_model(), reach)


def discriminant(labels: Labels, left_out: Floats) -> Linear:
    """Outputs → each class's score, with equal priors, learnt from left-out outputs.

    Taking the largest output would never pick a class that lies between two others.
    """
    targets = labels.targets
    centres = targets.T @ left_out / targets.sum(axis=0)[:, None]
    within = left_out - centres[labels.y]
    scatter = within.T @ (within * labels.weights[:, None])
    scatter += np.eye(len(scatter)) * (0.01 * np.trace(scatter) / len(scatter) + 1e-9)
    if np.trace(centres) <= centres.sum() / len(centres):
        # On noise, leaving out pulls each row away from its class. That is nothing to learn.
        return Linear(np.eye(len(centres)), -targets.mean(axis=0))
    weights = np.linalg.solve(scatter, centres.T).T
    return Linear(weights, -(weights * centres).sum(axis=1) / 2)
