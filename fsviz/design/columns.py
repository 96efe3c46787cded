"""A column beside the features: what it holds, and how it goes with the target."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from fsviz.caching import cached_attribute
from fsviz.data import Array, Floats, Ints, Mask
from fsviz.design.design import codes
from fsviz.reading.labels import DATE, as_numbers, holds_dates, tidied

FEWEST_GAPS = 5  # that get a term of their own
MOST_TERMS, SPECIMENS_A_TERM = 5, 10  # of a curve

Form = Literal["line", "curve", "groups"]


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Array  # text, empty where missing

    @classmethod
    def of(cls, name: str, cells: Array) -> "Column":
        return cls(name, tidied(cells)[0])

    def take(self, rows: Ints) -> "Column":
        return Column(self.name, self.cells[rows])

    @property
    def filled(self) -> Mask:
        return np.asarray(self.cells != "")

    @cached_attribute
    def levels(self) -> int:
        return len(np.unique(self.cells[self.filled]))

    @cached_attribute
    def _days(self) -> Array:
        return np.array([date[0] if (date := DATE.match(c)) else "" for c in self.cells.tolist()])

    @cached_attribute
    def holds_dates(self) -> bool:
        return holds_dates(self.cells)

    @property
    def groups(self) -> "Column":
        """Itself; but dates lose their time of day."""
        return Column(self.name, self._days) if self.holds_dates else self

    @cached_attribute
    def numbers(self) -> Floats | None:
        """NaN where missing. Dates count in days."""
        if not self.holds_dates:
            return as_numbers(self.cells)
        year_last = not max(self._days.tolist())[:4].isdigit()
        dates = pd.to_datetime(self._days, format="mixed", dayfirst=year_last, errors="coerce")
        days = np.asarray((dates - dates.min()) / pd.Timedelta(days=1), float)
        return None if np.isnan(days).all() else days

    @property
    def is_measured(self) -> bool:
        """Numbers with more values than a code for a few groups would have."""
        if self.numbers is None or self.levels <= 2 or self.holds_dates:
            return False
        return bool((np.nan_to_num(self.numbers) % 1).any() or self.levels > len(self.cells) / 4)

    @property
    def is_counter(self) -> bool:
        """It names or numbers the rows, and says nothing about them."""
        if self.numbers is None:
            return bool(self.levels > self.filled.sum() / 2)
        known = self.numbers[~np.isnan(self.numbers)]
        if (known % 1).any() or self.holds_dates or self.levels < 0.95 * len(known):
            return False
        return bool(np.ptp(known) < 1.25 * len(known) or (np.diff(known) > 0).mean() > 0.9)

    def terms(self, form: Form, specimens: int = 0) -> Floats:
        """Rows × terms of a linear model, standardised. A missing cell drops no row.

        A curve has as many terms as so many `specimens` allow.
        """
        if form == "groups" or self.numbers is None:
            level = codes(self.cells)
            terms = (level[:, None] == np.arange(1, level.max() + 1)).astype(float)
        else:
            gaps = np.isnan(self.numbers)
            terms = np.where(gaps, np.nanmean(self.numbers), self.numbers)[:, None]
            if form == "curve":
                terms = _natural_spline(terms[:, 0], min(MOST_TERMS, specimens // SPECIMENS_A_TERM))
            if gaps.sum() >= FEWEST_GAPS:
                terms = np.column_stack([terms, gaps])
        terms = terms[:, np.ptp(terms, axis=0) > 0]
        terms = terms / np.abs(terms).max(axis=0)  # or a square could overflow
        return np.asarray((terms - terms.mean(axis=0)) / terms.std(axis=0))


def _natural_spline(x: Floats, terms: int) -> Floats:
    """Cubic between knots at its quantiles, and straight beyond them."""
    x = (x - x.min()) / (np.ptp(x) or 1)
    knots = np.unique(np.quantile(x, np.linspace(0.025, 0.975, max(2, terms + 1))))
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    steps = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([x, steps[:, :-1] - steps[:, -1:]])


def basis_of(terms: Floats) -> Floats:
    """Orthonormal columns that span these, which are centred already."""
    if not terms.size:
        return terms
    vectors, lengths, _ = np.linalg.svd(terms, full_matrices=False)
    return np.asarray(vectors[:, lengths > 1e-9 * max(lengths[0], 1e-300)])


def relation(terms: Floats, outcomes: Floats) -> tuple[float, float]:
    """The most that the terms explain of any outcome, and its p-value, allowing for how many."""
    basis, centred = basis_of(terms - terms.mean(axis=0)), outcomes - outcomes.mean(axis=0)
    totals = np.square(centred).sum(axis=0)
    between, within = basis.shape[1], len(terms) - basis.shape[1] - 1
    if not between or within < 1 or not totals.any():
        return 0.0, 1.0
    shares = np.square(basis.T @ centred[:, totals > 0]).sum(axis=0) / totals[totals > 0]
    share = float(min(shares.max(), 1 - 1e-12))
    p = fdtrc(between, within, share / between / ((1 - share) / within))
    return share, float(min(1, p * len(shares)))
