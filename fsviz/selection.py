"""What selectors choose: rankings, subsets or subsets by size; their ties and consensus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from fsviz.data import Array, Floats, Ints, Mask, column_blocks
from fsviz.design.streams import Stream, generator

Ties = Literal["random", "order"]
Kind = Literal["full", "partial", "subset", "sized"]

ROUNDING = 1e-10  # relative, so that tiny p-values stay apart


def tie_order(features: int, run: int, seed: int, ties: Ties) -> Ints:
    """Which of two equal scores goes first. Every selector shares it within a run."""
    if ties == "order":
        return np.arange(features)
    return generator(seed, Stream.TIES, run).permutation(features)


def best_first(scores: Array, priority: Ints) -> Ints:
    """One run's features from best to worst, with unlisted ones last."""
    values = scores.astype(float)[priority]
    by_score = np.argsort(-values)
    level = np.cumsum(_starts_tie(values[by_score]))
    within_ties: Ints = np.sort(level * len(values) + by_score) % len(values)
    return priority[within_ties]


def _starts_tie(descending: Floats) -> Mask:
    """Where sorted scores fall by more than rounding error."""
    starts = np.ones(descending.shape, bool)
    better, worse = descending[..., :-1], descending[..., 1:]
    with np.errstate(invalid="ignore"):
        close = np.abs(better - worse) < ROUNDING * np.abs(worse)
    starts[..., 1:] = ~(close | (better == worse) | np.isnan(better))
    return starts


@dataclass(frozen=True, eq=False)
class Scores:
    """A score for each feature. Higher is better, and −∞ is unscored."""

    scores: Floats


@dataclass(frozen=True, eq=False)
class Subset:
    """All that its selector chose: no k cuts it or pads it."""

    scores: Mask


@dataclass(frozen=True, eq=False)
class SubsetsBySize:
    """The best set of each of some sizes, smallest first. They need not be nested."""

    sets: Mask  # sets × features

    @property
    def scores(self) -> Floats:
        """The smaller the first set that holds a feature, the higher. 0 if none does."""
        sizes = self.sets.sum(axis=1)[self.sets.argmax(axis=0)]
        return np.where(self.sets.any(axis=0), self.sets.shape[1] + 1.0 - sizes, 0)


Selection = Scores | Subset | SubsetsBySize


@dataclass(frozen=True, eq=False)
class Runs:
    """The runs of one selector. Matrices are runs × features."""

    scores: Array  # higher is better and NaN is unlisted; or booleans, for subsets
    order: Array  # each run's features, best first, with ties broken
    keep_ties: bool = True
    zero_is_unscored: bool = False
    sets: Mask | None = None  # runs × sets × features, for subsets by size

    @classmethod
    def of(
        cls,
        selections: Sequence[Selection | None],
        order: Array,
        keep_ties: bool,
        zero_is_unscored: bool,
    ) -> "Runs":
        """None is a run that found nothing."""
        made = {run: selection for run, selection in enumerate(selections) if selection is not None}
        subsets = bool(made) and all(isinstance(selection, Subset) for selection in made.values())
        scores = np.zeros(order.shape, bool) if subsets else np.full(order.shape, -np.inf)
        for run, selection in made.items():
            scores[run] = selection.scores
        sized = {
            run: selection.sets
            for run, selection in made.items()
            if isinstance(selection, SubsetsBySize)
        }
        sets = None
        if sized:
            sets = np.zeros((len(order), max(map(len, sized.values())), order.shape[1]), bool)
            for run, own in sized.items():
                sets[run, : len(own)], sets[run, len(own) :] = own, own[-1]
        # Where scores can be negative, 0 is a score like any other.
        zero_is_unscored &= not ((scores < 0) & (scores > -np.inf)).any()
        return cls(scores, order, keep_ties, zero_is_unscored, sets)

    @classmethod
    def from_scores(
        cls, scores: Array, seed: int = 0, ties: Ties = "random", zero_is_unscored: bool = False
    ) -> "Runs":
        order = np.empty(scores.shape, np.int32)
        for run, row in enumerate(scores):
            order[run] = best_first(row, tie_order(len(row), run, seed, ties))
        return cls(scores, order, ties == "random", zero_is_unscored)

    def __len__(self) -> int:
        return len(self.scores)

    def take(self, runs: Ints | slice) -> "Runs":
        sets = None if self.sets is None else self.sets[runs]
        return replace(self, scores=self.scores[runs], order=self.order[runs], sets=sets)

    def at(self, k: int) -> "Runs":
        """Subsets by size as the plain subsets that they are at k. Other kinds are themselves."""
        if self.sets is None:
            return self
        top = self.top(k)
        members_first = np.argsort(~np.take_along_axis(top, self.order, 1), axis=1, kind="stable")
        return Runs(top, np.take_along_axis(self.order, members_first, 1))

    def randomised(self, rng: np.random.Generator) -> "Runs":
        """A random selector with as many runs, and lists as long, as this one."""
        order = rng.permuted(self.order, axis=1)
        places = np.arange(self.features)
        if self.sets is not None:
            moved = np.take_along_axis(self.sets, order[:, None], axis=2)
            scores = np.take_along_axis(self.scores, order, axis=1)
            return replace(self, scores=scores, order=np.argsort(-scores), sets=moved)
        listed = places < self.lengths[:, None]
        by_place = listed if self.kind == "subset" else np.where(listed, -1.0 - places, np.nan)
        return Runs(_by_feature(by_place, order), order)

    @property
    def features(self) -> int:
        return int(self.scores.shape[1])

    @cached_property
    def lengths(self) -> Ints:
        """How many features each run lists."""
        listed = self.scores if self.scores.dtype == bool else ~np.isnan(self.scores)
        return np.asarray(listed.sum(axis=1))

    @cached_property
    def kind(self) -> Kind:
        if self.scores.dtype == bool:
            return "subset"
        if self.sets is not None:
            return "sized"
        return "full" if (self.lengths == self.features).all() else "partial"

    @property
    def unordered(self) -> bool:
        return self.kind in ("subset", "sized")

    @property
    def shortest(self) -> int:
        return int(self.lengths.min())

    @property
    def ranks(self) -> Array:
        """Ranks from 1 with ties broken. Beyond a list's end they mean nothing."""
        return _by_feature(np.arange(1, self.features + 1, dtype=np.int32), self.order)

    def top(self, k: int) -> Mask:
        """Each run's top k. A subset is itself at any k.

        Of subsets by size it is the largest within k, or else the smallest.
        """
        if self.kind == "subset":
            return self.scores
        if self.sets is not None:
            fitting = (self.set_sizes <= k).sum(axis=1)
            return np.asarray(self.sets[np.arange(len(self)), np.maximum(fitting - 1, 0)])
        top = np.zeros(self.order.shape, bool)
        np.put_along_axis(top, self.order[:, :k], True, axis=1)
        return top

    @cached_property
    def set_sizes(self) -> Ints:
        assert self.sets is not None
        return np.asarray(self.sets.sum(axis=2))

    @property
    def unscored(self) -> Mask:
        """Where the selector saw nothing in a feature."""
        if self.kind == "subset":
            return np.zeros(self.scores.shape, bool)
        return np.asarray(np.isneginf(self.scores) | ((self.scores == 0) & self.zero_is_unscored))

    @cached_property
    def usually_scored(self) -> float:
        """How many features a run scores: the median."""
        return float(np.median(self.lengths - self.unscored.sum(axis=1)))

    @cached_property
    def tie_ends(self) -> Array:
        """For each place in `order`, the last rank that shares its score."""
        starts = _starts_tie(np.take_along_axis(np.asarray(self.scores, float), self.order, axis=1))
        starts |= self._places > self.lengths[:, None]
        if starts.all():
            return self._places
        ends = np.where(np.roll(starts, -1, axis=1), self._places, self.features)
        np.minimum.accumulate(ends[:, ::-1], axis=1, out=ends[:, ::-1])
        return ends

    @property
    def rank_ends(self) -> Array:
        """As `tie_ends`, unless ties are to be broken everywhere."""
        return self.tie_ends if self.keep_ties else self._places

    def rank_spans(self, k: int) -> tuple[Array, Array]:
        """For each of the first k places, the first and the last rank that it shares."""
        last, places = self.rank_ends[:, :k], self._places[:, :k]
        starts = np.diff(last, axis=1, prepend=np.int32(0)) > 0
        return np.maximum.accumulate(np.where(starts, places, 0), axis=1), last

    @property
    def _places(self) -> Array:
        return np.broadcast_to(np.arange(1, self.features + 1, dtype=np.int32), self.order.shape)

    @property
    def midranks(self) -> Array:
        """Tied features share the mean of their ranks. Unlisted features are infinitely bad."""
        middle = np.add(*self.rank_spans(self.features), dtype=np.float32) / 2
        middle[self._places > self.lengths[:, None]] = np.inf
        return _by_feature(middle, self.order)

    @cached_property
    def consensus(self) -> "Consensus":
        return Consensus.of([self])


