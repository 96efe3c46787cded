"""Where the samples differ, allowing for the design, covariates, scatter and gaps."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from fsviz.data import Dataset, Floats, Ints, Mask
from fsviz.design.design import Design
from fsviz.design.roles import Columns
from fsviz.inference.contrasts import CLEAR, Contrasts
from fsviz.inference.joint_test import joint_p
from fsviz.inference.max_t import adjusted_p, uses_welch
from fsviz.inference.records import LEVEL, STRICT, BandTest
from fsviz.inference.scatter_rule import Scatter, scatter_of
from fsviz.notes import Note, note
from fsviz.planning.plan import Plan, may_be_batches
from fsviz.planning.settings import Settings
from fsviz.preprocessing.corrections import derivative_reach, splices
from fsviz.preprocessing.gaps import is_spectrum
from fsviz.preprocessing.jumps import jump_sizes
from fsviz.preprocessing.recipe import Recipe, parsed
from fsviz.preprocessing.steps import Transform

MOST_PAIRED = 6  # classes. With more, each is set against the rest
FEWEST_GAPS = 3
TOO_SMALL = 10  # specimens, in a class that also varies more
OPTICAL = ("cm-1", "nm", "um", "none")

Pair = tuple[int, int | None]


@dataclass(frozen=True, eq=False)
class Tester:
    """The max-T test of any values. While groups may be batches, it must hold both ways."""

    designs: tuple[Design, ...]
    seed: int
    gaps: Floats  # rows × the features that have some: 1 where missing
    gappy: Ints  # those features

    def p(self, values: Floats, pair: Pair | None = None) -> Floats:
        """For each column."""
        found = [Contrasts.of(values, design) for design in self.designs]
        found = [each.between(*pair) for each in found] if pair else found
        return np.asarray(np.max([adjusted_p(each, self.seed) for each in found], axis=0))

    def with_gaps(self, values: Floats, pair: Pair | None = None) -> tuple[Floats, Floats]:
        """For each feature, the lesser of its values' p and its gaps'; and the gaps' own."""
        both = self.p(np.hstack([values, self.gaps]) if self.gappy.size else values, pair)
        p, of_gaps = both[: values.shape[1]], both[values.shape[1] :]
        p[self.gappy] = np.minimum(p[self.gappy], of_gaps)
        return p, of_gaps

    def allowing(self, values: Floats, scatter: Scatter | None, pair: Pair | None = None) -> Floats:
        if not scatter:
            return self.with_gaps(values, pair)[0]
        p, way = np.zeros(values.shape[1]), self._t_values(scatter.tested[0][0], pair)
        by_gaps = np.isin(np.arange(len(p)), self.gappy)
        for tested, exempt in scatter.tested:
            agrees = (self._t_values(tested, pair) * way).sum(axis=0) > 0
            own = np.where(agrees | by_gaps, self.with_gaps(tested, pair)[0], 1)
            p = np.maximum(p, own if exempt is None else np.where(exempt, 0, own))
        if scatter.leaning is not None:
            holds = (self._t_values(scatter.leaning, pair) * np.sign(way) > CLEAR).any(axis=0)
            p = np.where(holds | by_gaps, p, np.maximum(p, 2 * LEVEL))
        return p

    def _t_values(self, values: Floats, pair: Pair | None) -> Floats:
        contrasts = Contrasts.of(values, self.designs[0])
        return (contrasts.between(*pair) if pair else contrasts).t_values()


def band_test(plan: Plan) -> BandTest:
    data, design, settings = plan.data, plan.design, plan.settings
    joining = () if settings.preset else splices(_measured(data, settings))
    steps = _joined_first(settings.steps, joining)
    # Blind to the labels, or the filling would plant the very difference that is tested.
    tested = _recipe(data, steps, settings).fit(np.arange(len(design.y)))[1].values
    underived = _recipe(data, _without_derivatives(steps), settings)
    described, spectra = underived.fit_all()
    scatter = scatter_of(spectra.values, design) if _can_scatter(plan) else None
    if scatter and scatter.mode == "corrected":
        learned = {"reference": spectra.values.mean(axis=0), "weights": scatter.fit.weights}
        described = described.then(Transform("wmsc", (), learned))
    applied = None if derivative_reach(steps) else scatter  # a derivative has done its own
    tester = _tester(plan)
    p_raw, p_gaps = tester.with_gaps(tested)
    p = tester.allowing(tested, applied) if applied else p_raw
    pairs = _pairs(len(data.labels.classes))
    p_pairs = [np.minimum(1, len(pairs) * tester.allowing(tested, applied, each)) for each in pairs]
    contrasts = Contrasts.of(tested, design)
    overall = _level_note(plan, tester, scatter)
    no_band = np.min([p, *p_pairs]) > LEVEL
    notes = [
        *_gaps_note(plan, tester.gappy[p_gaps <= LEVEL]),
        *_jump_notes(plan, tester, joining),
        *overall,
        *_small_class_note(data, contrasts),
    ]
    return BandTest(
        p,
        "correlation" if design.quantity else "welch" if uses_welch(contrasts) else "f",
        described,
        applied.mode if applied else "none",
        p_raw if applied else None,
        _explained(plan, tester, tested, applied, p),
        np.array([(a, -1 if b is None else b) for a, b in pairs]) if pairs else None,
        np.array(p_pairs) if pairs else None,
        tuple(notes),
        bool(scatter and overall and no_band and not _predicts_when_corrected(plan, scatter)),
        bool(applied and applied.by_steady_peaks),
    )


