"""`fsviz run`: a whole study, written to a folder."""

import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from fsviz.analysis.properties import Properties
from fsviz.analysis.stability import check_measures
from fsviz.analysis.study import Analysis, check_positive
from fsviz.analysis.view import SAVED, View
from fsviz.cli.options import given, options_for
from fsviz.data import Dataset, InputError, Rankings
from fsviz.execution.workers import workers_for
from fsviz.export.files import STUDY_FILE, Export
from fsviz.export.folder import claimed, write_all
from fsviz.export.printing import figure_files
from fsviz.export.properties import PropertiesExport, each_claimed
from fsviz.planning.estimate import seconds, slow_selectors
from fsviz.planning.plan import Plan
from fsviz.planning.roles import prepared, prepared_together
from fsviz.planning.settings import PAPER, Settings
from fsviz.reading.choices import Choices
from fsviz.reading.files import File, as_test_files, locations, on_disk
from fsviz.reading.interpret import interpret
from fsviz.reading.roles.properties import each_property, properties_of
from fsviz.storage.settings_file import SettingsFile
from fsviz.study.results import Results
from fsviz.study.stages import run_prepared
from fsviz.views.design import STAGES, about_study
from fsviz.views.findings import findings
from fsviz.views.notes import said
from fsviz.views.predictor import HOLDS_SPECTRA
from fsviz.views.properties import of_each, overview_table
from fsviz.views.words import duration
from fsviz.writing import NotWritten, transaction

TEST_SETS = "test_where", "test_share"
Ready = Sequence[tuple[Dataset | Rankings, Settings]]


@click.command()
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.",
)
@click.option("--overwrite", is_flag=True, help="Replace earlier results in that folder.")
@click.option(
    "--settings",
    "saved",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A settings file from the dashboard. Options override it.",
)
@click.option(
    "--figures/--no-figures", default=True, help="Write SVG and PNG files, with Chrome's help."
)
@click.option("--workers", type=click.IntRange(1), help="Cores to use.  [default: all]")
@click.option("--scheduler", envvar="FSVIZ_SCHEDULER", help="The address of a Dask cluster.")
@click.option(
    "--option",
    "tuning",
    multiple=True,
    metavar="SELECTOR.NAME=VALUE",
    help="A selector's parameter.",
)
@click.option("--test", multiple=True, type=Path, help="A file or folder with the test set.")
@options_for(Settings)
@options_for(View, SAVED)
@options_for(Choices)
def run(
    files: tuple[Path, ...],
    out: Path,
    overwrite: bool,
    saved: Path | None,
    figures: bool,
    workers: int | None,
    scheduler: str | None,
    tuning: tuple[str, ...],
    test: tuple[Path, ...],
    **options: Any,
) -> None:
    """Run a study, and write its report, tables, figures and study file."""
    found, tested = on_disk(list(files)), as_test_files(list(test))
    inputs = locations(found + tested + on_disk([saved] if saved else []))
    draw = _drawn if figures else lambda report: {}
    with claimed(out, overwrite, inputs, figures) as writing:
        ready, shown = _set_up(found, tested, saved, tuning, options)
        names = [data.labels.name for data, _ in ready if ready[1:] and isinstance(data, Dataset)]
        with (
            each_claimed(out, names, overwrite, inputs, figures) as folders,
            workers_for(scheduler, workers or -1) as working,
        ):
            _look_ahead(ready, shown, None if scheduler else workers)
            exports: list[Export] = []
            for (data, settings), own in zip(ready, folders or [writing], strict=True):
                progress = _Progress(f"{names[len(exports)]}. " if names else "")
                export = _export(run_prepared(data, settings, working, progress), shown, names)
                try:
                    write_all(export, own, draw)
                except NotWritten as error:
                    raise InputError(f"{error} {_rescued(export)}".rstrip()) from None
                exports.append(export)
        if names:
            together = _together(ready[0][0].source.name, exports, shown.get("model_most"))
            write_all(together, writing, draw)
    if names:
        lines = [overview_table(together.properties, together.most).to_string(), together.warning]
    else:
        lines = about_study(export.analysis)
        lines += [finding.text for finding in findings(export.analysis, export.view)]
    if (together if names else export).model_holds_samples:
        lines.append(HOLDS_SPECTRA)
    click.echo("\n".join([*filter(None, lines), f"The results are in {out}."]))


