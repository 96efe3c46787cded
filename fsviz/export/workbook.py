"""What the workbook holds: a summary, and the tables with headers that people can read."""

from collections.abc import Callable, Iterator

import pandas as pd

from fsviz.analysis.agreement import agreement
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.export.band_tables import direction_column
from fsviz.export.spreadsheets import Sheet
from fsviz.export.tables import WIDE, label
from fsviz.metrics.catalogue import METRICS
from fsviz.models.catalogue import LEARNERS
from fsviz.views import tables
from fsviz.views.band_findings import higher_title
from fsviz.views.comparison import Comparison
from fsviz.views.finding import on_a_page
from fsviz.views.findings import findings
from fsviz.views.methods import Works, further_methods, methods
from fsviz.views.results import results_paragraph
from fsviz.views.settings import in_words
from fsviz.views.study_notes import REDUCED
from fsviz.views.words import caution, error_name, summary

MOST_CELLS, MOST_COLUMNS = 600_000, 16_384  # more take long to write, or do not fit a sheet
MOST_FILES = 4
HEADERS = {
    "k": "k", "delta": "δ", "shuffled": "With shuffled labels", "random": "Random selector",
    "separate": "On separate halves", "p_adjusted": "Adjusted p", "t2": "T²", "q": "Q",
    "t2_limit": "Limit of T²", "q_limit": "Limit of Q", "pc1": "PC 1", "pc2": "PC 2",
    "mds_1": "MDS 1", "mds_2": "MDS 2", "mds_3": "MDS 3", "vip": "VIP", "flag": "What is odd",
    "low": "95% interval, from", "high": "95% interval, to", "size_low": "Size, 95% from",
    "size_high": "Size, 95% to", "assignment_hint": "Assignment (a hint)", "by": "Counted by",
    "air": "Air absorbs here", "selectors": "Selectors that agree", "truth": "True",
    "p_test": "p in the test set", "kuncheva": "Agreement beyond luck",
    "model_flag": "What the model gets wrong",
}  # fmt: skip
ON_THE_AXIS = ("band", "from", "to", "peak", "position", "delta")
SHARES = ("share_of_runs", "found_again", "share_in_top_k")
ERRORS = ("error", "standard_error", "balanced_error", "guessing")
SETS = {
    "cross_validation": "Cross-validation", "test": "Test set", "corrected": "Corrected",
    "full_spectrum": "All features", "full_spectrum_test": "All features, test set",
    "batches_left_out": "Batches left out", "covariates": "Covariates alone",
}  # fmt: skip


def summary_rows(name: str, analysis: Analysis, view: View) -> list[tuple[str, str]]:
    source, found = analysis.results.data.source, findings(analysis, view)
    works = Works()
    paragraph = methods(analysis, view, works)
    further = further_methods(analysis, view, works)
    return [
        ("Study", name),
        ("Data", summary(analysis.results)),
        *([("Warning", caution(analysis))] if caution(analysis) else []),
        *(
            (
                f.brief[0] if f.brief else "Warning" if f.tone == "warning" else "Finding",
                on_a_page(f.text),
            )
            for f in found
        ),
        ("Results", results_paragraph(analysis, view, {})),
        ("Methods", paragraph),
        ("Further methods", " ".join(further)),
        *((f"Reference {i}", work) for i, work in enumerate(works, 1)),
        *((f"File {name}", f"SHA-256 {sha}") for name, sha in source.checksums[:MOST_FILES]),
        *in_words(analysis.results.settings, dict(source.choices)).items(),
    ]


def sheets(
    analysis: Analysis,
    view: View,
    names: list[str],
    table: Callable[[str], pd.DataFrame],
    compared: Comparison | None,
) -> tuple[list[Sheet], list[tuple[str, str]]]:
    """Also a line of the summary for each table that is too large."""
    made, too_large = list(_on_screen(analysis, view, compared)), []
    for name in sorted(names, key=lambda name: name != "bands"):
        whole, about = table(name), label(name, analysis.selections.features)
        if name == "reduced":
            about += f". {REDUCED}"
        if name == "consensus" and whole.size > MOST_CELLS:
            places = MOST_CELLS // 10 // whole.shape[1] // len(analysis.selections.runs)
            whole = whole[whole.place <= places]
            about += f": each selector's first {places}. consensus.csv has them all."
        if whole.size > MOST_CELLS or whole.shape[1] > MOST_COLUMNS:
            too_large.append((about, f"Too large for a workbook: see {name}.csv."))
        elif whole.size:
            sheet = (
                Sheet(name, whole, about)
                if name in WIDE
                else _readable(analysis, name, whole, about)
            )
            made.insert(0 if name == "bands" else len(made), sheet)
    return made, too_large


