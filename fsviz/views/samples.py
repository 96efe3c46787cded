"""The odd samples and their reasons, for the set-up page, the Samples tab and the report."""

from typing import Literal

import numpy as np
from markupsafe import Markup

from fsviz.analysis.samples import screened
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.figures.caution import cautioned
from fsviz.figures.samples import samples_figure
from fsviz.figures.theme import Figure
from fsviz.study.screening import Screening
from fsviz.views.markup import render

MOST_LISTED = 100
HINT = (
    "Samples that lie close together in the PCA have similar spectra. One beyond a dashed limit is "
    "odd, which is a reason to look at it, and not yet to leave it out."
)


def odd_samples(
    screening: Screening, picked: int | None, buttons: Literal["set-up", "study"] | None
) -> Markup:
    """view.js answers the buttons: at once on the set-up page, and from a study by going there."""
    data, gone = screening.data, screening.sets == "left out"
    odd, chosen = (np.array(screening.flags) != "") & ~gone, data.row_numbers == picked
    tested = screening.sets == "test"
    worst = np.nan_to_num(screening.distances / screening.domain.limits, nan=np.inf).max(axis=1)
    listed = [
        row for row in np.lexsort((-worst, gone, tested, ~chosen)) if (odd | gone | chosen)[row]
    ]
    rows = [
        {
            "number": data.row_numbers[row],
            "name": data.samples[row],
            "set": screening.sets[row],
            "flag": screening.flags[row] or "nothing odd",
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


def samples_tables(analysis: Analysis, view: View, live: bool) -> Markup:
    return odd_samples(screened(analysis, view), view.sample, "study" if live else None)


@cautioned
def study_samples_figure(analysis: Analysis, view: View) -> Figure:
    processed = view.sample_spectra == "processed"
    return samples_figure(screened(analysis, view), view.colour_by, processed, view.sample)
