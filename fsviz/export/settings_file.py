"""What `fsviz run --settings` needs to repeat a study."""

from typing import Any

from fsviz.analysis.stability import name_of
from fsviz.analysis.view import View
from fsviz.study.results import Results


def settings_file(results: Results, view: View) -> dict[str, Any]:
    measures = list(map(name_of, view.measures))
    return {
        "reading": dict(results.data.source.choices),
        "study": results.settings.model_dump(mode="json"),
        "view": {"k": view.k, "measures": measures, "tolerance": view.tolerance},
    }
