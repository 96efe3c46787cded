import re

import numpy as np
import pytest
from made import analysed, noise

from fsviz.figures.rank_colours import COLOURS, colour_bar
from fsviz.figures.spectrum import spectrum_figure


def drawn_in(figure, colour):
    path = next(s["path"] for s in figure["layout"]["shapes"] if s["line"]["color"] == colour)
    return np.array(re.findall(r"[ML]([\d.]+),", path), float)


@pytest.mark.parametrize("features", [400, 30_000])
def test_the_separating_features_are_darkest_even_when_the_line_is_thinned(features):
    data = noise(40, features, shift=20)
    analysis = analysed(data, selectors="anova_f", repeats=1, folds=4)
    figure, axis = spectrum_figure(analysis, analysis.view()), data.features.axis
    gap = np.abs(data.values[data.y == 0].mean(axis=0) - data.values[data.y == 1].mean(axis=0))
    darkest = drawn_in(figure, COLOURS[0])
    starts, ends = darkest.reshape(-1, 2).T
    assert all(((starts <= x) & (x <= ends)).any() for x in axis[gap > 10])
    assert len(darkest) < 60
    assert len(figure["data"][0]["x"]) <= 4000


def test_the_colour_bar_has_round_ranks():
    bar = colour_bar(False, 1000, 200)["marker"]["colorbar"]
    ranks = np.array(bar["ticktext"], int)
    assert {1, 10, 1000} <= set(ranks)
    assert bar["tickvals"] == pytest.approx(1 - np.sqrt((ranks - 1) / 1000))
