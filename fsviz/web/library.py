"""Studies in use stay in memory, along with all that has been worked out from them."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from fsviz.analysis.properties import Properties
from fsviz.analysis.study import Analysis
from fsviz.data import InputError
from fsviz.storage.store import Store
from fsviz.validation.evidence import HeldOut

ROOM = 500_000_000  # bytes; the study in use stays, however large
LEAST = 5_000_000  # bytes that even a tiny study counts for
COPIES = 3  # of the samples: raw, preprocessed, and with the test rows for the Samples tab
DERIVED = 3  # orders, ties and the random selector take about this many times the scores


@dataclass
class _Entry:
    lock: threading.Lock = field(default_factory=threading.Lock)
    analysis: Analysis | None = None
    parts: tuple[str, ...] = ()  # that it is of
    used: float = 0

    @property
    def size(self) -> int:
        if self.analysis is None:
            return LEAST
        results = self.analysis.results
        scores = sum(runs.scores.size * 8 for runs in results.selections.runs.values())
        spectra = COPIES * results.spectra.values.nbytes if results.spectra else 0
        held_out = vars(results.validation).values() if results.validation else ()
        arrays = [
            array
            for known in held_out
            if isinstance(known, HeldOut)
            for array in (*known.predicted.values(), *known.margins.values())
        ]
        return max(DERIVED * scores + spectra + sum(array.nbytes for array in arrays), LEAST)


def _same_models(known: Properties, analyses: list[Analysis]) -> bool:
    """Later parts change nothing in the overview, which takes seconds where filters are shared."""
    pairs = zip(known.analyses.values(), analyses, strict=True)
    return all((a.results.choice, a.verdict) == (b.results.choice, b.verdict) for a, b in pairs)


class Library:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._entries: dict[str, _Entry] = {}
        self._together: dict[tuple[str, ...], Properties] = {}  # the latest alone

    def analysis(self, study: str) -> Analysis:
        if study not in self._entries:
            self._store.status(study)  # a study that is gone gets no entry
        entry = self._entries.setdefault(study, _Entry())
        entry.used = time.monotonic()
        with entry.lock:  # its own, so that opening one study holds up no other
            known, status = entry.analysis, self._store.status(study)
            if known and status.parts == entry.parts:
                return known
            if known and known.results.verdict:  # nothing follows that, so it has started again
                known = None
            results = self._store.results(study, status.parts, known.results if known else None)
            entry.analysis, entry.parts = Analysis(results, known, set(status.tried)), status.parts
            self._make_room()
            if results.has_samples and not status.verdict:
                with suppress(InputError):  # for the list of studies
                    self._store.update(study, verdict=entry.analysis.verdict.status)
            return entry.analysis

    def properties(self, study: str) -> Properties | None:
        """Of the studies that were run with this one, as far as they have results."""
        ids = tuple(id for id in self._store.record(study).members if self._store.status(id).parts)
        analyses, known = list(map(self.analysis, ids)), self._together.get(ids)
        if analyses and not (known and _same_models(known, analyses)):
            known = Properties(analyses)
            self._together = {ids: known}
        return known

    @contextmanager
    def using(self, study: str) -> Iterator[Analysis]:
        """Afterwards, any model that was tried on the test set is on record."""
        analysis = self.analysis(study)
        before = len(analysis.tried)
        yield analysis
        if len(analysis.tried) > before:
            with suppress(InputError):  # a full disk must not stop the looking
                self._store.update(study, tried=tuple(sorted(analysis.tried)))

    def forget(self, study: str) -> None:
        self._entries.pop(study, None)
        self._together = {
            ids: properties for ids, properties in self._together.items() if study not in ids
        }

    def _make_room(self) -> None:
        total, entries = 0, self._entries.copy()
        for place, study in enumerate(sorted(entries, key=lambda study: -entries[study].used)):
            total += entries[study].size
            if total > ROOM and place > 1:  # two, since two can be compared
                self.forget(study)
