"""Where the samples differ: the confirmed bands, and what else the selectors pick."""

from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np

from fsviz.analysis.assignments import air_between, assignment
from fsviz.analysis.halves import Halves
from fsviz.analysis.samples import Samples
from fsviz.analysis.stability import Stability
from fsviz.analysis.view import View
from fsviz.caching import cached_attribute, cached_method
from fsviz.data import Floats, Ints, Mask, Ordinate
from fsviz.inference.contrasts import Contrasts, Effect, Pair
from fsviz.inference.permutation import winsorised
from fsviz.inference.records import Comparison, Replication
from fsviz.inference.single_features import SingleFeatures
from fsviz.inference.stretches import near, regions, span_name, span_of
from fsviz.metrics.intervals import Interval
from fsviz.numerics.amounts import are_logarithms, logarithms
from fsviz.preprocessing.corrections import derivative_reach
from fsviz.preprocessing.recipe import Preprocessor, parsed
from fsviz.selection import Runs, usual_top
from fsviz.study.results import Results
from fsviz.techniques import SPECTRA, technique_of

MOST_COMPARED = 12  # bands, in the picture of the pairs


@dataclass(frozen=True, eq=False)
class Band:
    members: Ints  # features
    peak: int  # where the difference is largest; if it is not confirmed, the best ranked
    span: tuple[float, float] | None  # on the axis, lowest first
    name: str
    p_adjusted: float  # the least of its points'; NaN for uploaded rankings
    confirmed: bool
    effect: Effect | None
    pair: Pair | None = None  # with one, the effect codes its first class 1 and its second 0
    replication: Replication | None = None
    share: float = np.nan  # of all runs, those with part of the band in their top k
    found_again: float = np.nan  # the same, of the runs on halves
    selectors: tuple[str, ...] = ()  # those whose own consensus top k touches it
    explained_by: str = ""  # the covariate without which it would be confirmed
    hint: str = ""
    air: str = ""

    @property
    def size(self) -> Interval:
        """For a pair, of its first class less its second. Otherwise the effect's own."""
        size = self.effect.size if self.effect else Interval(np.nan, np.nan, np.nan)
        turned = self.pair and self.effect and self.effect.first == 0
        return Interval(-size.value, -size.high, -size.low) if turned else size


