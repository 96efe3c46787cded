"""How a model reads the spectra of another instrument."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import binary_dilation, correlate1d

from fsviz.data import Floats, Mask


@dataclass(frozen=True, eq=False)
class TransferMap:
    """Spectra are filtered and offset. The model's outputs are then scaled and shifted."""

    taps: Floats  # weights of a point's neighbours: they undo a gain, a shift of the axis or a blur
    offset: Floats  # for each raw feature
    slope: float
    shifts: Floats  # for each output

    def needed(self, own: Mask) -> Mask:
        return np.asarray(binary_dilation(own, np.ones(len(self.taps), bool)))

    def spectra(self, values: Floats) -> Floats:
        return np.asarray(correlate1d(values, self.taps, axis=1, mode="nearest") + self.offset)

    def outputs(self, decisions: Floats) -> Floats:
        return np.asarray(self.slope * decisions + self.shifts)
