"""What has been typed in the set-up. It may be faulty, and outlives the controls that took it."""

from typing import Any, Self

from dash import ALL, Input, State
from pydantic import BaseModel

from fsviz.data import Dataset, Rankings
from fsviz.planning.settings import AUTOMATIC, NONE, Settings
from fsviz.preprocessing.recipe import parsed
from fsviz.preprocessing.steps import STEPS
from fsviz.selectors.catalogue import SELECTORS
from fsviz.views.settings import counts
from fsviz.web.typed import Empty, typed_number

Form = dict[str, Any]  # Dash's account of `controls`: an id and a value for each
APART = ("selectors", "options", "preprocessing", "omit")  # these have controls of their own kind
CORRECTION = "correction"  # a control among the settings, for the end of the preprocessing


def controls(kind: type[Input] | type[State]) -> dict[str, Any]:
    """A callback's argument for the whole form."""
    return {
        "settings": kind({"setting": ALL}, "value"),
        "selectors": kind({"selectors": ALL}, "value"),
        "options": kind({"selector": ALL, "option": ALL}, "value"),
        "omit": kind("omit", "data"),
        "steps": kind("step-names", "data", allow_optional=True),
        "numbers": kind({"step": ALL, "number": ALL}, "value"),
    }


def usual(data: Dataset | Rankings | None) -> Settings:
    return Settings.checked({}).resolved(data) if data else Settings.checked({})


def step_rows(steps: tuple[str, ...] | list[str]) -> list[list[Any]]:
    return [[step.name, *numbers] for step, numbers in map(parsed, steps)]


def typed_rows(names: list[str], numbers: list[dict[str, Any]]) -> list[list[Any]]:
    """Each step's name and numbers, from Dash's account of the number boxes."""
    return [
        [name, *(n.get("value") for n in numbers if n["id"]["step"] == i)]
        for i, name in enumerate(names)
    ]


def step_text(row: list[Any]) -> str:
    step = STEPS[row[0]]
    boxes = zip(step.parameters, row[1:], strict=False)
    return " ".join([step.name, *(str(typed_number(t, f"{step.label}: {p[0]}")) for p, t in boxes)])


class Draft(BaseModel):
    """What it leaves unsaid is the usual for the data, and so follows a change of target."""

    settings: dict[str, Any] = {}
    selectors: list[str] | None = None
    options: dict[str, dict[str, Any]] = {}
    steps: list[list[Any]] = []
    omit: list[int] = []
    waiting: dict[str, Any] = {}  # reading choices that another one has made impossible

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(
            settings=settings.model_dump(mode="json", exclude=set(APART))
            | {CORRECTION: NONE if NONE in settings.preprocessing else AUTOMATIC},
            selectors=None if settings.selectors is None else list(settings.selectors),
            options=settings.options,
            steps=step_rows(settings.steps),
            omit=list(settings.omit),
        )

    @classmethod
    def for_today(cls, settings: Settings) -> Self:
        """What an earlier release's study says of the data, with today's methods."""
        kept = settings.model_dump(
            mode="json", include={"batch", "test_where", "test_share", "test_split", "seed"}
        )
        said = {name: value for name, value in kept.items() if value not in (None, NONE)}
        return cls(settings=said, steps=step_rows(settings.steps), omit=list(settings.omit))

    def after(self, form: Form, data: Dataset | Rankings | None = None) -> Self:
        """With the form's values. Given the data that it was for, the usual ones are left out."""
        draft, default = self.model_copy(deep=True), dict(usual(data)) if data else {}
        draft.omit = form["omit"].get("value") or []
        for item in form["settings"]:
            name = item["id"]["setting"]
            draft.settings[name] = item.get("value")
            if name in default and item.get("value") == default[name]:
                del draft.settings[name]
        for item in form["options"]:
            draft.options.setdefault(item["id"]["selector"], {})[item["id"]["option"]] = item.get(
                "value"
            )
        if form["selectors"]:
            ticked = {name for part in form["selectors"] for name in part["value"]}
            if isinstance(data, Dataset):  # those for another task had no box to untick
                ticked |= {n for n in self.selectors or () if data.task not in SELECTORS[n].tasks}
            untouched = data and ticked == set(default["selectors"] or ())
            draft.selectors = None if untouched else [name for name in SELECTORS if name in ticked]
            draft.steps = typed_rows(form["steps"].get("value") or [], form["numbers"])
        return draft

    def checked(self) -> Settings:
        """A box that plays no part, and so is hidden, cannot be at fault."""
        values = {
            name: _value(name, typed)
            for name, typed in self.settings.items()
            if name != CORRECTION and counts(name, self.settings)
        }
        values["adjust"] = values.get("adjust") or None  # none ticked leaves it to the data
        steps = list(map(step_text, self.steps))
        if not any(STEPS[row[0]].corrects for row in self.steps):
            steps.append(self.settings.get(CORRECTION, AUTOMATIC))
        used = {
            *(self.selectors or ()),
            *(values.get("bagged") or ()),
            *(values.get("consensus") or ()),
        }
        options = {
            name: {
                option.name: typed_number(
                    typed[option.name], f"{SELECTORS[name].label}: {option.label}"
                )
                for option in SELECTORS[name].options
                if option.name in typed
            }
            for name, typed in self.options.items()
            if name in used
        }
        apart = self.selectors, options, steps, self.omit
        return Settings.checked(values | dict(zip(APART, apart, strict=True)))


def _value(name: str, typed: Any) -> Any:
    if not {int, float} & set(Settings.kinds(name)) or name in APART:
        return typed
    try:
        return typed_number(typed, str(Settings.model_fields[name].title))
    except Empty:
        if Settings.model_fields[name].default is None:
            return None
        raise


def settings_from(form: Form) -> Settings:
    return Draft().after(form).checked()
