"""The methods paragraph, with the study's real settings, and the works that it cites."""

from collections.abc import Callable, Iterator

from fsviz.analysis.agreement import has_k
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing
from fsviz.design.splits import HALVINGS
from fsviz.metrics.intervals import DRAWS
from fsviz.models.pls import FURTHEST, PLS
from fsviz.models.ridge import RIDGE
from fsviz.notes import with_code
from fsviz.planning.correcting import has_choice
from fsviz.prediction.fitting import INNER_FOLDS
from fsviz.preprocessing.recipe import parsed, wording
from fsviz.selectors.catalogue import SELECTORS
from fsviz.techniques import is_spectrum
from fsviz.views import references
from fsviz.views.design import batch_noun, design_lines, scheme
from fsviz.views.finding import on_a_page
from fsviz.views.inference_methods import inference_methods
from fsviz.views.notes import worded
from fsviz.views.reading_notes import FOR_METHODS
from fsviz.views.verdict import verdict_finding
from fsviz.views.words import candidate_name, caution

SCALINGS = {"none": "mean-centred", "unit": "standardised", "pareto": "Pareto-scaled"}
Cite = Callable[[str], str]


def methods(analysis: Analysis, view: View) -> tuple[str, list[str]]:
    works: dict[str, int] = {}

    def cite(work: str) -> str:
        return f" [{works.setdefault(work, len(works) + 1)}]" if work else ""

    parts = [
        _data,
        _preprocessing,
        _selection,
        _stability,
        inference_methods,
        _error,
        _choice,
        _caution,
    ]
    parts = parts if analysis.results.has_samples else [_data, _stability]
    texts = [text for part in (*parts, _software) for text in part(analysis, view, cite)]
    return on_a_page(" ".join(texts)), list(works)


