"""The permutation test, in a journal's words. Each sentence is that of a stored record."""

from collections.abc import Callable, Iterator

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing, written
from fsviz.inference.permutation import FARTHEST
from fsviz.notes import with_code
from fsviz.preprocessing.recipe import parsed
from fsviz.techniques import technique_of
from fsviz.views import references
from fsviz.views.words import placed, quoted

Cite = Callable[[str], str]


def inference_methods(analysis: Analysis, view: View, cite: Cite) -> Iterator[str]:
    test = analysis.bands.test
    assert test
    for method in test.methods:
        if not (method.code.endswith("_scatter") and analysis.bands.is_raw(view)):
            yield WORDS[method.code](analysis, cite, **method.data)
    if with_code(test.notes, "unequal_spreads"):
        yield "As a smaller class varied more, a within-class bootstrap test also had to be passed."
    if test.pairs:
        yield f"The {len(test.pairs)} pairs of classes were tested alike, Bonferroni-corrected."
    if level := analysis.bands.level:
        what = "Features"
        if analysis.selections.features.region == "band":
            what = "Bands are runs of points that differ in one direction, split between peaks, and"
        yield f"{what} are reported at an adjusted p ≤ {level:g}."
    if technique_of(analysis.studied).volcano:
        yield (
            "Fold changes are ratios of geometric means, and q-values are Benjamini and "
            f"Hochberg's{cite(references.FALSE_DISCOVERY)}, from parametric tests."
        )
    if analysis.results.partition.held_out:
        yield (
            "Each was tested again on the test set, by a one-sided t-test with Holm's "
            f"correction{cite(references.HOLM)}."
        )


def _joined(analysis: Analysis, cite: Cite, at: tuple[float, ...]) -> str:
    where = placed(analysis, listing([written(position) for position in at]))
    return f"Before testing, the step between detectors at {where} was removed."


def _robust_scatter(analysis: Analysis, cite: Cite, gain: bool, baseline: str) -> str:
    if baseline == "offset" and not technique_of(analysis.studied).neighbours:
        return (
            "So that true differences do not bias the rest, the shift that most features share was "
            f"estimated robustly in every permutation, and removed{cite(references.LINDA)}."
        )
    under = {"offset": ["offset"], "line": ["offset", "slope"], "splines": ["a spline baseline"]}
    terms = listing(under[baseline] + ["gain"] * gain)
    return (
        f"For testing, each spectrum was corrected for {terms} by weighted extended multiplicative "
        f"signal correction{cite(parsed('emsc')[0].citation)}. The same terms were fitted robustly "
        f"to the difference spectrum of every permutation, and removed{cite(references.LINDA)}."
    )


def _weighted_scatter(analysis: Analysis, cite: Cite, also_raw: bool) -> str:
    also = "on the values as they were and " if also_raw else ""
    return (
        f"A point had to hold {also}after a weighted multiplicative scatter "
        f"correction{cite(parsed('wmsc')[0].citation)}."
    )


def _max_t(analysis: Analysis, cite: Cite, statistic: str, shuffles: int, winsorised: bool) -> str:
    design, covariates = analysis.results.design, analysis.results.settings.covariates
    names = {"correlation": "its Pearson correlation", "f": "an F statistic"}
    name = names.get(statistic) or f"Welch's statistic{cite(references.WELCH)}"
    unit = "one mean per specimen" + " and condition" * design.paired
    if winsorised:
        unit += f", winsorised at {FARTHEST:g} robust standard deviations"
    within = (
        " within specimens" if design.paired else " within batches" * (design.batch is not None)
    )
    text = (
        f"Each feature was tested by {name} on {unit}, with the family-wise error rate controlled "
        f"by the max-T procedure{cite(references.MAX_T)} ({shuffles} permutations{within})."
    )
    if covariates:
        curves = ", numbers as natural cubic splines," if winsorised else ""
        text += (
            f" The test was adjusted for {listing(quoted(covariates), 30)}{curves} by permuting "
            f"the target's residuals{cite(references.DEKKER)}."
        )
    return text


def _combination(analysis: Analysis, cite: Cite, derivatives: bool, levels: bool) -> str:
    members = ["linear and Gaussian kernel ridge statistics of all features"]
    members[0] += " (also after first and second derivatives)" * derivatives
    members += ["one of dispersion", *["the terms removed"] * levels]
    return (
        "The overall test used the same permutations. It combined the largest single-feature "
        f"statistic with {listing(members)}, by Tippett's rule{cite(references.COMBINATION)}. No "
        "feature's p-value is reported as lower than this overall one."
    )


def _error_shuffles(analysis: Analysis, cite: Cite, null: str, done: int, as_good: int) -> str:
    how = {"rows": " of single rows within each group", "plain": " that ignored the covariates"}
    return (
        "To test for any signal, the lowest cross-validated error over selectors and k was "
        f"compared with that from {counted(done, 'permutation')}{how.get(null, ' of the labels')}, "
        f"each with selection repeated{cite(references.PERMUTATION)}; {as_good or 'none'} did as "
        "well."
    )


WORDS: dict[str, Callable[..., str]] = {
    "joined": _joined,
    "robust_scatter": _robust_scatter,
    "weighted_scatter": _weighted_scatter,
    "max_t": _max_t,
    "combination": _combination,
    "error_shuffles": _error_shuffles,
    "gaps_tested": lambda analysis, cite: (
        "Whether a feature was missing was tested in the same family as its values."
    ),
    "both_ways": lambda analysis, cite: (
        "The test had to hold both with groups of rows as specimens and with them as batches."
    ),
}
