"""The one verdict: from the design, the shuffles and the test set."""

from dataclasses import replace

import numpy as np

from fsviz.design.shuffles import Exchanges
from fsviz.design.specimens import specimens_of
from fsviz.inference.records import LEVEL, STRICT
from fsviz.metrics.errors import at_most
from fsviz.metrics.intervals import figures_of_merit, leading
from fsviz.notes import Note, note
from fsviz.planning.plan import Null, may_be_batches, under
from fsviz.planning.settings import NONE
from fsviz.prediction.predictor import scored
from fsviz.prediction.screening import Screening
from fsviz.study.answers import Tally, Verdict
from fsviz.study.results import Results
from fsviz.validation.choice import Candidates

ENOUGH = 19  # shuffles, for p to reach the level
FEWEST = 5  # shuffles, even where the first has settled it
EXTENSIONS = ENOUGH, 99, 199
TIMES_PROMISED = 1.5
BEYOND_SHUFFLES = "too_few_arrangements", "confounded", "scatter_alone", "unfinished"


def verdict_of(results: Results) -> Verdict:
    """As it was stored; or, for a study that is not finished, as things stand."""
    return results.verdict or judged(results)


def out_of_reach(tally: Tally) -> bool:
    """Whether so many did as well that no further ones could make the signal reliable."""
    return (tally.as_good + 1) / (max(tally.planned, ENOUGH) + 1) > LEVEL


def is_settled(tally: Tally) -> bool:
    fewest = FEWEST if tally.null == "design" else 0
    hopeless = tally.planned >= ENOUGH and out_of_reach(tally)
    return tally.done >= tally.planned or (hopeless and tally.done >= fewest)


def passes(tally: Tally) -> bool:
    """A planned number is judged when it is done: on the way, p can dip by luck."""
    return tally.done >= tally.planned and tally.p <= LEVEL


def extension(verdict: Verdict) -> int | None:
    """The next number of shuffles that could still change or sharpen it."""
    final = verdict.reason.code in BEYOND_SHUFFLES
    if final or not verdict.tallies:
        return None
    needed = [each for each in verdict.tallies if each.null != "plain"]
    for count in (count for count in EXTENSIONS if count > needed[0].planned):
        if not any(out_of_reach(replace(each, planned=count)) for each in needed):
            return count
    return None


def nulls_needed(results: Results) -> list[Null]:
    """The shuffles that a claim must pass. While groups may be batches, there are two kinds."""
    both = may_be_batches(results.partition.studied, results.design)
    return ["design", "rows"] if both else ["design"]


def tallies(results: Results) -> list[Tally]:
    """Those that are called for so far. Only the last can be unsettled."""
    assert results.validation
    true_error, found = results.validation.judged_error, []

    def tally(null: Null) -> Tally:
        errors = [each.best_error for each in results.shuffles if each.null == null]
        as_good = int(at_most(np.array(errors), true_error).sum())
        return Tally(null, results.settings.shuffles, len(errors), as_good)

    for null in nulls_needed(results):
        found.append(tally(null))
        if not passes(found[-1]):
            break
    # A covariate may be a result of the class, and then allowing for it hides a true signal.
    failed = is_settled(found[0]) and out_of_reach(found[0]) and found[0].planned >= ENOUGH
    if failed and results.design.covariates is not None:
        found.append(tally("plain"))
    return found


def judged(results: Results) -> Verdict:
    if not results.has_samples:
        return Verdict("cannot_tell", note("rankings"))
    counted = tuple(tallies(results)) if results.validation else ()
    if obstacle := _obstacle(results):
        return Verdict("cannot_tell", obstacle, counted, 0.0)
    if not counted or not is_settled(counted[-1]):
        if counted and len(counted) == 1 and out_of_reach(counted[0]):
            return Verdict("provisional", note("unfinished"), counted, STRICT)
        return Verdict("provisional", note("unfinished"), counted)
    first, last = counted[0], counted[-1]
    if last.null == "plain" and passes(last):
        reason = note("covariates", columns=results.settings.covariates)
        return Verdict("cannot_tell", reason, counted, STRICT)
    if out_of_reach(first):
        return Verdict("nothing_reliable", note("shuffles"), counted, STRICT)
    if last.null == "rows" and not passes(last):
        reason = note("specimens_or_batches", column=results.partition.data.groups_name)
        return Verdict("cannot_tell", reason, counted, STRICT)
    if failure := _test_failure(results):
        return Verdict("did_not_hold", failure, counted)
    if passes(first) and _only_scatter_differs(results):
        return Verdict("cannot_tell", note("scatter_alone"), counted, STRICT)
    if passes(first):
        return Verdict("reliable", note("shuffles"), counted)
    return Verdict("provisional", note("too_few_shuffles"), counted)


def _obstacle(results: Results) -> Note | None:
    """Why the design could show no signal, whether or not there is one."""
    for each in results.data.source.notes:
        if each.code == "column" and each["why"] == "confounded":
            return note("confounded", column=each["name"])
    ways = min(
        Exchanges.of(under(null, results.design)).arrangements for null in nulls_needed(results)
    )
    if ways == 1 and results.settings.batch_column:
        return note("confounded", column=results.settings.batch_column)
    return note("too_few_arrangements", count=ways) if ways <= ENOUGH else None


def _only_scatter_differs(results: Results) -> bool:
    """Not for a quantity, with which the whole spectrum grows by Beer's law."""
    allowed_for = not results.design.quantity and results.settings.adjust != (NONE,)
    return bool(allowed_for and results.bands and results.bands.scatter_alone)


def _test_failure(results: Results) -> Note | None:
    """If the test error is clearly beyond what was promised: the likely cause."""
    if not (results.choice and results.partition.held_out):
        return None
    choice, test = results.choice.by_rule["shortest"], results.partition.tested
    fit = next((each for each in results.choice.fits if each.candidate == choice.candidate), None)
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
