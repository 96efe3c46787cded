"""The six selectors beside WEKA, scikit-learn and fast-select, on the same training sets."""

import time
from importlib.util import find_spec

import numpy as np
from sklearn.feature_selection import RFE
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import fsviz
from benchmarks import some
from benchmarks.workload import cpu_seconds, dataset, training_sets, workload
from fsviz.bundled import bundled
from fsviz.execution.workers import Threads
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.selectors.catalogue import SELECTORS, compile_kernels
from fsviz.selectors.training import TrainingSet
from fsviz.validation.selecting import select
from tests.peers.weka import driver as weka

# The peers would need most of an hour for every run of these.
WEKA_RUNS = {"svm_rfe": 1, "one_r": 10}
RFE_RUNS = 3


def time_fsviz(names, X, y, sets) -> tuple[np.ndarray, float]:
    """Scores, as runs × selectors × features, and CPU seconds a run."""
    scores = np.empty((len(sets), len(names), X.shape[1]))
    start = time.process_time()
    whole = TrainingSet(X, y)  # as in a study, the runs share one sort
    for run, rows in enumerate(sets):
        training = TrainingSet(X[rows], y[rows], seed=run, drawn_from=(whole, rows))
        scores[run] = [SELECTORS[name].score(training) for name in names]
    return scores, (time.process_time() - start) / len(sets)


def report(label: str, ours: float, peer: str, theirs: float, *remarks: str) -> None:
    print(
        f"{label:12}{ours * 1e3:7.1f}  {peer:13}{theirs * 1e3:9.1f}{theirs / ours:8.1f} ×",
        "; ".join(remarks),
        flush=True,
    )


def beside_weka(X, y, sets) -> None:
    if not weka.installed():
        print(f"WEKA is skipped: it needs Java and {weka.JAR} (or WEKA_JAR).")
        return
    total = 0.0
    for name in weka.EVALUATORS:
        timed, remarks = sets[: WEKA_RUNS.get(name)], []
        scores, ours = time_fsviz([name], X, y, sets)
        expected, seconds = weka.run(name, X, y, timed)
        found = scores[: len(timed), 0]
        if name == "svm_rfe":
            remarks.append(shared_leaders(found, expected))
        elif name != "one_r":  # whose inner folds are drawn differently
            differing = np.count_nonzero(np.abs(found - expected) > 1e-12)
            remarks.append(f"{differing} of {found.size:,} scores differ")
        if len(timed) < len(sets):
            remarks.append(f"extrapolated from {len(timed)} of {len(sets)} runs")
        total += seconds / len(timed)
        report(SELECTORS[name].label, ours, "WEKA", seconds / len(timed), *remarks)
    report("All six", time_fsviz(list(weka.EVALUATORS), X, y, sets)[1], "WEKA", total)


def shared_leaders(ours: np.ndarray, theirs: np.ndarray) -> str:
    tops = (np.argsort(-scores)[:, :50] for scores in (ours, theirs))
    shared = np.mean([len(np.intersect1d(*pair)) for pair in zip(*tops, strict=True)])
    return f"{shared:.0f} of the top 50 shared"


def beside_scikit_learn(X, y, sets) -> None:
    scores, ours = time_fsviz(["svm_rfe"], X, y, sets)
    seconds, expected = 0.0, []
    for rows in sets[:RFE_RUNS]:
        peer = RFE(SVC(kernel="linear"), n_features_to_select=1)
        seconds += cpu_seconds(peer.fit, TrainingSet(X[rows], y[rows]).scaled.copy(), y[rows])[0]
        expected.append(-peer.ranking_)
    agreement = shared_leaders(scores[:RFE_RUNS, 0], np.array(expected))
    remark = f"extrapolated from {RFE_RUNS} of {len(sets)} runs"
    report("SVM-RFE", ours, "scikit-learn", seconds / RFE_RUNS, agreement, remark)


def beside_fast_select(X, y, sets) -> None:
    if not find_spec("fast_select"):
        print("fast-select is skipped: it comes with the extra “benchmark”.")
        return
    from fast_select import ReliefF  # slow to import

    peer = ReliefF(n_neighbors=10, backend="cpu", n_jobs=1)
    peer.fit(X, y)  # compiles it
    seconds = sum(cpu_seconds(peer.fit, X[rows], y[rows])[0] for rows in sets)
    report("ReliefF", time_fsviz(["relieff"], X, y, sets)[1], "fast-select", seconds / len(sets))


def two_cores(X, y) -> None:
    plan = Plan.of(*prepared(dataset(X, y), Settings(selectors=tuple(weka.EVALUATORS))))
    best = {1: np.inf, 2: np.inf}
    for cores in (1, 2) * 3:
        began = time.perf_counter()
        select(plan, Threads(cores))
        best[cores] = min(best[cores], time.perf_counter() - began)
    print(
        f"Wall time: {best[1]:.2f} s on one core, {best[2]:.2f} s on two: {best[1] / best[2]:.2f} ×"
    )


def main() -> None:
    compile_kernels()
    plastics = fsviz.read(bundled("sample_data") / "plastics.csv")
    for name, X, y in some([("Simulated", *workload()), ("Plastics", plastics.values, plastics.y)]):
        sets = training_sets(y)
        print(f"\n{name}, {len(X)} × {X.shape[1]}, {len(sets)} runs. CPU milliseconds a run.")
        with threadpool_limits(1):
            for compare in (beside_weka, beside_scikit_learn, beside_fast_select):
                compare(X, y, sets)
        two_cores(X, y)
