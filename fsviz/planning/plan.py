"""A study that has been checked and is ready to run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Dataset, Features, InputError, Ints
from fsviz.design import splits
from fsviz.design.design import Design, Split
from fsviz.design.shuffles import Exchanges
from fsviz.design.specimens import check_design
from fsviz.design.streams import Stream, generator
from fsviz.limits import limits
from fsviz.measures.sizes import error_sizes
from fsviz.planning.correcting import Corrections
from fsviz.planning.effort import Effort, effort_for
from fsviz.planning.magnitudes import check_magnitudes
from fsviz.planning.partition import Partition
from fsviz.planning.selectors import Configured, configured_selectors
from fsviz.planning.settings import MOST_SHUFFLES, Settings
from fsviz.preprocessing.corrections import Correction
from fsviz.selection import tie_order
from fsviz.selectors.declaration import Selector
from fsviz.selectors.training import TrainingSet

MOST_BATCH_RUNS = 20
MANY_ROWS = 500
# Shuffles differ more from one another than their runs do, so there are many of few runs.
RUNS_A_SHUFFLE = 3


@dataclass(frozen=True, eq=False)
class Plan:
    data: Dataset  # the studied rows alone
    held_out: Design | None
    design: Design  # has the labels, which may be shuffled ones
    settings: Settings
    selectors: dict[str, Configured]
    corrections: Corrections
    features: Features  # after preprocessing
    stretch: Ints  # for each of those, the unbroken stretch of the axis that it lies in
    splits: tuple[Split, ...]
    correction: Correction = ()  # that the selections are made after
    keeps_failures: bool = False  # a selector that fails in a run has found nothing there

    @classmethod
    def of(cls, data: Dataset, settings: Settings, custom: Sequence[Selector] = ()) -> "Plan":
        """Of data and settings that `roles.prepared` gave."""
        if data.target is None:
            raise InputError("No class was found. Say which column or row holds it.")
        if len(data.features) < 2:
            raise InputError("There is only one feature, so there is nothing to select.")
        if data.task not in settings.learner.tasks:
            raise InputError(f"{settings.learner.label} needs classes, not a quantity.")
        partition = Partition.of(data, settings)
        data, design = partition.studied, partition.design(settings)
        check_design(data, design)
        if design.paired and not design.mixed.size:
            raise InputError(
                f"The design cannot be paired: “{data.labels.name}” never varies within a "
                "specimen. Say which rows are one specimen (--groups)."
            )
        made = _resample(design, settings)
        selectors = configured_selectors(settings, data.task, custom)
        corrections = Corrections.of(data, settings)
        processed = corrections.base.processed
        features = processed.features
        check_magnitudes(data, processed.values, features)
        cells = len(made) * len(features)
        limits().check("cells", cells, "The number of runs times that of features")
        return cls(
            data,
            partition.held_out,
            design,
            settings,
            selectors,
            corrections,
            features,
            processed.stretch,
            made,
        )

    @cached_attribute
    def ks(self) -> Ints:
        """Where the error is measured. The last is every feature."""
        return error_sizes(len(self.features), self.settings.automatic_model)

    @property
    def kernel_at(self) -> tuple[int, ...] | None:
        """Lists of every length try a Gaussian kernel, or none: each try is cubic in the rows."""
        return None if len(self.design.y) <= MANY_ROWS else ()

    @property
    def effort(self) -> Effort:
        return effort_for(self.design.count)

    @property
    def shuffles(self) -> int:
        """For the curves' reference."""
        return min(self.settings.shuffles, MOST_SHUFFLES)

    def corrected(self) -> "Plan":
        """With the correction that all its rows choose."""
        rows = np.arange(len(self.design.y))
        return replace(self, correction=self.corrections.chosen(self.design, rows))

    def only(self, selectors: Iterable[str]) -> "Plan":
        return replace(self, selectors={name: self.selectors[name] for name in selectors})

    def on(self, made: Iterable[Split]) -> "Plan":
        """The same study of other splits."""
        return replace(self, splits=tuple(made), keeps_failures=True)

    def shuffled(self, rng: np.random.Generator) -> "Plan":
        """A few runs of the same study with exchanged labels."""
        sources = Exchanges.of(self.design).shuffles(1, rng)[0]
        design = replace(self.design, y=self.design.y[sources])
        settings = self.settings.model_copy(update={"seed": int(rng.integers(2**32))})
        made = _resample(design, settings)
        some = rng.choice(len(made), min(len(made), RUNS_A_SHUFFLE), replace=False)
        return replace(self, design=design, settings=settings).on(made[run] for run in some)

    def refits(self) -> "Plan":
        """One run on every sample, for the final model, and then the pairs of halves."""
        everything = Split(np.arange(len(self.design.y)), np.arange(0))
        rng = generator(self.settings.seed, Stream.HALVES)
        return self.on([everything, *splits.halves(self.design, self.effort.halvings, rng)])

    def by_batch(self) -> "Plan | None":
        """With batches left out, unless that is what it does already, or cannot be done."""
        if self.design.batch is None or self.settings.resampling == "batch":
            return None
        try:
            return self.on(splits.by_batch(self.design, MOST_BATCH_RUNS))
        except InputError:
            return None

    def training(self, run: int, correction: Correction) -> TrainingSet:
        """All that a run's selectors may see."""
        seed, rows = self.settings.seed, self.splits[run].train
        whole, y = self.corrections.every_row(correction), self.design.y[rows]
        return TrainingSet(
            whole.X[rows] if whole else self.corrections.recipe(correction).fit(rows, y)[1].values,
            y,
            seed=int(generator(seed, Stream.SELECTOR, run).integers(2**31)),
            tie_order=tie_order(len(self.features), run, seed, self.settings.ties),
            design=self.design.take(rows),
            drawn_from=(whole, rows) if whole else None,
            axis=self.features.axis,
            stretch=self.stretch,
            scaling=self.settings.scaling or "unit",
        )


def _resample(design: Design, settings: Settings) -> tuple[Split, ...]:
    rng = generator(settings.seed, Stream.SPLITS)
    if settings.resampling == "batch":
        made = tuple(splits.by_batch(design))
        limits().check("runs", len(made), "The number of runs")
        return made
    folds = min(settings.folds, max(2, int(design.per_class.min())))
    runs = folds * settings.repeats if settings.resampling == "kfold" else settings.runs
    limits().check("runs", runs, "The number of runs")
    if settings.resampling == "bootstrap":
        return tuple(splits.bootstrap(design, runs, rng))
    if settings.resampling == "subsample":
        return tuple(splits.subsample(design, runs, settings.fraction, rng))
    return tuple(splits.k_fold(design, folds, settings.repeats, rng))
