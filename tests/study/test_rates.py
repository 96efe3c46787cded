"""How often Run claims what is not there, and finds what is. The benchmark has more of each."""

from functools import partial

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks import designs, signals
from benchmarks.truthfulness import claims

EACH = 40
# A wider class truly differs.
DESIGNS = [each for each in designs.DESIGNS if each is not designs.a_small_class_twice_as_spread]


def outcomes(make, count, first=0):
    """Of each study: a reliable verdict, a false band, and the planted band."""
    return np.array([claims(make, seed) for seed in range(first, first + count)])


def test_noise_is_claimed_one_time_in_twenty_over_all_designs():
    found = np.array(
        [
            outcomes(partial(design, height=0), EACH, place * EACH)
            for place, design in enumerate(DESIGNS)
        ]
    )[..., :2]
    studies = EACH * len(DESIGNS)
    most = binom.ppf(0.99, studies, 0.05)
    assert binom.cdf(most, studies, 0.1) < 0.02
    assert (found.sum(axis=(0, 1)) <= most).all()
    assert found.sum(axis=1).max() <= binom.ppf(0.999, EACH, 0.05)


@pytest.mark.parametrize("design", designs.DESIGNS, ids=lambda each: each.__name__)
def test_a_planted_band_is_found(design):
    assert outcomes(partial(design, height=2), 6)[:, 2].sum() >= 5


@pytest.mark.parametrize("count", [3, 4, 5, 8])
def test_one_of_a_few_peaks_grows_and_the_others_are_left_alone(count):
    found = outcomes(partial(designs.separate_peaks, height=1.5, count=count), 20).sum(axis=0)
    assert found[1] <= binom.ppf(0.99, 20, 0.05) and found[2] >= 14


def test_bands_that_interact_are_a_signal():
    assert outcomes(signals.bands_that_interact, 5)[:, 0].all()
