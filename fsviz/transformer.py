"""Any selector as a scikit-learn transformer."""

from collections.abc import Mapping
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from fsviz.data import InputError, Mask
from fsviz.design.design import Design
from fsviz.planning.settings import Settings
from fsviz.selection import Runs, best_first
from fsviz.selectors.arguments import checked_target
from fsviz.selectors.catalogue import SELECTORS
from fsviz.selectors.custom import custom
from fsviz.selectors.declaration import Selector
from fsviz.selectors.training import TrainingSet
from fsviz.target import Task


class SelectTopK(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """Keep the features that a selector ranks best.

    Parameters
    ----------
    selector : str, function or estimator
        One of `fsviz.selectors.__all__`, or your own, as `run_study` takes them.
    k : int
        How many to keep. Selectors that give sets (SPA, iPLS) keep their set for this k.
    options : dict, optional
        The selector's parameters, such as ``{"neighbours": 5}``. Your own function gets them as
        keywords, and your own estimator by `set_params`.
    task : {"classification", "regression"}, optional
        By default, numbers with fractions are a quantity.
    seed : int
        For the selector's random draws, and to break ties.

    Attributes
    ----------
    scores_ : ndarray of shape (features,)
        Higher is better.

    Examples
    --------
    >>> from sklearn.linear_model import RidgeCV
    >>> from sklearn.pipeline import make_pipeline
    >>> model = make_pipeline(SelectTopK("cars", k=20), RidgeCV())
    """

    def __init__(
        self,
        selector: Any = "anova_f",
        k: int = 10,
        *,
        options: Mapping[str, float] | None = None,
        task: Task | None = None,
        seed: int = 0,
    ) -> None:
        self.selector = selector
        self.k = k
        self.options = options
        self.task = task
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Score the features.

        Parameters
        ----------
        X : array or DataFrame of shape (samples, features)
        y : array of shape (samples,)
            Class labels, or a quantity.
        groups : array of shape (samples,), optional
            Each row's specimen. A selector's inner folds and draws keep its rows together.

        Returns
        -------
        SelectTopK
        """
        self.__dict__.pop("scores_", None)  # if this fit fails, an earlier one must not stand in
        values, y = validate_data(self, X, y, dtype=float, ensure_min_samples=2)
        if isinstance(self.k, bool) or not isinstance(self.k, Integral) or self.k < 1:
            raise InputError(f"k must be a whole number from 1, not {self.k!r}.")
        selector, options = self._configured()
        target = checked_target(y, len(values), self.task)
        if target.dtype.kind == "f" and "regression" not in selector.tasks:
            raise InputError(f"{selector.label} needs classes, and y is a continuous quantity.")
        specimens = np.arange(len(values)) if groups is None else np.ravel(groups)
        if len(specimens) != len(values):
            raise InputError(f"groups needs a value for each of {len(values)} samples.")
        design = Design.of(target, pd.factorize(specimens, use_na_sentinel=False)[0])
        ties = np.random.default_rng(self.seed).permutation(values.shape[1])
        training = TrainingSet(values, target, self.seed, ties, design, scaling="none")
        selection = selector.select(training, **options)
        runs = Runs.of([selection], best_first(selection.scores, ties)[None], True, False)
        self._kept: Mask = runs.top(min(int(self.k), values.shape[1]))[0]
        self.scores_ = np.asarray(selection.scores, float)
        return self

    def _configured(self) -> tuple[Selector, dict[str, Any]]:
        source, options = self.selector, dict(self.options or {})
        if isinstance(source, str):
            settings = Settings.checked({"selectors": [source], "options": {source: options}})
            return SELECTORS[source], settings.options_of(source)
        if options and hasattr(source, "fit"):
            source = clone(source).set_params(**options)
        elif options and callable(source):
            source = partial(source, **options)
        return custom(source), {}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "scores_")

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self._kept

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
