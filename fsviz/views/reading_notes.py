"""The reader's notes, warnings and questions, in words."""

from collections.abc import Callable, Sequence
from typing import Any

from fsviz.data import UNIT_SYMBOLS, UNNAMED, counted, listing
from fsviz.reading.rankings.meanings import MEANINGS

Words = dict[str, Callable[..., str]]


def _listed(items: Sequence[Any], most: int = 6) -> str:
    return UNNAMED if UNNAMED in items else listing([str(item) for item in items], most)


def _quoted(names: Sequence[str], most: int = 6) -> str:
    return f"({UNNAMED})" if UNNAMED in names else listing([f"“{name}”" for name in names], most)


def _kinds(kinds: Sequence[Any]) -> str:
    return "; ".join(
        f"{'percent ' if percent else ''}{kind} in {_listed(names, 3)}"
        for kind, percent, names in kinds
    )


def _opus_block(kind: str, count: int) -> str:
    return (
        f"The last of {count} {kind} blocks was read."
        if count > 1
        else f"The {kind} block was read."
    )


def _asd_counts(scaled: bool) -> str:
    how = "counts, scaled by integration time and gain" if scaled else "raw counts"
    return f"ASD spectra without a white reference were read as {how}."


def _which_sheet(file: str, name: str | None, **_: Any) -> str:
    if name is None:
        return f"The sheets of {file} have the same features. Does each hold other samples?"
    return f"{file} has several sheets of data. Is “{name}” the one?"


def _titles(rows: Sequence[int]) -> str:
    where = "rows" if len(rows) > 1 else "row"
    return f"Titles, comments or totals were passed over, in {where} {_listed(rows)}."


def _unit_guessed(unit: Any) -> str:
    if unit == "none":
        return "The axis states no unit. Set it if it has one."
    return f"The axis states no unit. From its range, it was taken to be in {UNIT_SYMBOLS[unit]}."


def _excluded_by_file(name: str, rows: int, columns: int) -> str:
    parts = [counted(count, noun) for count, noun in ((rows, "row"), (columns, "column")) if count]
    return f"Left out, as the DataSet “{name}” excludes them: {listing(parts)} (--keep-excluded)."


def _replicates_together(count: int, column: str, by_looks: bool) -> str:
    if by_looks:
        return f"Nearly alike rows were taken as replicates, and stay together: {count} groups."
    by = "the samples' names" if column.startswith(("name ", "name,")) else f"“{column}”"
    return f"Replicates were identified by {by}, in {count} groups that stay together."


def _unnamed_replicates(sets: int, size: int, by: str, rows: Sequence[int] = (), **_: Any) -> str:
    example = f"Rows {_listed(rows, 4)} look like one specimen, and the" if rows else "The"
    return (
        f"{example} rows come in {sets} sets of about {size} that are alike. Is each set one "
        "specimen? For now they are kept together (--groups)."
    )


def _target_unsure(column: str, in_names: bool, **_: Any) -> str:
    if in_names:
        return f"The classes were taken from the samples' names ({column}). Is that right?"
    return f"Nothing else could be the class or quantity. Is it “{column}”?"


def _which_target(column: str, rivals: Sequence[str], **_: Any) -> str:
    others = _quoted(rivals, 4).replace("” and ", "” or ")
    return f"Is “{column}” the class or quantity, rather than {others}?"


def _which_end_is_best(guesses: Sequence[Any], **_: Any) -> str:
    questions = {
        "ranks": "Does {} hold ranks, in which the lowest is best?",
        "p-values": "Only its name says so: are lower numbers better in {}?",
        "magnitudes": "Only its name says so: are numbers far from 0 best in {}?",
        "scores": "{} does not say what it holds. Are higher numbers better?",
    }
    return " ".join(questions[meaning].format(file) for file, meaning in guesses[:5])


