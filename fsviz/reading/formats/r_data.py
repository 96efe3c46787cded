"""R's .RData and .rds → their variables. The file is only parsed: nothing in it is run."""

import re
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fsviz.data import Array, InputError
from fsviz.limits import limits
from fsviz.reading.files import File
from fsviz.reading.formats.r_size import check_size
from fsviz.reading.formats.variables import Found, Matrix, Variable
from fsviz.reading.table import distinct

SIGNATURE = re.compile(
    rb"RD[XAB][23]\r?\n[XAB]|X\n\0\0\0[\2\3]|B\n[\2\3]\0\0\0|A\r?\n[23]\r?\n\d{6}"
)

SECONDS = {"Date": 86_400, "POSIXct": 1}  # in one step of each kind of time


def read_r(file: File) -> dict[str, Variable]:
    try:
        with warnings.catch_warnings(action="ignore"):
            check_size(file)
            content = file.read()
            root = _parsed(content, file.name)
            named = _pairs(root) if content.startswith(b"RD") else {file.path.stem: root}
            return dict(pair for name, item in named.items() for pair in _flattened(name, item))
    except (InputError, MemoryError):
        raise
    except (NotImplementedError, KeyError) as error:
        raise InputError(
            f"{file.name} is R data with an object that fsviz cannot parse ({str(error)[:100]}). "
            "In R, save the table alone, with saveRDS or write.csv."
        ) from None
    except Exception as error:  # damage shows as almost any kind of error
        raise InputError(f"{file.name} is damaged R data ({str(error)[:100]}).") from None


def _parsed(content: bytes, name: str) -> Any:
    from rdata.parser import DEFAULT_ALTREP_MAP, parse_data  # slow to import

    total = 0.0

    def checked(expand: Any) -> Any:
        def sequence(state: Any) -> Any:
            nonlocal total
            total += abs(state.value[0])
            limits().check("cells", total, f"{name}: the number of values")
            return expand(state)

        return sequence

    # R stores 1:n as three numbers, however large n is.
    known = DEFAULT_ALTREP_MAP.items()
    expanders = {k: checked(f) if k.startswith(b"compact") else f for k, f in known}
    return parse_data(content, altrep_constructor_dict=expanders).object


def _resolved(item: Any) -> Any:
    return item.referenced_object or item


def _text(item: Any) -> str:
    item = _resolved(item)
    if item.info.type.name == "SYM":
        return _text(item.value)
    stored: bytes = item.value or b""
    try:
        return stored.decode()
    except UnicodeError:
        return stored.decode("cp1252", "replace")


def _pairs(item: Any) -> dict[str, Any]:
    found = {}
    while item is not None and item.info.type.name == "LIST":
        found[_text(item.tag)], item = _resolved(item.value[0]), item.value[1]
    return found


def _vector(item: Any) -> Array | None:
    kind = item and item.info.type.name
    if kind == "STR":
        return np.array([_text(cell) for cell in item.value], str)
    if kind not in ("LGL", "INT", "REAL"):
        return None
    values = np.ma.filled(np.ma.asarray(item.value).astype(float), np.nan)
    if not item.attributes:
        return np.asarray(values)
    about = _pairs(item.attributes)
    classes = _vector(about.get("class"))
    for name in SECONDS.keys() & set(() if classes is None else classes.tolist()):
        times = pd.to_datetime(values * SECONDS[name], unit="s", errors="coerce")
        return np.array(
            times.strftime("%Y-%m-%d" if name == "Date" else "%Y-%m-%d %X").fillna(""), str
        )
    levels = _vector(about.get("levels"))
    if levels is not None:
        return np.asarray(np.r_[[""], levels][np.nan_to_num(values).astype(int)])
    return np.asarray(values)


