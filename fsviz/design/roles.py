"""What each column beside the features is to a study. The first rule that fits decides."""

from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import FEWEST_SPECIMENS, Dataset, Floats, Ints, Role
from fsviz.design.columns import Column, Form, basis_of, relation
from fsviz.design.design import Design, codes
from fsviz.reading import words
from fsviz.reading.labels import is_amount
from fsviz.techniques import technique_of

BEYOND_LUCK = 0.01
# A weaker tie to the target is enough, if the column also shows in the measurements.
SUGGESTIVE, SHOWS = 0.1, 0.001
FEWEST_IN_A_BATCH = 3  # specimens, on average
MOST_EXAMINED = 500  # features


@dataclass(frozen=True)
class RoleEvidence:
    """A column's role by default, and the evidence."""

    role: Role
    why: str  # a code, worded in `views`
    share: float = 0.0  # of the target's variance that it explains
    p: float = 1.0


class Columns:
    """The studied samples' columns, with each specimen and condition counted once."""

    def __init__(self, data: Dataset, design: Design) -> None:
        self._data, self._quantity = data, design.quantity
        self.units: Ints = np.sort(np.unique(design.condition, return_index=True)[1])
        coding = design.coding[self.units]
        self._outcomes: Floats = coding[:, 1:] if coding.shape[1] == 2 else coding
        self._y = design.y[self.units]

    def column(self, name: str) -> Column:
        return Column.of(name, self._data.column(name))

    def role_of(self, name: str) -> RoleEvidence:
        column = self.column(name).take(self.units)
        if column.groups.levels < 2:  # also the times of a single day
            return RoleEvidence("nothing", "constant")
        if column.is_counter:
            return RoleEvidence("name", "id")
        share, p, as_groups = self.related(column)
        if not self._quantity and (found := self._following_the_classes(column)):
            return RoleEvidence(*found, share, p)
        if column.holds_dates and column.groups.levels <= len(self._y) / FEWEST_IN_A_BATCH:
            return RoleEvidence("batch", "dates", *self.related(column.groups, True)[:2])
        if self._is_run_of_injections(column):
            return RoleEvidence("batch", "runs", *self.related(column, True)[:2])
        amounts = column.numbers is not None and column.levels > 2 and not column.holds_dates
        if self._quantity and amounts and (column.is_measured or not as_groups):
            return RoleEvidence("other outcome", "outcome", share, p)
        terms = self._terms(column, "groups" if as_groups else "curve")
        if p < BEYOND_LUCK or (p < SUGGESTIVE and self._shows(terms, SHOWS)):
            return RoleEvidence("covariate", "related", share, p)
        return RoleEvidence("nothing", "weak" if p < SUGGESTIVE else "unrelated", share, p)

    def as_said(self, name: str, role: Role) -> RoleEvidence:
        column = self.column(name).take(self.units)
        share, p, _ = self.related(column) if column.levels > 1 else (0.0, 1.0, False)
        return RoleEvidence(role, "said", share, p)

    def _is_run_of_injections(self, column: Column) -> bool:
        """A peak table is measured in batches: by their name, or one after another."""
        few = column.levels <= len(self._y) / FEWEST_IN_A_BATCH
        if not (technique_of(self._data).batched and few):
            return False
        if words.says(column.name, "batch plate"):
            return True
        numbered = column.numbers is not None and not column.is_measured and column.levels > 2
        in_turn = (column.cells[1:] != column.cells[:-1]).sum() < column.levels * self._passes
        return bool(numbered and in_turn and self._shows(column.terms("groups"), BEYOND_LUCK))

    @property
    def _passes(self) -> int:
        """A table that is sorted by class goes through its batches once for each."""
        return 1 if self._quantity else len(np.unique(self._y))

    def set_aside(self, name: str) -> RoleEvidence:
        """What gives the target away is no covariate: allowing for it would remove any signal."""
        found = self.role_of(name)
        return found if found.role == "alias" else replace(found, role="alias", why="gives_away")

    def related(self, column: Column, as_groups: bool = False) -> tuple[float, float, bool]:
        """With the target: the share explained, its p-value, and whether that is as levels."""
        few = column.levels <= len(self._y) / 2
        if column.numbers is None or as_groups:
            share, p = relation(column.terms("groups"), self._outcomes) if few else (0.0, 1.0)
            return share, p, True
        forms = (relation(self._terms(column, form), self._outcomes) for form in ("line", "curve"))
        share, p = min(forms, key=lambda found: found[1])
        if few and column.levels > 2 and not (column.is_measured or column.holds_dates):
            grouped_share, grouped_p = relation(column.terms("groups"), self._outcomes)
            if grouped_p < p / 10:  # numbers that are only the names of groups
                return grouped_share, grouped_p, True
        return share, p, False

    def _terms(self, column: Column, form: Form) -> Floats:
        return column.terms(form, len(self._y))

    def terms(self, name: str) -> Floats:
        """For every row."""
        column = self.column(name)
        as_groups = self.related(column.take(self.units))[2]
        return self._terms(column, "groups" if as_groups else "curve")

    def _following_the_classes(self, column: Column) -> tuple[Role, str] | None:
        groups, y = column.groups, self._y[column.filled]
        classes = len(np.unique(y))
        if classes == 1:
            return "nothing", "one_class"
        pairs = len(set(zip(groups.cells[column.filled], y, strict=True)))
        if pairs == classes:  # each class has one value
            return ("batch", "confounded") if column.holds_dates else ("alias", "alias")
        nested = pairs == groups.levels and column.filled.mean() > 0.9
        if is_amount(column.cells) or not (nested and self.related(groups, True)[1] < BEYOND_LUCK):
            return None
        level = codes(groups.cells)
        fewest = min(len(np.unique(level[self._y == label])) for label in np.unique(self._y))
        if groups.levels >= FEWEST_SPECIMENS and fewest >= 2:
            return "nothing", "nested"  # the reader groups by it, unless the user chose otherwise
        if column.holds_dates or self._shows(groups.terms("groups"), BEYOND_LUCK):
            return "nothing", "confounded"
        return "nothing", "nested_alike"

    def _shows(self, terms: Floats, level: float) -> bool:
        """Whether it goes with any measurement, beyond what the target does."""
        step = -(-len(self._data.features) // MOST_EXAMINED)
        values = self._data.values[:, ::step][self.units]
        values = values[:, ~np.isnan(values).any(axis=0)]
        target = basis_of(self._outcomes - self._outcomes.mean(axis=0))
        values, terms = (array - target @ (target.T @ array) for array in (values, terms))
        return relation(terms, values)[1] < level
