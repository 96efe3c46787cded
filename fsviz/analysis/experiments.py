"""Artificial rankings whose stability is known by design (Guzmán-Martínez and Alaiz-Rodríguez)."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field, model_validator

from fsviz.checked import Checked
from fsviz.data import Floats, InputError, Ints
from fsviz.measures.catalogue import MEASURES
from fsviz.selection import Runs

SHARES = np.linspace(0, 1, 11)
OVERLAP = 350 / 600


class Sizes(Checked):
    runs: int = Field(100, ge=2, le=200, title="N, the number of runs,")
    features: int = Field(2000, ge=10, le=10_000, title="p, the number of features,")
    k: int = Field(600, ge=2, title="k")

    @model_validator(mode="after")
    def _k_fits(self) -> "Sizes":
        if self.k >= self.features:
            raise InputError("k must be less than p.")
        return self


@dataclass(frozen=True, eq=False)
class Experiment:
    title: str
    axis: str
    lesson: str
    curves: dict[str, Floats]  # by measure, over SHARES


def experiments(sizes: Sizes) -> list[Experiment]:
    rng, k = np.random.default_rng(0), sizes.k
    steady = np.tile(np.arange(sizes.features), (sizes.runs, 1))
    random = rng.permuted(steady, axis=1)
    outsiders = rng.permuted(steady[:, k:], axis=1)
    width = max(1, min(round(k * (1 - OVERLAP)), sizes.features - k))

    def partly_identical(share: float) -> Ints:
        return np.where(np.arange(sizes.runs)[:, None] < round(share * sizes.runs), steady, random)

    def differing_at(share: float) -> Ints:
        start = round(share * (k - width))
        order = np.hstack([steady[:, :k], outsiders])
        order[:, start : start + width] = outsiders[:, :width]
        order[:, k : k + width] = steady[:, start : start + width]
        return order

    def reordered(share: float) -> Ints:
        order, end = steady.copy(), round(share * k)
        order[:, :end] = rng.permuted(order[:, :end], axis=1)
        return order

    identical = [_runs(partly_identical(share)) for share in SHARES]

    def curves(by_experiment: list[Runs], *measures: str) -> dict[str, Floats]:
        return {
            name: np.array([MEASURES[name].at(runs, k) for runs in by_experiment])
            for name in measures
        }

    return [
        Experiment(
            "Full rankings, FR-0 to FR-100",
            "Runs that are identical; the rest are random",
            "Both rise from about 0 to 1, but not in a straight line: half the runs identical "
            "gives about a quarter.",
            curves(identical, "spearman", "jensen_shannon_full"),
        ),
        Experiment(
            "Their top-k lists",
            "Runs that are identical; the rest are random",
            "Kuncheva starts at 0. Jensen-Shannon starts higher when lists are short or runs "
            "few: try k = 10.",
            curves(identical, "kuncheva", "jensen_shannon", "jensen_shannon_subset"),
        ),
        Experiment(
            "Where the lists disagree",
            "Place of the disagreement, from the top (0%) to the bottom",
            "The overlap is the same throughout, so Kuncheva is flat. Jensen-Shannon sees that "
            "disagreement at the top is worse.",
            curves([_runs(differing_at(share)) for share in SHARES], "kuncheva", "jensen_shannon"),
        ),
        Experiment(
            "The same features in another order",
            "Part of the list, from the top, that is in random order",
            "Kuncheva stays at 1. Jensen-Shannon falls, but only a little: membership matters "
            "more than order.",
            curves([_runs(reordered(share)) for share in SHARES], "kuncheva", "jensen_shannon"),
        ),
    ]


def _runs(order: Ints) -> Runs:
    return Runs(-np.argsort(order, axis=1).astype(float), order.astype(np.int32), keep_ties=False)