def _data(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    results = analysis.results
    described = (analysis.studied if results.has_samples else results.data).describe()
    yield f"The data studied were {described[0].lower()}{described[1:]}"
    yield from (worded(note) for note in results.data.source.notes if note.code in FOR_METHODS)
    if results.has_samples and (copied := with_code(analysis.samples.notes, "copies")):
        yield worded(copied)


def _preprocessing(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    data, settings = analysis.studied, analysis.results.settings

    def cited(steps: tuple[str, ...]) -> str:
        each = [
            words + cite(parsed(s)[0].citation)
            for s, words in zip(steps, wording(steps), strict=True)
        ]
        return ", then ".join(each)

    if data.missing:
        usual = (
            "median" if settings.missing == "auto" and "log_amounts" in data.treatment else "mean"
        )
        how = f"by the {usual} of each run's training samples"
        if settings.missing == "auto" and is_spectrum(data):
            how = f"by linear interpolation within the spectrum, and in long gaps {how}"
        elif settings.missing == "auto":
            how += (
                ", or by a fifth of their least value where missingness went with the target there"
            )
        yield f"Missing values ({data.missing}) were replaced {how}."
    if steps := settings.steps_for(data) + data.treatment:
        yield (
            f"The data were preprocessed by {cited(steps)}, leaving "
            f"{analysis.selections.features.describe()}."
        )
    on_top = tuple(step for step in analysis.selections.correction if step not in data.treatment)
    if has_choice(data, settings):
        yield (
            f"A {'further ' * bool(steps)}correction was chosen on each run's training samples, "
            "from none, the standard normal variate, Savitzky-Golay derivatives and their "
            "combinations: the simplest whose ridge model on all features was not clearly beaten, "
            "with one specimen left out at a time. The stability analysis and the final list use "
            f"the choice of all training samples, which was {cited(on_top) or 'none'}."
        )
    elif on_top:
        yield f"Selectors and short lists were given the values after {cited(on_top)}."
    elif not steps:
        yield "Selectors were given the values as measured."
    if tried_by_hand := settings.preprocessing_tried:
        yield (
            f"{tried_by_hand} preprocessings were compared beforehand on the same samples; the "
            "errors reported do not allow for that."
        )


def _selection(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    data, selections, results = analysis.studied, analysis.selections, analysis.results
    runs, settings = len(next(iter(selections.runs.values()))), results.settings
    used = [method + cite(work) for method, work in selections.methods]
    text = (
        f"Features were selected by {listing(used, 99)} on each of {runs} training sets from "
        f"{scheme(settings, runs)}"
    )
    if data.groups is not None and len(set(data.groups)) < len(data.groups):
        text += f", keeping the rows of each of {len(set(data.groups))} groups together"
    yield f"{text}."
    declared = [
        SELECTORS[name]
        for name in selections.runs
        if name in SELECTORS and name not in selections.own
    ]
    yield from (
        f"{each.label} differs from its source in that {each.departure}."
        for each in declared
        if each.departure
    )
    if "ipls" in settings.options and settings.options["ipls"].get("backward"):
        yield f"Interval PLS removed intervals, backwards{cite(references.BACKWARD_IPLS)}."
    yield from design_lines(
        results.partition, results.design, settings, runs, len(selections.features)
    )
    if settings.test_share and settings.test_split == "kennard_stone":
        yield f"Kennard-Stone{cite(references.KENNARD_STONE)} was applied within each class."
    yield from map(worded, selections.failures)


def _stability(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    yield (
        "Tied scores were broken in column order."
        if analysis.results.settings.ties == "order"
        else "Tied scores were broken at random at the top-k cut, and otherwise kept as mid-ranks."
    )
    measures = [analysis.stability.measure(name, view.tolerance) for name in view.measures]
    if measures:
        yield (
            "Stability was measured by "
            f"{listing([m.label + cite(m.citation) for m in measures], 99)}."
        )
    yield (
        "Intervals and tests on the Kuncheva index give resampling precision "
        f"only{cite(references.PRECISION)}."
    )
    if count := len(analysis.results.shuffles):
        permutations = counted(count, "permutation")
        yield f"The stability expected by chance is the mean of {permutations} of the labels."
    if analysis.halves:
        yield (
            "Because training sets overlap, the agreement between independent studies was "
            "forecast from the Kuncheva index between disjoint stratified halves of the "
            f"specimens ({HALVINGS} random splits). That index was converted to a correlation "
            "between normally distributed scores, which was extended to the study's size, and up "
            "to four times it, by the Spearman-Brown formula."
        )
    mapped = analysis.stability.measure(view.map_measure, view.tolerance)
    yield (
        f"{view.map_points.capitalize()} were mapped in {view.map_dimensions} dimensions by metric "
        f"multidimensional scaling of their {mapped.label}{cite(mapped.citation)} "
        f"dissimilarities{cite(references.MAPS)}."
    )
    if pooled := listing([analysis.selections.labels[name] for name in view.selectors], 99):
        by = f"median rank, and is reported at k = {view.k}"
        by = by if has_k(analysis, view) else "how often they were chosen"
        yield f"The consensus of the runs of {pooled} orders features by {by}."


def _error(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    settings, learner = analysis.results.settings, analysis.results.settings.learner
    if not analysis.results.errors:
        return
    lists = "each run's own top k"
    if settings.protocol == "consensus":
        lists = "the consensus top k, which has seen the test samples and is therefore optimistic"
    if settings.automatic_model:
        learner = RIDGE if analysis.target.classes else PLS
    described, scaled = learner.description + cite(learner.citation), "standardised"
    if learner.latent:
        how = f"chosen by {INNER_FOLDS}-fold cross-validation within each training set"
        how = how if settings.component_choice == "tuned" else "and one for every four samples"
        further = (
            f" ({FURTHEST} where the error was still falling)" if settings.automatic_model else ""
        )
        described += f" with at most {counted(settings.components, 'component')}{further}, {how},"
        scaled = SCALINGS[settings.scaling or "unit"]
    elif settings.automatic_model:
        described = (
            "a linear discriminant with equal priors and a tuned ridge "
            f"penalty{cite(RIDGE.citation)}"
        )
    yield (
        f"Error was that of {described} on held-out samples, using {lists}, {scaled} on the "
        "training samples."
    )
    if settings.automatic_model:
        yield (
            "On all features, the model was a weighted mean of the four best linear and Gaussian "
            "kernel ridge fits, on raw or corrected values, tuned by leaving out one training "
            "specimen at a time. A short list took a Gaussian kernel where that was clearly better."
        )


def _choice(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    if not analysis.results.choice:
        return
    models, settings = analysis.models, analysis.results.settings
    chosen, shown = models.chosen(view), models.shown(view)
    rule = "the shortest list within one standard error of the lowest error"
    if view.model_rule == "lowest":
        rule = "the one with the lowest error"
    elif settings.automatic_model:
        rule = "the shortest list that a paired comparison could not tell from the best"
    if settings.automatic_model and not view.model_most:
        rule += ", after an allowance for the luck of the best of many lists,"
    among = "each selector at each k, and all features"
    if view.model_most:
        among = f"those that need at most {counted(view.model_most, 'feature')} measured"
    left_out = (
        f", with each {batch_noun(settings)} left out in turn,"
        if models.candidates.by_batch
        else ""
    )
    yield (
        f"Of {len(models.candidates.contenders(None, view.model_most))} candidates "
        f"({among}){left_out or ','} {rule} was chosen "
        f"({candidate_name(analysis, chosen.candidate)}), and the selection and the model were "
        f"then refitted on the {len(analysis.studied.samples)} training samples."
    )
    if chosen.corrected:
        yield (
            "Its error was corrected for that choice by bootstrapping the held-out predictions"
            f"{cite(references.CORRECTION)}: in each of {DRAWS:,} draws of the specimens, the "
            "choice was repeated on those drawn and scored on the rest."
        )
    if models.is_picked(view):
        figures = "" if shown.corrected else ", and its figures are not corrected"
        yield (
            f"The model reported, {candidate_name(analysis, shown.candidate)}, was picked by "
            f"hand{figures}."
        )
    if analysis.results.partition.held_out:
        tried = (
            f", and {counted(len(analysis.tried), 'other model')} tried" if analysis.tried else ""
        )
        yield (
            "The test set was used only afterwards, for this model and that on all "
            f"features{tried}."
        )
    wilson = (
        f", and are no narrower than Wilson's{cite(references.WILSON)}"
        if analysis.target.classes
        else ""
    )
    yield f"The 95% intervals are bootstrap percentiles over specimens{wilson}."


def _caution(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    if caution(analysis):
        yield verdict_finding(analysis, view).text


def _software(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    software = listing([f"{name} {version}" for name, version in analysis.selections.versions], 99)
    checksums = analysis.results.data.source.checksums
    files = listing([f"{name} (SHA-256 {sha})" for name, sha in checksums], 4)
    seed = analysis.results.settings.seed
    yield f"The analysis used {software}, with seed {seed}" + (f", on {files}." if files else ".")
