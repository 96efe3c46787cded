"""Gives each column its role, once, before a study. Opening the study guesses nothing."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from fsviz.data import Dataset, InputError, Rankings, Role
from fsviz.design.roles import Columns, RoleEvidence
from fsviz.design.specimens import design_of
from fsviz.notes import Note, note
from fsviz.planning.partition import OnBothSides, Partition
from fsviz.planning.settings import NONE, Settings
from fsviz.planning.treatment import with_treatment
from fsviz.reading.choices import TOGETHER, roles_in
from fsviz.reading.roles.replicates import regrouped
from fsviz.reading.roles.set_marks import held_out_values

OWN_NOTES = ("column", "test_rows_marked", "test_copies_left_out", "test_rows_unusable")
MOST_COLUMNS = 200  # that are examined

SAID = ("name", "batch", "covariate", "nothing")


def prepared(data: Dataset | Rankings, settings: Settings) -> tuple[Dataset | Rankings, Settings]:
    """Both as they are stored, with every default decided."""
    settings = settings.resolved(data)
    if not isinstance(data, Dataset):
        return data, settings
    if data.target is not None:
        data, settings = _with_roles(data, settings)
    return with_treatment(data, settings), settings


def undecided(data: Dataset, settings: Settings) -> Settings:
    """Without what the data would decide anyway, so that it follows a change of target."""
    for name in ("pairing", "adjust", "batch", "test_where"):
        with suppress(InputError):
            opened = settings.model_copy(update={name: None})
            if getattr(prepared(data, opened)[1], name) == getattr(settings, name):
                settings = opened
    return settings


def given_roles(data: Dataset) -> dict[str, str]:
    """Those that the user gave to columns."""
    return roles_in(dict(data.source.choices).get("roles"))


def roles_of(data: Dataset, settings: Settings) -> dict[str, Role]:
    """Of every column beside the features, as far as a set-up with faults allows."""
    if data.target is not None:
        with suppress(InputError):
            return dict(_with_roles(data, settings.resolved(data))[0].roles)
    given = {name: cast(Role, role) for name, role in given_roles(data).items() if role in SAID}
    roles: dict[str, Role] = dict.fromkeys(data.columns, "nothing")
    roles |= {**data.roles, **given}
    if data.groups_name:
        roles[data.groups_name] = "specimen"
    if data.target:
        roles[data.target.name] = "target"
    return roles


def _with_roles(data: Dataset, settings: Settings) -> tuple[Dataset, Settings]:
    notes = [fact for fact in data.source.notes if fact.code not in OWN_NOTES]
    data = replace(data, source=replace(data.source, notes=tuple(notes)))
    offer = None if settings.test_where or settings.test_share else marked_test_rows(data)
    settings = settings.model_copy(update={"test_where": settings.test_where or offer or NONE})
    named = [name for name in (settings.batch_column, settings.test_column) if name]
    data = regrouped(
        _set_apart(data, [*named, *settings.covariates]), [*named, *settings.covariates]
    )
    notes = list(data.source.notes)
    if offer:
        settings, said = _held_out_by_default(data, settings)
        notes += said
    evidence = _evidence_for_roles(data, settings)
    if settings.adjust == (NONE,) and not settings.preset:  # the user sees no confounder in any
        evidence = {
            n: replace(found, role="nothing", why="said") if found.why == "confounded" else found
            for n, found in evidence.items()
        }
    settings = _decided(data, settings, evidence)
    roles = {name: _role(name, found, data, settings) for name, found in evidence.items()}
    notes += [
        note(
            "column",
            "note",
            name=name,
            role=roles[name],
            why=found.why,
            share=found.share,
            p=found.p,
        )
        for name, found in evidence.items()
    ]
    roles[data.labels.name] = "target"
    if data.groups_name:
        roles.setdefault(data.groups_name, "specimen")
    data = replace(data, roles=roles, source=replace(data.source, notes=tuple(notes)))
    if not settings.pairing:
        paired = design_of(Partition.of(data, settings).studied).paired
        settings = settings.model_copy(update={"pairing": "paired" if paired else "unpaired"})
    return data, settings


def marked_test_rows(data: Dataset) -> str | None:
    """A value for `test_where`, if a column marks test rows."""
    if data.test is not None:
        return None
    free = (name for name in data.columns if name not in given_roles(data))
    marks = ((name, held_out_values(name, data.columns[name])) for name in free)
    return next((f"{name}={','.join(values)}" for name, values in marks if values), None)


def _set_apart(data: Dataset, names: list[str]) -> Dataset:
    """A batch, a covariate or a test marker is no feature."""
    if data.labels.name in names:
        raise InputError(f"“{data.labels.name}” is the target, so it can have no other role.")
    columns = {**data.columns, **{name: data.column(name) for name in names}}
    others = np.flatnonzero(~np.isin(data.features.names, names))
    if others.size < len(data.features):
        data = replace(data, values=data.values[:, others], features=data.features.take(others))
    return replace(data, columns=columns)


def _held_out_by_default(data: Dataset, settings: Settings) -> tuple[Settings, list[Note]]:
    """Nobody asked for this test set, so it must not stop the study."""
    try:
        settings, notes = without_test_copies(data, settings)
    except InputError as fault:
        unusable = note("test_rows_unusable", "warning", where=settings.test_where, why=str(fault))
        return settings.model_copy(update={"test_where": NONE}), [unusable]
    return settings, [note("test_rows_marked", where=settings.test_where), *notes]


def without_test_copies(data: Dataset, settings: Settings) -> tuple[Settings, list[Note]]:
    """Leaves out test rows that have a copy or a replicate in training, if others remain."""
    try:
        Partition.of(data, settings)
    except OnBothSides as fault:
        if not fault.numbers:
            raise
        omit = tuple(sorted({*settings.omit, *fault.numbers}))
        left_out = note("test_copies_left_out", count=len(fault.numbers))
        return settings.model_copy(update={"omit": omit}), [left_out]
    return settings, []


def _evidence_for_roles(data: Dataset, settings: Settings) -> dict[str, RoleEvidence]:
    studied = Partition.of(data, settings).studied
    columns, found = Columns(studied, design_of(studied, settings.pairing)), {}
    named, given = {settings.batch_column, *settings.covariates}, given_roles(data)
    for place, name in enumerate(data.columns):
        is_id = data.roles.get(name) == "name" or place >= MOST_COLUMNS
        if given.get(name) in SAID and name != settings.test_column:
            found[name] = columns.as_said(name, cast(Role, given[name]))
        elif name == settings.test_column or held_out_values(name, data.columns[name]):
            found[name] = RoleEvidence("test marker", "marks")
        elif name not in named and is_id:
            found[name] = RoleEvidence("name", "id")
        elif name not in named and data.roles.get(name) == "alias":  # as the reader found
            found[name] = columns.set_aside(name)
        else:
            found[name] = columns.role_of(name)
    return found


def _decided(data: Dataset, settings: Settings, evidence: dict[str, RoleEvidence]) -> Settings:
    def with_role(role: Role) -> list[str]:
        return [name for name, found in evidence.items() if found.role == role]

    whole = [name for name in with_role("batch") if (data.columns[name] != "").all()]
    said = [name for name in with_role("batch") if evidence[name].why == "said"]
    found = [name for name in whole if evidence[name].why in ("dates", "runs")]
    batch = settings.batch or next(iter(said + found), NONE)
    adjust = settings.adjust
    if adjust is None:
        # A second column of dates, or one with gaps, can still be allowed for.
        dated = [name for name in with_role("batch") if evidence[name].why == "dates"]
        related = [name for name in dated if evidence[name].p < 0.01]
        wanted = with_role("covariate") + said + related
        adjust = tuple(name for name in wanted if name != batch)
    return settings.model_copy(update={"batch": batch, "adjust": adjust})


def _role(name: str, evidence: RoleEvidence, data: Dataset, settings: Settings) -> Role:
    if name == settings.batch_column:
        return "batch"
    if name in settings.covariates:
        return "covariate"
    if name == settings.test_column:
        return "test marker"
    if name in str(data.groups_name).split(TOGETHER):
        return "specimen"
    return evidence.role if evidence.role in ("alias", "other outcome", "name") else "nothing"


def prepared_together(
    datasets: list[Dataset], settings: Settings
) -> list[tuple[Dataset, Settings]]:
    """Several properties of the same samples, with the same rows to test on."""
    known = set().union(*(data.row_numbers.tolist() for data in datasets))

    def own(data: Dataset) -> tuple[Dataset, Settings]:
        lacking = known - set(data.row_numbers.tolist())
        omit = tuple(number for number in settings.omit if number not in lacking)
        ready, decided = prepared(data, settings.model_copy(update={"omit": omit}))
        assert isinstance(ready, Dataset)
        return ready, decided

    if settings.test_share:
        fullest = own(max(datasets, key=lambda data: len(data.samples)))
        settings = with_test_rows_fixed(settings, Partition.of(*fullest))
    return list(map(own, datasets))


def with_test_rows_fixed(settings: Settings, partition: Partition) -> Settings:
    """A share would come to other rows with another target, or other preprocessing."""
    if not settings.test_share:
        return settings
    numbers = tuple(partition.data.row_numbers[partition.test_rows].tolist())
    return settings.model_copy(update={"test_numbers": numbers})
