"""A busy lab, on loopback: 200 saved studies, 15 submitted at once, and 20 users exploring."""

import random
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from benchmarks import BRIEF, sized
from benchmarks.dashboard import memory
from benchmarks.release import RELEASE, last_release, started
from fsviz.bundled import bundled
from fsviz.storage.entries import new_id
from fsviz.storage.store import Store
from tests.client import Client
from tests.served import Server

EXPLORERS, SUBMITTERS, SAVED = sized((20, 15, 200), (2, 1, 4))
COMPUTED, EXPLORED = 2, 4  # the rest of the saved studies are copies
OPENED = sized(40, 1)  # afterwards, one by one: about twice what the server keeps in memory
PAUSE = 1, 3  # seconds between a user's moves
SPECTRA = bundled("sample_data") / sized("simulated_fat.csv", "coffee.csv")
KS = 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90, 100, 120, 160, 200, 300, 500
KS = sized(KS, (20, 60, 100))
TABS = "bands", "model", "samples"
VIEW = {
    "parts": 4, "selectors": list(range(8)), "measures": ["kuncheva", "jensen_shannon"],
    "overlays": ["shuffled", "precision", "ties"], "focus": [],
}  # fmt: skip
Times = dict[str, list[float]]


@contextmanager
def timed(times: Times, label: str):
    began = time.perf_counter()
    yield
    times[label].append(time.perf_counter() - began)


class Explorer:
    """Sends what the page sends: two requests as k moves, and three more once it rests."""

    def __init__(self, address: str, user: int, study: str, times: Times) -> None:
        self.client = Client(address, **{"X-User": f"explorer {user}"})
        self.rng, self.times = random.Random(user), times
        self.state = VIEW | {"study": study, "k": 50, "settled-k": 50, "tab": "bands"}
        with timed(times, "Opening a study"):
            assert "Kuncheva" in self.client.page(f"study/{study}")
        for graph in ("stability", "spectrum"):
            drawn = self.ask("k", f"{graph}.figure", "First drawings")[f"{graph}-drawn"]["data"]
            self.state[f"{graph}-drawn"] = drawn

    def ask(self, trigger: str, output: str, label: str) -> dict:
        with timed(self.times, label):
            answer = self.client.call(trigger, self.state, output)
        assert "sideUpdate" not in answer, answer
        return answer["response"]

    def marks(self, k: int) -> dict:
        self.state |= {"k": k, "settled-k": k}
        self.ask("k", "stability.figure", "Slider")
        return self.ask("k", "spectrum.figure", "Slider")["spectrum"]

    def rest(self, *tabs: str) -> None:
        for output in ("findings", "map.figure"):
            self.ask("settled-k", output, "Findings and map")
        for tab in tabs:
            self.state["tab"] = tab
            self.ask("settled-k", "detail.figure", f"{tab.capitalize()} tab")

    def predict(self, new: Path) -> None:
        with timed(self.times, "Predict"):
            page = self.client.page(
                f"predict/study/{self.state['study']}/{self.client.upload(new)}"
            )
        assert "Download as CSV" in page, page

    def explore(self, expected: dict[int, dict], new: Path, busy) -> None:
        while busy():
            time.sleep(self.rng.uniform(*PAUSE))
            if self.rng.random() < 0.05:
                self.predict(new)
                continue
            k = self.rng.choice(KS)
            assert self.marks(k) == expected[k], "another study's result"
            self.rest(self.rng.choice(TABS))


def submit(address: str, user: int, times: Times) -> None:
    """Each user has a seed of their own, to tell results apart."""
    client, seed = Client(address, **{"X-User": f"submitter {user}"}), 100 + user
    with timed(times, "Upload to first views"):
        study = client.run(SPECTRA, f"Study of {user}", seed=seed, folds=5, repeats=1, shuffles=0)
        while not client.get(f"study/{study}/settings.json").ok:
            assert client.progress(study)[0] == "active"
    assert client.wait(study, seconds=900, pause=1) == "finished"
    assert client.get(f"study/{study}/settings.json").json()["study"]["seed"] == seed
    assert client.page("").count("Study of") == 1


