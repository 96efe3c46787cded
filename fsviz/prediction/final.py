"""A model fitted on all of a study's samples, which predicts from raw rows."""

from dataclasses import dataclass, replace

import numpy as np

from fsviz.caching import cached_attribute, cached_method
from fsviz.data import Array, Features, Floats, InputError, Ints, Mask
from fsviz.design.design import Design
from fsviz.models.blend import Blend, Mixture
from fsviz.models.declaration import Fitted, Fold, Learner, Linear
from fsviz.models.kernels import Gaussian, landmarks
from fsviz.models.neighbours import Neighbours
from fsviz.models.pls import PLS, Pls, fits
from fsviz.models.power import Power, powers_for
from fsviz.models.scaling import Scaler
from fsviz.models.tuned import Discriminated
from fsviz.planning.correcting import Corrections
from fsviz.planning.settings import Settings
from fsviz.prediction.fitting import blend_of, fold_of, power_of, with_power
from fsviz.preprocessing.corrections import Correction
from fsviz.preprocessing.recipe import Preprocessor
from fsviz.preprocessing.spectra import Spectra


@dataclass(frozen=True, eq=False)
class Pipeline:
    """Raw rows → one fit's outputs."""

    preprocessor: Preprocessor
    columns: Ints  # among the preprocessed features
    scaler: Scaler
    fitted: Fitted

    def inputs(self, rows: Floats) -> tuple[Floats, Array]:
        """Features × rows, and why a row cannot be preprocessed."""
        values, faults = self.preprocessor.each(rows)
        return self.scaler(np.nan_to_num(values[:, self.columns])), faults


@dataclass(frozen=True, eq=False)
class FinalModel:
    members: tuple[Pipeline, ...]  # one, unless it is the blend
    classes: tuple[str, ...]  # none for a quantity
    mixture: Mixture | None = None
    training: Floats | None = None  # the raw rows that the blend's kernels share
    power: Power | None = None  # for an amount that was never negative

    @property
    def lead(self) -> Pipeline:
        return self.members[0]

    @property
    def features(self) -> Features:
        """Those that it uses, after preprocessing."""
        return self.lead.preprocessor.result.features.take(self.lead.columns)

    @cached_attribute
    def needs(self) -> tuple[Mask, list[str]]:
        """The raw features that must be measured, and the steps that make them more."""
        masks, causes = zip(*(m.preprocessor.sources(m.columns) for m in self.members), strict=True)
        return np.any(masks, axis=0), list(dict.fromkeys(c for cause in causes for c in cause))

    @property
    def from_readings(self) -> "FinalModel | None":
        """For what its filters read, if it has any."""
        after = [member.preprocessor.from_readings for member in self.members]
        if not all(after):
            return None
        members = (
            replace(m, preprocessor=p) for m, p in zip(self.members, after, strict=True) if p
        )
        training = self.training
        if training is not None:
            training = self.lead.preprocessor.readings(training)
        return replace(self, members=tuple(members), training=training)

    @property
    def is_linear(self) -> bool:
        """In what must be measured, but for its power."""
        members = (self.from_readings or self).members
        return all(isinstance(m.fitted, Linear) and m.preprocessor.is_linear for m in members)

    @property
    def holds_training_rows(self) -> bool:
        kinds = Neighbours | Gaussian | Discriminated
        return any(isinstance(member.fitted, kinds) for member in self.members)

    @cached_attribute
    def _fits(self) -> list[Fitted]:
        return [
            replace(member.fitted, known=member.inputs(self.training)[0])
            if self.training is not None and isinstance(member.fitted, Gaussian)
            else member.fitted
            for member in self.members
        ]

    def decided(self, rows: Floats) -> tuple[Floats, Array]:
        """Rows × outputs, NaN where a row cannot be preprocessed; and why."""
        decisions, faults = self.fitted(rows)
        return self.power.amounts(decisions) if self.power else decisions, faults

    def fitted(self, rows: Floats) -> tuple[Floats, Array]:
        """The same, on the scale of its power."""
        outputs, faults = [], np.full(len(rows), "", object)
        for member, fitted in zip(self.members, self._fits, strict=True):
            inputs, own = member.inputs(rows)
            outputs.append(fitted.decisions(inputs))
            faults = np.where(faults == "", own, faults)
        decisions = (self.mixture(outputs) if self.mixture else outputs[0]).T
        return np.where((faults == "")[:, None], decisions, np.nan), faults


