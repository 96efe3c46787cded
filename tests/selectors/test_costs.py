"""Declared costs, and the time estimate that reads them."""

from dataclasses import replace

import pytest
from made import noise

from fsviz.selectors.catalogue import SELECTORS
from fsviz.study.estimate import seconds, slow_selectors
from fsviz.study.plan import Plan
from fsviz.study.settings import Settings


@pytest.mark.parametrize("selector", SELECTORS.values(), ids=list(SELECTORS))
def test_a_larger_table_costs_more(selector):
    cost = selector.milliseconds(100, 1000, 2)
    assert 0 < cost < min(selector.milliseconds(1000, 1000, 2), selector.milliseconds(100, 9000, 2))
    assert selector.milliseconds(100, 1000, 0) == cost <= selector.milliseconds(100, 1000, 5)


@pytest.fixture
def plan(monkeypatch):
    """Of 50 runs and the refits, on two cores. A run of χ² takes 20 s."""
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    monkeypatch.setitem(SELECTORS, "chi2", replace(SELECTORS["chi2"], cost=lambda *size: 20_000))
    return lambda **settings: Plan.of(noise(), Settings(**{"shuffles": 0} | settings))


def test_only_a_slow_selector_is_named(plan):
    assert slow_selectors(plan(selectors=("cars", "spa"))) == []
    assert slow_selectors(plan(selectors=("cars", "chi2"))) == [("χ²", pytest.approx(600))]
    assert slow_selectors(plan(selectors=("chi2",), shuffles=1))[0][1] == pytest.approx(1100)


def test_ensembles_cost_what_their_members_do(plan):
    bags = slow_selectors(plan(selectors=("chi2",), bagged=("chi2",), bags=3))
    assert bags == [("Bagged χ²", pytest.approx(1800)), ("χ²", pytest.approx(600))]
    shared = plan(selectors=("chi2",), consensus=("chi2", "anova_f"))
    assert seconds(shared) == pytest.approx((500, 600), rel=0.02)