class Bands:
    def __init__(
        self, results: Results, samples: Samples, stability: Stability, halves: Halves | None
    ) -> None:
        self._results, self._samples = results, samples
        self._stability, self._halves = stability, halves
        self.test, self.level = results.bands, results.current_verdict.band_level
        self._features = results.selections.features

    @property
    def pairs(self) -> list[Pair]:
        """With three classes or more."""
        return [compared.pair for compared in self.test.pairs if compared.pair] if self.test else []

    def pair_of(self, view: View) -> Pair | None:
        return None if view.pair is None else self.pairs[view.pair]

    def is_raw(self, view: View) -> bool:
        """Whether the reader has set the allowance for scatter aside."""
        return bool(self.test and self.test.raw and view.bands_on == "raw")

    def comparison(self, view: View, pair: int | None = None) -> Comparison | None:
        """None for uploaded rankings."""
        if not self.test:
            return None
        if pair is not None:
            return self.test.pairs[pair]
        return self.test.raw if self.is_raw(view) else self.test.overall

    def points(self, view: View, pair: int | None = None) -> Mask:
        """The confirmed features."""
        found = self.comparison(view, pair)
        return found.band >= 0 if found else np.zeros(len(self._features), bool)

    @cached_attribute
    def described(self) -> Preprocessor:
        """Raw rows → the values that directions and sizes are of, but for scatter."""
        if self.test:
            return self.test.described
        return self._results.settings.recipe(self._samples.studied).fit_all()[0]

    @property
    def ordinate(self) -> Ordinate:
        return self.described.result.ordinate

    @property
    def sign(self) -> int:
        """−1 where a low value is a strong band."""
        return -1 if self.ordinate in ("transmittance", "reflectance") else 1

    @cached_method(2)
    def _preprocessed(self, raw: bool) -> Floats:
        rows = self._samples.studied.values
        return self.test.preprocessed(rows, raw) if self.test else self.described(rows).values

    @cached_method(2)
    def values(self, raw: bool, pair: Pair | None) -> Floats:
        values = self._preprocessed(raw)
        return self.test.corrected(values, raw, pair) if self.test else values

    @cached_method(32)
    def _units(self, raw: bool, pair: Pair | None) -> Contrasts:
        units = Contrasts.of(self.values(raw, pair), self._results.design)
        return units.between(*pair) if pair else units

    @cached_method(32)
    def single_features(self, raw: bool, pair: Pair | None = None) -> SingleFeatures:
        return SingleFeatures.of(self._units(raw, pair))

    @cached_method(32)
    def fold_changes(self, raw: bool, pair: Pair | None = None) -> Floats | None:
        """Ratios of geometric means. None for a quantity, and for logarithms of unknown base."""
        data, single = self._samples.studied, self.single_features(raw, pair)
        if single.difference is None or not technique_of(data).volcano:
            return None
        steps = [parsed(text)[0] for text in self.described.steps]
        if any(step.name in ("log", "log_amounts") for step in steps):
            return None if any(step.corrects for step in steps) else 10**single.difference
        if are_logarithms(data.values) or self.values(raw, pair).min() < 0:
            return None
        units = Contrasts.of(logarithms(self.values(raw, pair)), self._results.design)
        units = units.between(*pair) if pair else units
        detected = np.isfinite(units.values).all(axis=0)
        logs = replace(units, values=np.where(detected, units.values, 0))
        return np.where(detected, 10 ** single.between_classes(logs), np.nan)

    @cached_method(4096)
    def _effect(self, columns: tuple[int, ...], raw: bool, pair: Pair | None) -> Effect:
        """Where a few wild values hide most of it, that of the values as they were tested."""
        level = self._units(raw, pair).mean_of(np.array(columns))
        tamed = replace(level, values=winsorised(level.centred(level.values)))
        plain, tested = level.correlations()[:, 0], tamed.correlations()[:, 0]
        hidden = plain @ tested < tested @ tested / 2
        return (tamed if hidden else level).effect(self.sign)

    def spectra_columns(self, members: Ints) -> Ints:
        """Spectra that came with uploaded rankings may have other features than those."""
        theirs, span = self._samples.studied.features, span_of(self._features, members)
        if self._results.has_samples:
            return members
        if span is None or theirs.axis is None:
            return np.array([theirs.names.index(self._features.names[members[0]])])
        outside = np.maximum(np.maximum(span[0] - theirs.axis, theirs.axis - span[1]), 0)
        return np.flatnonzero(outside == outside.min())

    def _band(self, members: Ints, peak: int, of: Comparison | None) -> Band:
        features, spectra, pair = self._features, self._results.spectra, of.pair if of else None
        effect, least = None, float(of.p[members].min()) if of else np.nan
        confirmed = least <= self.level
        if spectra and spectra.target and np.ptp(spectra.y) > 0:
            raw = bool(self.test and of is self.test.raw)
            effect = self._effect(tuple(self.spectra_columns(members).tolist()), raw, pair)
            as_tested = not derivative_reach(self._results.settings.steps)
            if confirmed and as_tested and (pair or not self.pairs):  # so its direction is shown
                effect = replace(effect, clear=not np.isnan(effect.size.value))
        span, name = span_of(features, members), span_name(features, members)
        band = Band(members, peak, span, name, least, confirmed, effect, pair)
        if features.axis is None or span is None:
            return band
        technique = technique_of(spectra) if spectra else SPECTRA
        emitted = not technique.absorbs or (spectra and spectra.ordinate == "intensity")
        air = air_between(*span) if features.unit == "cm-1" and not emitted else ""
        hint = assignment(features.axis[peak], features.unit, technique)
        return replace(band, hint=hint, air=air)

    def confirmed(self, view: View, pair: int | None = None) -> list[Band]:
        """Whatever k is, surest first."""
        found = self.comparison(view, pair)
        return self._confirmed(found) if found else []

    @cached_method(None)
    def _confirmed(self, of: Comparison) -> list[Band]:
        found = zip_longest(of.members(), of.peaks.tolist(), of.replications)
        return [
            replace(self._band(members, peak, of), replication=replication)
            for members, peak, replication in found
        ]

    def by_pair(self, view: View) -> list[list[Band]]:
        """Pairs × the leading bands of all pairs, which take turns to name one."""
        own = [self.confirmed(view, pair) for pair in range(len(self.pairs))]
        leading: list[Band] = []
        for band in filter(None, chain(*zip_longest(*own))):
            if len(leading) < MOST_COMPARED and not any(_overlap(band, b) for b in leading):
                leading.append(band)
        leading.sort(key=lambda band: band.span or (0, 0), reverse=self._features.descending)
        pairs = self.test.pairs if self.test else ()
        return [[self._at_its_peak(band, of) for band in leading] for of in pairs]

    def _at_its_peak(self, band: Band, of: Comparison) -> Band:
        """Another pair's band. That this pair differs at its edge does not confirm it."""
        p = float(of.p[band.peak])
        own = self._band(band.members, band.peak, of)
        return replace(own, p_adjusted=p, confirmed=p <= self.level)

    def between(self, band: Band, pair: Pair, raw: bool) -> Effect:
        return self._effect(tuple(band.members.tolist()), raw, pair)

    def listed(self, view: View, most: int | None = None) -> list[Band]:
        """The confirmed bands, then the rest of the pooled top k; and how often each is picked."""
        bands = [*self.confirmed(view)[:most], *self.unconfirmed(view, most)][:most]
        if not view.selectors:
            return bands
        picks = self._picks(view.selectors, view.k)
        return [picks.told(band, self._around(band)) for band in bands]

    def unconfirmed(self, view: View, most: int | None = None) -> list[Band]:
        """The pooled top k's stretches outside the confirmed bands, most often picked first."""
        if not view.selectors:
            return []
        return self._unconfirmed(view.selectors, view.k, self.comparison(view), most)

    @cached_method(128)
    def _unconfirmed(
        self, selectors: tuple[str, ...], k: int, of: Comparison | None, most: int | None
    ) -> list[Band]:
        consensus, picks = self._stability.pooled(selectors), self._picks(selectors, k)
        free = np.ones(len(self._features), bool)
        if of:
            free = ~near(self._features, of.band >= 0, self._reach)
        voters = [self._stability.runs[name] for name in self._stability.voters(selectors)]
        top = usual_top(voters, k, consensus)
        found = regions(self._features, top[free[top]], consensus.scored & free)
        place = np.argsort(consensus.order)
        found.sort(key=lambda members: (-picks.share(members), place[members].min()))
        return [
            replace(
                self._band(members, int(members[place[members].argmin()]), of),
                explained_by=self.explained_by(members),
            )
            for members in found[:most]
        ]

    @property
    def _reach(self) -> int:
        """A derivative ranks a peak's flanks, and the test confirms its top."""
        return derivative_reach(self._results.selections.correction)

    def _around(self, band: Band) -> Ints:
        if not (band.confirmed and self._reach):
            return band.members
        own = np.isin(np.arange(len(self._features)), band.members)
        return np.flatnonzero(near(self._features, own, self._reach))

    @cached_method(4)
    def _picks(self, selectors: tuple[str, ...], k: int) -> "_Picks":
        runs = {name: self._stability.runs[name] for name in selectors}
        halves = self._halves and [self._halves.runs[name] for name in selectors]
        return _Picks(
            _chosen(list(runs.values()), k),
            _chosen(halves, k) if halves else None,
            {name: usual_top([own], k, own.consensus) for name, own in runs.items()},
        )

    def explained_by(self, members: Ints) -> str:
        if not self.test or self.test.explained_by is None:
            return ""
        causes = self.test.explained_by[members]
        causes = causes[causes >= 0]
        return (
            self._results.settings.covariates[np.bincount(causes).argmax()] if causes.size else ""
        )


@dataclass(frozen=True, eq=False)
class _Picks:
    """What the selectors take at one k."""

    in_runs: Mask  # runs × features
    on_halves: Mask | None
    by_selector: dict[str, Ints]

    def share(self, members: Ints) -> float:
        return _touching(self.in_runs, members)

    def told(self, band: Band, points: Ints) -> Band:
        return replace(
            band,
            share=self.share(points),
            found_again=np.nan if self.on_halves is None else _touching(self.on_halves, points),
            selectors=tuple(n for n, top in self.by_selector.items() if np.isin(top, points).any()),
        )


def _overlap(band: Band, other: Band) -> bool:
    shared = len(np.intersect1d(band.members, other.members))
    return shared > max(len(band.members), len(other.members)) / 2


def _chosen(pooled: list[Runs], k: int) -> Mask:
    return np.vstack([runs.top(k) & ~runs.unscored for runs in pooled])


def _touching(chosen: Mask, members: Ints) -> float:
    return float(chosen[:, members].any(axis=1).mean())
