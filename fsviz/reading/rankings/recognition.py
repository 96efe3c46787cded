"""Telling rankings from measurements."""

import re

import numpy as np

from fsviz.data import Floats, InputError
from fsviz.reading import axis, words
from fsviz.reading.choices import KINDS
from fsviz.reading.grid import Grid
from fsviz.reading.labels import is_class_like
from fsviz.reading.layout.pairs import is_paired
from fsviz.reading.layout.sample_sheet import SampleSheet
from fsviz.reading.layout.trimming import trimmed
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.progress import reported
from fsviz.reading.rankings.cells import (
    counts_up,
    is_binary,
    is_truth,
    ranks_along,
    values_block,
    with_truths_as_numbers,
)
from fsviz.reading.rankings.naming import SELECTING, is_feature_column, mostly_run_names
from fsviz.reading.rankings.run import meaning_of

WIDEST_LONG_FORM = 12


def rankings_among(grids: list[Grid], beside_spectra: bool, log: ReadingLog) -> list[Grid]:
    if not grids:
        return []
    tables = {grid: table for grid in reported(grids, "Examining") if (table := _table_in(grid))}
    ranked = [grid for grid, table in tables.items() if _holds_rankings(table)]
    if beside_spectra or len(ranked) < len(grids):  # then a table of names may be their classes
        ranked = [
            grid for grid in ranked if not ((sheet := SampleSheet.of(grid)) and sheet.has_classes)
        ]
    # Scores look like spectra, but they are laid out as the ranks beside them are.
    layouts = {_layout(tables[grid]) for grid in ranked}
    answered = [answer.rpartition("=")[0] for answer in log.choices.file_values or ()]
    ranked += [
        grid
        for grid, table in tables.items()
        if grid not in ranked
        and (
            grid.name in answered
            or (layouts and _layout(table) in layouts and not _has_samples(table))
        )
    ]
    binary = any(set(np.unique(g.numbers[1:20][g.is_number[1:20]])) == {0, 1} for g in ranked)
    doubt = question("selections_or_measurements") if binary else None
    if log.decide("kind", "rankings" if ranked else "spectra", KINDS, doubt) == "spectra":
        return []
    if log.choices.kind:  # only what plainly has samples is then left to draw the ranks on
        ranked += [g for g, table in tables.items() if g not in ranked and not _has_samples(table)]
    return [grid for grid in grids if grid in ranked or not ranked]


def _table_in(grid: Grid) -> Grid | None:
    if grid.is_declared:
        return None
    try:
        return trimmed(grid, ReadingLog(), ragged=grid.is_number.mean() < 0.1)[0]
    except InputError:
        return None


def _layout(grid: Grid) -> tuple[str, ...]:
    """How the corner is headed, whatever the numbers."""
    top = grid.row(0)[:2]
    side = [] if mostly_run_names(top) else [grid.text(-1, 0)]
    return tuple(re.sub(r"[\d.]+", "0", cell) for cell in (*top, *side))


def _has_samples(grid: Grid) -> bool:
    corner = " ".join(grid.row(0)[:3] + grid.column(0)[:3])
    called = words.says(corner, f"{words.CLASS} {words.SUBJECT} specimen sample samples")
    return (
        called
        or _has_class(grid)
        or _has_class(grid.take(np.arange(min(6, grid.shape[0]))).transposed())
    )


