"""What a study has found, at the current view, as records. The first is the verdict."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np

from fsviz.analysis.agreement import agreement, comparable, equivalent_pairs
from fsviz.analysis.selectors import ratings
from fsviz.analysis.shown_model import ShownModel
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.inference.records import LEVEL
from fsviz.measures.declaration import Measure
from fsviz.notes import Level, Note, note
from fsviz.planning.correcting import has_choice
from fsviz.techniques import technique_of

MOST_NAMED = 4
STEADY = 0.5  # of the runs
ENTANGLED = 0.5  # of the target's variance, which another outcome shares
FARTHEST = 4  # times the study's specimens
NO_AGREEMENT = 0.02  # between halves


def findings(analysis: Analysis, view: View) -> list[Note]:
    """Then what casts doubt on it, the three answers, and how the study was adapted."""
    found = [_verdict(analysis), *_doubts(analysis), *_bands(analysis, view)]
    found += _stability(analysis, view) if view.selectors else [note("no_selector")]
    if analysis.results.choice:
        found += _selectors(analysis, view)
        found += model_findings(analysis, view)
    elif analysis.results.errors:
        found.append(note("errors_only"))
    return [*found, *_design(analysis)]


def _verdict(analysis: Analysis) -> Note:
    verdict = analysis.verdict
    if verdict.withholds or verdict.status == "did_not_hold":
        return note(verdict.status, "warning")
    return note(verdict.status, "good" if verdict.status == "reliable" else "note")


def _doubts(analysis: Analysis) -> Iterator[Note]:
    results, settings = analysis.results, analysis.results.settings
    yield from (fact for fact in results.data.source.notes if fact.level in ("question", "warning"))
    yield from results.selections.failures
    if settings.ties == "order":
        yield note("ties_in_order", "warning")
    if results.has_samples:
        yield from (fact for fact in analysis.samples.notes if fact.level == "warning")
        if settings.protocol == "consensus":
            yield note("optimistic", "warning")


def _bands(analysis: Analysis, view: View) -> Iterator[Note]:
    bands, test = analysis.bands, analysis.bands.test
    if not test:
        steady = [band for band in bands.listed(view, MOST_NAMED) if band.share >= STEADY]
        yield note("bands_untested", bands=steady)
        return
    sure = bands.confirmed(view)
    yield note("bands_withheld" if analysis.verdict.withholds else "bands", bands=sure)
    if technique_of(analysis.studied).volcano and analysis.bands.level:
        q = bands.single_features(bands.is_raw(view)).q
        yield note("discoveries", count=int((q <= LEVEL).sum()), confirmed=len(sure))
    by_pair = [bands.confirmed(view, pair) for pair in range(len(bands.pairs))]
    if any(band.replication for band in chain(sure, *by_pair)):
        yield note("replication", bands=sure, of_pairs=list(chain(*by_pair)))
    if any(by_pair):
        yield note("pairs", bands=by_pair)
    if test.explained_by is not None:
        explained = [band for band in bands.unconfirmed(view) if band.explained_by]
        yield from [note("explained", bands=explained)] if explained else []
    if bands.is_raw(view):
        yield note("bands_raw", "warning")
    elif test.scatter and test.raw and sure:
        yield note("scatter")
    yield from (fact for fact in test.notes if fact.code != "unequal_spreads" or fact["small"])


def ranked_by(analysis: Analysis, view: View) -> Measure | None:
    """Kuncheva if it is shown, and otherwise the first measure that is."""
    names = sorted(view.measures, key=lambda name: name != "kuncheva")
    usable = (name for name in names if analysis.stability.supporting(name, view.selectors))
    return next((analysis.stability.measure(name, view.tolerance) for name in usable), None)


def steadiest(analysis: Analysis, view: View) -> list[str]:
    """On separate halves: the best of those that score k features, and any that are as good."""
    able = comparable(analysis, view)
    return analysis.halves.steadiest(able, view.k) if analysis.halves and able else []


def samples_needed(analysis: Analysis, view: View) -> Note | None:
    if not (analysis.halves and (leaders := steadiest(analysis, view))):
        return None
    forecast = analysis.halves.forecast(leaders[0], view.k)
    if analysis.verdict.withholds or forecast.on_halves < NO_AGREEMENT:
        return note("samples_no_help")
    count = specimens_needed(analysis, view, leaders[0])
    return note("samples_needed", selector=leaders[0], count=count)


def specimens_needed(analysis: Analysis, view: View, selector: str) -> float:
    """For the agreement wanted: to two digits, and NaN beyond the forecast's reach.

    That runs from the halves that were measured to FARTHEST times the study.
    """
    assert analysis.halves
    times = analysis.halves.forecast(selector, view.k).times_needed(view.agreement)
    if times > FARTHEST or analysis.verdict.withholds:
        return np.nan
    return float(np.ceil(float(f"{max(times, 0.5) * analysis.results.design.count:.2g}")))


def _stability(analysis: Analysis, view: View) -> Iterator[Note]:
    stability, leaders = analysis.stability, steadiest(analysis, view)
    if leaders:
        yield note("forecast", leaders=leaders, compared=len(comparable(analysis, view)))
        yield from filter(None, [samples_needed(analysis, view)])
    measure, values, short = ranked_by(analysis, view), {}, []
    if measure:
        shown, able = stability.supporting(measure.name, view.selectors), comparable(analysis, view)
        short = [name for name in shown if name not in able and measure.needs != "full"]
        by_selector = {n: stability.value(n, measure.name, view.k, view.tolerance) for n in shown}
        values = {
            n: value for n, value in by_selector.items() if n not in short and not np.isnan(value)
        }
    yield note("stability", measure=measure, values=values, short=short, leads=not leaders)
    names, matrix = agreement(analysis, view)
    if not analysis.results.has_samples and len(names) > 1:
        farthest = divmod(int((matrix + 2 * np.eye(len(names))).argmin()), len(names))
        pair, value = tuple(names[i] for i in farthest), float(matrix[farthest])
        yield note("likeness", same=equivalent_pairs(names, matrix), farthest=pair, value=value)


def _selectors(analysis: Analysis, view: View) -> Iterator[Note]:
    rated = ratings(analysis, view)
    if rated.judged and len(rated.compared) > 1:
        yield note("selectors", rated=rated)


def model_findings(analysis: Analysis, view: View) -> Iterator[Note]:
    models = analysis.models
    shown, whole = models.shown(view), models.whole_spectrum(view)
    yield note("model", shown=shown, whole=whole, picked=models.is_picked(view))
    if not analysis.verdict.withholds:
        yield from _use_of_selection(analysis, shown)
    if shown.other_performance:
        yield note("batches_error", error=shown.other_performance.merits[0].interval)
    if error := models.published.covariates_error:
        yield note("covariates_error", error=error)
    if score := shown.tested:
        level: Level = "note" if score.cases else "warning"
        yield note("test_error", level, score=score, whole=whole.tested)
    if len(analysis.target.classes) == 2 and (view.positive or view.specificity or view.prevalence):
        yield note("threshold", shown=shown, positive=models.positive(view))


def _use_of_selection(analysis: Analysis, shown: ShownModel) -> Iterator[Note]:
    short = analysis.models.published.short
    if shown.candidate.selector is None:
        if shown.corrected and short and not shown.threshold:
            yield note("short_list", choice=short, whole=shown)
    elif shown.corrected:
        gap = shown.corrected.beyond_whole
        outcome = "helps" if gap.high < 0 else "costs" if gap.low > 0 else "unclear"
        yield note("selection", outcome=outcome, corrected=shown.corrected)


def _design(analysis: Analysis) -> Iterator[Note]:
    """What fsviz did unasked, each in a line."""
    results, settings = analysis.results, analysis.results.settings
    if not results.has_samples:
        return
    data, correction = analysis.studied, results.selections.correction
    if data.treatment:
        yield note("treatment")
    if data.features.qc_rsd is not None and settings.chooses_correction and settings.qc_limit:
        yield note("unsteady")
    on_top = tuple(step for step in correction if step not in data.treatment)
    if on_top or (has_choice(data, settings) and not data.treatment):
        own = results.validation.resampled.corrections if results.validation else ()
        yield note("correction", steps=on_top, times=Counter(own)[correction], runs=len(own))
    if settings.covariates:
        yield note("adjusted", columns=settings.covariates)
    for fact in results.data.source.notes:
        if fact.code in ("test_rows_marked", "test_copies_left_out") or (
            fact.code == "column" and _is_news(fact)
        ):
            yield fact
    yield from (fact for fact in analysis.samples.notes if fact.level == "note")


def _is_news(column: Note) -> bool:
    if column["role"] == "other outcome":
        return bool(column["share"] > ENTANGLED)
    return column["role"] in ("alias", "specimen", "batch")
