"""The odd samples and their reasons, for the set-up page, the Samples tab and the report."""

from typing import Literal

import numpy as np
from markupsafe import Markup

from fsviz.analysis.samples import mispredicted
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.prediction.screening import Screening
from fsviz.views.markup import render
from fsviz.views.notes import remarks

MOST_LISTED = 100
HINT = (
    "Samples that lie close together in the PCA are alike. One beyond a dashed limit is "
    "odd, which is a reason to look at it, and not yet to leave it out."
)


def odd_samples(
    screening: Screening,
    flags: list[str],
    picked: int | None,
    buttons: Literal["set-up", "study"] | None,
) -> Markup:
    """view.js answers the buttons: at once on the set-up page, and from a study by going there."""
    data, gone = screening.data, screening.sets == "left out"
    odd, chosen = (np.array(flags) != "") & ~gone, data.row_numbers == picked
    tested = screening.sets == "test"
    worst = np.nan_to_num(screening.ratios, nan=np.inf).max(axis=1)
    listed = [
        row for row in np.lexsort((-worst, gone, tested, ~chosen)) if (odd | gone | chosen)[row]
    ]
    rows = [
        {
            "number": data.row_numbers[row],
            "name": data.samples[row],
            "set": screening.sets[row],
            "flag": flags[row] or "nothing odd",
            "picked": chosen[row],
        }
        for row in listed[:MOST_LISTED]
    ]
    training = data.row_numbers[odd & (screening.sets == "training")].tolist()
    return render(
        "samples.html",
        rows=rows,
        odd=int(odd.sum()),
        gone=int(gone.sum()),
        total=len(gone),
        more=len(listed) > MOST_LISTED,
        training=training,
        buttons=buttons,
    )


def spectra_flags(screening: Screening) -> list[str]:
    """What is odd about each sample's values."""
    return [remarks(screening.flags(row)) if odd else "" for row, odd in enumerate(screening.odd)]


def study_flags(analysis: Analysis, view: View) -> list[str]:
    """And about how the chosen model did on it."""
    flags, rows = spectra_flags(analysis.samples.screening), analysis.results.partition.studied_rows
    if analysis.results.choice and not analysis.verdict.withholds:
        candidate = analysis.models.published.by_rule[view.model_rule].candidate
        for row, note in mispredicted(analysis.models.candidates.cases(candidate)).items():
            flags[rows[row]] = "; ".join(filter(None, [flags[rows[row]], remarks([note])]))
    return flags


def samples_tables(analysis: Analysis, view: View, live: bool) -> Markup:
    flags = study_flags(analysis, view)
    return odd_samples(analysis.samples.screening, flags, view.sample, "study" if live else None)