def _flattened(name: str, item: Any) -> Found:
    about = _pairs(item.attributes)
    if item.info.type.name == "S4" and {"wavelength", "data", "label"} <= about.keys():
        yield from _hyper_spec(name, about)
    elif item.info.type.name == "S4":
        for slot, inner in about.items():
            yield from _flattened(f"{name}.{slot}", inner)
    elif item.info.type.name == "VEC":
        yield from _list(name, item.value, about)
    elif (values := _vector(item)) is None:
        yield name, None
    elif (shape := _vector(about.get("dim"))) is None or _is_a_line(shape, about):
        if len(values) > 1:
            yield name, values
    elif len(shape) == 2:
        limits().check("cells", values.size, f"{name}: the number of values")
        rows, columns = map(_vector, about["dimnames"].value) if "dimnames" in about else [None] * 2
        matrix = values.reshape(shape.astype(int), order="F")
        if any(
            own is not None and len(own) != n for own, n in zip((rows, columns), shape, strict=True)
        ):
            raise ValueError("its names do not fit its matrix")
        yield name, Matrix(matrix, (rows, columns))
    else:
        yield name, None


def _is_a_line(shape: Array, about: dict[str, Any]) -> bool:
    """One row with named columns is a spectrum, and no vector of labels."""
    return (shape > 1).sum() < 2 and not (len(shape) == 2 and shape[1] > 1 and "dimnames" in about)


def _hyper_spec(name: str, slots: dict[str, Any]) -> Found:
    """Its axis is in the slot `wavelength`, whatever the unit. The label says which."""
    labels = slots["label"]
    names = _vector(_pairs(labels.attributes).get("names"))
    named = dict(zip(() if names is None else names.tolist(), labels.value, strict=False))
    title = " ".join(_words(named[".wavelength"])) if ".wavelength" in named else ""
    if re.search(r"\bcm\b", title):  # Δν̃ / cm⁻¹ is a Raman shift
        title = "Raman shift" if re.search("(?i)delta|raman", title) else "cm-1"
    for inner, value in _flattened(f"{name}.data", slots["data"]):
        if isinstance(value, Matrix) and inner.endswith(".spc"):
            value = replace(
                value, labels=(value.labels[0], _vector(slots["wavelength"])), title=title
            )
        yield inner, value


def _words(item: Any) -> list[str]:
    """The symbols and texts in an expression."""
    item = _resolved(item)
    if item.info.type.name in ("SYM", "CHAR"):
        return [_text(item)]
    parts = item.value if item.info.type.name in ("EXPR", "LANG", "LIST", "STR") else ()
    return [word for part in parts for word in _words(part)]


def _list(name: str, items: list[Any], about: dict[str, Any]) -> Found:
    given = _vector(about.get("names"))
    titles = [""] * len(items) if given is None else given.tolist()
    titles = distinct([title or str(n) for n, title in enumerate(titles, 1)])
    members = dict(zip(titles, map(_resolved, items), strict=True))
    if "row.names" not in about:
        for title, member in members.items():
            yield from _flattened(f"{name}.{title}", member)
        return
    ids = _vector(about["row.names"])
    ids = ids if ids is not None and ids.dtype.kind == "U" else None
    columns = {}
    for title, member in members.items():
        for inner, value in _stacked(title, member) or _flattened(title, member):
            if isinstance(value, np.ndarray):
                columns[inner] = value
            elif isinstance(value, Matrix):  # spectra, kept as one column of a data frame
                rows = ids if ids is not None and len(ids) == len(value.values) else value.labels[0]
                yield f"{name}.{inner}", Matrix(value.values, (rows, value.labels[1]), "", "rows")
            else:
                yield f"{name}.{inner}", value
    columns = columns if ids is None else {"name": ids} | columns
    if len({len(column) for column in columns.values()}) > 1:
        raise ValueError("its columns differ in length")
    yield name, columns


def _stacked(title: str, column: Any) -> list[tuple[str, Variable]] | None:
    """A list column in which each spectrum is a table of one row."""
    if column.info.type.name != "VEC" or "row.names" in _pairs(column.attributes):
        return None
    tables = [_resolved(item) for item in column.value]
    if not tables or any(table.info.type.name != "VEC" for table in tables):
        return None
    names = [_vector(_pairs(table.attributes).get("names")) for table in tables]
    cells = [[_resolved(cell) for cell in table.value] for table in tables]
    single = all(c.info.type.name == "REAL" and len(c.value) == 1 for row in cells for c in row)
    if not single or not all(np.array_equal(name, names[0]) for name in names):  # type: ignore[arg-type]
        return None
    values = np.array([[cell.value[0] for cell in row] for row in cells], float)
    return [(title, Matrix(values, (None, names[0])))]
