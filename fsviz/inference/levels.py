"""What the scatter fit took out of each spectrum, and whether that goes with the target."""

from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats
from fsviz.inference.permutation import Measurements, PermutationTest
from fsviz.inference.records import LEVEL
from fsviz.notes import Note, note


@dataclass(frozen=True, eq=False)
class Levels:
    test: PermutationTest
    names: list[str | float]  # of the columns. A number is the place of a jump between detectors
    columns: Floats  # rows × those
    p_each: Floats

    @classmethod
    def of(
        cls, test: PermutationTest, measured: Measurements, jumps: dict[float, Floats]
    ) -> "Levels":
        found: dict[str | float, Floats] = {}
        if scatter := test.scatter:
            coefficients = scatter.coefficients(measured.with_nuisance)
            terms = scatter.baseline.shape[1]
            # Under peaks, the level that is meant is that of the background alone.
            under = scatter.baseline if terms > 2 else scatter.basis
            found["level"] = coefficients[:, : under.shape[1]] @ under.mean(axis=0)
            if scatter.reference is not None:
                found["gain"] = coefficients[:, -1]
            if terms == 2:
                found["slope"] = coefficients[:, 1]
        found |= jumps.items()
        columns = np.column_stack([*found.values(), np.empty((len(measured.values), 0))])
        return cls(test, list(found), columns, test.apart(columns).p if found else np.empty(0))

    @property
    def p(self) -> float:
        return float(self.p_each.min(initial=1))

    def only(self, name: str) -> Floats:
        return self.columns[:, [other == name for other in self.names]]

    def notes(self, removed_for_all: bool) -> list[Note]:
        """A jump is `removed_for_all` if the selectors and models do not see it either."""
        units, notes, highest = self.test.units_of(self.columns), [], {}
        for place, name in enumerate(self.names):
            differs = bool(self.p_each[place] <= LEVEL)
            if not isinstance(name, str):
                seen = differs and not removed_for_all
                notes.append(note("jump", "warning" if seen else "note", at=name, differs=differs))
            elif differs:
                effect = units.mean_of(np.array([place])).effect()
                highest[name] = int(
                    effect.size.value > 0 if units.design.quantity else effect.first
                )
        return [*notes, note("overall", p=self.p, **highest)] if highest else notes
