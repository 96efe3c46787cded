"""Measures of how often each feature is chosen. They read all runs at once, not in pairs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fsviz.data import Floats, Ints
from fsviz.measures.counts import Counts, tally
from fsviz.measures.declaration import Measure, public_measure
from fsviz.measures.families import FREQUENCY
from fsviz.selection import Runs


def _nogueira(sums: Counts, n: int, p: int) -> Floats:
    share = sums.choices / (n * p)
    variance = (sums.choices - 2 * sums.pairs / (n - 1)) / (n * p)
    return 1 - variance / np.where(share < 1, share * (1 - share), np.nan)


def _somol(sums: Counts, n: int, p: int) -> Floats:
    def pairs_among(features: Floats, count: Floats | int) -> Floats:
        return features * count * (count - 1) / 2

    # Agreement is least when the choices are spread evenly, and most when they are piled up.
    quotient, spare = np.divmod(sums.choices, p)
    least = pairs_among(spare, quotient + 1) + pairs_among(p - spare, quotient)
    unanimous, rest = np.divmod(sums.choices, n)
    most = pairs_among(unanimous, n) + rest * (rest - 1) / 2
    return np.asarray((sums.pairs - least) / (most - least))


def _novovicova(sums: Counts, n: int, p: int) -> Floats:
    return np.asarray(sums.h_log_h / (sums.choices * np.log(n)))


def _davis(sums: Counts, n: int, p: int) -> Floats:
    return sums.choices / (n * sums.chosen)


def _measure(
    name: str,
    label: str,
    explanation: str,
    citation: str,
    formula: Callable[[Counts, int, int], Floats],
    **properties: Any,
) -> Measure:
    def curve(runs: Runs, ks: Ints) -> Floats:
        at = np.zeros_like(ks) if runs.kind == "subset" else ks
        with np.errstate(invalid="ignore", divide="ignore"):
            return formula(Counts(*(sums[at] for sums in tally(runs))), len(runs), runs.features)

    return Measure(
        name, label, explanation, citation, "subset", curve, family=FREQUENCY, **properties
    )


NOGUEIRA = _measure(
    "nogueira",
    "Nogueira",
    "Equals Kuncheva for a top k, and is the usual choice for subsets of unequal size.",
    "Nogueira S, Sechidis K, Brown G (2018). On the stability of feature selection algorithms. "
    "Journal of Machine Learning Research 18(174), 1–54.",
    _nogueira,
    range=(-1, 1),
    chance=0,
)
SOMOL = _measure(
    "somol",
    "Somol's consistency",
    "Places the runs between the least and the most agreement that their sizes allow.",
    "Somol P, Novovičová J (2010). Evaluating stability and comparing output of feature "
    "selectors that optimize feature subset cardinality. IEEE Transactions on Pattern Analysis "
    "and Machine Intelligence 32, 1921–1939.",
    _somol,
)
NOVOVICOVA = _measure(
    "novovicova",
    "Novovičová",
    "An entropy of the choices; high when a few features take them all.",
    "Novovičová J, Somol P, Pudil P (2009). A new measure of feature selection algorithms' "
    "stability. IEEE International Conference on Data Mining Workshops. doi:10.1109/icdmw.2009.32.",
    _novovicova,
)
DAVIS = _measure(
    "davis",
    "Davis",
    "How often a feature that is ever chosen is chosen; one stray run lowers it much.",
    "Davis CA et al. (2006). Reliable gene signatures for microarray classification: assessment"
    " of stability and performance. Bioinformatics 22, 2356–2363.",
    _davis,
)


@public_measure
def nogueira(ranks: ArrayLike, k: int | None = None) -> float:
    """Nogueira's estimator for the top k, or for a boolean matrix."""
    return NOGUEIRA.of(ranks, k)


@public_measure
def somol(ranks: ArrayLike, k: int | None = None) -> float:
    """Somol's relative weighted consistency of the top k, or of a boolean matrix."""
    return SOMOL.of(ranks, k)


@public_measure
def novovicova(ranks: ArrayLike, k: int | None = None) -> float:
    """Novovičová's entropy measure of the top k, or of a boolean matrix."""
    return NOVOVICOVA.of(ranks, k)


@public_measure
def davis(ranks: ArrayLike, k: int | None = None) -> float:
    """Davis's measure of the top k, or of a boolean matrix, with no penalty for size."""
    return DAVIS.of(ranks, k)
