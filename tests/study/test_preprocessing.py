from dataclasses import replace

import numpy as np
import pytest
from chemotools.baseline import AsLs
from chemotools.scatter import (
    ExtendedMultiplicativeScatterCorrection,
    MultiplicativeScatterCorrection,
    StandardNormalVariate,
)
from made import analysed, dataset, noise
from scipy.signal import detrend, savgol_filter

import fsviz
from fsviz.data import Features
from fsviz.preprocessing.recipe import Recipe, StepError
from fsviz.views.comparison import Comparison

DATA = dataset(np.random.default_rng(0).uniform(1, 2, (12, 60)) + np.arange(60), ["a", "b"] * 6)
AXIS = DATA.features.axis


def after(*steps, data=DATA):
    return Recipe.of(data, steps).whole()


def test_snv_and_normalisation():
    assert after("snv").values == pytest.approx(StandardNormalVariate().fit_transform(DATA.values))
    assert np.linalg.norm(after("normalise").values, axis=1) == pytest.approx(1)


def test_msc_learns_from_the_training_rows_alone():
    found = np.vstack(Recipe.of(DATA, ("snv", "msc")).applied(np.arange(8), np.arange(8, 12)))
    scaled = StandardNormalVariate().fit_transform(DATA.values)
    assert found == pytest.approx(
        MultiplicativeScatterCorrection().fit(scaled[:8]).transform(scaled)
    )


def test_a_fitted_recipe_treats_new_rows_as_a_run_treats_its_test_rows():
    values = DATA.values.copy()
    values[9, 3] = np.nan
    steps = ("absorbance", "cut 1041 1043", "savgol 7 2 1", "msc", "bin 2")
    recipe = Recipe.of(replace(DATA, values=values), steps)
    fitted, tested = recipe.fit(np.arange(8))[0], recipe.applied(np.arange(8), np.arange(8, 12))[1]
    one_by_one = [fitted(row[None]).values[0] for row in values[8:]]
    assert np.array(one_by_one) == pytest.approx(tested)


def test_emsc_and_detrending_equal_their_peers():
    bumps = replace(DATA, values=DATA.values + 9 * np.sin(AXIS / 7))
    peer = ExtendedMultiplicativeScatterCorrection(order=2).fit_transform(bumps.values)
    assert after("emsc", data=bumps).values == pytest.approx(peer)
    assert after("detrend 1").values == pytest.approx(detrend(DATA.values))


@pytest.mark.parametrize("derivative", [0, 1, 2])
def test_savitzky_golay_is_exact_for_a_parabola_on_an_uneven_axis(derivative):
    axis = 1e7 / np.linspace(1000, 2500, 60)
    parabola = np.polynomial.Polynomial([3, 2e-3, 1e-6])
    features = Features(tuple(map(str, axis)), axis, "cm-1")
    data = replace(DATA, values=np.tile(parabola(axis), (12, 1)), features=features)
    found = after(f"savgol 9 2 {derivative}", data=data).values[0]
    assert found == pytest.approx(parabola.deriv(derivative)(axis), rel=1e-7)


def test_an_even_axis_with_rounded_numbers_stays_even():
    axis = (1000 + 1.93 * np.arange(60)).round()
    data = replace(DATA, features=Features(tuple(map(str, axis)), axis, "cm-1"))
    assert after("savgol 9 2", data=data).values == pytest.approx(savgol_filter(DATA.values, 9, 2))


def test_the_baseline_equals_a_peers():
    peer = AsLs(lam=1e4, max_iter_after_warmstart=50).fit(np.zeros((1, 60)))
    assert after("baseline 4").values == pytest.approx(peer.transform(DATA.values), abs=1e-6)


def scattered():
    rng = np.random.default_rng(0)
    y, band = rng.uniform(size=60), np.exp(-(((AXIS - 1040) / 9) ** 2))
    values = (np.outer(y, band) + 5 * np.sin(AXIS / 9) + 9) * rng.uniform(0.5, 2, (60, 1))
    return dataset(values + rng.normal(0, 0.001, values.shape), y)


def test_the_default_finds_the_scatter_correction_after_the_users_range():
    quick = {"selectors": "anova_f", "repeats": 1}
    chosen = analysed(scattered(), preprocessing="keep 1000 1100", **quick)
    assert chosen.samples.steps[0] == "keep 1000 1100" and "snv" in chosen.samples.steps
    assert all("snv" in each for each in chosen.results.validation.resampled.corrections)
    plain = analysed(scattered(), preprocessing="keep 1000 1100,none", **quick)
    assert plain.samples.steps == ("keep 1000 1100",)
    assert (
        chosen.errors.curve("anova_f", "plain")[4] < plain.errors.curve("anova_f", "plain")[4] / 2
    )


