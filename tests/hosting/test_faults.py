import io
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress

import diskcache
import psutil
import pytest
from client import Client, opened
from made import SAMPLES
from served import Server

from fsviz import InputError
from fsviz.storage.entries import Status, new_id
from fsviz.storage.store import ABANDONED_AFTER, Store
from fsviz.web import pacing
from fsviz.web.study.progress import PREPARING, shown

resource = pytest.importorskip("resource", reason="These tests use Unix's signals and limits.")

SMALL, COFFEE = SAMPLES / "layouts/spectra_in_rows.csv", SAMPLES / "coffee.csv"
TINY = {"selectors": ["anova_f"], "repeats": 1, "shuffles": 0}
LONG = {"repeats": 100, "shuffles": 0}
ENDLESS = TINY | {"repeats": 50, "classifier": "mlp"}  # quick to rank, and slow to test
STAGED = {"bagged": ["anova_f"], "repeats": 3, "shuffles": 1}  # no stage is over at a glance
KEPT = {
    "ranking": (),
    "halves": ("selections", "bands"),
    "error": ("selections", "bands", "refits"),
    "shuffles": ("selections", "bands", "refits", "validation", "choice", "learning"),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, usual[1]))  # it starts as on a Mac
    with Server(tmp_path_factory.mktemp("data"), slots=1, max_upload_mb=3) as running:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
        yield running


@pytest.fixture
def client(server):
    return Client(server.address)


