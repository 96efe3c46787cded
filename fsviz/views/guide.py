"""The guide's text. Its numbers are worked out from the example, so they cannot go stale."""

import numpy as np
from markupsafe import Markup

from fsviz.analysis.stability import DECLARED
from fsviz.analysis.study import Analysis
from fsviz.views import references
from fsviz.views.markup import render

K = 5


def guide_parts(example: Analysis) -> list[Markup]:
    """Before the example's figure, and after it."""
    features, runs = example.selections.features, example.selections.runs
    assert features.axis is not None
    values = {name: example.stability.value(name, "kuncheva", K) for name in runs}
    least, most = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    tops = {name: runs[name].order[:2, :K] for name in (most, least)}
    lists = [
        (name, run, [(features.position(features.axis[j]), j in other) for j in own])
        for name, (first, second) in tops.items()
        for run, (own, other) in enumerate([(first, second), (second, first)], 1)
    ]
    text = render(
        "guide.html", k=K, features=len(features), runs=len(runs[most]), values=values, least=least,
        most=most, lists=lists, shared={n: len(np.intersect1d(*top)) for n, top in tops.items()},
        measures=DECLARED.values(), paper=references.MAPS,
    )  # fmt: skip
    return text.split("<!-- figure -->")
