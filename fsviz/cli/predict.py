"""`fsviz predict`: new samples, by a saved model."""

from pathlib import Path
from typing import Any

import click

from fsviz.cli.options import given, options_for
from fsviz.export.single_files import predictions_file
from fsviz.export.spreadsheets import write_csv
from fsviz.prediction.new_rows import predictions_of_each
from fsviz.prediction.predictor import Predictions, Predictor
from fsviz.reading.choices import Choices
from fsviz.reading.files import locations, on_disk
from fsviz.storage.model_file import read_model
from fsviz.views.notes import said, worded
from fsviz.views.predictor import merit_lines, tally, unexplained_r2
from fsviz.views.properties import all_predictions, of_each

ABOUT_FILES = (
    "skip_bad_files", "sheet", "encoding", "separator", "decimal", "samples_in", "header_rows",
    "text_as_missing", "target", "groups", "exclude", "unit", "ordinate", "join_by_order",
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
@click.option("--overwrite", is_flag=True, help="Replace that file, whatever it holds.")
@options_for(Choices, ABOUT_FILES)
def predict(
    model: Path, files: tuple[Path, ...], out: Path, overwrite: bool, **options: Any
) -> None:
    """Predict new samples with a study's model.json."""
    model_file, sample_files = on_disk([model])[0], on_disk(list(files))
    with predictions_file(out, overwrite, locations([model_file, *sample_files])) as stream:
        predictors = read_model(model_file)
        found = predictions_of_each(predictors, sample_files, given(Choices, options))
        write_csv(all_predictions(found), stream)
    lines = of_each(
        {predictor.target: _lines(predictor, found[predictor.target]) for predictor in predictors}
    )
    ending = "\nThe predictions are" if predictors[1:] else " They are"
    click.echo("\n".join(lines) + f"{ending} in {out}.")


def _lines(predictor: Predictor, found: Predictions) -> list[str]:
    source = found.rows.source
    checks = predictor.about.get("warning"), *said(source, "warning", "question")
    return [
        *(f"Check: {text}" for text in checks if text),
        *said(source, "note"),
        *map(worded, found.notes),
        *(f"{label}: {value}" for label, value in merit_lines(found).items()),
        unexplained_r2(found.score.merits),
        tally(found),
    ]
