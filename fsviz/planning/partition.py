"""Which samples a study learns from, which it is tested on, and which it leaves out."""

from dataclasses import dataclass, replace

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array, Dataset, InputError, Ints, Mask, SamplesAtFault, listing
from fsviz.design import holdout
from fsviz.design.columns import Column
from fsviz.design.design import Design, codes
from fsviz.design.roles import Columns
from fsviz.design.specimens import design_of
from fsviz.design.streams import Stream, generator
from fsviz.planning.settings import Settings
from fsviz.reading.labels import key


class OnBothSides(SamplesAtFault):
    """Test rows that have a replicate or an exact copy among the training rows."""

    def __init__(self, rows: Dataset, others_remain: bool) -> None:
        numbers = tuple(rows.row_numbers.tolist()) if others_remain else ()
        specimens = rows.samples if rows.groups is None else rows.groups.tolist()
        names = listing([f"“{name}”" for name in dict.fromkeys(specimens)], 8)
        remedy = "Keep each specimen on one side."
        if numbers:
            remedy = f"You can leave those test rows out (--omit {','.join(map(str, numbers))})."
        super().__init__(
            f"{names} would be in both the training and the test set, by a replicate or an exact "
            f"copy. {remedy}",
            numbers,
        )


@dataclass(frozen=True, eq=False)
class Partition:
    data: Dataset  # every sample
    kept: Ints
    held_out: Design | None  # of the kept rows, if some of them are test rows

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> "Partition":
        whole = cls.stored(data, settings, None)
        kept = data.take(whole.kept)
        marked = _marked(kept, settings)
        if kept.target is None or (marked is None and not settings.test_share):
            return whole
        design = design_of(kept)
        if marked is None and settings.test_numbers:
            numbered = np.isin(kept.row_numbers, settings.test_numbers)
            marked = np.isin(design.specimen, design.specimen[numbered])
        elif marked is None:
            marked = _share(kept, design, settings)
        if marked.all() or not marked.any():
            raise InputError("A test set needs some samples, and must leave some to train on.")
        both = marked & np.isin(design.specimen, design.specimen[~marked])
        if both.any():
            raise OnBothSides(kept.take(np.flatnonzero(both)), bool(both.sum() < marked.sum()))
        return replace(whole, held_out=replace(design, test=marked))

    @classmethod
    def stored(cls, data: Dataset, settings: Settings, held_out: Design | None) -> "Partition":
        """With the test rows that a study has recorded."""
        if unknown := set(settings.omit) - set(data.row_numbers.tolist()):
            raise InputError(f"There is no sample number {min(unknown)} to leave out.")
        kept = np.flatnonzero(~np.isin(data.row_numbers, settings.omit))
        if not kept.size:
            raise InputError("Every sample is left out.")
        return cls(data, kept, held_out)

    @property
    def studied_rows(self) -> Ints:
        return self.kept[self.held_out.studied] if self.held_out else self.kept

    @property
    def test_rows(self) -> Ints:
        return np.setdiff1d(self.kept, self.studied_rows)

    @property
    def omitted_rows(self) -> Ints:
        return np.setdiff1d(np.arange(len(self.data.samples)), self.kept)

    @cached_attribute
    def studied(self) -> Dataset:
        return self.data.take(self.studied_rows)

    @cached_attribute
    def tested(self) -> Dataset:
        return self.data.take(self.test_rows)

    def design(self, settings: Settings) -> Design:
        """Of the studied rows."""
        return with_nuisances(design_of(self.studied, settings.pairing), self.studied, settings)


def with_nuisances(design: Design, data: Dataset, settings: Settings) -> Design:
    """With the batches and the covariates that the settings name."""
    if name := settings.batch_column:
        batch = Column.of(name, data.column(name)).groups.cells
        if (batch == "").any():
            without = data.samples[int((batch == "").argmax())]
            raise InputError(f"Sample “{without}” has no “{name}”. Each needs its batch.")
        design = replace(design, batch=codes(batch))
    columns = Columns(data, design)
    terms = [own_terms for name in settings.covariates if (own_terms := columns.terms(name)).size]
    return replace(design, covariates=np.hstack(terms)) if terms else design


def _marked(data: Dataset, settings: Settings) -> Mask | None:
    if data.test is not None:
        if settings.test_column or settings.test_share:
            raise InputError("There is a test file already. Give one kind of test set.")
        return data.test
    if not settings.test_column:
        return None
    column: Array = data.column(settings.test_column)
    wanted = settings.test_values
    keys = np.array([key(cell) for cell in column.tolist()])
    if lacking := [value for value in wanted if key(value) not in keys]:
        raise InputError(
            f"No row has “{lacking[0]}” in “{settings.test_column}”. It has "
            f"{listing([f'“{level}”' for level in dict.fromkeys(column.tolist())], 8)}."
        )
    return np.isin(keys, list(map(key, wanted)))


def _share(data: Dataset, design: Design, settings: Settings) -> Mask:
    assert settings.test_share
    if settings.test_split == "random":
        return holdout.at_random(design, settings.test_share, generator(settings.seed, Stream.TEST))
    values = settings.recipe(data).processed.values
    if data.features.axis is None:
        values = values / np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1)
    return holdout.kennard_stone(design, values, settings.test_share)
