"""The forecast, the bands of each pair of classes, and replication."""

import numpy as np
import pytest
from made import dataset, noise, said, size_with_interval
from scipy import stats

import fsviz
from fsviz.measures.forecast import Forecast

QUICK = {"selectors": "anova_f", "repeats": 1, "folds": 4, "shuffles": 0}


def test_the_forecast_equals_a_simulation_of_normal_scores():
    rng, p, k = np.random.default_rng(0), 200_000, 20_000

    def agreement(noise):
        truth = rng.normal(size=p)
        first, second = (np.argsort(truth + rng.normal(0, noise, p))[:k] for _ in range(2))
        return (len(np.intersect1d(first, second)) * p - k**2) / (k * (p - k))

    forecast = Forecast(agreement(1), 0, k / p)
    for times in (1, 4):  # a half has 1 / (2 × times) of the specimens
        expected = agreement(np.sqrt(0.5 / times))
        assert forecast.at(times)[0] == pytest.approx(expected, abs=0.01)
        assert forecast.times_needed(expected) == pytest.approx(times, rel=0.15)


def test_the_table_and_the_finding_give_one_forecast():
    study = fsviz.run_study(noise(60, shift=1), **QUICK)
    table = study.table("forecast", k=5)
    assert (
        table.specimens.tolist() == [60, 120, 180, 240] and table.kuncheva.is_monotonic_increasing
    )
    assert (table.low <= table.kuncheva).all() and (table.kuncheva <= table.high).all()
    same = round(5 * (5 / 60 + (1 - 5 / 60) * table.kuncheva[0]))
    assert f"60 samples would pick about {same} of 5 (" in said(study, "forecast", k=5)
    assert "more than four times" in said(study, "samples_needed", k=20, agreement=0.95)
    assert study.figure("forecast").data and study.figure("stability", curves="forecast").data


def test_rankings_have_no_forecast_and_say_why(coffee):
    study = fsviz.run_study(fsviz.read(coffee.source.locations[0].with_name("coffee_rankings.csv")))
    assert study.table("forecast").empty
    with pytest.raises(fsviz.InputError, match="needs the labelled samples"):
        study.figure("forecast")


def test_each_pair_has_its_own_bands_whatever_the_top_k_holds():
    y, values = np.arange(90) % 3, noise(90, 100).values.copy()
    values[y == 2, 10:20] += 9
    values[y == 1, 60:63] += 2.5
    study = fsviz.run_study(dataset(values, np.array(["hen", "turkey", "pig"])[y]), **QUICK)
    pairs = study.table("pairs", k=5).query("first == 'hen' and second == 'turkey' and confirmed")
    assert pairs[["from", "to"]].values.tolist() == [[1120, 1124]]
    # The study's sizes are after a fit of offset and slope, which moves them a little.
    hen, turkey = (values[y == label, 60:63].mean(axis=1) for label in (0, 1))
    expected = size_with_interval(hen, turkey)
    assert pairs[["size", "size_low", "size_high"]].values[0] == pytest.approx(expected, rel=0.03)
    assert f"{pairs['size'].item():+.1f}" in study.figure("pairs").data[0].text
    names = [trace.name for trace in study.figure("spectrum", pair=1, profile="difference").data]
    assert "hen − turkey" in names


def two_bands(seed, second):
    values = noise(60, 100, seed, shift=2).values.copy()
    values[1::2, 60:65] += second
    return dataset(values, ["a", "b"] * 30)


def test_a_second_data_set_tests_the_bands_with_no_new_run(tmp_path):
    study, other = fsviz.run_study(two_bands(0, 2), **QUICK), two_bands(1, 0)
    tested = study.replicate((other.values, other.target.values))
    assert "replicates 1 of the 2 confirmed bands" in said(tested, "replication", k=10)
    bands = tested.table("bands", k=10).set_index("from")
    a, b = (other.values[i::2, 60:65].mean(axis=1) for i in (0, 1))
    assert bands.p_test[1120] == pytest.approx(
        stats.ttest_ind(b, a, equal_var=False, alternative="greater").pvalue, abs=0.1
    )
    at_once = fsviz.run_study(two_bands(0, 2), test=(other.values, other.target.values), **QUICK)
    assert tested.table("metrics").equals(at_once.table("metrics"))
    assert study.table("bands").replicated.isna().all()
    again = tested.replicate((two_bands(2, 2).values, other.target.values))
    assert "replicates 2 of the 2 confirmed bands" in said(again, "replication", k=10)
