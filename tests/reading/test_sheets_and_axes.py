"""Sample sheets, sheets of classes, axes, units and encodings."""

import instrument_files as made
import numpy as np
import pandas as pd
import pytest

import fsviz
from fsviz.notes import with_code
from fsviz.reading.choices import Choices
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import interpret
from fsviz.reading.labels import same_partition

RNG = np.random.default_rng(0)
X = np.arange(1100.0, 2500, 50)
TREE = np.arange(36) // 3
WOOD = np.where(TREE < 6, "oak", "elm")
VALUES = (RNG.normal(0.5, 0.05, (12, 28))[TREE] + RNG.normal(0, 0.005, (36, 28))).round(4)
IDS = np.array([f"T{tree:02}" for tree in TREE])
SHEET = pd.DataFrame({"Tree": IDS, "Wood": WOOD})[::-3]


def frame(values=VALUES, headers=X, **columns):
    return pd.concat([pd.DataFrame(columns), pd.DataFrame(values, columns=headers)], axis=1)


def is_true(data):
    labelled = data.labels.values.tolist() == WOOD.tolist()
    return np.array_equal(data.values, VALUES) and labelled and same_partition(data.groups, TREE)


def asked(data):
    return [note.code for note in data.source.notes if note.level == "question"]


@pytest.mark.parametrize("form", ["{}", "{}_{}", "{} rep{}", "{}-{}-left"])
def test_a_sheet_of_specimens_joins_their_replicates(tmp_path, form):
    names = [form.format(id, i % 3 + 1) for i, id in enumerate(IDS)]
    frame(Probe=names, Scan=np.arange(36) % 3 + 1).to_csv(tmp_path / "a.csv", index=False)
    SHEET.to_csv(tmp_path / "trees.csv", index=False)
    assert is_true(fsviz.read(tmp_path))


def test_a_sheet_of_specimens_joins_their_files(tmp_path):
    for i, row in enumerate(VALUES):
        np.savetxt(tmp_path / f"{IDS[i]}_{i % 3 + 1}.dpt", np.c_[X, row], "%g")
    SHEET.to_csv(tmp_path / "trees.csv", index=False)
    assert is_true(fsviz.read(tmp_path))


def workbook(folder, **sheets):
    with pd.ExcelWriter(folder / "a.xlsx") as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False)
    return folder / "a.xlsx"


def test_a_sheet_of_classes_is_offered_beside_other_classes(tmp_path):
    spectra = frame(Tree=IDS, Side=[*"NSW"] * 12)
    assert is_true(fsviz.read(workbook(tmp_path, Spectra=spectra, Trees=SHEET), target="Wood"))


def test_a_sheet_about_the_features_is_not_joined(tmp_path):
    names = [f"M{j + 1}" for j in range(28)]
    peaks = pd.DataFrame({"Idx": range(1, 29), "Name": names, "Class": ["acid", "sugar"] * 14})
    path = workbook(tmp_path, Data=frame(VALUES, names, Idx=range(1, 37), Wood=WOOD), Peak=peaks)
    assert set(fsviz.read(path).columns) == {"Idx"}


@pytest.mark.parametrize("ids", [IDS, [f"T{tree % 6}" for tree in TREE]])
def test_a_sheet_for_each_class(tmp_path, ids):
    table = frame(Tree=ids, Scan=np.arange(36) % 3 + 1)
    path = workbook(tmp_path, ash=table[:18], elm=table[18:])
    data = fsviz.read(path)
    assert np.array_equal(data.values, VALUES) and data.classes == {"ash": 18, "elm": 18}
    assert same_partition(data.groups, TREE)
    assert len(fsviz.read(path, sheet="elm").samples) == 18


@pytest.mark.parametrize("processed", [VALUES + 0.01, np.gradient(VALUES, axis=1)])
def test_the_same_samples_processed_are_no_further_class(tmp_path, processed):
    path = workbook(tmp_path, raw=frame(Tree=IDS), done=frame(processed, Tree=IDS))
    data = fsviz.read(path)
    assert len(data.samples) == 36 and "which_sheet" in asked(data)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("header", ["", "shift"])