def _set_up(
    files: list[File],
    tested: list[File],
    saved: Path | None,
    tuning: tuple[str, ...],
    options: dict[str, Any],
) -> tuple[Ready, dict[str, Any]]:
    """Each study's data and settings, and the view that is asked for."""
    base = SettingsFile.read(saved)
    named = {"test_files": [file.name for file in tested]} if tested else {}
    choices = Choices.checked(base.reading | given(Choices, options) | named)
    typed = given(Settings, options)
    if tested or typed.keys() & set(TEST_SETS):  # another kind of test set replaces the file's
        typed = dict.fromkeys(TEST_SETS) | {"test_numbers": ()} | typed
    values = base.study | (PAPER if typed.get("preset") else {}) | typed
    values["options"] = _tuned(Settings.checked(values).options, tuning)
    Settings.checked(values)  # before the files are read, which can take long
    shown = base.view | given(View, {name: options[name] for name in SAVED})
    shown = {name: value for name, value in shown.items() if value is not None}
    check_measures(View.checked(shown).measures)

    def read(own: dict[str, Any]) -> Dataset | Rankings:
        return interpret(files + tested, Choices.checked(own)).required()

    data = interpret(files + tested, choices).required()
    settings, names = base.settings(values, data), properties_of(data)
    datasets = each_property(names, dict(data.source.choices), read)
    lines = of_each({one.labels.name: _as_read(one) for one in datasets} or {"": _as_read(data)})
    lines += [
        f"Check: “{name}” was a selector written in Python, and is not run here."
        for name in base.own_selectors
    ]
    click.echo("\n".join(lines))
    return prepared_together(datasets, settings) if datasets else [prepared(data, settings)], shown


def _as_read(data: Dataset | Rankings) -> list[str]:
    checks = [f"Check: {text}" for text in said(data.source, "warning", "question")]
    return [data.describe(), *checks, *said(data.source, "note")]


def _export(results: Results, shown: dict[str, Any], properties: list[str]) -> Export:
    analysis, shown, name = Analysis(results), dict(shown), results.data.source.name
    if "k" in shown:
        shown["k"] = min(int(shown["k"]), analysis.stability.largest_k)
    try:
        if analysis.results.choice:
            analysis.models.shown(analysis.view(**shown))
    except InputError as error:  # that must not cost the study
        click.echo(f"Check: {error} The model is the chosen one.")
        del shown["model_most"]
    name += f", {analysis.target.name}" if properties else ""
    return Export(name, analysis, analysis.view(**shown))


def _together(name: str, exports: list[Export], most: int | None) -> PropertiesExport:
    properties = Properties([export.analysis for export in exports])
    try:
        properties.models(most)
    except InputError as error:
        click.echo(f"Check: {error} Each property keeps its own model.")
        most = None
    return PropertiesExport(name, properties, most)


def _rescued(export: Export) -> str:
    """The study may have taken hours, and another disk may have room for it."""
    with suppress(OSError, NotWritten):
        folder = Path(tempfile.mkdtemp(prefix="fsviz-"))
        with transaction(folder, "a study") as writing:
            with writing.open(STUDY_FILE) as stream:
                export.write(STUDY_FILE, stream)
            writing.commit()
        return (
            f"The study is kept as {folder / STUDY_FILE}, a temporary place: drop that file on the "
            "dashboard to get its results."
        )
    return ""


def _look_ahead(ready: Ready, shown: dict[str, Any], cores: int | None) -> None:
    """Says before the wait what would otherwise show only after it."""
    plans = [Plan.of(data, settings) for data, settings in ready if isinstance(data, Dataset)]
    for plan in plans[:1]:
        check_positive(shown.get("positive"), plan.data)
        model_selector = shown.get("model_selector")
        if model_selector and model_selector not in plan.selectors:
            raise InputError(f"This study has no selector “{model_selector}”.")
        for label, time in slow_selectors(plan):
            click.echo(f"Check: {label} alone takes {duration(time)} on these data.")
    if plans:
        expected = duration(sum(seconds(plan, cores)[1] for plan in plans))
        click.echo(
            f"On this machine, expect it to take {expected}, and then the files are written."
        )


def _tuned(options: dict[str, dict[str, float]], tuning: tuple[str, ...]) -> dict[str, Any]:
    tuned: dict[str, Any] = dict(options)
    for text in tuning:
        path, _, value = text.partition("=")
        selector, _, name = path.partition(".")
        if not (name and value):
            raise InputError(
                f"Write “{text}” as SELECTOR.NAME=VALUE, such as relieff.neighbours=5."
            )
        tuned[selector] = tuned.get(selector, {}) | {name: value}
    return tuned


def _drawn(report: Path) -> dict[str, bytes]:
    try:
        return figure_files(report)
    except InputError as error:
        click.echo(str(error))
        return {}


class _Progress:
    """One line that counts up on a terminal; in a log, a line for each stage."""

    def __init__(self, prefix: str) -> None:
        self.prefix, self.stage = prefix, ""

    def __call__(self, stage: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            line = f"{self.prefix}{STAGES[stage]}: {done} of {total}".ljust(60)
            click.echo(f"{line}\r", nl=False, err=True)
        elif stage != self.stage:
            click.echo(f"{self.prefix}{STAGES[stage]} ({total})", err=True)
        self.stage = stage
