"""How selectors compare at one k: which choose alike, and which is more stable."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Floats
from fsviz.measures.precision import influences
from fsviz.measures.subsets import KUNCHEVA


def comparable(analysis: Analysis, view: View) -> tuple[str, ...]:
    """Selectors whose cut lies above their unscored features. Below, tie order alone agrees."""
    able = analysis.stability.supporting("kuncheva", view.selectors)
    runs = analysis.selections.runs
    return tuple(s for s in able if runs[s].unordered or runs[s].usually_scored >= view.k)


def has_k(analysis: Analysis, view: View) -> bool:
    """Whether k changes the list of any selector that is shown."""
    runs = analysis.selections.runs
    return any(runs[name].kind != "subset" for name in view.selectors or runs)


def agreement(analysis: Analysis, view: View) -> tuple[tuple[str, ...], Floats]:
    """Mean Kuncheva between selectors on the same splits. The diagonal is each one's stability."""
    names = comparable(analysis, view)
    return names, 1 - analysis.maps.between_selectors(names, KUNCHEVA, view.k)


def equivalent_pairs(names: tuple[str, ...], matrix: Floats) -> list[tuple[str, str]]:
    """Pairs that agree with each other at least as well as either agrees with itself."""
    return [
        (names[i], names[j])
        for i, j in combinations(range(len(names)), 2)
        if matrix[i, j] >= max(matrix[i, i], matrix[j, j]) - 1e-12
    ]


@dataclass(frozen=True)
class Difference:
    first: str
    second: str
    value: float
    p: float


def differences(analysis: Analysis, view: View) -> list[Difference]:
    """Nogueira's test of equal stability, paired where the selectors share their splits."""
    names = comparable(analysis, view)
    by_selector = {name: influences(analysis.selections.runs[name], view.k) for name in names}
    found = []
    for first, second in combinations(names, 2):
        (a, of_a), (b, of_b) = by_selector[first], by_selector[second]
        terms = [of_a - of_b] if analysis.selections.same_splits else [of_a, of_b]
        spread = np.sqrt(sum(4 * term.var() / len(term) for term in terms))
        p = 2 * ndtr(-abs(a - b) / spread) if spread > 1e-12 else float(abs(a - b) < 1e-12)
        found.append(Difference(first, second, a - b, float(p)))
    return found
