"""One study's results, and the objects that work out its views."""

from typing import Any

import numpy as np

from fsviz.analysis.bands import Bands
from fsviz.analysis.halves import Halves
from fsviz.analysis.maps import Maps
from fsviz.analysis.models import Models
from fsviz.analysis.samples import Samples
from fsviz.analysis.shuffled import Shuffled
from fsviz.analysis.stability import DECLARED, Stability, check_measures
from fsviz.analysis.view import View
from fsviz.caching import cached_attribute
from fsviz.data import MOST_CLASSES, Dataset, InputError, listing
from fsviz.measures.catalogue import ADJUSTED
from fsviz.metrics.errors import Errors
from fsviz.study.linear import linear_study
from fsviz.study.results import Results
from fsviz.target import Target
from fsviz.techniques import technique_of


class Analysis:
    """Nothing that it holds refers back to it, so it is freed as soon as it is dropped."""

    def __init__(
        self, results: Results, earlier: "Analysis | None" = None, tried: set[str] | None = None
    ) -> None:
        """`earlier` is that of the same study with fewer parts, whose work is kept."""
        self.results, self.selections = results, results.selections
        self.verdict = results.current_verdict
        # The other models that have been tried on the test set.
        self.tried: set[str] = earlier.tried if earlier else tried or set()
        self.samples: Samples = earlier.samples if earlier else Samples(results)
        samples = self.samples
        values = (lambda: samples.processed.values) if results.spectra else None
        self.stability: Stability = (
            earlier.stability
            if earlier
            else Stability(self.selections, results.settings.seed, values)
        )
        self.maps: Maps = earlier.maps if earlier else Maps(self.stability)
        self.shuffled = Shuffled(self.stability, results.shuffles)
        self.halves: Halves | None = earlier.halves if earlier else None
        if results.refits and not self.halves:
            self.halves = Halves(self.stability, results.refits)
        self._models: Models | None = earlier._models if earlier else None
        if results.choice and not self._models:
            self._models = Models(results, samples, self.tried)
        self.bands: Bands = Bands(results, samples, self.stability, self.halves)
        if earlier and earlier.halves is self.halves:
            self.bands = earlier.bands

    @property
    def studied(self) -> Dataset:
        return self.samples.studied

    @property
    def target(self) -> Target:
        return self.samples.studied.labels

    @property
    def errors(self) -> Errors:
        assert self.results.errors
        return self.results.errors

    @property
    def models(self) -> Models:
        assert self._models
        return self._models

    def with_linear_model(self, view: View) -> tuple["Analysis", View]:
        """Those in which the model that is shown has a formula: these, or else a study for that."""
        shown = self.models.shown(view)
        if shown.columns.size and shown.final.is_linear:
            return self, view
        kept = {"model_rule", "model_most", "positive", "specificity", "prevalence"}
        return self._linear, self._linear.view(**view.model_dump(include=kept))

    @cached_attribute
    def _linear(self) -> "Analysis":
        return Analysis(linear_study(self.results))

    @property
    def has_volcano(self) -> bool:
        return self.results.has_samples and technique_of(self.studied).volcano

    @property
    def profiles(self) -> tuple[str, ...]:
        """What can be drawn along the axis."""
        spectra = self.results.spectra
        if self.selections.features.axis is None:
            return ("means", "scores") if self.has_volcano else ()
        labelled = spectra and spectra.target is not None and np.ptp(spectra.y) > 0
        few = spectra and len(spectra.classes or ()) <= MOST_CLASSES
        return ("means", "difference", "scores") if labelled and few else ("means", "scores")

    @property
    def default_k(self) -> int:
        features = len(self.selections.features)
        k = 50 if features >= 500 else 20 if features >= 100 else max(1, min(10, features // 4))
        return min(k, self.stability.largest_k)

    def view(self, **chosen: Any) -> View:
        """The default view, with the given choices checked and put in."""
        if unknown := chosen.keys() - View.model_fields.keys():
            raise InputError(f"A view has no “{min(unknown)}”.")
        values = self._defaults() | {k: v for k, v in chosen.items() if v is not None}
        if values["k"] not in range(1, self.stability.largest_k + 1):
            raise InputError(f"k must be a whole number from 1 to {self.stability.largest_k}.")
        view = View.checked(values)
        self._check_names(view)
        runs = self.selections.runs
        shown = tuple(name for name in runs if name in view.selectors)
        spectral = self.selections.features.axis is not None
        tidy = {
            "selectors": shown,
            "measures": tuple(dict.fromkeys(view.measures)),
            "focus": tuple(
                (n, run) for n, run in view.focus if n in shown and 0 <= run < len(runs[n])
            ),
            "zoom": tuple(sorted(view.zoom)) if spectral and len(set(view.zoom)) == 2 else (),
            "profile": view.profile if view.profile in self.profiles else "means",
            "pair": view.pair if view.pair in range(len(self.bands.pairs)) else None,
            "lifted": view.lifted if view.lifted in shown else None,
            "curves": view.curves if self.halves else "runs",
        }
        return view.model_copy(update=tidy)

    def _defaults(self) -> dict[str, Any]:
        ranked_lists = not self.stability.obstacle("jensen_shannon")
        sizes = ((self.results.spectra and self.results.spectra.classes) or {"": 1}).values()
        paper = self.results.settings.preset and not self.stability.obstacle("spearman")
        drawn = "processed" if self.results.spectra and self.studied.treatment else "raw"
        return {
            "spectrum": drawn,
            "sample_spectra": drawn,
            "k": self.default_k,
            "selectors": tuple(self.selections.runs),
            "measures": ("kuncheva", "jensen_shannon" if ranked_lists else "jensen_shannon_subset"),
            "map_measure": "spearman" if paper else "kuncheva",
            "error": "balanced" if max(sizes) > 1.5 * min(sizes) else "plain",
            "tolerance": self.stability.default_tolerance,
        }

    def _check_names(self, view: View) -> None:
        for name in filter(None, (*view.selectors, view.model_selector)):
            if name not in self.selections.runs:
                raise InputError(f"This study has no selector “{name}”.")
        for name in (*view.measures, view.map_measure):
            check_measures([name])
            if name in ADJUSTED and (obstacle := self.stability.obstacle(name)):
                raise InputError(f"{DECLARED[name].label} {obstacle}.")
        check_positive(view.positive, self.results.spectra)


def check_positive(name: str | None, data: Dataset | None) -> None:
    classes = list((data and data.classes) or ())
    if name and (len(classes) != 2 or name not in classes):
        known = f"Here there are {listing(classes)}." if classes else "Here there are no classes."
        raise InputError(f"The positive class must be one of exactly two. {known}")
