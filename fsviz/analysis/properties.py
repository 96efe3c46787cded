"""Several properties of the same samples, side by side. Each has an ordinary study."""

from dataclasses import dataclass

import numpy as np

from fsviz.analysis.bands import Band
from fsviz.analysis.filters import Filters
from fsviz.analysis.shown_model import Performance
from fsviz.analysis.study import Analysis
from fsviz.caching import cached_attribute, cached_method
from fsviz.data import InputError, Ints
from fsviz.design.specimens import specimens_of
from fsviz.metrics.intervals import Interval
from fsviz.prediction.final import FinalModel
from fsviz.prediction.predictor import Score, scored
from fsviz.validation.sharing import Shared, shared_sets


@dataclass(frozen=True, eq=False)
class PropertyModel:
    analysis: Analysis
    model: FinalModel
    error: Interval  # corrected, if it can be
    performance: Performance
    tested: Score | None
    shared: bool = False  # its features are those of every property

    @property
    def spread(self) -> float:
        return float(self.analysis.results.design.amounts.std(ddof=1))

    @property
    def rpd(self) -> float:
        """From the error that is reported, so that it is corrected too."""
        return self.spread / self.error.value if self.error.value else np.nan


class Properties:
    def __init__(self, analyses: list[Analysis]) -> None:
        self.analyses = {analysis.target.name: analysis for analysis in analyses}
        self.first = analyses[0]

    @property
    def has_models(self) -> bool:
        return all(analysis.results.choice for analysis in self.analyses.values())

    @cached_attribute
    def bands(self) -> dict[str, list[Band]]:
        return {
            name: analysis.bands.confirmed(analysis.view())
            for name, analysis in self.analyses.items()
        }

    @cached_attribute
    def sharing(self) -> dict[str, list[str]]:
        """By feature: the properties for which it is confirmed."""
        found: dict[str, list[str]] = {}
        for name, analysis in self.analyses.items():
            for column in np.flatnonzero(analysis.bands.points(analysis.view())).tolist():
                found.setdefault(analysis.selections.features.names[column], []).append(name)
        return found

    @cached_method(16)
    def models(self, most: int | None) -> dict[str, PropertyModel]:
        """With `most`, so few features are measured for all the properties together."""
        if not self.has_models:
            raise InputError("Some properties have no model yet.")
        if not most:
            return {name: own_model(analysis) for name, analysis in self.analyses.items()}
        shared = self._shared(most)
        return {
            name: _shared_model(analysis, shared, place)
            for place, (name, analysis) in enumerate(self.analyses.items())
        }

    def filters(self, most: int | None) -> Filters | None:
        if not (most and self.has_models and self.first.results.settings.filter_width):
            return None
        shared, sizes = self._shared(most), range(1, len(self._sets) + 1)
        errors = {
            name: {size: self.models(size)[name].error for size in sizes} for name in self.analyses
        }
        return Filters.of(self.first, shared.columns, shared.in_runs, errors)

    @cached_attribute
    def _sets(self) -> list[Shared]:
        return shared_sets(
            [analysis.models.candidates.fitter for analysis in self.analyses.values()]
        )

    def _shared(self, most: int) -> Shared:
        if most < 1:
            raise InputError("The most features to measure should be at least 1.")
        within = [shared for shared in self._sets if _needed(shared.models[0]).size <= most]
        if not within:
            raise InputError(f"No model needs as few as {most} with this preprocessing.")
        return within[-1]


def _needed(model: FinalModel) -> Ints:
    return np.flatnonzero((model.from_readings or model).needs[0])


def own_model(analysis: Analysis) -> PropertyModel:
    shown = analysis.models.shown(analysis.view())
    return PropertyModel(analysis, shown.final, shown.error, shown.performance, shown.tested)


def _shared_model(analysis: Analysis, shared: Shared, place: int) -> PropertyModel:
    results, model, tested = analysis.results, shared.models[place], None
    performance = Performance(shared.cases[place], results.design, results.settings.seed)
    if results.partition.held_out:
        test = results.partition.tested
        truth = test.labels.values.astype(str)
        tested = scored(model.decided(test.values)[0], (), truth, specimens_of(test))
    error = performance.merits[0].interval
    return PropertyModel(analysis, model, error, performance, tested, shared=True)
