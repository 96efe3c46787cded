"""Formats, archives and folders, from small files made of known values."""

import bz2
import gzip
import json
import lzma
import unicodedata
import zipfile

import h5py
import instrument_files as made
import matio
import numpy as np
import openpyxl
import pandas as pd
import pytest
import rdata
from scipy.io import savemat

import fsviz
from fsviz.cli import main
from fsviz.limits import limits
from fsviz.notes import with_code
from fsviz.reading import progress
from fsviz.storage.stored_choices import upgraded_choices
from fsviz.views.notes import said

X = np.arange(1000, 1060, 5.0)
VALUES = np.random.default_rng(0).uniform(0.1, 0.9, (20, len(X))).round(4)
CLASSES = ["oak"] * 10 + ["elm"] * 10
FRAME = pd.DataFrame(VALUES, columns=[f"nm{x:g}" for x in X]).assign(kind=CLASSES)


def is_true(data):
    return np.allclose(data.values, VALUES) and data.target.values.tolist() == CLASSES


def spectrum(i):
    return "".join(f"{x},{y}\n" for x, y in zip(X, VALUES[i], strict=True))


@pytest.fixture
def read(tmp_path):
    def saved(name, content, **choices):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return fsviz.read(tmp_path / name, **choices)

    return saved


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_compressed_files_are_read_within_the_limit(read, monkeypatch, library):
    assert is_true(read("t.csv.z", library.compress(FRAME.to_csv(index=False).encode())))
    monkeypatch.setattr("fsviz.reading.formats.unpacking.limits", lambda: small)
    small = limits().model_copy(update={"unpacked_mb": 1})
    with pytest.raises(fsviz.InputError, match="UNPACKED_MB"):
        read("t.gz", library.compress(bytes(2_000_000)))


def test_r_data(tmp_path):
    frame = FRAME.assign(kind=pd.Categorical(CLASSES))
    frame.columns = frame.columns.astype(object)
    rdata.write_rds(tmp_path / "a.rds", frame)
    rdata.write_rda(tmp_path / "b.rda", {"x": VALUES.T, "y": np.array(CLASSES), "nm": X})
    for name in ("a.rds", "b.rda"):
        data = fsviz.read(tmp_path / name)
        assert is_true(data)
        assert data.features.axis.tolist() == X.tolist()


@pytest.mark.parametrize(("kind", "step"), [("Date", 1), ("POSIXct", 86_400)])
def test_r_dates_are_dates_and_no_measurement(tmp_path, kind, step):
    days = 19_723.0 + np.arange(len(FRAME)) // 2 % 2  # since 1970
    frame = FRAME.assign(kind=pd.Categorical(CLASSES), measured=days * step)
    frame.columns = frame.columns.astype(object)
    saved = rdata.conversion.convert_python_to_r_data(frame)
    column = saved.object.value[-1]
    about = rdata.conversion.ConverterFromPythonToR().convert_to_r_attributes({"class": kind})
    column.attributes, column.info.attributes, column.info.object = about, True, True
    rdata.unparser.unparse_file(tmp_path / "a.rds", saved)
    data = fsviz.read(tmp_path / "a.rds")
    assert is_true(data)
    assert {cell[:10] for cell in data.columns["measured"]} == {"2024-01-01", "2024-01-02"}


@pytest.mark.parametrize("version", ["v7", "v7.3"])
@pytest.mark.parametrize("table", [False, True])
def test_matlab_strings_and_tables(tmp_path, version, table):
    strings = np.array(CLASSES, np.dtypes.StringDType())[:, None]
    frame = FRAME.assign(kind=pd.Categorical(CLASSES))
    variables = {"t": frame} if table else {"x": VALUES, "kind": strings, "nm": X[None]}
    matio.save_to_mat(tmp_path / "a.mat", variables, version=version)
    data = fsviz.read(tmp_path / "a.mat")
    assert is_true(data)
    assert data.features.axis.tolist() == X.tolist()


def test_a_matlab_file_may_not_point_to_another(tmp_path):
    for name in ("a.mat", "b.mat"):
        matio.save_to_mat(tmp_path / name, {"x": VALUES}, version="v7.3")
    with h5py.File(tmp_path / "a.mat", "a") as book:
        book["y"] = h5py.ExternalLink(tmp_path / "b.mat", "x")
    with pytest.raises(fsviz.InputError, match="links"):
        fsviz.read(tmp_path / "a.mat")


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("target", [np.sort(VALUES[:, 0]), np.arange(20) / 2])
def test_a_sorted_target_does_not_turn_a_matrix(tmp_path, turned, target):
    savemat(tmp_path / "a.mat", {"a": VALUES.T if turned else VALUES, "b": target, "c": X})
    data = fsviz.read(tmp_path / "a.mat")
    assert np.array_equal(data.values, VALUES)
    assert data.y == pytest.approx(target)


