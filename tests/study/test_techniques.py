"""Raman spectra and peak tables get their own field's treatment. The samples' truth is known."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from made import SAMPLES, said
from scipy import stats

import fsviz
from benchmarks import techniques
from benchmarks.truthfulness import claims

QUICK = {"selectors": "anova_f", "repeats": 1, "shuffles": 0, "workers": 1}
RAMAN, METABOLITES = SAMPLES / "simulated_raman.csv", SAMPLES / "simulated_metabolites.csv"
MARKERS = {"M012": 2.5, "M047": 1.8, "M088": 1.6, "M103": 0.5, "M151": 0.6}


def studied(table, **more):
    return fsviz.run_study(table, "class", **QUICK | more)


def verdict(study):
    return study._analysis.verdict


def confirmed(study):
    return study.table("features").query("confirmed")


def amounts(seed=0, samples=40, features=60):
    rng = np.random.default_rng(seed)
    values = rng.lognormal(rng.normal(9, 1.5, features), 0.3, (samples, features))
    table = pd.DataFrame(values, columns=[f"M{j}" for j in range(features)])
    table.insert(0, "class", ["a", "b"] * (samples // 2))
    table.loc[1::2, "M3"] *= 3
    return table


def healthy_raman():
    table = pd.read_csv(RAMAN).query("`class` == 'healthy'").drop(columns="sample")
    return table.reset_index(drop=True).assign(**{"class": ["a", "b"] * 15}).copy()


@pytest.fixture(scope="module")
def raman():
    return fsviz.run_study(fsviz.read(RAMAN), **QUICK)


@pytest.fixture(scope="module")
def metabolites():
    return fsviz.run_study(fsviz.read(METABOLITES), **QUICK)


@pytest.mark.parametrize(
    ("name", "technique"),
    [
        ("simulated_raman.csv", "raman"),
        ("simulated_metabolites.csv", "peaks"),
        ("simulated_fat.csv", "infrared"),
        ("corn.csv", "near_infrared"),
    ],
)
def test_the_technique_is_known_from_the_data(name, technique):
    assert fsviz.read(SAMPLES / name).technique == technique


def test_the_raman_samples_three_bands_are_confirmed_and_its_fluorescence_is_not(raman):
    bands = raman.table("bands").query("confirmed").sort_values("peak")
    assert np.allclose(bands.peak, [853, 1157, 1520], atol=8)
    assert bands.higher_in.tolist() == ["ill", "healthy", "healthy"]
    assert (bands.to - bands["from"]).max() < 60
    text = " ".join(raman.findings())
    assert "background" in text and "particle size" not in text


def test_a_difference_in_background_alone_is_no_signal():
    reasons = []
    for seed in range(5):
        table = healthy_raman()
        table["class"] = np.random.default_rng(seed).permutation(table["class"])
        hump = 30_000 * np.exp(-np.square((table.columns[1:].astype(float) - 900) / 700))
        table.iloc[:, 1:] += np.outer(table["class"] == "b", hump.astype(int))
        reasons.append(verdict(studied(table)).reason.code)
    assert reasons.count("scatter_alone") >= 4


def test_cosmic_spikes_are_taken_out_and_a_narrow_peak_of_one_class_is_not():
    table = healthy_raman()
    table.loc[1::2, "1400"] += 4000
    table.loc[3, "700"] += 60_000
    study = studied(table)
    assert "1400" in confirmed(study).feature.tolist()
    values = study._analysis.results.selections.correction
    assert values[0] == "despike"
    assert not confirmed(study).position.between(680, 720).any()


def test_one_map_for_each_class_cannot_tell(tmp_path):
    table = pd.read_csv(RAMAN)
    for name, rows in table.groupby("class"):
        (tmp_path / name).mkdir()
        rows.iloc[:, 2:].to_csv(tmp_path / name / "map.csv", index=False)
    study = fsviz.run_study(fsviz.read(tmp_path), **QUICK)
    assert verdict(study).status == "cannot_tell" and confirmed(study).empty


@pytest.mark.parametrize("choice", [{"preprocessing": "none"}, {"preprocessing": "snv"}])
def test_the_users_own_preprocessing_is_left_alone(choice):
    study = studied(healthy_raman(), **choice)
    assert study._analysis.results.selections.correction == ()


def test_the_metabolite_samples_markers_are_found_at_their_fold_changes(metabolites):
    features = metabolites.table("features").set_index("feature")
    assert set(features.query("confirmed").index) <= set(MARKERS)
    assert features.confirmed[["M012", "M047", "M103"]].all()
    assert np.allclose(features.fold_change[list(MARKERS)], list(MARKERS.values()), rtol=0.2)
    assert features.query("set_aside").index.tolist() == [f"M{j}" for j in range(181, 193)]
    assert metabolites._analysis.results.settings.batch == "batch"


def test_a_volcano_plot_takes_the_spectrums_place(metabolites):
    layout = metabolites.figure("spectrum").layout
    assert "fold change" in layout.xaxis.title.text.lower()


def test_the_unsteady_features_can_be_kept():
    study = fsviz.run_study(fsviz.read(METABOLITES), qc_limit=0, **QUICK)
    assert not study.table("features").set_aside.any()


def test_q_values_and_fold_changes_are_scipys():
    table = amounts()
    features = studied(table).table("features")
    a, b = (np.log(table.iloc[start::2, 1:]) for start in (0, 1))
    q = stats.false_discovery_control(stats.ttest_ind(a, b, equal_var=False).pvalue)
    assert np.allclose(features.q, q)
    assert np.allclose(features.fold_change, np.exp(b.mean() - a.mean()))


def test_logarithms_get_no_second_one():
    table = amounts()
    logged = pd.concat([table[["class"]], np.log2(table.iloc[:, 1:])], axis=1)
    assert np.allclose(studied(logged).table("features").q, studied(table).table("features").q)


def test_a_diluted_class_with_undetected_values_has_only_its_marker():
    table = amounts()
    table.iloc[1::2, 1:] *= 0.4
    table.iloc[:, 1:] = table.iloc[:, 1:].mask(np.random.default_rng(1).random((40, 60)) < 0.03)
    assert confirmed(studied(table)).feature.tolist() == ["M3"]


def test_ions_have_no_neighbours_and_a_test_file_is_matched_by_mass(tmp_path):
    masses = np.sort(np.random.default_rng(2).uniform(80, 900, 60)).round(4)
    for seed, name in enumerate(("train", "test")):
        table = amounts(seed).assign(M4=lambda t: t.M3 * np.linspace(1, 1.3, 40))
        table.set_axis(["class", *masses], axis=1).to_csv(tmp_path / f"{name}.csv", index=False)
    data = fsviz.read(tmp_path / "train.csv")
    study = fsviz.run_study(data, test=tmp_path / "test.csv", **QUICK)
    bands = study.table("bands").query("confirmed")
    assert data.technique == "peaks" and bands.points.tolist() == [1, 1]
    assert confirmed(study).position.tolist() == masses[3:5].tolist()
    assert bands.replicated.all()


def test_a_sheet_about_the_features_names_them(tmp_path):
    table = amounts()
    compounds = [f"compound {chr(97 + j % 26)}{chr(97 + j // 26)}" for j in range(60)]
    with pd.ExcelWriter(tmp_path / "peaks.xlsx") as book:
        table.to_excel(book, sheet_name="Data", index=False)
        about = pd.DataFrame({"Name": table.columns[1:], "Label": compounds})
        about.to_excel(book, sheet_name="Peak", index=False)
    study = fsviz.run_study(fsviz.read(tmp_path / "peaks.xlsx"), **QUICK)
    assert "compound da (M3)" in said(study, "bands")


@pytest.mark.parametrize(
    ("axis", "width", "technique"),
    [(np.linspace(0.5, 9.5, 900), 0.02, "nmr"), (np.arange(220.0, 700), 20, "ultraviolet")],
)
def test_nmr_and_ultraviolet_spectra_give_their_one_band(axis, width, technique):
    rng = np.random.default_rng(0)
    centres = np.quantile(axis, np.linspace(0.1, 0.9, 7))
    heights = rng.normal(1, 0.05, (40, 7))
    heights[1::2, 2] += 0.15
    values = heights @ np.exp(-np.square((axis - centres[:, None]) / width))
    values = values * rng.lognormal(0, 0.2, (40, 1)) + rng.normal(0, 0.002, values.shape)
    study = fsviz.run_study(values, ["a", "b"] * 20, axis=axis, **QUICK)
    assert study._analysis.studied.technique == technique
    assert np.allclose(study.table("bands").query("confirmed").peak, [centres[2]], atol=width)


@pytest.mark.parametrize("design", [techniques.RAMAN[1], techniques.PEAKS[1]])
def test_a_classs_background_or_dilution_is_seldom_claimed_and_a_marker_is_found(design):
    none = np.array([claims(partial(design, height=0), seed) for seed in range(40)])
    planted = np.array([claims(partial(design, height=2), seed) for seed in range(12)])
    assert none[:, 1].sum() <= stats.binom.ppf(0.99, 40, 0.05) and planted[:, 2].sum() >= 9
