"""Whether a division of the rows is one of specimens. That takes an id, or rows that are alike."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsviz.data import FEWEST_SPECIMENS, Array, Mask
from fsviz.notes import Note
from fsviz.reading import words
from fsviz.reading.choices import TOGETHER
from fsviz.reading.labels import as_numbers, holds_dates, is_amount, parts_of
from fsviz.reading.log import question
from fsviz.reading.roles.distances import RowDistances, together
from fsviz.reading.roles.divisions import NAME, START, STEM, joined, names_count_scans
from fsviz.reading.table import Table

SMALL = 12  # rows of one specimen; more could be a batch
SLIPS = 0.2  # the share of groups that may hold a second class by mistake
LUCK = 1e-3  # that every group would lie within one class
OR_BATCHES = "specimens_or_batches"
ALONE = "(sample "  # begins the group of a row that has none


@dataclass(frozen=True, eq=False)
class Grouping:
    """One way to divide the rows, and the question that it leaves."""

    name: str
    groups: Array
    is_id: bool = False  # the file itself says that it names specimens
    doubt: Note | None = None

    @cached_property
    def sizes(self) -> Array:
        return np.unique(self.groups, return_counts=True)[1]

    @property
    def count(self) -> int:
        return len(self.sizes)

    @cached_property
    def cells(self) -> Array:
        """Empty where a row has no group."""
        return np.where(np.char.startswith(self.groups, ALONE), "", self.groups)

    @property
    def is_even(self) -> bool:
        return bool(np.bincount(self.sizes)[2:].max(initial=0) >= 0.7 * self.count)

    def or_batches(self) -> "Grouping":
        return replace(self, doubt=question(OR_BATCHES, column=self.name))


@dataclass(frozen=True, eq=False)
class Samples:
    table: Table
    target: str | None = None
    labels: Array | None = None

    @cached_property
    def distances(self) -> RowDistances:
        return RowDistances(self.table.values, self.table.features.axis is not None)

    @cached_property
    def has_classes(self) -> bool:
        return self.labels is not None and self.labels.dtype.kind != "f"

    @cached_property
    def classes(self) -> Array:
        return np.asarray(self.labels) if self.has_classes else np.full(len(self.table.values), "")

    @cached_property
    def classmates(self) -> Mask:
        return together(self.classes)

    def mix(self, groups: Array) -> bool:
        """Whether the target varies within groups, by more than slips or errors of measurement."""
        if self.labels is None or len(set(groups)) == len(groups):
            return False
        _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        if not self.has_classes:
            means = np.bincount(codes, self.labels) / sizes
            within = np.square(self.labels - means[codes]).sum() / (len(codes) - len(sizes))
            return bool(within > self.labels.var() / 10)
        kinds = np.bincount([code for code, _ in set(zip(codes, self.labels, strict=True))])
        return bool((kinds > 1).sum() > max(1, SLIPS * (sizes > 1).sum()))

    def allow_a_study(self, found: Grouping) -> bool:
        """No guess may leave a class one specimen. An id may: that class can be left out."""
        lone = [
            name for name in self.lone_classes(found.groups) if (self.classes == name).sum() > 1
        ]
        most = max(1, len(set(self.classes)) / 2) if found.is_id else 0
        return found.count >= FEWEST_SPECIMENS and len(lone) <= most

    def lone_classes(self, groups: Array) -> list[str]:
        names = sorted(set(self.classes.tolist()) - {""})
        return [name for name in names if len(set(groups[self.classes == name])) < 2]


def has_an_ids_header(found: Grouping, samples: Samples) -> bool:
    name = found.name
    if name not in samples.table.annotations:
        return name == NAME
    called = words.says(
        f"{name} {name.casefold().removesuffix('id')}", f"{words.SPECIMEN} biological"
    )
    about_them = words.says(name, f"{words.CLASS_HINT} {words.COVARIATE} weight")
    return (called and not about_them) or words.says_only(name, "group groups replicate")


def has_counted_scans(found: Grouping, samples: Samples) -> bool:
    """“jar1_a” and “jar1_b”. Serial numbers, as in “OAK.L7”, run further and unevenly."""
    if found.name != STEM or found.sizes.max() > SMALL:
        return False
    names = samples.table.names
    endings = {name[len(stem) :] for name, stem in zip(names, found.groups.tolist(), strict=True)}
    return len(endings) <= found.sizes.max() + 2 and (found.is_even or names_count_scans(names))


def has_settings_after_it(found: Grouping, samples: Samples) -> bool:
    """As in “Q3_1 L514 20x P5”: several parts of letters and digits, each with a few values."""
    if not found.name.startswith((START, f"{NAME} without")):
        return False
    names = zip(samples.table.names, found.groups.tolist(), strict=True)
    ends = [parts_of(whole)[len(parts_of(start)) :] for whole, start in names]
    parts = list(zip(*ends, strict=False))
    lettered = [np.mean([c.isalpha() or c.isdigit() for c in part]) < 0.2 for part in parts]
    few = all(len(set(part)) <= min(SMALL, len(ends) / 4) for part in parts)
    return bool(sum(lettered) >= 2 and lettered[0] and few)


def lies_within_classes(found: Grouping, samples: Samples) -> bool:
    """A column such as the farm. Whatever sets farms apart would pass for the classes' signal."""
    pure = len(set(zip(found.groups, samples.classes, strict=True))) == found.count
    if not (pure and samples.has_classes and found.name in samples.table.annotations):
        return False
    shares = np.unique(samples.classes, return_counts=True)[1] / len(samples.classes)
    luck = np.log((shares ** found.sizes[:, None]).sum(axis=1).clip(1e-300)).sum()
    return bool(luck < np.log(LUCK))


