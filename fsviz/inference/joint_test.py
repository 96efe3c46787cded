"""Whether all features together predict the target: a permutation test of ridge regression."""

import numpy as np

from fsviz.design.shuffles import Exchanges
from fsviz.design.streams import Stream, generator
from fsviz.inference.contrasts import Contrasts

SHUFFLES = 199
PENALTIES = np.logspace(-5, 1, 7)  # times the kernel's mean eigenvalue


def joint_p(contrasts: Contrasts, seed: int) -> float:
    """Each labelling is scored by its leave-one-out error with the scaling and penalty it likes."""
    design, units = contrasts.design, len(contrasts.values)
    shuffles = Exchanges.of(design).shuffles(SHUFFLES, generator(seed, Stream.BAND_TEST))
    sources = np.vstack([np.arange(units), shuffles])  # labellings × units; the first is true
    targets = contrasts.centred(contrasts.centred(design.coding)[sources.T].reshape(units, -1))
    unfitted = contrasts.centred(np.eye(units))  # what the blocks and covariates leave
    errors = []
    for values in contrasts.centred(contrasts.values), contrasts.standardised(contrasts.values):
        eigenvalues, vectors = np.linalg.eigh(values @ values.T)
        for penalty in PENALTIES * (eigenvalues.mean() or 1):
            left = unfitted - (vectors * eigenvalues / (eigenvalues + penalty)) @ vectors.T
            residuals = left @ targets / np.maximum(np.diag(left), 1e-12)[:, None]
            errors.append(np.square(residuals).reshape(units, len(sources), -1).sum(axis=(0, 2)))
    lowest = np.min(errors, axis=0)
    return float(np.mean(lowest <= lowest[0]))
