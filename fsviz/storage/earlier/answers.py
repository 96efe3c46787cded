"""What formats 1 and 2 did not store, worked out by the rules of format 2's release."""

from dataclasses import replace

import numpy as np

from fsviz.data import Dataset
from fsviz.design.shuffles import Exchanges
from fsviz.design.specimens import copies
from fsviz.metrics.errors import at_most
from fsviz.notes import note
from fsviz.planning.settings import Settings
from fsviz.storage.earlier.band_test import Contrasts, adjusted_p, uses_welch
from fsviz.storage.earlier.choice import Losses
from fsviz.storage.earlier.format_3 import BandTest, JudgedShuffle, TalliedVerdict, Tally
from fsviz.storage.earlier.replicates import Likeness
from fsviz.study.results import Results
from fsviz.validation.choice import RULES, Candidates
from fsviz.validation.evidence import Selections
from fsviz.validation.records import Choice, ModelChoice

WHICH_REPLICATES = "Which rows are replicates of one specimen, if any?"


def with_roles(data: Dataset, settings: Settings, selections: Selections) -> Dataset:
    """That release set the batch and the test marker apart whenever it opened a study."""
    roles = {settings.batch_column: "batch", settings.test_column: "test marker"}
    barred = {name: role for name, role in roles.items() if name}
    columns = {**data.columns, **{name: data.column(name) for name in barred}}
    others = np.flatnonzero([name not in barred for name in data.features.names])
    data = replace(data, values=data.values[:, others], features=data.features.take(others))
    data = replace(data, columns=columns, roles={**barred, data.labels.name: "target"})  # type: ignore[dict-item]
    if "groups" in dict(data.source.choices):
        return data
    about = [f"“{name}” repeats" for name in barred] + [f"groups, by “{name}”" for name in barred]
    notes = [n for n in data.source.notes if not any(text in n["text"] for text in about)]
    data = replace(data, source=replace(data.source, notes=tuple(notes)))
    if (data.groups_name or "").rpartition(" + ")[2] not in barred:
        return data
    # It then guessed the specimens again, and what it found is in the stored design.
    design = selections.held_out or selections.design
    if not (design and design.replicated):
        return replace(data, groups=None, groups_name=None)
    specimen = design.count + np.arange(len(data.samples))
    specimen[~np.isin(data.row_numbers, settings.omit)] = design.specimen
    return replace(data, groups=(specimen + 1).astype(str), groups_name="specimen")


def band_test(results: Results) -> BandTest:
    described, spectra = results.settings.recipe(results.partition.studied).fit_all()
    contrasts = Contrasts.of(spectra.values, results.design)
    p = adjusted_p(contrasts, results.settings.seed)
    if results.design.quantity:
        return BandTest(p, "correlation", described)
    return BandTest(p, "welch" if uses_welch(contrasts) else "f", described)


def model_choice(results: Results) -> ModelChoice:
    assert results.validation
    candidates, known, settings = (
        Candidates(results.evidence),
        results.validation.resampled,
        results.settings,
    )
    contenders = candidates.contenders()
    predicted = np.array(
        [known.of(contender.selector, contender.place) for contender in contenders]
    )
    sizes = np.array([contender.k for contender in contenders])
    losses = Losses.of(known.losses(predicted), known.row, results.design, sizes)
    by_rule = {
        rule: Choice(
            contenders[losses.choice(rule)],
            None if settings.protocol == "consensus" else losses.corrected(rule, settings.seed),
        )
        for rule in RULES
    }
    wanted = dict.fromkeys([*(choice.candidate for choice in by_rule.values()), candidates.whole])
    return ModelChoice(
        by_rule, tuple(candidates.fit(e) for e in wanted if candidates.columns(e).size)
    )


def judged_error(results: Results) -> float:
    """Format 1 judged every run."""
    assert results.errors
    settings, runs = results.settings, len(results.selections.splits)
    first = runs // settings.repeats if settings.resampling == "kfold" else min(runs, 10)
    errors, judged = (
        results.errors,
        slice((runs if settings.resampling == "batch" else first) or None),
    )
    losses = {name: losses[judged] for name, losses in errors.losses.items()}
    return replace(errors, losses=losses, tested=errors.tested[judged]).best


def verdict(results: Results) -> TalliedVerdict:
    if not results.errors:
        return TalliedVerdict("provisional", note("unfinished"))
    errors = np.array([s.best_error for s in results.shuffles if isinstance(s, JudgedShuffle)])
    planned = results.settings.shuffles
    tally = Tally("design", planned, len(errors), int(at_most(errors, judged_error(results)).sum()))
    hopeless = (tally.as_good + 1) / (max(planned, 19) + 1) > 0.05
    finished = tally.done >= planned or (planned >= 19 and hopeless and tally.done >= 5)
    design = results.selections.design
    if design and (ways := Exchanges.of(design).arrangements) <= 19:
        return TalliedVerdict("cannot_tell", note("too_few_arrangements", count=ways), (tally,))
    if hopeless:
        return TalliedVerdict("nothing_reliable", note("shuffles"), (tally,))
    if not (finished and tally.p <= 0.05):
        return TalliedVerdict(
            "provisional", note("too_few_shuffles" if finished else "unfinished"), (tally,)
        )
    if _replicates_in_doubt(results.partition.studied):
        return TalliedVerdict("cannot_tell", note("replicates"), (tally,), 0.0)
    return TalliedVerdict("reliable", note("shuffles"), (tally,))


def _replicates_in_doubt(data: Dataset) -> bool:
    if any(fact["text"].endswith(WHICH_REPLICATES) for fact in data.source.notes):
        return True
    grouped = data.groups is not None and len(set(data.groups)) < len(data.groups)
    if grouped or str(dict(data.source.choices).get("groups")).casefold() == "none":
        return False
    values = np.where(np.isnan(data.values), data.mean(), data.values)
    if later := [rows[1:] for rows in copies(data)]:
        values = np.delete(values, np.concatenate(later), axis=0)
    return bool(Likeness(values, data.features.axis is not None).set_size(len(data.labels.classes)))
