"""What holds for every selector in the catalogue."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numba.extending import is_jitted

from fsviz.data import frozen
from fsviz.selectors.catalogue import SELECTORS, compile_kernels
from fsviz.selectors.training import TrainingSet

pytestmark = pytest.mark.filterwarnings("error")
every_selector = pytest.mark.parametrize("selector", SELECTORS.values(), ids=list(SELECTORS))
some_seeds = pytest.mark.parametrize("seed", range(3))
QUICK = {"random_forest": {"trees": 10}}


def problem(seed):
    """Two to four classes, with more signal in each column than in the one before."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(60) % (2 + seed % 3)
    return rng.normal(size=(60, 12)) + y[:, None] * np.linspace(0, 1.5, 12), y


def score(selector, X, y, **training):
    return selector.score(TrainingSet(X, y, **training), **QUICK.get(selector.name, {}))


@every_selector
def test_a_perfect_marker_comes_first(selector):
    X, y = problem(0)
    X[:, 3] = y + X[:, 3] / 100
    assert score(selector, X, y).argmax() == 3


@every_selector
@some_seeds
def test_units_do_not_matter(selector, seed):
    X, y = problem(seed)
    rescaled = (X + 5) * np.logspace(-12, 12, 12)
    assert score(selector, rescaled, y) == pytest.approx(score(selector, X, y))


@every_selector
@some_seeds
def test_column_order_does_not_matter_even_with_ties(selector, seed):
    if selector.name == "ipls":
        pytest.skip("Without an axis, its intervals are made of neighbouring columns.")
    X, y = problem(seed)
    X = np.hstack([X, X]).round().clip(0, 2)
    moved = np.random.default_rng(seed).permutation(24)
    scores = score(selector, X[:, moved], y, tie_order=np.argsort(moved))
    assert scores == pytest.approx(score(selector, X, y)[moved])


@every_selector
@some_seeds
def test_an_absent_class_changes_nothing(selector, seed):
    X, y = problem(seed)
    np.testing.assert_array_equal(score(selector, X, 2 * y + 1), score(selector, X, y))


@every_selector
@some_seeds
def test_constant_features_tie_and_leave_the_rest_in_order(selector, seed):
    X, y = problem(seed)
    scores = score(selector, np.column_stack([np.full(60, 0.1), np.zeros(60), X]), y)
    assert scores[0] == scores[1]
    assert scores[0] == 0 or not selector.zero_is_unscored
    alone = score(selector, X, y)
    if selector.name in (
        "spa",
        "exchange",
    ):  # they count down from p, and give some 0
        alone = np.where(alone > 0, alone + 2, 0)
    assert scores[2:] - scores[2] == pytest.approx(alone - alone[0])


@every_selector
def test_one_class_or_no_variation_is_all_one_tie(selector):
    X, y = problem(0)
    assert np.ptp(score(selector, X, np.ones_like(y))) == 0
    assert np.ptp(score(selector, np.ones_like(X), y)) == 0


@every_selector
def test_tiny_degenerate_problems_get_finite_scores(selector):
    rng = np.random.default_rng(0)
    for _ in range(100):
        n, p = rng.integers(1, 14), rng.integers(1, 6)
        X, y = rng.integers(3, size=(n, p)), rng.integers(3, size=n)
        scores = score(selector, X, y / 10 if rng.choice(selector.tasks) == "regression" else y)
        assert scores.shape == (p,)
        assert np.isfinite(scores).all()


@pytest.mark.parametrize("name", [n for n, s in SELECTORS.items() if "regression" in s.tasks])
def test_a_quantity_is_found_whatever_its_units(name):
    selector, rng = SELECTORS[name], np.random.default_rng(0)
    X = rng.normal(size=(60, 6)) * [0, 1, 1, 1, 1, 1]
    y = X[:, 3] + rng.normal(size=60) / 10
    scores = score(selector, X, y)
    assert (scores.argmax(), scores[0]) == (3, 0)
    assert score(selector, X, y * 2.0**-40) == pytest.approx(scores)
    assert not score(selector, X, np.full(60, 0.1)).any()


@every_selector
def test_options_work_over_their_declared_range(selector):
    training = TrainingSet(*problem(1))
    defaults = {option.name: option.default for option in selector.options}
    np.testing.assert_array_equal(selector.score(training, **defaults), selector.score(training))
    for option in selector.options:
        for value in (option.lowest, option.highest):
            assert np.isfinite(selector.score(training, **{option.name: value})).all()


def test_sharing_a_training_set_or_threads_changes_nothing():
    def together(seed):
        training = TrainingSet(*problem(seed))
        return [s.score(training, **QUICK.get(s.name, {})) for s in SELECTORS.values()]

    apart = [[score(s, *problem(seed)) for s in SELECTORS.values()] for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(together, range(8))), apart)


def test_nothing_compiles_after_compile_kernels():
    compile_kernels()
    SELECTORS["svm_rfe"].score(TrainingSet(*problem(0)), one_by_one=2)  # its coarse steps too
    modules = [m for name, m in sys.modules.items() if name.startswith("fsviz.selectors.")]
    kernels = {value for module in modules for value in vars(module).values() if is_jitted(value)}
    before = [len(kernel.signatures) for kernel in kernels]
    X, y = problem(1)
    for values in (X, frozen(X), np.asfortranarray(X), X[:, ::2], X[:, :1], X.astype(np.float32)):
        for selector in SELECTORS.values():
            options = {option.name: min(2, option.highest) for option in selector.options}
            selector.score(TrainingSet(values, frozen(y, np.int8)), **options)
    assert [len(kernel.signatures) for kernel in kernels] == before
