"""Tables as labs keep them, whose truth is known. The benchmark `reader` has more."""

import io
import tarfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import fsviz
from benchmarks.lab_tables import lab_table, outcome
from fsviz.cli.inspect import facts_of
from fsviz.planning.roles import prepared, roles_of
from fsviz.planning.settings import Settings
from fsviz.reading.choices import Choices
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import interpret
from fsviz.reading.labels import as_numbers, same_partition

AXIS = np.arange(1100, 2500, 20)
TREES = np.repeat(["oak", "elm"], 18)


def spectra(count=36, seed=0):
    rng = np.random.default_rng(seed)
    shapes = np.exp(-np.square((AXIS - np.linspace(1150, 2450, 12)[:, None]) / 70))
    return pd.DataFrame((rng.normal(0.3, 0.02, (count, 12)) @ shapes).round(5), columns=AXIS)


def peaks(features=50, samples=12):
    rng = np.random.default_rng(0)
    return rng.lognormal(rng.normal(10, 2, (features, 1)), 0.2, (features, samples)).round(1)


def inspected(*paths, **choices):
    files, checked = on_disk(list(paths)), Choices.checked(choices)
    return facts_of(interpret(files, checked), files, checked)


@pytest.fixture
def saved(tmp_path):
    def save(table, name="table.csv", **options):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        table.to_csv(tmp_path / name, **{"index": False} | options)
        return tmp_path / name

    return save


def test_random_tables_are_read_rightly_or_asked_about():
    outcomes = Counter(outcome(lab_table(seed))[0] for seed in range(1000, 1120))
    assert outcomes["right"] >= 108 and outcomes["wrong"] + outcomes["refused"] <= 1


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1 year", "7 years"], [1, 7]),
        (["6y 6m", "18 months"], [6.5, 1.5]),
        (["1,5 kg", "800 g"], [1500, 800]),
        (["<0.5", "2.5", ">90"], [0.25, 2.5, 90]),
        (["1a", "1b", "2a"], None),
    ],
)
def test_a_number_with_its_unit_is_a_number(cells, numbers):
    found = as_numbers(np.array(cells))
    assert found is None if numbers is None else found.tolist() == numbers


def test_features_and_roles_read_any_rectangle(saved):
    names = [f"{first}{second}ol" for first in "bdfg" for second in "aeiou"]
    table = pd.DataFrame(peaks(36, 20), columns=names).assign(tree=TREES)
    path, roles = saved(table), {"baol": "covariate", "tree": "target", "fiol": "nothing"}
    facts = inspected(path, features="biol:gool", roles=roles)
    assert (facts["features"], facts["target"]) == (16, "tree")
    assert {name: facts["roles"][name] for name in roles} == roles
    assert inspected(path, features="3:19", roles="baol=covariate,fiol=nothing")["features"] == 16
    study = fsviz.run_study(
        table, "tree", features="biol:gool", roles=roles, selectors="anova_f", repeats=1, shuffles=0
    )
    assert len(study.table("features")) == 16


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"features": "a:b"}, "names no two"),
        ({"roles": "x=batch"}, "no column “x”"),
        ({"roles": "tree=boss"}, "COLUMN=ROLE"),
    ],
)
def test_a_wrong_mark_or_role_is_named(saved, choice, words):
    with pytest.raises(fsviz.InputError, match=words):
        fsviz.read(saved(spectra().assign(tree=TREES)), **choice)


def test_a_clean_file_has_no_question_and_a_doubtful_one_names_it(saved):
    table = spectra().assign(diagnosis=TREES)
    assert inspected(saved(table))["questions"] == []
    table = spectra().assign(Holz=TREES, Ort=["Nord", "Süd"] * 18)
    assert inspected(saved(table))["questions"] == ["target"]


@pytest.mark.parametrize("adjust", [None, "none"])
def test_farms_within_classes_are_held_out_whole(saved, adjust):
    farms = np.random.default_rng(0).permutation(18) % 4
    farms = [f"{'ABCD'[farm]}{tree[0]}" for farm, tree in zip([*farms, *farms], TREES, strict=True)]
    data = fsviz.read(saved(spectra().assign(label=TREES, Hof=farms)))
    assert same_partition(prepared(data, Settings(adjust=adjust))[0].groups, np.array(farms))


@pytest.mark.parametrize(
    ("choices", "settings"), [({"roles": {"day": "nothing"}}, {}), ({}, {"adjust": "none"})]
)
def test_a_date_that_matches_the_classes_has_a_way_out(choices, settings):
    table = spectra().assign(tree=TREES, day=np.repeat(["2024-03-11", "2024-03-12"], 18))
    table.loc[:17, 1700] += 0.2
    quick = {"selectors": "anova_f", "repeats": 1, "shuffles": 0}
    assert fsviz.run_study(table, "tree", **quick).table("findings").code[0] == "cannot_tell"
    freed = fsviz.run_study(table, "tree", **quick | choices | settings)
    assert freed.table("findings").code[0] == "reliable"


def test_likeness_is_checked_on_top_of_an_id(saved):
    animals, rng = np.arange(96) // 8, np.random.default_rng(0)
    table = spectra(12).iloc[animals].reset_index(drop=True) + rng.normal(0, 1e-3, (96, len(AXIS)))
    table = table.assign(
        label=np.array(["oak", "elm"])[animals % 2], sample=[f"s{i // 2}" for i in range(96)]
    )
    assert same_partition(fsviz.read(saved(table)).groups, animals)


