import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata

from fsviz.selection import Runs


@given(st.lists(st.sampled_from([-np.inf, -1.5, 0, 1e-47, 1e-40, 2, np.inf]), min_size=1))
def test_mid_ranks_equal_scipys(scores):
    runs = Runs.from_scores(np.array([scores], float))
    assert runs.midranks[0].tolist() == rankdata(np.negative(scores)).tolist()


def test_rounding_error_does_not_break_a_tie():
    runs = Runs.from_scores(np.array([[0.1 + 0.2, 0.3, 0.30001]]))
    assert runs.midranks.tolist() == [[2.5, 2.5, 1]]


def test_selectors_share_a_tie_order_that_is_new_in_each_run():
    first, second = (Runs.from_scores(np.full((2, 40), value)) for value in (0.0, 7.0))
    assert np.array_equal(first.order, second.order)
    assert not np.array_equal(first.order[0], first.order[1])


def test_fixed_order_breaks_ties_everywhere():
    runs = Runs.from_scores(np.array([[0.0, 5, 0, 5]]), ties="order")
    assert runs.midranks.tolist() == runs.ranks.tolist() == [[3, 1, 4, 2]]


def test_consensus_is_by_median_then_mean():
    ranks = np.array([[1, 2, 3, 4], [2, 1, 4, 3], [4, 2, 3, 1]], float)
    assert Runs.from_scores(-ranks).consensus.order.tolist() == [1, 0, 3, 2]


def test_unlisted_is_worse_than_any_rank():
    ranks = np.array([[1, 2, np.nan], [np.nan, 2, 1], [np.nan, 2, 1]])
    consensus = Runs.from_scores(-ranks).consensus
    assert consensus.median.tolist() == [np.inf, 2, 1]


def test_unscored_features_never_enter_the_top():
    scores = np.array([[1, 0, 0.5], [1, 0, 0], [1, 0.9, 0]])
    assert Runs.from_scores(scores, zero_is_unscored=True).consensus.top(3).tolist() == [0]
