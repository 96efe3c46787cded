"""The corrections that `auto` chooses among, simplest first."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from fsviz.data import Floats, InputError
from fsviz.preprocessing.recipe import Recipe, parsed
from fsviz.preprocessing.steps import FILTERS
from fsviz.techniques import OF_SPECTRA, is_spectrum, technique_of

Correction = tuple[str, ...]  # steps

FEWEST_POINTS, FEWEST_FEATURES = 30, 10  # with fewer, a normalisation is mostly the signal itself


def corrected_recipes(base: Recipe) -> dict[Correction, Recipe]:
    """The standard treatment, and what may come on top of it. The first is the simplest."""
    standard = splices(base) + base.data.treatment
    treated, enough = base.then(standard), len(base.processed.features) >= FEWEST_POINTS
    further = _possible(treated, technique_of(base.data).corrections if enough else ((),))
    return {standard + steps: recipe for steps, recipe in further.items()}


def untreated_recipes(base: Recipe) -> dict[Correction, Recipe]:
    """From the raw values, which only the model may start from."""
    return _possible(base, _of_spectra(base) if is_spectrum(base.data) else _of_table(base))


def _possible(base: Recipe, corrections: Iterable[Correction]) -> dict[Correction, Recipe]:
    """Those that can be applied to every sample."""
    found = {}
    for correction in corrections:
        with suppress(InputError):
            recipe = base.then(correction)
            if np.isfinite(recipe.processed.values).all():
                found[correction] = recipe
    return found or {(): base}


def splices(base: Recipe) -> Correction:
    """The steps that would join the detectors."""
    if not (is_spectrum(base.data) and technique_of(base.data).detectors):
        return ()
    return tuple(f"splice {position:.8g}" for position in base.jumps)


def derivative_reach(steps: tuple[str, ...]) -> int:
    """How many points to each side a derivative among the steps looks; 0 without one."""
    filters = [numbers for step, numbers in map(parsed, steps) if step.name == "savgol"]
    return int(max((window // 2 for window, _, order in filters if order), default=0))


def linear_steps(steps: tuple[str, ...]) -> tuple[str, ...]:
    """Those that a formula can give. Whatever comes before filters is part of their readings."""
    names = [parsed(text)[0].name for text in steps]
    first = names.index(FILTERS) if FILTERS in names else 0
    return steps[:first] + tuple(text for text in steps[first:] if parsed(text)[0].linear)


def _of_spectra(base: Recipe) -> list[Correction]:
    joined = splices(base)
    if len(base.processed.features) < FEWEST_POINTS:
        return [joined]
    return [joined + correction for correction in OF_SPECTRA]


def _of_table(base: Recipe) -> list[Correction]:
    """Amounts, which are never negative, may call for a logarithm or for shares of the total."""
    values = base.processed.values
    logged = any(parsed(step)[0].name == "log" for step in base.steps)
    if logged or values.min() < 0 or values.shape[1] < FEWEST_FEATURES or not values.any():
        return [()]
    totals = np.maximum(values.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    return [(), (_logarithm(values),), ("total",), ("total", _logarithm(values / totals))]


def _logarithm(amounts: Floats) -> str:
    """With an offset, so that a new sample may have none of something."""
    return f"log {amounts[amounts > 0].min() / 2:.1g}"