def test_an_axis_in_a_file_of_its_own(tmp_path, turned, header):
    shifts = np.linspace(402.3, 1598.7, 28).round(2)
    np.savetxt(tmp_path / "spectra.csv", VALUES.T if turned else VALUES, "%g", ",")
    np.savetxt(tmp_path / "raman_shift.csv", shifts, "%g", header=header, comments="")
    data = fsviz.read(tmp_path)
    assert np.array_equal(data.values, VALUES) and data.features.axis.tolist() == shifts.tolist()
    assert (data.features.unit, data.technique) == ("cm-1", "raman")


@pytest.fixture
def read(tmp_path):
    def saved(x, scale=1.0, title="", **choices):
        bands = np.exp(-(((np.arange(len(x)) - len(x) / 2) / 3) ** 2))
        values = (scale * (0.1 + bands + RNG.normal(0, 0.01, (12, len(x))))).round(4)
        text = frame(values, x, label=["a", "b"] * 6).to_csv(index=False)
        (tmp_path / "t.csv").write_text(title + text)
        data = fsviz.read(tmp_path / "t.csv", **choices)
        assert np.array_equal(data.values, values) and data.features.axis.tolist() == list(x)
        return data

    return saved


@pytest.mark.parametrize("offset", [0, 0.25])
def test_detectors_that_overlap_keep_their_order(read, offset):
    data = read(np.r_[900:1012:2, np.arange(980, 1200, 4) + offset])
    assert with_code(data.source.notes, "detectors_overlap")


@pytest.mark.parametrize("scale", [1, 3000])
def test_a_range_that_could_be_raman_or_nm_is_asked_about_and_gives_no_hints(read, scale):
    x = np.arange(420, 1760, 6)
    data = read(x, scale)
    assert (asked(data), data.technique) == (["which_unit"], "unknown" if scale == 1 else "raman")
    assert scale == 1 or data.features.unit == "cm-1"
    assert read(x, unit="nm").technique == "near_infrared"


def test_ranges_that_leave_no_doubt(read):
    for x, unit in ((np.arange(1100, 2500, 8), "nm"), (np.arange(4000, 10_000, 40), "cm-1")):
        data = read(x)
        assert (data.features.unit, data.technique, asked(data)) == (unit, "near_infrared", [])
    assert read(np.arange(1000, 1500, 4)).technique == "near_infrared"


def test_a_file_that_says_raman_is_believed(read, tmp_path):
    data = read(np.arange(600, 1800, 6), title="Raman spectra of wood\n")
    assert (data.features.unit, data.technique, asked(data)) == ("cm-1", "raman", [])
    block = made.jcamp_block("600 1 2 3 4", 4, 600, more="##DATA TYPE=RAMAN SPECTRUM\n")
    (tmp_path / "a.jdx").write_bytes(block)
    assert fsviz.read(tmp_path / "a.jdx").technique == "raman"


def test_mid_infrared_may_reach_6000(read):
    assert read(np.arange(6000, 400, -20), ordinate="absorbance").technique == "infrared"
    assert read(np.arange(6000, 400, -20)).technique != "near_infrared"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("shift_jis", ("良品", "不良品")), ("cp1251", ("дуб", "вяз")), ("cp1252", ("chêne", "frêne"))],
)
def test_text_that_is_not_unicode_is_shown_and_asked_about(tmp_path, encoding, names):
    frame(label=names * 18).to_csv(tmp_path / "t.csv", index=False, encoding=encoding)
    guesses = interpret(on_disk([tmp_path / "t.csv"]), Choices()).guesses
    (guess,) = (each for each in guesses if each.choice == "encoding")
    assert guess.doubt and names[0] in guess.options[encoding]
    data = fsviz.read(tmp_path / "t.csv", encoding=encoding)
    assert set(data.classes) == set(names) and "which_encoding" not in asked(data)


def test_a_csv_called_arff_is_a_csv(tmp_path):
    frame(Tree=IDS, Wood=WOOD).to_csv(tmp_path / "t.arff", index=False)
    assert is_true(fsviz.read(tmp_path / "t.arff"))


@pytest.mark.parametrize("line", ["1,oops,x", "1,2", "1,2,z"])
def test_an_arff_error_has_its_true_line(tmp_path, line):
    header = "% about\n\n@attribute a real\n@attribute b real\n@attribute c {x,y}\n@data\n"
    (tmp_path / "t.arff").write_text(f"{header}1,2,x\n\n{line}\n3,4,y\n")
    with pytest.raises(fsviz.InputError, match="line 9,"):
        fsviz.read(tmp_path / "t.arff")
