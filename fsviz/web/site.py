"""What every page of one running dashboard shares."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from dash import set_props
from filelock import Timeout

from fsviz.data import Dataset, InputError, Rankings, listing
from fsviz.reading import progress
from fsviz.reading.choices import Choices
from fsviz.reading.interpret import Reading, interpret
from fsviz.storage.store import Record, State, Store
from fsviz.storage.study_file import is_study_file, read_study
from fsviz.study.plan import resolved
from fsviz.study.results import Results
from fsviz.study.settings import Settings
from fsviz.study.stages import check
from fsviz.study.verdict import is_finished
from fsviz.web.access import current_user
from fsviz.web.config import Config
from fsviz.web.jobs import Jobs
from fsviz.web.library import Library

LONGEST_NAME = 200


def _traits(record: Record, beside: Record) -> Iterator[str]:
    """A study's preprocessing, and whatever else tells it from another."""
    yield from record.settings.preprocessing or ["no preprocessing"]
    others = dict(beside.settings)
    for name, value in record.settings:
        if name != "preprocessing" and value != others[name] and None not in (value, others[name]):
            title = str(Settings.model_fields[name].title).lower()
            yield f"{title} {value}" if isinstance(value, str | int | float) else f"other {title}"
    if record.choices != beside.choices:
        yield "read differently"


def _check_runnable(results: Results) -> None:
    if own := list(results.selections.own):
        raise InputError(
            f"This study used selectors written in Python ({listing(own)}), which the dashboard "
            "cannot run. Run it again from Python."
        )


class Site:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.store = Store(config.data_dir)
        self.jobs = Jobs(config, self.store)
        self.library = Library(self.store)
        self.being_read: dict[str, str] = {}  # upload → how far its reading is
        self._read = lru_cache(2)(self._interpret)
        self.on_submit = [
            self._read.cache_clear
        ]  # what the set-up holds, as the job needs the room

    def url(self, path: str = "") -> str:
        return self.config.prefix + path

    def own_studies(self) -> list[Record]:
        return list(filter(self.is_own, self.store.records()))

    def is_own(self, record: Record) -> bool:
        """Anyone with its address may look at a study. Only its owner may change it."""
        return not self.config.user_header or record.owner == current_user()

    def to_change(self, study: str) -> Record:
        if not self.is_own(record := self.store.record(study)):
            raise InputError("Only the person who made this study can change it.")
        return record

    def reading(self, upload: str, choices: dict[str, Any]) -> Reading:
        return self._read(upload, Choices.checked(choices), self.store.upload(upload).names)

    def _interpret(self, upload: str, choices: Choices, names: tuple[str, ...]) -> Reading:
        files = self.store.files(upload)
        if is_study_file(files):
            return Reading(read_study(files[0]).results.data, None, [], None)
        token = progress.listener.set(partial(self.being_read.__setitem__, upload))
        try:
            return interpret(files, choices)
        finally:
            progress.listener.reset(token)
            self.being_read.pop(upload, None)

    def siblings(self, study: str) -> dict[str, str]:
        """Other studies of the same files, each with a label."""
        record, labels = self.store.record(study), {}
        for other in self.own_studies():
            same_files = other.id != study and other.checksums == record.checksums != ()
            if same_files and self.jobs.status(other.id).parts:
                labels[other.id] = f"{other.name}: {', '.join(_traits(other, record))}"
        return labels

    def submit(
        self,
        name: str,
        data: Dataset | Rankings,
        settings: Settings,
        upload: str,
        choices: dict[str, Any],
        results: Results | None = None,
    ) -> None:
        """From a callback: saves a study, starts its job unless it has results, and opens it."""
        if not results:
            settings = resolved(data, settings)
            check(data, settings)
        checksums = tuple(sorted(sha for _, sha in data.source.checksums))
        record = Record(
            owner=current_user(), name=name[:LONGEST_NAME], summary=data.describe(), upload=upload,
            checksums=checksums, choices=choices, settings=settings,
        )  # fmt: skip
        if results:
            state: State = "finished" if is_finished(results) else "unfinished"
            self.store.add_study(record, data, results.parts, state)
        else:
            self.store.add_study(record, data, {})
        for forget in self.on_submit:
            forget()
        if not results:
            self.jobs.launch(record.id)
        self.go_to(f"study/{record.id}")

    def run_again(self, study: str) -> None:
        """Carries on where it stopped. A finished study stays, and the new one goes beside it."""
        record, status = self.to_change(study), self.jobs.status(study)
        results = self.library.analysis(study).results if status.parts else None
        if results:
            _check_runnable(results)
        afresh = bool(results and results.lacks_evidence)
        if results and afresh and status.state == "finished":
            self.submit(record.name, results.data, record.settings, record.upload, record.choices)
        elif afresh:  # its runs may have had other splits than today's
            self.jobs.again(study, afresh=True)
            self.library.forget(study)
            self.go_to(f"study/{study}/")
        else:
            self.jobs.again(study)

    def more_shuffles(self, study: str) -> None:
        record, analysis = self.to_change(study), self.library.analysis(study)
        _check_runnable(analysis.results)
        if analysis.results.lacks_evidence:
            raise InputError(
                "This study is from a release that judged its shuffles differently. Run again to "
                "get this: the Model tab has the button."
            )
        if not (planned := analysis.verdict and analysis.verdict.extended):
            return  # a second click
        with self.store.lock(study):  # its job may still be ending
            # In this order, a fault between the two leaves a study that can be run again.
            self.store.update(study, state="unfinished")
            record.settings = record.settings.model_copy(update={"shuffles": planned})
            self.store.save_record(record)
        self.library.forget(study)
        self.jobs.again(study)

    def rename(self, study: str, name: str) -> str:
        record = self.to_change(study)
        record.name = name.strip()[:LONGEST_NAME] or record.name
        self.store.save_record(record)
        return record.name

    def delete(self, study: str) -> None:
        self.to_change(study)
        with suppress(InputError):  # deleting must work on a full disk
            self.jobs.cancel(study)
        with suppress(Timeout), self.store.lock(study).acquire(timeout=5):
            pass  # the job has ended, and can write no more
        self.store.delete(study)
        self.library.forget(study)

    def go_to(self, path: str) -> None:
        # Not an Output: Dash fires a new page's callbacks at once if they write outside it.
        set_props("url", {"href": self.url(path)})