def test_a_correction_of_the_users_own_turns_the_choice_off():
    own = analysed(scattered(), preprocessing="detrend 1", selectors="anova_f", repeats=1)
    assert own.samples.steps == ("detrend 1",)


def test_with_nothing_to_gain_no_correction_is_chosen():
    assert analysed(noise(60, shift=2), selectors="anova_f", repeats=1).samples.steps == ()


def test_a_peak_table_is_normalised_where_dilution_hides_the_marker():
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    amounts = rng.lognormal(3, 0.1, (60, 30)) * rng.lognormal(0, 1, (60, 1))
    amounts[:, 3] *= 1 + y
    data = dataset(amounts, y.astype(str), features=Features(tuple(f"m{j}" for j in range(30))))
    study = analysed(replace(data, technique="peaks"), selectors="anova_f", repeats=1)
    assert study.samples.steps == ("log_amounts", "dilution")


@pytest.mark.parametrize("full", [1, 100])
def test_transmittance_to_absorbance(full):
    data = replace(DATA, values=np.tile([0.1, 1], (12, 30)) * full)
    assert after("absorbance", data=data).values[0, :2] == pytest.approx([1, 0])


@pytest.mark.parametrize("direction", [1, -1])
def test_a_derivative_is_along_the_axis(direction):
    features = DATA.features.take(np.arange(60)[::direction])
    data = replace(DATA, values=np.tile(features.axis**2, (12, 1)), features=features)
    assert after("savgol 7 2 1", data=data).values[0] == pytest.approx(2 * features.axis)


def test_filters_and_bins_never_cross_a_cut():
    left, right = DATA.values[:, :21], DATA.values[:, 22:]  # a cut of a single point
    smoothed = np.hstack([savgol_filter(side, 9, 2) for side in (left, right)])
    assert after("cut 1041 1043", "savgol 9 2").values == pytest.approx(smoothed)
    binned = after("cut 1041 1043", "bin 4")
    assert binned.features.axis[4:7].tolist() == [1035, 1040, 1047]
    assert binned.values[:, 5] == pytest.approx(left[:, 20])


def test_the_baseline_goes_and_the_band_stays():
    band = np.exp(-(((AXIS - 1060) / 5) ** 2))
    data = replace(DATA, values=band + np.outer(np.arange(12), AXIS / 1000))
    assert after("baseline", data=data).values == pytest.approx(np.tile(band, (12, 1)), abs=0.02)


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (("keep 1000 1020", "savgol 15"), "needs 15 points, and the spectrum has 11"),
        (("snv", "log"), "needs values above 0"),
        (("snv", "savgol 10"), "must be odd"),
        (("snv", "keep 5 6"), "runs from 1000 to 1118"),
        (("snv", "bin 2.5"), "whole"),
        (("snv", "magic"), "no preprocessing step"),
    ],
)
def test_a_step_that_cannot_work_is_refused_with_its_place(steps, reason):
    with pytest.raises(StepError, match=reason) as refusal:
        after(*steps)
    assert refusal.value.place == 1


def test_a_bands_direction_is_its_own_after_a_derivative():
    """The second derivative dips where the spectrum peaks."""
    values = noise(60).values / 10
    values[1::2] += np.exp(-(((AXIS - 1060) / 6) ** 2))
    data = replace(noise(60), values=values, ordinate="absorbance")
    study = fsviz.run_study(
        data, selectors="anova_f", repeats=1, shuffles=0, preprocessing="savgol 7 2 2"
    )
    bands = study.table("bands", k=1)
    assert (bands.peak[0], bands.absorbs_more[0]) == (1060, "b")
    assert "a" not in set(bands.absorbs_more)


def test_two_studies_show_which_bands_survive():
    values = noise(60, shift=3).values.copy()
    values[1::2, 40:45] += 3
    data, settings = replace(noise(60), values=values), {"selectors": "anova_f", "repeats": 1}
    whole, cut = (
        analysed(data, **settings),
        analysed(data, preprocessing="cut 1070 1100", **settings),
    )
    table = Comparison.of(whole, whole.view(k=10), cut, "the cut one").table
    assert table.columns[0] == "Here, in cm⁻¹"
    found = dict(zip(table.iloc[:, 0], table.Found, strict=True))
    assert found["1028–1020 (p ≤ 0.001)"] == "in both"
    assert found["1088–1080 (p ≤ 0.001)"] == "only here (not studied there)"
