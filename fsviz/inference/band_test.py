"""A plan → its verdict, bands and pairs, by calls of the one permutation test."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Floats, Ints
from fsviz.design.design import Design
from fsviz.design.roles import Columns
from fsviz.design.shuffles import Exchanges
from fsviz.inference.contrasts import Contrasts, Pair
from fsviz.inference.labellings import SHUFFLES
from fsviz.inference.levels import Levels
from fsviz.inference.limits import comparison
from fsviz.inference.max_t import uses_welch
from fsviz.inference.measurements import prepared
from fsviz.inference.permutation import Measurements, PermutationTest, Signal
from fsviz.inference.records import LEVEL, Comparison, Inference, Verdict, without_scatter
from fsviz.notes import Note, note
from fsviz.planning.plan import Plan
from fsviz.planning.settings import NONE
from fsviz.techniques import technique_of

MOST_PAIRED = 6  # classes. With more, each is set against the rest
TOO_SMALL = 10  # specimens, in a class that also varies more
FEWEST_ARRANGEMENTS = 20  # of the labels, for p to reach the level
SHOWS = 0.01  # the p-value at which a covariate shows in a feature


def inference_of(plan: Plan) -> Inference:
    return _Inferring(plan).inference()


class _Inferring:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._prepared = plan, prepared(plan)
        design = plan.design
        # While groups may be batches, a claim must hold both ways.
        replicated = design.condition.max() + 1 < len(design.y)
        in_doubt = plan.data.groups_in_doubt and replicated and design.mixed.size
        self._designs = (design, design.as_batches()) if in_doubt else (design,)
        self._tests = self._tests_of(self._prepared.tested)
        self._levels = Levels.of(self._tests[0], self._prepared.tested, self._prepared.jumps)

    def _tests_of(self, measured: Measurements, pair: Pair | None = None) -> list[PermutationTest]:
        seed = self._plan.settings.seed
        return [PermutationTest(measured, design, seed, pair) for design in self._designs]

    def inference(self) -> Inference:
        plan, measured, verdict = self._plan, self._prepared.tested, self._verdict()
        described, levelled = self._prepared.described, self._prepared.levelled
        scatter = self._tests[0].scatter or self._prepared.scatter
        if technique_of(plan.data).levelling and plan.settings.chooses_correction and not levelled:
            scatter = None  # there is no nuisance to speak of, so sizes are of the plain values
        values = (levelled or described)(plan.data.values).values
        units = Contrasts.of(without_scatter(values, scatter, None), plan.design)
        p = self._feature_p(self._tests)

        def compared(p: Floats, gate: float, units: Contrasts, pair: Pair | None) -> Comparison:
            """No band is surer than that there is any difference at all."""
            return comparison(np.maximum(p, gate), verdict.band_level, plan.features, units, pair)

        gate, raw, pairs = max(signal.p for signal in self._signals), None, []
        if measured.scatter:
            untouched = Measurements(measured.with_nuisance, measured.gaps)
            plain = Contrasts.of(described(plan.data.values).values, plan.design)
            p_raw = self._feature_p(self._tests_of(untouched))
            raw = compared(p_raw, min(gate, self._levels.p), plain, None)
        every = _pairs(len(plan.data.labels.classes))
        for pair in every:
            tests = self._tests_of(measured, pair)
            p_pair = np.minimum(1, len(every) * self._feature_p(tests))
            weights = tests[0].features.weights
            own = tests[0].units_of(without_scatter(values, scatter, weights))
            pairs.append(replace(compared(p_pair, gate, own, pair), weights=weights))
        overall = compared(p, gate, units, None)
        return Inference(
            verdict=verdict,
            overall=overall,
            described=described,
            levelled=levelled,
            scatter=scatter,
            methods=self._methods(),
            raw=raw,
            pairs=tuple(pairs),
            explained_by=self._explained(overall.p),
            notes=self._notes(verdict, bool(overall.peaks.size)),
        )

    def _feature_p(self, tests: list[PermutationTest]) -> Floats:
        """For each feature, the lesser of its values' p and its gaps'."""
        both, count = np.max([test.features.p for test in tests], axis=0), len(self._plan.features)
        p, gappy = both[:count], self._prepared.gappy
        p[gappy] = np.minimum(p[gappy], both[count:])
        return np.asarray(p)

    @cached_attribute
    def _counted_levels(self) -> Floats:
        """Those that are a signal: by Beer's law, the whole spectrum grows with a quantity."""
        plan, levels = self._plan, self._levels
        said = plan.settings.count_level or plan.settings.adjust == (NONE,)
        if said or (plan.design.quantity and technique_of(plan.data).absorbs):
            return levels.columns
        return levels.only("gain") if plan.design.quantity else levels.columns[:, :0]

    def _signal(self, test: PermutationTest) -> Signal:
        return test.signal(self._counted_levels)

    @cached_attribute
    def _signals(self) -> list[Signal]:
        return [self._signal(test) for test in self._tests]

    @cached_attribute
    def _unadjusted(self) -> PermutationTest:
        design = replace(self._plan.design, covariates=None)
        return PermutationTest(self._prepared.tested, design, self._plan.settings.seed)

    def _verdict(self) -> Verdict:
        plan, p = self._plan, max(signal.p for signal in self._signals)
        if obstacle := _obstacle(plan, self._designs):
            return Verdict("cannot_tell", obstacle, band_level=0)
        if p <= LEVEL:
            return Verdict("reliable", note("permutation", shuffles=SHUFFLES), p)
        if self._signals[0].p <= LEVEL:
            reason = note("specimens_or_batches", column=plan.data.groups_name)
        elif plan.design.covariates is not None and self._signal(self._unadjusted).p <= LEVEL:
            # A covariate may be a result of the class, and then allowing for it hides a signal.
            reason = note("covariates", columns=plan.settings.covariates)
        elif self._levels.p <= LEVEL and self._counted_levels.size < self._levels.columns.size:
            reason = note("scatter_alone")
        else:
            return Verdict("nothing_reliable", note("permutation", shuffles=SHUFFLES), p)
        return Verdict("cannot_tell", reason, p)

    def _explained(self, p: Floats) -> Ints | None:
        plan = self._plan
        if plan.design.covariates is None:
            return None
        lost = np.flatnonzero((self._feature_p([self._unadjusted]) <= LEVEL) & (p > LEVEL))
        values, columns, left = (
            self._prepared.tested.corrected[:, lost],
            Columns(plan.data, plan.design),
            [],
        )
        for name in plan.settings.covariates:
            alone = Contrasts.of(values, replace(plan.design, covariates=columns.terms(name)))
            remaining = np.square(alone.correlations()).sum(axis=0)
            # Allowing for a covariate weakens a true band too, so it must show in the values.
            left.append(np.where(alone.covariates_p() <= SHOWS, remaining, np.inf))
        explained = np.full(len(p), -1)
        explained[lost] = np.where(np.isfinite(left).any(axis=0), np.argmin(left, axis=0), -1)
        return explained

    def _notes(self, verdict: Verdict, any_band: bool) -> tuple[Note, ...]:
        plan, units, notes = self._plan, self._tests[0].units, []
        gaps_p = self._tests[0].features.p[len(plan.features) :]
        if verdict.status == "reliable" and (telling := self._prepared.gappy[gaps_p <= LEVEL]).size:
            notes.append(note("gaps_follow_target", features=plan.features.take(telling).names))
        if verdict.band_level:
            notes += self._levels.notes(removed_for_all=plan.settings.chooses_correction)
        if verdict.status == "reliable" and not any_band and self._signals[0].p_spread <= LEVEL:
            notes.append(note("spread", widest=units.widest))
        label = units.small_and_wide
        if label is not None:
            count, name = int((units.design.y == label).sum()), plan.data.labels.classes[label]
            notes.append(note("unequal_spreads", name=name, count=count, small=count < TOO_SMALL))
        return tuple(notes)

    def _methods(self) -> tuple[Note, ...]:
        measured, units = self._prepared.tested, self._tests[0].units
        statistic = (
            "correlation" if units.design.quantity else "welch" if uses_welch(units) else "f"
        )
        methods = []
        if self._prepared.jumps:
            methods.append(note("joined", at=tuple(self._prepared.jumps)))
        if measured.scatter:
            gain = measured.scatter.reference is not None
            baseline = technique_of(self._plan.data).baseline
            methods.append(note("robust_scatter", gain=gain, baseline=baseline))
        methods.append(note("max_t", statistic=statistic, shuffles=SHUFFLES, winsorised=True))
        if self._prepared.gappy.size:
            methods.append(note("gaps_tested"))
        if len(self._designs) > 1:
            methods.append(note("both_ways"))
        levels = bool(self._counted_levels.size)
        methods.append(note("combination", derivatives=bool(measured.views), levels=levels))
        return tuple(methods)


def _pairs(classes: int) -> list[Pair]:
    if classes > MOST_PAIRED:
        return [(label, None) for label in range(classes)]
    return list(combinations(range(classes), 2)) if classes > 2 else []


def _obstacle(plan: Plan, designs: tuple[Design, ...]) -> Note | None:
    """Why the design could show no signal, whether or not there is one."""
    for fact in plan.data.source.notes:
        if fact.code == "column" and fact["why"] == "confounded":
            return note("confounded", column=fact["name"])
        if fact.code == "one_file_a_class":
            return note("one_file_a_class")
    ways = min(Exchanges.of(design).arrangements for design in designs)
    if ways == 1 and plan.settings.batch_column:
        return note("confounded", column=plan.settings.batch_column)
    return note("too_few_arrangements", count=ways) if ways < FEWEST_ARRANGEMENTS else None
