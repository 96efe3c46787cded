"""How much resampling a study needs. A run of many specimens is as telling as several of few."""

from typing import NamedTuple


class Effort(NamedTuple):
    folds: int
    repeats: int
    shuffles: int  # for the curves' reference
    halvings: int
    quarterings: int


def effort_for(specimens: int) -> Effort:
    def within(budget: int, fewest: int, most: int) -> int:
        return max(fewest, min(most, budget // specimens))

    return Effort(
        folds=10 if specimens <= 2500 else 5,
        repeats=within(1500, 1, 5),
        shuffles=within(2400, 2, 8),
        halvings=within(4000, 4, 10),
        quarterings=within(1000, 1, 2),
    )
