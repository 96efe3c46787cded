"""What the findings say of where the samples differ. They name confirmed bands alone."""

import numpy as np

from fsviz.analysis.bands import Band
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import counted, listing
from fsviz.inference.contrasts import Pair
from fsviz.preprocessing.peaks import unsteady as beyond_limit
from fsviz.techniques import Technique, technique_of
from fsviz.views.finding import Action, Finding
from fsviz.views.treatment import breadth_line, treatment_line, unsteady_line
from fsviz.views.words import capitalised, p_text, placed, quoted, sentence

MOST_NAMED, MOST_PAIRS = 4, 6
OUTCOMES = {
    "replicated": "✓ replicates",
    "reversed": "reversed there",
    "absent": "not shown there",
    "lacks_class": "not tested, as it lacks a class",
    "too_few": "not tested, as it has too few specimens",
    "constant": "not tested, as its values do not vary",
}


def absorbs(analysis: Analysis) -> bool:
    return analysis.bands.ordinate in ("absorbance", "transmittance", "reflectance")


def higher_title(analysis: Analysis) -> str:
    if not analysis.target.classes:
        return f"{'Absorption' if absorbs(analysis) else 'Value'} with {analysis.target.name}"
    return "Absorbs more" if absorbs(analysis) else "Higher in"


def pair_names(analysis: Analysis, pair: Pair) -> tuple[str, str]:
    classes = analysis.target.classes
    return classes[pair[0]], "the rest" if pair[1] is None else classes[pair[1]]


def _classes(analysis: Analysis, band: Band) -> tuple[str, ...]:
    """In the order of the codes of the band's effect."""
    return pair_names(analysis, band.pair)[::-1] if band.pair else analysis.target.classes


def higher(analysis: Analysis, band: Band) -> str:
    """The class in which the band is stronger, or how it goes with the quantity."""
    spectra, effect = analysis.results.spectra, band.effect
    if not effect:
        return "unclear" if spectra and spectra.target else ""
    if not (names := _classes(analysis, band)):
        rising = "rises" if analysis.bands.sign * effect.size.value > 0 else "falls"
        return rising if effect.clear else "unclear"
    if effect.clear:
        return names[effect.first]
    undecided = len(names) == 2 or np.isnan(effect.size.value)
    return "unclear" if undecided else f"{names[effect.first]} or {names[effect.second]}"


def size_of(analysis: Analysis, band: Band) -> str:
    """What the effect's size is."""
    if not band.effect or np.isnan(band.effect.size.value):
        return ""
    names = _classes(analysis, band)
    return f"{names[band.effect.first]} − {names[band.effect.last]}, in SD" if names else "r"


def _noun(analysis: Analysis) -> str:
    return analysis.selections.features.region


def _heading(analysis: Analysis) -> str:
    return f"Confirmed {_noun(analysis)}s"


def _places(analysis: Analysis, bands: list[Band], most: int = MOST_NAMED) -> str:
    """With the unit once, unless some go unnamed."""
    if len(bands) > most:
        named = placed(analysis, ", ".join(band.name for band in bands[: most - 1]))
        return f"{named} and {len(bands) - most + 1} more"
    return placed(analysis, listing([band.name for band in bands]))


def described(analysis: Analysis, band: Band) -> str:
    target, direction, about = analysis.target, higher(analysis, band), []
    if band.effect and band.effect.clear and target.classes:
        name = direction if any(map(str.isalpha, direction)) else f"class {direction}"
        about.append(f"{name} absorbs more" if absorbs(analysis) else f"higher in {name}")
    elif band.effect and band.effect.clear:
        subject = "absorption " if absorbs(analysis) else ""
        about.append(f"{subject}{direction} with {target.name}")
    about.append(p_text(band.p_adjusted))
    if band.air == "CO₂":
        about.append("may be CO₂ from the air")
    return f"{placed(analysis, band.name)} ({'; '.join(about)})"


def bands_untested(analysis: Analysis, view: View, bands: list[Band]) -> Finding:
    named = listing([f"{placed(analysis, b.name)} ({b.share:.0%} of runs)" for b in bands])
    noun = _noun(analysis)
    chosen = f"Most often chosen: {named}." if bands else f"No {noun} is in half of the runs."
    return Finding(
        f"{chosen} Confirming a {noun} needs a study of the labelled samples.",
        brief=("Most often chosen, unconfirmed", named or chosen.rstrip(".")),
    )


