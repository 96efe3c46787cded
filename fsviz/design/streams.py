"""Each use of randomness draws on its own stream, so that none disturbs another."""

from enum import IntEnum

import numpy as np


class Stream(IntEnum):
    SPLITS = 1
    TIES = 2
    SELECTOR = 3
    CHANCE = 4
    MODEL = 5
    SHUFFLES = 6
    INTERVALS = 7
    HALVES = 8
    BAND_TEST = 9
    CORRECTION = 10
    TEST = 11
    QUARTERS = 12
    THRESHOLD = 15
    BOOTSTRAP = 16


def generator(seed: int, stream: Stream, *keys: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream, *keys)))
