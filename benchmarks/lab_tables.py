"""Tables as labs keep them, made at random: layouts, kinds of columns, names and languages."""

import io
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fsviz.data import Dataset
from fsviz.planning.roles import roles_of
from fsviz.planning.settings import Settings
from fsviz.reading.choices import Choices
from fsviz.reading.files import File
from fsviz.reading.interpret import interpret
from fsviz.reading.labels import same_partition

Rng = np.random.Generator
# The headers of the name, class, specimen, scan, covariate and date; the classes; and years.
LANGUAGES = (
    "Sample Diagnosis Animal Scan Age Date healthy ill years",
    "ID Group Patient Rep Weight Measured control case kg",
    "Probe Befund Tier Messung Alter Datum gesund krank Jahre",
    "Muestra Grupo Vaca Lectura Peso Fecha sano enfermo kg",
    "Échantillon Statut Arbre Mesure Taille Jour témoin traité cm",
    "Próbka Odmiana Roślina Pomiar Wiek Data biała czarna lat",
)
COVARIATES = ("none", "count", "rounded", "unit", "grade", "decimal")
REPLICATES = ("none", "none", "column", "numbered in class", "written once", "names", "unnamed")
NAMES = ("S{number:03}", "{letter}{within}", "{label}_{within}", "{number}", "")


@dataclass(frozen=True)
class LabTable:
    text: str
    values: np.ndarray
    labels: np.ndarray
    specimens: np.ndarray
    covariate: str | None
    about: str


def _measurements(rng: Rng, specimens: np.ndarray, amount: np.ndarray) -> tuple[np.ndarray, list]:
    """Simulated. The covariate has a band or a feature of its own, and the classes have none."""
    count, scans = specimens.max() + 1, len(specimens)
    if rng.random() < 0.3:
        logs = rng.normal(rng.normal(8, 1.5, 60), 0.3, (count, 60))
        logs[:, 7] += 0.5 * amount
        values = np.exp(logs[specimens] + rng.normal(0, 0.08, (scans, 60))).round(1)
        return values, [f"M{j + 1}" for j in range(60)]
    axis = np.linspace(1100, 2500, 141)
    shapes = np.exp(
        -np.square((axis - rng.uniform(1150, 2450, (12, 1))) / rng.uniform(30, 90, (12, 1)))
    )
    heights = rng.normal(0.3, 0.02, (count, 12))
    heights[:, 0] += 0.06 * amount
    heights = heights[specimens] + rng.normal(0, rng.choice([0.002, 0.006]), (scans, 12))
    values = heights @ shapes + rng.normal(0, 0.0005, (scans, len(axis)))
    header = str(rng.choice(["{:g}", "X{:g}", "{:g} nm"]))
    return values.round(5), [header.format(each) for each in axis]


def _covariate(rng: Rng, kind: str, amount: np.ndarray, unit: str) -> np.ndarray:
    if kind == "grade":
        return np.array(["I", "II", "III", "IV"])[np.digitize(amount, [-0.6, 0.5, 1.6])]
    if kind == "unit":
        return np.array([f"{max(1, round(8 + 2 * each))} {unit}" for each in amount])
    scale, digits = {"count": (1.5, 0), "rounded": (rng.choice([4, 25]), 0), "decimal": (2, 1)}[
        kind
    ]
    return np.array([f"{round(scale * (4 + each), digits):g}" for each in amount])


