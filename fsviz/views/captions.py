"""The title of each main view, and a line on how to read it that is true of what is drawn."""

from fsviz.analysis.confirmed import stretches
from fsviz.analysis.stability import DECLARED
from fsviz.analysis.strips import strips
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.analysis.wording import has_k
from fsviz.data import listing
from fsviz.figures.overlays import overlays
from fsviz.measures.catalogue import ADJUSTED

Caption = tuple[str, str]

REFERENCES = {
    "shuffled": "Grey is what shuffled labels reach.",
    "separate": "Separate halves are nearer to new samples.",
}


def stability_caption(analysis: Analysis, view: View, live: bool = False) -> Caption:
    title = "Stability against k" if has_k(analysis, view) else "Stability of the subsets"
    drawn = {name: overlays(analysis, view, name) for name in view.measures}
    if not (shown := [DECLARED[name] for name in view.measures if drawn[name]]):
        return title, ""
    distances = [measure.label for measure in shown if measure.distance]
    words = ["High is stable" + f", but low for {listing(distances)}" * bool(distances) + "."]
    if len(distances) == len(shown):
        words = ["Low is stable: 0 means that every run picks the same features."]
    words += [text for name, text in REFERENCES.items() if any(name in d for d in drawn.values())]
    if analysis.selections.features.axis is not None and ADJUSTED.keys() & view.measures:
        words.append("A wider δ can lower stability, since random lists then match more too.")
    return title, " ".join(words + ["Click to set k."] * (live and has_k(analysis, view)))


def map_caption(analysis: Analysis, view: View, live: bool = False) -> Caption:
    if view.map_points == "selectors":
        return "Map", "Selectors that lie close together choose the same features."
    how = " Click or lasso runs." if view.map_dimensions == 2 else " Click a run."
    return "Map", f"A tight cloud is a stable selector. Random only sets the scale.{how * live}"


def spectrum_caption(analysis: Analysis, view: View, live: bool = False) -> Caption:
    rows, spectra = strips(analysis.selections, view), analysis.results.spectra
    subsets = not has_k(analysis, view)
    by = "how often chosen" if subsets else "median rank"
    words = "Dark is chosen most" if subsets else "Dark is best"
    if not all(strip.consensus.scored.all() for strip in rows):
        ranked = all(runs.kind == "full" for strip in rows for runs in strip.pooled)
        words += f", and grey is {'unscored' if ranked else 'never chosen'}"
    pick = bool(live and spectra)
    if analysis.selections.features.axis is None:
        return f"Leading features, by {by}", f"{words}.{' Click for the samples.' * pick}"
    pooled = "the picked runs" if view.focus else "all the selectors shown"
    title, top = {
        "means": (
            f"Mean spectrum, coloured by {by}" if spectra else "Rank profile",
            f"The thick line is for {pooled}, and each strip for one." * (len(rows) > 1),
        ),
        "difference": ("Difference spectrum", "A difference beyond the spread is a large one."),
        "scores": ("Scores along the axis", "Each selector's usual score runs from 0 to 1."),
    }[view.profile]
    green = "Green is confirmed." * bool(stretches(analysis))
    how = f"Drag to zoom{'; click for the samples' * pick}." * live
    return title, " ".join(filter(None, [f"{words}.", top, green, how]))


CAPTIONS = {"stability": stability_caption, "map": map_caption, "spectrum": spectrum_caption}
