"""What fsviz writes: all or nothing, and never over a file that is not its own."""

import errno
import os
import re
import shutil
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
from fsviz.writing import transaction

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
    (tmp_path / "figures/map.svg").write_text('<svg class="main-svg" width="180mm"/>')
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
    rescued = Path(re.search(r"kept as (\S+),", said)[1])
    assert len(fsviz.open_study(rescued).error)
    shutil.rmtree(rescued.parent)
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
    assert contents(tmp_path).keys() - {tmp_path / "formula.xlsx"} == earlier.keys() - {
        tmp_path / "figures/map.svg"
    }
    assert fsviz.open_study(tmp_path / "study.fsviz").stability.equals(study.stability)


@pytest.mark.parametrize(("out", "named"), [("file/out", "file/out"), (".", "tables.xlsx")])
def test_the_folder_is_checked_before_the_data_are_read(tmp_path, capsys, out, named):
    (tmp_path / "file").touch()
    (tmp_path / "tables.xlsx").mkdir()
    with pytest.raises(SystemExit):
        main(["run", str(tmp_path / "file"), "--out", str(tmp_path / out), "--overwrite"])
    assert f"{tmp_path / named} cannot be written" in capsys.readouterr().err
    assert len(contents(tmp_path)) == 2


def command(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(list(map(str, arguments)))
    return stop.value.code, capsys.readouterr().err


QUICK = "--selectors", "anova_f", "--repeats", 1, "--shuffles", 0, "--no-figures", "--overwrite"


@pytest.mark.parametrize("reach", ["itself", "symlink", "hardlink", "test", "settings"])
def test_a_run_never_writes_over_what_it_read(tmp_path, capsys, reach):
    (out := tmp_path / "out").mkdir()
    own, link = Path(shutil.copy(SMALL, out / "samples.csv")), tmp_path / "link.csv"
    (out / "settings.json").write_text("{}")
    (os.symlink if reach == "symlink" else os.link)(own, link)
    given = {
        "itself": [own],
        "test": [SMALL, "--test", own],
        "settings": [SMALL, "--settings", out / "settings.json"],
    }
    before = contents(out)
    status, said = command(capsys, "run", *given.get(reach, [link]), "--out", out, *QUICK)
    assert status == 2 and "is one of the inputs" in said and contents(out) == before


def test_nor_does_a_program(tmp_path):
    study = fsviz.run_study(fsviz.read(shutil.copy(SMALL, tmp_path / "ranks.csv")), **TINY)
    with pytest.raises(fsviz.InputError, match="one of the inputs"):
        study.save(tmp_path, overwrite=True)
    assert (tmp_path / "ranks.csv").read_bytes() == SMALL.read_bytes()


def test_predict_replaces_only_its_own_table_unasked(tmp_path, capsys):
    fsviz.run_study(fsviz.read(SMALL), **TINY).save(tmp_path)
    (tmp_path / "new").mkdir()
    own = Path(shutil.copy(SMALL, tmp_path / "new/day0.csv"))
    before = contents(tmp_path)

    def predict(out, *more):
        model, new = tmp_path / "model.json", tmp_path / "new"
        return command(capsys, "predict", model, new, "--out", out, *more)

    assert "one of the inputs" in predict(own, "--overwrite")[1]
    assert "--overwrite" in predict(tmp_path / "study.fsviz")[1]
    assert "--overwrite" in predict(tmp_path / "predictions.csv")[1]  # the study's
    assert contents(tmp_path) == before
    out = tmp_path / "predicted.csv"
    assert predict(out)[0] == 0
    out.chmod(0o600)
    mode = out.stat().st_mode
    assert predict(out)[0] == 0 and out.stat().st_mode == mode
    out.write_text(out.read_text().replace("warning", "warning,my note"))
    assert predict(out)[0] == 2 and predict(out, "--overwrite")[0] == 0


@pytest.mark.parametrize("text", ["\nmy notes\n", "sample,predicted,warning\na,b,,check this\n"])
def test_predict_leaves_any_other_file(tmp_path, capsys, text):
    fsviz.run_study(fsviz.read(SMALL), **TINY).save(tmp_path)
    (out := tmp_path / "mine.csv").write_text(text)
    assert command(capsys, "predict", tmp_path / "model.json", SMALL, "--out", out)[0] == 2
    assert out.read_text() == text


@pytest.mark.parametrize("verb", ["predict", "transfer"])
def test_no_detour_leads_onto_an_input(tmp_path, capsys, verb):
    fsviz.run_study(fsviz.read(SMALL), **TINY).save(tmp_path)
    own, before = shutil.copy(SMALL, tmp_path / "in.csv"), contents(tmp_path)
    out = "--out", tmp_path / "nowhere/../in.csv", "--overwrite"
    assert "one of the inputs" in command(capsys, verb, tmp_path / "model.json", own, *out)[1]
    assert contents(tmp_path) == before


def test_a_model_is_never_saved_over_what_it_came_from(tmp_path):
    own = Path(shutil.copy(SMALL, tmp_path / "in.csv"))
    study = fsviz.run_study(fsviz.read(own), **TINY)
    study.save(tmp_path)
    opened = fsviz.open_study(tmp_path / "study.fsviz").model()
    before = contents(tmp_path)
    for model, name in (
        (study.model(), "in.csv"),
        (opened, "study.fsviz"),
        (fsviz.open_model(tmp_path / "model.json"), "nowhere/../in.csv"),
    ):
        with pytest.raises(fsviz.InputError, match="one of the inputs"):
            model.save(tmp_path / name, overwrite=True)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["metrics.csv", "reduced.csv", "settings.json", "report.html"])
