"""Every measure, in the order of the menus."""

from collections.abc import Callable

import numpy as np

from fsviz.measures import (
    adjusted,
    concordance,
    correlation,
    distances,
    divergence,
    frequency,
    subsets,
)
from fsviz.measures.declaration import Measure
from fsviz.measures.precision import margins
from fsviz.measures.similarity import Similarity
from fsviz.selection import Runs

MEASURES = {
    measure.name: measure
    for measure in (
        subsets.KUNCHEVA,
        divergence.JENSEN_SHANNON,
        correlation.SPEARMAN,
        concordance.KENDALL,
        divergence.JENSEN_SHANNON_FULL,
        subsets.OVERLAP,
        subsets.JACCARD,
        subsets.DICE,
        subsets.OCHIAI,
        subsets.HAMMING,
        subsets.KAPPA,
        subsets.PHI,
        subsets.LUSTGARTEN,
        subsets.WALD,
        divergence.JENSEN_SHANNON_SUBSET,
        frequency.NOGUEIRA,
        frequency.SOMOL,
        frequency.NOVOVICOVA,
        frequency.DAVIS,
        distances.CANBERRA,
        distances.MANHATTAN,
        subsets.RELATIVE_HAMMING,
    )
}

# These become measures once it is known which features are similar.
ADJUSTED: dict[str, Callable[[Similarity], Measure]] = {
    make(Similarity.within([], 0)).name: make
    for make in (
        adjusted.TOLERANCE,
        adjusted.INTERSECTION_COUNT,
        adjusted.INTERSECTION_MEAN,
        adjusted.INTERSECTION_GREEDY,
        adjusted.INTERSECTION_MBM,
        adjusted.YU,
        adjusted.ZUCKNICK,
        adjusted.SECHIDIS,
    )
}


def compile_measures() -> None:
    """Compile the kernels of `MEASURES` and of the tolerance, so that no view waits for them."""
    runs = Runs.from_scores(np.arange(12.0).reshape(3, 4))
    margins(runs, np.arange(1, 3))
    for measure in (*MEASURES.values(), adjusted.TOLERANCE(Similarity.within(range(4), 1))):
        measure.at(runs, 2)
        if measure.pairwise:
            rows = measure.pairwise.encode(runs, 2)
            measure.pairwise.compare(rows, rows)
