"""Every sample beside the studied ones: its scores, its distances and what is odd about it."""

from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import Array, Dataset, Floats, InputError, Ints, Mask
from fsviz.design.design import Design, codes
from fsviz.design.specimens import specimens_of
from fsviz.design.splits import inner_folds
from fsviz.metrics.outliers import Domain, domain_of
from fsviz.notes import Note, note
from fsviz.planning.partition import Partition
from fsviz.planning.settings import Settings
from fsviz.preprocessing.corrections import Correction
from fsviz.preprocessing.recipe import Preprocessor
from fsviz.techniques import is_spectrum

FOLDS, FEWEST_SPECIMENS = 10, 5


@dataclass(frozen=True, eq=False)
class Screening:
    """Arrays have a row for each sample of the input, also for test rows and those left out."""

    data: Dataset
    processed: Dataset  # NaN where a sample cannot be preprocessed
    sets: Array  # "training", "test" or "left out"
    domain: Domain
    scores: Floats
    distances: Floats  # T² and Q
    faults: Array  # why a sample cannot be preprocessed, or ""
    colourings: dict[str, Array]
    preprocessor: Preprocessor

    @property
    def ratios(self) -> Floats:
        """Samples × (T², Q), over their limits."""
        return self.distances / self.domain.limits

    @property
    def odd(self) -> Mask:
        return np.asarray((self.faults != "") | (self.ratios > 1).any(axis=1))

    def flags(self, row: int) -> tuple[Note, ...]:
        return oddities(self.ratios[row], self.faults[row])

    @classmethod
    def of(
        cls, partition: Partition, settings: Settings, correction: Correction = ()
    ) -> "Screening":
        data, studied, rows = partition.data, partition.studied, partition.studied_rows
        specimen = specimens_of(studied)
        if specimen.max() + 1 < FEWEST_SPECIMENS or len(data.features) < 2:
            raise InputError("There are too few samples or features to compare them.")
        preprocessor, known = settings.recipe(studied, correction).fit(np.arange(len(rows)))
        sets = np.full(len(data.samples), "left out")
        sets[rows], sets[partition.test_rows] = "training", "test"
        values, faults = np.empty((len(sets), len(known.features))), np.full(len(sets), "", object)
        others = sets != "training"
        values[rows] = known.values
        values[others], faults[others] = preprocessor.each(data.values[others])
        domain, held_out = domain_of(known.values, folds_of(specimen), not is_spectrum(data))
        scores, distances = domain.pca.project(values)
        distances[rows] = held_out
        processed = replace(data, values=values, features=known.features, ordinate=known.ordinate)
        colours = colourings(partition)
        return cls(data, processed, sets, domain, scores, distances, faults, colours, preprocessor)


def folds_of(specimen: Ints) -> Ints:
    """With no regard to labels, so that no label moves a flag."""
    unlabelled = Design(np.zeros(len(specimen), int), codes(specimen))
    return inner_folds(unlabelled, FOLDS, np.random.default_rng(0))


def oddities(ratios: Floats, fault: str = "") -> tuple[Note, ...]:
    """Of one row, from its T² and Q over their limits."""
    if fault:
        return (note("cannot_preprocess", "warning", why=fault),)
    beyond = zip(("far_out", "odd_shape"), ratios.tolist(), strict=True)
    return tuple(note(code, "warning", ratio=ratio) for code, ratio in beyond if ratio > 1)


def colourings(partition: Partition) -> dict[str, Array]:
    """What the samples can be coloured by."""
    data = partition.data
    named = {data.target.name: data.target.values} if data.target else {}
    if data.groups_name and data.groups is not None:
        named[data.groups_name] = data.groups
    named.update(data.columns.items())
    found = {name: values for name, values in named.items() if name and values is not None}
    tested = np.isin(np.arange(len(data.samples)), partition.test_rows)
    return found | ({"(set)": np.where(tested, "test", "training")} if tested.any() else {})
