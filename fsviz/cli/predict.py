"""`fsviz predict`: new samples, by a saved model."""

from pathlib import Path
from typing import Any

import click

from fsviz.cli.options import given, options_for
from fsviz.data import counted
from fsviz.export.spreadsheets import write_csv
from fsviz.reading.choices import Choices
from fsviz.reading.files import on_disk
from fsviz.reading.interpret import new_samples
from fsviz.storage.model_file import read_model
from fsviz.views.predictor import merit_lines, predictions_table

ABOUT_FILES = (
    "skip_bad_files", "sheet", "encoding", "separator", "decimal", "samples_in", "header_rows",
    "text_as_missing", "target", "groups", "exclude", "unit",
)  # fmt: skip


@click.command()
@click.argument("model", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("files", nargs=-1, required=True, type=Path)
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The CSV file to write.",
)
@options_for(Choices, ABOUT_FILES)
def predict(model: Path, files: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Predict new samples with a study's model.json."""
    if out.exists() and any(path.exists() and out.samefile(path) for path in (model, *files)):
        raise click.UsageError("--out would overwrite one of the inputs.")
    predictor = read_model(on_disk([model])[0])
    new = new_samples(on_disk(list(files)), given(Choices, options))
    found = predictor.predict(new)
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("wb") as stream:
        write_csv(predictions_table(found), stream)
    checks = predictor.about.get("warning"), *new.source.warnings, *new.source.doubts
    merits = merit_lines(found.merits, predictor.model.classes)
    lines = [
        new.describe(),
        *(f"Check: {text}" for text in checks if text),
        *found.notes,
        *(f"{label}: {value}" for label, value in merits.items()),
        f"{counted(len(found.samples), 'prediction')}, {sum(map(bool, found.warnings))} with a "
        f"warning, are in {out}.",
    ]
    click.echo("\n".join(lines))