def _row_converted(source: str, into: str) -> str:
    names = {"absorbance": "absorbance", "fraction": "a fraction", "percent": "percent"}
    return f"Converted from {names[source]} to {names[into]}, as in training."


def _test_rows_changed(converted: bool, samples: Sequence[str]) -> str:
    what = (
        "were converted to the training set's kind of values"
        if converted
        else "had gaps filled from their neighbours"
    )
    return f"Test spectra that {what}: {len(samples)} ({_listed(samples)})."


_TECHNIQUE_QUESTIONS = {
    "peaks": "Are these amounts from one injection of each sample, as in a peak table? They are "
    "taken to be, so a difference that all the features share counts as dilution (--technique).",
    "raman": "Are these Raman spectra? They are taken to be, so that a smooth background is never "
    "a band (--technique).",
    "near_infrared": "These look like spectra with broad bands, and have no axis. Are they "
    "near-infrared (--technique)?",
    "infrared": "Are these infrared spectra, and not Raman (--technique)?",
    "unknown": "These look like spectra, but nothing says of which kind (--technique).",
}
FORMATS: Words = {
    "which_encoding": lambda file, names, **_: (
        f"{file} is not in Unicode. Are these spelt rightly: {_quoted(names)}?"
    ),
    "documents_passed_over": lambda files: (
        f"Documents and pictures were passed over: {_listed(files)}."
    ),
    "remarks_passed_over": lambda files: f"Files of remarks were passed over: {_listed(files)}.",
    "skip_bad_files": lambda **_: "Go on without them?",
    "files_skipped": lambda reasons: (
        f"Skipped {counted(len(reasons), 'file')}. {' '.join(reasons)}"
    ),
    "decimal_or_thousands": lambda example, **_: (
        f"Is “{example}” a decimal number, or in thousands?"
    ),
    "geo_series": lambda: "This is a GEO file. The lines above its table describe the samples.",
    "variables_passed_over": lambda names: (
        f"Passed over, as neither a matrix nor a vector: {_quoted(names)}."
    ),
    "which_matrix": lambda file, name, **_: f"{file} holds several matrices. Is “{name}” the one?",
    "excluded_by_file": _excluded_by_file,
    "which_sheet": _which_sheet,
    "sheets_read": lambda names: (
        f"The data are from {'the sheet' if len(names) == 1 else 'the sheets'} {_quoted(names)}."
    ),
    "sheet_hidden": lambda name, file: f"The sheet “{name}” is hidden in {file}.",
    "hidden_sheets_passed_over": lambda names: f"Hidden sheets were passed over: {_quoted(names)}.",
    "asd_counts": _asd_counts,
    "asd_referenced": lambda: "ASD spectra were divided by their white reference.",
    "jcamp_blocks_left_out": lambda count: (
        f"Left out: {counted(count, 'block')} of peaks or in the NTUPLES form."
    ),
    "jcamp_positions_differ": lambda: (
        "The positions in the table differ from FIRSTX and LASTX, which were used."
    ),
    "opus_block": _opus_block,
    "series_cut_short": lambda stored, planned: (
        f"Only {stored:,} of the series' {planned:,} spectra are stored in the file."
    ),
    "interferogram": lambda: "This is an interferogram, not a spectrum.",
    "undeclared_data": lambda: (
        "The file holds more data than its header declares; the rest was not read."
    ),
}

