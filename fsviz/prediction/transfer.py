"""Moving a model to another instrument, from a few standards.

The model stays as it is, so its file need not hold the training data. What is learnt is how to
make the other instrument's spectra look like those that it knows.
"""

from dataclasses import dataclass, replace
from itertools import cycle
from typing import NamedTuple

import numpy as np
from scipy.ndimage import correlate1d
from scipy.special import stdtrit

from fsviz.data import Floats, InputError, Ints, cut_edges
from fsviz.design.design import codes
from fsviz.metrics.calibration import Calibration
from fsviz.prediction.checks import Checks
from fsviz.prediction.predictor import Predictor
from fsviz.prediction.transfer_map import TransferMap
from fsviz.reading.conform import NewRows
from fsviz.reading.labels import coded, key

FEWEST, MOST = 3, 100  # standards
FEWEST_FOR_MORE = 5  # than an offset
TAPS = 5
CLEARLY_BETTER = 0.8  # of a simpler move's error
# Of the error of giving every standard the same answer. Standards that hardly differ teach no gain.
TELLS_APART = 0.5


@dataclass(frozen=True, eq=False)
class Standards:
    new: Floats  # raw rows, from the other instrument
    old: Floats | None  # the same samples, as the model's own instrument gave them
    aims: Floats | None  # rows × outputs that the model should give, where that is known
    y: Floats  # reference values or class codes; NaN where unknown
    standard: Ints  # which one each row is a scan of
    by_order: bool = False  # they were paired without names

    def take(self, rows: Ints) -> "Standards":
        old, aims = (None if array is None else array[rows] for array in (self.old, self.aims))
        return replace(
            self,
            new=self.new[rows],
            old=old,
            aims=aims,
            y=self.y[rows],
            standard=self.standard[rows],
        )

    @property
    def count(self) -> int:
        return len(np.unique(self.standard))


@dataclass(frozen=True, eq=False)
class Transfer:
    predictor: Predictor  # the moved one
    standards: Standards
    before: float  # RMSE or the share misclassified, on the standards
    after: float  # with each being left out in turn
    by_references: bool  # those are against the truth, and not the model's own instrument
    helps: bool  # otherwise the model is as it was


class _Trial(NamedTuple):
    """One form of move, with each standard as it comes out when the others make the move."""

    taps: int
    sloped: bool
    spectra: Floats
    decisions: Floats
    misfit: float


def transfer(predictor: Predictor, new: NewRows, old: NewRows | None) -> Transfer:
    standards = _standards(predictor, new, old)
    by_references = not np.isnan(standards.y).any()
    truth = standards.y if by_references else _called(predictor, np.asarray(standards.aims))

    def error(decisions: Floats) -> float:
        called = _called(predictor, decisions)
        if predictor.model.classes:
            return float(np.mean(called != truth))
        return _root_mean_square(called - truth)

    unmoved = predictor.decided(standards.new)[0]
    trials = [_tried(predictor, standards, *form) for form in _forms(predictor, standards)]
    best = _simplest(
        [trial for trial in trials if error(trial.decisions) <= error(unmoved)], standards
    )
    if best is None:
        calibration = _recalibrated(predictor.calibration, standards, unmoved)
        kept = replace(predictor, calibration=calibration)
        return Transfer(kept, standards, error(unmoved), error(unmoved), by_references, False)
    moved = replace(
        predictor,
        move=_learnt(predictor, standards, best.taps, best.sloped),
        checks=_widened(predictor.checks, best.spectra),
        own_checks=predictor.own_checks and _widened(predictor.own_checks, best.spectra),
        calibration=_recalibrated(predictor.calibration, standards, best.decisions),
    )
    return Transfer(moved, standards, error(unmoved), error(best.decisions), by_references, True)


