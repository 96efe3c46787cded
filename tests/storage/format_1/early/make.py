"""Made the files beside it, from simulated data. They are format 1 for good: never remake them."""

import io
import shutil
from pathlib import Path

from fsviz.export.study_file import write_study
from fsviz.store import Record, Store

import fsviz

HERE = Path(__file__).parent
LAYOUTS = HERE.parents[3] / "sample_data/layouts"
STUDIES = {
    "spectra": ("spectra_in_columns.csv", {"repeats": 1, "shuffles": 2, "preprocessing": "bin 2"}),
    "rankings": ("scores_long.csv", {"seed": 3}),
}

if __name__ == "__main__":
    store = Store(HERE / "data")
    for name, (file, settings) in STUDIES.items():
        study = fsviz.run_study(fsviz.read(LAYOUTS / file), **settings)
        results, upload = study._analysis.results, store.new_upload()
        with (HERE / f"{name}.fsviz").open("wb") as stream:
            write_study(name, results, stream)
        store.add_file(upload, file, io.BytesIO((LAYOUTS / file).read_bytes()))
        record = Record(
            name=name,
            summary=results.data.describe(),
            upload=upload,
            checksums=(),
            choices={},
            settings=results.settings,
        )
        store.add_study(record, results.data, results.parts)
    for folder in ("locks", "callbacks"):
        shutil.rmtree(HERE / "data" / folder)