def _recipe(data: Dataset, steps: tuple[str, ...], settings: Settings) -> Recipe:
    return Recipe.of(data, steps, settings.missing or "auto")


def _measured(data: Dataset, settings: Settings) -> Recipe:
    """Before the first step that mixes neighbouring points, and would smear a jump."""
    return _recipe(data, settings.steps[: _pointwise(settings.steps)], settings)


def _pointwise(steps: tuple[str, ...]) -> int:
    names = [parsed(text)[0].name for text in steps]
    plain = ("keep", "cut", "absorbance", "log", "splice")
    return next((place for place, name in enumerate(names) if name not in plain), len(names))


def _joined_first(steps: tuple[str, ...], joining: tuple[str, ...]) -> tuple[str, ...]:
    return steps[: _pointwise(steps)] + joining + steps[_pointwise(steps) :]


def _without_derivatives(steps: tuple[str, ...]) -> tuple[str, ...]:
    """A direction describes the band itself, so a derivative becomes its smoothing."""
    return tuple(
        f"{text.rpartition(' ')[0]} 0" if derivative_reach((text,)) else text for text in steps
    )


def _can_scatter(plan: Plan) -> bool:
    normalised = any(parsed(text)[0].normalises for text in plan.settings.steps)
    optical = is_spectrum(plan.data) and plan.features.unit in OPTICAL
    return optical and not (normalised or plan.settings.preset)


def _tester(plan: Plan) -> Tester:
    data, design = plan.data, plan.design
    designs = (design, design.as_batches()) if may_be_batches(data, design) else (design,)
    place = {name: j for j, name in enumerate(plan.features.names)}
    missing: Mask = np.isnan(data.values) if data.missing else np.zeros((len(design.y), 0), bool)
    counts = missing.sum(axis=0)
    some = np.flatnonzero(np.minimum(counts, len(missing) - counts) >= FEWEST_GAPS)
    some = np.array([j for j in some if data.features.names[j] in place], np.intp)
    gappy = np.array([place[data.features.names[j]] for j in some], np.intp)
    return Tester(designs, plan.settings.seed, missing[:, some].astype(float), gappy)


def _pairs(classes: int) -> list[Pair]:
    if classes > MOST_PAIRED:
        return [(each, None) for each in range(classes)]
    return list(combinations(range(classes), 2)) if classes > 2 else []


def _explained(
    plan: Plan, tester: Tester, tested: Floats, scatter: Scatter | None, p: Floats
) -> Ints | None:
    if plan.design.covariates is None:
        return None
    plain = replace(tester, designs=tuple(replace(e, covariates=None) for e in tester.designs))
    lost = np.flatnonzero((plain.allowing(tested, scatter) <= LEVEL) & (p > LEVEL))
    values = (scatter.tested[0][0] if scatter else tested)[:, lost]
    columns, left = Columns(plan.data, plan.design), []
    for name in plan.settings.covariates:
        alone = Contrasts.of(values, replace(plan.design, covariates=columns.terms(name)))
        leaning = np.square(alone.leaning(slice(None))).sum(axis=0)
        # Allowing for a covariate weakens a true band too, so it must show in the values itself.
        left.append(np.where(alone.covariates_p() <= STRICT, leaning, np.inf))
    explained = np.full(len(p), -1)
    explained[lost] = np.where(np.isfinite(left).any(axis=0), np.argmin(left, axis=0), -1)
    return explained


def _gaps_note(plan: Plan, features: Ints) -> list[Note]:
    names = tuple(plan.features.names[j] for j in features)
    return [note("gaps_follow_target", features=names)] if names else []


def _jump_notes(plan: Plan, tester: Tester, joining: tuple[str, ...]) -> list[Note]:
    notes = []
    for text in joining:
        position = parsed(text)[1][0]
        sizes = jump_sizes(_measured(plan.data, plan.settings).processed, position)
        differs = bool(tester.p(sizes[:, None])[0] <= LEVEL)
        seen = differs and not plan.settings.chooses_correction  # by the selectors and models
        notes.append(note("jump", "warning" if seen else "note", at=position, differs=differs))
    return notes


def _level_note(plan: Plan, tester: Tester, scatter: Scatter | None) -> list[Note]:
    if not scatter:
        return []
    both = np.column_stack([scatter.levels, scatter.fit.gains])
    p, contrasts, highest = tester.p(both), Contrasts.of(both, plan.design), {}
    for column, name in enumerate(("level", "gain")):
        if p[column] <= LEVEL:
            effect = contrasts.effect(np.array([column]))
            highest[name] = int(effect.size.value > 0 if plan.design.quantity else effect.first)
    return [note("overall", p=float(p.min()), **highest)] if highest else []


def _predicts_when_corrected(plan: Plan, scatter: Scatter) -> bool:
    """Strictly, since the band test has had its chance already."""
    return joint_p(Contrasts.of(scatter.fit.values, plan.design), plan.settings.seed) <= STRICT


def _small_class_note(data: Dataset, contrasts: Contrasts) -> list[Note]:
    label = contrasts.small_and_wide
    if label is None:
        return []
    count = int((contrasts.design.y == label).sum())
    return [
        note(
            "unequal_spreads", name=data.labels.classes[label], count=count, small=count < TOO_SMALL
        )
    ]
