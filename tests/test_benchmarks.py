"""Each benchmark runs to its end, cut down. Nothing is timed here."""

import os
import re
import subprocess
import sys

import pytest
from driver import NO_CHROMIUM, chromium
from made import ROOT

NAMES = re.findall(r'^    "(\w+)": ', (ROOT / "benchmarks/__main__.py").read_text(), re.MULTILINE)
IN_A_BROWSER = "dashboard", "first_click", "scale"


def test_the_benchmarks_are_found():
    assert {"load", "truthfulness", *IN_A_BROWSER} < set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_it_runs_and_gives_figures(name):
    if name in IN_A_BROWSER and not chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_CHROMIUM)
    command, brief = [sys.executable, "-m", "benchmarks", name], os.environ | {"BRIEF": "1"}
    done = subprocess.run(command, cwd=ROOT, env=brief, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-1500:]
    assert re.search(r"\d", done.stdout)
