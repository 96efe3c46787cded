"""The view of a study: the controls that hold its fields, and its place in the page's address."""

from contextlib import suppress
from typing import Any, get_args, get_origin
from urllib.parse import urlencode

from dash import Input, State
from pydantic import TypeAdapter

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import InputError
from fsviz.web.typed import Empty, typed_number


def _control(name: str) -> tuple[str, str]:
    id, prop = (View.about(name)["control"] or f"{name.replace('_', '-')}.value").split(".")
    return id, prop


# Typed, and in the address, as percent; with their limits. “0.8” is likelier to mean 80.
PERCENT = {"agreement": (2, 99.9), "specificity": (2, 100), "prevalence": (0.0001, 99.9999)}
CONTROLS = {name: _control(name) for name in View.model_fields}


def watching(*fields: str, settled: bool = False) -> dict[str, Any]:
    """A callback's view argument: these fields trigger it, and the others are only read.

    With `settled`, it waits for the slider to rest, so that slow views never hold up quick ones.
    """
    wanted: dict[str, Any] = {
        name: (Input if name in fields else State)(id, prop)
        for name, (id, prop) in CONTROLS.items()
    }
    return wanted | ({"k": Input("settled-k", "data")} if settled else {})


def view_of(analysis: Analysis, chosen: dict[str, Any]) -> View:
    """The page and its address know selectors by number, since their names can be anything."""
    names = {str(i): name for i, name in enumerate(analysis.selections.runs)}
    chosen = dict(chosen)
    if "selectors" in chosen:
        chosen["selectors"] = [names.get(str(i), "?") for i in chosen["selectors"]]
    if "focus" in chosen:
        chosen["focus"] = [(names.get(str(i), "?"), run) for i, run in chosen["focus"]]
    chosen |= {name: names.get(str(chosen.get(name))) for name in ("model_selector", "lifted")}
    try:
        chosen["tolerance"] = abs(typed_number(chosen.get("tolerance"), "δ"))
    except InputError:  # the usual δ then, which the panel's title gives
        chosen["tolerance"] = None
    return analysis.view(**chosen | {name: _share(name, chosen.get(name)) for name in PERCENT})


def typed_share(name: str, typed: Any) -> float | None:
    """None for an empty box."""
    low, high = PERCENT[name]
    with suppress(Empty):
        text = str(typed or "").strip().removesuffix("%")
        number = typed_number(text, name.capitalize())
        if not low <= number <= high:
            raise InputError(f"Give a percentage from {low:g} to {high:g}.")
        return number / 100
    return None


def _share(name: str, typed: Any) -> float | None:
    """The usual one where it cannot be used, as the box then says."""
    with suppress(InputError):
        return typed_share(name, typed)
    return None


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.6g}"


def _from_address(name: str, text: str) -> Any:
    """Commas part the items of a list, and points those of a pair."""
    kind: Any = View.model_fields[name].annotation
    if name in PERCENT:
        return text
    if get_origin(kind) is not tuple:
        return TypeAdapter(kind).validate_python(text)
    items = [item for item in text.split(",") if item]
    return [item.split(".") for item in items] if get_origin(get_args(kind)[0]) else items


def view_in(analysis: Analysis, query: dict[str, str]) -> View:
    """The view that an address asks for. A mangled part falls back to its default."""
    chosen: dict[str, Any] = {}
    for name in CONTROLS.keys() & query.keys():
        with suppress(ValueError):
            part = {name: _from_address(name, query[name])}
            view_of(analysis, part)
            chosen |= part
    return view_of(analysis, chosen)


def address_of(analysis: Analysis, view: View) -> str:
    """The query that gives this view, with only what differs from the default."""
    number, usual = list(analysis.selections.runs).index, analysis.view()
    values = {name: value for name, value in view if value != getattr(usual, name)}
    values.pop("lifted", None)
    if "selectors" in values:
        values["selectors"] = tuple(map(number, view.selectors))
    if view.focus:
        values["focus"] = tuple(f"{number(name)}.{run}" for name, run in view.focus)
    if view.model_selector:
        values["model_selector"] = number(view.model_selector)
    values |= {name: percent(values[name]) for name in PERCENT if name in values}
    return urlencode(
        {n: ",".join(map(str, v)) if isinstance(v, tuple) else v for n, v in values.items()},
        safe=",",
    )
