"""Everything that decides a study's numbers, checked in one place for all three doors."""

from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from fsviz.checked import Checked, Names, Numbers
from fsviz.data import Dataset, InputError, Rankings, Scaling
from fsviz.design.design import Pairing
from fsviz.models.catalogue import LEARNERS
from fsviz.models.declaration import Learner
from fsviz.planning.effort import effort_for
from fsviz.preprocessing.corrections import Correction
from fsviz.preprocessing.peaks import unsteady
from fsviz.preprocessing.recipe import Missing, Recipe, parsed
from fsviz.preprocessing.steps import FILTERS
from fsviz.selection import Ties
from fsviz.selectors.catalogue import SELECTORS
from fsviz.selectors.declaration import EVERY_SAMPLE
from fsviz.target import Task

PAPER_SELECTORS = ("chi2", "info_gain", "gain_ratio", "relieff", "one_r", "svm_rfe")
USUAL_SELECTORS: dict[Task, tuple[str, ...]] = {
    "classification": (*PAPER_SELECTORS, "anova_f", "shrinkage_lda"),
    "regression": (
        "relieff",
        "anova_f",
        "pls_vip",
        "selectivity_ratio",
        "elastic_net",
        "cars",
        "forward",
    ),
}
AUTOMATIC, NONE = "auto", "none"
USUAL_COMPONENTS = 15
MOST_SHUFFLES = 8
BEFORE_FILTERS = "keep", "cut", "absorbance", "splice"
BY_SIZE = "folds", "repeats", "shuffles"  # lower for a large study, unless they are given
SELECTOR_SETS = {
    "The paper's": PAPER_SELECTORS,
    "Calibration": ("pls_vip", "selectivity_ratio", "cars", "mcuve", "spa", "ipls", "forward"),
    "Omics": ("relieff", "anova_f", "elastic_net", "random_forest", "mrmr", "stability_selection"),
}
SCHEMES = {
    "kfold": "Cross-validation",
    "bootstrap": "Bootstrap",
    "subsample": "Subsampling",
    "batch": "Leave one batch out",
}


PAPER: dict[str, Any] = {
    "selectors": PAPER_SELECTORS, "resampling": "kfold", "folds": 10, "repeats": 5,
    "classifier": "mlp", "protocol": "consensus", "shuffles": 0,
}  # fmt: skip


