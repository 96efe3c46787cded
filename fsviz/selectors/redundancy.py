"""Minimum redundancy, maximum relevance, as the quotient of F and correlation."""

import numpy as np

from fsviz.data import Floats
from fsviz.selection import ROUNDING
from fsviz.selectors.anova import ANOVA_F
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector
from fsviz.selectors.training import TrainingSet

MOST_RANKED = Option("most", "Most features", 100, 1, 5000)
UNRELATED = 1e-3  # the least mean |r|, or one that is 0 by chance would win whatever its F


def _score(training: TrainingSet, most: int = int(MOST_RANKED.default)) -> Floats:
    scores = np.zeros(training.X.shape[1])
    if not training.informative:
        return scores
    X, relevance = training.by_feature, training.selection(ANOVA_F).scores[training.varying]
    count, redundancy = min(int(most), int((relevance > 0).sum())), np.zeros(len(X))
    for step in range(count):
        merit = relevance / np.maximum(redundancy / max(step, 1), UNRELATED)
        best = (merit >= merit.max() * (1 - ROUNDING)).argmax()
        scores[training.varying[best]], relevance[best] = count - step, 0
        redundancy += np.abs(X @ X[best]) / X.shape[1]
    return scores


def _cost(n: int, p: int, classes: int, most: int, **_: float) -> float:
    return min(most, p) * (0.04 + 1.2e-6 * n * p)


MRMR = Selector(
    name="mrmr",
    label="mRMR",
    explanation="Picks features that follow the target but not each other, as for a marker panel.",
    citation="Ding C, Peng H (2005). Minimum redundancy feature selection from microarray gene "
    "expression data. Journal of Bioinformatics and Computational Biology 3, 185–205.",
    method=_score,
    options=(MOST_RANKED,),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
