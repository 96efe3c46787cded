import json
from itertools import combinations, permutations

import numpy as np
import pytest
from made import ROOT, random_ranks
from scipy.stats import entropy, kendalltau, rankdata, spearmanr

from fsviz import InputError, measures
from fsviz.measures.precision import margins
from fsviz.selection import Runs

STABM = json.loads((ROOT / "tests/peers/stabm.json").read_text())
STABM_NAMES = {
    "kuncheva" if name == "Unadjusted" else name.lower(): name
    for name in (key.removeprefix("stability") for key in STABM[0]["values"])
}


@pytest.mark.parametrize("name", STABM_NAMES)
@pytest.mark.parametrize("case", STABM, ids=lambda case: str(len(case["lists"][0])))
def test_equals_stabm(case, name):
    ranks = np.full((len(case["lists"]), case["p"]), np.nan)
    for run, features in enumerate(case["lists"]):
        ranks[run, features] = np.arange(1, len(features) + 1)
    expected = pytest.approx(case["values"][f"stability{STABM_NAMES[name]}"], abs=1e-12)
    measure = getattr(measures, name)
    assert measure(~np.isnan(ranks)) == expected
    if len({len(features) for features in case["lists"]}) == 1:
        assert measure(ranks, len(case["lists"][0])) == expected


@pytest.mark.parametrize(
    ("identical", "expected"),
    [
        (0, [0.000, 0.011, 0.000, 0.010, 0.012]),
        (50, [0.246, 0.270, 0.246, 0.222, 0.239]),
        (75, [0.559, 0.578, 0.559, 0.497, 0.515]),
        (100, [1, 1, 1, 1, 1]),
    ],
)
def test_identical_rankings_among_random_ones(identical, expected):
    ranks = random_ranks(100, 2000)
    ranks[:identical] = ranks[0]
    found = [
        measures.spearman(ranks),
        measures.jensen_shannon(ranks),
        measures.kuncheva(ranks, 600),
        measures.jensen_shannon_subset(ranks, 600),
        measures.jensen_shannon(ranks, 600),
    ]
    assert found == pytest.approx(expected, abs=0.005)


def test_the_same_features_in_any_order():
    ranks = np.hstack([random_ranks(100, 600), np.full((100, 1400), np.nan)])
    assert measures.kuncheva(ranks, 600) == pytest.approx(1)
    assert measures.jensen_shannon(ranks, 600) == pytest.approx(0.921, abs=0.002)
    assert measures.jensen_shannon(ranks) == pytest.approx(
        measures.jensen_shannon(ranks, 600), 1e-12
    )


def test_random_short_lists_are_not_at_zero():
    assert measures.jensen_shannon(random_ranks(50, 1687), 10) == pytest.approx(0.27, abs=0.015)


def test_spearman_is_the_correlation_of_mid_ranks():
    ranks = rankdata(np.random.default_rng(0).integers(5, size=(6, 30)), axis=1)
    expected = np.mean([spearmanr(a, b).statistic for a, b in combinations(ranks, 2)])
    assert measures.spearman(ranks) == pytest.approx(expected)


