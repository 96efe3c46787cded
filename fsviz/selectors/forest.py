"""Random forest: how much the splits on a feature reduce impurity."""

import math

import numpy as np

from fsviz.data import Floats
from fsviz.selectors.declaration import BOTH_TASKS, Option, Selector
from fsviz.selectors.training import TrainingSet

TREES = Option("trees", "Trees", 100, 1, 2000)
MIN_LEAF = Option("min_leaf", "Fewest samples in a leaf", 3, 1, 1000)


def _score(
    training: TrainingSet, trees: int = int(TREES.default), min_leaf: int = int(MIN_LEAF.default)
) -> Floats:
    """The trees are scikit-learn's. Its forest resets the warning filters, which threads share."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    scores, features = np.zeros(training.X.shape[1]), training.varying
    if not features.size or not training.targets.size:
        return scores
    X = np.asfortranarray(training.scaled[:, features], np.float32)
    y, n = training.targets, len(X)
    if training.task == "classification":
        # The squared error of class indicators is the Gini impurity. Of two classes, one will do.
        y = np.eye(len(training.class_sizes))[training.labels, : y.shape[1]]
    random = np.random.RandomState(np.random.MT19937(training.seed))
    tree = DecisionTreeRegressor(
        max_features="sqrt", min_samples_leaf=int(min_leaf), random_state=random
    )
    total = np.zeros(len(features))
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for _ in range(int(trees)):
            copies = np.bincount(random.randint(n, size=n), minlength=n).astype(float)
            total += tree.fit(X, y, copies, check_input=False).tree_.compute_feature_importances()
    total[total < 1e-12] = 0  # A split that gains nothing leaves rounding error.
    scores[features] = total / (total.sum() or 1)
    return scores


def _cost(n: int, p: int, classes: int, trees: int, **_: float) -> float:
    return trees * (1 + 1.7e-3 * n + 1.5e-4 * math.pow(n, 1.2) * math.sqrt(p))


RANDOM_FOREST = Selector(
    name="random_forest",
    label="Random forest",
    explanation="How much a feature helps many random decision trees to sort the samples.",
    citation="Breiman L (2001). Random forests. Machine Learning 45, 5–32.",
    method=_score,
    options=(TREES, MIN_LEAF),
    tasks=BOTH_TASKS,
    zero_is_unscored=True,
    cost=_cost,
)