def bands_withheld(analysis: Analysis, view: View, bands: list[Band]) -> Finding:
    if not bands:
        text = f"No {_noun(analysis)} is confirmed: do not rely on what the selectors chose."
        return Finding(text, brief=(_heading(analysis), "None"))
    named = listing([described(analysis, band) for band in bands], MOST_NAMED)
    return Finding(
        f"The samples do differ at {named}, but see the verdict.",
        brief=(_heading(analysis), f"In doubt: {_places(analysis, bands, 2)}"),
    )


def bands(analysis: Analysis, view: View, bands: list[Band]) -> Finding:
    features, noun = analysis.selections.features, _noun(analysis)
    if not bands:
        return Finding(
            f"No {noun} is confirmed: no single {features.noun} differs by more than luck would "
            "give somewhere. Several together may still predict.",
            brief=(_heading(analysis), "None"),
        )
    named = [described(analysis, band) for band in bands[:MOST_NAMED]]
    if len(bands) > MOST_NAMED:
        named.append(f"{len(bands) - MOST_NAMED} more")
    verb = "is" if len(bands) == 1 else "are"
    brief = f"{len(bands)}: {_places(analysis, bands)}"
    if _technique(analysis).volcano:
        q = analysis.bands.single_features(analysis.bands.is_raw(view)).q
        brief = f"{len(bands)}: {_places(analysis, bands, 3)}. With q ≤ 0.05: {(q <= 0.05).sum()}"
    if bands[0].replication:
        brief += f". {_replicating(bands)} of {len(bands)} replicated"
    return Finding(
        f"{counted(len(bands), noun)} {verb} confirmed: {listing(named)}.",
        brief=(_heading(analysis), brief),
    )


def _replicating(bands: list[Band]) -> int:
    return sum(band.replication.outcome == "replicated" for band in bands if band.replication)


def replication(analysis: Analysis, view: View, bands: list[Band], of_pairs: list[Band]) -> Finding:
    noun, parts = _noun(analysis), []
    if bands:
        confirmed = counted(len(bands), f"confirmed {noun}")
        parts.append(f"The test set replicates {_replicating(bands)} of the {confirmed}.")
    for outcome, words in OUTCOMES.items():
        alike = [b for b in bands if b.replication and b.replication.outcome == outcome]
        if alike and outcome != "replicated":
            parts.append(f"{capitalised(words)}: {_places(analysis, alike)}.")
    if of_pairs:
        parts.append(
            f"Of the {counted(len(of_pairs), noun)} confirmed between pairs of classes, the test "
            f"set replicates {_replicating(of_pairs)}."
        )
    return Finding(sentence(*parts))


def pairs(analysis: Analysis, view: View, bands: list[list[Band]]) -> Finding:
    named = [" and ".join(pair_names(analysis, pair)) for pair in analysis.bands.pairs]
    parted = [
        f"{name} differ most clearly at {placed(analysis, own[0].name)}"
        for name, own in zip(named, bands, strict=True)
        if own
    ]
    text = "; ".join(parted[:MOST_PAIRS]) + ("; and so on." if parted[MOST_PAIRS:] else ".")
    if alike := [name for name, own in zip(named, bands, strict=True) if not own]:
        text += f" No single {_noun(analysis)} is confirmed between {'; or '.join(alike[:3])}"
        text += f"; or {len(alike) - 3} more pairs." if alike[3:] else "."
    return Finding(f"Class by class: {text}", Action.show("Show each pair", tab="pairs"))


def explained(analysis: Analysis, view: View, bands: list[Band]) -> Finding:
    causes = dict.fromkeys(band.explained_by for band in bands)
    clauses = [
        f"“{cause}” explains {_places(analysis, [b for b in bands if b.explained_by == cause], 3)}"
        for cause in causes
    ]
    return Finding(f"Not confirmed, though often chosen: {listing(clauses)}.")


def _technique(analysis: Analysis) -> Technique:
    return technique_of(analysis.studied)


def corrected_for(analysis: Analysis, view: View) -> str:
    """What directions and sizes are without, if anything."""
    test = analysis.bands.test
    removed = test and (test.scatter or test.levelled) and not analysis.bands.is_raw(view)
    return _technique(analysis).nuisance if removed else ""


def scatter(analysis: Analysis, view: View) -> Finding:
    return Finding(
        f"A difference in {_technique(analysis).nuisance} can hide the chemistry or pass for it, "
        f"so {_noun(analysis)}s are tested and described without it.",
        Action.show("Show them with it left in", bands_on="raw"),
    )


