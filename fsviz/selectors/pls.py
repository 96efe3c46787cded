"""Two readings of a partial least squares model: VIP and the selectivity ratio."""

from typing import NamedTuple

import numpy as np

from fsviz.data import Floats
from fsviz.selectors.anova import explained_ratio
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector
from fsviz.selectors.training import TrainingSet

COMPONENTS = Option("components", "PLS components", 5, 1, 50)
EXHAUSTED = 1e-10  # a covariance this small is rounding error


class Model(NamedTuple):
    weights: Floats  # components × features, each of length 1
    scores: Floats  # components × samples, orthonormal
    loadings: Floats  # components × targets


def _fit(training: TrainingSet, components: int) -> Model:
    """The NIPALS model, with fewer components when nothing is left to explain.

    scikit-learn's warns in that case, and a thread cannot safely silence a warning.
    """
    X, Y = training.standardised, training.targets
    n, p = X.shape
    weights, scores = np.empty((0, p)), np.empty((0, n))
    for _ in range(int(components) if Y.size else 0):
        covariance = (Y - scores.T @ (scores @ Y)).T @ X
        weight = np.linalg.eigh(covariance @ covariance.T)[1][:, -1] @ covariance
        length = np.linalg.norm(weight)
        if length < EXHAUSTED * n:
            break
        score = X @ weight
        for _ in range(2):  # The second pass removes the rounding errors of the first.
            score -= (scores @ score) @ scores
        weights = np.vstack([weights, weight / length])
        scores = np.vstack([scores, score / np.linalg.norm(score)])
    return Model(weights, scores, scores @ Y)


def _vip(training: TrainingSet, components: int = int(COMPONENTS.default)) -> Floats:
    model = _fit(training, components)
    explained = (model.loadings**2).sum(axis=1)
    squares = (explained / explained.sum()) @ model.weights**2
    return np.asarray(np.sqrt(training.varying.size * squares))


def _selectivity_ratio(training: TrainingSet, components: int = int(COMPONENTS.default)) -> Floats:
    """The target projection's score is the fitted target, so the ratio is r² / (1 − r²) with it."""
    X, model = training.standardised, _fit(training, components)
    fitted = model.loadings.T @ model.scores
    lengths = np.linalg.norm(fitted, axis=1, keepdims=True)
    directions = fitted / np.where(lengths > EXHAUSTED, lengths, np.inf)
    ratios = explained_ratio((directions @ X) ** 2 / len(X))
    return np.asarray(ratios.sum(axis=0) / max(len(ratios), 1))


PLS_VIP = Selector(
    name="pls_vip",
    label="PLS-VIP",
    explanation="How much a feature contributes to the components of a PLS model of the target.",
    citation="Wold S, Sjöström M, Eriksson L (2001). PLS-regression: a basic tool of "
    "chemometrics. Chemometrics and Intelligent Laboratory Systems 58, 109–130.",
    method=_vip,
    options=(COMPONENTS,),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
)

SELECTIVITY_RATIO = Selector(
    name="selectivity_ratio",
    label="Selectivity ratio",
    explanation="How closely a feature follows what a PLS model predicts, and nothing else.",
    citation="Rajalahti T, Arneberg R, Berven FS, Myhr KM, Ulvik RJ, Kvalheim OM (2009). "
    "Biomarker discovery in mass spectral profiles by means of selectivity ratio plot. "
    "Chemometrics and Intelligent Laboratory Systems 95, 35–48.",
    method=_selectivity_ratio,
    options=(COMPONENTS,),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
)
