"""A study's design in words: for the set-up, the study's page and the methods paragraph."""

import numpy as np
import pandas as pd

from fsviz.analysis.study import Analysis
from fsviz.data import Dataset, counted, listing
from fsviz.design.columns import Column
from fsviz.design.design import Design
from fsviz.design.specimens import specimen_names, specimen_noun
from fsviz.planning.partition import Partition
from fsviz.planning.settings import Settings
from fsviz.preprocessing.recipe import wording
from fsviz.selectors.catalogue import SELECTORS
from fsviz.views.study_notes import ROLES
from fsviz.views.words import amount, p_text, quoted

MOST_LEVELS = 8
STAGES = {
    "ranking": "Ranking", "halves": "Selecting on separate halves", "error": "Testing the error",
    "batches": "Leaving batches out", "learning": "Testing with fewer samples",
    "shuffles": "Shuffling the labels",
}  # fmt: skip
RELATIONS = {
    "constant": "The same value, or day, in every sample", "id": "Names or numbers the samples",
    "one_class": "Filled in one class only", "alias": "Exactly", "marks": "–",
    "gives_away": "Gives it away",
    "confounded": "Decides it wholly", "nested": "Each value lies in one class",
    "nested_alike": "Each value lies in one class, and makes no difference",
}  # fmt: skip


def batch_noun(settings: Settings) -> str:
    """A column's name need not be a noun."""
    return f"batch (“{settings.batch_column}”)"


def scheme(settings: Settings, runs: int) -> str:
    if settings.resampling == "batch":
        return f"leaving out one {batch_noun(settings)} at a time"
    if settings.resampling == "bootstrap":
        return "stratified bootstrap"
    if settings.resampling == "subsample":
        return f"stratified {settings.fraction:.0%} subsampling"
    return f"{settings.repeats} × stratified {runs // settings.repeats}-fold cross-validation"


def about_study(analysis: Analysis) -> list[str]:
    """How its runs were made."""
    results, selections = analysis.results, analysis.selections
    if not results.has_samples:
        return []
    settings, runs = results.settings, len(next(iter(selections.runs.values())))
    lines = [f"{counted(runs, 'run')} of each selector, by {scheme(settings, runs)}."]
    if steps := wording(analysis.samples.steps):
        lines.append(f"Preprocessing: {listing(steps, 30)}.")
    features = len(selections.features)
    return lines + design_lines(results.partition, results.design, settings, runs, features)


def design_lines(
    partition: Partition, design: Design, settings: Settings, runs: int, features: int
) -> list[str]:
    lines, folds = [], runs // settings.repeats
    if settings.resampling == "kfold" and folds < settings.folds:
        holder = "There are" if design.quantity else "The smallest class has"
        lines.append(
            f"{holder} {counted(folds, specimen_noun(design))}, so the study uses {folds} folds "
            f"instead of {settings.folds}."
        )
    omitted = partition.omitted_rows
    if omitted.size:
        names = listing(quoted(partition.data.samples[row] for row in omitted), 200)
        lines.append(f"Samples left out ({len(omitted)}): {names}.")
    if partition.held_out:
        lines.append(
            f"A test set of {counted(len(partition.test_rows), 'sample')} ({_test_rule(settings)}) "
            f"serves only for the final test, which leaves {len(partition.studied_rows)} to study."
        )
    if settings.batch_column:
        lines.append(f"Samples are compared within each {batch_noun(settings)}.")
    lines.append(_pairing(partition.studied, design))
    for name in dict.fromkeys((*(settings.selectors or ()), *settings.bagged, *settings.consensus)):
        if about := SELECTORS[name].note:
            lines.append(about(features, **settings.options_of(name)) or "")
    return list(filter(None, lines))


def _test_rule(settings: Settings) -> str:
    if settings.test_column:
        return f"the rows with {str(settings.test_where).replace('=', ' = ')}"
    if not settings.test_share:
        return "from a separate file"
    rule = (
        "at random within strata"
        if settings.test_split == "random"
        else "by the Kennard-Stone algorithm"
    )
    return f"{settings.test_share:.0%} of the specimens, chosen {rule}"


def _pairing(data: Dataset, design: Design) -> str:
    """What was assumed of specimens whose rows differ in the target."""
    if not design.mixed.size:
        return ""
    target = f"“{data.labels.name}”"
    if design.paired:
        return (
            f"{target} varies within specimens, so the design is taken as paired: shuffles "
            "exchange whole conditions within each specimen."
        )
    if design.quantity:
        return (
            f"{target} differs between replicates ({design.within_share:.0%} of its variance), "
            "which is taken as error of measurement and not as a paired design: shuffles "
            "exchange whole specimens."
        )
    names = specimen_names(data, design)
    return (
        "More than one class is found in "
        f"{listing(quoted(names[specimen] for specimen in design.mixed), 10)}. The design is not "
        "taken as paired, so shuffles exchange whole specimens."
    )


def columns_table(data: Dataset) -> pd.DataFrame:
    """Each column beside the features: how it goes with the target, and its role."""
    rows = {}
    for fact in (note for note in data.source.notes if note.code == "column"):
        relation = f"Explains {fact['share']:.0%} ({p_text(fact['p'])})"
        if fact["why"] == "weak":
            relation += ": a weak tie, and no clear trace in the measurements"
        elif fact["why"] == "unrelated":
            relation = f"No more than luck would give ({p_text(fact['p'])})"
        rows[fact["name"]] = RELATIONS.get(fact["why"], relation), ROLES[fact["role"]]
    titles = [f"How it goes with {data.target.name if data.target else 'the target'}", "Role"]
    return pd.DataFrame(list(rows.values()), list(rows), titles).rename_axis("Column")


def design_warnings(data: Dataset) -> list[str]:
    """What is known before the run, and would leave it with no answer."""
    return [
        f"“{fact['name']}” decides “{data.labels.name}” wholly, so a study cannot tell the two "
        "apart. If it makes no difference to the samples, set its column to “Not used”."
        for fact in data.source.notes
        if fact.code == "column" and fact["why"] == "confounded"
    ]


def covariates_table(data: Dataset, design: Design, names: tuple[str, ...]) -> pd.DataFrame:
    """By class, or for the lower and upper half of a quantity. Each specimen counts once."""
    units = np.unique(design.condition, return_index=True)[1]
    groups = {title: members[units] for title, members in data.labels.groups().items()}
    rows = {"Specimens": [str(members.sum()) for members in groups.values()]}
    for column in (Column.of(name, data.column(name)).take(units) for name in names):
        if column.numbers is not None and column.levels > 2 and not column.holds_dates:
            parts = [column.numbers[own & ~np.isnan(column.numbers)] for own in groups.values()]
            rows[f"{column.name}, mean ± SD"] = [
                f"{amount(part.mean())} ± {amount(part.std(ddof=1))}" if len(part) > 1 else "–"
                for part in parts
            ]
            continue
        for level in np.unique(column.cells)[:MOST_LEVELS].tolist():
            held = [column.cells[own] == level for own in groups.values()]
            rows[f"{column.name}: {level or 'missing'}"] = [
                f"{h.sum()} ({h.mean():.0%})" for h in held
            ]
    return pd.DataFrame(list(rows.values()), list(rows), list(groups)).rename_axis("Covariate")


def allowed_for(settings: Settings) -> str:
    """In a line, for the set-up."""
    parts = []
    if names := quoted(settings.covariates):
        parts.append(f"{listing(names)} {'is' if len(names) == 1 else 'are'} allowed for.")
    if settings.batch_column:
        parts.append(f"“{settings.batch_column}” is the batch.")
    return " ".join(parts)
