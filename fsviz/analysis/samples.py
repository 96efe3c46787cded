"""A study's samples: as they were studied, and what is odd about each."""

import numpy as np
from scipy.special import stdtrit

from fsviz.caching import cached_attribute
from fsviz.data import Dataset
from fsviz.design.specimens import copies
from fsviz.metrics.cases import Cases
from fsviz.metrics.outliers import EFFICIENCY, LEVEL
from fsviz.notes import Note, note
from fsviz.prediction.screening import Screening
from fsviz.preprocessing.scale import on_zero
from fsviz.study.leaks import leak_notes
from fsviz.study.results import Results

NEARLY_ALWAYS, FEWEST_TESTS = 0.9, 3
MAD_TO_SD = 1.4826


class Samples:
    """None of this changes as the study grows."""

    def __init__(self, results: Results) -> None:
        self._results = Results(results.data, results.settings, results.selections)
        own = results.settings.steps_for(results.spectra) if results.spectra else ()
        self.steps = own + results.selections.correction

    @property
    def studied(self) -> Dataset:
        assert self._results.spectra
        return self._results.spectra

    @cached_attribute
    def processed(self) -> Dataset:
        """As the selectors of the curves saw them."""
        settings, correction = self._results.settings, self._results.selections.correction
        return settings.recipe(self.studied, correction).whole()

    @cached_attribute
    def drawn(self) -> Dataset:
        return on_zero(self.processed, self.steps)

    @cached_attribute
    def screening(self) -> Screening:
        results = self._results
        return Screening.of(results.partition, results.settings, results.selections.correction)

    @cached_attribute
    def notes(self) -> list[Note]:
        """Copies, and features that give the target away."""
        data, found = self.studied, []
        if sets := tuple(tuple(data.samples[row] for row in rows) for rows in copies(data)):
            together = self._results.selections.design is not None
            found.append(
                note("copies", "note" if together else "warning", sets=sets, together=together)
            )
        return found + leak_notes(data)


def mispredicted(cases: Cases) -> dict[int, Note]:
    """By studied row: those that a model nearly always gets wrong."""
    rows, case, counts = np.unique(cases.row, return_inverse=True, return_counts=True)
    if cases.classes:
        wrong = np.bincount(case, cases.predicted != cases.truth)
        odd = np.flatnonzero((wrong >= NEARLY_ALWAYS * counts) & (counts >= FEWEST_TESTS))
        return {
            rows[i]: note("misclassified", times=int(wrong[i]), runs=int(counts[i])) for i in odd
        }
    residuals = np.bincount(case, cases.predicted - cases.truth) / counts
    deviations = np.abs(residuals - np.median(residuals))
    spread = max(MAD_TO_SD * np.median(deviations), 1e-9 * cases.truth.std())
    limit = -spread * stdtrit(max(3, EFFICIENCY * len(rows)), (1 - LEVEL) / 2 / len(rows))
    odd = np.flatnonzero(deviations > limit)
    return {rows[i]: note("reference_off", residual=float(residuals[i])) for i in odd}
