"""Noise must not pass for a finding, and a known signal must be found."""

from dataclasses import replace

import numpy as np
import pytest
from made import SAMPLES, analysed, dataset, noise, random_ranks, relabelled

import fsviz
from fsviz.analysis.agreement import agreement, differences, equivalent_pairs
from fsviz.analysis.study import Analysis
from fsviz.data import Features
from fsviz.measures.precision import influences
from fsviz.metrics.errors import Errors
from fsviz.sections.details import SECTIONS
from fsviz.selection import Runs
from fsviz.views.band_findings import higher
from fsviz.views.findings import findings

QUICK = {"selectors": "info_gain,relieff,svm_rfe", "repeats": 1}


def said(analysis, **view):
    return " ".join(finding.text for finding in findings(analysis, analysis.view(**view)))


def mean_error(analysis, name="svm_rfe"):
    return analysis.results.errors.curve(name, "plain")[3:10].mean()


def shuffled(data, seed):
    return relabelled(data, np.random.default_rng(seed).permutation(data.target.values))


def test_on_noise_the_findings_say_so():
    analysis = analysed(noise(60, 400), shuffles=4, **QUICK)
    text = said(analysis, k=50)
    assert text.startswith("Nothing reliable was found")
    assert "Info gain usually scored" in text and "filled by chance" in text
    assert "No band is confirmed" in text and "more samples of the same kind" in text
    assert analysis.stability.value("info_gain", "kuncheva", 50) < 0.15
    assert "pure chance" in SECTIONS["bands"].tables(analysis, analysis.view(k=50), False)


def test_only_the_consensus_protocol_beats_chance_on_shuffled_labels(coffee):
    honest, optimistic = (
        np.mean([mean_error(analysed(shuffled(coffee, s), protocol=p, **QUICK)) for s in range(8)])
        for p in ("nested", "consensus")
    )
    assert honest == pytest.approx(0.5, abs=0.07)
    assert optimistic < honest - 0.1


def test_the_verdict_does_not_depend_on_the_curves_shuffles(coffee):
    none, some = (analysed(coffee, selectors="anova_f", repeats=1, shuffles=n) for n in (0, 2))
    assert none.verdict.p == some.verdict.p == 0.001
    assert [len(each.results.shuffles) for each in (none, some)] == [0, 2]


def triplicated(seed, grouped):
    rng = np.random.default_rng(seed)
    values = np.repeat(rng.normal(size=(30, 200)), 3, axis=0) + rng.normal(0, 0.1, (90, 200))
    groups = np.repeat(np.arange(30), 3).astype(str) if grouped else None
    return dataset(values, np.repeat(["a", "b"] * 15, 3), groups)


@pytest.mark.parametrize("scheme", ["kfold", "bootstrap", "subsample"])
def test_triplicated_noise_with_groups_stays_at_chance(scheme):
    settings = {"selectors": "relieff", "repeats": 1, "runs": 10, "resampling": scheme}
    errors = [
        mean_error(analysed(triplicated(seed, True), **settings), "relieff") for seed in range(8)
    ]
    assert np.mean(errors) == pytest.approx(0.5, abs=0.08)


def test_a_leaked_outcome_is_named():
    values = noise().values.copy()
    values[:, 30] = noise().y * 3 + np.linspace(0, 1, 40)
    assert "“1060” alone tells the target" in said(
        analysed(replace(noise(), values=values), **QUICK)
    )


def test_the_simulated_markers_lead_the_bands():
    analysis = analysed(fsviz.read(SAMPLES / "simulated_fat.csv"), workers=2)
    leading = analysis.bands.listed(analysis.view())[:5]
    truth = {3006: "A", 1743: "B", 1377: "B", 966: "A"}
    found = {
        c: higher(analysis, b)
        for c in truth
        for b in leading
        if b.span[0] - 4 <= c <= b.span[1] + 4
    }
    assert found == truth
    assert not [each for each in findings(analysis, analysis.view()) if each.level == "warning"]


