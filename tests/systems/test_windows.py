"""fsviz in Windows' own Python, under Wine."""

import json
import os
import subprocess

import pandas as pd
import pytest
from client import Client
from made import ROOT, SAMPLES
from served import Server

from fsviz.cli import main

# Under Wine, Python cannot start if one of its standard streams is a file.
PYTHON = ("bash", "-c", 'exec wine "$WINDOWS_PYTHON" "$@" </dev/null 2> >(cat >&2)', "python")
SMALL = SAMPLES / "layouts/spectra_in_rows.csv"


@pytest.fixture(scope="module", autouse=True)
def windows():
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        patch.setenv("NUMBA_CACHE_DIR", on_z(os.environ["WINEPREFIX"]) + r"\kernels")
        # As some editors' installers leave it.
        key = ["add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f"]
        subprocess.run(["wine", "reg", *key], check=True, capture_output=True)
        yield
        subprocess.run(["wineserver", "--kill"])  # of this prefix alone


def on_z(path):
    return "Z:" + str(path).replace("/", "\\")


def command(*arguments):
    return subprocess.run(
        [*PYTHON, "-m", "fsviz", *map(str, arguments)],
        capture_output=True, encoding="cp1252", timeout=900,
    )  # fmt: skip


def test_a_piped_study_gives_the_numbers_that_it_gives_here(tmp_path):
    study = {"selectors": ["anova_f", "relieff"], "repeats": 1, "shuffles": 0}
    settings = tmp_path / "from PowerShell.json"
    settings.write_text(json.dumps({"version": 2, "study": study}), "utf-16")
    coffee, there, here = SAMPLES / "coffee.csv", tmp_path / "Ergebnisse für 1", tmp_path / "here"
    done = command(
        "run", on_z(coffee), "--settings", on_z(settings), "--no-figures", "--out", on_z(there)
    )
    assert done.returncode == 0, done.stderr
    assert "56 spectra" in done.stdout
    with pytest.raises(SystemExit):
        main(["run", str(coffee), "--settings", str(settings), "--no-figures", "--out", str(here)])
    for name in ("ranks.csv", "stability.csv", "error.csv"):
        pd.testing.assert_frame_equal(pd.read_csv(there / name), pd.read_csv(here / name))


def test_the_dashboard_runs_a_study_and_keeps_its_port(tmp_path):
    with Server(on_z(tmp_path / "data"), python=PYTHON) as server:
        client = Client(server.address)
        assert client.get("assets/upload.js").headers["Content-Type"].startswith("text/javascript")
        study = client.run(SMALL, selectors=["anova_f"], repeats=1, shuffles=0)
        assert client.wait(study, seconds=1200, pause=2) == "finished"
        assert client.get(f"study/{study}/stability.csv").text.startswith("selector,")

        second = command("serve", "--port", server.port, "--data-dir", on_z(tmp_path / "second"))
        assert second.returncode == 2 and "choose another port" in second.stderr
