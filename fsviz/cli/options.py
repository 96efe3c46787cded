"""Command-line options, drawn from the same declarations as the dashboard's forms."""

from collections.abc import Callable
from typing import Any, TypeVar, get_origin

import click

from fsviz.checked import Checked, Names

Command = TypeVar("Command", bound=Callable[..., Any])

FLAGS = {"roles": "--role"}  # it is given once for each column


def options_for(form: type[Checked], only: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for name, field in reversed(form.model_fields.items()):
            if only and name not in only:
                continue
            flag = FLAGS.get(name, "--" + name.replace("_", "-"))
            kinds = form.kinds(name)
            words = f"{field.title}. {field.description or ''}"
            if field.default not in (None, (), {}):
                default = (
                    ",".join(field.default) if isinstance(field.default, tuple) else field.default
                )
                words += f"  [default: {default}]"
            how: dict[str, Any] = {
                "type": int if int in kinds else float if float in kinds else str
            }
            if alternatives := form.alternatives(name):
                how = {"type": click.Choice(alternatives)}
            elif bool in kinds:
                how = {"is_flag": True}
            elif Names in kinds or any(get_origin(kind) is tuple for kind in kinds):
                how = {"multiple": True, "metavar": "NUMBERS" if int in kinds else "NAMES"}
            elif get_origin(kinds[0]) is dict:
                continue
            command = click.option(flag, name, default=None, help=words, **how)(command)
        return command

    return decorate


def given(form: type[Checked], options: dict[str, Any]) -> dict[str, Any]:
    """The form's options that were typed. A single NAMES may hold several, with commas."""
    typed = {n: v for n, v in options.items() if n in form.model_fields and v not in (None, ())}
    return {n: v[0] if isinstance(v, tuple) and len(v) == 1 else v for n, v in typed.items()}
