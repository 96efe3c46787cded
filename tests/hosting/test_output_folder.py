"""`fsviz run --overwrite` replaces all the earlier results, or none."""

import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import psutil
import pytest
from made import SAMPLES, noise

import fsviz
from fsviz.cli import main

SMALL = SAMPLES / "layouts/spectra_in_rows.csv"
TINY = {"selectors": "anova_f", "folds": 3, "repeats": 1, "shuffles": 0}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It uses Linux's signals and limits.")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def earlier(tmp_path):
    """What the folder holds: a study, one of its figures, and a file of the user's."""
    fsviz.run_study(noise(), **TINY).save(tmp_path)
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/map.svg").write_text("earlier")
    (tmp_path / "notes.txt").write_text("mine")
    return contents(tmp_path)


def overwriting(folder, *options):
    command = sys.executable, "-m", "fsviz", "run", SMALL, "--selectors", "anova_f", *options
    return psutil.Popen(
        [*command, "--out", folder, "--overwrite", "--no-figures"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs inherit a deaf ear.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@on_linux
def test_ctrl_c_while_computing_says_so_and_changes_nothing(tmp_path, earlier):
    run = overwriting(tmp_path, "--repeats", "100", "--shuffles", "18")
    assert run.stderr.readline().startswith("Ranking")
    run.send_signal(signal.SIGINT)
    said = run.stderr.read()
    assert run.wait() == 1 and "Aborted" in said and "Traceback" not in said
    assert contents(tmp_path) == earlier


@on_linux
def test_a_file_that_finds_no_room_is_named_and_changes_nothing(tmp_path, earlier):
    run = overwriting(tmp_path, "--repeats", "1", "--shuffles", "0")
    run.rlimit(psutil.RLIMIT_FSIZE, (1_000_000, 1_000_000))
    said = run.stderr.read()
    assert run.wait() == 2 and "Traceback" not in said
    assert f"{tmp_path / 'report.html'} cannot be written: File too large." in said
    assert contents(tmp_path) == earlier


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), PermissionError(13, "In use")])
@pytest.mark.parametrize("share", [0, 0.25, 0.75, 0.99])
def test_a_fault_while_the_files_change_places_puts_them_back(
    tmp_path, earlier, monkeypatch, fault, share
):
    replace, moves = Path.replace, count()
    files = sum(map(bool, earlier.values())) - 1  # these go out, and all but the figure come in
    fatal = int(share * (2 * files - 1))

    def failing(source, target):
        if next(moves) == fatal:
            raise fault
        return replace(source, target)

    study = fsviz.run_study(noise(seed=1), **TINY)
    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(fsviz.InputError if isinstance(fault, OSError) else KeyboardInterrupt):
        study.save(tmp_path, overwrite=True)
    assert contents(tmp_path) == earlier


def test_overwriting_leaves_the_new_study_and_the_users_files(tmp_path, earlier):
    study = fsviz.run_study(noise(seed=1), **TINY)
    study.save(tmp_path, overwrite=True)
    assert contents(tmp_path).keys() == earlier.keys() - {tmp_path / "figures/map.svg"}
    assert fsviz.open_study(tmp_path / "study.fsviz").stability.equals(study.stability)


@pytest.mark.parametrize(("out", "named"), [("file/out", "file/out"), (".", "tables.xlsx")])
def test_the_folder_is_checked_before_the_data_are_read(tmp_path, capsys, out, named):
    (tmp_path / "file").touch()
    (tmp_path / "tables.xlsx").mkdir()
    with pytest.raises(SystemExit):
        main(["run", str(tmp_path / "absent.csv"), "--out", str(tmp_path / out), "--overwrite"])
    assert f"{tmp_path / named} cannot be written" in capsys.readouterr().err
    assert len(contents(tmp_path)) == 2
