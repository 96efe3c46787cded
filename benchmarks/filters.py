"""Six filters, tested on what they would read, beside the last release's six points."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

import fsviz
from benchmarks import sized, some
from benchmarks.calibration import error
from benchmarks.release import RELEASE, last_release, started
from benchmarks.tasks import tasks
from fsviz.data import Dataset

COUNT, WIDTHS = 6, sized((10, 30), (30,))
SETTINGS = {"shuffles": 0, "workers": 1} | sized({}, {"repeats": 1, "folds": 2})
POINTS = f"""
import pickle, sys, warnings, fsviz
warnings.simplefilter("ignore")
X, y, axis, new = pickle.load(open(sys.argv[1], "rb"))
study = fsviz.run_study(X, y, axis=axis, groups="none", **{SETTINGS})
pickle.dump(study.model(most={COUNT}).predict(new), sys.stdout.buffer)
"""


def readings(data: Dataset, centres: list[str], width: float) -> np.ndarray:
    """Gaussian passbands, worked out here and not by fsviz."""
    away = (data.features.axis - np.array(centres, float)[:, None]) / width
    passed = np.exp(-4 * np.log(2) * away**2)
    return data.values @ (passed / passed.sum(axis=1, keepdims=True)).T


def errors(train: Dataset, test: Dataset, release: Path) -> dict[str, float]:
    given = train.values, train.y, train.features.axis, test.values
    (release / "task.pickle").write_bytes(pickle.dumps(given))
    earlier, found = started(release, POINTS, "task.pickle"), {}
    for width in WIDTHS:
        study = fsviz.run_study(train, preprocessing=f"filters {width}", **SETTINGS)
        model = study.model(most=COUNT)
        found[f"{width} nm"] = error(model.predict(readings(test, model.features, width)), test)
        said = study.table("metrics", model_most=COUNT).query("set == 'corrected'")
        found[f"{width} nm, corrected"] = said.value.iloc[0]
    points = error(pickle.loads(earlier.communicate()[0]), test)
    return {name: value / points for name, value in found.items()}


def main() -> None:
    with last_release() as release, warnings.catch_warnings(action="ignore"):
        calibrations = some(task for task in tasks() if not task[1].classes)
        table = pd.DataFrame({name: errors(*both, release) for name, *both in calibrations}).T
    table.loc["Geometric mean"] = gmean(table)
    print(f"\nRMSE of {COUNT} filters, over that of {COUNT} points at {RELEASE}")
    print(table.round(2).to_string())
