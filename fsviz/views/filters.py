"""A set of filters, as a table."""

import pandas as pd
from markupsafe import Markup

from fsviz.analysis.filters import Filters
from fsviz.data import counted, written
from fsviz.views.markup import text_table
from fsviz.views.predictor import NO_NOISE

HINT = (
    "A centre that moves far between runs is one of several that do about as well: order the set "
    f"as a whole, and do not mix sets. {NO_NOISE}"
)


def filters_table(filters: Filters) -> Markup:
    features = filters.spectra.features
    unit = f" ({features.symbol})" if features.symbol else ""
    table = pd.DataFrame(
        {
            f"Usual distance to a run's nearest{unit}": [
                written(m, 2) for m in filters.usual_moves
            ],
            "Runs with one within half a width": [f"{share:.0%}" for share in filters.kept],
        },
        pd.Index(list(map(features.position, filters.centres)), name=f"Centre{unit}"),
    )
    width = f"{written(filters.width)} {features.symbol}".strip()
    return text_table(table, f"{counted(len(table), 'filter')}, {width} wide at half height")