def _simplest(trials: list[_Trial], standards: Standards) -> _Trial | None:
    """That no other clearly beats."""
    aims, best = standards.aims, None
    spread = 0.0 if aims is None else _root_mean_square(aims - aims.mean(axis=0))
    for trial in trials:
        if (trial.taps or trial.sloped) and not trial.misfit < TELLS_APART * spread:
            continue
        if best is None or trial.misfit < CLEARLY_BETTER * best.misfit:
            best = trial
    return best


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
        found = Standards(
            new.values, None, None if classes else y[:, None], y, _scans(new, y, classes)
        )
        usable = ~np.isnan(y)
    else:
        here, there, by_order = _paired(new, old)
        own = references(new)[here]
        y = np.where(np.isnan(own), references(old)[there], own)
        known, aims = old.values[there], predictor.decided(old.values[there])[0]
        known = predictor.move.spectra(known) if predictor.move else known
        standard = _scans(new, references(new), classes)[here]
        found = Standards(new.values[here], known, aims, y, standard, by_order)
        usable = ~np.isnan(aims[:, 0])
    for values in (found.new, found.old):
        if values is not None:
            usable &= ~np.isnan(values[:, predictor.model.needs[0]]).any(axis=1)
    usable &= ~np.isnan(predictor.decided(found.new)[0][:, 0])
    rows = np.flatnonzero(usable)
    found = found.take(rows[:: max(1, -(-len(rows) // MOST))])
    if found.count < FEWEST:
        scans = (
            f" ({len(rows)} scans, with the same name or value)" if len(rows) > found.count else ""
        )
        raise InputError(
            f"Moving a model takes at least {FEWEST} different, complete standards, and this is "
            f"{found.count}{scans}."
        )
    return found


def _scans(rows: NewRows, y: Floats, classes: tuple[str, ...]) -> Ints:
    """Rows with one name, or with one amount, are taken for scans of one standard."""
    if not classes and not np.isnan(y).any():
        return codes(y)
    return codes(np.array([key(name) for name in rows.samples]))


def _paired(new: NewRows, old: NewRows) -> tuple[Ints, Ints, bool]:
    """The rows of each, by name; or by order, where they have no name in common."""
    scans: dict[str, list[int]] = {}
    for row, name in enumerate(old.samples if new.named and old.named else ()):
        scans.setdefault(key(name), []).append(row)
    turns = {name: cycle(rows) for name, rows in scans.items()}
    here = [row for row, name in enumerate(new.samples) if key(name) in turns]
    if here:
        there = [next(turns[key(new.samples[row])]) for row in here]
        return np.array(here), np.array(there), False
    if len(new.samples) != len(old.samples):
        raise InputError(
            f"The {len(new.samples)} samples from the other instrument cannot be paired with the "
            f"{len(old.samples)} from the model's own. Give them the same names, or the same order "
            "and number."
        )
    return np.arange(len(new.samples)), np.arange(len(new.samples)), True


def _forms(predictor: Predictor, standards: Standards) -> list[tuple[int, bool]]:
    """The number of taps, and whether outputs get a slope; simplest first."""
    if standards.count < FEWEST_FOR_MORE or standards.aims is None:
        return [(0, False)]
    taps = [0] if standards.old is None else [0, 1]
    axis = predictor.expected.features.axis
    if standards.old is not None and axis is not None and not len(cut_edges(axis)):
        wider = TransferMap(np.ones(TAPS), np.empty(0), 1, np.empty(0)).needed(
            predictor.model.needs[0]
        )
        if not np.isnan(standards.new[:, wider]).any():
            taps.append(TAPS)
    slopes = (False,) if predictor.model.classes else (False, True)
    return [(count, sloped) for sloped in slopes for count in taps]


def _learnt(predictor: Predictor, standards: Standards, count: int, sloped: bool) -> TransferMap:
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
        return TransferMap(taps, offset, 1.0, np.zeros(decisions.shape[1]))
    own, aims = decisions - decisions.mean(axis=0), standards.aims - standards.aims.mean(axis=0)
    slope = float((own * aims).sum() / np.square(own).sum()) if sloped and own.any() else 1.0
    return TransferMap(taps, offset, slope, (standards.aims - slope * decisions).mean(axis=0))


def _taps(new: Floats, old: Floats, count: int) -> Floats:
    """The one filter for the whole axis that best turns the new variation into the old."""
    new, old = new - new.mean(axis=0), old - old.mean(axis=0)
    shifted = np.array(
        [correlate1d(new, unit, axis=1, mode="nearest").ravel() for unit in np.eye(count)]
    ).T
    rest = (old - new).ravel()
    known = ~np.isnan(shifted.sum(axis=1) + rest)
    change = np.linalg.lstsq(shifted[known], rest[known], rcond=1e-6)[0]
    return np.asarray(np.eye(count)[count // 2] + change)


def _tried(predictor: Predictor, standards: Standards, taps: int, sloped: bool) -> _Trial:
    spectra = np.empty(standards.new.shape)
    outputs = np.empty((len(spectra), max(1, len(predictor.model.classes))))
    for standard in np.unique(standards.standard):
        own = standards.standard == standard
        move = _learnt(predictor, standards.take(np.flatnonzero(~own)), taps, sloped)
        spectra[own] = move.spectra(standards.new[own])
        outputs[own] = move.outputs(predictor.model.decided(spectra[own])[0])
    misfit = 0.0 if standards.aims is None else _root_mean_square(outputs - standards.aims)
    return _Trial(taps, sloped, spectra, outputs, misfit)


def _called(predictor: Predictor, decisions: Floats) -> Floats:
    """Amounts, or class codes."""
    if not predictor.model.classes:
        return decisions[:, 0]
    shifted = predictor.threshold.shifted(decisions) if predictor.threshold else decisions
    return np.asarray(shifted.argmax(axis=1), float)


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
    if known.half_width is None:
        rivals = np.argsort(standards.aims, axis=1)[:, -2:]  # the margin between these decides
        margins = np.diff(np.take_along_axis(standards.aims, rivals, axis=1))
        noise = np.square(np.diff(np.take_along_axis(misses, rivals, axis=1))).mean()
        # The slope suits normal margins with a variance of twice their mean over it.
        suited = max(2 * margins.mean() / (known.slope or np.inf), margins.var())
        flattened = min(1, suited / (margins.var() + noise or 1))
        return replace(known, slope=float(known.slope * flattened))
    if known.growth:  # as they would be at the mean prediction
        misses = misses / known.growth(decisions)
    # From a few standards the error is itself unsure, which Student's t allows for.
    width = float(stdtrit(standards.count - 1, 0.975)) * _root_mean_square(misses)
    if standards.old is None:
        return replace(known, half_width=max(known.half_width, width))
    return replace(known, half_width=float(np.hypot(known.half_width, width)))
