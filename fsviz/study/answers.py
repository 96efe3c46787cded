"""What a study publishes. It is stored, so that a later release shows it as it was."""

from dataclasses import dataclass
from typing import Literal

from fsviz.inference.records import LEVEL
from fsviz.notes import Note

Status = Literal["reliable", "nothing_reliable", "provisional", "cannot_tell", "did_not_hold"]


@dataclass(frozen=True)
class Tally:
    """The true labels' lowest error against that of each shuffle of one kind."""

    null: str
    planned: int
    done: int = 0
    as_good: int = 0

    @property
    def p(self) -> float:
        return (self.as_good + 1) / (self.done + 1)


@dataclass(frozen=True, eq=False)
class Verdict:
    """Every page, figure, table and file reads this one value."""

    status: Status
    reason: Note
    tallies: tuple[Tally, ...] = ()  # the first is of the design's own shuffles
    band_level: float = LEVEL  # the adjusted p at which a band is confirmed

    @property
    def withholds(self) -> bool:
        """Whether nothing that the selectors and models found may be claimed."""
        negative = self.status in ("nothing_reliable", "cannot_tell")
        return negative and self.reason.code != "rankings"
