"""A share of the specimens as a test set."""

import numpy as np

from fsviz.data import Floats, Mask
from fsviz.design.design import Design


def at_random(design: Design, share: float, rng: np.random.Generator) -> Mask:
    """For each row. Every stratum gives its share, as nearly as whole specimens allow."""
    dealt = np.concatenate([rng.permutation(stratum) for stratum in design.strata])
    taken = np.diff(np.floor(np.arange(design.count + 1) * share + 0.5)) > 0
    return np.isin(design.specimen, dealt[taken])


def kennard_stone(design: Design, values: Floats, share: float) -> Mask:
    """For each row. Within each class, training takes the specimens that lie farthest apart."""
    held_out = np.zeros(design.count, bool)
    for alike in design.alike:
        means = np.array([values[design.members[specimen]].mean(axis=0) for specimen in alike])
        means -= means.mean(axis=0)
        distances = means @ means.T
        lengths = distances.diagonal().copy()
        distances *= -2
        distances += lengths
        distances += lengths[:, None]
        left = np.ones(len(alike), bool)
        nearest = distances.max(axis=1)  # so that the first two are the farthest pair
        for step in range(max(1, len(alike) - round(share * len(alike)))):
            taken = np.where(left, nearest, -np.inf).argmax()
            nearest = np.minimum(nearest, distances[taken]) if step else distances[taken]
            left[taken] = False
        held_out[alike[left]] = True
    return held_out[design.specimen]
