"""The error beside the ranking, and the MLP beside scikit-learn's."""

import warnings

import numpy as np
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.workload import cpu_seconds, dataset, training_sets, workload
from fsviz.execution.workers import Threads
from fsviz.models import mlp
from fsviz.models.declaration import Fold
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.validation.evaluation import evaluate
from fsviz.validation.selecting import select


def main() -> None:
    X, y = workload()
    plan = Plan.of(*prepared(dataset(X, y), Settings()))
    for _ in range(2):  # the first pass loads the kernels
        ranking, selections = cpu_seconds(select, plan, Threads(1))
        error, _ = cpu_seconds(evaluate, plan, Threads(1), {"own": len(plan.splits)}, selections)
    print(f"\nError {error:.1f} s, ranking {ranking:.1f} s: ratio {error / ranking:.2f}")

    train = training_sets(y)[0]
    X = (X - X[train].mean(axis=0)) / X[train].std(axis=0)
    peer = MLPClassifier(
        (mlp.HIDDEN,), activation="logistic", solver="sgd", batch_size=len(train),
        max_iter=mlp.EPOCHS, n_iter_no_change=mlp.EPOCHS, random_state=0,
    )  # fmt: skip
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for k in (20, X.shape[1] // 5, X.shape[1]):
            fold = Fold(np.ascontiguousarray(X[train, :k].T), y[train])
            own = min(cpu_seconds(mlp.MLP.fit, fold, np.array([k]))[0] for _ in range(5))
            other = min(cpu_seconds(peer.fit, X[train, :k], y[train])[0] for _ in range(3))
            print(
                f"MLP at k = {k:4}: {own * 1e3:.1f} ms, scikit-learn {other * 1e3:.0f} ms: "
                f"{other / own:.0f} ×"
            )