def descendants(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def job_of(server, study):
    for process in descendants(server):
        with suppress(psutil.NoSuchProcess):
            if any(file.path.endswith(study) for file in process.open_files()):
                return process
    raise AssertionError("no process holds the study's lock")


def until(condition):
    for _ in range(30_000):
        if found := condition():
            return found
        time.sleep(0.002)
    raise AssertionError("it never happened")


def frozen_in(stage, server, study):
    """The study's job, stopped in that stage. It cannot move on while we hold the index."""
    store = Store(server.folder)
    until(lambda: store.status(study).stage == stage)
    with diskcache.Cache(server.folder / "studies") as index, index.transact():
        job = job_of(server, study)
        job.suspend()
        until(lambda: job.status() == psutil.STATUS_STOPPED)
    assert store.status(study).parts == KEPT[stage]
    return job


def ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def cancel(client, study):
    client.call("cancel", {"cancel": 1, "study": study})
    assert client.wait(study) == "cancelled"


def numbers(client, study):
    assert client.wait(study) == "finished"
    answers = [client.get(f"study/{study}/{name}.csv") for name in ("stability", "error")]
    assert all(answer.ok for answer in answers)
    return [answer.text for answer in answers]


def tells_of_the_interruption(client, study, kept):
    assert client.wait(study) == "interrupted"
    said = client.progress(study)[1]
    return "was interrupted" in said and ("What was finished is shown" in said) == bool(kept)


@pytest.fixture(scope="module")
def undisturbed(server):
    client = Client(server.address)
    return numbers(client, client.run(COFFEE, **STAGED))


def test_a_job_killed_in_each_stage_is_reported_and_loses_nothing(server, client, undisturbed):
    study = client.run(COFFEE, **STAGED)
    for stage, kept in KEPT.items():
        frozen_in(stage, server, study).kill()
        assert tells_of_the_interruption(client, study, kept)
        assert Store(server.folder).status(study).parts == kept
        client.again(study)
    assert numbers(client, study) == undisturbed


def test_one_of_two_servers_on_a_folder_is_killed_in_each_stage(server, client, undisturbed):
    store, studies = Store(server.folder), {}
    with Server(server.folder, slots=3) as doomed, ExitStack() as thaw:
        until(lambda: descendants(doomed))  # it loads the kernels before anyone has asked
        its = Client(doomed.address)
        assert "Saved studies" in client.page("")  # a list that the other server will outdate
        for stage, kept in KEPT.items():
            study = its.run(COFFEE, **STAGED)
            thaw.callback(frozen_in(stage, doomed, study).resume)
            studies[study] = kept
        queued, unwanted = its.run(COFFEE, **STAGED), its.run(SMALL, **TINY)
        for study in (queued, unwanted):
            until(lambda study=study: store.status(study).place)
        studies[queued] = ("selections", "bands")
        assert {client.progress(study)[0] for study in studies} == {"active"}
        assert all(study in client.page("") for study in studies)
        cancel(client, unwanted)  # through the other server
        children = descendants(doomed)
        doomed.process.kill()
        doomed.process.wait()
        thaw.close()
        until(lambda: all(map(ended, children)))

        # As if the server had died between saving a study and starting its job.
        unstarted = store.record(unwanted).model_copy(update={"id": new_id()})
        store.add_study(unstarted, store.part(unwanted, "data"), {})
        its = Client(doomed.start().address)
        assert its.wait(unstarted.id) == "finished"
        for study, kept in studies.items():
            assert tells_of_the_interruption(its, study, kept)
            assert store.status(study).parts[: len(kept)] == kept
        furthest = max(studies, key=lambda study: len(studies[study]))
        its.again(furthest)
        assert numbers(client, furthest) == undisturbed


def test_studies_queue_but_errors_hold_up_no_first_views(server, client):
    testing = client.run(COFFEE, **ENDLESS)
    client.wait(testing, "Testing the error")
    assert job_of(server, testing).nice() == min(19, psutil.Process().nice() + 5)
    first = client.run(SAMPLES / "plastics.csv", **LONG)
    client.wait(first, "Ranking")
    second = client.run(SMALL, **TINY)
    client.wait(second, "number 1 in the queue")
    third = client.run(SMALL, **TINY)
    client.wait(third, "number 2 in the queue")
    cancel(client, first)
    until(lambda: all(Store(server.folder).status(study).parts for study in (second, third)))
    cancel(client, testing)
    assert client.wait(second) == client.wait(third) == "finished"


def test_a_study_needs_no_page_to_start_or_to_run_again(server, client):
    store, study = Store(server.folder), client.run(SMALL, **TINY)
    until(lambda: store.status(study).state == "finished")
    store.update(study, state="cancelled", parts=())
    client.again(study)
    until(lambda: store.status(study).state == "finished")


def test_a_study_holds_no_data_while_it_waits(server, client):
    """So it notices, when its turn comes, that they were damaged after its first views."""
    store, ahead = Store(server.folder), client.run(COFFEE, **STAGED)
    job, study = frozen_in("halves", server, ahead), client.run(SMALL, **TINY)
    until(lambda: store.status(study).place)
    assert store.status(study).parts == ("selections", "bands")
    with diskcache.Cache(server.folder / "studies") as cache:
        cache[f"study/{study}/data"] = b"damaged"
    job.kill()
    until(lambda: not store.status(study).active)
    assert "(data) is damaged" in store.status(study).message


def test_a_study_deleted_while_it_runs_or_waits_leaves_nothing(server, client):
    store = Store(server.folder)
    before, running = store.count_studies(), client.run(COFFEE, **LONG)
    client.wait(running, "Ranking")
    job, waiting = job_of(server, running), client.run(SMALL, **TINY)
    client.wait(waiting, "in the queue")
    assert store.count_studies() == before + 2
    ids = [running, waiting, *(store.record(study).upload for study in (running, waiting))]
    for study in (waiting, running):
        client.call("delete", {"delete": 1, "study": study})
        assert "may have been deleted" in client.page(f"study/{study}")
        assert "may have been deleted" in str(client.call("poll", {"poll": 1, "study": study}))
    until(lambda: ended(job))
    assert store.count_studies() == before
    with diskcache.Cache(server.folder / "studies") as cache:
        names = [*cache, *(path.name for path in (server.folder / "locks").rglob("*"))]
    assert [name for name in names if any(id in name for id in ids)] == []


def test_a_double_click_makes_one_study(server, client):
    upload = client.upload(COFFEE)

    def click(seed):
        return opened(Client(server.address).submit(upload, seed=seed, **ENDLESS))

    with ThreadPoolExecutor() as pool:
        first, second, other = pool.map(click, (1, 1, 2))
    assert first == second != other
    assert sum(record.upload == upload for record in Store(server.folder).records()) == 2
    for study in (first, other):
        cancel(client, study)
    anew = click(1)
    assert anew != first
    cancel(client, anew)


def test_idle_connections_hold_up_nobody(server, client):
    with ExitStack() as held:
        idle = [
            held.enter_context(socket.create_connection(("127.0.0.1", server.port), 20))
            for _ in range(300)
        ]
        assert client.get("healthz").ok
        for connection in idle:  # the answer did not have to wait for these to be closed
            connection.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
            assert b"200 OK" in connection.recv(100)


def test_slow_requests_take_turns_but_a_very_slow_one_holds_nobody_up(monkeypatch):
    def request():
        with pacing.in_turn():
            return "answered"

    with ThreadPoolExecutor() as pool, ExitStack() as held:
        monkeypatch.setattr(pacing, "LEASE", 600)
        for _ in range(pacing.AT_ONCE - 1):
            held.enter_context(pacing.in_turn())
        with pacing.in_turn():
            waiting = pool.submit(request)
            assert not wait([waiting], 0.2).done
        assert waiting.result(60) == "answered"
        monkeypatch.setattr(pacing, "LEASE", 0)
        with pacing.in_turn():
            assert pool.submit(request).result(60) == "answered"


def test_the_count_gives_way_to_words_when_the_last_run_is_ranked():
    status = Status(state="running", stage="ranking", done=49, total=50)
    assert shown(status, True)["words"].startswith("Ranking: 49 of 50")
    status.done = 50
    assert (shown(status, True)["words"], shown(status, True)["bar"]) == (PREPARING, None)


def test_a_write_that_breaks_off_leaves_no_half_file(tmp_path):
    class Broken(io.BytesIO):
        def read(self, size):
            if self.tell():
                raise ConnectionResetError
            return super().read(size)

    store = Store(tmp_path)
    upload = store.new_upload()
    store.add_file(upload, "whole", io.BytesIO(b"whole"))
    with pytest.raises(ConnectionResetError):
        store.add_file(upload, "half", Broken(b"half"))
    assert [path.read_bytes() for path in tmp_path.rglob("*.val")] == [b"whole"]


def test_a_damaged_entry_is_reported_and_computed_again(server, client):
    study, unlisted = (client.run(SMALL, **TINY) for _ in range(2))
    assert client.wait(study) == client.wait(unlisted) == "finished"
    with diskcache.Cache(server.folder / "studies") as cache:
        cache[f"study/{study}/selections"] = cache[f"study/{study}/selections"][:-40]
        cache[f"study/{unlisted}/record"] = "{"
    assert "(selections) is damaged" in client.page(f"study/{study}")
    assert "1 of the saved studies cannot be listed" in client.page("")
    client.again(study)
    assert client.wait(study) == "finished"
    assert client.get(f"study/{study}/bands.csv").ok


def test_a_study_opens_with_its_curves_and_tells_its_siblings_apart(client):
    studies = [client.run(SMALL, "Same", shuffles=0, seed=seed) for seed in (0, 7)]
    assert [client.wait(study) for study in studies] == ["finished"] * 2
    page = client.page(f"study/{studies[0]}")
    assert "<b>Kuncheva</b>" in page and "“Same” (Seed: 7)" in page


def test_only_abandoned_uploads_are_cleaned_up(server, client):
    study, abandoned = client.run(SMALL, **TINY), client.upload(SMALL)
    store = Store(server.folder)
    (stray := server.folder / "locks" / new_id()).touch()  # as earlier releases left them
    store.clean_up(time.time())
    assert store.files(abandoned) and not stray.exists()
    store.clean_up(time.time() + ABANDONED_AFTER + 1)
    with pytest.raises(InputError, match="not here"):
        store.files(abandoned)
    assert store.files(store.record(study).upload)[0].read() == SMALL.read_bytes()


def test_the_server_checks_what_the_page_sends(client):
    upload = client.upload(COFFEE)
    assert "past the limit of 1,000" in str(client.submit(upload, repeats=10**9))
    assert "Shuffles should be" in str(client.submit(upload, shuffles=-1))
    answers = [client.post(f"uploads/{upload}", data=b"0" * 2_000_000) for _ in range(2)]
    assert answers[0].ok and "FSVIZ_MAX_UPLOAD_MB" in answers[1].json()["error"]


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", tmp_path], capture_output=True
    ).returncode:
        pytest.skip("Making a small disk takes the right to mount one.")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_a_full_disk_is_reported_and_nothing_is_lost(small_disk):
    with Server(small_disk / "data") as server:
        client = Client(server.address)
        finished = client.run(SMALL, **TINY)
        assert client.wait(finished) == "finished"
        study = client.run(COFFEE, **ENDLESS)
        client.wait(study, "Testing the error")
        with pytest.raises(OSError, match="No space"):
            (small_disk / "filler").write_bytes(bytes(12 * 2**20))
        assert client.wait(study) in ("failed", "interrupted")
        assert "is full" in client.progress(study)[1]
        assert client.get(f"study/{finished}/error.csv").ok
        (small_disk / "filler").unlink()
        client.again(study)
        client.wait(study, "Testing the error")
