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


def model_flags(analysis: Analysis, view: View) -> list[str]:
    """For each sample: how the chosen model fails on it, if it does."""
    partition = analysis.results.partition
    flags = [""] * len(partition.data.samples)
    if analysis.results.choice and not analysis.verdict.withholds:
        candidate = analysis.models.published.by_rule[view.model_rule].candidate
        for row, note in mispredicted(analysis.models.candidates.cases(candidate)).items():
            flags[partition.studied_rows[row]] = remarks([note])
    return flags


def samples_tables(analysis: Analysis, view: View, live: bool) -> Markup:
    screening = analysis.samples.screening
    odd = odd_samples(screening, spectra_flags(screening), view.sample, "study" if live else None)
    data = screening.data
    samples = zip(data.row_numbers.tolist(), data.samples, model_flags(analysis, view), strict=True)
    wrong = [(number, name, flag) for number, name, flag in samples if flag]
    listed = render("mispredicted.html", rows=wrong[:MOST_LISTED], count=len(wrong), live=live)
    return Markup("<div>{}{}</div>").format(odd, listed)
