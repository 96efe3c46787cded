"""Forms that users fill in, whose faults come back in plain words."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from fsviz.data import InputError

# For pydantic's kinds of fault.
WORDS = {
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "should be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "should be a number"),
    "greater_than_equal": "should be at least {ge}",
    "less_than_equal": "should be at most {le}",
}


def split_names(names: Any) -> Any:
    return [name.strip() for name in names.split(",")] if isinstance(names, str) else names


Names = Annotated[tuple[str, ...], BeforeValidator(split_names)]  # a list, or "a,b"
Numbers = Annotated[tuple[int, ...], BeforeValidator(split_names)]


class Checked(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        protected_namespaces=(),
    )

    @classmethod
    def kinds(cls, name: str) -> tuple[Any, ...]:
        """The types that a field takes."""
        annotation = cls.model_fields[name].annotation
        return (annotation, *get_args(annotation))

    @classmethod
    def alternatives(cls, name: str) -> tuple[str, ...]:
        """A field's values, if it has a fixed set of them."""
        return next((get_args(k) for k in cls.kinds(name) if get_origin(k) is Literal), ())

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
        cause = fault.get("ctx", {}).get("error")
        if isinstance(cause, InputError):
            raise cause
        name = str(fault["loc"][0]) if fault["loc"] else ""
        if name not in cls.model_fields:
            raise InputError(f"There is no setting “{name}”. Known: {', '.join(cls.model_fields)}.")
        words = WORDS.get(fault["type"], "").format_map(fault.get("ctx", {}))
        raise InputError(
            f"{cls.model_fields[name].title} {words or fault['msg'].removeprefix('Input ')}."
        )


class FromEnvironment(BaseSettings):
    model_config = SettingsConfigDict(frozen=True, env_ignore_empty=True)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        try:
            return cls(**values)
        except ValidationError as error:
            fault = error.errors()[0]
        name = f"{cls.model_config['env_prefix']}{fault['loc'][0]}".upper()
        raise InputError(f"{name}: {fault['msg']}.")
