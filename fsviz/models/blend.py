"""The whole-spectrum model: the best few kernel fits over all corrections, averaged."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fsviz.data import Floats, Ints, Scaling
from fsviz.models.declaration import Linear
from fsviz.models.kernels import WIDTHS, Gaussian, Kernels, Labels, Tuned, discriminant
from fsviz.models.power import Power, best_power
from fsviz.models.scaling import Scaler
from fsviz.preprocessing.corrections import Correction

MEMBERS = 4
SCREENED = 200  # rows, on which the members are picked
TRIED_FURTHER = 3  # Gaussian fits, which are tried at the other widths too
KERNEL_TRIED_BELOW = 0.85  # of the linear fits' error, for the short lists
ROOM = 100_000_000  # bytes of scaled tables that are kept for reuse
FARTHEST = 2  # ranges beyond the training amounts

Tables = Mapping[Correction, Floats]  # rows × features, after each correction


class Form(NamedTuple):
    """What a member is fitted on, and how."""

    correction: Correction
    scaling: Scaling
    width: float  # 0 is the linear kernel


@dataclass(frozen=True, eq=False)
class Member:
    correction: Correction
    scaler: Scaler
    fitted: Linear | Gaussian


@dataclass(frozen=True, eq=False)
class Mixture:
    """The members' outputs → decisions."""

    shares: Floats
    head: Linear | None = None  # for classes
    bounds: Floats | None = None  # for a quantity

    def __call__(self, outputs: list[Floats]) -> Floats:
        mixed: Floats = np.tensordot(self.shares, outputs, 1)
        if self.bounds is not None:
            mixed = mixed.clip(*self.bounds)
        return self.head.decisions(mixed) if self.head else mixed


@dataclass(frozen=True, eq=False)
class Blend:
    members: tuple[Member, ...]
    mixture: Mixture
    width: float | None  # of its best Gaussian kernel, if that clearly beat every linear one
    power: Power | None  # that it is fitted to, and that short lists take too

    @classmethod
    def of(
        cls,
        tables: Tables,
        labels: Labels,
        scalings: tuple[Scaling, ...],
        powers: tuple[Power, ...] = (),
        linear_only: bool = False,
    ) -> "Blend":
        rows, final = labels.some(SCREENED), _Trials(tables, labels, None)
        trials = final if len(rows) == len(labels.y) else _Trials(tables, labels, rows)
        errors = trials.errors(scalings, linear_only)
        best: dict[tuple[Correction, Scaling, bool], Form] = {}
        for form in sorted(errors, key=errors.__getitem__):
            best.setdefault((form.correction, form.scaling, bool(form.width)), form)
        forms = list(best.values())[:MEMBERS]
        tuned = [final.tuned(form) for form in forms]
        power = best_power(powers, [fit.ridge for fit in tuned], _shares(tuned), labels)
        if power and power.name:
            final, labels = final.of_labels(power.labels(labels)), power.labels(labels)
            tuned = [final.tuned(form) for form in forms]
        shares = _shares(tuned)
        if labels.is_quantity:
            ends = np.array([labels.y.min(), labels.y.max()])
            mixture = Mixture(shares, bounds=ends + FARTHEST * (ends - ends[::-1]))
        else:
            left_out = labels.targets - np.tensordot(shares, [t.residuals for t in tuned], 1)
            mixture = Mixture(shares, discriminant(labels, left_out))
        linear = min((form for form in errors if not form.width), key=errors.__getitem__)
        gains = errors[forms[0]] < KERNEL_TRIED_BELOW * errors[linear] and not trials.is_faultless(
            linear
        )
        curved = forms[0].width if gains else None
        return cls(tuple(map(final.member, forms)), mixture, curved, power)

    def decisions(self, tables: Tables) -> Floats:
        """On the scale of its power."""
        return self.mixture(
            [
                member.fitted.decisions(member.scaler(tables[member.correction]))
                for member in self.members
            ]
        )


def _shares(tuned: list[Tuned]) -> Floats:
    """Where one member is nearly exact, a plain mean would spoil it."""
    errors = np.array([fit.error for fit in tuned]) + np.finfo(float).tiny
    shares = np.square(errors.min() / errors)
    return np.asarray(shares / shares.sum())


class _Trials:
    """Fits on all or some of the training rows, each made once."""

    def __init__(self, tables: Tables, labels: Labels, rows: Ints | None) -> None:
        self._tables, self._rows = tables, rows
        self._labels = labels if rows is None else labels.take(rows)
        self._made: dict[tuple[Correction, Scaling], tuple[Scaler, Kernels]] = {}
        self._tuned: dict[Form, Tuned] = {}

    def of_labels(self, labels: Labels) -> "_Trials":
        """The decompositions know no labels, so they serve again."""
        other = _Trials(self._tables, labels, self._rows)
        other._tuned = {
            form: Tuned.of(fits.ridge, labels) for form, fits in self._tuned.items() if form.width
        }
        return other

    def _kernels(self, form: Form) -> tuple[Scaler, Kernels]:
        key = (form.correction, form.scaling)
        if key not in self._made:
            values = self._tables[form.correction]
            values = values if self._rows is None else values[self._rows]
            if sum(made.values.nbytes for _, made in self._made.values()) > ROOM:
                self._made.clear()
            scaler = Scaler.of(values, form.scaling)
            self._made[key] = scaler, Kernels(scaler(values), self._labels)
        return self._made[key]

    def tuned(self, form: Form) -> Tuned:
        if form not in self._tuned:
            kernels = self._kernels(form)[1]
            self._tuned[form] = kernels.gaussian(form.width) if form.width else kernels.linear
        return self._tuned[form]

    def errors(self, scalings: tuple[Scaling, ...], linear_only: bool) -> dict[Form, float]:
        widths = (0,) if linear_only else (0, WIDTHS[1])
        forms = [Form(c, s, w) for c in self._tables for s in scalings for w in widths]
        errors = {form: self.tuned(form).error for form in forms}
        curved = sorted((form for form in forms if form.width), key=errors.__getitem__)
        for form in curved[:TRIED_FURTHER]:
            for other in (form._replace(width=width) for width in WIDTHS):
                errors[other] = self.tuned(other).error
        return errors

    def is_faultless(self, form: Form) -> bool:
        """Whether it gives every row its class when that is left out."""
        labels = self._labels
        outputs = labels.targets - self.tuned(form).residuals
        return not labels.is_quantity and bool((outputs.argmax(axis=1) == labels.y).all())

    def member(self, form: Form) -> Member:
        scaler, kernels = self._kernels(form)
        if not form.width:
            return Member(form.correction, scaler, kernels.linear_model())
        return Member(form.correction, scaler, kernels.gaussian_model(form.width, self.tuned(form)))
