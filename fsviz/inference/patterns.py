"""Statistics of all features together, which see what no single one shows."""

import numpy as np

from fsviz.data import Array, Floats, column_blocks
from fsviz.inference.labellings import Labellings
from fsviz.models.kernels import landmarks
from fsviz.numerics.kernel_ridge import Ridge

PENALTIES = np.logspace(-3, 1, 5)  # times a kernel's mean eigenvalue


def pattern_statistics(labellings: Labellings, standardised: Floats) -> list[Array]:
    """With a linear and a Gaussian kernel.

    Every unit is scaled to one length, so that these do not answer to a difference in spread.
    """
    lengths = np.linalg.norm(standardised, axis=1, keepdims=True)
    directions = standardised / np.where(lengths > 0, lengths, 1)
    cosines = linear_kernel(directions)
    distances = np.maximum(2 - 2 * cosines, 0)
    gaussian = np.exp(-distances / (np.median(distances) or 1))
    return ridge_statistics(labellings, cosines) + ridge_statistics(labellings, gaussian)


def linear_kernel(values: Floats) -> Floats:
    """Units × all units, or the landmarks among very many."""
    return values @ values[landmarks(len(values))].T


def ridge_statistics(labellings: Labellings, kernel: Floats) -> list[Array]:
    """How much of each labelling ridge regression fits, for each penalty."""
    known = landmarks(len(kernel))
    exact = len(known) == len(kernel)
    ridge = Ridge.of_kernel(kernel) if exact else Ridge.of_landmarks(kernel, known)
    kept = ridge.variances[:, None] / (ridge.variances[:, None] + PENALTIES * ridge.scale)
    if not kept.size:
        return []
    fitted = labellings.explained(ridge.directions).astype(float) @ kept
    return list(fitted.T - labellings.shares.sum())  # so that a nearly perfect fit keeps its digits


def largest_correlation(labellings: Labellings, standardised: Floats) -> Array:
    blocks = column_blocks(len(labellings.sources), standardised.shape[1])
    largest = [labellings.explained(standardised[:, block]).max(axis=1) for block in blocks]
    return np.asarray(np.max(largest, axis=0))


def spread_statistic(labellings: Labellings, standardised: Floats, log_gains: Floats) -> Array:
    """Whether the target goes with the distance from the centre, beyond what a gain explains."""
    distances = np.linalg.norm(standardised, axis=1)
    logs = labellings.units.centred(np.log(distances + 1e-3 * distances.mean() + 1e-300))
    if log_gains.any():
        logs = logs - log_gains * (log_gains @ logs) / (log_gains @ log_gains)
    return np.asarray(labellings.explained(logs[:, None])[:, 0])