def test_sheets_named_for_training_and_testing_are_that(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for seed, (sheet, count) in enumerate({"Calibration set": 36, "External test": 9}.items()):
            fat = np.random.default_rng(seed).normal(9, 1, count)
            spectra(count, seed).assign(fat=fat).to_excel(book, sheet_name=sheet, index=False)
    data = fsviz.read(tmp_path / "book.xlsx")
    assert data.labels.name == "fat" and roles_of(data, Settings())["sheet"] == "test marker"
    facts = inspected(tmp_path / "book.xlsx")
    assert (facts["samples"], facts["test_samples"], facts["questions"]) == (36, 9, [])


@pytest.mark.parametrize("name", ["all.tar", "all.tar.gz"])
def test_a_tar_is_read_as_its_folder_is(tmp_path, name):
    with tarfile.open(tmp_path / name, "w:gz" if name.endswith("gz") else "w") as archive:
        for number, row in spectra().iterrows():
            text, member = (
                row.to_csv(header=False).encode(),
                tarfile.TarInfo(f"{TREES[number]}/s{number}.csv"),
            )
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    assert fsviz.read(tmp_path / name).classes == {"elm": 18, "oak": 18}


def test_a_folder_for_each_specimen(tmp_path, saved):
    for number in range(12):
        folder = f"{TREES[3 * number]}_{number:02}"
        saved(spectra(3, number), f"{folder}/scans.csv", header=False)
        saved(pd.Series(AXIS), f"{folder}/axis.csv", header=False)
        saved(pd.DataFrame({"height": [10 + number**2]}).assign(by="me"), f"{folder}/about.csv")
    data = fsviz.read(tmp_path)
    assert data.classes == {"elm": 18, "oak": 18} and len(set(data.groups)) == 12
    assert data.features.axis.tolist() == AXIS.tolist() and "height" in data.columns


def test_what_describes_the_peaks_is_no_sample(saved):
    rng, values = np.random.default_rng(1), peaks()
    about = {
        "row ID": rng.permutation(900)[:50],
        "row m/z": rng.uniform(80, 900, 50),
        "row retention time": rng.uniform(1, 9, 50),
        "adduct": "",
    }
    areas = pd.DataFrame(values, columns=[f"{TREES[3 * i]}_{i} Peak area" for i in range(12)])
    assert np.array_equal(
        fsviz.read(saved(pd.concat([pd.DataFrame(about), areas], axis=1))).values, values.T
    )


def test_of_several_blocks_for_each_sample_one_is_read_and_asked_about(saved):
    values, names = peaks(), [f"{TREES[3 * i]}_{i}" for i in range(12)]
    table = pd.DataFrame(
        {"Protein": [f"db|Q{j}|P" for j in range(50)], "Gene": [f"G{j}" for j in range(50)]}
    )
    table[[f"Peptides {name}" for name in names]] = np.random.default_rng(0).poisson(8, (50, 12))
    table[[f"Intensity {name}" for name in names]] = values
    path = saved(table, "proteins.tsv", sep="\t")
    assert (
        np.array_equal(fsviz.read(path).values, values.T)
        and "sheet" in inspected(path)["questions"]
    )


def test_a_second_files_length_turns_a_bare_matrix(tmp_path, saved):
    values = np.random.default_rng(0).random((40, 12)).round(3)
    saved(pd.DataFrame(values), "x.csv", header=False)
    saved(
        pd.Series(np.linspace(1, 2, 40) ** 3).sample(frac=1, random_state=0), "y.csv", header=False
    )
    assert np.array_equal(fsviz.read(tmp_path, join_by_order=True).values, values)


def test_ids_are_matched_as_r_changed_them_or_shown_from_both_sides(tmp_path, saved):
    saved(
        pd.DataFrame(peaks(), columns=[f"X{i}.L" for i in range(10, 22)]).rename("g{}".format),
        index=True,
    )
    saved(
        pd.DataFrame({"sample": [f"{i}-L" for i in range(10, 22)], "class": TREES[::3]}),
        "sheet.csv",
    )
    assert fsviz.read(tmp_path).classes == {"elm": 6, "oak": 6}
    saved(
        pd.DataFrame({"sample": [f"leaf{i}" for i in range(12)], "class": TREES[::3]}), "sheet.csv"
    )
    with pytest.raises(fsviz.InputError, match=r"“leaf0”.*“X10\.L”|“X10\.L”.*“leaf0”"):
        fsviz.read(tmp_path, samples_in="columns")


def test_spectra_one_after_another(tmp_path):
    blocks = (
        f"[Spectrum]\nName = {i}\n" + row.to_csv(header=False, sep="\t")
        for i, row in spectra(4).iterrows()
    )
    (tmp_path / "all.txt").write_text("\n".join(blocks))
    assert np.array_equal(fsviz.read(tmp_path / "all.txt").values, spectra(4))


def test_a_test_file_with_none_of_the_classes_is_refused(saved):
    data, other = (
        fsviz.read(saved(spectra().assign(label=TREES))),
        spectra(6, 1).assign(label="ash"),
    )
    with pytest.raises(fsviz.InputError, match="none of the study's classes"):
        fsviz.run_study(data, test=saved(other, "test.csv"))


def test_an_envi_cube_is_refused_by_name(tmp_path):
    (tmp_path / "cube.hdr").write_text("ENVI\nsamples = 6\nlines = 4\nbands = 9\n")
    (tmp_path / "cube.raw").write_bytes(bytes(range(216)))
    with pytest.raises(fsviz.InputError, match=r"ENVI.*Export a table") as refusal:
        fsviz.read(tmp_path)
    assert "damaged" not in str(refusal.value)
