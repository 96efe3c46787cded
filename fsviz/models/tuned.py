"""The default for a short list: a tuned linear model, or a Gaussian kernel where that is better."""

from dataclasses import dataclass

import numpy as np

from fsviz.data import Floats, Ints
from fsviz.models.declaration import Fitted, Fold, Learner, Linear
from fsviz.models.kernels import Gaussian, Kernels, Labels, discriminant
from fsviz.models.pls import PLS, fits
from fsviz.models.ridge import RIDGE, fit_ridge

# A penalty is tuned at each of these lengths, and serves the lists up to the length beside it.
TUNED_AT = {4: 7, 15: 30, 60: 100, 300: np.inf}
PENALTIES = np.logspace(-4, 1.5, 12)  # added to the diagonal of the features' covariance
KERNEL_WINS_BELOW = 0.85  # of the linear model's squared error


@dataclass(frozen=True, eq=False)
class Discriminated:
    """A kernel's outputs, as the classes' scores."""

    inner: Gaussian
    head: Linear

    def decisions(self, values: Floats) -> Floats:
        return self.head.decisions(self.inner.decisions(values))


def _fit(fold: Fold, ks: Ints) -> list[Fitted]:
    labels = Labels(fold.y, np.arange(fold.size) if fold.specimen is None else fold.specimen)
    found: list[Fitted] = []
    if fold.is_quantity:
        found += [fit.model for fit in fits(fold, ks, going_on=True)]
    for anchor, longest in TUNED_AT.items():
        left = ks[len(found) :]
        served = left[left <= longest]
        if served.size:
            found += fit_ridge(fold, served, _penalty(Kernels(fold.values[:anchor], labels)))
    for place, k in enumerate(ks.tolist()):
        if fold.width and (fold.kernel_at is None or k in fold.kernel_at):
            curved = _curved(Kernels(fold.values[:k], labels), fold.width)
            found[place] = curved or found[place]
    return found


def _penalty(kernels: Kernels) -> float:
    """The largest that is as good as the best: the list was chosen on these very rows."""
    labels = kernels.labels
    residuals = kernels.ridge.left_out(labels.targets, PENALTIES * len(labels.y), labels.specimens)
    losses = labels.losses(residuals)
    excess = losses - losses[losses.sum(axis=1).argmin()]
    near = (
        penalty
        for penalty, more in zip(PENALTIES[::-1], excess[::-1], strict=True)
        if more.sum() <= labels.standard_error(more)
    )
    return float(next(near))


def _curved(kernels: Kernels, width: float) -> Fitted | None:
    tuned, labels = kernels.gaussian(width), kernels.labels
    if tuned.error >= KERNEL_WINS_BELOW * kernels.linear.error:
        return None
    model = kernels.gaussian_model(width, tuned)
    if labels.is_quantity:
        return model
    return Discriminated(model, discriminant(labels, labels.targets - tuned.residuals))


def _cost(n: int, p: int, classes: int) -> float:
    return 3 * RIDGE.cost(n, p, classes) if classes else PLS.cost(n, p, classes)


AUTO = Learner(
    "auto", "Automatic", "a tuned linear model", "", _fit, _cost, ("classification", "regression")
)
