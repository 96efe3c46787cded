"""Files that hold no data for fsviz, and what to call them."""

import re
import zipfile
from contextlib import suppress

from fsviz.data import InputError
from fsviz.reading.files import ZIP_FAULTS, File

READS = (
    "fsviz reads text tables, workbooks, ARFF, MATLAB and R data, instrument files, zips and tars."
)

# These often lie beside the data, and are passed over there.
_DOCUMENTS = {
    "a PDF": rb"%PDF-",
    "a picture": (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP"
        rb"|.{4}ftyp(heic|avif)|(<\?xml[^>]*>\s*)?(<![^>]*>\s*)?<svg"
    ),
    "a text document": rb"\{\\rtf",
    "a web page": rb"(?i:\s*<(!doctype html|html))",
}
# These may hold samples, so the user must agree to go on without them.
_DATA = {
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a tar archive, whose name must end in .tar": rb".{257}ustar[\0 ]",
    "a Zstandard file": rb"\x28\xb5\x2f\xfd",
    "an HDF5 file": rb"\x89HDF",
    "a netCDF file": rb"CDF[\x01\x02\x05]",
    "a Parquet file": rb"PAR1\x15",
    "an Arrow file": rb"ARROW1\0",
    "a NumPy file": rb"\x93NUMPY",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "an SQLite database": rb"SQLite format 3",
    "an SPSS file": rb"\$FL[23]",
    "an Origin project": rb"CPYU?A \d",
    "a WITec project": rb"WIT_(PR|DA)",
    "an XML file": rb"(\xef\xbb\xbf)?<\?xml",
    "an fsviz model": rb'\{\s*"format":\s*"fsviz model"',
    "a JSON file": rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:',
    "a program": rb"\x7fELF|MZ\x90\0",
}
_ZIPPED = {"word/document.xml": "a Word document", "ppt/presentation.xml": "a presentation"}
_BY_SUFFIX = {
    ".doc": "a Word document", ".ppt": "a presentation", ".odt": "a text document",
    ".odp": "a presentation",
}  # fmt: skip
_READ_ME = re.compile(r"read.?me|lies.?mich|lisez.?moi|l[eé][ae]me|leia.?me|leggimi|licen[cs]e")


class Document(InputError):
    """Something for people to read or look at."""


def refuse_foreign(file: File, head: bytes) -> None:
    document = _kind(_DOCUMENTS, head) or _BY_SUFFIX.get(file.path.suffix.lower())
    other = _kind(_DATA, head)
    if head.startswith(b"PK\x03\x04"):
        with suppress(*ZIP_FAULTS), file.open() as stream:
            names = zipfile.ZipFile(stream).namelist()
            document = document or next((_ZIPPED[n] for n in names if n in _ZIPPED), None)
            other = "an fsviz study" if "study.json" in names else None
            other = "a NumPy file" if all(n.endswith(".npy") for n in names) else other
    if document or other:
        fault = Document if document else InputError
        raise fault(f"{file.name}: This is {document or other}. {READS}")


def refuse_cubes(files: list[File]) -> None:
    """Its data file has no signature, and would pass for a damaged one."""
    for file in files:
        if file.path.suffix.lower() == ".hdr" and file.read(4) == b"ENVI":
            raise InputError(
                f"{file.name} is the header of an ENVI image cube or library, which fsviz does not "
                "read. Export a table with the mean spectrum of each specimen or region."
            )


def _kind(signatures: dict[str, bytes], head: bytes) -> str | None:
    return next((kind for kind, mark in signatures.items() if re.match(mark, head, re.S)), None)


def is_prose(file: File, head: bytes) -> bool:
    """Whether a text file holds sentences, and neither a table nor a list."""
    plain = head.replace(b"\0", b"")
    named = _READ_ME.match(file.path.stem.casefold()) or file.path.suffix.lower() in (".md", ".rst")
    rows = len(re.findall(rb"(?m)\d[ \t,;|]+[-+.]?\d[\d.,eE+-]*[ \t;\r]*$", plain[-600:]))
    if rows >= 5 or (not named and rows):
        return False
    if named:
        return True
    # A long header may yet have numbers below it.
    whole = file.read(1 << 16).replace(b"\0", b"") if len(head) >= 4096 else plain
    text = whole.decode(errors="replace")
    lines = [line for line in text.splitlines() if line.strip()]
    if len(whole) >= 1 << 15 or re.search("[\x01-\x08]", text) or not lines:
        return False
    tabular = any(
        sum(mark in line for line in lines) >= max(3, 0.9 * len(lines)) for mark in ",;\t|"
    )
    sentence = re.search(r"(?m)(?:(?<!\S)[^\W\d_]+,? ){2}\S{1,40}[.!?](?:\s|$)|。", text)
    wordy = sum(map(str.isalpha, text)) > 4 * sum(map(str.isdigit, text))
    return bool(sentence) and wordy and not tabular
