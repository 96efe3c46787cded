"""The verdict, in words."""

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing
from fsviz.inference.records import Verdict
from fsviz.notes import with_code
from fsviz.techniques import technique_of
from fsviz.views.finding import Action, Finding
from fsviz.views.words import amount, error_text, p_text, quoted, sentence

HEADINGS = {
    "reliable": "A reliable signal",
    "nothing_reliable": "Nothing reliable",
    "provisional": "Provisional",
    "cannot_tell": "Cannot tell",
    "did_not_hold": "Did not hold",
}


def verdict_finding(analysis: Analysis, view: View) -> Finding:
    verdict = analysis.verdict
    text, why = _STATUSES[verdict.status](analysis)
    action = None
    if verdict.reason.code == "covariates":
        action = Action.set_up("They follow from it: do not allow for them", covariates="none")
    if verdict.reason.code == "confounded":
        column = verdict.reason["column"]
        action = Action.set_up("It makes no difference to the samples: ignore it", ignore=column)
    if verdict.reason.code == "scatter_alone":
        action = Action.set_up("That is what I measure: count it", count_level="yes")
    if verdict.reason.code == "one_file_a_class":
        action = Action.set_up("They are separate specimens", groups="none")
    return Finding(text, action, ("Verdict", f"{HEADINGS[verdict.status]}{why}"))


def _evidence(verdict: Verdict) -> str:
    reason, p = verdict.reason, p_text(verdict.p or 1)
    if reason.code == "permutation":
        return f"a permutation test, {p}"
    shuffles = counted(reason["done"], "shuffle")
    return f"{reason['as_good'] or 'none'} of {shuffles} of the labels predicted as well, {p}"


def _reliable(analysis: Analysis) -> tuple[str, str]:
    verdict = analysis.verdict
    text = (
        f"The data carry a reliable signal: they go with “{analysis.target.name}” more than they "
        f"do with shuffled labels ({_evidence(verdict)})."
    )
    what = (
        ", in spread"
        if analysis.bands.test and with_code(analysis.bands.test.notes, "spread")
        else ""
    )
    return text, f"{what} ({p_text(verdict.p or 1)})"


def _nothing(analysis: Analysis) -> tuple[str, str]:
    verdict = analysis.verdict
    text = (
        f"Nothing reliable was found: the data go with “{analysis.target.name}” no more than they "
        f"often do with shuffled labels ({_evidence(verdict)})."
    )
    return text, f": it may be pure chance ({p_text(verdict.p or 1)})"


def _provisional(analysis: Analysis) -> tuple[str, str]:
    return (
        "What follows is provisional, and may be chance: this study did not shuffle its labels "
        "often enough for a verdict. Run it again to get one.",
        ": this may be chance",
    )


def _cannot_tell(analysis: Analysis) -> tuple[str, str]:
    reason = analysis.verdict.reason
    if reason.code == "rankings":
        return (
            "Rankings alone cannot show whether the signal is real, since even noise can look "
            "stable: for that, run a study on the labelled data.",
            " without the labelled samples",
        )
    target = f"“{analysis.target.name}”"
    if reason.code == "too_few_arrangements":
        return (
            "This design cannot show a signal, whether or not there is one: its labels can be "
            f"arranged in only {counted(reason['count'], 'different way')}, and a verdict takes "
            "20. It needs more specimens.",
            ": too few specimens",
        )
    if reason.code == "confounded":
        return (
            f"This design cannot show a signal: {target} is wholly decided by "
            f"“{reason['column']}”, so whatever differs may be due to either. It takes samples "
            f"in which the two are mixed, or more values of “{reason['column']}” for each class.",
            f": “{reason['column']}” decides the classes",
        )
    if reason.code == "covariates":
        columns = listing(quoted(reason["columns"]))
        return (
            f"This study cannot tell whether {target} has a signal of its own. The data go with "
            f"it, but no more than they would through {columns} alone. Does any of that follow "
            f"from {target}, as high glucose follows from diabetes? Then do not allow for it "
            "(--adjust).",
            f": {columns} could explain it all",
        )
    if reason.code == "scatter_alone":
        nuisance = technique_of(analysis.studied).nuisance.replace(" and ", " or ")
        return (
            f"This study cannot tell whether {target} goes with the samples' chemistry. They "
            f"differ in {nuisance}, but in nothing that is left without that. If it is what you "
            "measure, let it count (--count-level).",
            f": only {nuisance} differs",
        )
    if reason.code == "one_file_a_class":
        return (
            "This study cannot tell: each class is a single file, such as a map of one specimen, "
            "and any two specimens differ. It takes several for each class. If the spectra are of "
            "separate specimens, say so (--groups none).",
            ": each class is a single file",
        )
    if reason.code == "specimens_or_batches":
        return (
            f"This study cannot tell until you say what “{reason['column']}” is. If its groups "
            "are specimens there is a signal, and if they are batches there is none. In the "
            "set-up, make it the specimen (--groups) or the batch (--batch).",
            f" until you say what “{reason['column']}” is",
        )
    return (
        "This study cannot tell: its rows look like replicates that were split between training "
        "and testing, and then even pure noise predicts well. Run it again, with them grouped.",
        ": replicates were split",
    )


def _did_not_hold(analysis: Analysis) -> tuple[str, str]:
    reason = analysis.verdict.reason
    found, promised = (error_text(analysis, reason[name]) for name in ("found", "promised"))
    causes = []
    if reason["bias"] ** 2 > reason["found"] ** 2 / 2:
        side = "high" if reason["bias"] > 0 else "low"
        causes.append(f"the predictions are {amount(abs(reason['bias']))} too {side} on average")
    if reason["odd"] > 0.5:
        causes.append(f"{reason['odd']:.0%} of the test samples are unlike the training ones")
    cause = "The training samples may share something with the target that the test samples lack."
    if causes:
        cause = f"That points to another instrument, day or kind of sample: {listing(causes)}."
    text = (
        f"The model did not hold: its error on the test set is {found}, where {promised} was "
        "expected."
    )
    return sentence(text, cause), f": test error {found}, against {promised} expected"


_STATUSES = {
    "reliable": _reliable,
    "nothing_reliable": _nothing,
    "provisional": _provisional,
    "cannot_tell": _cannot_tell,
    "did_not_hold": _did_not_hold,
}
