"""Classes that differ in much of their spectra, and in gain, on real tablets."""

import numpy as np
import pytest
from made import dataset

import fsviz
from benchmarks.designs import infrared
from fsviz.data import Features

QUICK = {"selectors": "anova_f", "repeats": 1, "shuffles": 0}


def planted(seed, classes, height=5):
    """The data, and the places of five bands. The first class is also 8% more intense."""
    rng, source = np.random.default_rng(seed), infrared()[0]
    values, y = rng.permutation(source.values)[: 20 * classes], np.arange(20 * classes) % classes
    points = np.arange(values.shape[1])
    terms = np.column_stack([np.ones(len(points)), points, values.mean(axis=0)])
    spread = (values.T - terms @ np.linalg.lstsq(terms, values.T)[0]).std(axis=1)
    peaks = rng.choice(points[15:-15], 5, replace=False)
    for place, peak in enumerate(peaks):
        shape = spread[peak] * np.exp(-np.square((points - peak) / 7))
        values = values + np.outer(y == (place + 1) % classes, height * shape)
    values = values * (1 + 0.08 * (y == 0))[:, None]
    features = Features(tuple(f"{x:g}" for x in source.axis), source.axis, "nm")
    labels = np.array(["a", "b", "c"])[y]
    return dataset(values, labels, features=features, technique="near_infrared"), peaks


def test_most_bands_of_five_deviations_get_the_least_p_values():
    sure = []
    for seed in range(6):
        data, peaks = planted(seed, 2)
        p = fsviz.run_study(data, **QUICK).table("features").p_adjusted[peaks]
        sure += (p < 0.005).tolist()
    assert np.mean(sure) >= 0.75


def test_the_difference_spectrum_goes_the_way_of_the_bands():
    data, peaks = planted(0, 2)
    study, raw = fsviz.run_study(data, **QUICK), data.mean(data.y == 1) - data.mean(data.y == 0)
    assert raw[peaks[0]] < 0  # the gain hides that it is higher
    drawn = study.figure("spectrum", profile="difference").data
    curve = next(trace for trace in drawn if trace.name == "b − a")
    heights = np.interp(data.features.axis[peaks], curve.x, curve.y)
    assert np.sign(heights).tolist() == [1, -1, 1, -1, 1]


def test_a_pair_is_described_as_a_study_of_those_two_classes_would_be():
    data, _ = planted(1, 3, height=12)
    pairs = fsviz.run_study(data, **QUICK).table("pairs").query("confirmed")
    band = pairs.query("first == 'b' and second == 'c'").iloc[0]
    alone = fsviz.run_study(data.take(np.flatnonzero(data.y > 0)), **QUICK).table("bands")
    same = alone[(alone["from"] <= band.to) & (band["from"] <= alone.to)].iloc[0]
    assert abs(band["size"]) == pytest.approx(same["size"], rel=0.15)
