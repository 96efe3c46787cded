"""`fsviz run`: a whole study, written to a folder."""

import sys
from pathlib import Path
from typing import Any

import click
from pydantic import Field, ValidationError

from fsviz.analysis.findings import findings
from fsviz.analysis.stability import check_measures
from fsviz.analysis.study import Analysis
from fsviz.api import check_free, write_all
from fsviz.checked import Checked, Names
from fsviz.cli.options import given, options_for
from fsviz.data import InputError
from fsviz.export.files import Export
from fsviz.export.printing import figure_files
from fsviz.reading.choices import Choices
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import interpret
from fsviz.study.results import Results
from fsviz.study.settings import PAPER, Settings
from fsviz.study.stages import stages
from fsviz.study.workers import workers_for


class Outputs(Checked):
    k: int | None = Field(
        None, ge=1, title="k", description="For the findings, bands, map and reduced data."
    )
    measures: Names | None = Field(None, title="Measures", description="For the report's curves.")
    tolerance: float | None = Field(
        None, ge=0, title="δ", description="For the tolerance measure, in axis units."
    )


class SettingsFile(Checked):
    reading: dict[str, Any] = Field({}, title="reading")
    study: dict[str, Any] = Field({}, title="study")
    view: dict[str, Any] = Field({}, title="view")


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
    type=Path,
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
@options_for(Settings)
@options_for(Outputs)
@options_for(Choices)
def run(
    files: tuple[Path, ...], out: Path, overwrite: bool, saved: Path | None, figures: bool,
    workers: int | None, scheduler: str | None, tuning: tuple[str, ...], **options: Any,
) -> None:  # fmt: skip
    """Run a study, and write its report, tables, figures and study file."""
    check_free(out, overwrite)
    base = _settings_file(saved)
    choices = Choices.checked(base.reading | given(Choices, options))
    typed = given(Settings, options)
    values = base.study | (PAPER if typed.get("preset") else {}) | typed
    settings = Settings.checked(
        values | {"options": _tuned(Settings.checked(values).options, tuning)}
    )
    outputs = Outputs.checked(base.view | given(Outputs, options))
    check_measures(outputs.measures or ())
    data = interpret(on_disk(list(files)), choices).required()
    source = data.source
    click.echo(
        "\n".join(
            [
                data.describe(),
                *(f"Check: {t}" for t in (*source.warnings, *source.doubts)),
                *source.notes,
            ]
        )
    )
    with workers_for(scheduler, workers or -1) as working:
        parts = dict(stages(data, settings, working, _Progress()))
    analysis = Analysis(Results.of(data, settings, parts))
    k = outputs.k and min(outputs.k, analysis.stability.largest_k)
    view = analysis.view(**outputs.model_dump() | {"k": k})
    write_all(Export(source.name, analysis, view), out)
    if figures:
        _write_figures(out)
    click.echo(
        "\n".join(
            [
                *analysis.ranked.notes,
                *(f.text for f in findings(analysis, view)),
                f"The results are in {out}.",
            ]
        )
    )


def _settings_file(path: Path | None) -> SettingsFile:
    try:
        return SettingsFile.model_validate_json(path.read_bytes() if path else "{}")
    except ValidationError:
        raise InputError(f"{path} is not a settings file of fsviz.") from None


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


def _write_figures(out: Path) -> None:
    try:
        files = figure_files(out / "report.html")
    except InputError as error:
        click.echo(str(error))
        return
    (out / "figures").mkdir(exist_ok=True)
    for name, content in files.items():
        (out / "figures" / name).write_bytes(content)


class _Progress:
    """One line that counts up on a terminal; in a log, a line for each stage."""

    stage = ""

    def __call__(self, stage: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            line = f"{stage}: {done} of {total}".ljust(40)
            click.echo(f"{line}\r", nl=False, err=True)
        elif stage != self.stage:
            click.echo(f"{stage} ({total})", err=True)
        self.stage = stage
