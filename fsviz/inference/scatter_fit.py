"""Spectra after a weighted MSC, with the weights and the gains that it found."""

from dataclasses import dataclass

from fsviz.data import Floats, Mask
from fsviz.preprocessing.scatter import offsets_and_gains, steady_weights

LEAST_GAIN = 0.2
MOST_ROWS = 300  # that the weights are learnt from


@dataclass(frozen=True, eq=False)
class ScatterFit:
    values: Floats
    weights: Floats
    gains: Floats

    @classmethod
    def of(cls, values: Floats, used: Mask | None = None) -> "ScatterFit | None":
        """None where a gain makes no sense, as with noise or derivatives."""
        steady = steady_weights(values[:: -(-len(values) // MOST_ROWS)], used)
        # The steady points alone may be too flat to show a gain.
        return cls.by(values, steady) or cls.by(values, (steady > 0) / 1)

    @classmethod
    def by(cls, values: Floats, weights: Floats) -> "ScatterFit | None":
        offsets, gains = offsets_and_gains(values, values.mean(axis=0), weights)
        if gains.min() < LEAST_GAIN:
            return None
        return cls((values - offsets[:, None]) / gains[:, None], weights, gains)
