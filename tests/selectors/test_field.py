"""The field's selectors, each against a plain version of its formula."""

import numpy as np
import pytest
from scipy.linalg import qr
from sklearn.cross_decomposition import PLSRegression
from sklearn.feature_selection import f_classif, f_regression
from sklearn.linear_model import LinearRegression, lars_path
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import scale

from fsviz import selectors
from fsviz.design import splits
from fsviz.design.design import Design
from fsviz.selectors.catalogue import SELECTORS
from fsviz.selectors.lasso_path import entry_penalties
from fsviz.selectors.training import TrainingSet

SEED = 3
every_target = pytest.mark.parametrize("classes", [0, 2, 3], ids=["quantity", "two", "three"])
every_scaling = pytest.mark.parametrize("scaling", ["none", "unit", "pareto"])


def problem(classes, n=30, p=45):
    """Correlated features of unequal spread; the target; and the columns that stand for it."""
    rng = np.random.default_rng(classes)
    X = rng.normal(size=(n, 4)) @ rng.normal(size=(4, p)) + rng.normal(size=(n, p))
    y = X[:, 2] - X[:, 7] + rng.normal(size=n)
    X = X * rng.uniform(0.3, 3, p) + 10
    if not classes:
        return X, y, y[:, None]
    y = y.argsort().argsort() ** 2 * classes // n**2  # of unequal sizes
    return X, y, scale(np.eye(classes)[y])


def scaled(X, scaling):
    return X / X.std(axis=0) ** {"none": 0, "pareto": 0.5, "unit": 1}[scaling]


def pls(components):
    return PLSRegression(components, scale=False, tol=1e-22, max_iter=10_000)


def design_of(y):
    return Design(y, np.arange(len(y)))


def inner_error(model, X, y, Y):
    folds = PredefinedSplit(splits.inner_folds(design_of(y), 5, np.random.default_rng(SEED)))
    return np.square(cross_val_predict(model, X, Y, cv=folds).reshape(Y.shape) - Y).sum()


def in_order(scores):
    return np.argsort(-scores)[: np.count_nonzero(scores)].tolist()


def sets_of(name, X, y, scaling="none", **options):
    found = SELECTORS[name].select(TrainingSet(X, y, SEED, scaling=scaling), **options)
    return [np.flatnonzero(each).tolist() for each in found.sets]


@every_target
@every_scaling
def test_cars(classes, scaling):
    X, y, Y = problem(classes)
    p, steps, rng = X.shape[1], 12, np.random.default_rng(SEED)
    expected = np.zeros((2, p))
    for scores in expected:
        alive = np.arange(p)
        for step, rows in enumerate(splits.subsets(design_of(y), steps, 0.8, rng)):
            model = pls(min(4, len(alive))).fit(scaled(X, scaling)[rows][:, alive], Y[rows])
            sizes = np.abs(model.coef_).sum(axis=0)
            scores[alive] = step + sizes / sizes.max()
            kept = np.sort(np.argsort(-sizes)[: round(p * (2 / p) ** (step / (steps - 1)))])
            met = set()
            for _ in range(p):
                if len(met) < len(kept):
                    met.add(rng.choice(alive[kept], p=sizes[kept] / sizes[kept].sum()))
            alive = np.array(sorted(met))
    found = selectors.cars(X, y, 4, steps, 2, scaling=scaling, seed=SEED)
    assert found == pytest.approx(expected.mean(axis=0))


@every_target
@every_scaling
@pytest.mark.parametrize("p", [12, 70], ids=["tall", "wide"])
def test_mcuve(classes, scaling, p):
    X, y, Y = problem(classes, p=p)
    subsets = splits.subsets(design_of(y), 20, 0.8, np.random.default_rng(SEED))
    b = np.array([pls(4).fit(scaled(X, scaling)[rows], Y[rows]).coef_ for rows in subsets])
    expected = np.abs(b.mean(axis=0) / b.std(axis=0, ddof=1)).mean(axis=0)
    assert selectors.mcuve(X, y, 4, 20, scaling=scaling, seed=SEED) == pytest.approx(expected)


def test_pls_keeps_its_digits_on_collinear_spectra(corn):
    X, y, _ = corn
    subsets = splits.subsets(design_of(y), 6, 0.8, np.random.default_rng(0))
    b = np.array([pls(30).fit(X[rows], y[rows]).coef_[0] for rows in subsets])
    expected = np.abs(b.mean(axis=0) / b.std(axis=0, ddof=1))
    assert selectors.mcuve(X, y, 30, 6) == pytest.approx(expected, abs=1e-5)


