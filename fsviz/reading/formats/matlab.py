"""MATLAB files → their variables, with those inside structs, cells and objects."""

import io
import shutil
import struct
import warnings
import zlib
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from fsviz.data import Array, InputError
from fsviz.limits import limits
from fsviz.reading.files import File
from fsviz.reading.formats.variables import Found, Matrix, Variable
from fsviz.reading.labels import as_text

HEADER, COMPRESSED = 128, 15


def read_matlab(file: File) -> dict[str, Variable]:
    try:
        with warnings.catch_warnings(action="ignore"):
            loaded = {n: v for n, v in _load(file).items() if not n.startswith("__")}
            return dict(pair for name, value in loaded.items() for pair in _flattened(name, value))
    except InputError:
        raise
    except Exception as error:  # damage shows as almost any kind of error
        raise InputError(f"{file.name} is a damaged MATLAB file ({error}).") from None


def _load(file: File) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat  # slow to import

    head = file.read(HEADER)
    hdf = head[124:] in (b"\0\2IM", b"\2\0MI")
    if not hdf:
        content = file.read()
        stream: Any = io.BytesIO(content)
        _check_unpacked(content, file.name)
        # Strings, tables and categories are kept in a part of the file that SciPy cannot read.
        objects = head.startswith(b"MATLAB") and head[116:124].strip(b"\0 ")
        if not (objects and find_spec("matio")):
            size = sum(np.prod(shape, dtype=float) for _, shape, _ in whosmat(stream))
            limits().check("cells", size / 1.1, f"{file.name}: the number of values")
            return dict(loadmat(stream))
    if not find_spec("matio"):
        raise InputError(
            f"{file.name} is in MATLAB's 7.3 format. Install mat-io, or save it again with '-v7'."
        )
    from matio import load_from_mat

    with TemporaryDirectory() as folder:  # the library takes only paths
        path = Path(folder) / "copy.mat"
        with file.open() as source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        if hdf:
            _check_hdf(path, file.name)
        return dict(load_from_mat(path))


def _check_unpacked(content: bytes, name: str) -> None:
    """Each compressed variable begins with its size, and a struct's shape does not show it."""
    if not content.startswith(b"MATLAB"):
        return
    order, place, total = "<" if content[126:128] == b"IM" else ">", HEADER, 0
    while place + 8 <= len(content):
        kind, size = struct.unpack_from(order + "II", content, place)
        if kind == COMPRESSED:
            start = zlib.decompressobj().decompress(content[place + 8 : place + 4096], 8)
            total += struct.unpack(order + "4xI", start)[0]
        place += 8 + size
    limits().check("unpacked_mb", total / 1e6, f"{name} unpacked, in MB,")


def _check_hdf(path: Path, name: str) -> None:
    """HDF5 can declare any size, and can point to other files on the machine."""
    import h5py

    with h5py.File(path, "r") as book:
        links: list[tuple[str, Any]] = []
        book.visititems_links(lambda place, link: links.append((place, link)))
        if not all(isinstance(link, h5py.HardLink) for _, link in links):
            raise ValueError("it has links")
        arrays = [item for place, _ in links if isinstance(item := book[place], h5py.Dataset)]
        if any(array.external or array.is_virtual for array in arrays):
            raise ValueError("it points to other files")
        size = sum(array.size or 0 for array in arrays)
        limits().check("cells", size / 1.1, f"{name}: the number of values")
        limits().check(
            "unpacked_mb", sum(a.nbytes for a in arrays) / 1e6, f"{name} unpacked, in MB,"
        )


def _flattened(name: str, value: Any) -> Found:
    if hasattr(value, "toarray"):
        limits().check("cells", np.prod(value.shape, dtype=float), f"{name}: the number of values")
        value = value.toarray()
    if type(value).__name__ == "MatlabOpaque" and isinstance(value, np.ndarray):  # SciPy's stub
        yield name, None
    elif hasattr(value, "columns"):
        yield from _table(name, value)
    elif (fields := _fields(value)) is not None:
        if {"data", "axisscale", "label"} <= fields.keys():
            yield from _data_set(name, fields)
        else:
            for field, inner in fields.items():
                yield from _flattened(f"{name}.{field}", inner)
    elif (array := _plain(value)) is None:
        cells = value.ravel() if isinstance(value, np.ndarray) and value.dtype.kind == "O" else ()
        if not 0 < len(cells) <= 20:
            yield name, None
            return
        for number, cell in enumerate(cells, 1):
            yield from _flattened(f"{name}{{{number}}}", cell)
    elif array.size > 1:
        yield name, array if array.ndim == 1 else Matrix(array) if array.ndim == 2 else None


