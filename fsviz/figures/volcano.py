"""A peak table's features by the size of their difference and its p-value, coloured by rank."""

from itertools import product

import numpy as np

from fsviz.analysis.strips import pooled_strip
from fsviz.analysis.study import Analysis
from fsviz.analysis.view import View
from fsviz.data import Floats, Ints, written
from fsviz.figures import rank_colours, theme
from fsviz.figures.sample_values import picked_feature
from fsviz.figures.theme import Figure, Trace
from fsviz.inference.records import LEVEL
from fsviz.views.band_findings import pair_names
from fsviz.views.words import list_name

MOST_POINTS, MOST_NAMED = 2500, 8
MOST_RINGED = 50  # with more, large rings would bury the points
CLEAR_ACROSS, CLEAR_UP = 0.2, 0.075  # of the plot, around a name


def volcano_figure(analysis: Analysis, view: View) -> Figure:
    bands, raw = analysis.bands, analysis.bands.is_raw(view)
    pair = bands.pair_of(view)
    single, (x, title) = bands.single_features(raw, pair), _sizes(analysis, view)
    y, q = -np.log10(single.p.clip(1e-300)), single.q

    pooled = pooled_strip(analysis.stability, view)
    longest = pooled.longest
    steps, sure = rank_colours.step(pooled, longest), bands.points(view, view.pair)
    top = np.isin(np.arange(len(x)), pooled.top(view.k))
    known = np.flatnonzero(np.isfinite(x + y))
    if not known.size:
        return theme.notice("No feature varies between the samples.")
    shown = known[np.lexsort((-y[known], ~(top | sure)[known]))][:MOST_POINTS]
    shown = shown[np.argsort(-steps[shown], kind="stable")]  # the best on top

    titles, rank_texts = analysis.selections.features.titles, rank_colours.rank_texts(pooled, shown)
    points: Trace = {
        "type": "scatter",
        "mode": "markers",
        "name": "Features",
        "showlegend": False,
        "x": x[shown],
        "y": y[shown],
        "customdata": shown.tolist(),
        "hoverinfo": "text",
        "text": [
            f"{theme.text(titles[j])}<br>q = {written(q[j], 2)}<br>{rank}"
            for j, rank in zip(shown, rank_texts, strict=True)
        ],
        "marker": {
            "color": [rank_colours.COLOURS[step] for step in steps[shown]],
            "symbol": np.where(top[shown], "square", "circle").tolist(),
            "size": np.where(top[shown], 9, 6),
            "opacity": 1,
            "line": {"width": 0},
        },
    }
    traces = [points, rank_colours.colour_bar(pooled.subsets, longest, 150)]
    few = sure.sum() <= MOST_RINGED
    traces += _rings(x, y, np.flatnonzero(sure), "Confirmed", theme.CONFIRMED, 15 if few else 9)
    picked = picked_feature(analysis, view)
    if picked is not None:
        traces += _rings(x, y, np.array([picked]), "Picked", theme.INK, 21)
    across = theme.padded(x[known], 0.1)
    if passing := (q <= LEVEL).sum():
        limit = -np.log10(LEVEL * passing / np.isfinite(q).sum())  # Benjamini and Hochberg's
        level = theme.line(np.array(across), np.full(2, limit), "q = 0.05", theme.RULE, "4px,4px")
        traces.insert(0, level | {"hoverinfo": "skip", "showlegend": True})

    words = f"Squares: {list_name(analysis, view)}"
    if len(known) > len(shown):
        words += f". The {len(known) - len(shown):,} with the highest p are not drawn"
    leading = shown[np.argsort(-y[shown])]
    named = _apart(x / np.ptp(across), y / (y[known].max() or 1), leading[sure[leading]])
    return theme.figure(
        traces,
        annotations=[
            theme.caption(words),
            theme.holds(f"volcano plot, {list_name(analysis, view)}"),
            *(
                {"x": x[j], "y": y[j], "text": theme.label(titles[j], 30), "yshift": 16 * side}
                | {"font": {"size": 11}, "bgcolor": "rgba(255,255,255,0.8)"}
                for j, side in named.items()
            ),
        ],
        meta=320,
        margin={"t": 22},
        hovermode="closest",
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
        xaxis={"title": {"text": title}, "range": across, "fixedrange": True, "zeroline": True},
        yaxis={
            "title": {"text": "−log₁₀ p"},
            "range": [0, 1.18 * (y[known].max() or 1)],
            "fixedrange": True,
        },
    )


def _sizes(analysis: Analysis, view: View) -> tuple[Floats, str]:
    bands, raw, classes = analysis.bands, analysis.bands.is_raw(view), analysis.target.classes
    pair = bands.pair_of(view)
    single, folds = bands.single_features(raw, pair), bands.fold_changes(raw, pair)
    if not classes:
        return single.size, f"Correlation with {theme.label(analysis.target.name)}"
    names = pair_names(analysis, pair) if pair else classes[::-1]
    first, last = map(theme.label, names) if len(names) == 2 else ("highest class", "lowest")
    if folds is None or np.isnan(folds).any():
        return single.size, f"Difference in SD, {first} − {last}"
    return np.log2(folds), f"log₂ fold change, {first} over {last}"


def _rings(x: Floats, y: Floats, features: Ints, name: str, colour: str, size: int) -> list[Trace]:
    ring = {"symbol": "circle-open", "color": colour, "size": size, "line": {"width": size / 12}}
    trace: Trace = {"type": "scatter", "mode": "markers", "name": name, "hoverinfo": "skip"}
    trace |= {"x": x[features], "y": y[features], "marker": ring, "showlegend": True}
    return [trace] if features.size else []


def _apart(x: Floats, y: Floats, features: Ints) -> dict[int, int]:
    """The first few whose names have room: above their point (1), or else below it (−1)."""
    named: dict[int, int] = {}
    for j, side in product(features.tolist(), (1, -1)):
        if len(named) == MOST_NAMED:
            break
        others, sides = list(named), np.array(list(named.values()))
        up = y[others] - y[j] + CLEAR_UP * (sides - side)
        if ((np.abs(x[others] - x[j]) > CLEAR_ACROSS) | (np.abs(up) > CLEAR_UP)).all():
            named.setdefault(j, side)
    return named
