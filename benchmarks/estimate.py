"""The set-up page's time estimate over the CPU time that a study takes, on one core."""

import time
import warnings
from dataclasses import replace

import numpy as np

import fsviz
from benchmarks import some
from benchmarks.workload import dataset, workload
from fsviz.bundled import bundled
from fsviz.execution.workers import Threads, unwatched
from fsviz.planning.estimate import seconds, slowness
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared
from fsviz.planning.settings import SELECTOR_SETS, Settings
from fsviz.study.stages import stages

SHORT = {"folds": 5, "repeats": 1, "shuffles": 1}
CALIBRATION, OMICS = (SHORT | {"selectors": SELECTOR_SETS[n]} for n in ("Calibration", "Omics"))


def sample(name: str):
    with warnings.catch_warnings(action="ignore"):
        return fsviz.read(bundled("sample_data") / f"{name}.csv")


def independent(samples: int, features: int, classes: int):
    """Unlike spectra. Each class stands out in ten features."""
    X, y = np.random.default_rng(0).normal(size=(samples, features)), np.arange(samples) % classes
    X[:, : 10 * classes] += 0.8 * (y[:, None] == np.arange(10 * classes) // 10)
    data = dataset(X, y)
    return replace(data, features=replace(data.features, axis=None, unit=None))


def cases():
    coffee, corn, plastics = map(sample, ("coffee", "corn", "plastics"))
    yield "Coffee, as by default", coffee, {}
    yield "Coffee, the paper's protocol", coffee, {"preset": "paper", "repeats": 1}
    yield "Coffee, the Calibration set", coffee, CALIBRATION
    yield "Corn, 1 repeat", corn, {"repeats": 1}
    yield "Plastics", plastics, {"repeats": 2, "shuffles": 2}
    yield "Plastics, a derivative", plastics, SHORT | {"preprocessing": "snv,savgol 11 2 1"}
    yield "Plastics, MSC and ANOVA", plastics, {"selectors": "anova_f", "preprocessing": "msc"}
    yield "Plastics, SVM-RFE", plastics, {"selectors": "svm_rfe", "repeats": 2, "shuffles": 1}
    yield "3,000 × 200", dataset(*workload(3000, 200)), SHORT
    yield "200 × 20,000", dataset(*workload(200, 20_000)), SHORT | {"shuffles": 0}
    yield "100 × 2,000, the Omics set", independent(100, 2000, 2), OMICS
    yield "300 × 600, SVM-RFE", independent(300, 600, 2), SHORT | {"selectors": "svm_rfe"}
    five = {"selectors": "elastic_net", "repeats": 2, "shuffles": 1}
    yield "150 × 1,500, 5 classes, elastic net", independent(150, 1500, 5), five


def taken(data, settings: Settings) -> tuple[float, float]:
    began = time.process_time()
    marks = [time.process_time() - began for _ in stages(data, settings, Threads(1), unwatched)]
    return marks[0], marks[-1]


def main() -> None:
    print(f"\n{'Estimate / CPU seconds':38}{'first views':>22}{'everything':>22}")
    for label, data, given in some(cases()):
        data, settings = prepared(data, Settings.checked(given))
        tiny = independent(30, 60, len(data.classes)) if data.classes else data
        quick = settings.model_copy(update={"folds": 2, "repeats": 1, "shuffles": 0})
        taken(tiny, quick.model_copy(update={"preprocessing": ()}))  # loads the kernels
        slowness.cache_clear()
        # Less the second that is allowed for starting the job and drawing the page.
        expected = np.subtract(seconds(Plan.of(data, settings), cores=1), 1)
        pairs = zip(expected, taken(data, settings), strict=True)
        shown = "".join(f"{a:8.1f} /{b:6.1f} ={a / b:4.1f}" for a, b in pairs)
        print(f"{label:38}{shown}", flush=True)
