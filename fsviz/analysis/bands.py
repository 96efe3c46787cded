"""Where the samples differ: the regions of the consensus top k, and the confirmed stretches."""

from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from fsviz.analysis.assignments import air_between, assignment
from fsviz.analysis.halves import Halves
from fsviz.analysis.replication import replication_p
from fsviz.analysis.samples import Samples
from fsviz.analysis.stability import Stability
from fsviz.analysis.stretches import regions, span_name, span_of, unbroken, with_adjoining
from fsviz.analysis.view import View
from fsviz.caching import cached_method
from fsviz.data import Floats, Ints, Mask, Ordinate
from fsviz.inference.contrasts import Contrasts, Effect
from fsviz.inference.records import LEVEL
from fsviz.metrics.intervals import Interval
from fsviz.preprocessing.corrections import derivative_reach
from fsviz.preprocessing.recipe import Preprocessor
from fsviz.selection import Runs, usual_top
from fsviz.study.results import Results

Pair = tuple[int, int | None]  # two classes, or one and all the rest
MOST_COMPARED = 12  # bands, in the picture of the pairs


@dataclass(frozen=True, eq=False)
class Band:
    members: Ints  # features, along the axis
    peak: int  # the best of them
    span: tuple[float, float] | None  # on the axis, lowest first
    name: str
    p_adjusted: float  # the least of its points'; NaN for uploaded rankings
    confirmed: bool
    effect: Effect | None
    pair: Pair | None = None  # with one, the effect codes its first class 1 and its second 0
    share: float = np.nan  # of all runs, those with part of the band in their top k
    found_again: float = np.nan  # the same, of the runs on halves
    selectors: tuple[str, ...] = ()  # those whose own consensus top k touches it
    explained_by: str = ""  # the covariate without which it would be confirmed
    p_test: float = np.nan  # on the test set, in its direction, adjusted over the bands
    hint: str = ""
    air: str = ""

    @property
    def size(self) -> Interval:
        """For a pair, of its first class less its second. Otherwise the effect's own."""
        size = self.effect.size if self.effect else Interval(np.nan, np.nan, np.nan)
        turned = self.pair and self.effect and self.effect.first == 0
        return Interval(-size.value, -size.high, -size.low) if turned else size

    @property
    def replicated(self) -> bool | None:
        return None if np.isnan(self.p_test) else self.p_test <= LEVEL


