"""`fsviz transfer`: a saved model, moved to another instrument."""

from pathlib import Path
from typing import Any

import click

from fsviz.cli.options import given, options_for
from fsviz.cli.predict import ABOUT_FILES
from fsviz.export.single_files import model_file
from fsviz.prediction import transfer as moving
from fsviz.reading.choices import Choices
from fsviz.reading.conform import conform
from fsviz.reading.files import locations, on_disk
from fsviz.storage.model_file import read_model, write_model
from fsviz.views.notes import said
from fsviz.views.properties import of_each
from fsviz.views.transfer import recorded


@click.command()
@click.argument("model", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option(
    "--standards",
    multiple=True,
    type=Path,
    help="The same samples, measured on the model's own instrument.",
)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The model file to write.",
)
@click.option("--overwrite", is_flag=True, help="Replace that file.")
@options_for(Choices, ABOUT_FILES)
def transfer(
    model: Path,
    files: tuple[Path, ...],
    standards: tuple[Path, ...],
    out: Path,
    overwrite: bool,
    **options: Any,
) -> None:
    """Move a model to another instrument, with a few samples measured there.

    They need --standards, or their reference values.
    """
    source, there, here = on_disk([model])[0], on_disk(list(files)), on_disk(list(standards))
    with model_file(out, overwrite, locations([source, *there, *here])) as stream:
        moved, lines = [], {}
        for predictor in read_model(source):
            new = conform(there, predictor.expected, given(Choices, options))
            old = conform(here, predictor.expected) if here else None
            moved.append(recorded(moving.transfer(predictor, new, old)))
            about, read = moved[-1].about, filter(None, (new, old))
            checks = [text for rows in read for text in said(rows.source, "warning")]
            checks += filter(None, map(about.get, ("warning", "privacy")))
            lines[predictor.target] = [
                *(f"Check: {text}" for text in checks),
                about["error"],
                about["to_measure"],
            ]
        write_model(moved, stream)
    click.echo("\n".join([*of_each(lines), f"The moved model is in {out}."]))