LAYOUT: Words = {
    "titles_passed_over": _titles,
    "instrument_header": lambda: "The instrument's header lines were passed over.",
    "which_way": lambda file, samples_in, **_: (
        f"The file does not make it clear. Is each {samples_in[:-1]} of {file} a sample?"
    ),
    "header_counts_rows": lambda count: (
        f"The samples are in columns, so “Header lines” ({count}) counts rows."
    ),
    "lines_describe_features": lambda names: (
        f"These columns describe the features, and are no samples: {_quoted(names, 8)}."
    ),
    "first_sample": lambda name, **_: (
        f"Is “{name}” the first sample? The columns before it are taken to describe the features."
    ),
    "one_after_another": lambda count: f"The file has {count} spectra, one after another.",
    "about_the_folder": lambda name: f"Each folder's “{name}” describes the samples beside it.",
    "columns_describe_features": lambda count: (
        f"The first {counted(count, 'column')} describe the features."
    ),
    "header_is_no_position": lambda name: (
        f"“{name}” looks like part of the spectra, but its header is no position on the axis, so "
        "it is not a feature."
    ),
    "beyond_the_spectra": lambda names, **_: (
        f"The spectra do not go on into {_quoted(names)}, so these are not features. Is that right?"
    ),
    "lines_without_values": lambda lines: (
        f"Passed over for having no measurements: {_listed(lines)}."
    ),
    "text_as_missing": lambda **_: "Should such text count as missing?",
    "text_counted_missing": lambda example, count: (
        f"Text such as “{example}” counts as missing, in {counted(count, 'cell')}."
    ),
    "which_channel": lambda name, **_: (
        f"Is “{name}” the spectrum, and are the other channels no samples?"
    ),
    "channel_read": lambda name, others: (
        f"The spectrum is the channel “{name}”. Passed over: {_quoted(others, 12)}."
    ),
    "long_form": lambda points: (
        f"Each row is one point of a spectrum, and {counted(points, 'point')} make one."
    ),
    "joined_by_id": lambda file, column: f"{file} was joined to the samples by “{column}”.",
    "samples_not_in_sheet": lambda file, samples, spare=(): (
        f"{file} has no row for {counted(len(samples), 'sample')}: {_listed(samples)}."
        + (f" Its rows that match no sample: {_listed(spare)}." if spare else "")
    ),
    "join_by_order": lambda file, **_: (
        f"{file} has no ids to match. Are its rows in the same order as the samples?"
    ),
    "joined_by_order": lambda file: (
        f"The rows of {file} were joined to the samples by their order."
    ),
    "features_not_shared": lambda names: (
        f"Features that not every file has were left out: {_listed(names)}."
    ),
    "values_mixed": lambda kinds: (
        f"These kinds of values cannot be compared, and were kept as they are: {_kinds(kinds)}."
    ),
    "values_made_alike": lambda kinds, into: (
        f"The spectra mixed kinds of values ({_kinds(kinds)}), and were all converted to {into} "
        "(--keep-mixed)."
    ),
}

AXIS: Words = {
    "axis_taken": lambda name: f"Of several axes, “{name}” was taken.",
    "points_without_place": lambda: "Points with no place on the axis were passed over.",
    "axis_comes_again": lambda lines: (
        f"The axis comes again, and is no sample, in {_listed(lines)}."
    ),
    "paired_axes": lambda: "Each spectrum has its own column for the axis.",
    "axes_differ": lambda onto, low, high, set_by: (
        f"The axes differ. All spectra were interpolated onto that of {onto}, over the common "
        f"range from {low:g} to {high:g} (set by {_listed(set_by)})."
    ),
    "positions_repeat": lambda count: (
        f"{counted(count, 'position')} on the axis repeat, perhaps from rounding."
    ),
    "axis_sorted": lambda: "The features were put in the order of the axis.",
    "axis_from_file": lambda file: f"The axis is from {file}.",
    "detectors_overlap": lambda: (
        "The axis steps back where detectors overlap. Each keeps its own points."
    ),
    "which_unit": lambda low, high, **_: (
        f"The axis, from {low:g} to {high:g}, states no unit. Is it in nm, or in cm⁻¹ as a Raman "
        "shift is?"
    ),
    "which_technique": lambda guess, **_: _TECHNIQUE_QUESTIONS[guess],
    "one_file_a_class": lambda **_: (
        "Each class is a single file. Are its spectra those of separate specimens (--groups none)? "
        "Until you say so, it is taken for a map or a series of one, and the study cannot tell."
    ),
    "features_named": lambda file, column, count: (
        f"{counted(count, 'feature')} got a name from “{column}” in {file}."
        if count
        else f"{file} is about the features, and names none."
    ),
    "unit_guessed": _unit_guessed,
    "axis_in_thousands": lambda header, position, unit: (
        f"“{header}” was read as {position:g} {UNIT_SYMBOLS[unit]}."
    ),
    "axis_may_be_thousands": lambda header, position: (
        f"The header “{header}” was read as {position:g}. If it means {position * 1000:g}, set "
        "the axis unit to nm or cm⁻¹."
    ),
    "ordinate_guessed": lambda ordinate: (
        f"From their shape, the values were taken to be {ordinate}."
    ),
}

