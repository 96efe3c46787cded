"""A design → training sets, inner folds, bags and draws. Replicates always move together."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from fsviz.data import InputError, Ints, Mask
from fsviz.design.design import Design, Split


def k_fold(design: Design, folds: int, repeats: int, rng: Generator) -> Iterator[Split]:
    for _ in range(repeats):
        dealt = np.concatenate([rng.permutation(stratum) for stratum in design.strata])
        fold = np.argsort(dealt) % folds
        for held_out in range(folds):
            yield _split(design, fold != held_out)


def bootstrap(design: Design, runs: int, rng: Generator) -> Iterator[Split]:
    _check_strata(design)
    for _ in range(runs):
        copies = np.ones(design.count, int)
        while copies.all():
            copies = _drawn(design, design.strata, rng)
        yield _split(design, copies)


def subsample(design: Design, runs: int, fraction: float, rng: Generator) -> Iterator[Split]:
    _check_strata(design)
    for _ in range(runs):
        kept = np.zeros(design.count, bool)
        for stratum in design.strata:
            kept[rng.permutation(stratum)[: _share(len(stratum), fraction)]] = True
        yield _split(design, kept)


def subsets(design: Design, count: int, fraction: float, rng: Generator) -> Mask:
    """Subsets × rows, each with that share of the specimens of every stratum."""
    kept = np.empty((count, design.count), bool)
    for stratum in design.strata:
        first = np.arange(len(stratum)) < _share(len(stratum), fraction)
        kept[:, stratum] = rng.permuted(np.tile(first, (count, 1)), axis=1)
    return kept[:, design.specimen]


def by_batch(design: Design, most: int | None = None) -> Iterator[Split]:
    """Each batch in turn, or in `most` sets. A tested specimen has no row in training."""
    if design.batch is None or not design.batch.any():
        raise InputError("Leaving one batch out needs a batch column with two batches or more.")
    sets = design.batch % most if most else design.batch
    for batch in np.unique(sets):
        test = np.flatnonzero(sets == batch)
        train = np.flatnonzero(~np.isin(design.specimen, design.specimen[test]))
        if len(np.unique(design.specimen[train])) < 3:
            raise InputError(
                "Without one of the batches, and the specimens measured in it, fewer than three "
                "are left to train on. Use cross-validation."
            )
        yield Split(train, test)


def halves(design: Design, pairs: int, rng: Generator) -> Iterator[Split]:
    """Pairs of training sets that share no specimen."""
    return k_fold(design, 2, pairs, rng)


def quarters(design: Design, repeats: int, rng: Generator) -> Iterator[Split]:
    """Training sets of a quarter of the specimens, each tested on all the others."""
    for split in k_fold(design, 4, repeats, rng):
        yield Split(split.test, split.train)


def inner_folds(design: Design, folds: int, rng: Generator) -> Ints:
    """Each row's fold: specimens are shuffled, then dealt out by class or by amount."""
    first = np.unique(design.specimen, return_index=True)[1]
    shuffled = rng.permutation(design.count)
    dealt = shuffled[np.argsort(design.y[first[shuffled]], kind="stable")]
    return np.argsort(dealt)[design.specimen] % folds


def bag(design: Design, rng: Generator) -> Ints:
    """The rows of one bootstrap sample."""
    return _split(design, _drawn(design, design.strata, rng)).train


def draws(design: Design, count: int, rng: Generator) -> Ints:
    """Draws × specimens: how often each is drawn, with replacement and within its class."""
    copies = np.empty((count, design.count), np.intp)
    for alike in design.alike:
        copies[:, alike] = rng.multinomial(len(alike), np.full(len(alike), 1 / len(alike)), count)
    return copies


def _share(specimens: int, fraction: float) -> int:
    """At least one, and otherwise never all."""
    return max(1, min(round(fraction * specimens), specimens - 1))


def _drawn(design: Design, strata: list[Ints], rng: Generator) -> Ints:
    drawn = [rng.choice(stratum, len(stratum)) for stratum in strata]
    return np.bincount(np.concatenate(drawn), minlength=design.count)


def _check_strata(design: Design) -> None:
    if len(design.strata) == design.count:
        raise InputError(
            "No two replicate groups hold the same classes, so none can be left out. "
            "Use cross-validation."
        )


def _split(design: Design, copies: Ints | Mask) -> Split:
    rows, per_row = np.arange(len(design.y)), copies[design.specimen].astype(int)
    return Split(np.repeat(rows, per_row), rows[per_row == 0])
