"""The methods paragraph, with the study's real settings, and the works that it cites."""

from collections.abc import Callable, Iterator

from fsviz.analysis.agreement import has_k
from fsviz.analysis.halves import CLEAR_LEAD
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing
from fsviz.metrics.intervals import DRAWS
from fsviz.models.pls import FURTHEST, PLS
from fsviz.models.power import powers_for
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
from fsviz.views.words import candidate_name, counts_of

SCALINGS = {"none": "mean-centred", "unit": "standardised", "pareto": "Pareto-scaled"}
Cite = Callable[[str], str]


class Works(dict[str, int]):
    """Those that are cited, with their numbers."""

    def cite(self, work: str) -> str:
        return f" [{self.setdefault(work, len(self) + 1)}]" if work else ""


def methods(analysis: Analysis, view: View, works: Works) -> str:
    parts = [_data, _preprocessing, inference_methods, _selection, _stability, _error, _choice]
    parts = parts if analysis.results.has_samples else [_data, _stability]
    texts = [text for part in (*parts, _software) for text in part(analysis, view, works.cite)]
    return on_a_page(" ".join(texts))


def further_methods(analysis: Analysis, view: View, works: Works) -> list[str]:
    """What it takes to repeat the study, beyond what a paper would print."""
    results, selections = analysis.results, analysis.selections
    declared = (SELECTORS[n] for n in selections.runs if n in SELECTORS and n not in selections.own)
    texts = [
        f"{method.label} differs from its source in that {method.departure}."
        for method in declared
        if method.departure and results.has_samples
    ]
    if results.settings.ties == "random":
        texts.append(
            "Tied scores were broken at random at the top-k cut, and otherwise kept as mid-ranks."
        )
    if analysis.halves:
        texts.append(
            "For the forecast, the Kuncheva index between halves was converted to a correlation "
            "between normally distributed scores, which was extended to the study's size, and up "
            "to four times it, by the Spearman-Brown formula."
        )
    texts.append(
        "Intervals on the Kuncheva index between runs give the precision of resampling "
        f"alone{works.cite(references.PRECISION)}."
    )
    if analysis.halves and results.choice:
        texts.append(
            "Selectors were compared in pairs on the same splits. A lead counted as clear beyond "
            f"{CLEAR_LEAD:g} standard deviations of its value over the halvings or, for the error, "
            "two standard errors or more. The forecast's range is a rough guide and no confidence "
            "interval."
        )
    if voters := [selections.labels[n] for n in analysis.stability.voters(view.selectors)]:
        by = "median rank" if has_k(analysis, view) else "how often they were chosen"
        texts.append(
            f"The pooled ranking orders features by {by}, over the runs of {listing(voters, 99)}."
        )
    software = listing([f"{name} {version}" for name, version in selections.versions], 99)
    return [*texts, f"The analysis used {software}."]


