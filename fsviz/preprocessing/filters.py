"""What optical filters would read: each a Gaussian mean of the spectrum around its centre."""

from dataclasses import replace

import numpy as np

from fsviz.data import Features, Floats, InputError, Ints, Mask, written
from fsviz.preprocessing.spectra import Spectra

REACH = 3  # widths to each side, beyond which a filter passes under 1e-10
CENTRES_IN_A_WIDTH = 8  # or up to twice that. Filters that lie closer read much the same
BLOCK = 256  # centres


def passbands(axis: Floats, centres: Floats, width: float) -> Floats:
    """Centres × points, 1 at the centre. `width` is the full width at half height."""
    away = (axis - centres[:, None]) / width
    return np.where(np.abs(away) <= REACH, 0.5 ** np.square(2 * away), 0)


def _centres(spectra: Spectra, width: float) -> list[Ints]:
    """For each stretch. A filter nearer to an end would pass light that was never measured."""
    found = []
    for part in spectra.stretches:
        x = spectra.axis[part]
        inside = part[(x >= x.min() + width) & (x <= x.max() - width)]
        step = np.ptp(x) / max(1, len(x) - 1) or np.inf
        found.append(inside[:: max(1, int(width / CENTRES_IN_A_WIDTH / step))])
    return found


def filtered(spectra: Spectra, width: float) -> Spectra:
    centres = _centres(spectra, width) if width > 0 else []
    if sum(map(len, centres)) < 2:
        span = f"{written(spectra.axis.min())} to {written(spectra.axis.max())}"
        raise InputError(f"the width must be above 0, and under half of the range, here {span}")
    readings = []
    for part, own in zip(spectra.stretches, centres, strict=True):
        x = spectra.axis[part]
        for block in (own[start : start + BLOCK] for start in range(0, len(own), BLOCK)):
            weights = passbands(x, spectra.axis[block], width) * np.abs(np.gradient(x))
            near = weights.any(axis=0)
            readings.append(
                spectra.values[:, part[near]] @ weights[:, near].T / weights.sum(axis=1)
            )
    every = np.concatenate(centres)
    return replace(
        spectra,
        values=np.hstack(readings),
        features=spectra.features.take(every),
        stretch=spectra.stretch[every],
    )


def passed(before: Spectra, after: Features, used: Mask, width: float) -> Mask:
    assert after.axis is not None
    centres, reach = np.sort(after.axis[used]), REACH * width
    last = np.searchsorted(centres, before.axis + reach, "right")
    return np.asarray(last > np.searchsorted(centres, before.axis - reach))
