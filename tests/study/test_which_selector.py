"""The paper's question: which selector is both steady and accurate?"""

import numpy as np
import pytest
from made import noise, said

import fsviz

QUICK = {"repeats": 1, "shuffles": 0}


def fixed(*columns):
    def scores(X, y):
        return np.isin(np.arange(X.shape[1]), columns) + np.linspace(0.5, 0.1, X.shape[1])

    return scores


def lucky(X, y):
    return np.random.default_rng(int(abs(X).sum() * 1e6)).random(X.shape[1])


def the_band_and_luck(X, y):
    return lucky(X, y) + np.isin(np.arange(X.shape[1]), range(10, 15))


def study_of(**selectors):
    return fsviz.run_study(noise(80, shift=4), selectors=selectors, **QUICK)


def test_one_that_is_steady_and_accurate_is_named():
    study = study_of(right=fixed(10, 11), wrong=fixed(40, 41), lucky=lucky)
    table = study.table("selectors", k=2).set_index("selector")
    assert table.steadiest.tolist() == [True, True, False]
    assert table.most_accurate.tolist() == [True, False, False]
    assert "Use right" in said(study, "selectors", k=2)
    assert not any("front" in (t.name or "").lower() for t in study.figure("trade_off", k=2).data)


def test_twins_have_no_winner_and_neither_marker_is_hidden():
    study = study_of(one=fixed(10, 11), other=fixed(10, 11))
    assert "No clear winner" in said(study, "selectors", k=2)
    points = [t for t in study.figure("trade_off", k=2).data if t.name in ("one", "other")]
    assert len({(t.x[0], t.y[0]) for t in points if "markers" in t.mode}) == 2


def test_a_front_is_drawn_where_stability_costs_accuracy():
    study = study_of(steady=fixed(*range(40, 50)), accurate=the_band_and_luck)
    table = study.table("selectors", k=10)
    assert table.steadiest.tolist() == [True, False] == (~table.most_accurate).tolist()
    assert any("front" in (t.name or "").lower() for t in study.figure("trade_off", k=10).data)


def test_a_selector_that_scored_almost_nothing_has_no_vote():
    data = noise(seed=3)
    with_it, without = (
        fsviz.run_study(data, selectors=names, **QUICK).table("reduced", k=5).columns.tolist()
        for names in ("anova_f,chi2,info_gain", "anova_f")
    )
    assert with_it == without


def test_the_forecast_table_has_the_sentences_figures():
    study = fsviz.run_study(noise(60, shift=1), selectors="anova_f", **QUICK)
    row = study.table("forecast", k=20).iloc[0]
    assert row.by_luck == pytest.approx(20 * 20 / 60)
    assert row.in_common == pytest.approx(row.by_luck + row.kuncheva * (20 - row.by_luck))
    assert f"about {row.in_common:.0f} of 20" in said(study, "forecast", k=20)
