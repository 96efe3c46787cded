"""The methods paragraph, with the study's real settings, and the works that it cites."""

from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Dataset, counted, listing
from fsviz.design.specimens import copies_note
from fsviz.models.catalogue import MODELS
from fsviz.preprocessing.recipe import wording

MAPS = (
    "Guzmán-Martínez R, García-Olalla O, Alaiz-Rodríguez R. Assessing and visualizing the "
    "stability of feature selectors: a case study with spectral data. doi:10.5281/zenodo.1083751."
)
PRECISION = (
    "Nogueira S, Sechidis K, Brown G (2018). On the stability of feature selection algorithms. "
    "Journal of Machine Learning Research 18(174), 1–54."
)


def methods(analysis: Analysis, view: View) -> tuple[str, list[str]]:
    results, selections = analysis.results, analysis.selections
    data, settings = results.data, results.settings
    works: dict[str, int] = {}

    def cite(work: str) -> str:
        return f" [{works.setdefault(work, len(works) + 1)}]" if work else ""

    sentences = [f"The data were {data.describe()[0].lower()}{data.describe()[1:]}"]
    if isinstance(data, Dataset):
        if data.missing:
            sentences.append(
                f"The {data.missing} missing values were replaced by the mean of each run's "
                "training samples."
            )
        if settings.preprocessing:
            sentences.append(
                f"They were preprocessed by {listing(wording(settings.preprocessing), 30)}, "
                "in that order."
            )
        used = [method + cite(work) for method, work in selections.methods]
        together = (
            f", keeping replicates (by {data.groups_name}) together"
            if data.groups is not None and len(set(data.groups)) < len(data.groups)
            else ""
        )
        if (copied := copies_note(data)) and not results.lacks_evidence:
            sentences.append(f"{copied} Each set was treated as one specimen.")
        runs = len(next(iter(selections.runs.values())))
        sentences.append(
            f"Features were ranked by {listing(used, 99)} on each of {runs} training sets from "
            f"{selections.scheme}{together}."
        )
        sentences += selections.notes
    sentences.append(
        "Tied scores were broken in column order." if settings.ties == "order"
        else "Tied scores were broken at random at the top-k cut, and otherwise kept as mid-ranks."
    )  # fmt: skip
    measures = [analysis.stability.measure(name, view.tolerance) for name in view.measures]
    named = listing([measure.label + cite(measure.citation) for measure in measures], 99) or "none"
    mapped = analysis.stability.measure(view.map_measure, view.tolerance)
    sentences.append(
        f"Stability was measured by {named}; intervals on the Kuncheva index give resampling "
        f"precision only{cite(PRECISION)}. "
        "Runs were mapped by metric multidimensional scaling of their "
        f"{mapped.label}{cite(mapped.citation)} dissimilarities{cite(MAPS)}. "
        f"The consensus ranking orders features by median rank, and is reported at k = {view.k}."
    )
    if results.errors and isinstance(data, Dataset):
        model = MODELS[settings.model]
        chosen = (
            "the consensus top k, which has seen the test samples and is therefore optimistic"
            if settings.protocol == "consensus"
            else "each run's own top k"
        )
        described = model.description.format(components=settings.components) + cite(model.citation)
        sentences.append(
            f"Error was that of {described} on held-out samples, using {chosen}, standardised on "
            "the training samples."
        )
    if results.shuffles:
        early = f" (of {settings.shuffles} planned)" * (len(results.shuffles) < settings.shuffles)
        best = (
            "RMSE" if results.spectra and results.spectra.task == "regression" else "balanced error"
        )
        sentences.append(
            "The whole procedure was repeated with "
            f"{counted(len(results.shuffles), 'permutation')} of the labels{early}, "
            f"and the lowest {best} over all selectors and k was compared with that of each "
            "permutation."
        )
    software = listing([f"{name} {version}" for name, version in selections.versions], 99)
    files = listing([f"{name} (SHA-256 {sha})" for name, sha in data.source.checksums], 4)
    sentences.append(
        f"The analysis used {software}, with seed {settings.seed}"
        + (f", on {files}." if files else ".")
    )
    return " ".join(sentences), list(works)
