"""A report as one HTML file that needs no network."""

import json
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from fsviz.bundled import bundled
from fsviz.figures import theme
from fsviz.figures.theme import Figure
from fsviz.views.markup import render


@dataclass(frozen=True, eq=False)
class Part:
    """A figure or a table with its caption. In the supplement it may be both."""

    name: str
    title: str
    caption: str = ""
    figure: Figure | None = None
    tables: Markup = field(default_factory=Markup)


def numbers_of(parts: list[Part]) -> dict[str, str]:
    """By name, such as “Figure 2”."""
    found: dict[str, str] = {}
    for part in parts:
        kind = "Figure" if part.figure else "Table"
        found[part.name] = f"{kind} {1 + sum(label.startswith(kind) for label in found.values())}"
    return found


def document(main: list[Part], supplement: list[Part], **values: Any) -> str:
    """`values` are the rest of what templates/report.html takes."""
    figures = {part.name: part.figure for part in (*main, *supplement) if part.figure}
    return render(
        "report.html",
        main=main,
        numbers=numbers_of(main),
        supplement=supplement,
        figures=json.loads(to_json_plotly(figures)),
        config=theme.config(),
        style=Markup(_asset("style.css") + _asset("report.css")),
        script=Markup(get_plotlyjs() + ";\n" + _asset("figures.js")),
        **values,
    )


def _asset(name: str) -> str:
    return (bundled("assets") / name).read_text("utf-8")
