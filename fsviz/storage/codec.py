"""Values as JSON, by a schema. {"$array": …} stands for an array, and {"$type": …} for a value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fsviz.caching import cached_attribute
from fsviz.data import Array
from fsviz.preprocessing.steps import STEPS
from fsviz.storage.schema import Kind

SHARED = "Preprocessor"  # dozens of models have the same one, with every feature's name


class Unknown(ValueError):
    """A well-formed name that this fsviz does not know."""


@dataclass(frozen=True, eq=False)
class Codec:
    schema: dict[str, Kind]
    put: Callable[[Array], Any]
    get: Callable[[Any], Array]
    _shared: list[Any] = field(default_factory=list)  # in the order of their first appearance

    @cached_attribute
    def _names(self) -> dict[Any, str]:
        return {kind.build: name for name, kind in self.schema.items()}

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"$array": self.put(value)}
        if isinstance(value, np.generic):
            return value.item()
        if name := self._names.get(type(value)):
            if name == SHARED:
                if value in self._shared:
                    return {"$same": self._shared.index(value)}
                self._shared.append(value)
            fields = self.schema[name].fields.items()
            return {"$type": name} | {key: self.encode(getattr(value, at)) for key, at in fields}
        if isinstance(value, Mapping):  # pairs, so that no name of a user's can pass for a marker
            return {"$items": [[key, self.encode(item)] for key, item in value.items()]}
        return list(map(self.encode, value)) if isinstance(value, tuple) else value

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(self.decode, value))
        if not isinstance(value, dict):
            return value
        if "$array" in value:
            return self.get(value["$array"])
        if "$same" in value:
            return self._shared[value["$same"]]
        if "$items" in value:
            return {key: self.decode(item) for key, item in value["$items"]}
        stored = dict(value)
        name = stored.pop("$type")
        if name not in self.schema:
            raise Unknown(name)
        build, fields = self.schema[name]
        if unknown := stored.keys() - fields.keys():
            raise Unknown(min(unknown))
        if name == "Transform" and stored["step"] not in STEPS:
            raise Unknown(stored["step"])
        built = build(**{fields[key]: self.decode(item) for key, item in stored.items()})
        if name == SHARED:
            self._shared.append(built)
        return built