class Settings(Checked):
    preset: Literal["paper"] | None = Field(
        None, title="Preset", description="The paper's protocol, as published."
    )
    selectors: Names | None = Field(
        None,
        title="Selectors",
        description=f"Of {', '.join(SELECTORS)}. The default depends on the task.",
    )
    bagged: Names = Field((), title="Bagged versions of", description="Selectors to bag.")
    bags: int = Field(20, ge=2, le=1000, title="Bags", description="For each bagged selector.")
    consensus: Names = Field((), title="Consensus of", description="Selectors to combine.")
    preprocessing: Names = Field(
        (),
        title="Preprocessing",
        description="Steps in order, such as “snv,savgol 11 2 1”. Unless one is a correction, or "
        "“none”, they end with “auto”, which chooses one.",
        max_length=30,
    )
    missing: Missing | None = Field(
        None,
        title="Missing values",
        description="By default from their neighbours in a spectrum, and low where they follow "
        "the target. Or always the training mean.",
    )
    qc_limit: float = Field(
        0.3,
        ge=0,
        le=10,
        title="Limit in the QC pools",
        description="A feature whose relative deviation there is higher is set aside. 0 keeps all.",
    )
    preprocessing_tried: int = Field(
        0, ge=0, title="Preprocessings compared", description="For the methods paragraph."
    )
    options: dict[str, dict[str, float]] = Field({}, title="Selector options")
    resampling: Literal["kfold", "bootstrap", "subsample", "batch"] = Field(
        "kfold", title="Resampling"
    )
    folds: int = Field(10, ge=2, title="Folds", description="Folds of cross-validation.")
    repeats: int = Field(
        5,
        ge=1,
        title="Repeats",
        description="Of cross-validation. By default fewer for over 300 specimens.",
    )
    runs: int = Field(50, ge=2, title="Runs", description="Runs of bootstrap or subsampling.")
    fraction: float = Field(0.8, ge=0.1, le=0.95, title="Share of samples in a run")
    omit: Numbers = Field(
        (), title="Samples left out", description="By their numbers in the input, from 1."
    )
    batch: str | None = Field(
        None,
        title="Batch",
        description="The column with the day, plate, instrument or supplier, "
        "or “none”. By default a column of dates.",
    )
    adjust: Names | None = Field(
        None,
        title="Covariates",
        description="Columns to allow for, such as “age,sex”, or “none”. By default those that go "
        "with the target.",
    )
    count_level: bool = Field(
        False,
        title="Overall level counts",
        description="A difference in level, background or dilution alone is a signal.",
    )
    test_where: str | None = Field(
        None,
        title="Test rows",
        description="COLUMN=A,B: the rows with those values, or “none”. By "
        "default those that a column marks.",
    )
    test_share: float | None = Field(
        None, gt=0, le=0.8, title="Share held out", description="Of the specimens, as a test set."
    )
    test_numbers: Numbers = Field(
        (),
        title="Test rows, by number",
        description="Those that the share came to, where several properties have the same.",
    )
    test_split: Literal["random", "kennard_stone"] = Field("random", title="Hold out")
    pairing: Pairing | None = Field(
        None,
        title="Pairing",
        description="Whether the target varies within specimens by design. By default the data "
        "decide.",
    )
    classifier: str | None = Field(
        None,
        title="Model",
        description=f"One of {', '.join(LEARNERS)}. By default auto.",
    )
    components: int = Field(
        USUAL_COMPONENTS,
        ge=1,
        le=100,
        title="PLS components",
        description="At most, for the model.",
    )
    linear: bool = Field(
        False,
        title="Linear models only",
        description="Try only those models and corrections that a formula can give.",
    )
    component_choice: Literal["tuned", "fixed"] = Field(
        "tuned",
        title="Choice of components",
        description="By cross-validation inside each run, or always the most that the rows allow.",
    )
    scaling: Scaling | None = Field(
        None,
        title="Scaling for PLS",
        description="By default none (centred only) for data with an axis, and otherwise unit.",
    )
    protocol: Literal["nested", "consensus"] = Field(
        "nested", title="Error protocol", description="The paper's, consensus, is optimistic."
    )
    shuffles: int = Field(
        MOST_SHUFFLES,
        ge=0,
        le=9999,
        title="Shuffles",
        description="The most that the curves' reference may use. 0 turns it off.",
    )
    seed: int = Field(0, ge=0, lt=2**32, title="Seed")
    ties: Ties = Field("random", title="Tied scores")

    @model_validator(mode="before")
    @classmethod
    def _from_preset(cls, values: Any) -> Any:
        return PAPER | values if values.get("preset") == "paper" else values

    @field_validator("classifier")
    @classmethod
    def _known_model(cls, name: str | None) -> str | None:
        if name is not None and name not in LEARNERS:
            raise InputError(f"There is no model “{name}”. Choose from {', '.join(LEARNERS)}.")
        return name

    @field_validator("selectors", "bagged", "consensus")
    @classmethod
    def _known(cls, names: tuple[str, ...] | None, field: ValidationInfo) -> tuple[str, ...] | None:
        for name in names or ():
            _check_selector(name)
        if field.field_name == "consensus" and len(set(names or ())) == 1:
            raise InputError("A consensus needs two selectors or more.")
        return names and tuple(dict.fromkeys(names))

    @field_validator("preprocessing")
    @classmethod
    def _spelt_out(cls, steps: tuple[str, ...]) -> tuple[str, ...]:
        """With every default written in, so that a saved study never changes its meaning."""
        ending = tuple(dict.fromkeys(text for text in steps if text in (AUTOMATIC, NONE)))
        found = [parsed(text, place) for place, text in enumerate(steps) if text not in ending]
        if len(ending) > 1:
            raise InputError("Preprocessing can be “auto” or “none”, and not both.")
        if AUTOMATIC in ending and any(step.corrects for step, _ in found):
            raise InputError("“auto” chooses the correction, so it takes none of your own.")
        spelt = (" ".join([step.name, *(f"{n:.12g}" for n in numbers)]) for step, numbers in found)
        return (*spelt, *ending)

    @model_validator(mode="after")
    def _options_in_range(self) -> Self:
        for name, values in self.options.items():
            _check_selector(name)
            declared = {option.name: option for option in SELECTORS[name].options}
            for key, value in values.items():
                if key not in declared:
                    known = ", ".join(declared) or "none"
                    raise InputError(f"{name} has no option “{key}”. Its options: {known}.")
                option = declared[key]
                whole = isinstance(option.default, int)
                if not option.lowest <= value <= option.highest or (whole and value % 1):
                    raise InputError(
                        f"{SELECTORS[name].label}: “{option.label}” must be a "
                        f"{'whole ' * whole}number from {option.lowest:g} to {option.highest:g}."
                    )
        return self

    @model_validator(mode="after")
    def _one_test_set(self) -> Self:
        if self.test_where in (None, NONE):
            return self
        if self.test_share:
            raise InputError("Give either test rows or a share to hold out, and not both.")
        if not (self.test_column and self.test_values != [""]):
            raise InputError(f"Write “{self.test_where}” as COLUMN=VALUE, such as set=test.")
        return self

    @property
    def test_column(self) -> str | None:
        return (self.test_where or "").rpartition("=")[0].strip() or None

    @property
    def test_values(self) -> list[str]:
        return (self.test_where or "").rpartition("=")[2].split(",")

    @property
    def batch_column(self) -> str | None:
        return None if self.batch == NONE else self.batch

    @property
    def covariates(self) -> tuple[str, ...]:
        return tuple(name for name in self.adjust or () if name and name != NONE)

    @property
    def steps(self) -> tuple[str, ...]:
        """The user's own preprocessing."""
        return tuple(text for text in self.preprocessing if text not in (AUTOMATIC, NONE))

    @property
    def filter_width(self) -> float | None:
        steps = map(parsed, self.steps)
        return next((numbers[0] for step, numbers in steps if step.name == FILTERS), None)

    @property
    def chooses_correction(self) -> bool:
        if self.steps != self.preprocessing:
            return AUTOMATIC in self.preprocessing
        return not (self.preset or any(parsed(text)[0].corrects for text in self.steps))

    def resolved(self, data: Dataset | Rankings) -> Self:
        """With every default written in, so that a stored study never changes its meaning."""
        if not isinstance(data, Dataset):
            return self
        selectors = self.selectors
        if selectors is None:
            selectors = USUAL_SELECTORS[data.task] + ("exchange",) * bool(self.filter_width)
        used = (*selectors, *self.bagged, *self.consensus)
        corrected = any(parsed(text)[0].corrects for text in self.steps)
        ending = () if corrected else (AUTOMATIC if self.chooses_correction else NONE,)
        # Whoever sets the components of a calibration means PLS.
        own_pls = (self.components, self.component_choice) != (USUAL_COMPONENTS, "tuned")
        usual = "pls" if own_pls and data.task == "regression" else AUTOMATIC
        values: dict[str, Any] = {
            "selectors": selectors,
            "preprocessing": self.steps + ending,
            "missing": self.missing or ("mean" if self.preset else "auto"),
            "classifier": self.classifier or usual,
            "scaling": self.scaling or ("unit" if data.features.axis is None else "none"),
            "options": {n: self.options_of(n) for n in used if SELECTORS[n].options},
        }
        specimens = len(data.samples) if data.groups is None else len(set(data.groups.tolist()))
        effort, unsaid = effort_for(specimens), {*BY_SIZE} - self.model_fields_set
        values |= {name: getattr(effort, name) for name in unsaid}
        if self.preset:
            values |= {"batch": self.batch or NONE, "test_where": self.test_where or NONE}
            values["adjust"] = self.adjust or (NONE,)
        return self.model_copy(update=values)

    def steps_for(self, data: Dataset) -> tuple[str, ...]:
        """The user's own, and then any that the QC pools call for. These decide the features."""
        filters = self.chooses_correction and unsteady(data.features, self.qc_limit).any()
        return (*self.steps, f"steady {100 * self.qc_limit:g}") if filters else self.steps

    def with_filters(self, width: float) -> "Settings":
        """The same study for an instrument of filters, which can make no correction."""
        kept = [text for text in self.steps if parsed(text)[0].name in BEFORE_FILTERS]
        changes = {
            "preprocessing": (*kept, f"{FILTERS} {width}"),
            "selectors": (*(self.selectors or ()), "exchange"),
        }
        return Settings.checked(self.model_dump() | changes)

    def recipe(self, data: Dataset, correction: Correction = ()) -> Recipe:
        return Recipe.of(data, self.steps_for(data) + correction, self.missing or "auto")

    @property
    def learner(self) -> Learner:
        """Of resolved settings."""
        assert self.classifier
        return LEARNERS[self.classifier]

    @property
    def automatic_model(self) -> bool:
        return self.classifier == AUTOMATIC

    def options_of(self, name: str) -> dict[str, Any]:
        given = self.options.get(name, {})
        if self.preset:  # the paper's selectors saw every sample
            given = {"most_samples": EVERY_SAMPLE} | given
        return {
            option.name: type(option.default)(given.get(option.name, option.default))
            for option in SELECTORS[name].options
        }


def _check_selector(name: str) -> None:
    if name not in SELECTORS:
        raise InputError(f"There is no selector “{name}”. Choose from {', '.join(SELECTORS)}.")
