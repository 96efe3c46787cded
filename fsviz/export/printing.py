"""Figure files without a dashboard: a headless browser draws them from the report."""

import base64
import json
import math
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from fsviz.data import InputError

BROWSERS = (
    "chromium", "chromium-browser", "google-chrome", "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)  # fmt: skip
FLAGS = (
    "--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
    "--virtual-time-budget=600000", "--dump-dom",
)  # fmt: skip
PATIENCE = 60  # seconds between looks at the browser
LEAST_WORK, MOST_WORK = 0.5, 600  # seconds of CPU time: between two looks, and in all
INSTEAD = "Each figure in report.html has buttons for them."


def figure_files(report: Path) -> dict[str, bytes]:
    """Every figure as SVG and PNG, by file name."""
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not browser:
        raise InputError(f"SVG and PNG files need Chrome, Chromium or Edge. {INSTEAD}")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [browser, *FLAGS, *as_root, f"--user-data-dir={profile}"]
        page = _output([*command, f"{report.absolute().as_uri()}#files"])
    if not (found := re.search(rb"<output>(\{.*?\})</output>", page)):
        raise InputError(f"The browser did not draw the SVG and PNG files. {INSTEAD}")
    return {name: base64.b64decode(content) for name, content in json.loads(found[1]).items()}


def _output(command: list[str]) -> bytes:
    """On a busy machine it may take any time. It is given up only if it hangs, or never ends."""
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as browser:
        before = -math.inf
        try:
            while before + LEAST_WORK < (used := _cpu_seconds(browser)) < MOST_WORK:
                before = used
                with suppress(subprocess.TimeoutExpired):
                    return bytes(browser.communicate(timeout=PATIENCE)[0])
            return b""
        finally:
            with suppress(psutil.Error):
                browser.kill()


def _cpu_seconds(browser: psutil.Process) -> float:
    total = 0.0
    with suppress(psutil.Error):
        for process in (browser, *browser.children(recursive=True)):
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:2])
    return total
