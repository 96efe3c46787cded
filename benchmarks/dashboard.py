"""What the user feels, in Chromium, with a study of the paper's size."""

import os
import statistics
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

import fsviz
from benchmarks import BRIEF, sized, some
from fsviz.bundled import bundled
from fsviz.execution.workers import Threads
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared
from fsviz.planning.settings import Settings
from fsviz.validation.selecting import select
from tests.driver import Dashboard, chromium
from tests.served import Server

SPECTRA = bundled("sample_data") / sized("simulated_fat.csv", "coffee.csv")

# From a step of the slider to the frame after both the curves and the spectrum are drawn.
REDRAW = """async () => {
  const drawn = (id) => new Promise((done) =>
    document.querySelector(`#${id} .js-plotly-plot`).once("plotly_react", done));
  const waits = [drawn("stability"), drawn("spectrum")], map = drawn("map");
  const start = performance.now();
  const slider = document.querySelector("[role=slider]");
  slider.stepUp();
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await Promise.all(waits);
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const views = performance.now() - start;
  await map;
  return [views, performance.now() - start];
}"""


# From a click on Run to the frame after each view is drawn. Timed in the page, since Playwright
# looks for an element only every half second.
FIRST_VIEWS = """async () => {
  const drawn = (selector) => new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(selector)) return;
      observer.disconnect();
      const painted = () => done((performance.now() - start) / 1000);
      requestAnimationFrame(() => scheduler.postTask(painted, { priority: "user-blocking" }));
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  const start = performance.now();
  document.getElementById("run").click();
  const lines = " .scatterlayer path";
  return Promise.all(["#stability" + lines, "#map .point", "#spectrum" + lines].map(drawn));
}"""
WARM_STUDIES = sized(21, 1)


def forget_kernels(folder: str) -> None:
    if not BRIEF:
        os.environ["NUMBA_CACHE_DIR"] = folder


def first_click() -> None:
    """On a sample, as soon as a first start shows its page."""
    print()
    for sample in some(("Instant coffee", "Simulated fat", "Corn")):
        with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium())
            forget_kernels(folder)
            with Server(Path(folder) / "data") as server:
                page = Dashboard(browser, server.address).page
                page.get_by_text(sample, exact=True).click()
                began = time.perf_counter()
                page.wait_for_selector("#map .point", timeout=300_000)
                report(f"First click, {sample}", time.perf_counter() - began)
    os.environ.pop("NUMBA_CACHE_DIR", None)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        forget_kernels(folder)
        for start in sized(("first start, compiling", "later start"), ["later start"]):
            print(f"\nDashboard, {start}")
            began = time.perf_counter()
            with Server(Path(folder) / "data") as server:
                tab = Dashboard(browser, server.address)
                tab.page.wait_for_selector(".drop-zone")
                report("Start to first page", time.perf_counter() - began)
                report_views("Run, at once", first_views(tab))
                print(f"{'  memory of server and job':36}{memory(server):6.0f} MB")
                cancel(tab)
                if start == "later start":
                    beside_the_ranking(tab)
                    explore(tab)
        os.environ.pop("NUMBA_CACHE_DIR", None)


def first_views(tab: Dashboard) -> list[float]:
    """Seconds from Run to the curves, the map and the spectrum."""
    tab.page.click(".brand")
    tab.upload(SPECTRA)
    tab.page.wait_for_selector("#preview .scatterlayer path")
    tab.says("first views in")
    tab.page.wait_for_timeout(1000)  # as a user looks the page over
    return tab.page.evaluate(FIRST_VIEWS)


def cancel(tab: Dashboard) -> None:
    tab.page.dispatch_event("#cancel", "click")  # a small study may have finished
    tab.page.wait_for_selector(".progress:is(.cancelled, .finished)", state="attached")


def beside_the_ranking(tab: Dashboard) -> None:
    """In turns, since a machine's speed drifts."""
    data = fsviz.read(SPECTRA)

    def ranking() -> float:
        plan, began = Plan.of(*prepared(data, Settings())).corrected(), time.perf_counter()
        select(plan, Threads())
        return time.perf_counter() - began

    ranking()  # loads the kernels
    alone, views = [ranking()], []
    for _ in range(WARM_STUDIES):
        views.append(first_views(tab))
        cancel(tab)
        alone.append(ranking())
    beyond = np.array(views) - np.convolve(alone, [0.5, 0.5], "valid")[:, None]
    report("The ranking alone, with no browser", statistics.median(alone))
    report_views("Run, warm", np.median(views, axis=0))
    report_views("Beyond the ranking", np.median(beyond, axis=0))
    print("  the curves, in each study:", np.sort(beyond[:, 0]).round(2))


def redraws(tab: Dashboard, count: int) -> list[float]:
    """Median milliseconds from a step of the slider to the curves and spectrum, and to the map."""
    times = []
    for _ in range(count):
        tab.page.wait_for_timeout(1500)
        times.append(tab.page.evaluate(REDRAW))
    return [statistics.median(each) for each in zip(*times, strict=True)]


def explore(tab: Dashboard) -> None:
    for name, median in zip(
        ("Slider to redraw", "  and the map"), redraws(tab, sized(12, 1)), strict=True
    ):
        print(f"{name:36}{median:6.0f} ms")
    tab.page.click(".brand")
    tab.page.wait_for_selector(".saved a")
    began = time.perf_counter()
    tab.page.locator(".saved a").last.click()
    tab.wait_for_views()
    report("Reopening a study", time.perf_counter() - began)


def memory(server: Server) -> float:
    """Of the server and its jobs together, in MB, with shared pages counted once."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(server.process.pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
    return total / 1e6


def report(name: str, seconds: float) -> None:
    print(f"{name:36}{seconds:6.2f} s", flush=True)


def report_views(name: str, seconds: Iterable[float]) -> None:
    for view, each in zip(("curves", "map", "spectrum"), seconds, strict=True):
        report(f"{name}: {view}", each)
