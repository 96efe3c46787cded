"""Compiling the kernels at a first start: on two cores, and first what is waited for first.

What one process has compiled, another loads from the cache. A job compiles what it needs sooner.
"""

import numpy as np

from fsviz.measures.catalogue import compile_measures
from fsviz.models.catalogue import compile_default_models
from fsviz.numerics.mds import embedding
from fsviz.selectors.catalogue import compile_kernels


def for_ranking_classes() -> None:
    compile_kernels(["chi2", "relieff", "one_r", "svm_rfe"])


def for_the_rest() -> None:
    embedding(1 - np.eye(3), 2)
    compile_measures()
    compile_kernels(["cars", "forward", "exchange"])
    compile_default_models()
