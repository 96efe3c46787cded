"""Simulated spectra and training sets the size of the paper's study: 134 × 1687, 5 × 10-fold."""

import time

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold

from benchmarks import sized, some
from fsviz.data import Dataset, Features
from fsviz.target import Target
from sample_data.make_samples import simulated_fat

MARKERS = {3006: 0.13, 2920: -0.05, 2852: -0.06, 1236: 0.06, 1117: -0.08, 966: 0.15}


def workload(samples: int = 134, features: int = 1687) -> tuple[np.ndarray, np.ndarray]:
    """The spectra and their class codes."""
    table = simulated_fat(MARKERS, sized(samples, 24), sized(features, 120))
    X = np.ascontiguousarray(table.to_numpy().round(7))
    return X, (table.index.get_level_values("class") == "B").astype(int)


def training_sets(y: np.ndarray) -> list[np.ndarray]:
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=5, random_state=0)
    return some((train for train, _ in folds.split(y, y)), 2)


def dataset(X: np.ndarray, y: np.ndarray) -> Dataset:
    axis = np.linspace(4000, 750, X.shape[1])
    features = Features(tuple(map(str, axis)), axis, "cm-1")
    return Dataset(X, features, tuple(map(str, range(len(X)))), Target.of("class", y.astype(str)))


def cpu_seconds(work, *arguments):
    """The time that a call takes, and its result."""
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result
