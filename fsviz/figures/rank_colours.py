"""The copper scale: dark is best. A few steps keep a coloured line a handful of vector paths."""

import numpy as np
from plotly.colors import sample_colorscale

from fsviz.analysis.strips import Strip
from fsviz.data import Array, Floats, written
from fsviz.figures import theme
from fsviz.figures.theme import Trace

STEPS = 10
_COPPER = [[0, "rgb(10,6,4)"], [0.25, "rgb(110,52,22)"], [0.55, "rgb(204,124,64)"]]
COLOURS = [*sample_colorscale([*_COPPER, [1, "rgb(250,214,170)"]], STEPS), theme.UNSCORED]


def _power(longest: int) -> float:
    """The darkest step holds about the ten best, however long the list."""
    return max(1.0, float(np.log(longest / 10) / np.log(STEPS)))


def shade(strip: Strip, longest: int) -> Floats:
    """From 0, the best, to 1."""
    if strip.subsets:
        return 1 - strip.consensus.share
    return _shade(strip.consensus.median, longest)


def _shade(ranks: Array, longest: int) -> Floats:
    return np.asarray(((np.minimum(ranks, longest) - 1) / longest) ** (1 / _power(longest)))


def step(strip: Strip, longest: int) -> Array:
    """Each feature's place in COLOURS."""
    steps = np.minimum(shade(strip, longest) * STEPS, STEPS - 1).astype(int)
    return np.where(strip.consensus.scored, steps, STEPS)


def rank_texts(strip: Strip, features: Array) -> list[str]:
    """What the colour means at these features, in words."""
    consensus = strip.consensus
    if strip.subsets:
        return [f"chosen in {share:.0%} of runs" for share in consensus.share[features]]
    full, beyond = strip.pooled[0].kind == "full", f"&gt; {strip.longest}"
    medians = [written(m) if m < np.inf else beyond for m in consensus.median[features].tolist()]
    return [
        f"median rank {median}" if scored or not full else "not scored"
        for median, scored in zip(medians, consensus.scored[features], strict=True)
    ]


def _round_ranks(longest: int, length: int) -> list[int]:
    """As many as have room on the colour bar."""
    ranks = [1]
    for rank in (step * 10**power for power in range(6) for step in (1, 2, 5)):
        if rank <= longest and np.ptp(_shade(np.array([ranks[-1], rank]), longest)) >= 16 / length:
            ranks.append(rank)
    return ranks


def colour_bar(subsets: bool, longest: int, length: int) -> Trace:
    ranks = _round_ranks(longest, length)
    ticks = np.linspace(0, 1, 6) if subsets else _shade(np.array(ranks), longest)
    scale = [[1 - (i + end) / STEPS, COLOURS[i]] for i in range(STEPS) for end in (0, 1)][::-1]
    bar = {
        "title": {"text": "Chosen in" if subsets else "Median rank", "side": "right"},
        "tickvals": 1 - ticks,
        "ticktext": [f"{1 - tick:.0%}" for tick in ticks] if subsets else list(map(str, ranks)),
        "tickfont": {"size": 11},
        "thickness": 10,
        "outlinewidth": 0,
        "lenmode": "pixels",
        "len": length,
        "y": 0,
        "yanchor": "bottom",
    }
    marker = {"color": [0], "cmin": 0, "cmax": 1, "colorscale": scale, "colorbar": bar}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [None],
        "y": [None],
        "marker": marker,
        "showlegend": False,
        "hoverinfo": "skip",
        "name": "scale",
    }