ROLES: Words = {
    "which_target": _which_target,
    "target_unsure": _target_unsure,
    "no_target": lambda **_: "No column is plainly the class or quantity. Which is it (--target)?",
    "classes_or_specimens": lambda column, **_: (
        f"Is “{column}” the class or quantity, or does it name specimens?"
    ),
    "classes_or_quantity": lambda column, count, **_: (
        f"“{column}” has {count} different numbers. Are they classes, or a quantity?"
    ),
    "one_class": lambda column, value: (
        f"There seems to be one class: “{column}” is always “{value}”. A study needs two."
    ),
    "labels_merged": lambda spellings: (
        "Labels that differ only in case or spaces are one class: "
        f"{listing([f'“{odd}” as “{usual}”' for odd, usual in spellings])}."
    ),
    "excluded": lambda names: (
        f"Excluded: {len(names)}, {UNNAMED}."
        if UNNAMED in names
        else f"Excluded: {_listed(names, 200)}."
    ),
    "columns_excluded": lambda columns: f"Columns excluded: {_listed(columns, 200)}.",
    "unlabelled": lambda column, samples: (
        f"Set aside for having no “{column}”: {counted(len(samples), 'sample')} "
        f"({_listed(samples)})."
    ),
    "classes_left_out": lambda classes, count: (
        f"Classes left out: {_listed(classes, 200)} ({counted(count, 'sample')})."
    ),
    "quality_controls": lambda classes, count: (
        f"Left out as quality controls: {counted(count, 'sample')} of {_quoted(classes)} "
        "(--leave-out)."
    ),
    "no_classes_to_leave_out": lambda column: (
        f"Leaving out classes does not apply, as “{column}” is a quantity, so no sample was left "
        "out. To drop samples, name them under Exclude (--exclude)."
    ),
    "lone_samples": lambda classes: (
        f"Only one sample is {_quoted(classes)}. Correct it if it is a typing error, or leave the "
        "class out."
    ),
    "empty_features": lambda names: f"Left out for having no values: {_listed(names)}.",
    "numbers_set_aside": lambda names: f"Numbers that are not features: {_quoted(names)}.",
    "gives_target_away": lambda names, target: (
        f"Left out because it would reveal “{target}”: {_quoted(names)} (--include)."
    ),
    "missing_cells": lambda count, of, worst, there: (
        f"Missing: {counted(count, 'cell')} ({count / of:.1%}), most in “{worst}” ({there})."
    ),
    "replicates_together": _replicates_together,
    "unnamed_replicates": _unnamed_replicates,
    "replicates_ignored": lambda sets, rows: (
        f"The {rows} rows look like replicates of {sets} specimens, but count as more, so the "
        "error may be far too low. Choose “alike rows” as the specimens (--groups)."
    ),
    "below_the_limit": lambda column, count: (
        f"A “{column}” below a limit was taken as half of it, in {counted(count, 'sample')}."
    ),
    "specimens_or_batches": lambda column, **_: (
        f"Rows with the same “{column}” are kept together. Are they one specimen, or a batch such "
        "as a day (--batch)?"
    ),
    "numbered_within_classes": lambda column, each, all, **_: (
        f"The same {'names' if column.startswith('name') else f'values of “{column}”'} come in "
        f"several classes. Are there {each} specimens, numbered anew in each class, or {all} that "
        "were each measured in several?"
    ),
    "groups_too_few": lambda column, count: (
        f"“{column}” makes only {count} groups, too few to be the specimens of a study."
    ),
    "groups_never_repeat": lambda column: (
        f"No value of “{column}” repeats, so every row counts as its own specimen."
    ),
    "one_specimen": lambda classes: (
        f"Only one specimen is {_quoted(classes)}. A study needs two, or that class left out."
    ),
}