def _fields(value: Any) -> dict[str, Any] | None:
    """Of a struct or an object. In a struct for each sample, each field's values are stacked."""
    properties = getattr(value, "properties", None)
    if isinstance(properties, dict):
        return properties
    if not (isinstance(value, np.ndarray) and value.dtype.names):
        return None
    records = np.asarray(value).ravel()
    return {n: records[n][0] if len(records) == 1 else records[n] for n in value.dtype.names}


def _plain(value: Any) -> Array | None:
    """Numbers or text, from cells too if each holds as much as the others."""
    if hasattr(value, "categories"):
        codes = np.asarray(value.codes).squeeze()
        return np.asarray(np.array([*map(str, value.categories), ""])[codes])
    if not isinstance(value, np.ndarray):
        return np.array(value) if np.isscalar(value) else None
    array = np.asarray(value).squeeze()
    if array.dtype.kind in "TMm":
        return np.array([str(cell) for cell in array.ravel()]).reshape(array.shape)
    if array.dtype.kind != "O":
        return array if array.dtype.kind in "fiubU" else None
    cells = [cell for cell in map(_plain, array.ravel()) if cell is not None]
    if len(cells) < array.size:
        return None
    if all(cell.size <= 1 for cell in cells):
        text = any(cell.dtype.kind == "U" for cell in cells)
        items = [cell.item() if cell.size else "" if text else np.nan for cell in cells]
        return np.array(items).reshape(array.shape)
    alike = len({(cell.shape, cell.dtype.kind) for cell in cells}) == 1
    return np.array(cells) if alike and cells[0].ndim == array.ndim == 1 else None


def _table(name: str, table: Any) -> Found:
    columns = {}
    if table.index.dtype.kind not in "iu":
        columns["name"] = np.array(list(map(str, table.index)))
    for title, column in table.items():
        numeric = getattr(column.dtype, "kind", "O") in "fiub"
        cells = (
            column.to_numpy() if numeric else _plain(column.astype(object).fillna("").to_numpy())
        )
        if cells is None or cells.ndim != 1:
            yield f"{name}.{title}", None
        else:
            columns[str(title)] = cells
    yield name, columns


def _data_set(name: str, fields: dict[str, Any]) -> Found:
    """Eigenvector's DataSet. Each field is a cell of mode × (content, its name) × set."""

    def entry(field: str, mode: int, part: int = 0) -> Array | None:
        cells = fields.get(field)
        if not isinstance(cells, np.ndarray) or cells.dtype.kind != "O" or cells.ndim < 2:
            return None
        cells = cells.reshape(*cells.shape[:2], -1)
        found = (
            _plain(cells[mode, part, 0]) if mode < len(cells) and part < cells.shape[1] else None
        )
        return np.atleast_1d(found) if found is not None and found.size else None

    values = np.asarray(fields["data"])
    if values.ndim != 2 or values.dtype.kind not in "fiub":
        yield name, None
        return

    def along(field: str, mode: int) -> Array | None:
        found = entry(field, mode)
        return found if found is not None and found.shape == (values.shape[mode],) else None

    def title(field: str, mode: int) -> str:
        found = entry(field, mode, 1)
        return "" if found is None else str(found[0]).strip()

    scale = along("axisscale", 1)
    labels = along("label", 0), along("label", 1) if scale is None else scale
    included = entry("include", 0), entry("include", 1)
    yield name, Matrix(values, labels, title("axisscale", 1), "rows", included)
    codes = along("class", 0)
    if codes is not None:
        lookup = fields.get("classlookup")
        pairs: Any = (
            lookup.flat[0] if isinstance(lookup, np.ndarray) and lookup.size else np.empty(0)
        )
        known = {
            as_text(np.ravel(code))[0]: "".join(as_text(np.ravel(text)))
            for code, text in (pairs if pairs.shape[1:] == (2,) else ())
        }
        classes = ["" if code == "0" else known.get(code, code) for code in as_text(codes)]
        yield f"{name}.class", np.array(classes)  # 0 is the format's “no class”
