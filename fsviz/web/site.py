"""What every page of one running dashboard shares."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, partial
from typing import Any

from dash import set_props
from filelock import Timeout

from fsviz.analysis.properties import Properties
from fsviz.analysis.view import View
from fsviz.data import Dataset, InputError, Rankings, listing, written
from fsviz.planning.roles import prepared, prepared_together, with_test_rows_fixed
from fsviz.planning.settings import Settings
from fsviz.reading import progress
from fsviz.reading.as_read import AsRead
from fsviz.reading.choices import Choices
from fsviz.reading.conform import with_test_set
from fsviz.reading.files import TEST, File
from fsviz.reading.interpret import Reading, interpret
from fsviz.reading.roles.properties import each_property, properties_of
from fsviz.reading.table import Table
from fsviz.storage.entries import Record, State, Upload
from fsviz.storage.store import Store
from fsviz.storage.study_file import is_study_file, read_study
from fsviz.study.later_test import with_later_test
from fsviz.study.results import Results
from fsviz.study.stages import check
from fsviz.views.comparison import Comparison
from fsviz.views.settings import differences, in_words
from fsviz.views.words import summary
from fsviz.web.access import current_user
from fsviz.web.config import Config
from fsviz.web.jobs import Jobs
from fsviz.web.library import Library
from fsviz.web.pacing import in_turn
from fsviz.web.token import required_token

LONGEST_NAME = 200
DOUBLE_CLICK = 5  # seconds, on a busy server


def _essence(record: Record) -> dict[str, Any]:
    return record.model_dump(mode="json", exclude={"id", "created", "view", "together"})


def _traits(record: Record) -> dict[str, Any]:
    return _essence(record) | {"upload": None}


def _record(
    name: str,
    data: Dataset | Rankings,
    summary: str,
    settings: Settings,
    upload: str,
    choices: dict[str, Any],
) -> Record:
    return Record(
        owner=current_user(),
        name=name[:LONGEST_NAME],
        summary=summary,
        upload=upload,
        checksums=tuple(sorted(sha for _, sha in data.source.checksums)),
        choices=choices,
        settings=settings,
    )


def _label(record: Record, beside: Record) -> str:
    apart = told_apart([record, beside])[record.id]
    return f"“{record.title}” ({apart or made_at(record)})"


def _alone(record: Record) -> dict[str, Any]:
    """The choices for one property, without the others."""
    if not record.together:
        return record.choices
    return {n: c for n, c in record.choices.items() if n != "properties"} | {
        "target": record.target
    }


def path_of(record: Record) -> str:
    return f"properties/{record.together[0]}" if record.together else f"study/{record.id}"


def made_at(record: Record) -> str:
    return datetime.fromtimestamp(record.created).strftime("%d %b %Y, %H:%M")


def told_apart(records: list[Record]) -> dict[str, str]:
    """By id: the settings in which each differs from other studies of the same files."""
    alike: dict[Any, list[Record]] = {}
    for record in records:
        alike.setdefault(record.checksums or record.id, []).append(record)
    return {
        record.id: words
        for group in alike.values()
        for record, words in zip(
            group, differences([in_words(r.settings, r.choices) for r in group]), strict=True
        )
    }


def _check_runnable(results: Results) -> None:
    if own := list(results.selections.own):
        raise InputError(
            f"This study used selectors written in Python ({listing(own)}), which the dashboard "
            "cannot run. Run it again from Python."
        )


def _of_a_study(data: Dataset | Rankings, tests: list[File], choices: Choices) -> Reading:
    """Its table was read long ago, but its columns can still be given other roles."""
    data = with_test_set(data, tests) if tests else data
    if not isinstance(data, Dataset):
        return Reading(data, None, [], None)
    if choices.roles is not None:
        made = dict(data.source.choices) | {"roles": choices.roles}
        data = replace(data, source=replace(data.source, choices=tuple(made.items())))
    table = Table("", data.values, data.features, data.samples, dict(data.columns))
    return Reading(data, None, [], None, shown=AsRead.of_table(table))


class Site:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.store = Store(config.data_dir)
        self.token = required_token(config, self.store)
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
        record = self.store.record(study)
        if not self.is_own(record):
            raise InputError("Only the person who made this study can change it.")
        return record

    def may_continue(self, study: str) -> bool:
        """Whether Run again would be accepted from this user."""
        if not self.is_own(self.store.record(study)):
            return False
        return not (self.jobs.status(study).parts and self.library.analysis(study).selections.own)

    def upload(self, id: str) -> Upload:
        """A study's data go with its address. Any other upload is its owner's alone."""
        upload = self.store.upload(id)
        if self.config.user_header and not upload.kept and upload.owner != current_user():
            raise InputError("These files were uploaded by someone else, and are theirs alone.")
        return upload

    def files(self, upload: str) -> list[File]:
        self.upload(upload)
        return self.store.files(upload)

    def reading(self, upload: str, choices: dict[str, Any]) -> Reading:
        return self._read(upload, Choices.checked(choices), self.upload(upload).names)

    @in_turn()
    def _interpret(self, upload: str, choices: Choices, names: tuple[str, ...]) -> Reading:
        own, tests = self._apart(upload, choices.test_files or ())
        if is_study_file(own):
            return _of_a_study(read_study(own[0]).results.data, tests, choices)
        token = progress.listener.set(partial(self.being_read.__setitem__, upload))
        try:
            return interpret(own + tests, choices)
        finally:
            progress.listener.reset(token)
            self.being_read.pop(upload, None)

    def _apart(self, upload: str, wanted: tuple[str, ...]) -> tuple[list[File], list[File]]:
        """Files that were added as a test set are read as that, or not at all."""
        files = self.store.files(upload)
        latest = {file.name: file for file in files if file.name.startswith(TEST)}
        own = [file for file in files if file.name not in latest]
        return own, [file for name, file in latest.items() if name in wanted]

    def siblings(self, study: str) -> dict[str, str]:
        """Other studies of the same files, each with a label."""
        record = self.store.record(study)
        return {
            other.id: _label(other, record)
            for other in self.own_studies()
            if other.id != study
            and other.checksums == record.checksums != ()
            and self.jobs.status(other.id).parts
        }

    def properties(self, study: str) -> Properties:
        """Once every one has its model."""
        found, together = self.library.properties(study), self.store.record(study).together
        if not (found and found.has_models and len(found.analyses) == len(together)):
            raise InputError("Some properties have no model yet. Try again when all have finished.")
        return found

    def comparison(self, study: str, view: View, shared: bool = False) -> Comparison:
        assert view.compare
        try:
            label = _label(self.store.record(view.compare), self.store.record(study))
            other = self.library.analysis(view.compare)
        except InputError:
            raise InputError(
                "The study compared with has been deleted, or cannot be opened."
            ) from None
        if shared:  # its name, and the choices that tell it apart, may name samples
            label = "another study of the same files"
        return Comparison.of(self.library.analysis(study), view, other, label)

    def adopt(self, upload: str) -> list[Record]:
        """Saves an upload's study files as studies."""
        files, found = self.files(upload), []
        for file, saved in [(file, read_study(file)) for file in files]:
            results, since = saved.results, self.store.upload(upload).created
            record = _record(
                saved.name, results.data, summary(results), results.settings, upload, {}
            )
            record.view = saved.view
            same = (r for r in self.own_studies() if r.created >= since)
            # Back leads here again, and must add nothing.
            known = next(
                (r for r in same if r.upload == upload or _traits(r) == _traits(record)), None
            )
            if known:
                record = known
            else:
                if len(files) > 1:  # each needs an upload of its own, for Change set-up
                    record.upload = self.store.new_upload(current_user())
                    with file.open() as stream:
                        self.store.add_file(record.upload, file.name, stream, owner=current_user())
                state: State = "finished" if results.is_finished else "unfinished"
                self.store.add_study(record, results.data, results.parts, state)
                self.store.update(record.id, tried=saved.tried)
            found.append(record)
        return found

    def add_test_set(self, study: str, upload: str, names: list[str]) -> None:
        """From a callback: saves the study again with these files as its test set, and opens it."""
        record, own = self.store.record(study), self.upload(upload)
        if upload == record.upload:  # the page of the study that this made tells of it again
            return
        if own.kept:
            raise InputError("This upload is closed. Add the test file again.")
        tests = self._apart(upload, tuple(names))[1]
        results = with_later_test(self.library.analysis(study).results, tests)
        name = f"{record.title}, tested on {tests[0].path.stem}"
        choices = _alone(record) | {"test_files": [*record.choices.get("test_files", ()), *names]}
        new = _record(name, results.data, summary(results), results.settings, upload, choices)
        self.store.add_study(new, results.data, results.parts, "finished")
        self.go_to(f"study/{new.id}")

    def submit(
        self,
        name: str,
        data: Dataset | Rankings,
        settings: Settings,
        upload: str,
        choices: dict[str, Any],
        parts: dict[str, Any] | None = None,
    ) -> None:
        """From a callback: saves a study with any parts it has, starts its job, and opens it."""
        datasets = self.each_property(data, upload, choices)
        ready = prepared_together(datasets, settings) if datasets else [prepared(data, settings)]
        self._submit(name, ready, upload, choices, parts or {})

    def each_property(
        self, data: Dataset | Rankings, upload: str, choices: dict[str, Any]
    ) -> list[Dataset]:
        """None, unless there are several."""
        made = choices | dict(data.source.choices)
        return each_property(
            properties_of(data), made, lambda own: self.reading(upload, own).required()
        )

    def with_filters(self, study: str, width: float, most: int, every_property: bool) -> None:
        """From a callback: the same study again, for filters of this width."""
        record, ready = self.store.record(study), []
        for id in record.members if every_property else (study,):
            if not self.store.status(id).parts:
                raise InputError("Filters can be chosen once every study shows its views.")
            results = self.library.analysis(id).results
            settings = with_test_rows_fixed(results.settings, results.partition)
            ready.append(prepared(results.data, settings.with_filters(width)))
        unit = ready[0][0].features.symbol
        name = (record.name if every_property else record.title).split(", with filters of")[0]
        name += f", with filters of {written(width)} {unit}".rstrip()
        choices = record.choices if every_property else _alone(record)
        query = f"?most={most}" if ready[1:] else f"?tab=filters&model_most={most}"
        self._submit(name, ready, record.upload, choices, {}, query)

    def _submit(
        self,
        name: str,
        ready: Sequence[tuple[Dataset | Rankings, Settings]],
        upload: str,
        choices: dict[str, Any],
        parts: dict[str, Any],
        query: str = "",
    ) -> None:
        records = [_record(name, d, check(d, s), s, upload, choices) for d, s in ready]
        for record, (data, _) in zip(records, ready, strict=True):
            if records[1:] and isinstance(data, Dataset):
                record.together, record.target = tuple(r.id for r in records), data.labels.name
        first = self._started(records, [data for data, _ in ready], parts)
        for forget in self.on_submit:
            forget()
        self.go_to(path_of(first) + query)

    def _started(
        self, records: list[Record], datasets: list[Dataset | Rankings], parts: dict[str, Any]
    ) -> Record:
        """The first of these studies, or the same one from the first half of a double click."""
        first = records[0]
        with self.store.lock(first.upload):
            if twin := self._twin_of(first):
                return twin
            for record, data in zip(records, datasets, strict=True):
                self.store.add_study(record, data, parts)
        for record in records:
            self.jobs.launch(record.id)
        return first

    def _twin_of(self, record: Record) -> Record | None:
        if not self.store.upload(record.upload).kept:  # no study was made from it yet
            return None
        for other in self.own_studies():
            if other.upload == record.upload and _essence(other) == _essence(record):
                status = self.jobs.status(other.id)
                just_now = record.created - other.created < DOUBLE_CLICK
                if status.active or (just_now and status.state == "finished"):
                    return other
        return None

    def run_again(self, study: str) -> None:
        """Carries on where it stopped. One that came with a verdict of its own starts again."""
        record, status = self.to_change(study), self.jobs.status(study)
        if status.active or status.state == "finished":  # a second click
            return
        results = self.library.analysis(study).results if status.parts else None
        if results:
            _check_runnable(results)
        if not results or results.verdict:
            data = results.data if results else self.store.part(study, "data")
            data, record.settings = prepared(data, record.settings)
            self.store.replace_data(record, data)
            self.library.forget(study)
        self.jobs.again(study)

    def rename(self, study: str, name: str) -> Record:
        for record in self._members(study):
            record.name = name.strip()[:LONGEST_NAME] or record.name
            self.store.save_record(record)
        return self.store.record(study)

    def _members(self, study: str) -> list[Record]:
        members = self.to_change(study).members
        return [record for record in self.store.records() if record.id in members]

    def delete(self, study: str) -> None:
        for id in (record.id for record in self._members(study)):
            with suppress(InputError):  # deleting must work on a full disk
                self.jobs.cancel(id)
            with suppress(Timeout), self.store.lock(id).acquire(timeout=5):
                pass  # the job has ended, and can write no more
            self.store.delete(id)
            self.library.forget(id)

    def go_to(self, path: str) -> None:
        # Not an Output: Dash fires a new page's callbacks at once if they write outside it.
        set_props("url", {"href": self.url(path)})
