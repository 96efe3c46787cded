"""fsviz's own Dash components: plain form elements, drawn by assets/elements.js.

An option has a `value` and a `label`, and may have `note`, `group`, `disabled`, `glyph`, `colour`,
`figure` and `title`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from dash.development.base_component import Component

Options = Mapping[Any, str] | Sequence[Mapping[str, Any]]


class _Control(Component):
    _namespace = "fsviz_elements"

    def __init__(self, **props: Any) -> None:
        options = props.get("options")
        if isinstance(options, Mapping):
            props["options"] = [{"value": key, "label": text} for key, text in options.items()]
        self._type = type(self).__name__
        self._prop_names = self.available_properties = list(props)
        self._valid_wildcard_attributes = self.available_wildcard_properties = list[str]()
        super().__init__(**props)  # type: ignore[no-untyped-call]


class Checklist(_Control):
    """Checkboxes if `value` is a list, and otherwise radio buttons."""

    def __init__(self, id: Any, label: str, options: Options, value: Any, look: str) -> None:
        super().__init__(id=id, label=label, options=options, value=value, className=look)


class Select(_Control):
    def __init__(
        self,
        id: Any,
        label: str,
        options: Options,
        value: Any,
        placeholder: str = "Choose…",
        clearable: bool = False,
    ) -> None:
        super().__init__(
            id=id,
            label=label,
            options=options,
            value=value,
            placeholder=placeholder,
            clearable=clearable,
        )


class Several(_Control):
    """A menu of checkboxes. Closed, it shows `summary`, or else what is chosen."""

    def __init__(
        self,
        id: Any,
        label: str,
        options: Options,
        value: Sequence[Any],
        summary: str | None = None,
        searchable: bool = False,
        placeholder: str = "None",
    ) -> None:
        super().__init__(
            id=id,
            label=label,
            options=options,
            value=list(value),
            placeholder=placeholder,
            summary=summary,
            searchable=searchable,
        )


class Tabs(_Control):
    """A tab for each `group` of the options, and within it a switch for its own."""

    def __init__(self, id: str, label: str, options: Options, value: Any) -> None:
        super().__init__(id=id, label=label, options=options, value=value)


class Count(_Control):
    """A slider and a box for one whole number, `data`."""

    def __init__(self, id: str, label: str, stops: list[int], data: int) -> None:
        super().__init__(id=id, label=label, stops=stops, data=data)


class Html(_Control):
    """HTML that `views.markup` has escaped.

    Dash visits every component at every update, so a table made of components slows the slider.
    """

    def __init__(self, id: Any, data: str | None = None, look: str = "") -> None:
        super().__init__(id=id, data=data, className=look)
