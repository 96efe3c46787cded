"""A plan → the values that are tested, and those that bands are described on."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.inference.permutation import Measurements
from fsviz.inference.scatter import ScatterFit
from fsviz.planning.plan import Plan
from fsviz.preprocessing.background import lift, splines, usual_spacing
from fsviz.preprocessing.corrections import (
    FEWEST_FEATURES,
    FEWEST_POINTS,
    derivative_reach,
    splices,
)
from fsviz.preprocessing.jumps import jump_sizes
from fsviz.preprocessing.recipe import Preprocessor, Recipe, parsed
from fsviz.preprocessing.spectra import Spectra
from fsviz.preprocessing.steps import Transform
from fsviz.techniques import FIRST, SECOND, technique_of

FEWEST_GAPS = 3


@dataclass(frozen=True, eq=False)
class Prepared:
    tested: Measurements
    gappy: Ints  # the features whose gaps are tested
    jumps: dict[float, Floats]  # by the position between two detectors: each row's step there
    described: Preprocessor
    levelled: Preprocessor | None  # the same, and then the rest of the standard treatment
    scatter: ScatterFit | None  # of those values, with no regard to labels


def prepared(plan: Plan) -> Prepared:
    settings, every = plan.settings, np.arange(len(plan.design.y))

    def recipe(steps: tuple[str, ...]) -> Recipe:
        base = plan.corrections.base
        return base if steps == base.steps else Recipe.of(plan.data, steps, base.missing)

    # Before the first step that mixes neighbouring points, and would smear a jump.
    first, later = _split_at_first_filter(settings.steps_for(plan.data))
    joining = () if settings.preset else splices(recipe(first))
    positions = [parsed(text)[1][0] for text in joining]
    jumps = {at: jump_sizes(recipe(first).processed, at) for at in positions}

    technique, treatment = technique_of(plan.data), plan.data.treatment
    cleaning = tuple(text for text in treatment if text.split()[0] in technique.cleaning)
    steps, levelling = first + joining + later + cleaning, treatment[len(cleaning) :]
    # Blind to the labels, or the filling would plant the very difference that is tested.
    cleaned = recipe(steps)
    tested = cleaned.then(levelling).fit(every)[1]
    plain = recipe(_without_derivatives(steps)) if derivative_reach(steps) else cleaned
    levelled, underived = plain.then(levelling).fit_all()
    scatter = _scatter(plan, underived)
    gaps, gappy = _gaps(plan)
    measured = Measurements(
        tested.values,
        gaps,
        None if derivative_reach(steps) else scatter,  # a derivative has done its own
        _views(plan, tested),
        unlevelled=cleaned.fit(every)[1].values if levelling else None,
        spread_counts=not technique.shot_noise,
    )
    if not levelling:
        return Prepared(measured, gappy, jumps, levelled, None, scatter)
    return Prepared(measured, gappy, jumps, plain.fit_all()[0], levelled, scatter)


def _split_at_first_filter(steps: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    plain = ("keep", "cut", "absorbance", "log", "splice")
    names = [parsed(text)[0].name for text in steps]
    place = next((place for place, name in enumerate(names) if name not in plain), len(names))
    return steps[:place], steps[place:]


def _without_derivatives(steps: tuple[str, ...]) -> tuple[str, ...]:
    """A direction describes the band itself, so a derivative becomes its smoothing."""
    return tuple(
        f"{text.rpartition(' ')[0]} 0" if derivative_reach((text,)) else text for text in steps
    )


def _scatter(plan: Plan, spectra: Spectra) -> ScatterFit | None:
    """The fit of the technique's nuisance, unless the user has dealt with it."""
    technique, settings, values = technique_of(plan.data), plan.settings, spectra.values
    fewest = FEWEST_POINTS if technique.neighbours else FEWEST_FEATURES
    if technique.baseline == "none" or settings.preset or len(plan.features) < fewest:
        return None
    normalised = any(parsed(text)[0].normalises for text in settings.steps)
    if technique.baseline == "splines":
        return _background(spectra, normalised or bool(plan.data.treatment))
    if normalised:
        return None
    if not technique.neighbours:  # dilution, which is a constant only on logarithms
        detected = np.median(values, axis=0) > values.min(axis=0)
        fits = settings.chooses_correction and detected.any()
        return ScatterFit.blind(values, detected[:, None] / 1, False) if fits else None
    terms = [np.ones(len(spectra.places))]
    if technique.baseline == "line":
        terms.append((spectra.places - spectra.places.mean()) / np.ptp(spectra.places))
    return ScatterFit.blind(values, np.column_stack(terms), technique.gain)


def _background(spectra: Spectra, normalised: bool) -> ScatterFit:
    """Dividing normalised spectra again would blow up those that are unlike the mean."""
    basis = splines(spectra, usual_spacing(spectra))
    values = spectra.values + lift(spectra.values.mean(axis=0), basis)
    return ScatterFit.blind(values, basis, with_gain=True, divides=not normalised)


def _views(plan: Plan, spectra: Spectra) -> tuple[partial[Floats], ...]:
    """The derivatives among the corrections. The scatter fit has done the others' work."""
    tried = {step for correction in plan.corrections.recipes for step in correction}
    return tuple(partial(_after, step, spectra) for step in (FIRST, SECOND) if step in tried)


def _after(text: str, like: Spectra, values: Floats) -> Floats:
    step, numbers = parsed(text)
    return Transform(step.name, numbers, {})(replace(like, values=values)).values


def _gaps(plan: Plan) -> tuple[Floats, Ints]:
    """Rows × features, 1 where missing; and those features, after preprocessing."""
    data, place = plan.data, {name: j for j, name in enumerate(plan.features.names)}
    missing = np.isnan(data.values) if data.missing else np.zeros((len(data.samples), 0), bool)
    counts = missing.sum(axis=0)
    some = np.flatnonzero(np.minimum(counts, len(missing) - counts) >= FEWEST_GAPS)
    some = np.array([j for j in some if data.features.names[j] in place], np.intp)
    gappy = np.array([place[data.features.names[j]] for j in some], np.intp)
    return missing[:, some].astype(float), gappy
