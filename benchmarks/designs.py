"""Tables as a user would bring them, whose truth is known: real spectra with made-up labels.

MORE_SPECTRA may name a JSON file with a list of further sources, each a `file` and its reading
choices. The studies of a design take the sources in turn.
"""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.populations import AXIS, Rng, raw_tablets
from benchmarks.tasks import read
from fsviz.design.specimens import specimens_of

MOST_POINTS = 350


@dataclass(frozen=True)
class Source:
    values: np.ndarray  # one row for each specimen
    axis: np.ndarray | None
    choices: dict  # of reading

    @classmethod
    def of(cls, file: str, points: int = MOST_POINTS, **choices) -> "Source":
        data = read(file, **choices)
        rows = np.unique(specimens_of(data), return_index=True)[1]
        if data.features.axis is None:
            return cls(data.values[rows], None, {})
        step = -(-len(data.features) // points)
        values = data.values[rows][:, ::step]
        told = {"unit": data.features.unit, "technique": data.technique}
        return cls(values[np.ptp(values, axis=1) > 0], data.features.axis[::step], told)


@cache
def sources(variable: str = "MORE_SPECTRA") -> list[Source]:
    more = os.environ.get(variable)
    return [Source.of(**each) for each in (json.loads(Path(more).read_text()) if more else [])]


@cache
def infrared() -> list[Source]:
    tablets = raw_tablets(10_000, np.random.default_rng(0))
    return [Source(tablets, AXIS, {"unit": "nm", "technique": "near_infrared"}), *sources()]


@dataclass
class Draw:
    """One study in the making."""

    rng: Rng
    pool: Callable[[], list[Source]] = infrared
    values: np.ndarray = field(init=False)
    true: np.ndarray = field(init=False)  # the points that differ with the target
    columns: dict = field(default_factory=dict)
    choices: dict = field(default_factory=dict)

    def spectra(self, count: int) -> None:
        enough = [each for each in self.pool() if len(each.values) >= count]
        source = enough[self.rng.integers(len(enough))]
        self.measured(self.rng.permutation(source.values)[:count], source.axis, **source.choices)

    def measured(self, values: np.ndarray, axis: np.ndarray | None = None, **choices) -> None:
        self.values, self.axis, self.true = values, axis, np.zeros(values.shape[1], bool)
        self.choices = choices

    def classes(self, y: np.ndarray) -> np.ndarray:
        """Returns what a planted band goes with."""
        self.columns["target"] = np.array(["a", "b", "c"])[y]
        return (y == 1) / 1

    def quantity(self, count: int) -> np.ndarray:
        """With variance ¼, as two equal classes have."""
        self.columns["target"] = self.rng.normal(0, 0.5, count)
        return self.columns["target"]

    def band(self, spread: np.ndarray | None = None) -> np.ndarray:
        """At a random place, one standard deviation high."""
        points = self.values.shape[1]
        distance = np.arange(points) - self.rng.integers(10, points - 10)
        shape = np.exp(-((distance / 4) ** 2)) * (np.abs(distance) <= 8)
        return shape * (self.values.std(axis=0) if spread is None else spread)[distance == 0]

    def plant(self, amounts: np.ndarray, shape: np.ndarray) -> None:
        self.values = self.values + np.outer(amounts, shape)
        self.true |= (shape != 0) & amounts.any()

    def repeat(self, rows: np.ndarray) -> None:
        """Measure again, with a little noise."""
        noise = self.rng.normal(0, 0.002, (len(rows), self.values.shape[1]))
        self.values = self.values[rows] + noise * self.values.std(axis=0)
        self.columns = {name: np.asarray(cells)[rows] for name, cells in self.columns.items()}

    def table(self) -> pd.DataFrame:
        count = self.values.shape[1]
        names = [f"M{j}" for j in range(count)] if self.axis is None else map(str, self.axis)
        measured = pd.DataFrame(self.values, columns=list(names))
        return pd.concat([pd.DataFrame(self.columns), measured], axis=1)


def _plain(draw: Draw, height: float, sizes: tuple[int, ...]) -> None:
    draw.spectra(sum(sizes))
    y = draw.rng.permutation(np.repeat(range(len(sizes)), sizes))
    amounts = draw.classes(y) if len(sizes) > 1 else draw.quantity(len(y))
    draw.plant(height * amounts, draw.band())


def two_classes(draw: Draw, height: float) -> None:
    _plain(draw, height, (30, 30))


def a_quantity(draw: Draw, height: float) -> None:
    _plain(draw, height, (60,))


def three_classes(draw: Draw, height: float) -> None:
    _plain(draw, height, (20, 20, 20))


def unequal_classes(draw: Draw, height: float) -> None:
    _plain(draw, height, (15, 45))


def a_small_class_twice_as_spread(draw: Draw, height: float) -> None:
    draw.spectra(60)
    large, mean, band = np.arange(60) >= 15, draw.values.mean(axis=0), draw.band()
    draw.values[~large] = mean + 2 * (draw.values[~large] - mean)
    draw.plant(height * draw.classes(large.astype(int)), band)


def replicates(draw: Draw, height: float) -> None:
    two_classes(draw, height)
    draw.columns["specimen"] = [f"S{each}" for each in range(60)]
    draw.repeat(np.arange(180) // 3)


def replicates_of_a_quantity(draw: Draw, height: float) -> None:
    a_quantity(draw, height)
    draw.columns["specimen"] = [f"S{each}" for each in range(60)]
    draw.repeat(np.arange(180) // 3)
    draw.columns["target"] += draw.rng.normal(0, 0.02, 180)


def unnamed_replicates(draw: Draw, height: float) -> None:
    _plain(draw, height, (15, 15))
    draw.repeat(draw.rng.permutation(np.arange(90) % 30))


def paired(draw: Draw, height: float) -> None:
    """Half of the variance is the specimen's, and half the occasion's."""
    draw.spectra(60)
    own = draw.values[draw.rng.permutation(60)[:30]].repeat(2, axis=0)
    draw.values = (draw.values + own) / 2
    draw.plant(height * draw.classes(np.arange(60) % 2), draw.band())
    draw.columns["specimen"] = [f"S{each // 2}" for each in range(60)]
    draw.choices = draw.choices | {"groups": "specimen"}


def older_and_male_cases(draw: Draw, height: float) -> None:
    draw.spectra(120)
    ill, bands = np.arange(120) % 2, [draw.band() for _ in range(3)]
    age, male = draw.rng.normal(50 + 12 * ill, 10).round(), draw.rng.random(120) < 0.3 + 0.4 * ill
    draw.values += np.outer((age - 56) / 10, bands[0]) + np.outer(male, bands[1])
    draw.plant(height * draw.classes(ill), bands[2])
    draw.columns |= {"age": age, "sex": np.where(male, "M", "F")}


def age_in_a_curve(draw: Draw, height: float) -> None:
    """The young and the old are more often ill, and have a band."""
    draw.spectra(80)
    age, bands = draw.rng.uniform(20, 80, 80).round(1), [draw.band() for _ in range(2)]
    extreme = np.square((age - 50) / 30)
    draw.values += np.outer(3 * extreme, bands[0])
    ill = draw.rng.random(80) < 0.2 + 0.75 * extreme
    draw.plant(height * draw.classes(ill.astype(int)), bands[1])
    draw.columns["age"] = age


def days_that_drift(draw: Draw, height: float) -> None:
    draw.spectra(80)
    day, bands = np.arange(80) // 10, [draw.band() for _ in range(2)]
    ill = (day + (np.arange(80) % 10 < 2)) % 2  # eight of a day's ten are of one class
    draw.values += np.outer(draw.rng.normal(0, 1.5, 8)[day], bands[0])
    draw.plant(height * draw.classes(ill), bands[1])
    draw.columns["day"] = [f"2024-03-{each + 11}" for each in day]


def a_gain_in_one_class(draw: Draw, height: float) -> None:
    two_classes(draw, height)
    draw.values[draw.columns["target"] == "b"] *= 1.1


def a_slope_in_one_class(draw: Draw, height: float) -> None:
    two_classes(draw, height)
    slope = (draw.axis - draw.axis.mean()) / np.ptp(draw.axis) * 4 * draw.values.std(axis=0).mean()
    draw.values[draw.columns["target"] == "b"] += slope


def heavy_tails(draw: Draw, height: float) -> None:
    """Simulated: a table of Student's t, with two degrees of freedom."""
    draw.measured(draw.rng.standard_t(2, (60, 300)))
    draw.plant(1.5 * height * draw.classes(np.arange(60) % 2), np.eye(300)[150])


def separate_peaks(draw: Draw, height: float, count: int) -> None:
    """Simulated, with a gain in one class. One peak grows by so many of its own deviations."""
    rng, ill, points = draw.rng, np.arange(60) % 2, np.arange(300)
    centres = (np.arange(count) + rng.uniform(0.3, 0.7, count)) * 300 / count
    shapes = np.exp(-np.square((points - centres[:, None]) / rng.uniform(3.5, 8.5, (count, 1))))
    varying, grown = rng.choice([0.02, 0.05, 0.1]), rng.integers(count)
    heights = rng.normal(1, varying, (60, count))
    heights[:, grown] += height * varying * draw.classes(ill)
    heights *= np.exp(rng.uniform(np.log(0.15), 0, count))
    gains = rng.lognormal(0.1 * ill, rng.choice([0.02, 0.05, 0.1, 0.2]))[:, None]
    noise = rng.normal(0, rng.choice([0.001, 0.003]), (60, 300)) + rng.normal(0.05, 0.02, (60, 1))
    draw.measured(heights @ shapes * gains + noise, 900.0 + 3 * points, unit="cm-1")
    draw.true = (shapes[grown] > 1e-3) & (height > 0)


DESIGNS = (
    two_classes, a_quantity, three_classes, unequal_classes, a_small_class_twice_as_spread,
    replicates, replicates_of_a_quantity, unnamed_replicates, paired, older_and_male_cases,
    age_in_a_curve, days_that_drift, a_gain_in_one_class, a_slope_in_one_class, heavy_tails,
)  # fmt: skip