def lab_table(seed: int) -> LabTable:
    rng = np.random.default_rng([11, seed])
    name, target, specimen, scan, covariate, date, *classes, unit = rng.choice(LANGUAGES).split()
    kind, replicates, naming = (str(rng.choice(each)) for each in (COVARIATES, REPLICATES, NAMES))
    count, scans = int(rng.integers(24, 60)), 1 if replicates == "none" else int(rng.integers(2, 5))
    ill = np.sort(np.arange(count) % 2)
    ill = ill if rng.random() < 0.5 else rng.permutation(ill)
    amount = rng.normal(1.6 * ill - 0.3, 0.8) * (kind != "none")
    specimens, repeat = np.divmod(np.arange(count * scans), scans)
    values, headers = _measurements(rng, specimens, amount)
    within = np.array([(ill[: i + 1] == ill[i]).sum() for i in range(count)])
    labels = np.array(classes)[ill]

    def names(form: str) -> list[str]:
        return [
            form.format(number=i + 1, within=within[i], label=labels[i], letter="KP"[ill[i]])
            for i in range(count)
        ]

    columns: dict[str, np.ndarray] = {}
    if replicates == "names":
        endings = rng.choice(
            [
                ["_1", "_2", "_3", "_4"],
                ["-a", "-b", "-c", "-d"],
                [*[" rep1", " rep2", " rep3", " rep4"]],
            ]
        )
        columns[name] = np.char.add(
            np.array(names(naming or "S{number}"))[specimens], endings[repeat]
        )
    elif naming and scans == 1:
        columns[name] = np.array(names(naming))
    columns[target] = labels[specimens]
    if replicates in ("column", "written once"):
        columns[specimen] = np.array(names(naming or "{number}"))[specimens]
    elif replicates == "numbered in class":
        columns[specimen] = within[specimens].astype(str)
    if replicates == "written once":
        columns = {n: np.where(repeat == 0, cells, "") for n, cells in columns.items()}
    if scans > 1 and replicates != "unnamed" and rng.random() < 0.4:
        columns[scan] = (repeat + 1).astype(str)
    if kind != "none":
        columns[covariate] = _covariate(rng, kind, amount, unit)[specimens]
    if rng.random() < 0.3:
        columns[date] = np.array([f"2024-05-{11 + day}" for day in rng.integers(0, 4, count)])[
            specimens
        ]
    order = np.arange(len(specimens))
    if replicates != "written once" and rng.random() < 0.3:
        order = rng.permutation(order)
    parts = [pd.DataFrame(columns), pd.DataFrame(values, columns=headers)]
    table = pd.concat(parts[:: rng.choice([1, 1, 1, -1])], axis=1).iloc[order]
    turned = bool(rng.random() < 0.25) and table.columns[0] in columns
    return LabTable(
        _saved(rng, table, turned),
        values[order],
        labels[specimens][order],
        specimens[order],
        covariate if kind != "none" else None,
        f"{replicates} replicates, names {naming!r}, covariate {kind}, {target}, turned {turned}",
    )


def _saved(rng: Rng, table: pd.DataFrame, turned: bool) -> str:
    separator = str(rng.choice([",", ";", "\t"]))
    text = (
        table.T.to_csv(sep=separator, header=False)
        if turned
        else table.to_csv(sep=separator, index=False)
    )
    text = text.replace(".", ",") if separator == ";" else text
    return ("Spring campaign\n\n" if rng.random() < 0.2 else "") + text


def outcome(table: LabTable) -> tuple[str, list[str], list[str]]:
    """Right, asked, wrong or refused; what is wrong; and the questions."""
    reading = interpret([File("table.csv", lambda: io.BytesIO(table.text.encode()))], Choices())
    data, asked = reading.data, reading.questions
    if not isinstance(data, Dataset):
        return "refused", [str(reading.fault)], asked
    if data.values.shape != table.values.shape or not np.allclose(data.values, table.values):
        return (
            "asked" if {"samples_in", "header_rows", "include"} & {*asked} else "wrong",
            ["layout"],
            asked,
        )
    groups = np.arange(len(data.samples)) if data.groups is None else data.groups
    wrong = []
    if data.target is None or not same_partition(data.labels.values, table.labels):
        wrong.append("target")
    elif not same_partition(groups, table.specimens):
        wrong += [
            "groups",
            f"{len(set(groups))} by {data.groups_name}, not {len(set(table.specimens))}",
        ]
    elif table.covariate and roles_of(data, Settings()).get(table.covariate) != "covariate":
        wrong.append("covariate")
    return "right" if not wrong else "asked" if wrong[0] in asked else "wrong", wrong, asked


def score(count: int, verbose: bool = True) -> Counter:
    outcomes = Counter()
    for seed in range(count):
        found, wrong, asked = outcome(table := lab_table(seed))
        outcomes.update([found, *["questions"] * len(asked)])
        if verbose and found != "right":
            print(f"  {found:8}{seed}: {wrong} {asked}; {table.about}")
    return outcomes
