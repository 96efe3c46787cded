"""A finished study with a second data set as its test set. Nothing is run again."""

from dataclasses import replace
from typing import Any

from fsviz.data import InputError
from fsviz.inference.replication import replicated
from fsviz.planning.partition import Partition
from fsviz.planning.roles import without_test_copies
from fsviz.planning.settings import NONE
from fsviz.reading.conform import with_test_set
from fsviz.study.results import Results
from fsviz.study.verdict import final_verdict
from fsviz.validation.choice import tested


def with_later_test(results: Results, test: Any, y: Any = None) -> Results:
    """Rows that were the test set before are left out, so the studied ones stay the same."""
    if not (results.choice and results.bands and results.is_finished):
        raise InputError("A test set needs a finished study of samples, with its model.")
    before, data = results.partition, with_test_set(results.data, test, y)
    omit = {*results.settings.omit, *before.data.row_numbers[before.test_rows].tolist()}
    changes = {
        "omit": tuple(sorted(omit)),
        "test_where": NONE,
        "test_share": None,
        "test_numbers": (),
    }
    settings, notes = without_test_copies(data, results.settings.model_copy(update=changes))
    kept = [fact for fact in data.source.notes if fact.code != "test_rows_marked"]
    data = replace(data, source=replace(data.source, notes=(*kept, *notes)))
    selections = replace(results.selections, held_out=Partition.of(data, settings).held_out)
    new = replace(results, data=data, settings=settings, selections=selections)
    fits = tuple(tested(fit, new.partition) for fit in results.choice.fits)
    bands = replicated(results.bands, new.partition, new.design, settings)
    new = replace(new, bands=bands, choice=replace(results.choice, fits=fits))
    return replace(new, verdict=final_verdict(new))