def bands_raw(analysis: Analysis, view: View) -> Finding:
    noun, nuisance = _noun(analysis), _technique(analysis).nuisance
    return Finding(
        f"These {noun}s take no account of {nuisance}. A difference there can pass for a {noun}, "
        "or turn its direction round.",
        Action.show(f"Allow for {nuisance}", bands_on="corrected"),
    )


def treatment(analysis: Analysis, view: View) -> Finding:
    return Finding(sentence(treatment_line(analysis.studied), breadth_line(analysis.studied)))


def unsteady(analysis: Analysis, view: View) -> Finding:
    data, settings = analysis.studied, analysis.results.settings
    some = beyond_limit(data.features, settings.qc_limit).any()
    undo = Action.set_up("Study them too", qc_limit="0") if some else None
    return Finding(unsteady_line(data, settings), undo)


def discoveries(analysis: Analysis, view: View, count: int, confirmed: int) -> Finding:
    text = (
        f"{counted(count, 'feature')} {'has' if count == 1 else 'have'} q ≤ 0.05, and {confirmed} "
        f"{'is' if confirmed == 1 else 'are'} confirmed."
    )
    meaning = (
        "Of the former, one in twenty may be false. The chance that any confirmed one is false is "
        "at most 5%."
    )
    if analysis.verdict.withholds and count:
        meaning = "See the verdict before you use the q-values."
    return Finding(sentence(text, meaning if count or confirmed else ""))


def overall_difference(analysis: Analysis, p: float, **highest: int) -> str:
    target, parts = analysis.target, []
    words = {"level": _technique(analysis).level, "gain": "intensity", "slope": "slope"}
    for found in dict.fromkeys(highest.values()):
        alike = [words[name] for name in highest if highest[name] == found]
        many = len(alike) > 1
        if target.classes:
            how = f"{'are' if many else 'is'} highest in {target.classes[found]}"
        else:
            how = f"{'rise' if found else 'fall'}{'' if many else 's'} with {target.name}"
        parts.append(f"{listing(alike)} {how}")
    whose = "samples'" if _noun(analysis) == "feature" else "spectra's"
    return f"The {whose} {', and their '.join(parts)} ({p_text(p)})"


def overall(analysis: Analysis, view: View, p: float, **highest: int) -> Finding:
    return Finding(
        f"{overall_difference(analysis, p, **highest)}. That confirms no {_noun(analysis)}: it may "
        f"come from {_technique(analysis).causes}."
    )


def spread(analysis: Analysis, view: View, widest: int) -> Finding:
    target = analysis.target
    where = f"where {target.name} is {'high' if widest else 'low'}"
    where = f"in {target.classes[widest]}" if target.classes else where
    return Finding(
        f"It is the spread that differs: the samples vary most {where}. A model can use that, but "
        f"it is no {_noun(analysis)}."
    )


def jump(analysis: Analysis, view: View, at: float, differs: bool) -> Finding:
    where = placed(analysis, analysis.selections.features.position(at))
    text = f"The spectra jump at {where}, as where one detector takes over from another."
    if differs:
        text += f" The jump goes with “{analysis.target.name}”, but is no band."
    if analysis.results.settings.chooses_correction:
        return Finding(f"{text} It was removed.")
    return Finding(
        f"{text} The band test leaves it out, but the selectors and the model still see it.",
        Action.set_up("Set up with the detectors joined", first=f"splice {at:.8g}"),
    )


def gaps_follow_target(analysis: Analysis, view: View, features: tuple[str, ...]) -> Finding:
    return Finding(
        f"Whether {listing(quoted(features))} {'was' if len(features) == 1 else 'were'} detected "
        f"at all goes with “{analysis.target.name}”. That is a difference in itself."
    )


def unequal_spreads(analysis: Analysis, view: View, name: str, count: int, small: bool) -> Finding:
    return Finding(
        f"“{name}” has only {count} specimens and varies more than the rest, so only a very large "
        f"difference can be confirmed."
    )


WORDS = {
    wording.__name__: wording
    for wording in (
        bands_untested,
        bands_withheld,
        bands,
        replication,
        pairs,
        explained,
        scatter,
        bands_raw,
        overall,
        spread,
        jump,
        gaps_follow_target,
        unequal_spreads,
        treatment,
        unsteady,
        discoveries,
    )
}
