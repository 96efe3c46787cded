"""Whether the parts of a stored study fit together. Compiled code indexes with them, unchecked."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from fsviz.data import Array, Dataset, InputError, Rankings
from fsviz.limits import limits
from fsviz.study.results import Results
from fsviz.validation.evidence import HeldOut, Selections


def check(results: Results) -> None:
    has_data = isinstance(results.data, Dataset | Rankings)
    if not (has_data and all(chain(_checks(results), _settings_fit(results)))):
        raise InputError("Its parts do not fit together.")


def _indexes(values: Array, count: int) -> bool:
    return values.dtype.kind in "iu" and bool(((values >= 0) & (values < count)).all())


def _runs(selections: Selections, features: int) -> Iterator[bool]:
    yield bool(selections.runs) and selections.labels.keys() == selections.runs.keys()
    for name, runs in selections.runs.items():
        limits().check_table(len(runs), features, name)
        limits().check("runs", len(runs), "The number of runs")
        yield runs.scores.shape == runs.order.shape == (len(runs), features)
        yield runs.order.dtype == np.int32 and runs.scores.dtype in (float, bool)
        yield bool((np.sort(runs.order) == np.arange(features)).all())
        if runs.sets is not None:
            yield runs.sets.dtype == bool and runs.sets.shape[::2] == runs.scores.shape


def _predictions(held_out: HeldOut, results: Results, samples: int) -> Iterator[bool]:
    cases, classes = held_out.row.shape, held_out.classes
    yield _indexes(held_out.row, samples)
    yield held_out.run.shape == held_out.truth.shape == held_out.guess.shape == cases
    yield classes == len(results.partition.studied.labels.classes)
    for name in results.selections.runs:
        predicted, columns = held_out.predicted[name], 1 if classes == 2 else classes
        yield predicted.shape == (len(held_out.ks), *cases)
        yield held_out.margins[name].shape == (*predicted.shape, columns)
        yield not classes or _indexes(np.vstack([predicted, held_out.truth]), classes)


def _answers(results: Results, features: int) -> Iterator[bool]:
    if bands := results.bands:
        yield results.has_samples
        yield (results.choice is None) == (results.validation is None)
        for comparison in filter(None, (bands.overall, bands.raw, *bands.pairs)):
            band, peaks = comparison.band, comparison.peaks
        yield comparison.p.shape == band.shape == (features,) and _indexes(peaks, features)
        yield np.array_equal(band[peaks], np.arange(band.max() + 1))
        yield comparison.weights is None or comparison.weights.shape == (features,)
        yield len(comparison.replications) in (0, len(comparison.peaks))
        yield bands.explained_by is None or bands.explained_by.shape == (features,)
        first = bands.preprocessed(results.partition.data.values[:1])
        yield bands.corrected(first).shape == (1, features)
    if results.choice and results.validation:
        places, raw = len(results.validation.resampled.ks), results.partition.data.values[:1]
        within = [limit.choice for limit in results.choice.within]
        for choice in (*results.choice.by_rule.values(), *within):
            yield choice.candidate.selector in (None, *results.selections.runs)
            yield 0 <= choice.candidate.place < places
        for fit in results.choice.fits:
            yield fit.model.decided(raw)[0].shape == (1, max(1, len(fit.model.classes)))
            yield fit.test is None or len(fit.test) == len(results.partition.test_rows)


def _checks(results: Results) -> Iterator[bool]:
    selections = results.selections
    data = results.data
    if isinstance(data, Dataset):
        lengths = {
            len(column) for column in (data.samples, data.row_numbers, *data.columns.values())
        }
        yield len(lengths) == 1
    features, samples = len(selections.features), len(getattr(results.spectra, "samples", ()))
    yield from _runs(selections, features)
    if refits := results.refits:
        yield from _runs(refits, features)
        yield refits.runs.keys() == selections.runs.keys()
    if design := selections.design:
        yield design.y.shape == design.specimen.shape == (samples,)
        yield _indexes(design.specimen, samples)
        yield all(_indexes(np.r_[split.train, split.test], samples) for split in selections.splits)
    if validation := results.validation:
        yield refits is not None and design is not None
        for held_out in filter(
            None, (validation.resampled, validation.by_batch, validation.uncorrected)
        ):
            yield from _predictions(held_out, results, samples)
        yield _indexes(validation.resampled.run, len(selections.splits))
        if validation.uncorrected_lists:
            yield from _runs(validation.uncorrected_lists, features)
    if errors := results.errors:
        yield bool(1 <= errors.ks.min() <= errors.ks.max() <= features)
        for name, runs in selections.runs.items():
            yield errors.losses[name].shape == (len(runs), len(errors.ks), errors.tested.shape[1])
    yield from _answers(results, features)
    for shuffle in results.shuffles:
        for name, curves in shuffle.curves.items():
            yield curves.shape == (len(shuffle.measures), len(shuffle.ks[name]))
        yield all(_indexes(lists, features) for lists in shuffle.lists.values())


def _settings_fit(results: Results) -> Iterator[bool]:
    settings, selections, data = results.settings, results.selections, results.spectra
    if not (results.has_samples and data):
        yield not settings.steps
        yield not (results.refits or results.errors or results.shuffles or selections.design)
        return
    yield data.task in settings.learner.tasks
    studied = settings.recipe(data).processed.features
    yield studied.names == selections.features.names
    runs = {len(own) for own in selections.runs.values()}
    yield len(runs) == 1
    count = runs.pop()
    if settings.resampling == "kfold":
        yield count % settings.repeats == 0 and 2 <= count // settings.repeats <= settings.folds
    elif settings.resampling != "batch":
        yield count == settings.runs
    if design := selections.design:
        yield count == len(selections.splits) and np.array_equal(design.y, data.y)
        yield (design.batch is None) == (settings.batch_column is None)
    if selections.held_out:
        yield len(selections.held_out.y) == len(results.partition.kept)
