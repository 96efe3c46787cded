"""The results paragraph, in a journal's words. It says what the findings say."""

from collections.abc import Iterator, Mapping

from fsviz.analysis import findings as records
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing
from fsviz.notes import Note
from fsviz.techniques import technique_of
from fsviz.views.band_findings import corrected_for, described, overall_difference
from fsviz.views.finding import on_a_page
from fsviz.views.findings import finding
from fsviz.views.model_findings import whole_error
from fsviz.views.selectors import comparison_of
from fsviz.views.stability_findings import beats_luck, in_common, stability_levels
from fsviz.views.words import (
    candidate_name,
    counts_of,
    error_name,
    error_text,
    p_text,
    sentence,
    with_interval,
)

MOST_NAMED = 3
# Their sentences suit a journal as they are.
AS_FOUND = {
    "bands_untested", "bands_withheld", "replication", "spread", "explained", "likeness",
    "unequal_spreads", "selection", "test_error", "batches_error", "threshold", "errors_only",
}  # fmt: skip


def results_paragraph(analysis: Analysis, view: View, shown_in: Mapping[str, str]) -> str:
    """`shown_in` has, for some findings' codes, the table or figure to refer to."""
    verdict, *notes = records.findings(analysis, view)
    texts = [_verdict(analysis, view, verdict)]
    for note in notes:
        if text := sentence(*_said(analysis, view, note)):
            first, dot, rest = text.partition(". ")
            where = f" ({shown_in[note.code]})" if note.code in shown_in else ""
            texts.append(f"{first}{where}. {rest}" if dot else f"{text[:-1]}{where}.")
    return on_a_page(sentence(*texts))


def _verdict(analysis: Analysis, view: View, note: Note) -> str:
    verdict, own = analysis.verdict, finding(analysis, view, note).text
    if not analysis.results.has_samples:
        return sentence(analysis.results.data.describe(), own)
    data, opening = analysis.studied, f"In {counts_of(analysis)}, "
    if verdict.reason.code != "permutation":
        return f"The study had {counts_of(analysis)}. {own}"
    subject = "the measurements" if data.features.axis is None else "the spectra"
    test = f"(permutation test, {p_text(verdict.p or 1)})"
    if verdict.status != "reliable":
        return f"{opening}there was no evidence that {subject} go with {data.labels.name} {test}."
    how = "differed between the classes" if data.classes else f"varied with {data.labels.name}"
    return f"{opening}{subject} {how} {test}."


def _said(analysis: Analysis, view: View, note: Note) -> Iterator[str]:
    noun = analysis.selections.features.region
    if note.code in ("bands", "bands_withheld") and not note["bands"]:
        yield f"No single {noun} was significant after adjustment for multiple testing."
    elif note.code in AS_FOUND:
        yield finding(analysis, view, note).text
    elif note.code == "overall":
        difference = overall_difference(analysis, **note.data)
        yield f"{difference}, which may reflect {technique_of(analysis.studied).causes}."
    elif note.code == "bands":
        bands = note["bands"]
        named = listing([described(analysis, band) for band in bands[:MOST_NAMED]])
        verb = "was" if len(bands) == 1 else "were"
        nuisance = corrected_for(analysis, view)
        after = f"After correction for {nuisance}, " if nuisance else ""
        count = counted(len(bands), noun)
        yield f"{after}{count} {verb} significant at a family-wise error rate of 5%."
        which = "The clearest" if bands[MOST_NAMED:] else "They" if bands[1:] else "It"
        yield f"{which} {verb} {named}."
    elif note.code == "discoveries":
        yield f"The number significant at a false discovery rate of 5% was {note['count']}."
    elif note.code == "stability" and note["measure"] and note["values"]:
        at, levels = stability_levels(analysis, view, note["measure"], note["values"])
        verb = "ranged" if len(note["values"]) > 1 else "was"
        yield f"{at}, {note['measure'].label} stability between runs {verb} {levels}."
        if note["short"]:
            short = listing([analysis.selections.labels[name] for name in note["short"]])
            yield f"This leaves out {short}, which usually scored fewer than k features."
    elif note.code == "forecast":
        yield _forecast(analysis, view, note["leaders"][0], note["compared"])
    elif note.code == "selectors":
        yield comparison_of(analysis, view, note["rated"])
    elif note.code == "model":
        yield from _model(analysis, note)


def _forecast(analysis: Analysis, view: View, best: str, compared: int) -> str:
    assert analysis.halves
    luck = analysis.halves.size(best, view.k) * analysis.halves.forecast(best, view.k).share
    whose = analysis.selections.labels[best]
    if compared > 1:
        whose += f", the best of {compared} selectors"
    doubt = "" if beats_luck(analysis, view, best) else "; the range includes chance"
    return (
        f"With {whose}, an independent study of the same size is forecast to share "
        f"{in_common(analysis, view, best)} selected features, against {luck:.0f} by chance{doubt}."
    )


def _model(analysis: Analysis, note: Note) -> Iterator[str]:
    shown, guessing = note["shown"], analysis.errors.trivial_level("balanced")
    error = with_interval(shown.error, analysis.target.error_unit).replace(" (", " (95% interval ")
    others = [f"{error_text(analysis, guessing)} for guessing"]
    if shown.candidate.selector:
        of_whole = error_text(analysis, whole_error(shown, note["whole"]))
        others.insert(0, f"{of_whole} for {candidate_name(analysis, analysis.models.whole)}")
    kind = "corrected for model selection" if shown.corrected else "not corrected for selection"
    yield (
        f"The final model used {candidate_name(analysis, shown.candidate)}. Its cross-validated "
        f"{error_name(analysis)}, {kind}, was {error}, against {listing(others)}."
    )
    if not shown.error.high < guessing:
        yield "It was thus not shown to beat guessing."
