"""What must hold for every declared measure."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made import random_ranks

from fsviz import measures
from fsviz.measures.catalogue import ADJUSTED, MEASURES
from fsviz.selection import Runs

every_measure = pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)


@st.composite
def cases(draw):
    features = draw(st.integers(4, 30))
    ranks = random_ranks(draw(st.integers(2, 7)), features, draw(st.integers(0, 999)))
    return ranks, draw(st.integers(1, features - 1))


@every_measure
@given(cases())
def test_stays_in_range_whatever_the_order_of_runs_and_features(measure, case):
    ranks, k = case
    value = measure.at(Runs.from_scores(-ranks), k)
    assert measure.range[0] - 1e-9 <= value <= measure.range[1] + 1e-9
    assert measure.at(Runs.from_scores(-ranks[::-1, ::-1]), k) == pytest.approx(value)


@every_measure
@given(cases())
def test_identical_runs_are_the_most_stable(measure, case):
    ranks, k = case
    same = measure.at(Runs.from_scores(-np.tile(ranks[0], (len(ranks), 1))), k)
    p = ranks.shape[1]
    best = max(k, p - k) / p if measure.name == "lustgarten" else 0 if measure.distance else 1
    assert same == pytest.approx(best, abs=1e-9)


@every_measure
@given(cases())
def test_a_curve_equals_its_points(measure, case):
    runs = Runs.from_scores(-case[0])
    ks = np.arange(1, runs.features, 2)
    assert measure.curve(runs, ks) == pytest.approx([measure.at(runs, k) for k in ks])


@pytest.mark.parametrize("name", [name for name, m in MEASURES.items() if m.pairwise])
@given(cases())
def test_the_pairwise_form_is_the_measure_of_two_runs(name, case):
    measure, (ranks, k) = MEASURES[name], case
    runs = Runs.from_scores(-(ranks[:2] // 2))  # with ties
    rows = measure.pairwise.encode(runs, k)
    pairs = measure.pairwise.compare(rows, rows)
    assert pairs[0, 1] == pytest.approx(measure.at(runs, k), abs=1e-9)
    assert pairs[1, 0] == pytest.approx(pairs[0, 1], abs=1e-9)


@pytest.mark.parametrize("name", [name for name, m in MEASURES.items() if m.chance is not None])
def test_the_declared_chance_level_is_that_of_random_rankings(name):
    runs = Runs.from_scores(-random_ranks(60, 200))
    assert MEASURES[name].at(runs, 40) == pytest.approx(MEASURES[name].chance, abs=0.015)


@every_measure
def test_a_top_k_is_the_same_from_partial_lists_and_from_subsets(measure):
    ranks = random_ranks(6, 30)
    expected = pytest.approx(measure.at(Runs.from_scores(-ranks), 7))
    for scores in (np.where(ranks <= 9, -ranks, np.nan), ranks <= 7):
        if not measure.obstacle(runs := Runs.from_scores(scores)):
            assert measure.at(runs, 7) == expected


def test_every_measure_has_a_public_function():
    assert {*MEASURES, *ADJUSTED} - {"jensen_shannon_full"} == set(measures.__all__)
    assert all(callable(getattr(measures, name)) for name in measures.__all__)