@pytest.mark.parametrize("features", [5, 63, 64, 700, 2047, 2048, 70_000])
def test_kendall_is_tau_b(features):
    rng = np.random.default_rng(0)
    truth = rng.permutation(features)
    ranks = rankdata(
        [(truth + rng.integers(features, size=features)) // step for step in (1, 2, features // 2)],
        axis=1,
    )
    expected = np.mean([kendalltau(a, b).statistic for a, b in combinations(ranks, 2)])
    assert measures.kendall(ranks) == pytest.approx(expected)


DISTANCES = {"canberra": lambda a, b: abs(a - b) / (a + b), "manhattan": lambda a, b: abs(a - b)}


@pytest.mark.parametrize("name", DISTANCES)
@pytest.mark.parametrize("k", [1, 3, 5, 6, None])
def test_a_distance_is_divided_by_its_mean_over_all_rankings(name, k):
    ranks, term = random_ranks(5, 6), DISTANCES[name]
    capped, every = (np.minimum(r, (k or 6) + 1) for r in (ranks, list(permutations(range(1, 7)))))
    found = np.mean([term(a, b).sum() for a, b in combinations(capped, 2)])
    random = term(every, every[0]).sum(axis=1).mean()
    assert getattr(measures, name)(ranks, k) == pytest.approx(found / random)


@pytest.mark.parametrize("name", DISTANCES)
def test_a_distance_of_whole_rankings_keeps_ties(name):
    ranks = rankdata(np.minimum(random_ranks(30, 200), 60), axis=1)
    assert getattr(measures, name)(ranks[[0, 0, 0]]) == pytest.approx(0, abs=1e-9)
    assert getattr(measures, name)(ranks) == pytest.approx(1, abs=0.02)


def test_overlap_and_relative_hamming_of_unequal_subsets():
    chosen = np.array([[1, 1, 1, 1, 0, 0], [0, 0, 0, 1, 1, 0]], bool)
    assert measures.overlap(chosen) == pytest.approx((1 / 4 + 1 / 2) / 2)
    assert measures.relative_hamming(chosen) == pytest.approx(4 / 6)


def test_jensen_shannon_shares_weight_within_a_tie():
    scores = np.random.default_rng(1).integers(4, size=(5, 12))
    weight = np.array([(1 + sum(1 / j for j in range(r, 13))) / 24 for r in range(1, 13)])
    strict = weight[rankdata(scores, "ordinal", axis=1) - 1]
    w = np.array(
        [[own[row == s].mean() for s in row] for own, row in zip(strict, scores, strict=True)]
    )
    divergence = np.mean([entropy(row, w.mean(axis=0)) for row in w])
    most = np.mean((w * np.log(w * 12)).sum(axis=1))
    assert measures.jensen_shannon(rankdata(scores, axis=1)) == pytest.approx(1 - divergence / most)


def test_runs_that_are_one_tie_have_no_stability():
    tied = np.full((50, 500), 250.5)
    assert measures.spearman(tied) == 0
    assert measures.jensen_shannon(tied) == 0
    assert measures.kendall(tied) == 0
    assert measures.canberra(tied) == measures.manhattan(tied) == 1
    assert measures.kuncheva(tied, 50) == pytest.approx(0, abs=0.01)


def test_kuncheva_is_undefined_when_all_is_kept():
    assert np.isnan(measures.kuncheva(random_ranks(3, 8), 8))


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: measures.kuncheva([[1, 2, 3]], 1), "two runs"),
        (lambda: measures.kuncheva([[1, 2, 3], [1, np.nan, np.nan]], 2), "shortest list"),
        (lambda: measures.kuncheva([[1, 2, 3], [3, 2, 1]]), "k must be"),
        (lambda: measures.kuncheva([[0, 1, 2], [2, 1, 0]], 1), "start at 1"),
        (lambda: measures.spearman([[1, 2, np.nan], [1, 2, 3]]), "full ranking"),
        (lambda: measures.jensen_shannon(np.eye(3, dtype=bool)), "unordered subsets"),
    ],
)
def test_refusals_give_the_reason(call, reason):
    with pytest.raises(InputError, match=reason):
        call()


def test_the_precision_band_follows_nogueiras_variance():
    # The formula of Nogueira, Sechidis and Brown (2018), on the selection matrix at each k.
    ranks = rankdata(random_ranks(1, 30) + np.random.default_rng(0).normal(0, 6, (9, 30)), axis=1)
    ks, expected = np.array([1, 2, 7, 29]), []
    for k in ks:
        Z, size = ranks <= k, k / 30
        q, chance = Z.mean(axis=0), size * (1 - size)
        stability = 1 - Z.var(axis=0, ddof=1).mean() / chance
        each = (Z * q).mean(axis=1) - size**2 + stability / 2 * (2 * size**2 - 2 * size + 1)
        expected.append(1.959964 * np.sqrt(4 * (each / chance).var() / len(Z)))
    assert margins(Runs.from_scores(-ranks), ks) == pytest.approx(expected)


def test_unordered_jensen_shannon_keeps_its_digits_on_long_spectra():
    # Each run leaves out another feature. Those have the mean weight (n − 1) / nk, the rest 1 / k.
    n, p = 20, 50_000
    ranks = np.array([np.roll(np.arange(1.0, p + 1), run) for run in range(n)])
    expected = 1 + (n - 1) / (p - 1) * np.log1p(-1 / n) / np.log1p(1 / (p - 1))
    assert measures.jensen_shannon_subset(ranks, p - 1) == pytest.approx(expected, abs=1e-8)
