"""How much R data hold, from the lengths that they state, before anything is built."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from fsviz.limits import limits
from fsviz.reading.files import File

OBJECT = 40  # cells: what a parsed string or list entry costs, in time and in memory
# R's codes for kinds of object, from Rinternals.h and serialize.c.
VALUE_BYTES = {10: 4, 13: 4, 14: 8, 15: 16}  # logical, integer, real, complex
BYTES = {7, 8, 9, 24}  # names of built-in functions, strings, raw vectors
CONTAINERS = {16, 19, 20}  # their entries follow as objects
MORE_WORDS = {4: 1, 247: 2, 249: 2, 250: 2}  # environments, and names of packages
BYTE_CODE, REFERENCE = 21, 255


def check_size(file: File) -> None:
    """Damage is left for the parser to report."""
    with file.open() as stream, suppress(struct.error):
        line = stream.readline(8)
        if line.startswith(b"RD"):
            line = stream.readline(8)
        sizes = _lines(stream) if line.startswith(b"A") else _objects(stream, line[:1] == b"X")
        most, total = limits().cells, 0.0
        for size in sizes:
            total += size
            if total > most:
                limits().check("cells", total, f"{file.name}: its size, counted in cells,")


def _lines(stream: IO[bytes]) -> Iterator[float]:
    """As text, each number has a line, which is as slow to parse as a fifth of an object."""
    while block := stream.read(1 << 20):
        yield max(block.count(b"\n") * OBJECT / 5, len(block) / 8)


def _objects(stream: IO[bytes], big_endian: bool) -> Iterator[float]:
    """Every object begins with a word of flags, and its parts follow it, so no nesting is kept."""
    unpack = struct.Struct(">i" if big_endian else "<i").unpack

    def word() -> int:
        return int(unpack(stream.read(4))[0])

    def length() -> int:
        stated = word()
        return stated if stated >= 0 else (word() << 32) + word() % 2**32

    version, _, _ = word(), word(), word()
    if version == 3:
        stream.seek(max(0, word()), 1)  # the name of the encoding
    announced = 0  # entries of containers, which were counted with them
    for flags in iter(word, None):
        kind = flags & 0xFF
        if kind == BYTE_CODE:
            break
        if announced:
            announced -= 1
        else:
            yield OBJECT
        if kind in VALUE_BYTES:
            count = max(0, length())
            yield count
            stream.seek(count * VALUE_BYTES[kind], 1)
        elif kind in BYTES:
            count = max(0, word())
            yield count / 8
            stream.seek(count, 1)
        elif kind in CONTAINERS:
            count = max(0, length())
            announced += count
            yield count * OBJECT
        elif kind in MORE_WORDS or flags == REFERENCE:
            stream.seek(4 * MORE_WORDS.get(kind, 1), 1)
    # A compiled function has a grammar of its own, so from there on only the bytes can be counted.
    while block := stream.read(1 << 20):
        yield len(block) / 8 + block.count(b"\0\4\0\t") * OBJECT
