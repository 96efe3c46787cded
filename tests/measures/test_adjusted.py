"""The measures that count similar features."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from made import ROOT, random_ranks
from scipy.optimize import linear_sum_assignment

from fsviz import InputError, measures
from fsviz.measures import similarity as similarity_module
from fsviz.measures.catalogue import ADJUSTED
from fsviz.measures.lists import Lists
from fsviz.measures.matching import Credit, credits
from fsviz.measures.similarity import Similarity
from fsviz.selection import Runs

STABM = json.loads((ROOT / "tests/peers/stabm_adjusted.json").read_text())
STABM_NAMES = [name for name in ADJUSTED if name != "tolerance"]


def dense(similarity):
    matrix = np.zeros((similarity.features,) * 2)
    for row, links in enumerate(map(slice, similarity.start, similarity.stop)):
        matrix[row, similarity.neighbours[links]] = similarity.strengths[links]
    return matrix[np.ix_(similarity.place, similarity.place)]


@pytest.mark.parametrize("name", STABM_NAMES)
@pytest.mark.parametrize("case", STABM, ids=lambda case: str(case["threshold"]))
def test_equals_stabm(case, name):
    chosen = np.array([np.isin(range(len(case["similarity"])), own) for own in case["lists"]])
    values = {key.lower(): value for key, value in case["values"].items()}
    found = getattr(measures, name)(
        chosen, similarity=case["similarity"], threshold=case["threshold"]
    )
    # stabm's chance level is exact here, and ours is simulated.
    error = 1e-12 if name in ("zucknick", "sechidis") else 0.03
    assert found == pytest.approx(values[f"stability{name.replace('_', '')}"], abs=error)


def plain_credit(credit, matrix, a, b):
    links = matrix[np.ix_(a & ~b, b & ~a)]
    linked = links > 0
    if credit == Credit.MATCHING:
        return linked[linear_sum_assignment(linked, maximize=True)].sum()
    if credit == Credit.GREEDY:
        matched = 0
        while links.any():
            x, y = np.unravel_index(links.argmax(), links.shape)
            links[x], links[:, y], matched = 0, 0, matched + 1
        return matched
    weights = links if credit == Credit.MEAN else linked
    sides = [(weights.sum(axis=i) / linked.sum(axis=i).clip(min=1)).sum() for i in (0, 1)]
    return np.mean(sides) if credit == Credit.YU else min(sides)


@pytest.mark.parametrize("credit", list(Credit)[:5], ids=lambda credit: credit.name)
@pytest.mark.parametrize("on_axis", [True, False])
def test_credit_equals_its_definition(credit, on_axis):
    rng = np.random.default_rng(0)
    axis, noise = np.sort(rng.integers(90, size=60))[::-1], np.triu(rng.random((60, 60)), 1)
    if on_axis:
        similarity, matrix = Similarity.within(axis, 4), 1.0 * (abs(axis - axis[:, None]) <= 4)
    else:
        similarity = Similarity.of_matrix(noise + noise.T, 0.85)
        matrix = (noise + noise.T) * (noise + noise.T >= 0.85)
    chosen = rng.random((14, 60)) < np.linspace(0, 0.6, 14)[:, None]
    found = credits(credit, similarity, Lists.chosen(chosen, similarity), *np.triu_indices(14, 1))
    assert list(found[0]) == [(a & b).sum() for a, b in combinations(chosen, 2)]
    assert found[1] == pytest.approx(
        [plain_credit(credit, matrix, *pair) for pair in combinations(chosen, 2)]
    )


@pytest.mark.parametrize("name", ADJUSTED)
def test_without_similar_features_it_is_a_plain_measure(name):
    plain = {"yu": "kappa", "zucknick": "jaccard", "sechidis": "nogueira"}.get(name, "kuncheva")
    chosen = np.random.default_rng(0).random((6, 40)) < 0.3
    found = ADJUSTED[name](Similarity.within(range(40), 0)).of(chosen)
    assert found == pytest.approx(getattr(measures, plain)(chosen))


@pytest.mark.parametrize("name", ADJUSTED)
def test_curves_pairs_and_partial_lists_agree(name):
    measure, ranks = ADJUSTED[name](Similarity.within(range(300), 2)), random_ranks(5, 300)
    runs, partial = (Runs.from_scores(-r) for r in (ranks, np.where(ranks <= 40, ranks, np.nan)))
    assert (measure.sizes(runs)[-1], measure.sizes(partial)[-1]) == (200, 40)
    value, rows = measure.curve(runs, np.array([3, 33]))[1], measure.pairwise.encode(runs, 33)
    pairs = measure.pairwise.compare(rows, rows)
    assert pairs[np.triu_indices(5, 1)].mean() == pytest.approx(value)
    assert pairs.diagonal() == pytest.approx(1)
    assert measure.pairwise.compare(rows[2:], rows) == pytest.approx(pairs[2:])
    assert measure.at(partial, 33) == pytest.approx(value)


@pytest.mark.parametrize("name", [name for name in ADJUSTED if name != "zucknick"])
def test_random_rankings_are_at_zero(name):
    measure = ADJUSTED[name](Similarity.within(range(400), 3))
    assert measure.of(random_ranks(80, 400), 20) == pytest.approx(measure.chance, abs=0.015)


def test_a_shift_within_the_tolerance_is_no_instability():
    axis = np.random.default_rng(0).permutation(np.arange(200) * 0.1)
    ranks = np.array([1 + (np.round(axis * 10) - shift) % 20 for shift in (0, 1, 2)])
    assert measures.tolerance(ranks, 10, axis=axis, delta=0.2) == pytest.approx(1)
    assert measures.tolerance(ranks, 10, axis=axis, delta=0) == pytest.approx(
        measures.kuncheva(ranks, 10)
    )
    assert np.isnan(measures.tolerance(ranks, 10, axis=axis, delta=20))


@pytest.mark.parametrize("missing", [0, 0.2])
def test_correlation_is_that_of_pandas(missing, monkeypatch):
    monkeypatch.setattr(similarity_module, "BLOCK", 100)
    rng = np.random.default_rng(0)
    values = rng.normal(size=(25, 30)).cumsum(axis=1) * rng.choice([-1, 1], 30)
    values[:, 4] = 0.1
    values[rng.random(values.shape) < missing] = np.nan
    expected = pd.DataFrame(values).corr().abs().fillna(0).to_numpy(copy=True)
    np.fill_diagonal(expected, 1)
    assert dense(Similarity.correlated(values)) == pytest.approx(expected * (expected >= 0.9))


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda r: measures.tolerance(r, 2, axis=range(4), delta=1), "5 features"),
        (lambda r: measures.tolerance(r, 2, axis=range(5), delta=-1), "0 or more"),
        (lambda r: measures.yu(r, 2, similarity=np.ones((5, 4))), "square"),
        (lambda r: measures.yu(r, 2, similarity=np.tri(5)), "symmetric"),
        (lambda r: measures.yu(r, 2, similarity=np.eye(5), threshold=90), "threshold"),
    ],
)
def test_refusals_give_the_reason(call, reason):
    with pytest.raises(InputError, match=reason):
        call(random_ranks(3, 5))
