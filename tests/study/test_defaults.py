"""With nothing changed, a design that misleads gives no false claim, and a true band is found."""

import numpy as np
import pandas as pd
import pytest
from made import SAMPLES, said

import fsviz

AXIS = np.arange(1000, 1480, 4)
QUICK = {"selectors": "anova_f", "repeats": 1, "folds": 4, "unit": "nm"}


def peak(at, width=10):
    return np.exp(-np.square((AXIS - at) / width))


def spectra(count, rng):
    """Broad bands on a slope, with a little noise."""
    shape = 1 + AXIS / 1000 + peak(1100, 60) + peak(1350, 70)
    return shape + rng.normal(0, 0.01, (count, len(AXIS)))


def study_of(values, ill, settings=(), **columns):
    about = pd.DataFrame({"status": np.array(["well", "ill"])[ill]} | columns)
    table = pd.concat([about, pd.DataFrame(values, columns=AXIS)], axis=1)
    return fsviz.run_study(table, "status", **QUICK | dict(settings))


def confirmed_at(study):
    """To the nearest hundred."""
    bands = study.table("pairs")
    return set(((bands["from"] + bands.to) / 2).round(-2))


def verdict(study):
    return study.table("findings").code[0]


def older_cases(height):
    rng, ill = np.random.default_rng(0), np.arange(120) % 2
    years = rng.normal(50 + 14 * ill, 9).round()
    values = (
        spectra(120, rng) + np.outer(years, peak(1200)) / 400 + height * np.outer(ill, peak(1400))
    )
    return values, ill, years


def test_a_band_that_age_explains_is_named_as_such_and_is_no_signal():
    values, ill, years = older_cases(0)
    study = study_of(values, ill, years=years)
    assert verdict(study) != "reliable" and not confirmed_at(study)
    assert study.table("bands", k=3).explained_by.tolist() == ["years"]
    assert "covariates" in set(study.table("metrics")["set"])
    unadjusted = study_of(values, ill, {"adjust": "none"}, years=years)
    assert (verdict(unadjusted), confirmed_at(unadjusted)) == ("reliable", {1200})


def test_age_does_not_explain_a_true_band_that_allowing_for_it_only_weakens():
    values, ill, years = older_cases(0.008)
    assert 1400 in confirmed_at(study_of(values, ill, {"adjust": "none"}, years=years))
    study = study_of(values, ill, {"preprocessing": "none"}, years=years)
    assert not confirmed_at(study)
    bands = study.table("bands", k=25)
    for at, cause in {1200: "years", 1400: ""}.items():
        assert bands.explained_by[(bands["from"] <= at) & (at <= bands.to)].tolist() == [cause]


def test_a_true_band_is_found_beside_age():
    values, ill, years = older_cases(0.03)
    study = study_of(values, ill, years=years)
    assert (verdict(study), confirmed_at(study)) == ("reliable", {1400})


@pytest.mark.parametrize("name", ["2024-03-1{}", "run {}"])
def test_days_that_drift_give_no_verdict_whether_or_not_they_are_known_as_days(name):
    rng, day = np.random.default_rng(0), np.arange(80) // 10
    ill = (day + (np.arange(80) % 10 == 0)) % 2
    values = spectra(80, rng) + np.outer(day % 2 + day / 9, peak(1200)) / 10
    study = study_of(values, ill, when=[name.format(each) for each in day])
    assert verdict(study) != "reliable" and not confirmed_at(study)


def test_the_times_of_a_single_day_decide_nothing():
    rng, ill = np.random.default_rng(0), np.arange(40) % 2
    values = spectra(40, rng) + 0.05 * np.outer(ill, peak(1200))
    times = [f"2024-03-11 10:{minute:02}" for minute in rng.integers(0, 15, 40)]
    assert verdict(study_of(values, ill, when=times)) == "reliable"