def test_eigenvector_data_set(tmp_path):
    def cells(mode, content):
        cell = np.full((2, 2), "", object)
        cell[mode, 0] = content
        return cell

    lookup = cells(0, np.array([[1, "oak"], [2, "elm"]], object))
    ids = [f"t{i:02}" for i in range(20)]
    fields = {"data": VALUES, "axisscale": cells(1, X), "label": cells(0, np.array(ids))}
    fields |= {"class": cells(0, np.repeat([1, 2], 10)), "classlookup": lookup}
    savemat(tmp_path / "a.mat", {"set": fields})
    data = fsviz.read(tmp_path / "a.mat")
    assert is_true(data)
    assert (data.features.axis.tolist(), list(data.samples)) == (X.tolist(), ids)

    # The first release read it as a plain struct, and stored these names.
    amounts = np.cos(np.arange(40.0)).reshape(20, 2)
    known = {
        "data": amounts,
        "axisscale": cells(1, ""),
        "label": cells(1, np.array(["fat", "ash"])),
    }
    savemat(tmp_path / "a.mat", {"set": fields, "known": known})
    stored = upgraded_choices({"sheet": "set.data", "target": "known.data 2"}, 1)
    data = fsviz.read(tmp_path / "a.mat", **stored)
    assert np.array_equal(data.values, VALUES) and np.array_equal(data.target.values, amounts[:, 1])

    included = cells(0, np.arange(3, 21))
    included[1, 0] = np.arange(1, 12)
    savemat(tmp_path / "a.mat", {"set": fields | {"include": included}})
    data = fsviz.read(tmp_path / "a.mat")
    assert np.array_equal(data.values, VALUES[2:, :-1]) and list(data.samples) == ids[2:]
    assert with_code(data.source.notes, "excluded_by_file")["rows"] == 2
    assert is_true(fsviz.read(tmp_path / "a.mat", keep_excluded=True))
    assert is_true(fsviz.read(tmp_path / "a.mat", **upgraded_choices({}, 2)))


def test_geo_series_matrix(read):
    rows = [
        ["!Series_title", "Trees"],
        ["!Sample_taxid_ch1", *["7"] * 20],
        ["!Sample_characteristics_ch1", *(f'"kind: {name}"' for name in CLASSES)],
        ["!series_matrix_table_begin"],
        ["ID_REF", *(f"GSM{i}" for i in range(20))],
        *([f"{1000 + j}_at", *map(str, column)] for j, column in enumerate(VALUES.T)),
    ]
    text = "".join("\t".join(row) + "\n" for row in rows)
    data = read("m.txt", text + "!series_matrix_table_end\n")
    assert np.array_equal(data.values, VALUES)
    assert data.classes == {"kind: elm": 10, "kind: oak": 10}
    assert data.features.axis is None
    with pytest.raises(fsviz.InputError, match="cut short"):
        read("m.txt", text)


def test_renishaw_asd_and_omnic_groups(read):
    data = read("a.wdf", made.wdf(VALUES, X))
    assert np.allclose(data.values, VALUES)
    assert (data.features.axis.tolist(), data.features.unit) == (X.tolist(), "cm-1")
    data = read("a.001", made.asd(VALUES[0] * X, X))
    assert np.allclose(data.values, VALUES[0])
    assert (data.features.axis[0], data.ordinate) == (350, "reflectance")
    data = read("a.spg", made.spg(VALUES[:3]))
    assert np.allclose(data.values, VALUES[:3])
    assert data.samples[2] == "a leaf 2"


@pytest.mark.parametrize("relation", ["@RELATION\tmy trees, 2", "@relation", "% none"])
@pytest.mark.parametrize("kind", ["\tREAL", " real [0.0, 1.0]", " numeric % a remark"])
def test_arff_with_an_unusual_header(read, relation, kind):
    header = [relation, *(f"@attribute\tg{j}{kind}" for j in range(len(X)))]
    header += ["@attribute kind{oak, elm}", "@inputs g0", "@data"]
    assert is_true(read("a.arff", "\n".join([*header, FRAME.to_csv(index=False, header=False)])))


