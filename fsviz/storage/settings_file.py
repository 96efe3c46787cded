"""What `fsviz run --settings` needs to repeat a study."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from fsviz.checked import Checked
from fsviz.data import Dataset, InputError, Rankings
from fsviz.limits import PastLimit
from fsviz.planning.settings import Settings
from fsviz.reading.files import on_disk
from fsviz.storage.documents import read_document
from fsviz.storage.schema import VERSION
from fsviz.storage.stored_choices import upgraded_choices
from fsviz.storage.upgrade import settings_of, settings_version
from fsviz.study.results import Results


class SettingsFile(Checked):
    version: int = Field(VERSION, ge=1)
    reading: dict[str, Any] = Field({})
    study: dict[str, Any] = Field({})
    view: dict[str, Any] = Field({})
    own_selectors: tuple[str, ...] = ()

    @classmethod
    def of(cls, results: Results, view: Mapping[str, Any]) -> "SettingsFile":
        return cls(
            version=VERSION,
            reading=dict(results.data.source.choices),
            study=results.settings.model_dump(mode="json"),
            view=dict(view),
            own_selectors=results.selections.own,
        )

    @classmethod
    def read(cls, path: Path | None) -> "SettingsFile":
        if path is None:
            return cls(version=VERSION)
        file = on_disk([path])[0]
        try:
            document = read_document(file, str(path), number=10, byte=1)
            version = settings_version(document)
            if version <= VERSION:
                reading = upgraded_choices(document.get("reading", {}), version)
                return cls.model_validate(document | {"version": version, "reading": reading})
        except PastLimit:
            raise
        except (ValidationError, ValueError, AttributeError, TypeError):
            raise InputError(f"{path} is not a settings file of fsviz.") from None
        raise InputError(f"{path} was saved by a newer fsviz: update fsviz to use it.")

    def settings(self, values: Mapping[str, Any], data: Dataset | Rankings) -> Settings:
        """What `values` leave unsaid takes the default of this file's release."""
        return settings_of(self.version, values, data)
