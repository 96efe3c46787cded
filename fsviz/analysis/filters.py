"""A set of filters: where they lie, how far each moves between runs, and what more would gain."""

from dataclasses import dataclass

import numpy as np

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Dataset, Floats, Ints
from fsviz.metrics.intervals import Interval

MOST_COUNTED = 10


@dataclass(frozen=True, eq=False)
class Filters:
    spectra: Dataset  # as measured
    width: float
    centres: Floats
    nearest: Floats  # runs × centres: that run's own centre that lies nearest
    errors: dict[str, dict[int, Interval]]  # by target, and by the number of filters

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        columns: Ints,
        in_runs: list[Ints],
        errors: dict[str, dict[int, Interval]],
    ) -> "Filters":
        axis, width = analysis.selections.features.axis, analysis.results.settings.filter_width
        assert axis is not None and width
        centres = np.sort(axis[columns])
        own = [axis[run] for run in in_runs if run.size]
        nearest = [run[np.abs(run - centres[:, None]).argmin(axis=1)] for run in own]
        return cls(
            analysis.studied, width, centres, np.reshape(nearest, (-1, len(centres))), errors
        )

    @property
    def kept(self) -> Floats:
        """For each filter, the share of runs that have one within half a width of it."""
        return np.asarray((np.abs(self.nearest - self.centres) <= self.width / 2).mean(axis=0))

    @property
    def usual_moves(self) -> Floats:
        return np.asarray(np.median(np.abs(self.nearest - self.centres), axis=0))


def filters_of(analysis: Analysis, view: View) -> Filters | None:
    """Those of the model that is shown, if it has few."""
    models = analysis.models
    shown = models.shown(view)
    if not (shown.candidate.selector and 0 < len(shown.columns) <= 2 * MOST_COUNTED):
        return None
    k = int(analysis.errors.ks[shown.candidate.place])
    tops = analysis.selections.runs[shown.candidate.selector].top(k)
    errors = {
        limit.most: limit.choice.corrected.error
        for limit in models.published.within
        if limit.rule == view.model_rule and limit.most <= MOST_COUNTED and limit.choice.corrected
    }
    in_runs = [np.flatnonzero(top) for top in tops]
    return Filters.of(analysis, shown.columns, in_runs, {analysis.target.name: errors})
