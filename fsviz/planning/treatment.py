"""The technique's standard treatment, as these data need it. It is decided once, and stored."""

from dataclasses import replace

import numpy as np

from fsviz.data import Dataset, Floats
from fsviz.design.columns import Column
from fsviz.numerics.amounts import are_logarithms, dilution_varies, logarithms
from fsviz.planning.partition import Partition
from fsviz.planning.settings import Settings
from fsviz.preprocessing.background import smoothing_window, usual_spacing
from fsviz.preprocessing.corrections import FEWEST_FEATURES, FEWEST_POINTS, linear_steps
from fsviz.preprocessing.recipe import parsed
from fsviz.preprocessing.spectra import Spectra
from fsviz.techniques import Steps, technique_of

FEWEST_POOLS = 3
FEWEST_DEGREES = 5  # of freedom, among the pools within their batches


def with_treatment(data: Dataset, settings: Settings) -> Dataset:
    if data.pools:
        rsd = _qc_rsd(data, data.pools, settings.batch_column)
        data = replace(data, features=replace(data.features, qc_rsd=rsd), pools=None)
    if not settings.chooses_correction:
        return replace(data, treatment=())
    needed = _needed(Partition.of(data, settings).studied, settings)
    return replace(data, treatment=linear_steps(needed) if settings.linear else needed)


def _needed(data: Dataset, settings: Settings) -> Steps:
    technique = technique_of(data)
    if not technique.levelling:
        return ()
    # The user's steps come first. A table's gaps must stay gaps, to be judged.
    recipe = settings.recipe(data)
    spectra = recipe.processed if technique.neighbours or settings.steps else recipe.start
    done = {parsed(text)[0].name for text in settings.steps}
    if len(spectra.features) < FEWEST_POINTS and technique.neighbours:
        return ()
    done |= {"log_amounts"} if "log" in done else set()
    wanted = (step for step in technique.cleaning + technique.levelling if step not in done)
    return tuple(filter(None, (_as_needed(step, spectra) for step in wanted)))


def _as_needed(step: str, spectra: Spectra) -> str | None:
    """With the numbers that suit these data; or None, if they have no use for it."""
    if step == "background":
        return f"background {usual_spacing(spectra):g}"
    if step == "savgol":
        window = smoothing_window(spectra)
        return f"savgol {window} 2 0" if window else None
    if step == "log_amounts" and are_logarithms(spectra.values):
        return None
    return None if step == "dilution" and not _is_diluted(spectra.values) else step


def _is_diluted(values: Floats) -> bool:
    logs = values if are_logarithms(values) else logarithms(values)
    return values.shape[1] >= FEWEST_FEATURES and dilution_varies(logs)


def _qc_rsd(data: Dataset, pools: Dataset, batch: str | None) -> Floats | None:
    """Within the batches, as the test compares samples there. NaN with too few values."""
    if len(pools.samples) < FEWEST_POOLS or are_logarithms(data.values):  # their base is unknown
        return None
    place = {name: j for j, name in enumerate(pools.features.names)}
    logs = logarithms(pools.values[:, [place[name] for name in data.features.names]])
    plain = _relative_deviation([logs])
    if not batch:
        return plain
    own, theirs = (
        Column.of(batch, dataset.column(batch, "")).groups.cells for dataset in (pools, data)
    )
    if len(own) - len(set(own)) >= FEWEST_DEGREES:
        return _relative_deviation([logs[own == level] for level in sorted(set(own))])
    # With a pool or two in each, the samples must show the batches' levels. That adds noise too.
    samples = np.ma.masked_invalid(logarithms(data.values))
    levels = [samples[(theirs == level) | (level not in theirs)].mean(axis=0) for level in own]
    return np.asarray(
        np.fmin(plain, _relative_deviation([logs - np.ma.vstack(levels).filled(np.nan)]))
    )


def _relative_deviation(batches: list[Floats]) -> Floats:
    """Of the amounts whose logarithms these are, each about its own batch's mean."""
    amounts = [np.ma.masked_invalid(10**logs) for logs in batches]
    squares = sum(np.ma.filled(np.square(a / a.mean(axis=0) - 1).sum(axis=0), 0) for a in amounts)
    freedom = sum(np.maximum(amount.count(axis=0) - 1, 0) for amount in amounts)
    return np.where(freedom >= FEWEST_POOLS - 1, np.sqrt(squares / np.maximum(freedom, 1)), np.nan)
