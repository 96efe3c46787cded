"""ANOVA F: the variance of a feature that the target explains, against the rest."""

import numpy as np

from fsviz.data import Floats
from fsviz.selectors.declaration import BOTH_TASKS, Selector
from fsviz.selectors.training import TrainingSet

ROUNDING = 1e-12


def explained_ratio(share: Floats) -> Floats:
    """Explained over unexplained variance. Perfect fits tie at a large finite value."""
    share = np.where(share < ROUNDING**2, 0, share)
    return share / np.maximum(1 - share, ROUNDING)


def _score(training: TrainingSet) -> Floats:
    X = training.standardised
    n, p = X.shape
    if not training.targets.size:
        return np.zeros(p)
    if training.task == "regression":
        freedom, share = 1, (training.targets[:, 0] @ X / n) ** 2
    else:
        sizes = training.class_sizes
        sums = (training.labels == np.arange(len(sizes))[:, None]) @ X
        freedom, share = len(sizes) - 1, (sums**2 / sizes[:, None]).sum(axis=0) / n
    return np.asarray(explained_ratio(share) * (n - freedom - 1) / freedom)


ANOVA_F = Selector(
    name="anova_f",
    label="ANOVA F",
    explanation="How much of one feature's variation the target explains, against what is left.",
    citation="Fisher RA (1925). Statistical Methods for Research Workers. Oliver and Boyd, "
    "Edinburgh.",
    method=_score,
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
)
