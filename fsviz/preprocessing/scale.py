"""Preprocessed values as they are shown: their name, and where their zero lies."""

from dataclasses import replace

import numpy as np

from fsviz.data import Dataset, Ordinate
from fsviz.preprocessing.background import lift, splines
from fsviz.preprocessing.corrections import derivative_reach
from fsviz.preprocessing.recipe import parsed
from fsviz.preprocessing.spectra import Spectra


def scale_name(ordinate: Ordinate, steps: tuple[str, ...] = ()) -> str:
    if derivative_reach(steps):
        return "Derivative"
    measured = "value" if ordinate == "unknown" else ordinate
    scales = [step.scale for step, _ in map(parsed, steps) if step.scale]
    return scales[-1].format(measured) if scales else measured.capitalize()


def on_zero(processed: Dataset, steps: tuple[str, ...]) -> Dataset:
    """For drawing. Taking a background out by projection leaves peaks with feet below zero."""
    spacings = [numbers[0] for step, numbers in map(parsed, steps) if step.name == "background"]
    if not spacings or derivative_reach(steps):
        return processed
    spectra = Spectra.of(processed.values, processed.features, processed.ordinate)
    curve = lift(np.nan_to_num(processed.mean()), splines(spectra, spacings[-1]))
    return replace(processed, values=processed.values + curve)