def _holds_rankings(grid: Grid) -> bool:
    if np.mean([is_truth(cell) for cell in grid.row(grid.shape[0] - 1)[:40]]) >= 0.25:
        grid = with_truths_as_numbers(grid)
    if is_paired(grid) and not axis.is_counter(grid.numbers[grid.is_number[:, 0], 0]):
        return False
    if holds_lists(grid):
        return True
    header = grid.row(0)
    top, side = header[:40] + header[40:][-5:], grid.column(0)[:40]
    names_features = any(words.says_only(name, words.FEATURE) for name in top)
    names_values = any(map(meaning_of, top))
    if _any_is(top + side[:3], f"{words.CLASS} {words.CLASS_HINT}"):
        return names_features and names_values
    if ranks_along(grid) or ranks_along(grid.transposed()):
        return True
    if _spectra_in_columns(grid):
        return False
    # A sample can have a weight or a score too, and be measured in a run.
    if _any_is(top, f"{words.SUBJECT} specimen sample samples") and not names_features:
        return False
    if grid.shape[1] <= WIDEST_LONG_FORM and names_values and grid.shape[0] > 2:
        return names_features or (bool(grid.is_text[1:].any()) and not _has_class(grid))
    if mostly_run_names(top) or mostly_run_names(side):
        measured = axis.is_axis_like(grid.numbers[0][grid.is_number[0]]) or not mostly_run_names(
            top
        )
        return not (_has_class(grid) and measured)
    block = values_block(grid)
    if not np.isnan(block).all() and is_binary(block):
        return not _has_class(grid)
    # Instruments have runs as well, so beside an axis that word alone proves nothing.
    spectral = np.isnan(axis.positions_in(top)[0]).mean() < 0.5
    resampled = _any_is(top, "fold iteration bootstrap resample" + ("" if spectral else " run"))
    return (resampled and not _has_class(grid)) or _any_is(top, "selector ranker")


def _any_is(names: list[str], vocabulary: str) -> bool:
    return any(words.says_only(name, vocabulary) for name in names)


def _spectra_in_columns(grid: Grid) -> bool:
    """Columns named like runs, with a row of classes or with smooth curves down an axis."""
    names = grid.row(0)[1:40]
    of_selectors = f"{SELECTING} {words.SCORE} {words.RANK} bootstrap resample"
    if grid.shape[0] < 10 or any(words.says(name, of_selectors) for name in names):
        return False
    if _has_class(grid.take(np.arange(6)).transposed()):
        return True
    body = grid.numbers[:, :40][grid.is_number[:, 0]]
    if len(body) < 10 or not axis.is_axis_like(body[:, 0]) or axis.is_counter(body[:, 0]):
        return False
    curves = body[:, 1:][:, np.isfinite(body[:, 1:]).all(axis=0)]
    if not curves.size or (curves == 0).mean() > 0.1:
        return False
    return bool(np.diff(curves, axis=0).var() < curves.var(axis=0).mean())


def _has_class(grid: Grid) -> bool:
    not_a_class = f"{words.SELECTOR} {words.RUN} {words.FEATURE}"
    columns = np.flatnonzero(grid.is_text[1:].any(axis=0))[:20]
    others = [j for j in columns if not words.says(grid.text(0, j), not_a_class)]
    return any(is_class_like(np.array(grid.column(j)[1:])) for j in others)


def holds_lists(grid: Grid) -> bool:
    """Names, best first. Numbers are names too when the same few return in list after list."""
    if grid.shape[0] == 1:
        return False
    numbered = counts_up(grid.numbers[:, 0]) or counts_up(grid.numbers[1:, 0])
    may_have_index = grid.shape[1] > 2 or (grid.shape[1] == 2 and numbered)
    inner = slice(1, None), slice(int(may_have_index), None)
    if grid.is_text[inner].sum() > 4 * grid.is_number[inner].sum():
        return True
    if grid.shape[1] == 1:
        return is_feature_column(grid.text(0, 0))
    block = values_block(grid)
    if block.size > 1e6:
        return False
    known = block[~np.isnan(block)]
    if known.size < 12 or known.min() < 0:
        return False
    recurring = len(np.unique(known)) < known.size * 0.6
    if not recurring or ranks_along(grid) or ranks_along(grid.transposed()):
        return False
    return (_rows_could_be_lists(block) or _rows_could_be_lists(block.T)) and not _has_class(grid)


def _rows_could_be_lists(block: Floats) -> bool:
    rows = (row[~np.isnan(row)] for row in block)
    if not all(len(row) >= 5 and len(np.unique(row)) == len(row) for row in rows):
        return False
    all_differ = len(np.unique(block, axis=0)) == len(block)
    return all_differ and bool(np.mean(block[0] == block[-1]) < 0.5)
