"""Whether a file is one that fsviz wrote, in any release. No other is replaced as a result."""

import csv
import json
import zipfile
from pathlib import Path

from fsviz.export.formula import AUTHOR
from fsviz.views.predictor import PREDICTION_COLUMNS
from fsviz.views.properties import SUFFIXES

WARNING_END = " That holds for every file here.\n"
# The first columns of each table. Later releases have only added to them.
HEADERS = {
    "bands": "band,from,to,peak,points,share_of_runs",
    "consensus": "selector,place,feature,position,median_rank",
    "error": "selector,k,error,standard_error,balanced_error",
    "features": "feature,position,size,p_adjusted,q,confirmed",
    "findings": "code,level,text",
    "forecast": "selector,k,specimens,kuncheva",
    "map": "map,selector,run,mds_1",
    "metrics": "set,metric,value,low,high,class,by",
    "model_features": "feature,position,share_of_runs,p_adjusted",
    "pairs": "band,from,to,first,second,size",
    "predictions": "set,sample,truth,predicted,repeat,run",
    "properties": "property,verdict,p,samples,specimens",
    "selectors": "selector,k,kuncheva,forecast,error",
    "ranks": "selector,run,tie_seed",
    "samples": "sample,t2,q,flag",
    "scores": "selector,run,tie_seed",
    "stability": "selector,measure,k,value,shuffled",
}


def is_result(path: Path) -> bool:
    """Of a file that has the name of one of a study's."""
    try:
        return path.is_file() and _has_our_form(path)
    except (OSError, ValueError, LookupError, TypeError, csv.Error, zipfile.BadZipFile):
        return False


def _has_our_form(path: Path) -> bool:
    match path.suffix:
        case ".csv":
            return _is_table(path)
        case ".html":
            return b"<script>fsviz.drawReport(" in path.read_bytes()
        case ".txt":
            return path.read_bytes().endswith(WARNING_END.encode())
        case ".svg":
            start = _start(path)
            return start.startswith(b'<svg class="main-svg"') and b'width="180mm"' in start
        case ".png":  # the two are always drawn together
            return is_result(path.with_suffix(".svg"))
        case ".fsviz":
            with zipfile.ZipFile(path) as archive:
                return "study.json" in archive.namelist()
        case ".xlsx" if path.stem == "formula":  # one that was saved since may hold readings
            with zipfile.ZipFile(path) as archive:
                return f"<cp:lastModifiedBy>{AUTHOR}<".encode() in archive.read("docProps/core.xml")
        case ".xlsx":
            with zipfile.ZipFile(path) as archive:
                sheets = archive.read("xl/workbook.xml")
            return b'name="stability"' in sheets and b'name="consensus"' in sheets
    if path.name == "settings.json":  # one written by hand leaves most settings unsaid
        document = json.loads(path.read_bytes())
        return {"preset", "bags", "protocol", "ties"} <= set(document["study"])
    return b'"format": "fsviz model"' in _start(path)


def _is_table(path: Path) -> bool:
    header, ranks = _header(path), path.with_name("ranks.csv")
    if path.stem in ("map", "reduced") and _start(path).strip() in (b"", b"warning"):
        return is_result(ranks)  # a study may have nothing for these
    if path.stem == "reduced":
        return header[0] == "sample" and is_result(ranks) and header[-1] in _header(ranks)
    return ",".join(header).startswith(HEADERS[path.stem])


def is_table_of_predictions(path: Path) -> bool:
    """Or an empty file. One to which the user has added a cell is the user's."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as text:
        try:
            rows = csv.reader(text)
            header = next(rows, None)
            if header is None:
                return True
            known = (n in PREDICTION_COLUMNS or n.startswith("probability_") for n in header)
            is_ours = header[:3] == ["sample", "predicted", "warning"] and all(known)
            is_ours |= _are_of_properties(header)
            return is_ours and all(len(row) == len(header) for row in rows)
        except csv.Error:
            return False


def _are_of_properties(header: list[str]) -> bool:
    properties = [name for name in header if f"{name}_low" in header]
    own = {name + suffix for name in properties for suffix in SUFFIXES.values()}
    ends = header[:1] + header[-1:] == ["sample", "warning"]
    return ends and len(properties) > 1 and own.issuperset(header[1:-1])


def _header(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", newline="") as text:
        return next(csv.reader(text), [])


def _start(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(300)
