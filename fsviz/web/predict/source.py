"""The model that an address names, and the files that are dropped on it."""

import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from fsviz.caching import cached_attribute
from fsviz.data import InputError
from fsviz.export.model_tables import shown_model
from fsviz.prediction.predictor import Predictor
from fsviz.prediction.transfer import Transfer, transfer
from fsviz.reading.conform import NewRows, conform
from fsviz.storage.model_file import read_model
from fsviz.views.predictor import shown_predictor
from fsviz.web.site import Site
from fsviz.web.study.address import view_in

READING = "reading"  # the part of a query that holds the reading choices


@dataclass(frozen=True, eq=False)
class ModelSource:
    site: Site
    kind: str  # "study", or "model" for an uploaded file
    id: str
    query: dict[str, str]  # for a study, the view that picks its model

    @cached_attribute
    def predictor(self) -> Predictor:
        if self.kind == "study":
            with self.site.library.using(self.id) as analysis:
                view = view_in(analysis, self.query)
                shown_model(analysis, view)  # says why, if there is none
                return shown_predictor(self.site.store.record(self.id).name, analysis, view)
        if len(files := self.site.files(self.id)) != 1:
            raise InputError("Drop the model file alone first, and the samples afterwards.")
        return read_model(files[0])

    @property
    def choices(self) -> dict[str, Any]:
        try:
            return dict(json.loads(self.query.get(READING, "{}")))
        except (ValueError, TypeError):  # a mangled address
            return {}

    def search(self, **more: str) -> str:
        """The query for another page, where other files will be read."""
        query = {name: value for name, value in self.query.items() if name != READING} | more
        return f"?{urlencode(query)}" if query else ""

    def rows(self, upload: str) -> NewRows:
        return conform(self.site.files(upload), self.predictor.expected, self.choices)

    def moved(self, uploads: list[str]) -> Transfer:
        """From the standards on the other instrument, and perhaps on the model's own."""
        old = conform(self.site.files(uploads[1]), self.predictor.expected) if uploads[1:] else None
        return transfer(self.predictor, self.rows(uploads[0]), old)
