"""The rows of the spectrum view: each selector's consensus, and that of runs picked on the map."""

from dataclasses import dataclass

import numpy as np

from fsviz.analysis.stability import Stability
from fsviz.analysis.view import View
from fsviz.data import Floats, Ints
from fsviz.selection import Consensus, Runs, usual_top
from fsviz.validation.evidence import Selections


@dataclass(frozen=True, eq=False)
class Strip:
    selector: str | None  # None for the picked runs
    label: str
    pooled: list[Runs]
    consensus: Consensus

    @property
    def subsets(self) -> bool:
        return all(runs.kind == "subset" for runs in self.pooled)

    @property
    def longest(self) -> int:
        return max(int(runs.lengths.max()) for runs in self.pooled)

    def top(self, k: int) -> Ints:
        return usual_top(self.pooled, k, self.consensus)

    def share(self, k: int) -> Floats:
        """The share of runs that have each feature in their top k."""
        return np.asarray(np.vstack([runs.top(k) for runs in self.pooled]).mean(axis=0))


def strips(selections: Selections, view: View) -> list[Strip]:
    rows = [
        Strip(
            name, selections.labels[name], [selections.runs[name]], selections.runs[name].consensus
        )
        for name in view.selectors
    ]
    if not view.focus:
        return rows
    pooled = [
        selections.runs[name].take(np.array([run for owner, run in view.focus if owner == name]))
        for name in dict(view.focus)
    ]
    return [Strip(None, focus_label(selections, view), pooled, Consensus.of(pooled)), *rows]


def focus_label(selections: Selections, view: View) -> str:
    if len(view.focus) > 1:
        return f"{len(view.focus)} picked runs"
    name, run = view.focus[0]
    return f"{selections.labels[name]}, run {run + 1}"


def pooled_strip(stability: Stability, view: View) -> Strip:
    """Of the selector that is pointed at, or the picked runs, or else all the selectors shown."""
    selections = stability.selections
    if view.lifted:
        return strips(
            selections, view.model_copy(update={"selectors": (view.lifted,), "focus": ()})
        )[0]
    if view.focus:
        return strips(selections, view)[0]
    voters = [selections.runs[name] for name in stability.voters(view.selectors)]
    return Strip(None, "", voters, stability.pooled(view.selectors))
