"""Whether new rows are like those that a model was trained on, and like any of its classes."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from fsviz.data import Floats, InputError, Ints
from fsviz.design.design import Design
from fsviz.metrics.outliers import ClassDomain, Domain, class_domain, domain_of
from fsviz.prediction.screening import folds_of
from fsviz.preprocessing.corrections import FEWEST_POINTS
from fsviz.preprocessing.recipe import Preprocessor
from fsviz.preprocessing.steps import Transform

FEWEST_IN_A_CLASS = 4  # specimens, to tell what its members are like


@dataclass(frozen=True, eq=False)
class Checks:
    preprocessor: Preprocessor
    columns: Ints  # the preprocessed features that they look at
    domain: Domain
    classes: tuple[ClassDomain, ...] = ()  # none if any class is too small
    shapes: "Checks | None" = None  # of the bands' shapes, where a member of a class must fit too

    @classmethod
    def of(
        cls,
        preprocessor: Preprocessor,
        columns: Ints,
        rows: Floats,
        design: Design,
        standardise: bool,
        domain: Domain | None = None,
        tests: int = 1,
    ) -> "Checks":
        """A member of a class must pass so many `tests` like this one."""
        values = preprocessor(rows).values[:, columns]
        domain = domain or domain_of(values, folds_of(design.specimen), standardise)[0]
        if design.quantity or design.per_class.min() < FEWEST_IN_A_CLASS:
            return cls(preprocessor, columns, domain)
        members = [design.y == label for label in range(design.y.max() + 1)]
        classes = tuple(
            class_domain(values[own], folds_of(design.specimen[own]), count, standardise, tests)
            for own, count in zip(members, design.per_class.tolist(), strict=True)
        )
        return cls(preprocessor, columns, domain, classes)

    @classmethod
    def of_spectra(
        cls, preprocessor: Preprocessor, rows: Floats, design: Design, domain: Domain
    ) -> "Checks":
        """Scatter makes a class of spectra so wide that a stranger fits, but not in its shapes."""
        every = np.arange(preprocessor.count)
        sharpened = preprocessor.then(Transform("savgol", (11, 2, 1), {}))
        sharpened = sharpened.then(Transform("snv", (), {}))
        plain = not any(
            transform.step == "savgol" and transform.numbers[2]
            for transform in preprocessor.transforms
        )
        if plain and not design.quantity and len(every) >= FEWEST_POINTS:
            with suppress(InputError):  # a flat spectrum has no shape
                shapes = cls.of(sharpened, every, rows, design, False, tests=2)
                own = cls.of(preprocessor, every, rows, design, False, domain, tests=2)
                return replace(own, shapes=shapes if shapes.classes else None)
        return cls.of(preprocessor, every, rows, design, False, domain)

    def of_rows(self, rows: Floats) -> tuple[Floats, Floats]:
        """Rows × (T², Q) over their limits; and the least distance to a class, over its limit."""
        ratios = self.domain.ratios(self._values(rows))
        if not self.classes:
            return ratios, np.full(len(rows), np.nan)
        return ratios, self._distances(rows).min(axis=0)

    def strangers_accepted(self, rows: Floats, y: Ints) -> float:
        """With each class left out in turn, the share of its rows that another class accepts."""
        distances = self._distances(rows)
        distances[y, np.arange(len(y))] = np.inf
        return float(np.mean(np.bincount(y, distances.min(axis=0) <= 1) / np.bincount(y)))

    def widened(self, factor: float) -> "Checks":
        """With each class's limit so many times as far out."""
        classes = tuple(replace(domain, weights=domain.weights / factor) for domain in self.classes)
        return replace(self, classes=classes, shapes=self.shapes and self.shapes.widened(factor))

    def _values(self, rows: Floats) -> Floats:
        return self.preprocessor.each(rows)[0][:, self.columns]

    def _distances(self, rows: Floats) -> Floats:
        """Classes × rows."""
        values = self._values(rows)
        own = np.array([domain.ratios(values) for domain in self.classes])
        return np.fmax(own, self.shapes._distances(rows)) if self.shapes else own

    def shared_shift(self, rows: Floats) -> float:
        """The share of the rows' departures from the training mean that they have in common."""
        pca = self.domain.pca
        values = self._values(rows)
        centred = (values[np.isfinite(values).all(axis=1)] - pca.means) * pca.factors
        away = centred - centred @ pca.axes.T @ pca.axes
        if not away.any():
            return 0.0
        return float(np.square(away.mean(axis=0)).sum() / np.square(away).sum(axis=1).mean())
