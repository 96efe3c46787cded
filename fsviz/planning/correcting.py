"""A study's preprocessing, and the choice of its correction on any training rows."""

from dataclasses import dataclass, field

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Dataset, Floats, Ints
from fsviz.design.design import Design
from fsviz.models.kernels import Labels, Tuned, discriminant
from fsviz.models.scaling import Scaler
from fsviz.numerics.kernel_ridge import Ridge
from fsviz.planning.settings import Settings
from fsviz.preprocessing.corrections import (
    FEWEST_POINTS,
    Correction,
    corrected_recipes,
    linear_steps,
    untreated_recipes,
)
from fsviz.preprocessing.recipe import Recipe, parsed
from fsviz.preprocessing.sources import same_point
from fsviz.selectors.training import TrainingSet
from fsviz.techniques import OF_SPECTRA, is_spectrum, technique_of

MOST_ROWS = 200  # that the corrections are compared on
MOST_SHARED = 3000  # rows, whose inner products are kept for every run
AS_GOOD_WITHIN = 1.5  # standard errors of the paired difference
# Of the squared error of guessing. Beside a fit that is all but perfect, a correction would only
# spread a band over the whole spectrum.
UNNOTICED, UNNOTICED_VARIANCE = 0.02, 1e-4


@dataclass(frozen=True, eq=False)
class Corrections:
    """What it works out for one run needs no labels, and serves all runs and shuffles."""

    base: Recipe  # the user's own steps
    automatic: bool
    linear: bool = False  # only those that a formula can give
    _grams: dict[Correction, Floats] = field(default_factory=dict)
    _sorted: dict[Correction, TrainingSet] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Dataset, settings: Settings) -> "Corrections":
        return cls(settings.recipe(data), settings.chooses_correction, settings.linear)

    @cached_attribute
    def recipes(self) -> dict[Correction, Recipe]:
        """The candidates, simplest first."""
        return self._allowed(corrected_recipes(self.base)) if self.automatic else {(): self.base}

    @cached_attribute
    def model_recipes(self) -> dict[Correction, Recipe]:
        """The whole-spectrum model may also start from the raw values."""
        data = self.base.data
        if not self.automatic or (
            technique_of(data).corrections == OF_SPECTRA and not data.treatment
        ):
            return self.recipes
        untreated = self._allowed(untreated_recipes(self.base))
        return untreated | (self.recipes if data.treatment else {})

    def _allowed(self, recipes: dict[Correction, Recipe]) -> dict[Correction, Recipe]:
        if not self.linear:
            return recipes
        return {steps: recipe for steps, recipe in recipes.items() if steps == linear_steps(steps)}

    @property
    def pointwise(self) -> Correction:
        """As much of the standard treatment as needs no other feature measured."""
        return tuple(s for s in self.base.data.treatment if parsed(s)[0].sources is same_point)

    def recipe(self, correction: Correction) -> Recipe:
        if not correction:
            return self.base
        known = self.recipes.get(correction) or self.model_recipes.get(correction)
        return known or self.base.then(correction)

    def every_row(self, correction: Correction) -> TrainingSet | None:
        """For one sort that all runs share, unless the values differ from run to run."""
        recipe = self.recipe(correction)
        if recipe.same_in_every_run and correction not in self._sorted:
            self._sorted[correction] = TrainingSet(recipe.start.values, recipe.data.y)
        return self._sorted.get(correction)

    def chosen(self, design: Design, rows: Ints) -> Correction:
        """The simplest that no other clearly beats, on these rows alone."""
        if len(self.recipes) == 1 or np.ptp(design.y[rows]) == 0:
            return next(iter(self.recipes))
        labels, fits = self.compared(design, rows)
        best = min(fits.values(), key=lambda fit: fit.error)
        excess = {correction: fit.losses - best.losses for correction, fit in fits.items()}
        guessing = labels.losses(labels.targets - labels.weights @ labels.targets).sum()
        least = guessing * (UNNOTICED_VARIANCE if labels.is_quantity else UNNOTICED)
        return next(
            correction
            for correction, more in excess.items()
            if more.sum() <= max(AS_GOOD_WITHIN * labels.standard_error(more), least)
        )

    def compared(self, design: Design, rows: Ints) -> tuple[Labels, dict[Correction, Tuned]]:
        """A tuned ridge on the whole spectrum after each, with each specimen left out in turn."""
        labels = Labels.of(design.y[rows], design.specimen[rows])
        some = labels.some(MOST_ROWS)
        labels, rows = labels.take(some), rows[some]
        ridges = {steps: Ridge.of_kernel(self._gram(steps, rows)) for steps in self.recipes}
        return labels, {steps: Tuned.of(ridge, labels) for steps, ridge in ridges.items()}

    def errors(self, design: Design, rows: Ints) -> dict[Correction, float]:
        """Of those ridges: RMSE, or balanced error."""
        labels, fits = self.compared(design, rows)
        if labels.is_quantity:
            return {steps: float(np.sqrt(fit.error)) for steps, fit in fits.items()}
        outputs = {steps: labels.targets - fit.residuals for steps, fit in fits.items()}
        return {
            steps: float(
                labels.weights
                @ (discriminant(labels, own).decisions(own.T).argmax(axis=0) != labels.y)
            )
            for steps, own in outputs.items()
        }

    def _gram(self, correction: Correction, rows: Ints) -> Floats:
        recipe = self.recipes[correction]
        spectral, values = is_spectrum(recipe.data), recipe.start.values
        if spectral and recipe.same_in_every_run and len(values) <= MOST_SHARED:
            if correction not in self._grams:
                # Any common spectrum can come off, as each ridge centres its own rows.
                values = values - values.mean(axis=0)
                self._grams[correction] = values @ values.T
            return self._grams[correction][np.ix_(rows, rows)]
        values = recipe.applied(rows, rows[:0])[0]
        scaled = Scaler.of(values, "none" if spectral else "unit")(values)
        return scaled.T @ scaled


def has_choice(data: Dataset, settings: Settings) -> bool:
    """Whether there is more than one correction to choose from."""
    several = len(technique_of(data).corrections) > 1 and len(data.features) >= FEWEST_POINTS
    return settings.chooses_correction and several and is_spectrum(data)
