"""Large studies in the dashboard: time, peak memory, and whether the views keep up."""

import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from benchmarks import sized, some
from benchmarks.dashboard import memory, redraws
from benchmarks.workload import workload
from tests.client import Client
from tests.driver import Dashboard, chromium
from tests.served import Server

# Samples, features, and repeats of 10-fold.
SIZES = (134, 1687, 5), (134, 16_870, 5), (1340, 1687, 5), (200, 50_000, 5), (134, 1687, 50)


class PeakMemory(threading.Thread):
    def __init__(self, server: Server) -> None:
        super().__init__(daemon=True)
        self.server, self.megabytes = server, 0.0
        self.start()

    def run(self) -> None:
        while self.server.process.poll() is None:
            self.megabytes = max(self.megabytes, memory(self.server))
            time.sleep(0.25)


def measure(browser, folder: Path, samples: int, features: int, repeats: int) -> None:
    X, y = workload(samples, features)
    axis = np.linspace(4000, 750, X.shape[1]).round(4)
    labels = pd.Index(np.array([*"AB"])[y], name="class")
    pd.DataFrame(X, labels, axis).to_csv(folder / "spectra.csv", float_format="%.6f")
    with Server(folder / "data") as server:
        peak, client = PeakMemory(server), Client(server.address)
        study = client.run(folder / "spectra.csv", repeats=repeats, shuffles=1)
        address = f"{server.address}study/{study}"
        tab, marks = Dashboard(browser, address), []  # a page that follows costs memory too
        for stage in ("Ranking", "Testing", "Shuffling", None):
            client.wait(study, sized(stage, None), seconds=1800)
            marks.append(time.perf_counter())
        tab.visit(address).wait_for_views()
        tab.page.wait_for_selector(".bands", state="attached")
        marks.append(time.perf_counter())
        slider, mapped = redraws(tab, sized(5, 1))
        tab.page.context.close()
    times = "".join(f"{seconds:8.1f} s" for seconds in np.diff(marks))
    size = f"{samples} × {features}, {10 * repeats} runs"
    print(f"{size:24}{times}{slider:7.0f} ms{mapped:7.0f} ms{peak.megabytes:7.0f} MB", flush=True)


def main() -> None:
    titles = "ranking", "error", "a shuffle", "reopening", "slider", "map", "memory"
    print(f"\n{'':24}" + "".join(f"{title:>10}" for title in titles))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        for size in some(SIZES):
            with tempfile.TemporaryDirectory() as folder:
                measure(browser, Path(folder), *size)