@pytest.mark.parametrize("among_results", [False, True])
def test_overwriting_spares_a_file_that_fsviz_did_not_write(tmp_path, capsys, name, among_results):
    if among_results:
        fsviz.run_study(noise(), **TINY).save(tmp_path)
    (tmp_path / name).write_text("sample,weight\na,1\n")
    before = contents(tmp_path)
    status, said = command(capsys, "run", SMALL, "--out", tmp_path, *QUICK)
    assert status == 2 and "not a file that fsviz wrote" in said and contents(tmp_path) == before


@pytest.mark.parametrize("file", ["spectra_in_rows.csv", "ranks_in_rows.csv"])
def test_every_file_of_a_study_is_known_again(tmp_path, capsys, file):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/map.png").write_text("my own map")
    for _ in range(2):
        assert command(capsys, "run", SMALL.with_name(file), "--out", tmp_path, *QUICK)[0] == 0
    assert (tmp_path / "figures/map.png").read_text() == "my own map"


@on_linux
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOTSUP])
def test_a_share_without_locks_takes_results_and_keeps_a_second_run_out(
    tmp_path, monkeypatch, code
):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    study = fsviz.run_study(noise(), **TINY)
    monkeypatch.setattr("fcntl.flock", refuse)
    with transaction(tmp_path, "a study"), pytest.raises(fsviz.InputError, match="Another fsviz"):
        study.save(tmp_path)
    killed = f"""
import fcntl, os, pathlib, fsviz.writing
def refuse(*_): raise OSError({code}, "")
fcntl.flock = refuse
with fsviz.writing.transaction(pathlib.Path({str(tmp_path)!r}), "a study"): os._exit(0)
"""
    subprocess.run([sys.executable, "-c", killed], check=True)
    study.save(tmp_path)
    assert (tmp_path / "study.fsviz").exists() and not list(tmp_path.glob(".*"))