def test_a_size_within_sites_has_its_own_sign_and_new_sites_have_an_error():
    rng, site = np.random.default_rng(0), np.arange(400) // 100
    ill = (rng.random(400) < 0.2 + 0.2 * site).astype(int)
    values = spectra(400, rng) + np.outer(0.05 * site - 0.02 * ill, peak(1200))
    study = study_of(values, ill, {"batch": "site", "shuffles": 0}, site=[f"s{s}" for s in site])
    band = study.table("pairs").iloc[0]
    assert (band["first"], band.second) == ("ill", "well")
    assert band.size_low < band["size"] < band.size_high < 0
    assert "batches_left_out" in set(study.table("metrics")["set"])


@pytest.mark.parametrize(("height", "bands"), [(0, set()), (0.1, {1200})])
def test_a_classs_gain_is_a_finding_of_its_own_and_no_band(height, bands):
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    gains = rng.normal(1 + 0.1 * ill, 0.03)[:, None]
    study = study_of(
        (spectra(60, rng) + height * np.outer(ill, peak(1200))) * gains, ill, {"shuffles": 0}
    )
    assert confirmed_at(study) == bands and "highest in ill" in said(study, "overall")


def test_a_classs_gain_alone_is_no_verdict_until_the_user_lets_it_count():
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    values = spectra(60, rng) * rng.normal(1 + 0.1 * ill, 0.03)[:, None]
    study = study_of(values, ill)
    assert verdict(study) == "cannot_tell" and "overall level" in said(study, "cannot_tell")
    assert verdict(study_of(values, ill, {"adjust": "none"})) == "reliable"


def test_a_signal_in_no_single_point_counts_beside_a_gain():
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    shared = np.outer(rng.normal(0, 0.5, 60), peak(1200) + peak(1400))
    values = spectra(60, rng) + shared + 0.03 * np.outer(ill, peak(1200) - peak(1400))
    study = study_of(values * (1 + 0.1 * ill[:, None]), ill)
    assert (verdict(study), confirmed_at(study)) == ("reliable", set())


def test_a_steep_edge_does_not_hide_a_band_under_an_offset():
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    shape = np.exp((AXIS - 1476) / 15) + 0.05 * np.sin(AXIS / 25)
    values = shape + rng.normal(0, 0.002, (60, len(AXIS))) + rng.normal(0, 0.1, (60, 1))
    study = study_of(values + 0.01 * np.outer(ill, peak(1200)), ill, {"shuffles": 0})
    assert confirmed_at(study) == {1200}


def test_the_number_that_defined_the_classes_is_not_allowed_for():
    rng, loss = np.random.default_rng(0), np.linspace(-3, 3, 60) ** 3
    table = pd.DataFrame(rng.normal(size=(60, 20))).add_prefix("m")
    table["m7"] += 3 * (loss > 0)
    table.insert(0, "Wasting", np.where(loss > 0, "yes", "no"))
    table.insert(1, "Wasting per day", loss + 9 * np.sign(loss))
    study = fsviz.run_study(table, "Wasting", selectors="anova_f", repeats=1)
    assert verdict(study) == "reliable" and "gives the target away" in said(study, "column")


def test_of_a_few_peaks_the_one_that_grows_is_the_only_band():
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    heights = rng.normal(1, 0.05, (60, 3)) + np.outer(ill, [0, 0.5, 0])
    values = heights @ [peak(1100), peak(1200), peak(1400)] + rng.normal(0, 0.01, (60, len(AXIS)))
    assert confirmed_at(study_of(values, ill, {"shuffles": 0})) == {1200}


@pytest.mark.parametrize("growing", [(), (1100,), (1300,), (1100, 1200)])
def test_among_many_peaks_scatter_hides_none_and_a_tall_one_moves_no_other(growing):
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    tall = {1050: 0.2, 1100: 1, 1200: 0.7, 1250: 0.2, 1300: 0.1, 1350: 0.3, 1400: 0.2}
    shares = rng.normal(1, 0.03, (60, 7)) + 0.06 * np.outer(ill, np.isin(list(tall), growing))
    values = shares @ [height * peak(at) ** 2 for at, height in tall.items()]
    values = values * rng.lognormal(0, 0.2, (60, 1)) + rng.normal(0, 0.01, (60, 1))
    values += rng.normal(0, 0.001, values.shape)
    study = study_of(values, ill, {"shuffles": 0})
    assert confirmed_at(study) == set(growing)


