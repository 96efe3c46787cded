"""The band test, beside SciPy's permutation test and on known truth."""

from dataclasses import replace

import numpy as np
import pytest
from made import SAMPLES, dataset, noise, size_with_interval
from scipy import stats

import fsviz
from fsviz.design.design import Design
from fsviz.inference.contrasts import Contrasts
from fsviz.inference.permutation import Measurements, PermutationTest
from fsviz.inference.single_features import SingleFeatures
from fsviz.web.samples import SAMPLES as CARDS

QUICK = {"selectors": "anova_f", "repeats": 1, "shuffles": 0}
rng = np.random.default_rng(0)
X = rng.normal(size=(30, 12)) + rng.normal(size=(30, 1))
SLOPE = np.linspace(0, 1.6, 12)


@pytest.fixture
def unclipped(monkeypatch):
    """As SciPy's statistics are."""
    monkeypatch.setattr("fsviz.inference.permutation.FARTHEST", np.inf)


def own(values, y, groups=None):
    return PermutationTest(Measurements(values, values[:, :0]), Design.of(y, groups), 0).features.p


def peer(statistic, rows, kind):
    """`statistic` takes row numbers, and gives a value for each feature."""
    null = stats.permutation_test(
        rows, lambda *r: statistic(*r).max(), permutation_type=kind, n_resamples=1500, rng=0
    ).null_distribution
    return (null[:, None] >= statistic(*rows)).mean(axis=0)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_covariate_beyond_the_classes_is_a_slope_within_them(classes):
    y, age = np.arange(30) % classes, np.random.default_rng(1).normal(size=(30, 1))
    values = X + np.outer(y, SLOPE) + age * SLOPE
    terms = np.hstack([age, np.eye(classes)[y]])
    slopes, squares = np.linalg.lstsq(terms, values)[:2]
    freedom = 30 - terms.shape[1]
    t = slopes[0] / np.sqrt(squares / freedom * np.linalg.inv(terms.T @ terms)[0, 0])
    found = Contrasts.of(values, replace(Design.of(y), covariates=age)).covariates_p()
    assert found == pytest.approx(2 * stats.t.sf(np.abs(t), freedom))


@pytest.mark.parametrize("sizes", [(10, 20), (4, 26), (4, 12, 14)])
def test_classes(sizes, unclipped):
    y = np.repeat(range(len(sizes)), sizes)
    values = X * np.where(y == 0, 0.6, 1)[:, None] + np.outer(y == 0, SLOPE)

    def statistic(*rows):
        classes = [values[r] for r in rows]
        if min(sizes) < 5:
            return stats.f_oneway(*classes).statistic
        return np.square(stats.ttest_ind(*classes, equal_var=False).statistic)

    rows = [np.flatnonzero(y == c) for c in range(len(sizes))]
    assert own(values, y) == pytest.approx(peer(statistic, rows, "independent"), abs=0.06)


@pytest.mark.parametrize("sizes", [(10, 20), (8, 10, 12), (4, 26)])
def test_q_values_are_scipys(sizes):
    pytest.importorskip("scipy", "1.16")  # the first with Welch's ANOVA
    y = np.repeat(range(len(sizes)), sizes)
    values = X * np.where(y == 0, 0.6, 1)[:, None] + np.outer(y == 0, SLOPE)
    p = stats.f_oneway(*(values[y == c] for c in set(y)), equal_var=min(sizes) < 5).pvalue
    found = SingleFeatures.of(Contrasts.of(values, Design.of(y)))
    assert found.q == pytest.approx(stats.false_discovery_control(p))


def test_a_quantity(unclipped):
    y = np.linspace(0, 1, 30)
    values = X + np.outer(y, 2 * SLOPE)
    expected = peer(
        lambda r: np.abs(np.corrcoef(values.T, y[r])[-1, :-1]), [np.arange(30)], "pairings"
    )
    assert own(values, y) == pytest.approx(expected, abs=0.06)


def test_a_paired_design_with_replicates(unclipped):
    y, specimen = np.arange(30) % 2, np.arange(30) // 2
    values = X + np.outer(y, SLOPE) + 10 * rng.normal(size=(15, 12))[specimen]

    def t(before, after):
        return np.abs(stats.ttest_rel(values[before], values[after]).statistic)

    expected = peer(t, [np.arange(0, 30, 2), np.arange(1, 30, 2)], "samples")
    rows = np.repeat(np.arange(30), 3)
    assert own(values[rows], y[rows], specimen[rows]) == pytest.approx(expected, abs=0.06)
    effect = Contrasts.of(values, Design.of(y, specimen)).mean_of(np.array([11])).effect()
    ends = stats.ttest_rel(values[1::2, 11], values[::2, 11]).confidence_interval()
    deviation = np.sqrt((values[::2, 11].var(ddof=1) + values[1::2, 11].var(ddof=1)) / 2)
    size, margin = np.mean(ends) / deviation, np.ptp(ends) / 2 / deviation
    margin = np.hypot(
        margin, stats.norm.ppf(0.975) * size / np.sqrt(2 * 28)
    )  # Hedges and Olkin's second term
    assert [effect.size.low, effect.size.high] == pytest.approx([size - margin, size + margin])


