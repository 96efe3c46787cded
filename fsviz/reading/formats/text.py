"""Delimited text → a grid."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

import clevercsv
from charset_normalizer import from_bytes

from fsviz.data import InputError
from fsviz.reading.files import File
from fsviz.reading.formats.foreign import READS
from fsviz.reading.grid import Grid
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.numbers import notation_of

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "none": "\0"}
ENCODINGS = {
    "utf_8": "UTF-8", "utf_16": "UTF-16", "utf_16_le": "UTF-16 LE", "utf_16_be": "UTF-16 BE",
    "cp1252": "Windows, Western", "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic", "mac_roman": "Mac Roman", "shift_jis": "Japanese",
    "gb18030": "Chinese",
}  # fmt: skip
UNICODE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be"]
_LETTER = re.compile(rb"[^\x00-\x7f\xa0\xb0-\xb3\xb5\xb9]|[\x80-\xff]{2}")  # not just ° or µ
COMMENT_MARKS = ("#", "//", "%", ";", "!")
# Instruments pad the text of their headers with NULs. Among numbers, NULs are lost data.
_PADDED = re.compile(r"[^\w\0]{0,9}[^\W\d][^\0]{0,120}\0[\0\s\"',;]*")
_NUMBERS = re.compile(r"[,;\t |][-+]?[\d.]+[,;\t |][-+]?[\d.]+\0")
_PAIR = re.compile(r"-?\d+(?:\.\d+|(?!,\d{3}\.))([,;\t])-?\d+\.\d+(?:[eE][-+]?\d+)?\n?")
LONGEST_LINE = 16_000_000
MOST_JUDGED = 64_000_000  # bytes: judging their encoding takes three times as much memory


@contextmanager
def decoded(file: File, log: ReadingLog) -> Iterator[Iterator[str]]:
    """The file's lines."""
    found = unicode_of(file)
    encoding = log.decide("encoding", found, ENCODINGS) if found else _code_page(file, log)
    try:
        with file.open() as stream:
            text = io.TextIOWrapper(stream, codecs.lookup(encoding).name)
            yield _lines(text, file.name)
    except (UnicodeError, LookupError):
        head = file.read(4096)
        if len(re.findall(rb"[\x01-\x08\x0e-\x19]", head)) > len(head) / 50:
            raise InputError(f"{file.name} is a binary file of an unknown kind. {READS}") from None
        raise InputError(
            f"{file.name} cannot be read as {ENCODINGS.get(encoding, encoding)} text. It may be "
            "damaged, in another encoding, or a kind of file that fsviz does not know."
        ) from None


def unicode_of(file: File) -> str | None:
    match = from_bytes(file.read(MOST_JUDGED), cp_isolation=UNICODE).best()
    return match.encoding if match else None


def _code_page(file: File, log: ReadingLog) -> str:
    """Nothing can tell code pages apart in a table of numbers, so the user is shown the names."""
    cells = re.findall(
        rb"(?<![^,;\t\r\n\"])[^,;\t\r\n\"\x80-\xff]{0,30}[\x80-\xff][^,;\t\r\n\"]{0,30}",
        file.read(MOST_JUDGED),
    )
    cells = [cell for cell in dict.fromkeys(cells) if _LETTER.search(cell)][:4]
    options = {
        name: f"{title}: {b', '.join(cells).decode(name, 'replace')}" if cells else title
        for name, title in ENCODINGS.items()
    }
    names = [cell.decode("cp1252", "replace") for cell in cells]
    doubt = question("which_encoding", file=file.name, names=names) if names else None
    return log.decide("encoding", "cp1252", options, doubt)


def _lines(text: io.TextIOWrapper, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE), ""), 1):
        endless = len(line) == LONGEST_LINE
        if "\0" in line and _PADDED.fullmatch(line) and not _NUMBERS.search(line):
            line = line.replace("\0", "")
        if "\0" in line or endless:
            raise InputError(
                f"{name}, row {number}, is not a line of a table. The file is damaged, in another "
                f"text encoding, or of a kind that fsviz does not know. {READS}"
            )
        yield line.lstrip("\ufeff").removesuffix("\x1a")


def read_text(file: File, log: ReadingLog) -> Grid:
    with decoded(file, log) as lines:
        head: list[str] = []
        for line in lines:
            head.append(line)
            if len(head) >= 400 or (len(head) >= 12 and sum(map(len, head)) > 200_000):
                break
        body = [line for line in head if line.strip() and not line.startswith(COMMENT_MARKS)]
        # Titles come first and footnotes last, so the table itself is judged by what is between.
        body = body[len(body) // 3 : len(body) - len(body) // 8] or head
        separator = SEPARATORS[log.decide("separator", _separator(body[-12:]))]
        sample = split_rows(iter(body), separator, file.name, checked=False)
        notation = notation_of([cell for _, row in sample for cell in row[:300]], log)
        return Grid.of(file.name, split_rows(chain(head, lines), separator, file.name), notation)


def _separator(lines: list[str]) -> str:
    names = {character: name for name, character in SEPARATORS.items()}
    # Two plain numbers a line leave no doubt, and a folder may hold thousands of such files.
    marks = {pair and pair[1] for pair in map(_PAIR.fullmatch, lines)}
    if len(marks) == 1 and (mark := marks.pop()):
        return names[mark]
    tabs = {line.count("\t") for line in lines}
    if len(tabs) == 1 and tabs.pop() > 1:  # names may hold commas and bars, but never tabs
        return "tab"
    sample = "".join(
        re.sub(r'"[^"]*"', "x", line)[:300].replace('"', "").rstrip("\n") + "\n" for line in lines
    )
    candidates = [",", ";", "\t", "|"]
    if re.search(r"\d,\d+(?:[eE][-+]\d+)? +-?\d+,\d", sample):  # decimal commas between spaces
        candidates.remove(",")
    if re.search(
        r" (x|[-+]?[\d.,]+([eE]\S+)?|NA|(?i:true|false))\s*$", sample, re.MULTILINE
    ):  # not just long names
        candidates.append(" ")
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates) if sample.strip() else None
    return names.get(str(dialect and dialect.delimiter), "none")


def split_rows(
    lines: Iterator[str], separator: str, name: str, checked: bool = True
) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    number = 0
    for line in lines:
        number += 1
        if '"' not in line:  # twice as fast as the csv module, and the same
            yield number, line.split() if separator == " " else line.split(separator)
            continue
        reader = csv.reader(chain([line], lines), delimiter=separator, skipinitialspace=True)
        try:
            cells = next(reader)
            runaway = any("\n" in cell and cell.count(separator) > 3 for cell in cells)
        except csv.Error:
            cells, runaway = [], True
        if runaway and checked:
            raise InputError(f"{name}, row {number}: a quotation mark opens and is never closed.")
        yield number, [cell[2:-1] if re.fullmatch('=".*"', cell) else cell for cell in cells]
        number += reader.line_num - 1