class Bands:
    def __init__(
        self, results: Results, samples: Samples, stability: Stability, halves: Halves | None,
        level: float,
    ) -> None:  # fmt: skip
        self._results, self._samples = results, samples
        self._stability, self._halves = stability, halves
        self.test, self.level = results.bands, level
        self._features = results.selections.features

    @property
    def pairs(self) -> list[Pair]:
        """With three classes or more."""
        if not self.test or self.test.pairs is None:
            return []
        return [(a, None if b < 0 else b) for a, b in self.test.pairs.tolist()]

    def is_raw(self, view: View) -> bool:
        """Whether the reader has set the allowance for scatter aside."""
        return bool(self.test and self.test.p_raw is not None and view.bands_on == "raw")

    def p(self, view: View, pair: int | None = None) -> Floats | None:
        """For each feature. None for uploaded rankings."""
        if self.test and pair is not None and self.test.p_pairs is not None:
            return np.asarray(self.test.p_pairs[pair])
        if not self.test:
            return None
        return self.test.p_raw if self.is_raw(view) else self.test.p

    def confirmed(self, view: View, pair: int | None = None) -> Mask:
        p = self.p(view, pair)
        return np.zeros(len(self._features), bool) if p is None else p <= self.level

    @cached_method(2)
    def described(self, raw: bool) -> Preprocessor:
        """Raw rows → the values that directions and sizes are of."""
        if not self.test:
            return self._results.settings.recipe(self._samples.studied).fit_all()[0]
        found = self.test.described
        undone = raw and self.test.scatter == "corrected"
        return replace(found, transforms=found.transforms[:-1]) if undone else found

    @property
    def ordinate(self) -> Ordinate:
        return self.described(False).result.ordinate

    @property
    def sign(self) -> int:
        """−1 where a low value is a strong band."""
        return -1 if self.ordinate in ("transmittance", "reflectance") else 1

    @cached_method(2)
    def values(self, raw: bool) -> Floats:
        return self.described(raw)(self._samples.studied.values).values

    @cached_method(32)
    def _contrasts(self, raw: bool, pair: Pair | None) -> Contrasts:
        if pair:
            return self._contrasts(raw, None).between(*pair)
        return Contrasts.of(self.values(raw), self._results.design)

    @cached_method(4096)
    def _effect(
        self, columns: tuple[int, ...], raw: bool, pair: Pair | None
    ) -> tuple[Effect, Ints]:
        contrasts = self._contrasts(raw, pair)
        alike = contrasts.alike_points(np.array(columns))
        return contrasts.effect(alike, self.sign), alike

    def spectra_columns(self, members: Ints) -> Ints:
        """Spectra that came with uploaded rankings may have other features than those."""
        theirs, span = self._samples.studied.features, span_of(self._features, members)
        if self._results.has_samples:
            return members
        if span is None or theirs.axis is None:
            return np.array([theirs.names.index(self._features.names[members[0]])])
        outside = np.maximum(np.maximum(span[0] - theirs.axis, theirs.axis - span[1]), 0)
        return np.flatnonzero(outside == outside.min())

    def _band(self, members: Ints, peak: int, view: View, pair: int | None = None) -> Band:
        features, spectra, p = self._features, self._results.spectra, self.p(view, pair)
        classes = None if pair is None else self.pairs[pair]
        effect, least = None, np.nan if p is None else float(p[members].min())
        if spectra and spectra.target and np.ptp(spectra.y) > 0:
            columns = tuple(self.spectra_columns(members).tolist())
            effect = self._effect(columns, self.is_raw(view) and not classes, classes)[0]
        span, name = span_of(features, members), span_name(features, members)
        band = Band(members, peak, span, name, least, least <= self.level, effect, classes)
        if features.axis is None or span is None:
            return band
        technique = spectra.technique if spectra else "unknown"
        emitted = technique == "raman" or (spectra and spectra.ordinate == "intensity")
        air = air_between(*span) if features.unit == "cm-1" and not emitted else ""
        return replace(
            band, hint=assignment(features.axis[peak], features.unit, technique), air=air
        )

    def stretches(self, view: View, pair: int | None = None) -> list[Band]:
        """Unbroken runs of confirmed points, whatever k is; surest and then widest first."""
        return self._stretches(view.bands_on, pair)

    @cached_method(64)
    def _stretches(self, bands_on: str, pair: int | None) -> list[Band]:
        view = View.checked({"bands_on": bands_on})
        runs = unbroken(self._features, self.confirmed(view, pair))
        if not runs:
            return []
        contrasts = self._contrasts(
            self.is_raw(view) and pair is None, None if pair is None else self.pairs[pair]
        )
        if pair is not None or not self.pairs:  # only two classes or a quantity have one way
            runs = [part for run in runs for part in _each_way(run, contrasts.leaning(run)[0])]
        peaks = (int(run[np.square(contrasts.leaning(run)).sum(axis=0).argmax()]) for run in runs)
        found = [self._band(run, peak, view, pair) for run, peak in zip(runs, peaks, strict=True)]
        return sorted(found, key=lambda band: (band.p_adjusted, -_strength(band)))

    def by_pair(self, view: View) -> list[list[Band]]:
        """Pairs × the leading bands of all pairs, which take turns to name one."""
        own = [self.stretches(view, pair) for pair in range(len(self.pairs))]
        leading: list[Band] = []
        for band in filter(None, chain(*zip_longest(*own))):
            if len(leading) < MOST_COMPARED and not any(_much_the_same(band, b) for b in leading):
                leading.append(band)
        leading.sort(key=lambda band: band.span or (0, 0), reverse=self._features.descending)
        return [
            [self._band(band.members, band.peak, view, pair) for band in leading]
            for pair in range(len(own))
        ]

    def between(self, band: Band, pair: Pair, raw: bool) -> Effect:
        return self._effect(tuple(band.members.tolist()), raw, pair)[0]

    def listed(self, view: View, most: int | None = None) -> list[Band]:
        """The regions of the pooled top k, most often chosen first."""
        return list(self._listed(view.selectors, view.k, view.bands_on, most))

    @cached_method(128)
    def _listed(
        self, selectors: tuple[str, ...], k: int, bands_on: str, most: int | None
    ) -> list[Band]:
        if not selectors:
            return []
        view = View.checked({"selectors": selectors, "k": k, "bands_on": bands_on})
        features, runs = self._features, {n: self._stability.runs[n] for n in view.selectors}
        consensus = self._stability.pooled(view.selectors)
        place, chosen = np.argsort(consensus.order), _chosen(list(runs.values()), view.k)
        again = self._halves and [self._halves.runs[name] for name in runs]
        on_halves = _chosen(again, view.k) if again else None
        own = {name: usual_top([each], view.k, each.consensus) for name, each in runs.items()}
        found = regions(
            features, usual_top(list(runs.values()), view.k, consensus), consensus.scored
        )
        # A derivative ranks a peak's flanks, and the test confirms its top.
        if reach := derivative_reach(self._results.selections.correction):
            found = with_adjoining(features, found, unbroken(features, self.confirmed(view)), reach)
        shares = [(members, _touching(chosen, members)) for members in found]
        shares.sort(key=lambda region: (-region[1], place[region[0]].min()))
        tested = self._results.has_samples and self._results.partition.held_out
        bands = [
            replace(
                band := self._band(members, int(members[place[members].argmin()]), view),
                share=share,
                found_again=np.nan if on_halves is None else _touching(on_halves, members),
                selectors=tuple(name for name, top in own.items() if np.isin(top, members).any()),
                explained_by="" if band.confirmed else self.explained_by(members),
            )
            for members, share in shares[: None if tested else most]
        ]
        return self._replicated(bands, view)[:most] if tested else bands

    def explained_by(self, members: Ints) -> str:
        if not self.test or self.test.explained_by is None:
            return ""
        causes = self.test.explained_by[members]
        causes = causes[causes >= 0]
        return (
            self._results.settings.covariates[np.bincount(causes).argmax()] if causes.size else ""
        )

    def _replicated(self, bands: list[Band], view: View) -> list[Band]:
        raw = self.is_raw(view)
        claimed = [band for band in bands if band.confirmed and band.effect]
        claims = [self._effect(tuple(band.members.tolist()), raw, None) for band in claimed]
        p = replication_p(self._results, self._test_values(raw), claims, self.sign)
        by_band = dict(zip(claimed, p.tolist(), strict=True))
        return [replace(band, p_test=by_band.get(band, np.nan)) for band in bands]

    @cached_method(2)
    def _test_values(self, raw: bool) -> Floats:
        return self.described(raw).each(self._results.partition.tested.values)[0]


def _each_way(run: Ints, leaning: Floats) -> list[Ints]:
    """A band that rises and its neighbour that falls are two."""
    return np.split(run, np.flatnonzero(np.diff(leaning > 0)) + 1)


def _much_the_same(band: Band, other: Band) -> bool:
    shared = len(np.intersect1d(band.members, other.members))
    return shared > max(len(band.members), len(other.members)) / 2


def _strength(band: Band) -> float:
    return abs(float(np.nan_to_num(band.effect.size.value))) if band.effect else 0.0


def _chosen(pooled: list[Runs], k: int) -> Mask:
    return np.vstack([runs.top(k) & ~runs.unscored for runs in pooled])


def _touching(chosen: Mask, members: Ints) -> float:
    return float(chosen[:, members].any(axis=1).mean())
