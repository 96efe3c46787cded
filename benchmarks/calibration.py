"""The default model's test error beside tuned PLS on the whole spectrum, on public calibrations."""

import warnings

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import GridSearchCV, KFold

import fsviz
from benchmarks.populations import tablets_table
from fsviz.bundled import bundled

SEEDS = range(3)


def tasks():
    corn, tablets = pd.read_csv(bundled("sample_data") / "corn.csv"), tablets_table()
    for name in ("Moisture", "Oil", "Protein", "Starch"):
        split = corn["set"]
        yield (
            f"Corn, {name.lower()}",
            corn.loc[:, "1100.0":],
            corn[name],
            split == "train",
            split == "test",
        )
    split = tablets.SampleType
    yield "Tablets, assay", tablets.loc[:, "600":], tablets.assay, split == "Train", split == "Test"


def rmse(predicted, truth) -> float:
    return float(np.sqrt(np.mean(np.square(np.ravel(predicted) - truth))))


def main() -> None:
    print(f"\nTest RMSE over tuned whole-spectrum PLS: geometric mean of {len(SEEDS)} seeds")
    rows = []
    for name, X, y, train, test in tasks():
        found = []
        for seed in SEEDS:
            folds = KFold(10, shuffle=True, random_state=seed)
            grid = {"n_components": range(1, 21)}
            peer = GridSearchCV(
                PLSRegression(scale=False), grid, cv=folds, scoring="neg_mean_squared_error"
            )
            theirs = rmse(peer.fit(X[train], y[train]).predict(X[test]), y[test])
            with warnings.catch_warnings(action="ignore"):
                study = fsviz.run_study(X[train], y[train].to_numpy(), seed=seed, shuffles=0)
            models = study.model(), study.model(rule="lowest")
            found.append(
                [
                    v
                    for m in models
                    for v in (rmse(m.predict(X[test]), y[test]) / theirs, len(m.features))
                ]
            )
        rows.append(found)
        report(name, np.array(found))
    report("All five", np.vstack(rows))
    report("Without corn moisture", np.vstack(rows[1:]))


def report(name: str, found: np.ndarray) -> None:
    ratios, sizes = np.exp(np.log(found[:, ::2]).mean(axis=0)), np.median(found[:, 1::2], axis=0)
    print(
        f"{name:24}default {ratios[0]:.2f} with {sizes[0]:3.0f} features; "
        f"lowest error {ratios[1]:.2f} with {sizes[1]:3.0f}",
        flush=True,
    )