@dataclass(frozen=True, eq=False)
class Fitter:
    """Fits a study's models on all its studied rows."""

    corrections: Corrections
    design: Design
    settings: Settings
    kernel_at: tuple[int, ...] | None  # as in the validation
    tries_powers: bool  # likewise

    @property
    def _classes(self) -> tuple[str, ...]:
        return self.corrections.base.data.labels.classes

    @cached_method(None)
    def preprocessed(self, correction: Correction) -> tuple[Preprocessor, Spectra]:
        return self.corrections.recipe(correction).fit_all()

    @cached_attribute
    def _powers(self) -> tuple[Power, ...]:
        return powers_for(self.design.y, self.settings.automatic_model) if self.tries_powers else ()

    @cached_attribute
    def _power(self) -> Power | None:
        return power_of(self._powers, lambda: self._blend[0])

    @cached_attribute
    def _blend(self) -> tuple[Blend, dict[Correction, Preprocessor]]:
        fitted = {steps: self.preprocessed(steps) for steps in self.corrections.model_recipes}
        tables = {steps: spectra.values for steps, (_, spectra) in fitted.items()}
        blend = blend_of(
            tables, self.design, self.corrections.base.data, self.settings, self._powers
        )
        return blend, {steps: preprocessor for steps, (preprocessor, _) in fitted.items()}

    def whole_spectrum(self, correction: Correction) -> FinalModel:
        every = np.arange(len(self.corrections.base.processed.features))
        if not self.settings.automatic_model:
            return self.listed(every, correction)
        blend, preprocessors = self._blend
        members, training = [], None
        for member in blend.members:
            fitted = member.fitted
            if isinstance(fitted, Gaussian):
                raw = preprocessors[member.correction].filled(self.corrections.base.data.values)
                fitted, training = replace(fitted, known=np.empty(0)), raw[landmarks(len(raw))]
            members.append(Pipeline(preprocessors[member.correction], every, member.scaler, fitted))
        return FinalModel(tuple(members), self._classes, blend.mixture, training, blend.power)

    def listed(self, columns: Ints, correction: Correction) -> FinalModel:
        learner = self.settings.learner
        preprocessor, fold, scaler = self._fold(columns, correction, learner)
        if self.settings.automatic_model:
            fold = replace(fold, width=self._blend[0].width, kernel_at=self.kernel_at)
        fitted = learner.fit(fold, np.array([len(columns)]))[0]
        pipeline = Pipeline(preprocessor, columns, scaler, fitted)
        return FinalModel((pipeline,), self._classes, power=self._power)

    def pls(self, columns: Ints, correction: Correction) -> tuple[Pls, Floats, Floats]:
        """With its coefficients for each unit of the values, and each feature's VIP."""
        _, fold, scaler = self._fold(columns, correction, PLS)
        pls = next(fits(fold, np.array([len(columns)]), self.settings.automatic_model))
        # Of two classes, the second's coefficients say it all.
        coefficients = (pls.model.weights * scaler.factors)[len(self._classes) == 2 :]
        return pls, coefficients, pls.vip(fold.values)

    def _fold(
        self, columns: Ints, correction: Correction, learner: Learner
    ) -> tuple[Preprocessor, Fold, Scaler]:
        if not columns.size:
            raise InputError("Given every sample, this selector chose no feature.")
        preprocessor, spectra = self.preprocessed(correction)
        fold, scaler = fold_of(spectra.values[:, columns], self.design, self.settings, learner, 0)
        return preprocessor, with_power(fold, self._power), scaler