def test_the_users_own_warning_file_stays_and_fsvizs_goes(tmp_path):
    (tmp_path / "warning.txt").write_text("Mind the laser.")
    fsviz.run_study(noise(), **TINY | {"shuffles": 19}).save(tmp_path)
    assert "Nothing reliable" in (tmp_path / "fsviz-warning.txt").read_text()
    fsviz.run_study(noise(shift=3), **TINY | {"shuffles": 19}).save(tmp_path, overwrite=True)
    assert [path.read_text() for path in tmp_path.glob("*.txt")] == ["Mind the laser."]


@on_linux
def test_a_second_run_is_refused_before_it_computes(tmp_path, capsys):
    first = overwriting(tmp_path, "--repeats", "100", "--shuffles", "18")
    assert first.stderr.readline().startswith("Ranking")
    status, said = command(capsys, "run", SMALL, "--out", tmp_path, *QUICK)
    assert status == 2 and said.startswith("fsviz: Another fsviz is writing")
    first.kill()
    first.wait()
    assert command(capsys, "run", SMALL, "--out", tmp_path, *QUICK)[0] == 0
    assert not list(tmp_path.glob(".*"))


KILLED = """
import itertools, os, pathlib, sys
from fsviz.cli import main
replace, moves, fatal, sign = pathlib.Path.replace, itertools.count(), *map(int, sys.argv[1:3])
def moved(source, target):
    if next(moves) == fatal:
        os.kill(os.getpid(), sign)
    return replace(source, target)
pathlib.Path.replace = moved
main(sys.argv[3:])
"""


@on_linux
@pytest.mark.parametrize(("move", "sign"), [(0, 9), (13, 9), (27, 9), (13, 15)])
def test_a_killed_swap_is_finished_by_the_next_opening(tmp_path, earlier, move, sign):
    arguments = move, sign, "run", SMALL, "--out", tmp_path, *QUICK
    killed = subprocess.run([sys.executable, "-c", KILLED, *map(str, arguments)])
    assert killed.returncode in (-9, 143)
    if sign == signal.SIGTERM:
        assert contents(tmp_path) == earlier
        return
    assert len(fsviz.open_study(tmp_path / "study.fsviz").table("samples")) == 12
    now = contents(tmp_path)
    gone = {tmp_path / "figures/map.svg", tmp_path / "warning.txt"}
    assert now.keys() == earlier.keys() - gone | {tmp_path / "formula.xlsx"}
    assert now[tmp_path / "samples.csv"].count(b"\n") == 13 and now[tmp_path / "notes.txt"]


def test_one_failing_export_costs_only_itself(tmp_path, monkeypatch):
    study = fsviz.run_study(noise(), **TINY)
    monkeypatch.setattr("fsviz.export.files.report", lambda *_: 1 / 0)
    with pytest.raises(fsviz.InputError, match=r"failed to make .*report\.html"):
        study.save(tmp_path)
    assert fsviz.open_study(tmp_path / "study.fsviz").error.equals(study.error)
    assert (tmp_path / "bands.csv").exists() and not (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    ("values", "feature", "quantity"),
    [(1e300, 1, 1), (1e-300, 1, 1), (1, 1e300, 1), (1, 1e-300, 1), (1, 1, 1e300), (1, 1, 1e-300)],
)
def test_extreme_sizes_are_refused_before_computing(values, feature, quantity):
    table = noise().values * values
    table[:, 3] *= feature
    with pytest.raises(fsviz.InputError, match=r"Change (the|its) unit"):
        fsviz.run_study(table, noise().values[:, 0] * quantity)


@pytest.mark.parametrize(("values", "quantity"), [(1e29, 1e29), (1e-29, 1e-29), (1e29, 1e-29)])
def test_within_the_range_the_unit_changes_nothing(values, quantity):
    table = noise().values
    y, settings = table[:, 0] + table[:, 1] ** 2, {"repeats": 1, "shuffles": 0}
    plain = fsviz.run_study(table, y, **settings).error.error.to_numpy()
    scaled = fsviz.run_study(table * values, y * quantity, **settings).error.error.to_numpy()
    assert scaled / quantity == pytest.approx(plain, rel=1e-6)
