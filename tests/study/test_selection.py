from dataclasses import replace

import numpy as np
import pytest
from made import analysed, noise

import fsviz
from fsviz.planning.plan import Plan
from fsviz.selectors.catalogue import SELECTORS
from fsviz.views.notes import worded


def test_any_number_of_workers_gives_the_same_numbers():
    one, three = (fsviz.run_study(noise(shift=1), repeats=1, shuffles=2, workers=n) for n in (1, 3))
    assert one.stability.equals(three.stability)
    assert one.error.equals(three.error)


def test_a_run_scores_its_own_training_rows(coffee):
    analysis = analysed(
        coffee, selectors="relieff", repeats=1, options={"relieff": {"neighbours": 3}}
    )
    rows = Plan.of(coffee, analysis.results.settings).splits[4].train
    expected = fsviz.selectors.relieff(
        coffee.values[rows], coffee.target.values[rows], neighbours=3
    )
    assert analysis.selections.runs["relieff"].scores[4] == pytest.approx(expected)


def test_only_a_fixed_tie_order_makes_noise_look_stable():
    data = noise(60, 1000)
    random, fixed = (analysed(data, selectors="info_gain", ties=t) for t in ("random", "order"))
    assert random.stability.value("info_gain", "kuncheva", 300) < 0.1
    assert fixed.stability.value("info_gain", "kuncheva", 300) > 0.9


def test_a_failed_selector_is_reported_and_the_others_stay(monkeypatch):
    def broken(training):
        raise np.linalg.LinAlgError("singular")

    monkeypatch.setitem(SELECTORS, "chi2", replace(SELECTORS["chi2"], method=broken))
    selections = analysed(noise(), selectors="chi2,relieff", repeats=1).selections
    assert list(selections.runs) == ["relieff"]
    assert worded(selections.failures[0]) == "χ² failed in run 1: singular. It is left out."