IDS = (has_an_ids_header, has_counted_scans, has_settings_after_it, lies_within_classes)


def judged(name: str, groups: Array, samples: Samples) -> Grouping | None:
    """None if nothing speaks for the division. Its groups may be too few for a study."""
    found, classes = Grouping(name, groups), samples.classes
    if found.count < 3 or (found.sizes > 1).sum() < 2:
        return None
    if len(set(zip(groups, classes, strict=True))) <= len(set(classes)) + 1:
        return None  # the classes again, or families of them
    called = has_an_ids_header(found, samples)
    if not called and _is_measured(found, samples):
        return None
    if "" in found.cells and name not in samples.table.annotations:
        return None  # a part that only some names have
    found = replace(found, is_id=any(rule(found, samples) for rule in IDS))
    if samples.mix(groups):
        return _across_classes(found, samples)
    if not (found.is_id or samples.distances.bind(groups, samples.classmates)):
        return None
    few_and_large = found.count < 10 and len(groups) > SMALL * found.count
    return found.or_batches() if few_and_large and not found.is_id else found


def _is_measured(found: Grouping, samples: Samples) -> bool:
    """A table that is sorted by age counts up too."""
    if as_numbers(found.cells) is None:
        return False
    return is_amount(found.cells) or not (
        found.is_even or closer_than_the_next_number(found, samples)
    )


def closer_than_the_next_number(found: Grouping, samples: Samples) -> bool:
    """Rows of one age are alike too, but no more so than those a year apart."""
    rank = np.unique(np.asarray(as_numbers(found.cells)), return_inverse=True)[1][
        : len(samples.classmates)
    ]
    neighbours = samples.classmates & (np.abs(rank - rank[:, None]) <= 2)
    return samples.distances.bind(found.groups, neighbours)


def _across_classes(found: Grouping, samples: Samples) -> Grouping | None:
    """Specimens under several conditions, specimens numbered within each class, or batches."""
    table, distances = samples.table, samples.distances
    if holds_dates(found.cells) and 3 * found.count <= len(found.groups):
        return None  # the batch, which planning sees to
    if not (found.is_id or found.name in table.annotations):
        return None  # a scrap of the names
    name = f"{samples.target}{TOGETHER}{found.name}"
    apart = Grouping(name, joined(samples.classes, found.groups), found.is_id)
    numbered = samples.has_classes and as_numbers(found.groups) is not None
    repeated = samples.has_classes and (apart.sizes > 1).sum() > 1
    # Replicates repeat the same evidence, so then each group counts once.
    paired = distances.bind(found.groups, ~samples.classmates, found.count if repeated else 0)
    alike = distances.bind(found.groups, samples.classmates)
    either = question(
        "numbered_within_classes", column=found.name, each=apart.count, all=found.count
    )
    subject = words.says(found.name, words.SUBJECT) or (
        found.name == STEM and names_count_scans(table.names)
    )
    if subject and samples.allow_a_study(found) and (paired or not (numbered and repeated)):
        unsure = (numbered and repeated) or (not paired and (numbered or repeated))
        return replace(found, doubt=either if unsure else None)
    with_digits = all(any(map(str.isdigit, group)) for group in set(found.groups.tolist()))
    small_sets = found.is_id or (
        alike and with_digits and apart.is_even and apart.sizes.max() <= SMALL
    )
    if repeated and small_sets and not paired and samples.allow_a_study(apart):
        return replace(apart, doubt=either)
    titled = found.is_id and (subject or words.says(found.name, "id specimen"))
    return found.or_batches() if titled or paired or alike else None


def outermost(found: list[Grouping], samples: Samples) -> Grouping | None:
    """Of nested levels, as scans lie within an aliquot and aliquots within an animal."""
    usable = [grouping for grouping in found if samples.allow_a_study(grouping)]
    if not usable:
        return None
    best = min(usable, key=lambda e: (bool(e.doubt), not e.is_id, as_numbers(e.groups) is not None))
    for outer in sorted(usable, key=lambda grouping: -grouping.count):
        pairs = len(set(zip(best.groups, outer.groups, strict=True)))
        if pairs > best.count * 1.1 or outer.count > best.count * 0.8:
            continue  # it cuts across them, or merges so few that it may do so by chance
        if not outer.doubt:
            best = outer
        elif not words.says(best.name, words.SUBJECT):
            others = samples.classmates & ~together(best.groups)
            best = outer if outer.is_id or samples.distances.bind(outer.groups, others) else best
    return best
