"""The model that an address names, and the files that are dropped on it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from fsviz.caching import cached_attribute
from fsviz.data import InputError
from fsviz.export.model_tables import shown_model
from fsviz.prediction.new_rows import predictions_of_each
from fsviz.prediction.predictor import Predictions, Predictor
from fsviz.prediction.transfer import Transfer, transfer
from fsviz.reading.conform import NewRows, conform
from fsviz.storage.model_file import read_model
from fsviz.views.predictor import shown_predictor
from fsviz.views.properties import of_each, predictors_of
from fsviz.web.properties import most_in
from fsviz.web.site import Site
from fsviz.web.study.address import view_in

READING = "reading"  # the part of a query that holds the reading choices


@dataclass(frozen=True, eq=False)
class ModelSource:
    site: Site
    kind: str  # "study", "properties", or "model" for an uploaded file
    id: str
    query: dict[str, str]  # for a study, the view that picks its model

    @cached_attribute
    def predictors(self) -> Sequence[Predictor]:
        if self.kind == "model":
            files = self.site.files(self.id)
            if len(files) != 1:
                raise InputError("Drop the model file alone first, and the samples afterwards.")
            return read_model(files[0])
        record = self.site.store.record(self.id)
        if self.kind == "properties":
            return predictors_of(record.name, self.site.properties(self.id), most_in(self.query))
        with self.site.library.using(self.id) as analysis:
            view = view_in(analysis, self.query)
            shown_model(analysis, view)  # says why, if there is none
            return [shown_predictor(record.title, analysis, view)]

    @property
    def targets(self) -> list[str]:
        return [predictor.target for predictor in self.predictors]

    def about(self, *topics: str) -> list[str]:
        said = {
            p.target: [str(p.about.get(topic, "")) for topic in topics] for p in self.predictors
        }
        return of_each(said)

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

    def rows(self, upload: str, predictor: Predictor) -> NewRows:
        return conform(self.site.files(upload), predictor.expected, self.choices)

    def predictions(self, upload: str) -> dict[str, Predictions]:
        return predictions_of_each(self.predictors, self.site.files(upload), self.choices)

    def moved(self, uploads: list[str]) -> list[Transfer]:
        """From the standards on the other instrument, and perhaps on the model's own."""
        made = []
        for predictor in self.predictors:
            old = conform(self.site.files(uploads[1]), predictor.expected) if uploads[1:] else None
            made.append(transfer(predictor, self.rows(uploads[0], predictor), old))
        return made
