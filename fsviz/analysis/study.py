"""One study's results, with all that is worked out from them."""

from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from fsviz.analysis.maps import Maps
from fsviz.analysis.stability import DECLARED, Stability, check_measures
from fsviz.analysis.suspicions import suspicions
from fsviz.analysis.view import TABS, View
from fsviz.checked import split_names
from fsviz.data import Array, Dataset, Floats, InputError, Ints
from fsviz.measures.catalogue import ADJUSTED
from fsviz.preprocessing.recipe import Recipe
from fsviz.ranking import Consensus, Runs
from fsviz.study.results import Results, Shuffle


class Analysis:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.ranked = results.ranked
        values = (lambda: self.processed.values) if results.spectra else None
        self.stability = Stability(results.ranked, results.settings.seed, values)
        self._shuffled = lru_cache(8192)(self._shuffled_curve)
        self.maps = Maps(self.stability)
        self.pooled = lru_cache(8)(self._pooled)

    def _pooled(self, selectors: tuple[str, ...]) -> Consensus:
        return Consensus.of([self.ranked.runs[name] for name in selectors])

    @cached_property
    def processed(self) -> Dataset:
        spectra = self.results.spectra
        assert spectra
        return Recipe.of(spectra, self.results.settings.preprocessing).whole(spectra)

    @cached_property
    def default_tolerance(self) -> float:
        """Two points to each side, rounded up."""
        axis = self.ranked.features.axis
        if axis is None or not np.ptp(axis):
            return 0.0
        reach = 2 * float(np.median(np.diff(np.unique(axis))))
        unit = 10 ** np.floor(np.log10(reach))
        return float(f"{np.ceil(reach / unit - 1e-9) * unit:.1g}")

    @cached_property
    def suspicions(self) -> list[str]:
        return suspicions(self.results.data) if isinstance(self.results.data, Dataset) else []

    @property
    def has_shuffles(self) -> bool:
        """Whether the study has any, or will have."""
        return bool(self.ranked.scheme and self.results.settings.shuffles)

    def shuffled(self, selector: str, measure: str) -> tuple[Ints, Floats] | None:
        """The values of k, and the curve of each shuffle that has finished."""
        ks = self.stability.measure(measure).sizes(self.ranked.runs[selector])
        curves = [self._shuffled(s, selector, measure) for s in self.results.shuffles]
        known = [curve for curve in curves if curve is not None]
        return (ks, np.array(known, float)) if known else None

    def _shuffled_curve(self, shuffle: Shuffle, selector: str, measure: str) -> Array | None:
        declared = self.stability.measure(measure)
        ks = declared.sizes(self.ranked.runs[selector])
        if selector in shuffle.curves and measure in shuffle.measures:
            curve = shuffle.curves[selector][shuffle.measures.index(measure)]
            return np.asarray(np.interp(ks, shuffle.ks, curve))
        if selector not in shuffle.lists or declared.needs == "full":
            return None
        lists = shuffle.lists[selector]
        scores = np.full((len(lists), len(self.ranked.features)), np.nan)
        np.put_along_axis(scores, lists, -np.arange(1.0, lists.shape[1] + 1)[None], axis=1)
        curve = declared.curve(Runs.from_scores(scores, ties="order"), ks[ks <= lists.shape[1]])
        return np.pad(curve, (0, len(ks) - len(curve)), constant_values=np.nan)

    def shuffled_at(self, selector: str, measure: str, k: int) -> float | None:
        found = self.shuffled(selector, measure)
        return found and float(np.interp(k, found[0], found[1].mean(axis=0)))

    @property
    def default_k(self) -> int:
        features = len(self.ranked.features)
        k = 50 if features >= 500 else 20 if features >= 100 else max(1, min(10, features // 4))
        return min(k, self.stability.largest_k)

    def view(self, **chosen: Any) -> View:
        """The default view, with the given choices checked and put in."""
        ranked_lists = not self.stability.obstacle("jensen_shannon")
        sizes = ((self.results.spectra and self.results.spectra.classes) or {"": 1}).values()
        defaults = {
            "k": self.default_k,
            "selectors": self.ranked.runs,
            "measures": ("kuncheva", "jensen_shannon" + ("" if ranked_lists else "_subset")),
            "map_measure": "spearman"
            if self.results.settings.preset and not self.stability.obstacle("spearman")
            else "kuncheva",
            "error": "balanced" if max(sizes) > 1.5 * min(sizes) else "plain",
            "focus": (),
            "tolerance": self.default_tolerance,
        }
        if unknown := chosen.keys() - View.__dataclass_fields__.keys():
            raise InputError(f"A view has no “{min(unknown)}”.")
        values: dict[str, Any] = defaults | {k: v for k, v in chosen.items() if v is not None}
        values |= {name: split_names(values[name]) for name in ("selectors", "measures")}
        for name in values["selectors"]:
            if name not in self.ranked.runs:
                raise InputError(f"This study has no selector “{name}”.")
        for name in (*values["measures"], values["map_measure"]):
            check_measures([name])
            if name in ADJUSTED and (obstacle := self.stability.obstacle(name)):
                raise InputError(f"{DECLARED[name].label} {obstacle}.")
        if not 0 <= (delta := float(values["tolerance"])) < np.inf:
            raise InputError("The tolerance δ must be 0 or more.")

        def with_delta(name: str) -> str:
            return f"{name} {delta}" if name in ADJUSTED else name

        values |= {"tolerance": delta, "map_measure": with_delta(values["map_measure"])}
        if values["k"] not in range(1, self.stability.largest_k + 1):
            raise InputError(f"k must be a whole number from 1 to {self.stability.largest_k}.")
        values["k"] = int(values["k"])
        values["selectors"] = tuple(s for s in self.ranked.runs if s in values["selectors"])
        values["measures"] = tuple(dict.fromkeys(map(with_delta, values["measures"])))
        values["focus"] = tuple(
            (name, int(run))
            for name, run in values["focus"]
            if name in values["selectors"] and run in range(len(self.ranked.runs[name]))
        )
        view = View(**values)
        if view.map_points not in ("runs", "selectors") or view.map_dimensions not in (2, 3):
            raise InputError("A map shows “runs” or “selectors”, in 2 or 3 dimensions.")
        if view.tab not in TABS or view.error not in ("plain", "balanced"):
            raise InputError("The error is “plain” or “balanced”.")
        if view.spectrum not in ("raw", "processed"):
            raise InputError("The spectrum is “raw” or “processed”.")
        return replace(view, overlays=tuple(view.overlays))