RANKINGS: Words = {
    "selections_or_measurements": lambda **_: (
        "Are these 0s and 1s features that were selected, and not measurements?"
    ),
    "spectra_or_scores": lambda file, **_: (
        f"Are the columns of {file} spectra, and not the scores of a selector's runs?"
    ),
    "which_way_runs": lambda file, runs_in, **_: f"Is each {runs_in[:-1]} of {file} a run?",
    "list_title": lambda file, name, **_: (
        f"Is “{name}” in {file} the name of a list, and not its best feature?"
    ),
    "header_or_run": lambda file, line, **_: (
        f"Does {line} of {file} name the features, and is it not a run?"
    ),
    "not_runs": lambda names: f"Not counted as runs: {_quoted(names)}.",
    "ranked_by": lambda column, **_: f"Are the features ranked by “{column}”?",
    "which_end_is_best": _which_end_is_best,
    "ranking_values": lambda meaning, selectors: f"{MEANINGS[meaning]} ({_listed(selectors)}).",
    "lists_as_one_selector": lambda: (
        "No selector has several runs, so the lists are compared as runs of one."
    ),
    "absent_features": lambda **_: (
        "The runs cover different features. Were the absent ones not measured, or not chosen?"
    ),
    "shared_features_only": lambda named, shared: (
        f"Of {named} features, only the {shared} that every run has are compared."
    ),
    "total_features": lambda **_: (
        "These lists name only some of the features, and chance correction needs their total. "
        "How many were there to choose from?"
    ),
}

NEW_ROWS: Words = {
    "unusable": lambda reason: str(reason),
    "empty_row": lambda: "It has no values.",
    "not_a_number": lambda text, place: f"“{text}” is not a number ({place}).",
    "wrong_length": lambda file, line: f"{file}, {line}, has not as many cells as the header.",
    "gap_filled": lambda count: f"{counted(count, 'missing value')} filled from the neighbours.",
    "row_converted": _row_converted,
    "features_by_order": lambda file: f"{file} has no header, so its numbers were taken in order.",
    "interpolated": lambda low, high, points: (
        f"New spectra with {points} points from {low:g} to {high:g} were interpolated onto the "
        "training axis."
    ),
    "test_rows_left_out": lambda samples: (
        "Test rows that are empty, unlabelled or excluded were left out: "
        f"{len(samples)} ({_listed(samples)})."
    ),
    "test_rows_changed": _test_rows_changed,
}

WORDS: Words = {
    "text": lambda text, **_: str(text),  # earlier formats stored sentences
    "withheld": lambda: (
        "A warning about the input is left out here, as it may name a sample. The study's page and "
        "findings.csv have it."
    ),
    **FORMATS,
    **LAYOUT,
    **AXIS,
    **ROLES,
    **RANKINGS,
    **NEW_ROWS,
}
# The codes that belong in the methods paragraph: what was left out, converted or grouped.
FOR_METHODS = {
    "excluded_by_file",
    "asd_referenced",
    "values_made_alike",
    "axes_differ",
    "interpolated",
    "features_not_shared",
    "text_counted_missing",
    "excluded",
    "columns_excluded",
    "unlabelled",
    "classes_left_out",
    "below_the_limit",
    "quality_controls",
    "empty_features",
    "gives_target_away",
    "replicates_together",
    "shared_features_only",
    "test_rows_left_out",
    "test_rows_changed",
}
