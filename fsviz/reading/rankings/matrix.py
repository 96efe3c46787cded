"""A matrix with a run in each row and a feature in each column."""

import numpy as np

from fsviz.data import InputError
from fsviz.notes import Note
from fsviz.reading import axis, words
from fsviz.reading.grid import Grid
from fsviz.reading.log import ReadingLog, question
from fsviz.reading.rankings.cells import counts_up, is_binary, numbers_in, wordy_columns
from fsviz.reading.rankings.naming import ABOUT_RUNS, is_summary, selectors_in
from fsviz.reading.rankings.run import Run, are_ranks, meaning_of


def runs_in_rows(grid: Grid, log: ReadingLog) -> list[Run]:
    grid = _without_index_row(grid)
    headed, doubt = _is_headed(grid)
    depth = log.decide("header_rows", int(headed), (), doubt)
    if depth >= grid.shape[0]:
        raise InputError(f"{grid.name} has a header but no runs.")
    header = grid.row(depth - 1) if depth else None
    body = grid.take(np.arange(depth, grid.shape[0]))
    labels = _label_columns(body, header)
    totals = [j for j in range(grid.shape[1])[-3:] if header and _is_total(header[j])]
    columns = np.setdiff1d(np.arange(grid.shape[1]), labels + totals)
    if not columns.size:
        raise InputError(f"{grid.name} has no numbers to rank by. Check the layout of the runs.")
    features = [header[j] if header else f"Feature {n}" for n, j in enumerate(columns, 1)]
    selector = next((j for j in labels if header and words.says(header[j], words.SELECTOR)), None)
    wordy = wordy_columns(body)
    title = next((j for j in labels if wordy[j]), None)
    seed = None
    if header and "tie_seed" in header[:4]:
        stated = body.text(0, header.index("tie_seed"))
        seed = int(stated) if stated.isdecimal() else None
    titles = [""] * body.shape[0] if title is None else body.column(title)
    runs, passed, owners = [], [], selectors_in(titles)
    for i in range(body.shape[0]):
        no_run = [text for j in labels if j != selector and _is_no_run(text := body.text(i, j))]
        if no_run:
            passed.append(no_run[0])
            continue
        if selector is None:
            owner, meaning = owners[i], meaning_of(titles[i])
        else:
            owner, meaning = body.text(i, selector), None
        values = numbers_in(body, np.array([i]), columns)
        runs.append(Run(grid.name, owner, features, values, meaning, True, seed))
    if passed:
        log.note("not_runs", names=passed)
    return runs


def _is_total(name: str) -> bool:
    return words.says_only(name, words.SUMMARY)


def _is_no_run(label: str) -> bool:
    return is_summary(label) or words.says_only(label, "index idx unnamed id")


def _without_index_row(grid: Grid) -> Grid:
    """Drops an index that was saved before the features' names."""
    if grid.shape[0] < 3 or not grid.is_number[0, 1:].all():
        return grid
    names_follow = grid.is_text[1, 1:].all() or words.says_only(grid.text(1, 0), words.FEATURE)
    return grid.take(np.arange(1, grid.shape[0])) if names_follow else grid


def _is_headed(grid: Grid) -> tuple[bool, Note | None]:
    """Whether the first row names the features, and any doubt about it."""
    corner, first = grid.text(0, 0), grid.numbers[0]
    if not corner or words.says_only(corner, f"{ABOUT_RUNS} {words.FEATURE}"):
        return True, None
    if grid.is_text[0, 1:].sum() > grid.is_number[0, 1:].sum():
        return True, None
    start = int(grid.is_text[0, 0] or _numbers_the_runs(grid))
    first, rest = first[start:], grid.numbers[1:, start:]
    if grid.is_text[0, 1:].any() and not grid.is_text[1:, 1:].any():
        return True, None
    if is_binary(first) or not rest.size:
        return False, None
    doubt = question("header_or_run", file=grid.name, line=grid.line(0))
    if counts_up(first):
        # 1, 2, 3 is also the run by which a table of ranks was sorted.
        like_the_rest = are_ranks(rest[0]) and np.nanmin(rest[0]) == first[0]
        return not like_the_rest or first[0] == 0, doubt if like_the_rest else None
    if are_ranks(first) or not axis.is_axis_like(first):
        return False, None
    # Scores in order are the run by which the table was sorted; an axis lies far from them.
    overlaps = bool(((rest >= first.min()) & (rest <= first.max())).mean() > 0.5)
    return not overlaps, doubt if overlaps else None


def _numbers_the_runs(body: Grid) -> bool:
    """Whether a first column of 0, 1, 2 is an index: it is unless the ranks need it."""
    if body.shape[0] < 2 or not counts_up(body.numbers[:, 0]):
        return False
    rows = body.numbers[:20]
    if is_binary(rows):
        return False
    return all(are_ranks(row[1:]) for row in rows) or not all(map(are_ranks, rows))


def _label_columns(body: Grid, header: list[str] | None) -> list[int]:
    """Those that name or number the runs."""
    labels = set(np.flatnonzero(wordy_columns(body)).tolist())
    for j, name in enumerate((header or [])[:4]):
        if not name or words.says_only(name, f"{ABOUT_RUNS} {words.FEATURE}"):
            labels.add(j)
    if header is None and _numbers_the_runs(body):
        labels.add(0)
    return sorted(labels)
