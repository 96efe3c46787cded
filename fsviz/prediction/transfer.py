"""Moving a model to another instrument, from a few standards.

The model stays as it is, so its file need not hold the training data. What is learnt is how to
make the other instrument's spectra look like those that it knows.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.ndimage import correlate1d
from scipy.special import stdtrit

from fsviz.data import Floats, InputError, Ints, cut_edges
from fsviz.metrics.calibration import Calibration
from fsviz.prediction.checks import Checks
from fsviz.prediction.move import Move
from fsviz.prediction.predictor import Predictor, coded
from fsviz.reading.conform import NewRows
from fsviz.reading.labels import key

FEWEST, MOST = 3, 100  # standards
FEWEST_FOR_MORE = 5  # than an offset
TAPS = 5
CLEARLY = 0.8  # of a simpler move's error


@dataclass(frozen=True, eq=False)
class Standards:
    new: Floats  # raw rows, from the other instrument
    old: Floats | None  # the same samples, as the model's own instrument gave them
    aims: Floats | None  # rows × outputs that the model should give, where that is known
    y: Floats  # reference values or class codes; NaN where unknown
    by_order: bool = False  # they were paired without names

    def take(self, rows: Ints) -> "Standards":
        old, aims = (None if each is None else each[rows] for each in (self.old, self.aims))
        return replace(self, new=self.new[rows], old=old, aims=aims, y=self.y[rows])


@dataclass(frozen=True, eq=False)
class Transfer:
    predictor: Predictor  # the moved one
    standards: Standards
    before: float  # RMSE or the share misclassified, on the standards
    after: float  # with each being left out in turn
    by_references: bool  # those are against the truth, and not the model's own instrument


class _Trial(NamedTuple):
    """One form of move, with each standard as it comes out when the others make the move."""

    taps: int
    sloped: bool
    spectra: Floats
    decisions: Floats
    misfit: float


def transfer(predictor: Predictor, new: NewRows, old: NewRows | None) -> Transfer:
    standards = _standards(predictor, new, old)
    trials = [_tried(predictor, standards, *form) for form in _forms(predictor, standards)]
    best = trials[0]
    for trial in trials[1:]:
        best = trial if trial.misfit < CLEARLY * best.misfit else best
    spectra, decisions = best.spectra, best.decisions
    by_references = not np.isnan(standards.y).any()
    truth = standards.y if by_references else _called(np.asarray(standards.aims))
    before, after = (
        _error(each, truth) for each in (predictor.decided(standards.new)[0], decisions)
    )
    moved = replace(
        predictor,
        move=_learnt(predictor, standards, best.taps, best.sloped),
        checks=_widened(predictor.checks, spectra),
        own_checks=predictor.own_checks and _widened(predictor.own_checks, spectra),
        calibration=_recalibrated(predictor.calibration, standards, decisions),
    )
    return Transfer(moved, standards, before, after, by_references)


def _standards(predictor: Predictor, new: NewRows, old: NewRows | None) -> Standards:
    """Those that the model can read, on both instruments if they were measured on both."""
    classes = predictor.model.classes

    def references(rows: NewRows) -> Floats:
        return (
            np.full(len(rows.samples), np.nan) if rows.truth is None else coded(rows.truth, classes)
        )

    if old is None:
        y = references(new)
        if np.isnan(y).all() or (classes and predictor.class_means is None):
            raise InputError(
                f"The standards need their “{predictor.target}”, or their spectra from the "
                "model's own instrument too (--standards)."
                if np.isnan(y).all()
                else (
                    "This model can be moved only with standards from both instruments "
                    "(--standards)."
                )
            )
        found, usable = (
            Standards(new.values, None, None if classes else y[:, None], y),
            ~np.isnan(y),
        )
    else:
        here, there, by_order = _paired(new.samples, old.samples)
        y = np.where(np.isnan(own := references(new)[here]), references(old)[there], own)
        known, aims = old.values[there], predictor.decided(old.values[there])[0]
        known = predictor.move.spectra(known) if predictor.move else known
        found, usable = Standards(new.values[here], known, aims, y, by_order), ~np.isnan(aims[:, 0])
    for values in (found.new, found.old):
        if values is not None:
            usable &= ~np.isnan(values[:, predictor.model.needs[0]]).any(axis=1)
    usable &= ~np.isnan(predictor.decided(found.new)[0][:, 0])
    if (count := int(usable.sum())) < FEWEST:
        raise InputError(
            f"Moving a model takes at least {FEWEST} complete standards, and there are {count}."
        )
    return found.take(np.flatnonzero(usable)[:: -(-count // MOST)])


def _paired(new: tuple[str, ...], old: tuple[str, ...]) -> tuple[Ints, Ints, bool]:
    """The rows of each, by name; or by order, where names do not tell."""
    numbered = any(names == tuple(map(str, range(1, len(names) + 1))) for names in (new, old))
    place = {key(name): row for row, name in enumerate(old)}
    rows = [(row, place[key(name)]) for row, name in enumerate(new) if key(name) in place]
    if rows and not numbered and len(place) == len(old):
        here, there = np.transpose(rows)
        return here, there, False
    if len(new) != len(old):
        raise InputError(
            f"The {len(new)} samples from the other instrument cannot be paired with the "
            f"{len(old)} from the model's own. Give them the same names, or the same order and "
            "number."
        )
    return np.arange(len(new)), np.arange(len(new)), True


def _forms(predictor: Predictor, standards: Standards) -> list[tuple[int, bool]]:
    """The number of taps, and whether outputs get a slope; simplest first."""
    if len(standards.new) < FEWEST_FOR_MORE or standards.aims is None:
        return [(0, False)]
    taps = [0] if standards.old is None else [0, 1]
    axis = predictor.expected.features.axis
    if standards.old is not None and axis is not None and not len(cut_edges(axis)):
        wider = Move(np.ones(TAPS), np.empty(0), 1, np.empty(0)).needed(predictor.model.needs[0])
        if not np.isnan(standards.new[:, wider]).any():
            taps.append(TAPS)
    slopes = (False,) if predictor.model.classes else (False, True)
    return [(count, sloped) for sloped in slopes for count in taps]


def _learnt(predictor: Predictor, standards: Standards, count: int, sloped: bool) -> Move:
    old = standards.old
    taps = _taps(standards.new, old, count) if count and old is not None else np.ones(1)
    if old is None:  # the standards should look like the training samples, on average
        old = predictor.model.lead.preprocessor.fill[None]
        if predictor.class_means is not None:
            old = predictor.class_means[standards.y.astype(int)]
    filtered = correlate1d(standards.new, taps, axis=1, mode="nearest")
    offset = np.ma.masked_invalid(old - filtered).mean(axis=0).filled(0)
    decisions = predictor.model.decided(filtered + offset)[0]
    if standards.aims is None:
        return Move(taps, offset, 1.0, np.zeros(decisions.shape[1]))
    own, aims = decisions - decisions.mean(axis=0), standards.aims - standards.aims.mean(axis=0)
    slope = float((own * aims).sum() / np.square(own).sum()) if sloped and own.any() else 1.0
    return Move(taps, offset, slope, (standards.aims - slope * decisions).mean(axis=0))


def _taps(new: Floats, old: Floats, count: int) -> Floats:
    """The one filter for the whole axis that best turns the new variation into the old."""
    new, old = new - new.mean(axis=0), old - old.mean(axis=0)
    shifted = np.array(
        [correlate1d(new, each, axis=1, mode="nearest").ravel() for each in np.eye(count)]
    ).T
    rest = (old - new).ravel()
    known = ~np.isnan(shifted.sum(axis=1) + rest)
    change = np.linalg.lstsq(shifted[known], rest[known], rcond=1e-6)[0]
    return np.asarray(np.eye(count)[count // 2] + change)


def _tried(predictor: Predictor, standards: Standards, taps: int, sloped: bool) -> _Trial:
    every, spectra, decisions = np.arange(len(standards.new)), [], []
    for row in every:
        move = _learnt(predictor, standards.take(every[every != row]), taps, sloped)
        spectra.append(move.spectra(standards.new[[row]]))
        decisions.append(move.outputs(predictor.model.decided(spectra[-1])[0]))
    outputs = np.vstack(decisions)
    misfit = 0.0 if standards.aims is None else _root_mean_square(outputs - standards.aims)
    return _Trial(taps, sloped, np.vstack(spectra), outputs, misfit)


def _called(decisions: Floats) -> Floats:
    return decisions[:, 0] if decisions.shape[1] == 1 else decisions.argmax(axis=1) / 1


def _error(decisions: Floats, truth: Floats) -> float:
    if decisions.shape[1] == 1:
        return _root_mean_square(decisions[:, 0] - truth)
    return float(np.mean(_called(decisions) != truth))


def _root_mean_square(values: Floats) -> float:
    return float(np.sqrt(np.square(values).mean()))


def _widened(checks: Checks, spectra: Floats) -> Checks:
    """What is left of the difference between the instruments is no longer odd."""
    if np.isnan(spectra[:, checks.preprocessor.sources(checks.columns)[0]]).mean() > 0.1:
        return checks
    values = checks.preprocessor.each(spectra)[0][:, checks.columns]
    usable = np.isfinite(values).all(axis=1)
    if usable.sum() < FEWEST:
        return checks
    if checks.classes:
        checks = checks.widened(max(1.0, np.quantile(checks.of_rows(spectra[usable])[1], 0.9)))
    return replace(checks, domain=checks.domain.admitting(values[usable]))


def _recalibrated(
    known: Calibration | None, standards: Standards, decisions: Floats
) -> Calibration | None:
    if known is None or standards.aims is None:
        return known
    misses = decisions - standards.aims
    if known.half_width is None:  # noise in the margins flattens a logistic curve so much
        noise = 2 * np.square(misses - misses.mean(axis=1, keepdims=True)).sum(axis=1).mean()
        return replace(
            known, slope=float(known.slope / np.sqrt(1 + np.pi / 8 * known.slope**2 * noise))
        )
    # From a few standards the error is itself unsure, which Student's t allows for.
    width = float(stdtrit(len(misses) - 1, 0.975)) * _root_mean_square(misses)
    if standards.old is None:
        return replace(known, half_width=max(known.half_width, width))
    return replace(known, half_width=float(np.hypot(known.half_width, width)))
