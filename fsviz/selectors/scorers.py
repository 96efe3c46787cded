"""The selectors as plain functions, which check their input.

Each takes `X`, samples × features, and `y`, a class label for each sample. Each returns a score
for each feature, where higher is better, and so suits scikit-learn's `SelectKBest`.

Those with a `task` also take a quantity: a `y` of floats that are not all whole, or any numbers
with `task="regression"`.
"""

from numpy.typing import ArrayLike

from fsviz.data import Floats, InputError, Scaling
from fsviz.selectors.anova import ANOVA_F
from fsviz.selectors.arguments import scorer, scores
from fsviz.selectors.competitive import CARS, REPEATS, STEPS
from fsviz.selectors.declaration import EVERY_SAMPLE
from fsviz.selectors.elimination import COST, ONE_BY_ONE, SVM_RFE
from fsviz.selectors.exchange import BEGINNINGS, EXCHANGE, MOST
from fsviz.selectors.filters import CHI2, GAIN_RATIO, INFO_GAIN
from fsviz.selectors.forest import MIN_LEAF, RANDOM_FOREST, TREES
from fsviz.selectors.interval_pls import INTERVALS, IPLS
from fsviz.selectors.one_rule import FOLDS, MIN_BUCKET, ONE_R
from fsviz.selectors.penalised import ELASTIC_NET, L1_RATIO, PENALTY
from fsviz.selectors.pls import COMPONENTS, PLS_VIP, SELECTIVITY_RATIO
from fsviz.selectors.pls_fit import FITTED_COMPONENTS
from fsviz.selectors.projections import LONGEST_CHAIN, SPA, STARTS
from fsviz.selectors.redundancy import MOST_RANKED, MRMR
from fsviz.selectors.relief import NEIGHBOURS, RELIEFF
from fsviz.selectors.shrinkage import SHRINKAGE, SHRINKAGE_LDA
from fsviz.selectors.stability import FIRST, PAIRS, STABILITY_SELECTION
from fsviz.selectors.stepwise import FORWARD, MOST_ADDED
from fsviz.selectors.uninformative import MCUVE, SUBSETS
from fsviz.target import Task


@scorer(CHI2)
def chi2(X: ArrayLike, y: ArrayLike) -> Floats:
    """Pearson's χ² of each feature's bins against the classes; 0 where no cut is accepted.

    The bins are Fayyad and Irani's. scikit-learn's `chi2` is a different method.
    """
    return scores(CHI2, X, y)


@scorer(INFO_GAIN)
def info_gain(X: ArrayLike, y: ArrayLike) -> Floats:
    """H(class) − H(class given bin) in bits, with the bins of `chi2`."""
    return scores(INFO_GAIN, X, y)


@scorer(GAIN_RATIO)
def gain_ratio(X: ArrayLike, y: ArrayLike) -> Floats:
    """Information gain divided by the entropy of the bins; 0 for a single bin."""
    return scores(GAIN_RATIO, X, y)


@scorer(RELIEFF)
def relieff(
    X: ArrayLike,
    y: ArrayLike,
    *,
    neighbours: int = int(NEIGHBOURS.default),
    task: Task | None = None,
) -> Floats:
    """ReliefF weights, from −1 to 1, using every sample's `neighbours` nearest in each class.

    For a quantity they are RReliefF's, using the `neighbours` nearest of all.
    """
    return scores(RELIEFF, X, y, task=task, neighbours=neighbours, most_samples=EVERY_SAMPLE)


@scorer(ONE_R)
def one_r(
    X: ArrayLike,
    y: ArrayLike,
    *,
    folds: int | None = int(FOLDS.default),
    min_bucket: int = int(MIN_BUCKET.default),
    seed: int = 0,
) -> Floats:
    """Percent correct of a one-feature rule, over stratified `folds` drawn from `seed`.

    With `folds=None` the rule is scored on the samples that it was made from.
    """
    if folds == 1:
        raise InputError("folds must be at least 2, or None to score on the training set.")
    return scores(ONE_R, X, y, seed, folds=0 if folds is None else folds, min_bucket=min_bucket)


@scorer(SVM_RFE)
def svm_rfe(
    X: ArrayLike,
    y: ArrayLike,
    *,
    C: float = COST.default,
    one_by_one: int = int(ONE_BY_ONE.default),
) -> Floats:
    """Recursive elimination by a linear SVM: the best of p features scores p, the next p − 1.

    Constant features score 0, and of two with equal weights the later column goes first. While
    more than `one_by_one` features are left, a tenth of them go in each step.
    """
    return scores(SVM_RFE, X, y, C=C, one_by_one=one_by_one, most_samples=EVERY_SAMPLE)


@scorer(ANOVA_F)
def anova_f(X: ArrayLike, y: ArrayLike, *, task: Task | None = None) -> Floats:
    """The F statistic of a one-way ANOVA, or of a straight line for a quantity."""
    return scores(ANOVA_F, X, y, task=task)


@scorer(SHRINKAGE_LDA)
def shrinkage_lda(
    X: ArrayLike, y: ArrayLike, shrinkage: float = SHRINKAGE.default, *, task: Task | None = None
) -> Floats:
    """The size of each standardised weight in a discriminant whose correlations are shrunk.

    With `shrinkage=1` it ranks as `anova_f` does.
    """
    return scores(SHRINKAGE_LDA, X, y, task=task, shrinkage=shrinkage)


@scorer(PLS_VIP)
def pls_vip(
    X: ArrayLike,
    y: ArrayLike,
    *,
    components: int = int(COMPONENTS.default),
    task: Task | None = None,
) -> Floats:
    """Variable importance in the projection of a PLS model on standardised features."""
    return scores(PLS_VIP, X, y, task=task, components=components)