def _readable(analysis: Analysis, name: str, table: pd.DataFrame, about: str) -> Sheet:
    features, spectra = analysis.selections.features, analysis.results.spectra
    if name == "samples":  # after fsviz's own columns come the user's, which stay as they are
        own = table.columns[: table.columns.get_loc("pc1") + 1 + ("pc2" in table)]  # type: ignore[operator]
        return Sheet(
            name, table.rename(columns={c: HEADERS.get(c, c.capitalize()) for c in own}), about
        )
    headers = {c: HEADERS.get(c, c[0].upper() + c[1:].replace("_", " ")) for c in table.columns}
    if name == "features":
        headers |= {"q": "q-value", "qc_rsd": "RSD in the QC pools"}
    if name == "selectors":
        headers |= {"kuncheva": "Kuncheva", "error_k": "k of the error"}
    if name == "forecast":
        headers |= {"low": "Range, from", "high": "Range, to"}
    headers |= {
        c: f"{headers[c]} ({features.symbol})"
        for c in ON_THE_AXIS
        if c in table and features.symbol
    }
    shares = SHARES + ERRORS if spectra and spectra.classes else SHARES
    if spectra and spectra.target and name == "bands":
        headers |= {
            direction_column(analysis): higher_title(analysis),
            "band": headers["band"].replace("Band", features.region.capitalize()),
        }
    if spectra and spectra.task == "regression":
        of = spectra.labels.name
        headers |= {"error": f"RMSE of {of}", "guessing": "RMSE of guessing the mean"}
        headers |= {"truth": f"Measured {of}", "predicted": f"Predicted {of}"}
        table = table.drop(columns="balanced_error", errors="ignore")
    labels = analysis.selections.labels
    words = {
        "selector": labels,
        "measure": {key: measure.label for key, measure in DECLARED.items()},
        "metric": {metric.name: metric.label for metric in METRICS},
        "model": {key: model.label for key, model in LEARNERS.items()},
        "set": SETS,
    }
    table = table.replace({column: known for column, known in words.items() if column in table})
    if "selectors" in table:
        table["selectors"] = [
            ", ".join(labels.get(n, n) for n in names.split(", ")) for names in table.selectors
        ]
    formats = {headers[column]: "0.0%" for column in shares if column in table}
    return Sheet(name, table.rename(columns=headers), about, formats)


def _on_screen(analysis: Analysis, view: View, compared: Comparison | None) -> Iterator[Sheet]:
    """The tables that the page lays out otherwise than any CSV file."""

    def sheet(name: str, table: pd.DataFrame, about: str, form: str = "0.000") -> Sheet:
        return Sheet(
            name,
            table.reset_index(allow_duplicates=True),
            about,
            dict.fromkeys(table.columns, form),
        )

    results, labels = analysis.results, analysis.selections.labels
    if compared:
        yield Sheet("comparison", compared.table, compared.what)
    if results.choice and (classes := list(analysis.target.classes)):
        counts = pd.DataFrame(
            analysis.models.shown(view).performance.cases.confusion,
            classes,
            [f"Predicted {c}" for c in classes],
        )
        yield sheet(
            "confusion", counts.rename_axis("True class"), "The model's held-out predictions", "0"
        )
    if not view.selectors:
        return
    for i, (caption, table) in enumerate(tables.stability_tables(analysis, view).items(), 1):
        yield sheet(f"stability table {i}", table, caption)
    if results.errors:
        name, table = error_name(analysis, view.error), tables.error_by_k_table(analysis, view)
        of = "" if analysis.target.classes else f" of {analysis.target.name}"
        yield sheet(
            "error table",
            table,
            f"{name[0].upper()}{name[1:]}{of}, by k",
            "General" if of else "0.0%",
        )
    names, matrix = agreement(analysis, view)
    if len(names) > 1:
        shown = [labels[name] for name in names]
        yield sheet(
            "agreement",
            pd.DataFrame(matrix, shown, shown).rename_axis("Selector"),
            "Kuncheva agreement between selectors",
        )
    differences = tables.differences_table(analysis, view)
    if len(differences):
        yield sheet(
            "differences", differences, "Differences in Kuncheva stability (resampling precision)"
        )
