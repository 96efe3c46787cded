"""The default model's test error, beside an expert's routine, a peer and the last release."""

import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import savgol_filter
from scipy.stats import gmean, zscore
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

import fsviz
from benchmarks import sized
from benchmarks.model_peers import ask
from benchmarks.release import last_release, started
from benchmarks.tasks import tasks
from benchmarks.workload import cpu_seconds
from fsviz.data import Dataset

COMPONENTS = 25
SETTINGS = {"shuffles": 0} | sized({}, {"repeats": 1, "selectors": "anova_f"})
CORRECTIONS = (
    lambda X: X,
    lambda X: zscore(X, axis=1),
    lambda X: savgol_filter(X, 11, 2, 1),
    lambda X: savgol_filter(X, 15, 2, 2),
    lambda X: savgol_filter(zscore(X, axis=1), 11, 2, 1),
    lambda X: zscore(savgol_filter(X, 15, 2, 2), axis=1),
)
IN_THE_RELEASE = """
import pickle, sys, warnings, fsviz
warnings.simplefilter("ignore")
X, y, choices, new = pickle.load(open(sys.argv[1], "rb"))
study = fsviz.run_study(X, y, workers=1, **choices)
pickle.dump(study.model().predict(new), sys.stdout.buffer)
"""


def pls_predictions(X, y, new) -> np.ndarray:
    """With 1, 2, … components."""
    pls = PLSRegression(COMPONENTS, scale=False).fit(X, y)
    return y.mean() + np.cumsum(pls.transform(new) * pls.y_loadings_, axis=1).T


def expert(X, y, new) -> tuple[np.ndarray, int, int]:
    """Ten folds choose the correction and the components, which follow the predictions."""
    folds = list(KFold(10, shuffle=True, random_state=0).split(X))
    errors = [
        sum(np.square(pls_predictions(Z[a], y[a], Z[b]) - y[b]).sum(axis=1) for a, b in folds)
        for Z in (correct(X) for correct in CORRECTIONS)
    ]
    best, place = np.unravel_index(np.argmin(errors), np.shape(errors))
    correct = CORRECTIONS[best]
    return pls_predictions(correct(X), y, correct(new))[place], best, place + 1


def error(predicted, test: Dataset) -> float:
    truth = test.labels.values
    if not test.classes:
        return float(np.sqrt(np.mean(np.square(predicted - truth))))
    return float(np.mean([np.mean(predicted[truth == c] != c) for c in test.classes]))


def errors(train: Dataset, test: Dataset, release: Path) -> dict[str, float]:
    groups = "none" if train.groups is None else train.groups
    choices = {"groups": groups, "axis": train.features.axis, "task": train.task} | SETTINGS
    given = release / "task.pickle"
    given.write_bytes(pickle.dumps((train.values, train.labels.values, choices, test.values)))
    earlier = started(release, IN_THE_RELEASE, given)
    study = fsviz.run_study(train, **SETTINGS)
    models = {"default": {}, "lowest": {"rule": "lowest"}, "most 50": {"most": 50}}
    found = {name: study.model(**how).predict(test.values) for name, how in models.items()}
    found["release"] = pickle.loads(earlier.communicate()[0])
    times = {}
    if not train.classes:
        found["expert"] = expert(train.values, train.y, test.values)[0]
        models = study._analysis.models
        with threadpool_limits(1):
            seconds, whole = cpu_seconds(models.candidates.model, models.whole)
        found["whole"] = whole.decided(test.values)[0][:, 0]
        if peer := ask("blender", X=train.values, y=train.y, new=test.values):
            found["blender"], times["time"] = peer[0], seconds / peer[1]
    return {name: error(predicted, test) for name, predicted in found.items()} | times


def main() -> None:
    rows: dict[bool, list[dict]] = {False: [], True: []}
    with last_release() as release, warnings.catch_warnings(action="ignore"):
        for name, train, test in tasks():
            print(name, file=sys.stderr)
            rows[bool(train.classes)].append({"task": name} | errors(train, test, release))
    quantities, classes = (pd.DataFrame(rows[kind]).set_index("task") for kind in (False, True))
    ratios = quantities.div(quantities.pop("expert"), axis=0)
    if "time" in quantities:
        ratios["time"] = quantities.time
    ratios.loc["Geometric mean"] = gmean(ratios)
    print(
        "\nTest RMSE over the expert's; and the whole-spectrum model's CPU time over the blender's"
    )
    print(ratios.round(3).to_string())
    classes = 100 * classes.groupby("task", sort=False).mean()
    classes.loc["Mean"] = classes.mean()
    print(f"\nBalanced test error in percent, each third in turn\n{classes.round(1).to_string()}")