@every_target
@pytest.mark.parametrize("starts", [3, 12])
def test_spa(classes, starts):
    X, y, Y = problem(classes, p=12)
    Z, chains = scale(X), []
    for start in np.argsort(-np.square(Z.T @ Y).sum(axis=1))[:starts]:
        # LAPACK's pivoting takes the longest column first, and then the longest of what is left.
        chains.append(qr(Z * np.where(np.arange(12) == start, 2, 1), pivoting=True)[2])
    expected = [
        min(
            (sorted(chain[:size]) for chain in chains),
            key=lambda features: inner_error(LinearRegression(), X[:, features], y, Y),
        )
        for size in range(1, 5)
    ]
    assert sets_of("spa", X, y, most=4, starts=starts) == expected


@every_target
@pytest.mark.parametrize(("backward", "scaling", "width"), [(0, "none", 5), (1, "pareto", 35)])
def test_ipls(classes, backward, scaling, width):
    X, y, Y = problem(classes, p=4 * width)

    def features(intervals):
        return [j for j in range(4 * width) if j // width in intervals]

    def error(intervals):
        part = scaled(X, scaling)[:, features(intervals)]
        return min(inner_error(pls(components), part, y, Y) for components in (1, 2, 3))

    every = {0, 1, 2, 3}
    path = [every if backward else set()]
    for _ in range(4):
        moves = [path[-1] ^ {each} for each in (path[-1] if backward else every - path[-1])]
        path.append(min(moves, key=error) if len(moves) > 1 else moves[0])
    expected = [features(each) for each in sorted(path, key=len)[1:]]
    assert sets_of("ipls", X, y, scaling, components=3, intervals=4, backward=backward) == expected


@every_target
def test_forward(classes):
    X, y, Y = problem(classes)

    def unexplained(features):
        design = np.column_stack([np.ones(len(X)), X[:, features]])
        return np.linalg.lstsq(design, Y)[1].sum()

    chosen = []
    for _ in range(len(X) // 2):
        rest = set(range(X.shape[1])) - set(chosen)
        chosen.append(min(rest, key=lambda j: unexplained([*chosen, j])))
    assert in_order(selectors.forward(X, y)) == chosen
    assert in_order(selectors.forward(X, y, most=4)) == chosen[:4]


@every_target
def test_mrmr(classes):
    X, y, _ = problem(classes)
    F, r = (f_classif if classes else f_regression)(X, y)[0], np.abs(np.corrcoef(X.T))
    chosen = [F.argmax()]
    while len(chosen) < 20:
        rest = set(range(X.shape[1])) - set(chosen)
        chosen.append(max(rest, key=lambda j: F[j] / r[j, chosen].mean()))
    assert in_order(selectors.mrmr(X, y, most=20)) == chosen


def lasso_entries(X, y):
    """The penalty at which each feature first enters scikit-learn's path, for unit lengths."""
    penalties, _, path = lars_path(scale(X), scale(y), method="lasso")
    used = np.abs(path) > 1e-12
    return np.where(used.any(axis=1), penalties[used.argmax(axis=1) - 1], 0), used


def test_the_lasso_path_where_features_also_leave(corn):
    X, y = corn[0][:, ::10], corn[1]
    expected, used = lasso_entries(X, y)
    last = np.sort(expected)[-15]
    assert used[:, : used[expected == last].argmax() + 1][:, -1].sum() < 15
    unit = np.ascontiguousarray(scale(X).T) / len(X) ** 0.5
    found = entry_penalties(unit, scale(y) / len(X) ** 0.5, 15)
    assert found == pytest.approx(np.where(expected >= last, expected, 0))


@every_target
@pytest.mark.parametrize(("q", "p", "first"), [(0, 45, 6), (0, 300, 12), (9, 45, 9)])
def test_stability_selection(classes, q, p, first):
    X, y, Y = problem(classes, n=50, p=p)
    expected = np.zeros(X.shape[1])
    for half in splits.k_fold(design_of(y), 2, 5, np.random.default_rng(SEED)):
        entries = np.max([lasso_entries(X[half.train], t)[0] for t in Y[half.train].T], axis=0)
        expected[np.argsort(-entries)[:first]] += 1 / 10
    assert selectors.stability_selection(X, y, q, 5, seed=SEED) == pytest.approx(expected)
