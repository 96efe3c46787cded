"""Measures that give credit for choosing a similar feature in place of the same one."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from fsviz.data import Array, Floats, Ints
from fsviz.measures.declaration import Measure, Pairwise, public_measure
from fsviz.measures.families import SIMILAR
from fsviz.measures.lists import Lists
from fsviz.measures.matching import Credit, credits
from fsviz.measures.similarity import Similarity
from fsviz.measures.sizes import sparse_sizes
from fsviz.selection import Runs

Score = Callable[[Lists, Ints, Ints], Floats]  # lists, each pair's first and second → its value
Maker = Callable[[Similarity], Measure]

BOMMERT = (
    "Bommert A, Rahnenführer J (2020). Adjusted measures for feature selection stability for data "
    "sets with similar features. Machine Learning, Optimization, and Data Science, 203–214."
)
GROUP = 8  # random lists meet in groups, since drawing one costs more than comparing two
NOTHING = 1e-9  # a denominator that is only rounding error


def _ratio(above: Array, below: Array) -> Floats:
    return np.asarray(above / np.where(np.abs(below) > NOTHING, below, np.nan))


def _beyond_chance(credit: Credit, similarity: Similarity) -> Score:
    def ceiling(a: Array | int, b: Array | int) -> Floats:
        return np.asarray((a + b) / 2 if credit == Credit.YU else np.sqrt(a * b))

    @cache
    def expected(a: int, b: int) -> float:
        """Chance overlap is known exactly, so only the share of the rest is simulated."""
        p = similarity.features
        # Longer lists vary less, and errors average out over the many pairs of unequal sizes.
        groups = int(np.clip((1500 if a == b else 400) // max(b, 1), 4, 200))
        lists = Lists.random(np.tile(np.repeat([a, b], GROUP), groups), p)
        group, first, second = np.indices((groups, GROUP, GROUP)).reshape(3, -1)
        start = 2 * GROUP * group
        shared, extra = credits(credit, similarity, lists, start + first, start + GROUP + second)
        share = extra.sum() / max((ceiling(a, b) - shared).sum(), NOTHING)
        return float(a * b / p + share * (ceiling(a, b) - a * b / p))

    def score(lists: Lists, first: Ints, second: Ints) -> Floats:
        shared, extra = credits(credit, similarity, lists, first, second)
        sizes, index = np.unique(lists.sizes, return_inverse=True)
        table = np.array([[expected(*sorted((int(a), int(b)))) for b in sizes] for a in sizes])
        chance = table[index[first], index[second]]
        most = ceiling(lists.sizes[first], lists.sizes[second])
        return _ratio(shared + extra - chance, most - chance)

    return score


def _zucknick(similarity: Similarity) -> Score:
    def score(lists: Lists, first: Ints, second: Ints) -> Floats:
        shared, extra = credits(Credit.ZUCKNICK, similarity, lists, first, second)
        return _ratio(shared + extra, lists.sizes[first] + lists.sizes[second] - shared)

    return score


def _scatter(similarity: Similarity, lists: Lists, first: Ints, second: Ints) -> Floats:
    """trace(CS) of each pair of runs. Its mean over all pairs is that of all runs."""
    numbers = np.arange(len(lists.sizes))
    own = credits(Credit.TOTAL, similarity, lists, numbers, numbers)[1]
    return (own[first] + own[second]) / 2 - credits(Credit.TOTAL, similarity, lists, first, second)[
        1
    ]


def _random_scatter(similarity: Similarity, sizes: Array) -> Floats:
    """trace(CΣ) of random runs, whose sizes lie along the first axis."""
    p = similarity.features
    share = sizes.mean(axis=0) / p
    covariance = (sizes * (sizes - 1)).mean(axis=0) / max(p * (p - 1), 1) - share**2
    return np.asarray(p * share * (1 - share) + (similarity.total - p) * covariance)


def _sechidis(similarity: Similarity) -> Score:
    def score(lists: Lists, first: Ints, second: Ints) -> Floats:
        random = _random_scatter(similarity, lists.sizes[np.array([first, second])])
        return 1 - _ratio(_scatter(similarity, lists, first, second), random)

    return score


def _pooled_sechidis(similarity: Similarity) -> Score:
    def score(lists: Lists, first: Ints, second: Ints) -> Floats:
        random = _random_scatter(similarity, lists.sizes)
        return 1 - _ratio(_scatter(similarity, lists, first, second), random)

    return score


def _maker(
    name: str,
    label: str,
    explanation: str,
    citation: str,
    scorer: Callable[[Similarity], Score],
    range: tuple[float, float] = (-np.inf, 1),
    chance: float | None = 0,
    pooled: Callable[[Similarity], Score] | None = None,  # where all runs set a pair's scale
) -> Maker:
    def make(similarity: Similarity) -> Measure:
        score = scorer(similarity)
        among_all = pooled(similarity) if pooled else score

        def curve(runs: Runs, ks: Ints) -> Floats:
            first, second = np.triu_indices(len(runs), 1)
            tops = (Lists.top(runs, k, similarity) for k in ks)
            return np.array([among_all(lists, first, second).mean() for lists in tops])

        def compare(a: Array, b: Array) -> Floats:
            values = np.empty((len(a), len(b)))
            if a is b:
                first, second = np.triu_indices(len(a))
                found = score(Lists.chosen(a, similarity), first, second)
                values[first, second] = values[second, first] = found
                return values
            first, second = np.indices(values.shape).reshape(2, -1)
            lists = Lists.chosen(np.vstack([a, b]), similarity)
            return score(lists, first, len(a) + second).reshape(values.shape)

        return Measure(
            name,
            label,
            explanation,
            citation,
            "subset",
            curve,
            Pairwise(Runs.top, compare),
            range,
            chance,
            family=SIMILAR,
            sizes=sparse_sizes,
        )

    return make


TOLERANCE = _maker(
    "tolerance",
    "Within ± δ",
    "As Kuncheva, but a feature within ± δ of one in the other run counts as shared.",
    BOMMERT,
    partial(_beyond_chance, Credit.MATCHING),
)
INTERSECTION_COUNT = _maker(
    "intersection_count",
    "Intersection, count",
    "Similar features count as shared; the quickest of the four intersections.",
    BOMMERT,
    partial(_beyond_chance, Credit.COUNT),
)
INTERSECTION_MEAN = _maker(
    "intersection_mean",
    "Intersection, mean",
    "Similar features count as shared, each by how similar it is.",
    BOMMERT,
    partial(_beyond_chance, Credit.MEAN),
)
INTERSECTION_GREEDY = _maker(
    "intersection_greedy",
    "Intersection, greedy",
    "Similar features are paired off one to one, the most similar first.",
    BOMMERT,
    partial(_beyond_chance, Credit.GREEDY),
)
INTERSECTION_MBM = _maker(
    "intersection_mbm",
    "Intersection, best matching",
    "As many similar features as possible are paired off one to one.",
    BOMMERT,
    partial(_beyond_chance, Credit.MATCHING),
)
YU = _maker(
    "yu",
    "Yu",
    "Any feature with a similar one in the other run counts; one may stand in for many.",
    "Yu L, Han Y, Berens ME (2012). Stable gene selection from microarray data via sample "
    "weighting. IEEE/ACM Transactions on Computational Biology and Bioinformatics 9, 262–272.",
    partial(_beyond_chance, Credit.YU),
)
ZUCKNICK = _maker(
    "zucknick",
    "Zucknick",
    "Jaccard with credit for similar features; not corrected for chance.",
    "Zucknick M, Richardson S, Stronach EA (2008). Comparing the characteristics of gene "
    "expression profiles derived by univariate and multivariate classification methods. "
    "Statistical Applications in Genetics and Molecular Biology 7, article 7.",
    _zucknick,
    range=(0, 1),
    chance=None,
)
SECHIDIS = _maker(
    "sechidis",
    "Sechidis",
    "Nogueira's measure, forgiving swaps within a group of similar features.",
    "Sechidis K, Papangelou K, Nogueira S, Weatherall J, Brown G (2020). On the stability of "
    "feature selection in the presence of feature correlations. ECML PKDD 2019, 327–342.",
    _sechidis,
    range=(-np.inf, np.inf),
    pooled=_pooled_sechidis,
)


@public_measure
def tolerance(ranks: ArrayLike, k: int | None = None, *, axis: ArrayLike, delta: float) -> float:
    """Kuncheva, counting features within ± `delta` on `axis` as shared, one to one."""
    return TOLERANCE(Similarity.within(axis, delta)).of(ranks, k)


@public_measure
def intersection_count(
    ranks: ArrayLike, k: int | None = None, *, similarity: ArrayLike, threshold: float = 0.9
) -> float:
    """Overlap beyond chance, plus the lesser count of features with a similar counterpart."""
    return INTERSECTION_COUNT(Similarity.of_matrix(similarity, threshold)).of(ranks, k)


@public_measure
def intersection_mean(
    ranks: ArrayLike, k: int | None = None, *, similarity: ArrayLike, threshold: float = 0.9
) -> float:
    """As `intersection_count`, with each feature weighted by its mean similarity."""
    return INTERSECTION_MEAN(Similarity.of_matrix(similarity, threshold)).of(ranks, k)


@public_measure
def intersection_greedy(
    ranks: ArrayLike, k: int | None = None, *, similarity: ArrayLike, threshold: float = 0.9
) -> float:
    """Overlap beyond chance, plus a greedy matching of similar features."""
    return INTERSECTION_GREEDY(Similarity.of_matrix(similarity, threshold)).of(ranks, k)


@public_measure
def intersection_mbm(
    ranks: ArrayLike, k: int | None = None, *, similarity: ArrayLike, threshold: float = 0.9
) -> float:
    """Overlap beyond chance, plus the largest matching of similar features."""
    return INTERSECTION_MBM(Similarity.of_matrix(similarity, threshold)).of(ranks, k)


@public_measure
def yu(
    ranks: ArrayLike, k: int | None = None, *, similarity: ArrayLike, threshold: float = 0.9
) -> float:
    """Overlap beyond chance, plus the mean count of features with a similar counterpart."""
    return YU(Similarity.of_matrix(similarity, threshold)).of(ranks, k)


@public_measure
def zucknick(
    ranks: ArrayLike, k: int | None = None, *, similarity: ArrayLike, threshold: float = 0.9
) -> float:
    """The Jaccard index, with credit for similar features."""
    return ZUCKNICK(Similarity.of_matrix(similarity, threshold)).of(ranks, k)


@public_measure
def sechidis(
    ranks: ArrayLike, k: int | None = None, *, similarity: ArrayLike, threshold: float = 0.9
) -> float:
    """Nogueira's estimator, with the covariance of similar features."""
    return SECHIDIS(Similarity.of_matrix(similarity, threshold)).of(ranks, k)