@pytest.mark.parametrize(("ordinate", "more"), [("absorbance", "b"), ("transmittance", "a")])
def test_high_transmittance_is_low_absorption(ordinate, more):
    analysis = analysed(
        replace(noise(shift=3), ordinate=ordinate), selectors="info_gain", repeats=1
    )
    band = analysis.bands.listed(analysis.view(k=40))[0]
    assert (band.name, band.share, higher(analysis, band)) == ("1028–1020", 1, more)


def test_small_gaps_merge_and_air_is_flagged():
    ranks = np.full((3, 40), np.nan)
    ranks[:, [5, 6, 9, 20]] = [2, 1, 3, 4]
    axis = 2300.0 + 5 * np.arange(40)
    features = Features(tuple(map(str, axis)), axis, "cm-1")
    ranks[:, 7:9] = [5, 6]
    analysis = analysed(fsviz.data.Rankings({"s": -ranks}, features))
    found = analysis.bands.listed(analysis.view(k=4))
    assert [(b.span, b.peak, b.air) for b in found] == [
        ((2325, 2345), 6, "CO₂"),
        ((2400, 2400), 20, ""),
    ]


def test_nogueiras_check_value():
    chosen = np.array([[1, 1, 1, 0, 0], [1, 1, 1, 1, 0], [1, 1, 0, 0, 1]], bool)
    stability, each = influences(Runs.from_scores(chosen), 0)
    assert (stability, 4 * each.var() / 3) == pytest.approx((0.1, 0.0254), abs=5e-5)


def test_the_paired_test_and_equivalence():
    analysis = analysed(noise(60, shift=1.2), selectors="chi2,info_gain,svm_rfe")
    view = analysis.view(k=4)
    assert equivalent_pairs(*agreement(analysis, view)) == [("chi2", "info_gain")]
    assert agreement(analysis, analysis.view(k=40))[0] == ("svm_rfe",)
    steady = np.tile(np.arange(1.0, 51), (20, 1))
    uploaded = analysed({"a": steady, "b": steady, "c": random_ranks(20, 50)})
    assert [d.p for d in differences(uploaded, uploaded.view(k=10))] == pytest.approx(
        [1, 0, 0], abs=1e-6
    )


def test_guessing_between_equal_classes_is_right_half_of_the_time():
    study = fsviz.run_study(noise(30), selectors="anova_f", repeats=1, shuffles=0)
    assert set(study.table("error").guessing) == {0.5}


def test_error_levels():
    wrong = {"steady": [4, 2, 2, 2], "shaky": [5, 5, 1.75, 2]}  # of 8 and 2 rows, all in the first
    spread = np.array([-1, 1, -1, 1])[:, None]
    losses = {name: np.stack([np.add(w, spread), np.zeros((4, 4))], 2) for name, w in wrong.items()}
    errors = Errors(np.arange(1, 5), losses, np.tile([0, 2], (4, 1)), np.tile([8, 2], (4, 1)), 0.25)
    assert errors.curve("steady", "plain") == pytest.approx([0.4, 0.2, 0.2, 0.2])
    assert errors.curve("steady", "balanced")[0] == pytest.approx(0.25)
    assert errors.trivial_level("plain") == pytest.approx(0.2)
    assert errors.standard_error("shaky", "plain")[0] == pytest.approx(
        np.std([0.4, 0.6] * 2, ddof=1) / 2
    )


def test_equally_stable_selectors_each_bring_their_shuffled_level():
    analysis = analysed(noise(shift=20), selectors="relieff,anova_f", repeats=1, shuffles=1)
    (shuffle,) = analysis.results.shuffles
    levels = {"relieff": 0.4, "anova_f": 0.1}
    curves = {name: np.full_like(shuffle.curves[name], level) for name, level in levels.items()}
    runs = dict.fromkeys(levels, analysis.selections.runs["anova_f"])
    results = replace(
        analysis.results,
        selections=replace(analysis.selections, runs=runs),
        shuffles=(replace(shuffle, curves=curves),),
    )
    text = said(Analysis(results), k=3)
    assert "ReliefF (0.40 with shuffled labels)" in text and "F (0.10 with shuffled labels)" in text
