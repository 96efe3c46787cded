"""Replicates, batches and the other columns, on data whose design is known."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import fsviz
from fsviz.cli.inspect import facts_of
from fsviz.notes import with_code
from fsviz.reading.arrays import dataset_of
from fsviz.reading.choices import Choices
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import interpret
from fsviz.reading.labels import same_partition
from fsviz.reading.roles.replicates import regrouped
from fsviz.reading.roles.set_marks import held_out_values
from fsviz.storage.stored_choices import upgraded_choices

AXIS = np.arange(1000, 1200, 2)
PIGS = np.repeat(np.arange(12), 4)
FEED = np.where(PIGS < 6, "hay", "oats")
ALONE = np.arange(48)


def noise(specimens, seed=0, features=100, apart=0.3):
    """Rows that are alike where `specimens` is the same."""
    rng, codes = np.random.default_rng(seed), np.unique(specimens, return_inverse=True)[1]
    own = rng.normal(size=(codes.max() + 1, features))[codes]
    return (own + rng.normal(0, apart, own.shape)).round(3)


def frame(values, headers=AXIS, **columns):
    return pd.concat([pd.DataFrame(columns), pd.DataFrame(values, columns=headers)], axis=1)


def said(data, code):
    return with_code(data.source.notes, code)


def codes(data, *levels):
    return [note.code for note in data.source.notes if note.level in levels]


@pytest.fixture
def read(tmp_path):
    def saved(table, **choices):
        table.to_csv(tmp_path / "table.csv", index=False)
        return fsviz.read(tmp_path / "table.csv", **choices)

    return saved


@pytest.mark.parametrize(
    "sizes", [[4] * 24, [3] * 500, [2] * 40, [2, 3, 4, 5, 3, 2, 4] * 2, [12] * 10, [25] * 8]
)
def test_unnamed_replicates_are_grouped_in_any_order(read, sizes):
    pigs = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    data = read(frame(noise(pigs), label=pigs % 2))
    assert same_partition(data.groups, pigs) and not data.groups_in_doubt
    assert said(data, "unnamed_replicates").level == "question"
    assert said(data, "replicates_together")["count"] == len(sizes)


def test_replicates_are_found_among_the_most_rows_in_little_memory():
    pigs = np.random.default_rng(0).permutation(np.arange(20_000) // 4)
    values = noise(pigs, features=40, apart=0.1)
    tracemalloc.start()
    data = dataset_of(values, pigs % 2, None, None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert same_partition(data.groups, pigs)
    assert peak < 20_000**2  # a byte for each pair of rows


def test_weak_replicates_show_over_thousands_of_features():
    pigs = np.random.default_rng(0).permutation(np.arange(900) // 3)
    data = dataset_of(noise(pigs, features=3000, apart=2.2), pigs % 2, None, None)
    assert same_partition(data.groups, pigs)


@pytest.mark.parametrize("rows", [12, 30, 100, 1500])
@pytest.mark.parametrize("factors", [2, 5, 100])
def test_independent_rows_are_not_grouped(rows, factors):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(rows, factors)) @ rng.normal(size=(factors, 100))
        classes = np.arange(rows) % 3
        data = dataset_of(values + 50 * noise(classes, apart=0), classes, None, AXIS)
        assert data.groups is None and not codes(data, "question", "warning")


def test_saying_none_against_the_evidence_is_a_warning(read):
    data = read(frame(noise(PIGS), label=FEED), groups="none")
    assert data.groups is None and codes(data, "question", "warning") == ["replicates_ignored"]
    assert not codes(read(frame(noise(ALONE), label=FEED), groups="none"), "warning")


@pytest.mark.parametrize("groups", ["alike rows", "every 4 rows"])
def test_an_answer_closes_the_question(read, groups):
    data = read(frame(noise(PIGS), label=FEED), groups=groups)
    assert same_partition(data.groups, PIGS) and not codes(data, "question", "warning")


def test_every_few_rows_counts_the_rows_of_the_file(read):
    labels = np.where(ALONE == 1, "", FEED)
    data = read(frame(noise(ALONE), label=labels), groups="every 4 rows")
    assert same_partition(data.groups, np.delete(PIGS, 1))


@pytest.mark.parametrize("groups", ["Hof + Nr", ["Hof", "Nr"]])
def test_several_columns_name_a_specimen_together(read, groups):
    table = frame(noise(ALONE), label=FEED, Hof=PIGS % 3, Nr=PIGS // 3)
    assert same_partition(read(table, groups=groups).groups, PIGS)


@pytest.mark.parametrize("days", [np.arange(80) // 10, np.arange(240) // 30])
@pytest.mark.parametrize("mixed", [0.1, 0.5])
def test_a_day_may_be_a_specimen_or_a_batch(read, days, mixed):
    labels = (days + (np.random.default_rng(0).random(len(days)) < mixed)) % 2
    table = frame(noise(days, apart=2), label=labels, Jour=[f"j{day}" for day in days])
    data = read(table)
    assert same_partition(data.groups, days) and data.groups_in_doubt
    assert dict(said(data, "specimens_or_batches").data) == {"column": "Jour"}
    assert not read(table, groups="Jour").groups_in_doubt

    batched = regrouped(data, ["Jour"])
    assert (batched.groups, batched.groups_in_doubt) == (None, False)
    assert same_partition(batched.columns["Jour"], days) and not codes(batched, "question")


def test_too_few_groups_stay_among_the_columns(read):
    data = read(frame(noise(ALONE % 4, apart=1.5), label=FEED, Tag=ALONE % 4 + 7))
    assert data.groups is None and not codes(data, "question")
    assert "Tag" in data.columns and "Tag" not in data.roles


def test_the_specimen_is_found_inside_a_batch(read):
    data = read(frame(noise(PIGS), label=FEED, Stall=PIGS // 2, Gris=PIGS))
    assert data.groups_name == "Stall"
    data = regrouped(data, ["Stall"])
    assert data.groups_name == "Gris" and set(data.columns) == {"Stall"}


@pytest.mark.parametrize("header", ["Malic_acid", "Alter"])
def test_an_amount_never_names_specimens(read, header):
    people = np.arange(240) // 2
    amounts = np.random.default_rng(0).normal(55, 8, 120).round()[people]
    values = noise(people) + np.outer(amounts, np.hanning(100)) / 4
    amounts = amounts / 10 if header == "Malic_acid" else amounts
    table = frame(values, Wer=[f"k{i}" for i in people], label=people % 2, **{header: amounts})
    data = read(table)
    assert same_partition(data.groups, people) and not data.groups_in_doubt
    assert header in data.columns and header not in data.roles


@pytest.mark.parametrize("form", ["Q{}_{} L{} {}x P5", "Q{}-{}_{}nm_{}s"])
def test_settings_after_the_specimen_do_not_split_it(read, form):
    lasers, powers = np.resize([514, 514, 660, 830], 48), np.resize([20, 50, 50], 48)
    names = list(map(form.format, PIGS // 6, PIGS % 6, lasers, powers))
    data = read(frame(noise(PIGS * 1000 + lasers), name=names, label=FEED))
    assert same_partition(data.groups, PIGS)


def test_bookkeeping_is_nothing_and_the_rest_is_left_open(read):
    rng = np.random.default_rng(0)
    columns = {
        "Nr.": ALONE + 1,
        "Probe": [f"x{i}" for i in rng.permutation(48)],
        "Gris": [f"g{pig}" for pig in PIGS],
        "Messung": ALONE % 4 + 1,
        "label": FEED,
        "Alter": rng.integers(20, 70, 12)[PIGS],
        "Ort": np.array(["Nord", "Süd"])[PIGS % 2],
    }
    data = read(frame(noise(PIGS), **columns))
    assert set(data.columns) == {"Nr.", "Probe", "Messung", "Alter", "Ort"}
    assert data.roles == dict.fromkeys(["Nr.", "Probe", "Messung"], "name")


@pytest.mark.parametrize("header", ["Scan", "Messung"])
def test_scan_numbers_are_no_classes(read, header):
    table = frame(noise(PIGS), Baum=[f"T{pig}" for pig in PIGS], Holz="oak", **{header: ALONE % 4})
    data = read(table.sample(frac=1, random_state=0))
    assert data.target is None and said(data, "one_class")["value"] == "oak"


@pytest.mark.parametrize("header", ["X__1", "time", "y", "Glukose"])
@pytest.mark.parametrize("digits", [0, 2])
def test_a_lone_column_of_numbers_is_the_quantity(read, header, digits):
    amounts = np.random.default_rng(0).uniform(50, 900, 48).round(digits)
    assert read(frame(noise(ALONE), **{header: amounts})).y.tolist() == amounts.tolist()


@pytest.mark.parametrize("form", ["s{pig}_{letter}", "{pig} Run{letter}", "x{i}_{scan}"])
def test_scraps_of_names_are_no_classes(read, form):
    names = [form.format(i=i, pig=i // 4, letter="abcd"[i % 4], scan=i % 4) for i in ALONE]
    assert read(frame(noise(PIGS), Sample=names)).target is None


@pytest.mark.parametrize(
    ("name", "column", "marks"),
    [
        ("set", ["Train", "test", "validation"], ["test"]),
        ("x", ["cal", "val"], ["val"]),
        ("train", ["1", "1", "0"], ["0"]),
        ("is_test", ["False", "False", "True"], ["True"]),
        ("calving", ["1", "0"], []),
        ("origin", ["Calabria", "Valencia"], []),
        ("test", ["1", "0"], []),
    ],
)
def test_marks_of_test_rows(name, column, marks):
    assert held_out_values(name, np.array(column)) == marks


def test_a_marker_of_ones_is_not_the_class(read):
    data = read(frame(noise(ALONE), train=(ALONE < 36).astype(int), fat=np.cos(ALONE)))
    assert data.labels.name == "fat" and "train" in data.columns


def test_quality_controls_are_left_out_if_two_classes_remain(read, tmp_path):
    labels = np.where(ALONE % 8 == 0, "Pooled QC", np.where(ALONE % 8 == 1, "blank", FEED))
    table = frame(noise(ALONE), label=labels)
    data = read(table)
    assert data.classes == {"hay": 18, "oats": 18} and said(data, "quality_controls")["count"] == 12
    files = on_disk([tmp_path / "table.csv"])
    assert facts_of(interpret(files, Choices()), files, Choices())["samples"] == 48
    for undone in ({"leave_out": "none"}, {"leave_out": []}, upgraded_choices({}, 2)):
        assert len(read(table, **undone).samples) == 48
    assert len(read(table[FEED == "hay"]).classes) == 3


WORDS = ["".join(np.random.default_rng(i).choice(list("bdfgklmnprst"), 6)) for i in range(40)]
PEAKS = np.exp(noise(ALONE, features=40)).round(3)


@pytest.mark.parametrize("names", [WORDS, [f"met_{word}" for word in WORDS]])
def test_what_describes_the_samples_is_outside_the_block(read, names):
    rng = np.random.default_rng(0)
    about = {"Masse": rng.normal(70, 9, 48).round(1), "label": FEED}
    about |= {"Alter": rng.integers(20, 70, 48), "Geschlecht": rng.integers(0, 2, 48)}
    table = frame(PEAKS, names, **about)
    data = read(table)
    assert list(data.features.names) == names
    assert set(data.columns) == {"Masse", "Alter", "Geschlecht"} and not data.roles
    assert list(read(table, include="Alter").features.names) == ["Alter", *names]
    assert len(read(table, **upgraded_choices({}, 2)).features) == 43


@pytest.mark.parametrize("place", [0, 20, 39])
def test_a_measured_marker_stays_however_well_it_separates(read, place):
    values = PEAKS.copy()
    values[:, place] += 50 * (FEED == "hay")
    assert np.array_equal(read(frame(values, WORDS, label=FEED)).values, values)


@pytest.mark.parametrize(
    ("target", "leak"),
    [(FEED, (FEED == "hay") + 0.5), (2 + np.cos(ALONE), 20 + 10 * np.cos(ALONE))],
)
def test_the_target_in_another_form_is_set_aside(read, target, leak):
    table = frame(PEAKS, WORDS, y=target, Kennzahl=leak)
    data = read(table)
    assert np.array_equal(data.values, PEAKS) and data.roles == {"Kennzahl": "alias"}
    assert said(data, "gives_target_away")["names"] == ("Kennzahl",)
    assert "Kennzahl" in read(table, include="Kennzahl").features.names


def test_labels_without_ids_need_a_yes(tmp_path):
    frame(noise(ALONE)).to_csv(tmp_path / "spectra.csv", index=False)
    pd.DataFrame({"label": FEED}).to_csv(tmp_path / "labels.csv", index=False)
    with pytest.raises(fsviz.InputError, match=r"labels\.csv has no ids"):
        fsviz.read(tmp_path)
    for agreed in ({"join_by_order": True}, upgraded_choices({}, 1)):
        assert fsviz.read(tmp_path, **agreed).labels.values.tolist() == FEED.tolist()
    assert fsviz.read(tmp_path, join_by_order=False).target is None