def _by_feature(by_place: Array, order: Array) -> Array:
    by_feature = np.empty(order.shape, by_place.dtype)
    np.put_along_axis(by_feature, order, by_place, axis=1)
    return by_feature


@dataclass(frozen=True, eq=False)
class Consensus:
    """What many runs agree on, for each feature."""

    median: Floats  # the median mid-rank; infinite where it falls on unlisted
    mean: Floats  # the mean mid-rank, with unlisted features tied behind the list
    share: Floats  # the share of runs that list the feature at all
    scored: Mask  # False where the selector saw nothing in most runs
    order: Ints  # best first

    @classmethod
    def of(cls, pooled: list[Runs]) -> "Consensus":
        behind = np.concatenate([(runs.lengths + 1 + runs.features) / 2 for runs in pooled])
        median, mean, share = np.empty((3, pooled[0].features))
        tables = [runs.midranks for runs in pooled]
        zero = np.sum([runs.unscored.sum(axis=0) for runs in pooled], axis=0) / len(behind)
        for block in column_blocks(len(behind), len(median)):
            midranks = np.vstack([table[:, block] for table in tables], dtype=float)
            listed = np.isfinite(midranks)
            median[block], share[block] = np.median(midranks, axis=0), listed.mean(axis=0)
            mean[block] = np.where(listed, midranks, behind[:, None]).mean(axis=0)
        scored = (zero <= 0.5) & (share > 0)
        # Features that tie in every run follow the runs' tie order, never the column order.
        luck = np.sum([runs.ranks.sum(axis=0) for runs in pooled], axis=0)
        subsets = all(runs.kind == "subset" for runs in pooled)
        order = np.lexsort((luck, mean, -share if subsets else median, ~scored))
        return cls(median, mean, share, scored, order)

    def top(self, k: int) -> Ints:
        """The best k features, or fewer when fewer were scored."""
        return self.order[: min(k, int(self.scored.sum()))]


def usual_top(pooled: list[Runs], k: int, consensus: Consensus | None = None) -> Ints:
    """The consensus top k; for subsets, as many features as a run usually holds."""
    if all(runs.unordered for runs in pooled):
        if any(runs.kind == "sized" for runs in pooled):
            pooled, consensus = [runs.at(k) for runs in pooled], None
        k = round(np.concatenate([runs.lengths for runs in pooled]).mean())
    return (consensus or Consensus.of(pooled)).top(k)
