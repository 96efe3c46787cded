"""The permutation test's verdict, unless the model fails on the test set."""

from dataclasses import replace

import numpy as np

from fsviz.design.specimens import specimens_of
from fsviz.inference.records import Verdict
from fsviz.metrics.intervals import figures_of_merit, leading
from fsviz.notes import Note, note
from fsviz.prediction.predictor import scored
from fsviz.prediction.screening import Screening
from fsviz.study.results import Results
from fsviz.validation.choice import Candidates

TIMES_PROMISED = 1.5


def final_verdict(results: Results) -> Verdict:
    assert results.bands
    verdict = results.bands.verdict
    if not verdict.withholds and (failure := _test_failure(results)):
        return replace(verdict, status="did_not_hold", reason=failure)
    return verdict


def _test_failure(results: Results) -> Note | None:
    """If the test error is clearly beyond what was promised: the likely cause."""
    if not (results.choice and results.partition.held_out):
        return None
    choice, test = results.choice.by_rule["shortest"], results.partition.tested
    fit = next((own for own in results.choice.fits if own.candidate == choice.candidate), None)
    if not fit or fit.test is None:
        return None
    score = scored(fit.test, fit.model.classes, test.labels.values.astype(str), specimens_of(test))
    if not score.cases:
        return None
    if choice.corrected:
        promised = choice.corrected.error
    else:
        cases = Candidates(results.evidence).cases(choice.candidate)
        promised = figures_of_merit(cases, results.design, results.settings.seed)[0].interval
    found = leading(score.merits).interval
    if not found.low > max(promised.high, TIMES_PROMISED * promised.value):
        return None
    screening = Screening.of(results.partition, results.settings, results.selections.correction)
    odd = float(screening.odd[results.partition.test_rows].mean())
    bias = 0.0 if fit.model.classes else float(np.mean(score.cases.predicted - score.cases.truth))
    return note("test_set", found=found.value, promised=promised.value, odd=odd, bias=bias)
