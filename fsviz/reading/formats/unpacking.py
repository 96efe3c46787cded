"""Zips and compressed files → the files inside, in one order and within the limit."""

import bz2
import gzip
import io
import lzma
import re
import struct
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import IO, Any
from unicodedata import normalize

from fsviz.data import InputError
from fsviz.limits import limits
from fsviz.reading.files import ZIP_FAULTS, File, check_zip, is_litter, natural_order
from fsviz.reading.formats import r_data
from fsviz.reading.formats.r_size import check_size

_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open, rb"BZh\d1AY&SY": bz2.open, rb"\xfd7zXZ\0": lzma.open,
}  # fmt: skip
UTF_8_NAME, UNICODE_PATH = 0x800, 0x7075  # a zip's flag, and its extra field

TAR = re.compile(r"(?i)\.(tar(\.(gz|bz2|xz))?|tgz)$")


class Unpacker(ExitStack):
    """For one reading: the limit holds for all its files together."""

    def __init__(self) -> None:
        super().__init__()
        self._bytes = 0
        self._last: tuple[File, zipfile.ZipFile] | None = None

    def members(self, files: list[File]) -> list[File]:
        """The files, with each zip's members in its place and without a system's litter."""
        found = []
        for file in files:
            if TAR.search(file.name) and (inside := self._tar_members(file, len(files) > 1)):
                found += inside
                continue
            if file.path.suffix.lower() != ".zip" or not _is_zip(file):
                found.append(File(normalize("NFC", file.name), file.open))
                continue
            members = [m for m in check_zip(file) if not m.filename.endswith(("/", "\\"))]
            self._count(sum(member.file_size for member in members), file)
            folder = f"{file.path.with_suffix('')}/" if len(files) > 1 else ""  # a class, perhaps
            for member, name in zip(members, _names(members), strict=True):
                path = normalize("NFC", folder + name.replace("\\", "/"))
                found.append(File(path, partial(self._member, file, member)))
        found = [file for file in found if not is_litter(file.path.parts)]
        limits().check("samples", len(found), "The number of files")
        # Shells, browsers, zips and systems each have their own order, and splits depend on it.
        return sorted(found, key=lambda file: natural_order(file.path.parts))

    def _tar_members(self, file: File, among_others: bool) -> list[File]:
        """A tar has no list of its members, so they are read in one pass, and kept."""
        folder, found = f"{TAR.sub('', file.name)}/" if among_others else "", []
        try:
            with file.open() as stream, tarfile.open(fileobj=stream, mode="r|*") as archive:
                for number, member in enumerate(archive, 1):
                    limits().check("samples", number, "The number of files")
                    self._count(member.size, file)
                    if member.isfile() and (inner := archive.extractfile(member)):
                        name = normalize("NFC", folder + member.name.removeprefix("./"))
                        found.append(File(name, partial(io.BytesIO, inner.read())))
        except InputError:
            raise
        except (tarfile.TarError, *ZIP_FAULTS):
            raise InputError(f"{file.name} is damaged: it cannot be unpacked.") from None
        return found

    def decompressed(self, file: File, head: bytes) -> File:
        """The file itself, unless it is in gzip, bzip2 or xz."""
        opener = next((o for mark, o in _COMPRESSIONS.items() if re.match(mark, head)), None)
        if opener is None:
            return file

        @contextmanager
        def opened() -> Iterator[IO[bytes]]:
            with file.open() as stream, opener(stream) as inner:
                yield inner

        inner = File(re.sub(r"(?i)(?<=[^/])\.(gz|bz2|xz)$", "", file.name), opened)
        try:  # none of them states a size that can be trusted
            if r_data.SIGNATURE.match(inner.read(64)):  # R does, and that is quicker
                check_size(inner)
            with opened() as stream:
                while block := stream.read(1 << 20):
                    self._count(len(block), file)
        except InputError:
            raise
        except ZIP_FAULTS:
            raise InputError(f"{file.name} is damaged: it cannot be unpacked.") from None
        return inner

    def _count(self, size: int, file: File) -> None:
        self._bytes += size
        limits().check("unpacked_mb", self._bytes / 1e6, f"{file.name} unpacked, in MB,")

    @contextmanager
    def _member(self, file: File, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        inner = None
        try:
            # Opening a zip reads its whole list, so the last one stays open for its next member.
            if self._last is None or self._last[0] is not file:
                self._last = None
                self.close()
                stream = self.enter_context(file.open())
                self._last = file, self.enter_context(zipfile.ZipFile(stream))
            with self._last[1].open(member) as inner:
                yield inner
        except ZIP_FAULTS as error:
            if inner and isinstance(error, InputError | UnicodeError):  # in the member's own text
                raise
            raise InputError(
                f"{member.filename} cannot be unpacked from {file.name}: the zip is damaged, "
                "or has a password."
            ) from None


def _is_zip(file: File) -> bool:
    """One that is cut short goes on as a file, so that its fault costs only itself."""
    with file.open() as stream:
        return zipfile.is_zipfile(stream)


def _names(members: list[zipfile.ZipInfo]) -> list[str]:
    """Many programs write names in UTF-8, or in their country's code page, without saying so."""
    stated = [_stated_name(member) for member in members]
    raw = [
        b"" if name else member.orig_filename.encode("cp437")
        for member, name in zip(members, stated, strict=True)
    ]
    encoding = _encoding(b"/".join(raw))
    return [name or own.decode(encoding) for name, own in zip(stated, raw, strict=True)]


def _stated_name(member: zipfile.ZipInfo) -> str | None:
    if member.flag_bits & UTF_8_NAME:
        return member.filename
    extra = member.extra
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        if tag == UNICODE_PATH:
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    return None


def _encoding(names: bytes) -> str:
    """Western names have an accent here and there; other scripts have whole words of them."""
    words = re.search(rb"[\x80-\xff]{3}|(?:[\x80-\xff].){3}", names)
    for encoding in ("utf_8", *(("cp866", "cp932", "gb18030") if words else ()), "cp850", "cp1252"):
        with suppress(UnicodeError):
            text = names.decode(encoding)
            letters = all(c.isascii() or c.isalpha() or c == "°" for c in text)
            if encoding == "utf_8" or (letters and not re.search("[\uff61-\uff9f]", text)):
                return encoding
    return "cp437"
