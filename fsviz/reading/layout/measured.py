"""The measured block: which columns of a table are features, and which describe the samples."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from fsviz.data import Floats, InputError, Ints, Mask
from fsviz.reading import axis, words
from fsviz.reading.choices import roles_in
from fsviz.reading.grid import Grid
from fsviz.reading.labels import is_class_like, key
from fsviz.reading.layout.header import Header
from fsviz.reading.log import ReadingLog, question

EDGE = 12  # columns at each end that could lie outside the block
FEWEST = 12  # columns, for a block to have a character of its own
ABOUT_SAMPLES = f"{words.CLASS} {words.CLASS_HINT} {words.BOOKKEEPING} {words.COVARIATE} code name"
CORNER = f"{words.FEATURE} {words.BOOKKEEPING} accession description name ref"


def measured_columns(body: Grid, header: Header, names: list[str], log: ReadingLog) -> Mask:
    """As the user marked them, or else as they are guessed."""
    if log.choices.features:
        measured = marked_features(names, log) & body.kinds.any(axis=0)
    else:
        measured = _guessed(body, header, names, log)
    others = [name for name, role in roles_in(log.choices.roles).items() if role != "measurement"]
    wanted = np.isin(names, log.choices.with_role("measurement"))
    return np.asarray((measured & ~np.isin(names, others)) | wanted)


def ends_of(marks: str, names: Sequence[str]) -> tuple[int, int] | None:
    """The places of “M1:M149”, or of “3:151”, which counts from 1. A name may hold a colon."""
    places = {str(j + 1): j for j in range(len(names))} | {key(n): j for j, n in enumerate(names)}
    for colon in (found.start() for found in re.finditer(":", marks)):
        first, last = places.get(key(marks[:colon])), places.get(key(marks[colon + 1 :]))
        if first is not None and last is not None:
            return min(first, last), max(first, last)
    return None


def marked_features(names: Sequence[str], log: ReadingLog) -> Mask:
    marks = str(log.choices.features)
    ends = ends_of(marks, names)
    if ends is None:
        log.impossible = "features"
        raise InputError(
            f"First and last measurement: “{marks}” names no two columns. Write it as FIRST:LAST, "
            f"of the columns from “{names[0]}” to “{names[-1]}”."
        )
    places = np.arange(len(names))
    return np.asarray((places >= ends[0]) & (places <= ends[1]))


def like_the_features(names: Sequence[str], is_feature: Mask) -> Mask:
    """The columns whose names differ from a feature's only in a number."""
    forms = np.array([re.sub(r"\d+([.,]\d+)?", "0", name) for name in names])
    made_up = np.isin(forms, ("Column 0", "Row 0"))
    return np.asarray(np.isin(forms, forms[is_feature]) & ~made_up)


def _guessed(body: Grid, header: Header, names: list[str], log: ReadingLog) -> Mask:
    if header.positions is not None:
        on_axis = ~np.isnan(header.positions)
        for j in np.flatnonzero(header.numeric & ~on_axis).tolist():
            if _continues_the_spectrum(body, j, on_axis):
                log.warn("header_is_no_position", name=names[j])
        return on_axis
    # A column that is nearly all text among the numbers is still a column of numbers gone wrong.
    measured = header.numeric | ~body.is_text.any(axis=0)
    first = body.margins[1] if body.margins else 0
    measured[:first] = False
    if first > 1 and not any(header.names[first:]):  # what describes the samples lies beside it
        return np.asarray(measured)
    for j in np.flatnonzero(measured).tolist():
        if body.roles.get(header.names[j]) or words.says_only(header.names[j], ABOUT_SAMPLES):
            measured[j] = False
    series = _series(header.names, measured)
    for j in {first, body.shape[1] - 1}:
        if measured[j] and not series[j] and _numbers_or_codes(body, j, header):
            measured[j] = False
    doubt = None
    if not body.roles:
        columns, enough = np.flatnonzero(measured), measured.sum() >= FEWEST
        beyond = _beyond_the_curves(body, header, columns) if enough else columns[:0]
        measured[beyond] = False
        if beyond.size and not any(header.names[first:]):
            doubt = question("beyond_the_spectra", names=[names[j] for j in beyond])
        unlike = np.flatnonzero(measured & ~series).tolist() if series.any() else []
        if enough and not (beyond.size or series.any()):
            unlike = _unlike_the_block(body, header, measured)
        if unlike and log.choices.keep_outside:
            log.decide("keep_outside", False, {False: "Set them aside", True: "Use them too"})
        else:
            measured[unlike] = False
    if aside := [names[j] for j in np.flatnonzero(header.numeric & ~measured) if j >= first]:
        wanted: tuple[str, ...] = log.decide("include", (), aside, doubt)
        measured |= np.isin(names, wanted)
    return np.asarray(measured)


def _series(names: list[str], measured: Mask) -> Mask:
    """Columns such as C1 to C6, if they are most of the numbers and no others lie among them."""
    series, columns = np.zeros(len(names), bool), np.flatnonzero(measured)
    if len(columns) > 4:
        own = np.flatnonzero(axis.numbered([names[j] for j in columns]))
        if own.size and np.ptp(own) == len(own) - 1 and len(columns) - len(own) <= 2 * EDGE:
            series[columns[own]] = True
    return series