def list_studies(owner: Client, times: Times, busy) -> None:
    while busy():
        with timed(times, f"List of {SAVED} studies"):
            assert owner.page("").count("Saved study") == SAVED
        time.sleep(10)


def saved_studies(lab: Server, owner: Client) -> list[str]:
    """Study i has the results of study i % COMPUTED. Ten at a time are of the same files."""
    studies = [owner.run(SPECTRA, "Saved study", seed=i, shuffles=1) for i in range(COMPUTED)]
    assert all(owner.wait(study, seconds=900, pause=1) == "finished" for study in studies)
    store = Store(lab.folder)
    originals = [
        (store.record(study), store.results(study, store.status(study).parts)) for study in studies
    ]
    for i in range(COMPUTED, SAVED):
        record, results = originals[i % COMPUTED]
        copy = record.model_copy(update={"id": new_id(), "checksums": (str(i // 10),)})
        store.add_study(copy, results.data, results.parts, "finished")
        studies.append(copy.id)
    return studies


def under_load(lab: Server, owner: Client, studies: list[str], new: Path) -> None:
    times: Times = defaultdict(list)
    users = [Explorer(lab.address, i, studies[i % EXPLORED], times) for i in range(EXPLORERS)]
    expected = [{k: user.marks(k) for k in KS} for user in users[:COMPUTED]]
    assert expected[0] != expected[1]
    times.clear()
    with ThreadPoolExecutor(EXPLORERS + SUBMITTERS + 1) as pool:
        submitted = [pool.submit(submit, lab.address, i, times) for i in range(SUBMITTERS)]

        def busy() -> bool:
            return not all(each.done() for each in submitted)

        others = [pool.submit(list_studies, owner, times, busy)] + [
            pool.submit(user.explore, expected[i % COMPUTED], new, busy)
            for i, user in enumerate(users)
        ]
        peak = 0.0
        while busy():
            peak = max(peak, memory(lab))
            time.sleep(5)
    faults = [fault for each in submitted + others if (fault := each.exception())]
    print(f"\n{EXPLORERS} users exploring and {SUBMITTERS} submitting: {len(faults)} failures")
    if faults:
        sys.exit(repr(faults[0]))
    for label, taken in sorted(times.items()):
        median, high = np.percentile(taken, (50, 95)) * 1e3
        print(f"{label:24}median {median:6.0f} ms, 95th percentile {high:6.0f} ms, of {len(taken)}")
    print(f"The server and its jobs took {peak:.0f} MB at most", flush=True)


def levelling_off(lab: Server, studies: list[str], new: Path) -> None:
    server, sizes = psutil.Process(lab.process.pid), []
    for count, study in enumerate(studies[-OPENED:], 1):
        user = Explorer(lab.address, 0, study, defaultdict(list))
        user.rest(*TABS)
        user.predict(new)
        if count % 5 == 0:
            sizes.append(f"{server.memory_full_info().pss / 1e6:.0f}")
    print(f"The server's MB after each 5 more studies: {', '.join(sizes)}")


def main() -> None:
    busy_lab()
    if not BRIEF:
        with last_release() as release:
            print(f"\nThe same at {RELEASE}, by that release's own benchmark", flush=True)
            script = "from benchmarks import load; load.OPENED = 1; load.main()"
            print(started(release, script).communicate()[0].decode())


def busy_lab() -> None:
    with tempfile.TemporaryDirectory() as folder:
        new = Path(folder, "new.csv")
        new.write_text("".join(SPECTRA.read_text().splitlines(keepends=True)[:11]))
        with Server(Path(folder, "data"), user_header="X-User") as lab:
            owner = Client(lab.address, **{"X-User": "owner"})
            studies = saved_studies(lab, owner)
            under_load(lab, owner, studies, new)
            levelling_off(lab, studies, new)
