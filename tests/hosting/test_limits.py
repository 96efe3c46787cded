"""Past a limit the refusal comes before the memory is spent."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
from made import ROOT

# Room for reading, but not for what any of these files would expand to.
UNDER_A_CAP = """
import resource, sys, psutil, fsviz
cap = psutil.Process().memory_info().vms + 400_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in sys.argv[1:]:
    try:
        (fsviz.open_study if path.endswith(".fsviz") else fsviz.read)(path)
    except fsviz.InputError as refusal:
        print(refusal)
"""


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("study.json", b"0" * 1000)
        archive.filelist[0].file_size = 3 * 10**9


def far_cell(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(path)


def huge_array(path):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (10**5, 10**5)}
    )
    with (
        zipfile.ZipFile(ROOT / "tests/storage/format_1/early/spectra.fsviz") as old,
        zipfile.ZipFile(path, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, header.getvalue() if name.endswith("/0.npy") else old.read(name))


def jcamp(path):
    labels = "##TITLE=t\n##JCAMP-DX=4.24\n##FIRSTX=1\n##LASTX=2\n##NPOINTS=900000000\n"
    path.write_text(f"{labels}##XYDATA=(X++(Y..Y))\n1 As00000000\n##END=\n")


FILES = {
    "bomb.zip": (bomb, "FSVIZ_MAX_UNPACKED_MB"),
    "bomb.fsviz": (bomb, "FSVIZ_MAX_UNPACKED_MB"),
    "array.fsviz": (huge_array, "damaged"),
    "far.xlsx": (far_cell, "FSVIZ_MAX_CELLS"),
    "repeated.jdx": (jcamp, "200,000"),
    "wide.csv": (
        lambda path: path.write_text(("1.5," * 300_000 + "a\n") * 3),
        "FSVIZ_MAX_FEATURES",
    ),
    "tall.csv": (
        lambda path: path.write_text("class,f,g\n" + "a,1.5,2.5\nb,0.5,3.5\n" * 10_001),
        "FSVIZ_MAX_SAMPLES",
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is Linux's.")
def test_refusals_under_a_memory_cap(tmp_path):
    for name, (make, _) in FILES.items():
        make(tmp_path / name)
    done = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *FILES], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for (name, (_, reason)), refusal in zip(FILES.items(), done.stdout.splitlines(), strict=True):
        assert name in refusal and reason in refusal
