"""The title of each main view, and a line on how to read it that is true of what is drawn."""

from fsviz.analysis.agreement import has_k
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.strips import strips
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import listing
from fsviz.figures.overlays import overlays
from fsviz.measures.catalogue import ADJUSTED
from fsviz.views.band_findings import corrected_for, pair_names
from fsviz.views.treatment import treatment_line
from fsviz.views.words import sentence

Caption = tuple[str, str]
REFERENCES = {
    "shuffled": "Thin: with shuffled labels.",
    "separate": "Black dots: on separate halves.",
    "random": "Grey dashes: a random selector.",
    "precision": "Shading: 95% precision.",
    "ties": "Below 0: k cuts a tie.",
}


def stability_caption(analysis: Analysis, view: View, live: bool = False) -> Caption:
    title = "Stability against k" if has_k(analysis, view) else "Stability of the subsets"
    click = "Click to set k." if live and has_k(analysis, view) else ""
    if view.curves == "forecast":
        words = (
            "The share of each list that another study of this size would pick too, beyond luck."
        )
        return "Agreement with another study", sentence(
            words, "Shading is its range." if len(view.selectors) == 1 else "", click
        )
    drawn = {name: overlays(analysis, view, name) for name in view.measures}
    if not (shown := [DECLARED[name] for name in view.measures if drawn[name]]):
        return title, ""
    distances = [measure.label for measure in shown if measure.distance]
    parts = [
        f"High is stable, but low for {listing(distances)}." if distances else "High is stable."
    ]
    if len(distances) == len(shown):
        parts = ["Low is stable: 0 means that every run picks the same features."]
    parts += [words for name, words in REFERENCES.items() if any(name in d for d in drawn.values())]
    if analysis.selections.features.axis is not None and ADJUSTED.keys() & view.measures:
        parts.append("A wider δ can lower stability, since random lists then match more too.")
    return title, sentence(*parts, click)


def map_caption(analysis: Analysis, view: View, live: bool = False) -> Caption:
    if view.map_points == "selectors":
        return "Map", "Selectors that lie close together choose the same features."
    how = " Click or lasso." if view.map_dimensions == 2 else " Click a run."
    return (
        "Map",
        f"A tight cloud is a stable selector.{how if live else ''}",
    )


def _whose_ranks(analysis: Analysis, view: View) -> str:
    labels, voters = analysis.selections.labels, analysis.stability.voters(view.selectors)
    if view.lifted or view.focus:
        return labels[view.lifted] if view.lifted else "the picked runs"
    silent = [labels[name] for name in view.selectors if name not in voters]
    but = f" but {listing(silent, 4)}, which scored almost nothing" if silent else ""
    return f"all the selectors shown{but}"


def spectrum_caption(analysis: Analysis, view: View, live: bool = False) -> Caption:
    rows, spectra = strips(analysis.selections, view), analysis.results.spectra
    subsets = not has_k(analysis, view)
    by = "how often chosen" if subsets else "median rank"
    words = "Dark is chosen most" if subsets else "Dark is best"
    if not all(strip.consensus.scored.all() for strip in rows):
        ranked = all(runs.kind == "full" for strip in rows for runs in strip.pooled)
        words += f", and grey is {'unscored' if ranked else 'never chosen'}"
    pick = bool(live and spectra)
    treated = treatment_line(spectra) if spectra and view.spectrum == "processed" else ""
    if analysis.has_volcano and view.profile == "means":
        title = f"Volcano plot, coloured by {by}"
        return title, sentence(
            treated,
            f"{words}, for {_whose_ranks(analysis, view)}.",
            "Click for the samples." if pick else "",
        )
    if analysis.selections.features.axis is None:
        return f"Leading features, by {by}", sentence(
            f"{words}.", "Click for the samples." if pick else ""
        )
    if view.profile == "difference" and analysis.bands.test:
        nuisance = corrected_for(analysis, view)
        treated = f"Corrected for {nuisance}, as the bands are." if nuisance else ""
    pooled = _whose_ranks(analysis, view)
    title, top = {
        "means": (
            f"Mean spectrum, coloured by {by}" if spectra else "Rank profile",
            f"The thick line is for {pooled}." if len(rows) > 1 else "",
        ),
        "difference": ("Difference spectrum", "A difference beyond the spread is a large one."),
        "scores": ("Scores along the axis", "Each selector's usual score runs from 0 to 1."),
    }[view.profile]
    green = "Green is confirmed."
    if view.pair is not None:
        between = " and ".join(pair_names(analysis, analysis.bands.pairs[view.pair]))
        title, green = f"{title}: {between}", "Green is confirmed for this pair."
    how = "Drag to zoom; click for the samples." if pick else "Drag to zoom."
    any_green = analysis.bands.points(view, view.pair).any()
    return title, sentence(
        treated, f"{words}.", top, green if any_green else "", how if live else ""
    )


CAPTIONS = {"stability": stability_caption, "map": map_caption, "spectrum": spectrum_caption}