def _data(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    results = analysis.results
    if results.has_samples:
        features = analysis.studied.features.describe()
        yield f"The data were {counts_of(analysis)}, each with {features}."
    else:
        yield f"The data were r{results.data.describe()[1:]}"
    yield from (worded(note) for note in results.data.source.notes if note.code in FOR_METHODS)
    if results.has_samples and (copied := with_code(analysis.samples.notes, "copies")):
        yield worded(copied)


def _preprocessing(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    data, settings = analysis.studied, analysis.results.settings

    def cited(steps: tuple[str, ...]) -> str:
        phrases = [
            words + cite(parsed(s)[0].citation)
            for s, words in zip(steps, wording(steps), strict=True)
        ]
        return ", then ".join(phrases)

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
        features = analysis.selections.features
        left = f", leaving {features.describe()}" * (len(features) != len(data.features))
        yield (f"Preprocessing was {cited(steps)}{left}.")
    on_top = tuple(step for step in analysis.selections.correction if step not in data.treatment)
    if has_choice(data, settings):
        yield (
            f"For selection and prediction, a {'further ' * bool(steps)}correction (none, standard "
            "normal variate, Savitzky-Golay derivatives, or both) was chosen within each training "
            "set by leave-one-specimen-out ridge regression; "
            f"the final selection used {cited(on_top) or 'none'}."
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
    if results.design.replicated:
        text += ", keeping each specimen's replicates together"
    yield f"{text}."
    for name, options in settings.options.items():
        most = options.get("most_samples", len(data.samples))
        if len(data.samples) > most:
            yield f"{SELECTORS[name].label} averaged over random parts of at most {most:g} samples."
    if "ipls" in settings.options and settings.options["ipls"].get("backward"):
        yield f"Interval PLS removed intervals, backwards{cite(references.BACKWARD_IPLS)}."
    yield from design_lines(
        results.partition, results.design, settings, runs, len(selections.features)
    )
    if settings.test_share and settings.test_split == "kennard_stone":
        yield f"Kennard-Stone{cite(references.KENNARD_STONE)} was applied within each class."
    yield from map(worded, selections.failures)


def _stability(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    if analysis.results.settings.ties == "order":
        yield "Tied scores were broken in column order."
    measures = [analysis.stability.measure(name, view.tolerance) for name in view.measures]
    if measures:
        named, count = (
            [m.label + cite(m.citation) for m in measures],
            len(analysis.results.shuffles),
        )
        chance = f", and compared with its mean over {counted(count, 'permutation')} of the labels"
        lists = " of the k best-ranked features" * has_k(analysis, view)
        yield f"Stability{lists} was measured by {listing(named, 99)}{chance * bool(count)}."
    if analysis.halves:
        pairs = len(next(iter(analysis.halves.runs.values()))) // 2
        yield (
            "Because training sets overlap, agreement with an independent study was forecast from "
            f"that between disjoint halves of the specimens ({pairs} random splits), by the "
            "Spearman-Brown formula."
        )
    mapped = analysis.stability.measure(view.map_measure, view.tolerance)
    yield (
        f"{view.map_points.capitalize()} were mapped by metric multidimensional scaling of their "
        f"{mapped.label} dissimilarities{cite(references.MAPS)}."
    )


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
        further = f", or {FURTHEST} where the error still fell" * settings.automatic_model
        described += f" (at most {counted(settings.components, 'component')}{further}, {how})"
        scaled = SCALINGS[settings.scaling or "unit"]
    elif settings.automatic_model:
        described = (
            "a linear discriminant with equal priors and a tuned ridge "
            f"penalty{cite(RIDGE.citation)}"
        )
    yield (
        f"Models were fitted to {lists}, {scaled}, by {described}, and scored on held-out samples."
    )
    if not settings.automatic_model:
        return
    kernels = "linear" if settings.linear else "linear and Gaussian"
    text = (
        f"All features together were modelled by an ensemble of {kernels} kernel ridge regressions"
    )
    curved = "; a Gaussian kernel was also used for subsets where it did better in the training set"
    yield f"{text}{curved * (not settings.linear)}."
    validation = analysis.results.validation
    if validation and validation.tried_powers and powers_for(analysis.studied.y)[1:]:
        yield (
            f"Whether to fit {analysis.target.name}, its square root or its logarithm was decided "
            "within each training set; errors are in the original unit."
        )


def _choice(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    if not analysis.results.choice:
        return
    models, settings = analysis.models, analysis.results.settings
    chosen, shown = models.chosen(view), models.shown(view)
    rule = "the smallest within one standard error of the lowest error"
    if view.model_rule == "lowest":
        rule = "the one with the lowest error"
    elif settings.automatic_model:
        rule = "the smallest that a paired comparison could not tell from the best"
    among = f"{len(models.candidates.contenders(None, view.model_most))} candidate models"
    if view.model_most:
        among += f" that need at most {counted(view.model_most, 'measurement')}"
    if models.candidates.by_batch:
        among += f", validated with each {batch_noun(settings)} left out in turn"
    yield f"Of {among}, {rule} was chosen, and refitted on all training samples."
    if chosen.corrected:
        yield (
            "Its error was corrected for that choice by bootstrapping the held-out predictions "
            f"({DRAWS:,} draws){cite(references.CORRECTION)}."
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
            "The test set was used only afterwards, "
            f"for this model and that on all features{tried}."
        )
    wilson = ""
    if analysis.target.classes:
        wilson = f", and are no narrower than Wilson's{cite(references.WILSON)}"
    yield f"The 95% intervals come from a bootstrap of the specimens{wilson}."


def _software(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    version = dict(analysis.selections.versions)["fsviz"]
    yield f"The analysis used fsviz {version}, with seed {analysis.results.settings.seed}."
