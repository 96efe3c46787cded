"""A list with a feature a row: which of its columns are samples, and which describe the features.

The grids here are turned, so each of those columns is a row.
"""

import re
from collections import defaultdict
from collections.abc import Set

import numpy as np
from scipy.stats import rankdata

from fsviz.data import Floats
from fsviz.notes import Note
from fsviz.numerics.amounts import medians
from fsviz.reading import words
from fsviz.reading.grid import Grid
from fsviz.reading.labels import key, parts_of
from fsviz.reading.layout.exports.results import chosen_channel
from fsviz.reading.layout.header import DEEPEST, Header
from fsviz.reading.log import ReadingLog, question

MOST_DESCRIPTIONS = 60
FEWEST_SAMPLES, FEWEST_FEATURES = 4, 10
FAR = 20  # times larger or smaller than the samples' values
DESCRIBING = f"{words.FEATURE_NOTE} {words.FEATURE} {words.RETENTION} id index time"


def with_descriptions(
    grid: Grid, known_ids: Set[str], log: ReadingLog
) -> tuple[Header, Note | None]:
    """The header, with the leading lines that are unlike the samples; and any doubt about those."""
    header = Header.of(grid)
    columns = np.flatnonzero(header.numeric)[:2000]
    lines = np.arange(header.depth, grid.shape[0])
    values = grid.numbers[lines[:400]][:, columns]
    if len(lines) < FEWEST_SAMPLES or len(columns) < FEWEST_FEATURES:
        return header, None
    titles = [_title(grid, line) for line in lines[:400].tolist()]
    unlike = _unlike_the_samples(values) & [key(title) not in known_ids for title in titles]
    # What begins or ends as the last sample's name does is a sample too, such as a blank.
    last = parts_of(titles[-1]) or [""]
    unlike &= [not {last[0], last[-1]} & set(parts_of(title)) for title in titles]
    forms = [re.sub(r"\d+", "0", title) for title in titles]
    unlike &= [forms.count(form) < 3 or not form for form in forms]  # and so is one of a series
    unlike |= np.isnan(values).mean(axis=1) > 0.9
    reach = min(MOST_DESCRIPTIONS, len(unlike) - FEWEST_SAMPLES)
    count = int(np.argmax(np.r_[0, np.cumsum(np.where(unlike[:reach], 1, -1))]))
    if not count:
        return header, None
    numeric = [titles[i] for i in range(count) if np.isfinite(values[i]).mean() >= 0.1]
    if not numeric:
        return header, None
    log.note("lines_describe_features", names=numeric)
    sure = words.says(numeric[-1], DESCRIBING) or key(titles[count]) in known_ids
    doubt = None if sure else question("first_sample", name=titles[count])
    return Header.of(grid, header.depth + count), doubt


def _title(grid: Grid, line: int) -> str:
    texts = np.flatnonzero(grid.is_text[line, :DEEPEST])
    return grid.text(line, int(texts[-1])) if texts.size else ""


def _unlike_the_samples(values: Floats) -> Floats:
    """Samples are of one size, and have their large and small features in common."""
    sizes = medians(np.where(values == 0, np.nan, np.abs(values)), 1)
    usual = np.median(sizes[len(sizes) // 2 :])
    ranks = rankdata(np.nan_to_num(values), axis=1) - (values.shape[1] + 1) / 2
    half = len(ranks) // 2
    profile = np.median(ranks[half::2], axis=0)
    lengths = np.linalg.norm(ranks, axis=1) * np.linalg.norm(profile)
    alike = ranks @ profile / np.where(lengths > 0, lengths, 1)
    shared = np.median(alike[half + 1 :: 2])  # of those that had no part in the profile
    far = (sizes * FAR < usual) | (sizes > FAR * usual)
    return np.asarray((far & (alike < 0.5)) | ((shared > 0.7) & (alike < shared / 3)))


def one_block(grid: Grid, log: ReadingLog) -> Grid:
    """Where every sample comes once for each kind of value, as “oak_1 Hits” and “oak_1 Area”."""
    blocks: dict[str, dict[str, int]] = defaultdict(dict)
    for i, title in enumerate(grid.column(0)[:5000]):
        parts = title.split()
        for cut in range(1, len(parts)):
            before, after = " ".join(parts[:cut]), " ".join(parts[cut:])
            blocks[before][after], blocks[after][before] = i, i
    kinds: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for kind, samples in blocks.items():
        if len(samples) >= FEWEST_SAMPLES and not any(map(str.isdigit, kind)):
            own = tuple(name for name in samples if len(blocks[name]) > 1)
            kinds[own].append(kind)
    samples_of, names = max(kinds.items(), key=lambda e: len(e[1]), default=((), []))
    if len(names) < 2 or len(samples_of) < FEWEST_SAMPLES:
        return grid
    lines = {kind: [blocks[kind][sample] for sample in samples_of] for kind in names}
    sizes = {kind: np.nansum(np.abs(grid.numbers[lines[kind]])) for kind in names}
    called = all(words.says(kind, words.KINDS_OF_VALUE) for kind in names)
    if not (called or max(sizes.values()) > FAR * min(sizes.values())):
        return grid  # such as each subject before and after
    guess = next(kind for kind in names if sizes[kind] * FAR > max(sizes.values()))
    chosen = lines[names[chosen_channel(names, names.index(guess), False, log)]]
    first = min(min(own) for own in lines.values())
    return grid.take(np.r_[np.arange(first), chosen])