def test_a_hidden_sheet_is_not_chosen(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine=openpyxl.__name__) as book:
        FRAME.to_excel(book, sheet_name="shown", index=False)
        pd.concat([FRAME] * 3).to_excel(book, sheet_name="old", index=False)
        book.sheets["old"].sheet_state = "hidden"
    assert is_true(fsviz.read(tmp_path / "a.xlsx"))
    assert len(fsviz.read(tmp_path / "a.xlsx", sheet="old").samples) == 60


@pytest.mark.parametrize(
    ("content", "name"),
    [(b"%PDF-1.7\n\xe2", "a PDF"), (b"\x89PNG\r\n", "a picture"), (b"\x80\x04\x95", "pickle")],
)
def test_what_cannot_be_read_is_named(read, content, name):
    with pytest.raises(fsviz.InputError, match=f"{name}. fsviz reads"):
        read("a.csv", content)


def test_every_door_gives_one_order_and_passes_over_documents(tmp_path):
    files = {f"{'sS'[i % 2]}{i}.csv": spectrum(i) for i in range(20)}
    files |= {"Hinweise.txt": "Die Proben wurden im Mai gemessen.\n", "plan.pdf": "%PDF-1.4"}
    (tmp_path / "all").mkdir()
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, text in reversed(files.items()):
            archive.writestr(name, text)
            (tmp_path / "all" / name).write_text(text)
    listed = sorted((tmp_path / "all").iterdir(), reverse=True)
    for source in ([tmp_path / "all"], [tmp_path / "all.zip"], listed):
        data = fsviz.read(*source)
        assert np.array_equal(data.values, VALUES)
        assert any("Hinweise.txt and plan.pdf" in note for note in said(data.source, "note"))


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("chêne", "utf_8"), ("maçã", "cp850"), ("берёза", "cp866"), ("che\u0302ne", "utf_8")],
)
def test_accents_survive_a_zip_that_states_no_encoding(tmp_path, read, name, encoding):
    stored = name.encode(encoding)
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for i in range(6):
            archive.writestr(f"{'Q' * len(stored) if i < 3 else 'elm'}/{i}.csv", spectrum(i))
    data = read("b.zip", (tmp_path / "a.zip").read_bytes().replace(b"Q" * len(stored), stored))
    assert set(data.classes) == {unicodedata.normalize("NFC", name), "elm"}


def test_a_zip_is_listed_once_and_progress_is_shown(tmp_path, monkeypatch, capsys):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for i in range(20):
            archive.writestr(f"s{i}.csv", spectrum(i))
    opened, original = [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda stream: opened.append(1) or original(stream))
    monkeypatch.setattr(progress, "INTERVAL", 0)
    with pytest.raises(SystemExit):
        main(["inspect", str(tmp_path / "a.zip")])
    assert len(opened) <= 2
    assert "Reading file 20 of 20" in capsys.readouterr().err


def test_a_sheet_names_numbered_files_without_their_number(tmp_path):
    for i in range(20):
        (tmp_path / f"soil{i}.0").write_bytes(made.spa(VALUES[i]))
    rows = [f"soil{i},{name}" for i, name in enumerate(CLASSES)]
    (tmp_path / "sheet.csv").write_text("\n".join(["id,class", *rows[::-1]]))
    assert is_true(fsviz.read(tmp_path))


@pytest.mark.parametrize("mixed", [False, True])
def test_files_mix_kinds_only_if_they_stand_apart(tmp_path, mixed):
    x = np.arange(600, 4000, 20.0)
    for i, width in enumerate([900, 1000, 1100, 1700, 1800, 1900]):  # the median crosses over
        y = np.exp(-(((x - 2300) / width) ** 2))
        y = 100 * 10 ** -(y**20) if mixed and i == 0 else y
        np.savetxt(tmp_path / f"s{i}.csv", np.c_[x, y], delimiter=",")
    notes = fsviz.read(tmp_path).source.notes
    assert bool(with_code(notes, "values_made_alike")) == mixed


def test_inspect_describes_a_study_and_a_model(tmp_path, capsys):
    FRAME.to_csv(tmp_path / "t.csv", index=False)
    quick = ["--selectors", "anova_f", "--repeats", "1", "--shuffles", "0", "--no-figures"]
    with pytest.raises(SystemExit):
        main(["run", str(tmp_path / "t.csv"), "--out", str(tmp_path / "out"), *quick])
    for pattern, kind in {"*.fsviz": "study", "model.json": "model"}.items():
        capsys.readouterr()
        with pytest.raises(SystemExit):
            main(["inspect", "--json", str(next(tmp_path.rglob(pattern)))])
        assert json.loads(capsys.readouterr().out)["kind"] == kind
