"""Data whose truth is known."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import optimize, stats

from fsviz.analysis.study import Analysis
from fsviz.data import Dataset, Features, Rankings
from fsviz.execution.workers import Threads
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.study.stages import run_to_end
from fsviz.target import Target

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "sample_data"


def on_axis(count):
    axis = 1000.0 + 2 * np.arange(count)
    return Features(tuple(f"{x:g}" for x in axis), axis, "cm-1")


def dataset(values, labels, groups=None, **more):
    samples = tuple(f"s{i}" for i in range(len(values)))
    features = more.pop("features", None) or on_axis(np.shape(values)[1])
    name = None if groups is None else "specimen"
    return Dataset(values, features, samples, Target.of("class", labels), groups, name, **more)


def noise(samples=40, features=60, seed=0, shift=0.0):
    """Two classes of noise; the second is `shift` higher in features 10 to 14."""
    values = np.random.default_rng(seed).normal(size=(samples, features))
    values[1::2, 10:15] += shift
    return dataset(values, ["a", "b"] * (samples // 2))


def relabelled(data, labels, name="class"):
    return replace(data, target=Target.of(name, labels))


def planned(data, **settings):
    return Plan.of(*prepared(data, Settings.checked(settings)))


def random_ranks(runs, features, seed=0):
    ranks = np.tile(np.arange(1.0, features + 1), (runs, 1))
    return np.random.default_rng(seed).permuted(ranks, axis=1)


def said(study, code, **view):
    """The finding with this code."""
    return study.table("findings", **view).query("code == @code").text.item()


def analysed(data, workers=1, **settings):
    if isinstance(data, dict):
        count = next(iter(data.values())).shape[1]
        scores = {name: r if r.dtype == bool else -r for name, r in data.items()}
        data = Rankings(scores, on_axis(count))
    checked = Settings.checked({"shuffles": 0} | settings)
    return Analysis(run_to_end(data, checked, Threads(workers)))


def size_with_interval(first, second):
    """Cohen's d, and its exact 95% interval from the noncentral t."""
    test, scale = stats.ttest_ind(first, second), np.sqrt(1 / len(first) + 1 / len(second))
    t = test.statistic
    ends = [
        optimize.brentq(lambda shift, p=p: stats.nct.cdf(t, test.df, shift) - p, t - 8, t + 8)
        for p in (0.975, 0.025)
    ]
    return np.array([t, *ends]) * scale