@scorer(SELECTIVITY_RATIO)
def selectivity_ratio(
    X: ArrayLike,
    y: ArrayLike,
    *,
    components: int = int(COMPONENTS.default),
    task: Task | None = None,
) -> Floats:
    """Each feature's explained over residual variance on a PLS model's target projection."""
    return scores(SELECTIVITY_RATIO, X, y, task=task, components=components)


@scorer(ELASTIC_NET)
def elastic_net(
    X: ArrayLike,
    y: ArrayLike,
    *,
    penalty: float = PENALTY.default,
    l1_ratio: float = L1_RATIO.default,
    task: Task | None = None,
) -> Floats:
    """The size of each standardised coefficient, summed over classes; 0 where left out.

    `penalty` is a share of the least one that leaves every feature out.
    """
    return scores(ELASTIC_NET, X, y, task=task, penalty=penalty, l1_ratio=l1_ratio)


@scorer(RANDOM_FOREST)
def random_forest(
    X: ArrayLike,
    y: ArrayLike,
    *,
    trees: int = int(TREES.default),
    min_leaf: int = int(MIN_LEAF.default),
    seed: int = 0,
    task: Task | None = None,
) -> Floats:
    """Each feature's share of the decrease in impurity; 0 where no tree splits on it."""
    return scores(RANDOM_FOREST, X, y, seed, task, trees=trees, min_leaf=min_leaf)


@scorer(CARS)
def cars(
    X: ArrayLike,
    y: ArrayLike,
    components: int = int(FITTED_COMPONENTS.default),
    steps: int = int(STEPS.default),
    repeats: int = int(REPEATS.default),
    *,
    scaling: Scaling = "none",
    seed: int = 0,
    task: Task | None = None,
) -> Floats:
    """The steps that a feature survived, plus its share of the largest |b| in its last PLS fit.

    The score is the mean over `repeats`.
    """
    return scores(
        CARS, X, y, seed, task, scaling, components=components, steps=steps, repeats=repeats
    )


@scorer(MCUVE)
def mcuve(
    X: ArrayLike,
    y: ArrayLike,
    components: int = int(FITTED_COMPONENTS.default),
    subsets: int = int(SUBSETS.default),
    *,
    scaling: Scaling = "none",
    seed: int = 0,
    task: Task | None = None,
) -> Floats:
    """|mean / standard deviation| of each PLS coefficient, over `subsets` of 80% of the samples."""
    return scores(MCUVE, X, y, seed, task, scaling, components=components, subsets=subsets)


@scorer(SPA)
def spa(
    X: ArrayLike,
    y: ArrayLike,
    most: int = int(LONGEST_CHAIN.default),
    *,
    starts: int = int(STARTS.default),
    seed: int = 0,
    task: Task | None = None,
) -> Floats:
    """Successive projections: p + 1 − the size of the smallest best chain that holds a feature.

    A feature in none scores 0. Chains start from the `starts` features closest to the target.
    """
    return scores(SPA, X, y, seed, task, most=most, starts=starts)


@scorer(IPLS)
def ipls(
    X: ArrayLike,
    y: ArrayLike,
    components: int = int(FITTED_COMPONENTS.default),
    intervals: int = int(INTERVALS.default),
    *,
    axis: ArrayLike | None = None,
    backward: bool = False,
    scaling: Scaling = "none",
    seed: int = 0,
    task: Task | None = None,
) -> Floats:
    """Interval PLS: p + 1 − the size of the smallest set of intervals that holds a feature.

    `axis` has each feature's position, and no interval spans a gap in it. Without one, intervals
    follow the order of the columns.
    """
    if backward not in (False, True):
        raise InputError(f"backward must be True or False, not {backward!r}.")
    options = {"components": components, "intervals": intervals, "backward": int(backward)}
    return scores(IPLS, X, y, seed, task, scaling, axis, **options)


@scorer(FORWARD)
def forward(
    X: ArrayLike, y: ArrayLike, most: int = int(MOST_ADDED.default), *, task: Task | None = None
) -> Floats:
    """Forward selection by least squares: of m features added, the first scores m and the last 1.

    It adds `most`, or half as many as there are samples if that is fewer. The others score 0.
    """
    return scores(FORWARD, X, y, task=task, most=most)


@scorer(EXCHANGE)
def exchange(
    X: ArrayLike,
    y: ArrayLike,
    most: int = int(MOST.default),
    *,
    starts: int = int(BEGINNINGS.default),
    seed: int = 0,
    task: Task | None = None,
) -> Floats:
    """The best set of each size up to `most`: p + 1 − the size of the smallest with a feature.

    The sets need not be nested. A feature that is in none scores 0.
    """
    return scores(EXCHANGE, X, y, seed, task, most=most, starts=starts)


@scorer(MRMR)
def mrmr(
    X: ArrayLike, y: ArrayLike, most: int = int(MOST_RANKED.default), *, task: Task | None = None
) -> Floats:
    """Features added by F over mean |r| with those before: of m, the first scores m, the last 1."""
    return scores(MRMR, X, y, task=task, most=most)


@scorer(STABILITY_SELECTION)
def stability_selection(
    X: ArrayLike,
    y: ArrayLike,
    q: int = int(FIRST.default),
    pairs: int = int(PAIRS.default),
    *,
    seed: int = 0,
    task: Task | None = None,
) -> Floats:
    """The share of half-samples in which a feature is among the first `q` to enter the lasso.

    There are `pairs` of complementary halves. `q=0` stands for √(0.8 p), or n / 4 if that is less.
    """
    return scores(STABILITY_SELECTION, X, y, seed, task, q=q, pairs=pairs)
