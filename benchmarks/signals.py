"""True signals that are weak, of several kinds."""

import numpy as np
from scipy.stats import zscore

from benchmarks.designs import Draw
from benchmarks.populations import AXIS, simulated, tablets_table


def _tablets(draw: Draw, column: str) -> None:
    """Fifteen below and fifteen above the median of a property that was really measured."""
    table = tablets_table().drop_duplicates("600")
    above = (table[column] > table[column].median()).to_numpy()
    rows = [draw.rng.permutation(np.flatnonzero(above == side))[:15] for side in (False, True)]
    spectra = table.loc[:, "600":].to_numpy()[np.column_stack(rows).ravel(), ::2]
    draw.measured(spectra, AXIS, unit="nm")
    draw.classes(np.arange(30) % 2)


def tablets_hardness(draw: Draw) -> None:
    _tablets(draw, "hardness")


def tablets_weight(draw: Draw) -> None:
    _tablets(draw, "weight")


def a_faint_band_in_real_spectra(draw: Draw) -> None:
    draw.spectra(40)
    shapes = np.column_stack([np.ones(len(draw.axis)), draw.axis, draw.values.mean(axis=0)])
    beyond_scatter = draw.values - draw.values @ np.linalg.pinv(shapes).T @ shapes.T
    draw.plant(0.2 * draw.classes(np.arange(40) % 2), draw.band(beyond_scatter.std(axis=0)))


def a_faint_band_in_simulated_spectra(draw: Draw) -> None:
    draw.measured(simulated(40, draw.rng), AXIS, unit="nm")
    draw.plant(draw.classes(np.arange(40) % 2), draw.band())


def _markers(draw: Draw, count: int, height: float) -> None:
    draw.measured(draw.rng.normal(size=(40, 300)))
    draw.plant(height * draw.classes(np.arange(40) % 2), (np.arange(300) < count) / 1)


def one_marker(draw: Draw) -> None:
    _markers(draw, 1, 1.3)


def five_markers(draw: Draw) -> None:
    _markers(draw, 5, 0.9)


def forty_weak_markers(draw: Draw) -> None:
    _markers(draw, 40, 0.4)


def a_marker_among_heavy_tails(draw: Draw) -> None:
    draw.measured(draw.rng.standard_t(2, (40, 300)))
    draw.plant(2 * draw.classes(np.arange(40) % 2), np.eye(300)[0])


def a_weak_quantity(draw: Draw) -> None:
    draw.measured(simulated(40, draw.rng), AXIS, unit="nm")
    draw.plant(1.1 * draw.quantity(40), draw.band())


def bands_that_interact(draw: Draw) -> None:
    amounts = zscore(draw.rng.normal(size=(60, 2)))
    shapes = np.exp(-np.square((AXIS - np.array([[900], [1300]])) / 60))
    values = (1 + amounts / 10) @ shapes + draw.rng.normal(0, 0.01, (60, len(AXIS)))
    draw.measured(values, AXIS, unit="nm")
    draw.classes((amounts.prod(axis=1) > 0).astype(int))


SIGNALS = (
    tablets_hardness, tablets_weight, a_faint_band_in_real_spectra,
    a_faint_band_in_simulated_spectra, one_marker, five_markers, forty_weak_markers,
    a_marker_among_heavy_tails, a_weak_quantity, bands_that_interact,
)  # fmt: skip