@pytest.mark.parametrize(("height", "spread"), [(0.3, 0.1), (0.09, 0.01)])
def test_a_jump_between_detectors_is_noticed_and_is_no_band(height, spread):
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    values = spectra(60, rng) + np.outer(rng.normal(height * ill, spread), AXIS > 1240)
    study = study_of(values, ill, {"shuffles": 0, "preprocessing": "savgol 11 2 1"})
    assert "jump at 1242" in said(study, "jump") and not confirmed_at(study)


def test_a_steep_edge_is_no_jump():
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    edge = np.interp(AXIS, [1236, 1240, 1244], [0, 1, 1.5])
    values = spectra(60, rng) + np.outer(rng.normal(0, 0.5, 60), edge)
    assert "jump" not in set(study_of(values, ill, {"shuffles": 0}).table("findings").code)


def test_centred_rows_are_not_taken_for_transmittance():
    rng = np.random.default_rng(0)
    amounts = np.linspace(-1, 1, 60)
    values = np.outer(amounts, peak(1200)) + rng.normal(0, 0.01, (60, len(AXIS))) + 0.02
    settings = QUICK | {"shuffles": 0, "axis": AXIS, "preprocessing": "none"}
    new = np.where(peak(1200) > 0.9, 0.95, -0.05)[None]
    assert (
        not fsviz.run_study(values, amounts, **settings)
        .model()
        .table("predictions", new)
        .warning.str.contains("Converted")
        .any()
    )


def test_a_band_with_sheer_sides_is_no_jump():
    rng, ill = np.random.default_rng(0), np.arange(60) % 2
    values = spectra(60, rng) + 0.3 * np.outer(ill, np.abs(AXIS - 1200) < 30)
    assert confirmed_at(study_of(values, ill, {"shuffles": 0})) == {1200}


def test_unnamed_replicates_of_noise_are_no_signal_even_among_many_rows():
    rng = np.random.default_rng(0)
    specimen = rng.permutation(np.arange(1500) % 500)
    values = rng.normal(size=(500, len(AXIS)))[specimen] + rng.normal(0, 0.05, (1500, len(AXIS)))
    study = study_of(values, specimen % 2, {"shuffles": 0, "classifier": "ridge"})
    assert study._analysis.results.design.count == 500 and not confirmed_at(study)


def test_a_metabolite_that_one_class_lacks_is_the_best_marker():
    rng, tree = np.random.default_rng(0), np.array(["oak", "elm"] * 20)
    table = pd.DataFrame(rng.lognormal(3, 0.4, (40, 30))).add_prefix("acid ").assign(tree=tree)
    table.loc[tree == "elm", "acid 7"] = np.nan
    study = fsviz.run_study(table, "tree", selectors="anova_f", repeats=1)
    assert verdict(study) == "reliable" and "acid 7" in said(study, "gaps_follow_target")
    assert study.table("bands").iloc[0][["band", "confirmed"]].tolist() == ["acid 7", True]


@pytest.mark.parametrize(("target", "rising"), [("Oil", (2306, 2346)), ("Protein", (1510,))])
def test_corns_textbook_bands_rise_with_their_substance(target, rising):
    data = fsviz.read(SAMPLES / "corn.csv", target=target)
    analysis = fsviz.run_study(data, selectors="anova_f", repeats=1, shuffles=0)._analysis
    bands = analysis.bands.confirmed(analysis.view())
    for place in rising:
        (band,) = [each for each in bands if each.span[0] - 6 <= place <= each.span[1] + 6]
        assert band.size.low > 0


def test_the_order_of_rows_and_the_classes_names_change_no_band():
    values, ill, _ = older_cases(0.03)
    order, quick = np.random.default_rng(1).permutation(120), {"shuffles": 0}
    first, second = study_of(values, ill, quick), study_of(values[order], 1 - ill[order], quick)
    assert confirmed_at(first) == confirmed_at(second)
    sizes = [each.table("bands", k=3)["size"].tolist() for each in (first, second)]
    assert sizes[0] == pytest.approx(sizes[1])
