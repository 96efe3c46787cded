"""Time one peer's selector, in the peer's own environment: PEER SELECTOR TABLE.npz.

Prints the CPU seconds of a run. The settings are as near to fsviz's defaults as each allows.
"""

import sys
import time

import numpy as np

PATIENCE = 2  # seconds; a peer that takes longer is run once


def auswahl(name: str):
    import auswahl
    from sklearn.cross_decomposition import PLSRegression

    pls = PLSRegression(10, scale=False)
    return {
        "cars": lambda: auswahl.CARS(10, n_cars_runs=1, n_sample_runs=50, pls=pls, random_state=0),
        "mcuve": lambda: auswahl.MCUVE(10, n_subsets=100, pls=pls, random_state=0),
        "spa": lambda: auswahl.SPA(10, n_cv_folds=5),
        # It tries an interval at every offset, so it is asked for 4 where fsviz orders all 20.
        "ipls": lambda: auswahl.FiPLS(4, interval_width=35, pls=pls, n_cv_folds=5),
    }[name]


def nirs4all(name: str):
    from n4m.feature_selection.wrapper import CARS, BiPLS

    return {
        "cars": lambda: CARS(n_components=10, n_iterations=50, n_folds=5),
        "ipls": lambda: BiPLS(n_components=10, interval_width=35, min_intervals=1, n_folds=5),
    }[name]


def main(peer: str, name: str, path: str) -> None:
    make, times = {"auswahl": auswahl, "nirs4all": nirs4all}[peer](name), []
    with np.load(path) as table:
        X, y = table["X"], table["y"]
    while sum(times) < PATIENCE:
        began = time.process_time()
        make().fit(X, y)
        times.append(time.process_time() - began)
    print(np.median(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
