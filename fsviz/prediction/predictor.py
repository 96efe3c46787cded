"""A final model with its checks and its origin: all that is needed to predict new samples."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array, Floats, Ints, Mask, column_blocks
from fsviz.design.design import Design, codes
from fsviz.metrics.calibration import Calibration
from fsviz.metrics.cases import Cases, cases_of
from fsviz.metrics.intervals import FigureOfMerit, figures_of_merit
from fsviz.metrics.thresholds import Threshold
from fsviz.notes import Note, note
from fsviz.prediction.checks import Checks
from fsviz.prediction.filling import other_fills
from fsviz.prediction.final import FinalModel
from fsviz.prediction.screening import oddities
from fsviz.prediction.transfer_map import TransferMap
from fsviz.reading.conform import Expected, NewRows
from fsviz.reading.labels import coded

MEASURED = 0.9  # of the whole spectrum, for a row to be checked on that
MOSTLY, FEWEST_ALIKE = 0.5, 3
# What the filling of a row's gaps may decide: a share of the interval's half, or a probability.
TOLERATED_SHIFT, TOLERATED_DOUBT = 0.5, 0.25


@dataclass(frozen=True, eq=False)
class Score:
    """Predictions beside the truth, for the rows that have both."""

    cases: Cases | None
    design: Design | None
    notes: tuple[Note, ...] = ()

    @cached_attribute
    def merits(self) -> list[FigureOfMerit]:
        return figures_of_merit(self.cases, self.design, 0) if self.cases and self.design else []


def scored(decisions: Floats, classes: tuple[str, ...], truth: Array, specimen: Ints) -> Score:
    """`truth` is text, and `decisions` are rows × outputs."""
    y = coded(truth, classes)
    strange, notes = truth[np.isnan(y) & (truth != "")], []
    if strange.size:
        labels = tuple(dict.fromkeys(strange.tolist()))
        notes.append(
            note("unknown_labels", "warning", count=len(strange), labels=labels, classes=classes)
        )
    known = np.flatnonzero(~np.isnan(decisions[:, 0] + y))
    if len(known) < 2:
        return Score(None, None, tuple(notes) or (note("too_few_to_score", "warning"),))
    y = np.nan_to_num(y).astype(int) if classes else y
    if lacking := tuple(name for code, name in enumerate(classes) if code not in y[known]):
        notes.append(note("classes_lacking", classes=lacking))
    return Score(cases_of(decisions[known], known, y[known]), Design(y, specimen), tuple(notes))


@dataclass(frozen=True, eq=False)
class Predictions:
    """An entry for each new row. Numbers are NaN where it has no prediction."""

    rows: NewRows
    classes: tuple[str, ...]
    decisions: Floats  # rows × outputs
    intervals: Floats | None  # of a quantity: rows × (low, high)
    probabilities: Floats | None  # rows × classes
    distances: Floats  # to the nearest class, over its limit
    remarks: list[tuple[Note, ...]]
    notes: tuple[Note, ...]
    score: Score

    @property
    def made(self) -> Mask:
        return np.asarray(~np.isnan(self.decisions[:, 0]))

    @property
    def warned(self) -> Mask:
        return np.array([any(n.level == "warning" for n in notes) for notes in self.remarks])

    @property
    def predicted(self) -> Array:
        """Class names, or amounts."""
        if not self.classes:
            return self.decisions[:, 0]
        return np.where(self.made, np.array(self.classes)[self.decisions.argmax(axis=1)], "")


@dataclass(frozen=True, eq=False)
class Predictor:
    model: FinalModel
    target: str
    checks: Checks  # of the whole spectrum
    spreads: Floats  # for each raw feature, how far off its fill value may be
    own_checks: Checks | None = None  # of the model's features, for rows that have only those
    calibration: Calibration | None = None
    threshold: Threshold | None = None
    move: TransferMap | None = None  # to another instrument
    specimens: str | None = None  # the column that named them in training
    class_means: Floats | None = None  # classes × raw features, to move it by labelled samples
    # With each class left out in turn: by `checks`, and by `own_checks`.
    strangers_accepted: tuple[float, ...] = ()
    about: dict[str, Any] = field(default_factory=dict)  # its origin, in plain values

    @property
    def expected(self) -> Expected:
        raw, model = self.model.lead.preprocessor, self.model
        needed = model.needs[0] if not self.move else self.move.needed(model.needs[0])
        mean = raw.fill - self.move.offset if self.move else raw.fill
        return Expected(
            raw.features, raw.ordinate, needed, self.target, model.classes, self.specimens, mean
        )

    def decided(self, values: Floats) -> tuple[Floats, Array]:
        """Rows × outputs, on this instrument; and why a row has none."""
        decisions, faults = self.model.decided(self.move.spectra(values) if self.move else values)
        return self._possible(self.move.outputs(decisions)) if self.move else decisions, faults

    def intervals(self, predicted: Floats) -> Floats | None:
        if self.model.classes or not self.calibration:
            return None
        half = self.calibration.half_widths(predicted)
        return self._possible(np.column_stack([predicted - half, predicted + half]))

    def _possible(self, amounts: Floats) -> Floats:
        return amounts.clip(0) if self.model.power else amounts

    @property
    def from_readings(self) -> "Predictor | None":
        """For what the model's filters read. A move is learnt on whole spectra, and needs them."""
        model = self.model.from_readings
        if not model or self.move:
            return None
        checks = self.own_checks or self.checks
        checks = replace(
            checks,
            preprocessor=checks.preprocessor.from_readings or checks.preprocessor,
            shapes=None,
        )
        means, raw = self.class_means, self.model.lead.preprocessor
        return replace(
            self,
            model=model,
            checks=checks,
            own_checks=self.own_checks and checks,
            spreads=np.abs(
                raw.readings((raw.fill + self.spreads)[None])[0] - model.lead.preprocessor.fill
            ),
            class_means=None if means is None else raw.readings(means),
            strangers_accepted=self.strangers_accepted[-1:] * 2,
        )

    def predict(self, new: NewRows) -> Predictions:
        count, classes = len(new.samples), self.model.classes
        decisions, failures = np.empty((count, max(1, len(classes)))), np.empty(count, object)
        ratios, distances = np.empty((count, 2)), np.empty(count)
        with np.errstate(over="ignore", invalid="ignore"):
            for block in column_blocks(new.values.shape[1], count):
                decisions[block], failures[block] = self.decided(new.values[block])
                ratios[block], distances[block] = self._checked(new.values[block])
            faults = self._faults(new, decisions, failures)
        decisions[[fault is not None for fault in faults]] = np.nan
        probabilities = self._probabilities(decisions)
        called = self.threshold.shifted(decisions) if self.threshold else decisions
        gaps = np.isnan(new.values[:, self.expected.needed]).sum(axis=1)
        remarks = []
        for row, fault in enumerate(faults):
            found = (fault,) if fault else oddities(ratios[row], failures[row]) + new.remarks[row]
            if not (fault or failures[row]):
                found += self._doubts(int(gaps[row]), distances[row])
                if probabilities is not None and not distances[row] > 1:
                    found += self._overruled(called[row], probabilities[row])
            remarks.append(found)
        if probabilities is not None:
            probabilities[distances > 1] = np.nan
        score = Score(None, None)
        if new.truth is not None:
            specimen = np.arange(count) if new.groups is None else codes(new.groups)
            score = scored(called, classes, new.truth, specimen)
        made = ~np.isnan(decisions[:, 0])
        notes = self._instrument_note(new.values, ratios.max(axis=1) > 1, made)
        studied = set(self.about.get("checksums", {}).values())
        if score.cases and studied & {sha for _, sha in new.source.checksums}:
            notes += (note("studied_file"),)
        return Predictions(
            rows=new,
            classes=classes,
            decisions=called,
            intervals=self.intervals(called[:, 0]),
            probabilities=probabilities,
            distances=distances,
            remarks=remarks,
            notes=(*notes, *score.notes, *self._strangers_note(new.values[made])),
            score=score,
        )

    def _probabilities(self, decisions: Floats) -> Floats | None:
        if not (self.model.classes and self.calibration):
            return None
        return self.calibration.probabilities(decisions - decisions.max(axis=1, keepdims=True))

    def _faults(self, new: NewRows, decisions: Floats, failures: Array) -> list[Note | None]:
        """Why each row gets no number, besides a failure of its preprocessing."""
        needed, faults = self.expected.needed, list(new.faults)
        missing = np.isnan(new.values) & needed
        unsure = missing if new.bridged is None else missing | (new.bridged & needed)
        for row in range(len(faults)):
            if faults[row] or failures[row]:
                continue
            if missing[row, needed].all():
                faults[row] = note("no_values", "warning")
            elif not np.isfinite(decisions[row]).all():
                faults[row] = note("too_large", "warning")
            elif unsure[row].any() and self._hangs_on(new.values[row], unsure[row], decisions[row]):
                names = self.expected.features.take(np.flatnonzero(unsure[row])).names
                faults[row] = note("needs_value", "warning", features=names)
        return faults

    def _hangs_on(self, row: Floats, unsure: Mask, decisions: Floats) -> bool:
        """Whether other values, as likely as those that were filled in, change the answer."""
        others = other_fills(row, unsure, self.expected, self.spreads)
        both = np.vstack([decisions, self.decided(others)[0]])
        if not self.model.classes:
            half = self.calibration.half_widths(decisions) if self.calibration else decisions / 10
            return not np.abs(both - decisions).max() <= TOLERATED_SHIFT * abs(half[0])
        shares = self._probabilities(both)
        if shares is None:
            shares = np.eye(len(decisions))[both.argmax(axis=1)]
        return not np.abs(shares - shares[0]).max() <= TOLERATED_DOUBT

    def _overruled(self, called: Floats, probabilities: Floats) -> tuple[Note, ...]:
        label, likeliest = (self.model.classes[array.argmax()] for array in (called, probabilities))
        if not self.threshold or label == likeliest:
            return ()
        positive = self.model.classes[self.threshold.positive]
        return (note("by_threshold", likeliest=likeliest, positive=positive),)

    def _strangers_note(self, values: Floats) -> tuple[Note, ...]:
        used = zip(self.strangers_accepted, self._checks_for(values), strict=False)
        shares = [share for share, (_, rows) in used if rows.any()]
        return (note("strangers", accepted=max(shares), moved=bool(self.move)),) if shares else ()

    def _checks_for(self, values: Floats) -> list[tuple[Checks, Mask]]:
        """Each row is checked on what was measured of it."""
        whole = self.checks.preprocessor.sources()[0]
        complete = (~np.isnan(values[:, whole])).mean(axis=1) >= MEASURED
        others = [(self.own_checks, ~complete)] if self.own_checks else []
        return [(self.checks, complete), *others]

    def _checked(self, values: Floats) -> tuple[Floats, Floats]:
        ratios, distances = np.zeros((len(values), 2)), np.full(len(values), np.nan)
        for checks, rows in self._checks_for(values):
            moved = self.move.spectra(values[rows]) if self.move else values[rows]
            ratios[rows], distances[rows] = checks.of_rows(moved)
        return np.nan_to_num(ratios), distances

    def _doubts(self, gaps: int, distance: float) -> tuple[Note, ...]:
        doubts = []
        if distance > 1:
            doubts.append(note("fits_no_class", "warning", ratio=float(distance)))
        if gaps:
            doubts.append(note("filled", "warning", count=gaps))
        return tuple(doubts)

    def _instrument_note(self, values: Floats, odd: Mask, made: Mask) -> tuple[Note, ...]:
        if (odd & made).sum() < max(FEWEST_ALIKE, MOSTLY * made.sum()):
            return ()
        some = values[odd & made][:500]
        checks, rows = max(self._checks_for(some), key=lambda pair: pair[1].sum())
        moved = self.move.spectra(some[rows]) if self.move else some[rows]
        if checks.shared_shift(moved) < MOSTLY:
            return ()
        return (
            note(
                "another_instrument", "warning", odd=int((odd & made).sum()), count=int(made.sum())
            ),
        )
