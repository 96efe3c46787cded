import subprocess
import time

import diskcache
import psutil
import pytest
from client import Client
from made import SAMPLES
from served import Server

from fsviz import InputError
from fsviz.storage.store import ABANDONED_AFTER, Store

SMALL, COFFEE = SAMPLES / "layouts/spectra_in_rows.csv", SAMPLES / "coffee.csv"
LONG = {"repeats": 100, "shuffles": 0}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), slots=1, max_upload_mb=3) as running:
        yield running


@pytest.fixture
def client(server):
    return Client(server.address)


def descendants(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def job_of(server, study):
    return next(
        p for p in descendants(server) if any(f.path.endswith(study) for f in p.open_files())
    )


def cancel(client, study):
    client.call("cancel", {"cancel": 1, "study": study})
    assert client.wait(study) == "cancelled"


def test_a_killed_job_is_reported_and_runs_again_from_where_it_was(server, client):
    study = client.run(COFFEE, repeats=2, shuffles=8)
    client.wait(study, "Shuffling")
    job_of(server, study).kill()
    assert client.wait(study) == "interrupted"
    assert "What was finished is shown" in client.progress(study)[1]
    client.again(study)
    whole = client.run(COFFEE, repeats=2, shuffles=8)
    assert client.wait(study) == client.wait(whole) == "finished"
    assert (
        client.get(f"study/{study}/stability.csv").text
        == client.get(f"study/{whole}/stability.csv").text
    )


def test_studies_queue_but_shuffles_hold_up_no_first_views(server, client):
    shuffling = client.run(COFFEE, repeats=1, shuffles=9999)
    client.wait(shuffling, "Shuffling")
    first = client.run(SAMPLES / "plastics.csv", **LONG)
    client.wait(first, "Ranking")
    second = client.run(SMALL, shuffles=0)
    client.wait(second, "number 1 in the queue")
    third = client.run(SMALL, shuffles=0)
    client.wait(third, "number 2 in the queue")
    cancel(client, first)
    assert client.wait(second) == client.wait(third) == "finished"
    cancel(client, shuffling)


def test_a_killed_server_leaves_no_process_and_loses_no_study(tmp_path):
    with Server(tmp_path) as server:
        client = Client(server.address)
        finished = client.run(SMALL, shuffles=0)
        assert client.wait(finished) == "finished"
        study = client.run(SAMPLES / "plastics.csv", **LONG)
        client.wait(study, "Ranking")
        children = descendants(server)
        server.process.kill()
        alive = psutil.wait_procs(children, timeout=5)[1]
        assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
        client = Client(server.start().address)
        assert client.progress(study)[0] == "interrupted"
        assert client.get(f"study/{finished}/error.csv").ok


def test_a_damaged_entry_is_reported_and_computed_again(server, client):
    study, unlisted = (client.run(SMALL, shuffles=0) for _ in range(2))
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
    assert "<b>Kuncheva</b>" in page and '"Same: no preprocessing, seed 7"' in page


def test_only_abandoned_uploads_are_cleaned_up(server, client):
    study, abandoned = client.run(SMALL, shuffles=0), client.upload(SMALL)
    store = Store(server.folder)
    store.clean_up(time.time())
    assert store.files(abandoned)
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
        finished = client.run(SMALL, shuffles=0)
        assert client.wait(finished) == "finished"
        study = client.run(COFFEE, repeats=1, shuffles=60)
        client.wait(study, "Shuffling")
        with pytest.raises(OSError, match="No space"):
            (small_disk / "filler").write_bytes(bytes(12 * 2**20))
        assert client.wait(study) in ("failed", "interrupted")
        assert "is full" in client.progress(study)[1]
        assert client.get(f"study/{finished}/error.csv").ok
        (small_disk / "filler").unlink()
        client.again(study)
        client.wait(study, "Shuffling")
