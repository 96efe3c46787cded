"""Format 3, as it was released, and its answers as today's records."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.inference.contrasts import Contrasts, Pair
from fsviz.inference.limits import comparison
from fsviz.inference.records import Comparison, Inference, Status, Verdict
from fsviz.inference.replication import replicated
from fsviz.inference.scatter import ScatterFit
from fsviz.notes import Note, note
from fsviz.preprocessing.recipe import Preprocessor
from fsviz.storage import schema
from fsviz.storage.schema import kind
from fsviz.study.results import Results
from fsviz.validation.evidence import Selections, Shuffle, Validation

KERNEL_AT, MOST_FOR_A_KERNEL = (2, 3, 5, 7, 10, 15, 20, 30, 50), 400  # lengths, and rows


@dataclass(frozen=True, eq=False)
class BandTest:
    p: Floats
    statistic: str
    described: Preprocessor
    scatter: str = "none"  # "checked" too; or "corrected", by the last of those steps
    p_raw: Floats | None = None
    explained_by: Ints | None = None
    pairs: Ints | None = None  # −1 is all the rest
    p_pairs: Floats | None = None
    notes: tuple[Note, ...] = ()
    scatter_alone: bool = False
    by_steady_peaks: bool = False


@dataclass(frozen=True)
class Tally:
    """How many shuffles of one kind had an error as low as the true labels'."""

    null: str
    planned: int
    done: int = 0
    as_good: int = 0

    @property
    def p(self) -> float:
        return (self.as_good + 1) / (self.done + 1)


@dataclass(frozen=True, eq=False)
class TalliedVerdict:
    status: Status
    reason: Note
    tallies: tuple[Tally, ...] = ()
    band_level: float = 0.05


@dataclass(frozen=True, eq=False)
class JudgedShuffle(Shuffle):
    best_error: float
    planned: int = 0
    null: str = "design"


def with_todays_records(results: Results, test: BandTest, stored: TalliedVerdict | None) -> Results:
    """The p-values and the verdict are the stored ones. The limits of bands are today's."""
    stored = stored or TalliedVerdict("provisional", note("unfinished"))
    verdict, methods = _verdict(stored), _methods(test, stored)
    before_test_set = verdict
    if verdict.status == "did_not_hold":
        passed = verdict.p is not None and verdict.p <= 0.05
        status: Status = "reliable" if passed else "provisional"
        before_test_set = _verdict(replace(stored, status=status, reason=note("shuffles")))
    described, scatter = _scatter_apart(test)
    raw = described(results.partition.studied.values).values
    corrected = Contrasts.of(scatter(raw) if scatter else raw, results.design)

    def compared(p: Floats, units: Contrasts, pair: Pair | None = None) -> Comparison:
        units = units.between(*pair) if pair else units
        return comparison(p, verdict.band_level, results.selections.features, units, pair)

    pairs = []
    if test.pairs is not None and test.p_pairs is not None:
        for (first, second), p in zip(test.pairs.tolist(), test.p_pairs, strict=True):
            pairs.append(compared(p, corrected, (first, None if second < 0 else second)))
    inference = Inference(
        verdict=before_test_set,
        overall=compared(test.p, corrected),
        described=described,
        levelled=None,
        scatter=scatter,
        methods=methods,
        raw=None if test.p_raw is None else compared(test.p_raw, Contrasts.of(raw, results.design)),
        pairs=tuple(pairs),
        explained_by=test.explained_by,
        notes=(note("earlier_release"), *(test.notes if verdict.band_level else ())),
    )
    return replace(
        results,
        bands=replicated(inference, results.partition, results.design, results.settings),
        verdict=verdict,
        shuffles=tuple(
            Shuffle(shuffle.measures, shuffle.ks, shuffle.curves, shuffle.lists)
            for shuffle in results.shuffles
            if shuffle.curves
        ),
    )


def _verdict(stored: TalliedVerdict) -> Verdict:
    counted = [tally for tally in stored.tallies if tally.null != "plain" and tally.done]
    reason, p = stored.reason, max((tally.p for tally in counted), default=None)
    if reason.code in ("shuffles", "too_few_shuffles"):
        tally = max(counted, key=lambda tally: tally.p, default=Tally("design", 0))
        reason = note("error_shuffles", done=tally.done, as_good=tally.as_good)
    return Verdict(stored.status, reason, p, stored.band_level)


def _methods(test: BandTest, stored: TalliedVerdict) -> tuple[Note, ...]:
    methods = [note("max_t", statistic=test.statistic, shuffles=999, winsorised=False)]
    if test.scatter != "none":
        methods.append(note("weighted_scatter", also_raw=test.scatter == "checked"))
    for tally in stored.tallies:
        if tally.done:
            methods.append(
                note("error_shuffles", null=tally.null, done=tally.done, as_good=tally.as_good)
            )
    return tuple(methods)


def _scatter_apart(test: BandTest) -> tuple[Preprocessor, ScatterFit | None]:
    if test.scatter != "corrected":
        return test.described, None
    *before, msc = test.described.transforms
    reference, weights = msc.learned["reference"], msc.learned["weights"]
    fit = ScatterFit(np.ones((len(reference), 1)), reference, weights)
    return replace(test.described, transforms=tuple(before)), fit


def _selections(earlier: bool = False, **fields: Any) -> Selections:
    return Selections(**fields)


def _validation(judged_error: float, **fields: Any) -> Validation:
    few = fields["resampled"].samples <= MOST_FOR_A_KERNEL
    return Validation(**fields, kernel_at=KERNEL_AT if few else ())


SCHEMA = schema.SCHEMA | {
    "Selections": kind(
        _selections,
        "runs labels features versions same_splits methods failures design splits held_out "
        "correction earlier",
        own_selectors="own",
    ),
    "BandTest": kind(
        BandTest,
        "p statistic described scatter p_raw explained_by pairs p_pairs notes scatter_alone "
        "by_steady_peaks",
    ),
    "Validation": kind(
        _validation, "resampled judged_error by_batch uncorrected uncorrected_lists"
    ),
    "Shuffle": kind(JudgedShuffle, "best_error measures ks curves lists planned null"),
    "Verdict": kind(TalliedVerdict, "status reason tallies band_level"),
    "Tally": kind(Tally, "null planned done as_good"),
}
