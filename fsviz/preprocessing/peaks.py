"""The steps for a peak table: steady features, logarithms and dilution."""

from dataclasses import replace

import numpy as np

from fsviz.data import Features, Floats, Mask
from fsviz.numerics.amounts import log_quotients, logarithms, medians
from fsviz.preprocessing.gaps import UNDETECTED
from fsviz.preprocessing.spectra import Spectra

MOST_UNSTEADY = 0.8  # of the features. With more, it is the pools that are at fault


def unsteady(features: Features, limit: float) -> Mask:
    """Those to set aside. A limit of 0 keeps them all."""
    none = np.zeros(len(features), bool)
    if features.qc_rsd is None or not limit:
        return none
    beyond = features.qc_rsd > limit
    return none if beyond.mean() > MOST_UNSTEADY or (~beyond).sum() < 2 else beyond


def only_steady(spectra: Spectra, percent: float) -> Spectra:
    kept = np.flatnonzero(~unsteady(spectra.features, percent / 100))
    features, stretch = spectra.features.take(kept), spectra.stretch[kept]
    return replace(spectra, values=spectra.values[:, kept], features=features, stretch=stretch)


def detection_floor(training: Spectra) -> dict[str, Floats]:
    least = np.where(training.values > 0, training.values, np.inf).min(axis=0)
    return {"floor": UNDETECTED * np.where(np.isfinite(least), least, 1)}


def log_amounts(spectra: Spectra, floor: Floats) -> Spectra:
    return replace(spectra, values=logarithms(np.maximum(spectra.values, floor)))


def median_sample(training: Spectra) -> dict[str, Floats]:
    """A feature's least value stands for "undetected" if several samples have it."""
    least = training.values.min(axis=0)
    tied = (training.values == least).sum(axis=0) > 1
    floor = np.where(tied, least, least - 1e6)
    return {"reference": medians(_detected(training.values, floor), 0), "floor": floor}


def without_dilution(spectra: Spectra, reference: Floats, floor: Floats) -> Spectra:
    """Of logarithms. What was not detected has no amount to correct."""
    detected = _detected(spectra.values, floor)
    corrected = detected - log_quotients(detected, reference)[:, None]
    return replace(spectra, values=np.where(np.isnan(corrected), spectra.values, corrected))


def _detected(logs: Floats, floor: Floats) -> Floats:
    return np.where(logs > floor, logs, np.nan)
