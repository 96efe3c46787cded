"""Declared costs, and the time estimate that reads them."""

from dataclasses import replace

import numpy as np
import pytest
from made import dataset, noise, planned

from fsviz.planning.estimate import seconds, slow_selectors
from fsviz.selectors.catalogue import SELECTORS


@pytest.mark.parametrize("selector", SELECTORS.values(), ids=list(SELECTORS))
def test_a_larger_table_costs_more(selector):
    cost = selector.milliseconds(100, 1000, 2)
    assert 0 < cost < min(selector.milliseconds(1000, 1000, 2), selector.milliseconds(100, 9000, 2))
    assert selector.milliseconds(100, 1000, 0) == cost <= selector.milliseconds(100, 1000, 5)


def _slow(*size, **options):
    return 20_000


@pytest.fixture
def plan(monkeypatch):
    """Of 50 runs, 21 refits and 8 quarters, on two cores. A run of χ² takes 20 s."""
    monkeypatch.setattr("fsviz.planning.estimate.slowness", lambda: 1)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    monkeypatch.setitem(SELECTORS, "chi2", replace(SELECTORS["chi2"], cost=_slow))
    return lambda **settings: planned(noise(), **{"shuffles": 0} | settings)


def test_only_a_slow_selector_is_named(plan):
    assert slow_selectors(plan(selectors=("cars", "spa"))) == []
    assert slow_selectors(plan(selectors=("cars", "chi2"))) == [("χ²", pytest.approx(790))]
    assert slow_selectors(plan(selectors=("chi2",), shuffles=1))[0][1] == pytest.approx(
        790 + 3 * 10
    )


def test_ensembles_cost_what_their_members_do(plan):
    bags = slow_selectors(plan(selectors=("chi2",), bagged=("chi2",), bags=3))
    assert bags == [("Bagged χ²", pytest.approx(2370)), ("χ²", pytest.approx(790))]
    shared = plan(selectors=("chi2",), consensus=("chi2", "anova_f"))
    assert seconds(shared) == pytest.approx((500, 790), rel=0.02)


def test_a_slower_machine_is_told_a_longer_time(plan, monkeypatch):
    monkeypatch.setattr("fsviz.planning.estimate.slowness", lambda: 3)
    assert seconds(plan(selectors=("chi2",))) == pytest.approx((1500, 2370), rel=0.02)


def test_independent_features_take_svm_rfe_longer_than_spectra(plan):
    values = np.random.default_rng(0).normal(size=(400, 800))
    first_views = [
        seconds(planned(dataset(table, ["a", "b"] * 200), selectors="svm_rfe"))[0]
        for table in (values, values.cumsum(axis=1))
    ]
    assert first_views[0] > 2 * first_views[1]


def test_preprocessing_counts_when_each_run_fits_it_anew(plan):
    once, each = (seconds(plan(selectors="anova_f", preprocessing=s)) for s in ("snv", "msc"))
    assert each[0] > once[0]
