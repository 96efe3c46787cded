"""A user's own function or scikit-learn estimator as a selector."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fsviz.data import Array, Floats, InputError
from fsviz.selection import Subset
from fsviz.selectors.declaration import BOTH_TASKS, Selector
from fsviz.selectors.training import TrainingSet


def custom(source: Any, name: str | None = None) -> Selector:
    """Wrap an `(X, y) → scores` function, or an estimator, pipeline or selector."""
    if isinstance(source, type):
        raise InputError(f"{source.__name__} is a class. Pass an instance: {source.__name__}().")
    if not hasattr(source, "fit") and not callable(source):
        raise InputError(
            f"A selector is an (X, y) → scores function or an estimator, not {source!r}."
        )
    named = getattr(source, "func", source)  # A partial has no name of its own.
    name = name or getattr(named, "__name__", type(source).__name__).strip("<>")
    return Selector(
        name=name,
        label=name,
        explanation="Your own selector.",
        citation="",
        method=_Custom(source),
        tasks=("classification",) if _is_classifier(source) else BOTH_TASKS,
        zero_is_unscored=True,
    )


def _is_classifier(source: Any) -> bool:
    tags = getattr(source, "__sklearn_tags__", None)
    try:
        return tags is not None and tags().estimator_type == "classifier"
    except AttributeError:  # A mixin without its base class has no tags.
        return False


@dataclass(frozen=True, eq=False)
class _Custom:
    source: Any

    def __call__(self, training: TrainingSet) -> Floats | Subset:
        X, y = training.X.copy(), training.y.copy()
        features = X.shape[1]
        if hasattr(self.source, "fit"):
            estimator = _fresh(self.source, training.seed)
            estimator.fit(X, y)
            found = _importances(estimator, features)
        else:
            found = self.source(X, y)
            if isinstance(found, tuple) and len(found) == 2 and np.ndim(found[0]):
                found = found[0]  # The second holds p-values.
        scores = _one_each(found, features)
        # A tree's importances can be 0 and 1 by chance, so an estimator's mask must be boolean.
        marks = not hasattr(self.source, "fit") and scores.any() and np.isin(scores, (0, 1)).all()
        return Subset(scores > 0) if marks or np.asarray(found).dtype == bool else _finite(scores)


def _fresh(source: Any, seed: int) -> Any:
    from sklearn.base import clone

    estimator = clone(source, safe=False)
    if hasattr(estimator, "get_params"):
        for key, value in estimator.get_params().items():
            if key.split("__")[-1] == "random_state" and value is None:
                estimator.set_params(**{key: seed % 2**32})
    return estimator


def _importances(fitted: Any, features: int) -> Any:
    if hasattr(fitted, "steps"):
        return _through_pipeline(fitted, features)
    if hasattr(fitted, "feature_importances_"):
        return fitted.feature_importances_
    if hasattr(fitted, "coef_"):
        weights = fitted.coef_.toarray() if hasattr(fitted.coef_, "toarray") else fitted.coef_
        return np.abs(np.atleast_2d(weights)).sum(axis=0)
    if hasattr(fitted, "scores_"):
        return fitted.scores_
    if hasattr(fitted, "ranking_"):
        return features + 1 - np.asarray(fitted.ranking_)
    if hasattr(fitted, "best_estimator_"):
        return _importances(fitted.best_estimator_, features)
    if hasattr(fitted, "get_support"):
        inner = getattr(fitted, "estimator_", None)
        return fitted.get_support() if inner is None else _importances(inner, features)
    raise InputError(
        f"{type(fitted).__name__} gives no importances: once fitted, it has no "
        "feature_importances_, coef_, scores_ or ranking_."
    )


def _through_pipeline(pipeline: Any, features: int) -> Array:
    """The last step's importances, on the columns that they came from. Dropped ones are NaN."""
    *before, last = (step for _, step in pipeline.steps if step not in (None, "passthrough"))
    column = {f"x{j}": j for j in range(features)}
    names = list(column)
    for step in before:
        if hasattr(step, "get_feature_names_out"):
            names = list(step.get_feature_names_out(names))
            if not column.keys() >= set(names):
                raise InputError(
                    f"{type(step).__name__} makes new features, so the importances after it are "
                    "not those of the table's own."
                )
    found, scores = _importances(last, len(names)), np.full(features, np.nan)
    scores[[column[name] for name in names]] = _one_each(found, len(names))
    return scores > 0 if np.asarray(found).dtype == bool else scores


def _one_each(found: Any, features: int) -> Floats:
    try:
        scores = np.array(found, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"A selector's scores must be numbers ({error}).") from None
    if scores.shape != (features,):
        gave = "None" if found is None else f"an array of shape {scores.shape}"
        raise InputError(f"One score for each of {features} features is needed, not {gave}.")
    return scores


def _finite(scores: Floats) -> Floats:
    """The same order in finite numbers, with NaN unscored."""
    finite = scores[np.isfinite(scores)]
    beyond = np.abs(finite).max(initial=1)
    return np.where(np.isnan(scores), -np.inf, scores.clip(-2 * beyond, 2 * beyond))
