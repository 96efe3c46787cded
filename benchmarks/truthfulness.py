"""What Run claims with nothing changed: how often falsely, and how often it finds what is there."""

import os
import pickle
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from benchmarks import BRIEF, some, studies
from benchmarks.designs import DESIGNS, Draw, separate_peaks
from benchmarks.release import RELEASE, last_release, started
from benchmarks.signals import SIGNALS
from benchmarks.techniques import PEAKS, RAMAN
from fsviz.inference.band_test import inference_of
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.reading.arrays import dataset_of

STUDIES = studies(400, 4)
HEIGHT = 1.5  # standard deviations
Maker = Callable[[Draw], None]
# Its verdict needs a whole study. That treats any number of selectors and repeats alike.
AS_RELEASED = """
import pickle, sys, warnings, fsviz
warnings.simplefilter("ignore")
found = []
for seed, table, choices in pickle.load(open(sys.argv[1], "rb")):
    study = fsviz.run_study(
        table, "target", seed=seed, selectors="anova_f,relieff", repeats=1, workers=1, **choices
    )
    verdict, bands = study._analysis.verdict, study._analysis.results.bands
    found.append((verdict.status == "reliable", bands.p <= verdict.band_level))
sys.stdout.buffer.write(pickle.dumps(found))
"""


def drawn(make: Maker, seed: int) -> Draw:
    make(draw := Draw(np.random.default_rng([7, seed])))
    return draw


def _scored(draw: Draw, reliable: bool, confirmed: np.ndarray) -> tuple[bool, bool, bool]:
    """A reliable verdict, a false band, and the planted band."""
    return reliable, confirmed[~draw.true].any(), confirmed[draw.true].any()


def claims(make: Maker, seed: int) -> tuple[bool, bool, bool]:
    draw = drawn(make, seed)
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        data = dataset_of(
            draw.table(), "target", **{"groups": None, "positions": None} | draw.choices
        )
        found = inference_of(Plan.of(*prepared(data, Settings(seed=seed))))
    confirmed = np.any([each.band >= 0 for each in (found.overall, *found.pairs)], axis=0)
    return _scored(draw, found.verdict.status == "reliable", confirmed)


def rates(make: Maker, count: int, pool: Callable = list) -> np.ndarray:
    """In percent."""
    each = [(make, seed) for seed in range(count)]
    found = (claims(*one) for one in each) if pool is list else (delayed(claims)(*e) for e in each)
    return 100 * np.mean(pool(found), axis=0)


def released_rates(make: Maker, count: int, release: Path) -> np.ndarray:
    draws, running = [drawn(make, seed) for seed in range(count)], []
    for number, seeds in enumerate(np.array_split(range(count), os.cpu_count())):
        tables = [(int(seed), draws[seed].table(), draws[seed].choices) for seed in seeds]
        (release / f"{number}.pickle").write_bytes(pickle.dumps(tables))
        running.append(started(release, AS_RELEASED, f"{number}.pickle"))
    found = [one for each in running for one in pickle.loads(each.communicate()[0])]
    return 100 * np.mean([_scored(d, *one) for d, one in zip(draws, found, strict=True)], axis=0)


def _row(name: str, *cells: float | str) -> None:
    written = (f"{cell:>11}" if isinstance(cell, str) else f"{cell:11.1f}" for cell in cells)
    print(f"{name.replace('_', ' '):46}", *written, flush=True)


def _designs() -> dict[str, Callable[..., None]]:
    peaks = {f"{count} peaks": partial(separate_peaks, count=count) for count in range(3, 9)}
    return {each.__name__: each for each in DESIGNS} | peaks


def _table(designs: dict[str, Callable[..., None]], height: float = HEIGHT) -> None:
    print(f"\nIn percent: of {STUDIES} studies with no effect; and {STUDIES // 4} of {height:g} SD")
    _row("", "reliable", "any band", "found", "beside it")
    with Parallel(-1) as pool:
        for name, design in some(designs.items()):
            none = rates(partial(design, height=0), STUDIES, pool)
            planted = rates(partial(design, height=height), STUDIES // 4, pool)
            _row(name, none[0], none[1], planted[2], planted[1])


def main() -> None:
    _table(_designs())
    techniques()


def techniques() -> None:
    _table({each.__name__: each for each in RAMAN + PEAKS})
    _table({RAMAN[1].__name__: RAMAN[1]}, height=8)


def power() -> None:
    count = max(1, STUDIES // 10)
    with last_release() as release, Parallel(-1) as pool:

        def both(make: Maker) -> np.ndarray:
            now = rates(make, count, pool)
            return np.array([now, now if BRIEF else released_rates(make, count, release)])

        print(f"\nWeak signals called reliable, in percent of {count} studies")
        _row("", "now", RELEASE)
        found = []
        for signal in some(SIGNALS):
            found.append(both(signal)[:, 0])
            _row(signal.__name__, *found[-1])
        _row("mean", *np.mean(found, axis=0))
        print("A planted band confirmed")
        for name, design in some(_designs().items()):
            _row(name, *both(partial(design, height=HEIGHT))[:, 2])
