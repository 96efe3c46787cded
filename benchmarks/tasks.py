"""Public data, split into rows to train on and rows to test.

MORE_TASKS may name a JSON file with a list of further ones, each a `file` and its reading choices.
"""

import json
import os
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import fsviz
from benchmarks import BRIEF
from fsviz.data import Dataset
from fsviz.design.specimens import design_of

ROOT = Path(__file__).parents[1]
CORN = {"m5": ROOT / "sample_data/corn.csv", "mp5": ROOT / "benchmarks/data/corn_mp5.csv.gz"}
Task = tuple[str, Dataset, Dataset]


def read(file: Path | str, **choices) -> Dataset:
    with warnings.catch_warnings(action="ignore"):
        return fsviz.read(file, **choices)


def split(data: Dataset, tested: np.ndarray) -> tuple[Dataset, Dataset]:
    data = replace(data, columns={})
    return data.take(np.flatnonzero(~tested)), data.take(np.flatnonzero(tested))


def corn(instrument: str, target: str) -> tuple[Dataset, Dataset]:
    data = read(CORN[instrument], target=target, unit="nm")
    return split(data, data.columns["set"] == "test")


def tablets() -> tuple[Dataset, Dataset]:
    data = read(ROOT / "benchmarks/data/tablets.csv.gz", target="assay", unit="nm", groups="none")
    kept = np.flatnonzero(data.features.axis <= 1638)
    data = replace(data, values=data.values[:, kept], features=data.features.take(kept))
    data = data.take(np.flatnonzero(np.isin(data.columns["SampleType"], ("Train", "Test"))))
    return split(data, data.columns["SampleType"] == "Test")


def thirds(data: Dataset) -> Iterator[tuple[Dataset, Dataset]]:
    """Each third of the specimens is tested in turn."""
    specimen = design_of(data).specimen
    first = np.unique(specimen, return_index=True)[1]
    order = np.random.default_rng(1).permutation(len(first))
    order = order[np.argsort(data.y[first][order], kind="stable")]
    for third in range(3):
        yield split(data, np.isin(specimen, order[third::3]))


def tasks() -> Iterator[Task]:
    if BRIEF:
        yield "Corn m5, oil", *corn("m5", "Oil")
        yield "Raman", *next(thirds(read(ROOT / "sample_data/simulated_raman.csv")))
        return
    for instrument in CORN:
        for target in ("Oil", "Protein", "Starch"):
            yield f"Corn {instrument}, {target.lower()}", *corn(instrument, target)
    yield "Tablets, assay", *tablets()
    more = os.environ.get("MORE_TASKS")
    named = json.loads(Path(more).read_text()) if more else []
    samples = ("coffee", "simulated_raman", "simulated_metabolites")
    for choices in [*({"file": ROOT / f"sample_data/{name}.csv"} for name in samples), *named]:
        data = read(**choices)
        name = f"{Path(choices['file']).stem[:20]}, {data.labels.name[:9]}"
        if "set" in data.columns:
            yield name, *split(data, data.columns["set"] == "test")
        else:
            yield from ((name, *parts) for parts in thirds(data))
