"""What is odd about each sample: its spectrum, and how the chosen model did on it."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import amount, caution
from fsviz.metrics.outliers import LEVEL
from fsviz.study.screening import Screening

NEARLY_ALWAYS, FEWEST_TESTS = 0.9, 3
MAD_TO_SD = 1.4826


def screened(analysis: Analysis, view: View) -> Screening:
    screening = analysis.screening
    if not analysis.results.predictions or caution(analysis):
        return screening
    flags, rows = list(screening.flags), analysis.results.partition.studied_rows
    for row, reason in _mispredicted(analysis, view).items():
        flags[rows[row]] = "; ".join(filter(None, [flags[rows[row]], reason]))
    return replace(screening, flags=tuple(flags))


def _mispredicted(analysis: Analysis, view: View) -> dict[int, str]:
    cases = analysis.validation(analysis.choice(None, view.model_rule)).cases
    rows, case, counts = np.unique(cases.row, return_inverse=True, return_counts=True)
    if cases.classes:
        wrong = np.bincount(case, cases.predicted != cases.truth)
        odd = np.flatnonzero((wrong >= NEARLY_ALWAYS * counts) & (counts >= FEWEST_TESTS))
        return {rows[i]: f"misclassified in {wrong[i]:.0f} of {counts[i]} runs" for i in odd}
    residuals = np.bincount(case, cases.predicted - cases.truth) / counts
    deviations = np.abs(residuals - np.median(residuals))
    spread = max(MAD_TO_SD * np.median(deviations), 1e-9 * cases.truth.std())
    limit = spread * ndtri((1 + LEVEL ** (1 / len(rows))) / 2)
    return {
        rows[i]: f"its reference value is {amount(abs(residuals[i]))} "
        f"{'below' if residuals[i] > 0 else 'above'} its cross-validated prediction"
        for i in np.flatnonzero(deviations > limit)
    }