def _continues_the_spectrum(body: Grid, j: int, on_axis: Mask) -> bool:
    if on_axis[:j].any() and on_axis[j:].any():
        return not is_class_like(np.array(body.column(j)))
    columns = np.flatnonzero(on_axis)
    near, next_near = columns[np.argsort(np.abs(columns - j))[:2]]
    steps = np.abs(body.numbers[:, [j, next_near]] - body.numbers[:, [near]])
    own, usual = np.nansum(steps, axis=0)
    smooth = usual < np.nansum(np.abs(body.numbers[:, near])) / 5
    return bool(abs(near - j) == 1 and smooth and own < 3 * usual)


def _numbers_or_codes(body: Grid, j: int, header: Header) -> bool:
    """At a table's very edge: a row number, or class codes beside columns of another nature."""
    values = body.numbers[:, j]
    if j == 0 and len(values) > 2 and (np.diff(values) == 1).all():
        return True
    corner = header.names[0]  # it may be empty, or the title of the features' names
    if j == 0 and header.depth and (not corner or words.says_only(corner, CORNER)):
        return True
    others = body.numbers[:, np.flatnonzero(header.numeric)[:50]]
    worded = (np.array(body.column(k)) for k in np.flatnonzero(~header.numeric)[:EDGE])
    if not (np.nan_to_num(others) % 1).any() and any(map(is_class_like, worded)):
        return False  # a rare thing among counts
    levels = np.median([len(np.unique(column)) for column in others.T]) if others.size else 0
    return is_class_like(np.array(body.column(j))) and 2 * len(np.unique(values)) < levels


def _unlike_the_block(body: Grid, header: Header, measured: Mask) -> list[int]:
    """From each end inwards, the columns that differ from the block by a sign of structure."""
    columns = np.flatnonzero(measured)
    reach = min(EDGE, len(columns) // 3)
    core = columns[reach:-reach][:: len(columns) // 200 + 1]
    values = np.nan_to_num(body.numbers[:200, core])
    decimals, positive = (values % 1).any(axis=0).mean() > 0.9, (values >= 0).all()
    forms = Counter(_form(header.names[j]) for j in core)
    form = next(iter(forms)) if len(forms) == 1 else ""
    described = np.flatnonzero(~measured & header.numeric | body.is_text.any(axis=0) & ~measured)
    found = []
    for inwards in (columns[:reach], columns[::-1][:reach]):
        for j in inwards.tolist():
            own = np.nan_to_num(body.numbers[:200, j])
            if (form and _form(header.names[j]) == form) or np.ptp(own) == 0:
                break
            # Descriptions on the same side of the block, and how many of them lie nearer to it.
            side = described[(described < core[0]) == (j < core[0])]
            side = side[(side < core[0]) | (side > core[-1])]
            walled_off = (np.abs(side - core[0]) < abs(j - core[0])).any()
            whole = decimals and not (own % 1).any() and np.mean(own == 0) < 0.9
            whole &= own.max() < 1e6  # a large area loses its decimals
            negative = positive and np.mean(own < 0) > 0.2
            if not (walled_off or whole or negative or (form and side.size)):
                break
            found.append(j)
    return found


def _form(name: str) -> str:
    """What gene1 and gene2 share, or met_ak and met_al."""
    prefix = re.match(r"[^\W\d_]+(?=[\d_.\s-])", name)
    return prefix[0] if prefix else ""


def _beyond_the_curves(body: Grid, header: Header, columns: Ints) -> Ints:
    """Beside spectra that have no axis to mark their ends."""
    names = [header.names[j] for j in columns]
    series = axis.numbered(names) if any(names) else np.ones(len(columns), bool)
    if not series.any():
        return columns[:0]
    start, end = np.flatnonzero(series)[[0, -1]]
    if not series[start:end].all():
        return columns[:0]
    if inside := _smooth_part(body.numbers[:50, columns[series]]):
        start, end = start + inside[0], start + inside[1]
    elif axis.unit_in(names[start]) == "none" and any(map(str.isalpha, names[start])):
        return columns[:0]  # no spectra
    return np.concatenate([columns[:start], columns[end + 1 :]])


def _smooth_part(values: Floats) -> tuple[int, int] | None:
    """The first and last columns of a curve, if the rows are curves."""
    values = values[np.isfinite(values).all(axis=1)]
    edge = min(EDGE, values.shape[1] // 4)
    if len(values) < 3 or edge < 2:
        return None
    steps = np.median(np.abs(np.diff(values)), axis=0)
    middle = values[:, edge:-edge]
    ranks = middle.argsort(axis=1, kind="stable").argsort(axis=1) / middle.shape[1]
    rough = np.abs(np.diff(ranks)).mean() > 0.2  # a third, if in no order
    if rough or steps[edge:-edge].mean() >= np.median(middle.std(axis=1)) * 0.6:
        return None
    # A quantity may be as large as the spectrum, but it does not follow its neighbour.
    scatter = np.diff(values).std(axis=0)
    step, loose = steps[edge:-edge].max(), scatter > 10 * scatter[edge:-edge].max()
    breaks = np.flatnonzero(steps > np.where(loose, 1, 5) * step)
    first, last = breaks[breaks < edge], breaks[breaks >= edge]
    return int(first.max(initial=-1)) + 1, int(last.min(initial=len(steps)))
