"""Compiling the kernels at a first start: on two cores, and first what is waited for first.

What one process has compiled, another loads from the cache. A job compiles what it needs sooner.
"""

import numpy as np

from fsviz.data import Dataset, Features
from fsviz.execution.workers import InTurn, unwatched
from fsviz.measures.catalogue import compile_measures
from fsviz.models.catalogue import compile_default_models
from fsviz.numerics.mds import embedding
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.selectors.catalogue import compile_kernels
from fsviz.study.stages import stages
from fsviz.target import Target


def for_ranking_classes() -> None:
    """By a tiny study, since libraries also load much at first use, which each job would repeat."""
    compile_kernels(["chi2", "relieff", "one_r", "svm_rfe"])
    axis, names = np.arange(1000.0, 1060), tuple(map(str, range(60)))
    values = np.random.default_rng(0).random((12, len(axis))).cumsum(axis=1)
    classes, features = Target.of("class", ["a", "b"] * 6), Features(names, axis, "cm-1")
    data = Dataset(values, features, names[:12], classes, technique="infrared")
    next(stages(*prepared(data, Settings(folds=2, repeats=1)), InTurn(), unwatched))


def for_the_rest() -> None:
    embedding(1 - np.eye(3), 2)
    compile_measures()
    compile_kernels(["cars", "forward", "exchange"])
    compile_default_models()
