"""The default model's test error beside tuned PLS on the whole spectrum, on public calibrations."""

import warnings

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import KFold, cross_val_predict

import fsviz
from benchmarks.populations import tablets_table
from fsviz.bundled import bundled

SEEDS = range(3)
LIMITS = 15, 20  # components that the peer may use: as many as fsviz, and more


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


def peer_errors(X, y, train, test, seed: int) -> list[float]:
    """With the number of components that ten folds choose, up to each limit."""
    folds = KFold(10, shuffle=True, random_state=seed)
    models = [PLSRegression(count, scale=False) for count in range(1, max(LIMITS) + 1)]
    inner = [rmse(cross_val_predict(m, X[train], y[train], cv=folds), y[train]) for m in models]
    chosen = (models[np.argmin(inner[:most])] for most in LIMITS)
    return [rmse(m.fit(X[train], y[train]).predict(X[test]), y[test]) for m in chosen]


def main() -> None:
    print(f"\nTest RMSE over tuned whole-spectrum PLS: geometric mean of {len(SEEDS)} seeds")
    titles = *(f"PLS to {most}" for most in LIMITS), "features"
    print(f"{'':24}" + "".join(f"{title:>12}" for title in titles))
    rows = []
    for name, X, y, train, test in tasks():
        found = []
        for seed in SEEDS:
            with warnings.catch_warnings(action="ignore"):
                model = fsviz.run_study(
                    X[train], y[train].to_numpy(), seed=seed, shuffles=0
                ).model()
                ours = rmse(model.predict(X[test]), y[test])
            theirs = peer_errors(X.to_numpy(), y.to_numpy(), train, test, seed)
            found.append([*(ours / np.array(theirs)), len(model.features)])
        rows.append(found)
        report(name, np.array(found))
    report("All five", np.vstack(rows))
    report("Without corn moisture", np.vstack(rows[1:]))


def report(name: str, found: np.ndarray) -> None:
    ratios = "".join(f"{ratio:12.2f}" for ratio in np.exp(np.log(found[:, :-1]).mean(axis=0)))
    print(f"{name:24}{ratios}{np.median(found[:, -1]):12.0f}", flush=True)
