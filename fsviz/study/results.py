"""A study: its data, its settings, and as much of its evidence and answers as has been made."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fsviz.caching import cached_attribute
from fsviz.data import Dataset, Rankings
from fsviz.design.design import Design
from fsviz.design.specimens import design_of
from fsviz.inference.records import Inference, Verdict
from fsviz.metrics.errors import Errors
from fsviz.notes import note
from fsviz.planning.partition import Partition
from fsviz.planning.settings import Settings
from fsviz.validation.evidence import Evidence, Learning, Selections, Shuffle, Validation
from fsviz.validation.records import ModelChoice

SINGLE_PARTS = (
    "selections", "bands", "refits", "validation", "losses", "choice", "learning", "verdict",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Results:
    data: Dataset | Rankings
    settings: Settings  # resolved
    selections: Selections
    bands: Inference | None = None
    refits: Selections | None = None  # on every sample, and then on pairs of halves
    validation: Validation | None = None
    losses: Errors | None = None  # all that a study without predictions has of them
    choice: ModelChoice | None = None
    learning: Learning | None = None
    shuffles: tuple[Shuffle, ...] = ()
    verdict: Verdict | None = None  # once it is finished

    @classmethod
    def of(
        cls, data: Dataset | Rankings, settings: Settings, parts: Mapping[str, Any]
    ) -> "Results":
        shuffles = tuple(part for part in parts.values() if isinstance(part, Shuffle))
        single = {name: parts[name] for name in SINGLE_PARTS if name in parts}
        return cls(data, settings, shuffles=shuffles, **single)

    @property
    def parts(self) -> dict[str, Any]:
        single = {name: part for name in SINGLE_PARTS if (part := getattr(self, name))}
        return single | {f"shuffle {i}": shuffle for i, shuffle in enumerate(self.shuffles, 1)}

    @property
    def errors(self) -> Errors | None:
        return self.validation.resampled.errors if self.validation else self.losses

    @property
    def has_samples(self) -> bool:
        """Whether fsviz made the runs itself, from labelled samples."""
        return isinstance(self.data, Dataset)

    @property
    def is_finished(self) -> bool:
        if not self.has_samples:
            return True
        return self.verdict is not None and self.verdict.reason.code != "unfinished"

    @property
    def current_verdict(self) -> Verdict:
        """A test set can still change that of an unfinished study."""
        if self.bands is None:
            return Verdict("cannot_tell", note("rankings"))
        return self.verdict or self.bands.verdict

    @cached_attribute
    def partition(self) -> Partition:
        assert isinstance(self.data, Dataset)
        return Partition.stored(self.data, self.settings, self.selections.held_out)

    @property
    def spectra(self) -> Dataset | None:
        """The studied samples, which the evidence's row numbers refer to."""
        return self.partition.studied if isinstance(self.data, Dataset) else self.data.spectra

    @cached_attribute
    def design(self) -> Design:
        assert self.spectra
        return self.selections.design or design_of(self.spectra)

    @property
    def evidence(self) -> Evidence:
        """Of a study that has its predictions."""
        assert self.refits and self.validation
        return Evidence(
            self.partition,
            self.design,
            self.settings,
            self.selections,
            self.refits,
            self.validation,
        )