def test_a_constant_feature_has_p_one_and_missing_cells_do_no_harm():
    values = np.column_stack([X + np.outer(np.arange(30) % 2, 3 * SLOPE), np.full(30, 0.1)])
    values[3, 11] = np.nan
    study = fsviz.run_study(dataset(values, ["a", "b"] * 15), **QUICK)
    assert study.table("features").p_adjusted[-2:].tolist() == [0.001, 1]


def test_sizes_and_their_intervals():
    data = noise(60, shift=2)
    band = fsviz.run_study(data, **QUICK).table("bands", k=5, bands_on="raw").iloc[0]
    a, b = (data.values[i::2, 10:15].mean(axis=1) for i in (0, 1))
    expected = size_with_interval(b, a)
    assert band["size"] == pytest.approx(expected[0])
    assert [band.size_low, band.size_high] == pytest.approx(expected[1:], rel=0.01)
    assert (band.size_of, band.confirmed, band.found_again) == ("b − a, in SD", True, 1)

    y = data.values[:, 40] + rng.normal(size=60) / 2
    band = fsviz.run_study(dataset(data.values, -y), **QUICK).table("bands", bands_on="raw").iloc[0]
    r = stats.pearsonr(data.values[:, 40], -y)
    assert band[["size", "size_low", "size_high"]].tolist() == pytest.approx(
        [r.statistic, *r.confidence_interval()]
    )


def test_one_wild_specimen_does_not_hide_the_size_of_a_confirmed_band():
    values = noise(60).values.copy()
    y = values[:, 40] + np.random.default_rng(1).normal(size=60) / 2
    clean = stats.pearsonr(values[:, 40], y).statistic
    values[np.abs(y).argmin(), 40] = 100
    assert abs(stats.pearsonr(values[:, 40], y).statistic) < 0.2
    band = fsviz.run_study(dataset(values, y), **QUICK).table("bands", bands_on="raw").iloc[0]
    assert band.confirmed and band["size"] == pytest.approx(clean, abs=0.1)


def test_bands_that_are_equally_sure_come_in_the_order_of_their_sizes():
    values = noise(60, 200).values.copy()
    values[1::2, 20:40] += 2  # small at each point, and large on average
    values[1::2, 100] += 4
    study = fsviz.run_study(dataset(values, ["a", "b"] * 30), **QUICK)
    bands = study.table("bands", bands_on="raw")
    assert bands["from"].tolist()[:2] == [1040, 1200]
    assert bands["size"][0] > bands["size"][1]


def test_the_findings_name_confirmed_bands_alone_whatever_k_is():
    values = noise(60, 200, shift=3).values.copy()
    values[1::2, 100:103] += 1.8
    study = fsviz.run_study(dataset(values, noise(60).target.values), **QUICK)
    table, text = study.table("bands", k=30), " ".join(study.findings(k=30))
    assert len(table) > 10 and "2 bands are confirmed" in text
    assert [name in text for name in table.band] == table.confirmed.tolist()
    limits = ["from", "to", "peak", "higher_in", "size"]
    for k in (1, 3, 100):
        assert study.table("bands", k=k).query("confirmed")[limits].equals(table[limits][:2])
    assert table["from"][:2].tolist() == [1020, 1200]
    assert "Confirmed" in [shape.name for shape in study.figure("spectrum", k=1).layout.shapes]


def test_a_small_class_that_varies_more_is_held_to_the_level():
    y, false = np.repeat([0, 1], [15, 45]), []
    for seed in range(60):
        draws = np.random.default_rng(seed).gamma(4, size=(60, 40)) - 4  # skewed, as spectra are
        false.append((own(draws * np.where(y, 1, 2)[:, None], y) <= 0.05).any())
    assert sum(false) <= stats.binom.ppf(0.99, 60, 0.05)


def test_the_plastics_sample_teaches_the_crystallinity_band_and_no_ester():
    """Crystals, of which HDPE has more, split the CH₂ rock and add a peak at 730 cm⁻¹."""
    card = next(card for card in CARDS if card.file == "plastics.csv")
    data = fsviz.read(SAMPLES / card.file, **card.choices)
    study = fsviz.run_study(data, repeats=1, shuffles=0, **card.settings)
    table = study.table("bands").query("confirmed")
    assert table.query("`from` <= 731 and to >= 730").absorbs_more.tolist() == ["HDPE"]
    assert not table.assignment_hint.str.contains("esters").any()
