"""Each plain measure's curve beside stabm's, and the tolerance measure, on 50 runs × 1687."""

import os
import shutil
import subprocess

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.workload import cpu_seconds
from fsviz.measures.catalogue import ADJUSTED, MEASURES, compile_measures
from fsviz.measures.similarity import Similarity
from fsviz.measures.sizes import curve_sizes
from fsviz.selection import Runs

RUNS, FEATURES = 50, 1687
STRIDE = 20  # stabm is timed at every 20th k
TARGET = 100

STABM = """
if (!requireNamespace("stabm", quietly = TRUE)) stop("R has no stabm package")
order <- as.matrix(read.table(file("stdin")))
ks <- as.integer(commandArgs(trailingOnly = TRUE))
tops <- lapply(ks, function(k) lapply(seq_len(nrow(order)), function(i) unname(order[i, 1:k])))
declared <- stabm::listStabilityMeasures()
for (name in declared$Name[!declared$Adjusted]) {
  measure <- getExportedValue("stabm", name)
  measure(tops[[1]], p = ncol(order))
  took <- system.time(for (top in tops) measure(top, p = ncol(order)), gcFirst = FALSE)
  cat(name, took[["user.self"]] + took[["sys.self"]], "\\\\n")
}
"""


def simulated(count: int) -> Runs:
    rng = np.random.default_rng(0)
    return Runs.from_scores(2 * rng.normal(size=FEATURES) + rng.normal(size=(count, FEATURES)))


def stabm_seconds(runs: Runs, ks: np.ndarray) -> dict[str, float]:
    rscript = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
    if not rscript:
        print("stabm is skipped: Rscript is neither on PATH nor named by RSCRIPT.")
        return {}
    order = "\n".join(" ".join(map(str, row + 1)) for row in runs.order) + "\n"
    done = subprocess.run(
        [rscript, "-e", STABM, *map(str, ks)], input=order, text=True, capture_output=True
    )
    if done.returncode:
        print(f"stabm is skipped: {done.stderr.strip()}")
        return {}
    lines = done.stdout.lower().replace("stability", "").replace("unadjusted", "kuncheva")
    return {name: float(seconds) for name, seconds in map(str.split, lines.splitlines())}


def plain(runs: Runs) -> None:
    ks = curve_sizes(runs)
    sample = ks[STRIDE // 2 :: STRIDE]
    print(f"\nCurves of {len(ks)} values of k, each from fresh runs, so that no count is shared.")
    print(f"stabm is timed at {len(sample)} of them and scaled up. The target is {TARGET} ×.")
    peer = stabm_seconds(runs, sample)
    for name, measure in MEASURES.items():
        own = min(cpu_seconds(measure.curve, runs.take(slice(None)), ks)[0] for _ in range(5))
        line = f"{name:22} {own * 1e3:5.2f} ms"
        if name in peer:
            other = peer[name] * len(ks) / len(sample)
            line += f", stabm {other * 1e3:6.0f} ms: {other / own:5.0f} ×"
        print(line)
    fresh = runs.take(slice(None))
    total = sum(cpu_seconds(m.curve, fresh, ks)[0] for m in MEASURES.values() if not m.costly)
    print(f"All that a shuffle needs, sharing counts: {total * 1e3:.0f} ms")


def tolerance(runs: Runs) -> None:
    similarity = Similarity.within(np.linspace(4000, 750, FEATURES), 8)
    rows = simulated(300).top(50)
    for label, work in {
        "one value at k = 50": lambda measure: measure.at(runs, 50),
        "a curve": lambda measure: measure.curve(runs, measure.sizes(runs)),
        "the pairs of a 300-run map": lambda measure: measure.pairwise.compare(rows, rows),
    }.items():
        # A new measure each time, so that the chance level is simulated too.
        own = min(cpu_seconds(work, ADJUSTED["tolerance"](similarity))[0] for _ in range(5))
        print(f"Within ± 8 cm⁻¹, {label}: {own * 1e3:.1f} ms")


def main() -> None:
    compile_measures()
    with threadpool_limits(1):
        plain(simulated(RUNS))
        tolerance(simulated(RUNS))
