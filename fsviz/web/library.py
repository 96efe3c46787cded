"""Studies in use stay in memory, along with all that has been worked out from them."""

import threading
import time
from dataclasses import dataclass, field

from fsviz.analysis.study import Analysis
from fsviz.storage.store import Store

ROOM = 500_000_000  # bytes; the study in use stays, however large
LEAST = 5_000_000  # bytes that even a tiny study counts for
COPIES = 3  # of the samples: raw, preprocessed, and with the test rows for the Samples tab
DERIVED = 3  # orders, ties and the random selector take about this many times the scores


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    analysis: Analysis | None = None
    used: float = 0

    @property
    def size(self) -> int:
        if self.analysis is None:
            return LEAST
        results = self.analysis.results
        scores = sum(runs.scores.size * 8 for runs in results.selections.runs.values())
        spectra = COPIES * results.spectra.values.nbytes if results.spectra else 0
        known = results.predictions
        arrays = (*known.predicted.values(), *known.margins.values()) if known else ()
        return max(DERIVED * scores + spectra + sum(each.nbytes for each in arrays), LEAST)


class Library:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._entries: dict[str, _Entry] = {}

    def analysis(self, study: str) -> Analysis:
        if study not in self._entries:
            self._store.status(study)  # a study that is gone gets no entry
        entry = self._entries.setdefault(study, _Entry())
        entry.used = time.monotonic()
        with entry.lock:  # its own, so that opening one study holds up no other
            if entry.analysis is None:
                entry.analysis = Analysis(self._store.results(study))
                self._make_room()
            else:
                entry.analysis.results = self._store.results(study, entry.analysis.results)
            return entry.analysis

    def forget(self, study: str) -> None:
        self._entries.pop(study, None)

    def _make_room(self) -> None:
        total, entries = 0, self._entries.copy()
        for place, study in enumerate(sorted(entries, key=lambda study: -entries[study].used)):
            total += entries[study].size
            if total > ROOM and place > 1:  # two, since two can be compared
                self.forget(study)
