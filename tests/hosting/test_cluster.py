"""With a real scheduler and two worker processes."""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest
from client import Client
from distributed import LocalCluster
from made import SAMPLES, noise
from served import Server

import fsviz
from fsviz.execution.workers import workers_for
from fsviz.planning.settings import Settings
from fsviz.study.stages import run_to_end

COFFEE = SAMPLES / "coffee.csv"
ENDLESS = {"selectors": ["anova_f"], "repeats": 30, "classifier": "mlp"}
SETTINGS = {"repeats": 2, "shuffles": 4, "bagged": "anova_f", "bags": 3, "preprocessing": "msc"}


@pytest.fixture(scope="module")
def cluster():
    on_loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        **on_loopback,
    ) as running:
        yield running


def test_numbers_are_identical_even_when_a_worker_is_killed(cluster):
    data, told = noise(shift=1), []

    def progress(stage, done, total):
        told.append((stage, done, total))
        if (stage, done) == ("ranking", 1):
            cluster.workers[0].process.process._process.kill()

    settings = Settings.checked(SETTINGS)
    with workers_for(cluster.scheduler_address) as workers:
        remote = fsviz.api.Study("", run_to_end(data, settings, workers, progress))
    local = fsviz.run_study(data, **SETTINGS)
    assert remote.stability.equals(local.stability) and remote.error.equals(local.error)
    assert {("ranking", 20, 20), ("shuffles", 4, 4)} < set(told)
    sent = {event[0] for event in cluster.scheduler.transition_log if "_unwrapped" in str(event[0])}
    assert len(sent) <= 7  # once for each stage, and not for each run


def test_cancel_frees_the_cluster_and_the_page_tells_of_its_last_worker(cluster, tmp_path):
    with Server(tmp_path, scheduler=cluster.scheduler_address) as server:
        client = Client(server.address)
        study = client.run(COFFEE, **ENDLESS)
        client.wait(study, "Testing the error")
        assert cluster.scheduler.tasks
        client.call("cancel", {"cancel": 1, "study": study})
        assert client.wait(study) == "cancelled"
        for _ in range(100):
            time.sleep(0.1 * bool(cluster.scheduler.tasks))
        assert not cluster.scheduler.tasks

        client.again(study)
        client.wait(study, "Testing the error")
        cluster.scale(0)
        assert client.wait(study) == "failed"
        said = client.progress(study)[1]
        assert "lost its last worker" in said and "What was finished is shown" in said
        cluster.scale(2)
        cluster.wait_for_workers(2)
        client.again(study)
        client.wait(study, "Testing the error")


def test_a_lost_scheduler_is_one_sentence(tmp_path):
    def start(*arguments, **pipes):
        command = [sys.executable, "-m", *map(str, arguments)]
        process = ending.enter_context(subprocess.Popen(command, text=True, **pipes))
        ending.callback(process.kill)
        return process

    with ExitStack() as ending:
        here = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        scheduler = start("dask", "scheduler", "--port", 0, *here, stderr=subprocess.PIPE)
        address = next(line for line in scheduler.stderr if "Scheduler at" in line).split()[-1]
        start("dask", "worker", address, "--no-nanny", "--nthreads", 1, *here)
        next(line for line in scheduler.stderr if "Register worker" in line)
        options = "--selectors", "anova_f", "--repeats", 50, "--scheduler", address
        run = start("fsviz", "run", COFFEE, "--out", tmp_path, *options, stderr=subprocess.PIPE)
        assert run.stderr.readline().startswith("Ranking")
        scheduler.kill()
        said = run.stderr.read()
        assert run.wait() == 2 and "Traceback" not in said, said
        assert f"scheduler at {address} was lost" in said


def test_a_scheduler_that_cannot_be_reached(monkeypatch):
    monkeypatch.setattr("fsviz.execution.cluster.PATIENCE", 1)
    with socket.socket() as deaf:  # our own port, on which nothing listens
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(fsviz.InputError, match="cannot be reached"):
            fsviz.run_study(noise(), scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
