"""What the reader has chosen to look at.

Each field is declared here alone. The page's controls, its address, the command line's options
and the settings file all follow from this.
"""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from fsviz.checked import Checked, Names, split_names
from fsviz.metrics.errors import ErrorKind
from fsviz.metrics.optimism import Rule

OVERLAYS = {
    "shuffled": "Shuffled labels",
    "separate": "Separate halves",
    "each": "Separate halves for each selector",
    "precision": "Resampling precision",
    "ties": "Where k cuts a tie",
}

Tab = Literal[
    "bands", "pairs", "forecast", "model", "pls", "samples", "error", "trade_off", "agreement",
    "tables", "filters",
]  # fmt: skip


def _field(
    default: Any,
    title: str,
    description: str = "",
    *,
    saved: bool = False,
    control: str = "",
    **bounds: Any,
) -> Any:
    """`saved` makes it an option of `fsviz run`, kept in the settings file.

    `control` is the page's "id.property", where that is not the field's name and "value".
    """
    about: Any = {"saved": saved, "control": control}
    return Field(default, title=title, description=description, json_schema_extra=about, **bounds)


class View(Checked):
    """Made by `Analysis.view`, which fills in the defaults that depend on the study."""

    k: int = _field(
        None,
        "k",
        "For the findings, bands, map and reduced data.",
        saved=True,
        control="k.data",
        ge=1,
    )
    selectors: Names = _field((), "Selectors")
    measures: Names = _field((), "Measures", "For the report's curves.", saved=True)
    tolerance: float = _field(
        None, "The tolerance δ", "For the tolerance measure, in axis units.", saved=True, ge=0
    )
    overlays: Names = _field(("shuffled", "separate"), "Overlays")
    curves: Literal["runs", "forecast"] = _field("runs", "What the curves are of")
    agreement: float = _field(
        0.7, "The agreement wanted", "For the samples needed.", saved=True, gt=0, lt=1
    )
    bands_on: Literal["corrected", "raw"] = _field(
        "corrected", "The bands' values", "Raw takes no account of scatter.", saved=True
    )
    pair: int | None = _field(None, "The pair of classes", ge=0)
    spectrum: Literal["raw", "processed"] = _field("raw", "The spectrum", control="drawn-on.value")
    profile: Literal["means", "difference", "scores"] = _field("means", "What is along the axis")
    strips: Literal["pooled", "each"] = _field("pooled", "The strips under the spectrum")
    lifted: str | None = _field(None, "The selector pointed at", control="lifted.data")
    zoom: tuple[float, ...] = _field((), "The stretch shown", control="zoom.data", max_length=2)
    # A place on the axis; without an axis, a feature's number from 0.
    values_at: float | None = _field(None, "The picked feature", control="values-at.data")
    compare: str | None = _field(None, "The study compared with", pattern="^[0-9a-f]+$")
    error: ErrorKind = _field("plain", "The error")
    tab: Tab = _field("bands", "The tab")
    map_measure: str = _field("kuncheva", "The map's measure")
    map_points: Literal["runs", "selectors"] = _field("runs", "The map's points")
    map_dimensions: int = _field(2, "The map's dimensions", ge=2, le=3)
    # (selector, run) picked on the map
    focus: Annotated[tuple[tuple[str, int], ...], BeforeValidator(split_names)] = _field(
        (), "The picked runs", control="focus.data"
    )
    sample: int | None = _field(None, "The picked sample", control="sample.data")
    colour_by: str | None = _field(None, "The samples' colours")
    sample_spectra: Literal["raw", "processed"] = _field("raw", "The samples' spectra")
    model_rule: Rule = _field(
        "shortest",
        "The rule of choice",
        "The shortest list that is as good as the best model, or the lowest error.",
        saved=True,
    )
    model_selector: str | None = _field(
        None, "The model's selector", "In place of the chosen one.", saved=True
    )
    model_k: int | None = _field(
        None, "The model's k", "In place of the chosen one.", saved=True, ge=1
    )
    model_most: int | None = _field(
        None, "The most features to measure", "The best model within that.", saved=True, ge=1
    )
    positive: str | None = _field(None, "The positive class", "Of two.", saved=True)
    specificity: float | None = _field(
        None, "The specificity wanted", "It sets the model's threshold.", saved=True, gt=0, le=1
    )
    prevalence: float | None = _field(
        None, "The prevalence", "For the predictive values.", saved=True, gt=0, lt=1
    )

    @classmethod
    def about(cls, name: str) -> Any:
        return cls.model_fields[name].json_schema_extra

    def saved(self) -> dict[str, Any]:
        return self.model_dump(mode="json", include=set(SAVED), exclude_none=True)


SAVED = tuple(name for name in View.model_fields if View.about(name)["saved"])
