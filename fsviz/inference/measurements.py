"""A plan → the values that are tested, and those that bands are described on."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.inference.permutation import Measurements
from fsviz.inference.scatter import ScatterFit
from fsviz.planning.plan import Plan
from fsviz.preprocessing.corrections import FEWEST_POINTS, FIRST, SECOND, derivative_reach, splices
from fsviz.preprocessing.gaps import is_spectrum
from fsviz.preprocessing.jumps import jump_sizes
from fsviz.preprocessing.recipe import Preprocessor, Recipe, parsed
from fsviz.preprocessing.spectra import Spectra
from fsviz.preprocessing.steps import Transform

FEWEST_GAPS = 3
OPTICAL = ("cm-1", "nm", "um", "none")


@dataclass(frozen=True, eq=False)
class Prepared:
    tested: Measurements
    gappy: Ints  # the features whose gaps are tested
    jumps: dict[float, Floats]  # by the position between two detectors: each row's step there
    described: Preprocessor
    scatter: ScatterFit | None  # of the described values, with no regard to labels


def prepared(plan: Plan) -> Prepared:
    settings, every = plan.settings, np.arange(len(plan.design.y))

    def recipe(steps: tuple[str, ...]) -> Recipe:
        return Recipe.of(plan.data, steps, settings.missing or "auto")

    # Before the first step that mixes neighbouring points, and would smear a jump.
    first, later = _split_at_first_filter(settings.steps)
    joining = () if settings.preset else splices(recipe(first))
    positions = [parsed(text)[1][0] for text in joining]
    jumps = {at: jump_sizes(recipe(first).processed, at) for at in positions}
    steps = first + joining + later
    # Blind to the labels, or the filling would plant the very difference that is tested.
    tested = recipe(steps).fit(every)[1]
    described, underived = recipe(_without_derivatives(steps)).fit_all()
    scatter = _scatter(plan, underived)
    gaps, gappy = _gaps(plan)
    measured = Measurements(
        tested.values,
        gaps,
        None if derivative_reach(steps) else scatter,  # a derivative has done its own
        _views(plan, tested),
    )
    return Prepared(measured, gappy, jumps, described, scatter)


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
    normalised = any(parsed(text)[0].normalises for text in plan.settings.steps)
    optical = is_spectrum(plan.data) and plan.features.unit in OPTICAL
    if normalised or plan.settings.preset or not optical or len(plan.features) < FEWEST_POINTS:
        return None
    slope = (spectra.axis - spectra.axis.mean()) / np.ptp(spectra.axis)
    return ScatterFit.blind(spectra.values, np.column_stack([np.ones(len(slope)), slope]), True)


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
