"""The best model that a formula can give, for a study whose own is no such model."""

from dataclasses import replace

from fsviz.data import Dataset
from fsviz.execution.workers import Threads, unwatched
from fsviz.planning.plan import Plan
from fsviz.planning.roles import with_test_rows_fixed
from fsviz.planning.settings import AUTOMATIC, NONE, Settings
from fsviz.preprocessing.corrections import linear_steps
from fsviz.study.results import Results
from fsviz.study.stages import stages
from fsviz.validation.selecting import select

SELECTORS = "cars", "forward"  # these are quick, and made for linear models
MOST_REPEATS = 2


def linear_study(results: Results) -> Results:
    """Of the same rows, as far as the choice of a model. The verdict is the study's own."""
    assert isinstance(results.data, Dataset)
    own = with_test_rows_fixed(results.settings, results.partition)
    changes = {
        "linear": True,
        "classifier": AUTOMATIC,
        "protocol": "nested",
        "preset": None,
        "selectors": SELECTORS + ("exchange",) * bool(own.filter_width),
        "bagged": (),
        "consensus": (),
        "preprocessing": linear_steps(own.steps) + (NONE,) * (NONE in own.preprocessing),
        "repeats": min(own.repeats, MOST_REPEATS),
    }
    data = replace(results.data, treatment=linear_steps(results.data.treatment))
    settings, workers = Settings.checked(own.model_dump() | changes).resolved(data), Threads()
    selections = select(Plan.of(data, settings).corrected(), workers)
    parts = {"selections": selections, "bands": results.bands}
    for made in stages(data, settings, workers, unwatched, parts):
        parts = parts | made
        if "choice" in parts:
            break
    return replace(Results.of(data, settings, parts), verdict=results.verdict)
